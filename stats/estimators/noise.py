"""What is not Gaussian about ratings: a floor and a ceiling, and heavy tails."""

from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, ndtr

from stats.estimators.estimate import Floats

_FEWEST_AT_AN_END = 3
_END_WIDTH = 0.01
"""Of the ratings' range: expected ratings pile up near an end, and not on it."""
_EM_STEPS, _HUBER_STEPS = 15, 5
_LEAST_INFORMATION = 0.2
_FIT_CLIP, _CLIP = 2.0, 3.0
_MAD_TO_SD = 1.4826
_LEAST_SPREAD = 0.6
"""Of the root mean square. Where most ratings are one whole number, the median residual is near zero."""


class Uncensored(NamedTuple):
    """A linear problem: `outcome` against `weight` times the predictors, with even noise."""

    outcome: Floats
    weight: Floats
    presence: Floats
    """How much of an observation each row is: 0 for one that is sure to lie at an end."""
    points: float = 1.0
    """What one unit of the outcome moves the rating, where it can move."""


def uncensor(rating: Floats, basis: Floats) -> Uncensored:
    """The scoring step of a Tobit regression on the controls' orthonormal basis, fitted by EM.

    The ends are the rater's own: its lowest and its highest rating, where several neighborhoods share it.
    """
    lowest, highest = rating.min(), rating.max()
    width = _END_WIDTH * (highest - lowest)
    is_low, is_high = (
        at_end & (at_end.sum() >= _FEWEST_AT_AN_END)
        for at_end in (rating <= lowest + width, rating >= highest - width)
    )
    side = is_high - is_low.astype(float)
    if not side.any():
        return Uncensored(rating, np.ones(len(rating)), np.ones(len(rating)))
    # A whole number stands for all that rounds to it. An end that is none lies out of reach.
    reach = 10 * (highest - lowest)
    floor = (lowest + rating[~is_low].min()) / 2 if is_low.any() else lowest - reach
    ceiling = (highest + rating[~is_high].max()) / 2 if is_high.any() else highest + reach
    bound, latent = np.where(is_low, floor, ceiling), rating
    sd = rating.std() / 2
    for _ in range(_EM_STEPS):
        mean = basis @ (latent @ basis)
        depth = side * (mean - bound) / sd
        hazard = _hazard(depth)
        residual = np.where(side, side * sd * hazard, rating - mean)
        squares = np.where(side, sd**2 * (1 - depth * hazard), residual**2)
        latent, fitted_sd = mean + residual, sd
        sd = max(np.sqrt(squares.sum() / max(len(rating) - basis.shape[1], 1)), width)
    ends = np.array([floor - mean, mean - ceiling]) / fitted_sd
    density = np.exp(-(ends**2) / 2) / np.sqrt(2 * np.pi)
    inside = 1 - ndtr(ends).sum(axis=0)
    information = np.maximum(inside + (density * (ends + _hazard(ends))).sum(axis=0), 0)
    spread = np.sqrt((information + _LEAST_INFORMATION) / (1 + _LEAST_INFORMATION))
    jumps = np.array([floor - lowest, highest - ceiling]) @ density / fitted_sd
    return Uncensored(
        (information * mean + residual) / spread,
        information / spread,
        information / spread**2,
        float((inside + jumps) @ information / max(information.sum(), 1e-300)),
    )


class Tamed(NamedTuple):
    outcome: Floats
    residual: Floats
    """Of the outcome as it was, from a fit that a few wild values hardly move."""
    sd: float


def tame(problem: Uncensored, basis: Floats) -> Tamed:
    """Huber's pseudo-observations: residuals beyond three SDs are drawn in, and all are widened to match."""
    outcome = problem.outcome
    is_present = problem.presence > min(0.5, np.median(problem.presence) / 2)
    widening = np.sqrt(is_present.sum() / max(is_present.sum() - basis.shape[1], 1))
    fit = basis @ (outcome @ basis)
    for _ in range(_HUBER_STEPS):
        sizes = np.sort(np.abs(outcome - fit)[is_present])
        rms = np.sqrt(sizes @ sizes / len(sizes))
        sd = widening * max(_MAD_TO_SD * sizes[len(sizes) // 2], _LEAST_SPREAD * rms, 1e-9)
        fit = fit + basis @ (np.clip(outcome - fit, -_FIT_CLIP * sd, _FIT_CLIP * sd) @ basis)
    residual = outcome - fit
    kept = np.mean(np.abs(residual[is_present]) <= _CLIP * sd)
    return Tamed(fit + np.clip(residual, -_CLIP * sd, _CLIP * sd) / kept, residual, sd)


def _hazard(z: Floats) -> Floats:
    """The normal density over the distribution function."""
    return np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
