"""The curve along which a fair rater may follow each control: a natural spline, as supple as the ratings need."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stats.estimators.estimate import Floats
from stats.estimators.least_squares import span

_DEGREES = (1, 2, 4, 8)
_LEAST_FOR_FIRST = 4
_NEIGHBORHOODS_PER_DEGREE = 8
_OUTER_KNOT = 0.025


class Curve(NamedTuple):
    """One control's columns, of shape (n, degrees of freedom)."""

    recorded: Floats
    error: Floats
    """How far they move with one SD of a count's noise; zero for any other control."""


def natural_spline(values: Floats, knots: Floats) -> Floats:
    """Cubic between the knots and straight beyond them, with the columns along a new last axis."""
    if len(knots) < 3:
        return values[..., None]
    beyond = np.maximum(values[..., None] - knots, 0) / (knots[-1] - knots[0])
    cubes = beyond * beyond * beyond
    scaled = (cubes[..., :-1] - cubes[..., -1:]) / (knots[-1] - knots[:-1])
    return np.concatenate([values[..., None], scaled[..., :-1] - scaled[..., -1:]], axis=-1)


def splines(recorded: Floats, error: Floats, *, is_first: bool) -> list[Curve]:
    """From stiff to supple. `error` is the SD of each value's noise."""
    allowed = [degree for degree in _DEGREES if degree * _NEIGHBORHOODS_PER_DEGREE <= len(recorded)] or [1]
    curves = []
    for degree in allowed:
        if not is_first or degree >= min(_LEAST_FOR_FIRST, allowed[-1]):
            knots = np.unique(np.quantile(recorded, np.linspace(_OUTER_KNOT, 1 - _OUTER_KNOT, degree + 1)))
            below, at, above = natural_spline(np.array([recorded - error, recorded, recorded + error]), knots)
            curves.append(Curve(at, (above - below) / 2))
    return curves


def best_curves(outcome: Floats, shares: Floats, candidates: Sequence[Sequence[Curve]]) -> list[Curve]:
    """One curve per control, by the corrected AIC. The shares are in the fit, so that no curve bends to them."""
    n = len(outcome)

    def criterion(curves: list[Curve]) -> float:
        basis = span(np.ones(n), shares, *(curve.recorded for curve in curves))
        residual = outcome - basis @ (outcome @ basis)
        spare = n - basis.shape[1] - 2
        return (
            float(np.log(residual @ residual + 1e-12) + 2 * (basis.shape[1] + 1) / spare)
            if spare > 0
            else np.inf
        )

    chosen = [curves[0] for curves in candidates]
    least = criterion(chosen) if any(len(curves) > 1 for curves in candidates) else np.inf
    for position, curves in enumerate(candidates):
        for curve in curves[1:]:
            trial = [*chosen[:position], curve, *chosen[position + 1 :]]
            if (value := criterion(trial)) < least:
                chosen, least = trial, value
    return chosen
