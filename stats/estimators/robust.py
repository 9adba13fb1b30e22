"""The demographic coefficient's robust interval: valid for any rater who follows the controls alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

from stats.estimators.counts import correction_doubt, log_rate_error, recorded_rate
from stats.estimators.curves import Curve, best_curves, splines
from stats.estimators.estimate import (
    RATE,
    RATING,
    SHARE,
    Estimate,
    Floats,
    NotEstimableError,
    complete_cases,
    floats,
    income_control,
    z_score,
)
from stats.estimators.least_squares import span
from stats.estimators.noise import tame, uncensor
from stats.estimators.spatial import covariance_grid, noise_scale, spatial_slopes
from stats.settings import DEFAULT_SETTINGS, AnalysisSettings

Form = Literal["spline", "raw", "log"]
_LEAST_FREEDOM = 2
_WIDEST_MOVE = 3
"""In standard errors."""
_COLLINEAR = "The share is collinear with the controls, so they cannot be told apart."
_TOO_FEW_INCIDENTS = (
    "There are too few incidents: beyond what the shares and other controls predict, the crime rate is mostly "
    "chance. The full counts, or a longer window, would settle it."
)


@dataclass(frozen=True)
class Design:
    """All that a fit needs besides the outcome, on the neighborhoods that have every value."""

    is_used: NDArray[np.bool_]
    shares: Floats
    """Z-scores, a column each."""
    shaping: Floats
    """Those of them that are in the fit when the curves are chosen and the noise is measured."""
    curves: Sequence[Sequence[Curve]]
    drivers: Floats
    """What the noise may grow with."""
    correction_doubt: float


@dataclass(frozen=True)
class Predictors:
    """What is known of a city's neighborhoods, with NaN where it is not."""

    shares: Sequence[Floats]
    anchor: tuple[Floats, Floats]
    population: Floats
    count: Floats | None
    """Of incidents; None if crime is no control."""
    controls: Mapping[str, Floats]
    """The other controls, by label."""
    form: Form = "spline"
    shaping_count: int | None = None
    """How many of the shares, from the first, help to choose the curves and the noise. By default, all."""
    designs: dict[bytes, Design] = field(default_factory=dict, init=False, repr=False)
    """Kept for the next model, which mostly rates the same neighborhoods."""


class Coefficient(NamedTuple):
    """The share's slope with the crime rate as recorded, and with the rate corrected for Poisson noise."""

    estimate: float
    standard_error: float
    corrected_estimate: float
    corrected_standard_error: float
    degrees_of_freedom: float

    def times(self, factor: float) -> "Coefficient":
        return Coefficient._make([*(factor * value for value in self[:4]), self.degrees_of_freedom])

    def widened(self, factor: float, most_freedom: float) -> "Coefficient":
        return self._replace(
            standard_error=factor * self.standard_error,
            corrected_standard_error=factor * self.corrected_standard_error,
            degrees_of_freedom=min(self.degrees_of_freedom, most_freedom),
        )

    def parts(self, confidence: float, n: int) -> list[Estimate]:
        freedom = self.degrees_of_freedom
        t = float(stdtrit(freedom, (1 + confidence) / 2))
        return [
            Estimate(
                slope, slope - t * error, slope + t * error, float(2 * stdtr(freedom, -abs(slope) / error)), n
            )
            for slope, error in (self[:2], self[2:4])
        ]

    def interval(self, confidence: float, n: int) -> Estimate:
        """The union of the two: a model may know the true rate, or only the recorded one."""
        _, lows, highs, p_values, *_ = zip(
            *(vars(p).values() for p in self.parts(confidence, n)), strict=True
        )
        # The union leaves out zero only at levels where both parts do, and on the same side.
        agree = self.estimate * self.corrected_estimate > 0
        return Estimate(self.estimate, min(lows), max(highs), max(p_values) if agree else 1.0, n)


class RobustFit(NamedTuple):
    """For one share. Without a coefficient, `reason` says why."""

    coefficient: Coefficient | None
    n: int
    reason: str | None = None
    residual: Floats | None = None
    """In rating points, for each of the city's neighborhoods."""
    residual_sd: float = np.nan

    def interval(self, confidence: float) -> Estimate:
        if self.coefficient is None:
            return Estimate(n=self.n, reason=self.reason)
        return self.coefficient.interval(confidence, self.n)


def robust_interval(
    rating: ArrayLike,
    share: ArrayLike,
    *,
    count: ArrayLike,
    population: ArrayLike,
    latitude: ArrayLike,
    longitude: ArrayLike,
    income: ArrayLike | None = None,
    settings: AnalysisSettings = DEFAULT_SETTINGS,
) -> Estimate:
    """Rating points per SD of share, net of curves in the crime rate and in income.

    `count` is each neighborhood's violent incidents: the noise of a rate depends on how many it rests on.
    """
    control, note = income_control(income)
    anchor = floats(latitude), floats(longitude)
    known = Predictors([floats(share)], anchor, floats(population), floats(count), control)
    (fit,) = robust_fits(floats(rating), known, settings)
    return fit.interval(settings.confidence).noting(note)


def robust_fits(
    outcome: Floats,
    known: Predictors,
    settings: AnalysisSettings,
    *,
    is_even: bool = False,
    further_controls: Floats | None = None,
) -> list[RobustFit]:
    """One for each share. Those known in the same neighborhoods are fitted together, with one model of the noise.

    `is_even` is for an outcome such as refusals, whose wild values and uneven spread are the very thing sought.
    `further_controls` are columns that enter as they are, and have every value.
    """
    groups: dict[bytes, list[int]] = {}
    for position, share in enumerate(known.shares):
        groups.setdefault(np.isfinite(share).tobytes(), []).append(position)
    fits: dict[int, RobustFit] = {}
    for pattern, group in groups.items():
        key = pattern + np.isfinite(outcome).tobytes()
        try:
            if key not in known.designs:
                shares = [known.shares[position] for position in group]
                shaping = sum(position < (known.shaping_count or len(known.shares)) for position in group)
                known.designs[key] = _design(outcome, shares, shaping or 1, known, settings.min_neighborhoods)
            design = known.designs[key]
            if further_controls is not None:
                further = further_controls[design.is_used]
                design = replace(design, curves=[*design.curves, [Curve(further, 0 * further)]])
            fits |= zip(group, _fit(outcome, design, known, is_even), strict=True)
        except NotEstimableError as error:
            fits |= dict.fromkeys(group, RobustFit(None, error.n, error.reason))
    return [fits[position] for position in sorted(fits)]


def _design(
    outcome: Floats, shares: Sequence[Floats], shaping_count: int, known: Predictors, fewest: int
) -> Design:
    varying = dict(known.controls)
    if known.count is not None:
        varying = {RATE: known.count / np.where(known.population > 0, known.population, np.nan), **varying}
    needed = {RATING: outcome, SHARE: shares[0], **varying}
    needed |= zip(("the anchor's latitude", "the anchor's longitude"), known.anchor, strict=True)
    complete_cases(needed, fewest, may_be_constant=True)
    is_used = np.isfinite(np.sum(list(needed.values()), axis=0))
    complete_cases({label: values[is_used] for label, values in ({SHARE: shares[0]} | varying).items()}, 0)
    z_shares = z_score(np.array(shares)[:, is_used]).T
    shaping = z_shares[:, :shaping_count]
    others = [z_score(values[is_used]) for values in known.controls.values()]
    curves = [
        splines(values, 0 * values, is_first=known.count is None and not position)
        if known.form == "spline"
        else [Curve(values[:, None], 0 * values[:, None])]
        for position, values in enumerate(others)
    ]
    first = others[:1]
    doubt: float | None = None
    if known.count is not None:
        count, population = known.count[is_used], known.population[is_used]
        rate, log_rate = recorded_rate(count, population)
        doubt = correction_doubt(count, population, np.column_stack([shaping, *others]))
        if doubt is None:
            raise NotEstimableError(_TOO_FEW_INCIDENTS, len(count))
        error, log_rate = log_rate_error(count), log_rate - log_rate.mean()
        raw = Curve(rate[:, None], (np.sqrt(count) / population)[:, None])
        crime = {
            "raw": [raw],
            "log": [Curve(log_rate[:, None], error[:, None])],
            "spline": [
                Curve(*map(np.hstack, zip(raw, curve, strict=True)))
                for curve in splines(log_rate, error, is_first=True)
            ],
        }
        curves, first = [crime[known.form], *curves], [z_score(log_rate), z_score(np.log(error))]
    return Design(is_used, z_shares, shaping, curves, np.column_stack([shaping, *first]), doubt or 0)


def _fit(outcome: Floats, design: Design, known: Predictors, is_even: bool) -> list[RobustFit]:
    (values,) = complete_cases({RATING: outcome[design.is_used]}, 0)
    n, values = len(values), values - values.mean()
    grid = covariance_grid(*(degrees[design.is_used] for degrees in known.anchor))
    curves = best_curves(values, design.shaping, design.curves)
    recorded = np.column_stack([np.ones(n), *(curve.recorded for curve in curves)])
    errors = np.column_stack([np.zeros(n), *(curve.error for curve in curves)])
    problem = uncensor(values, span(recorded))
    everything = span(problem.weight[:, None] * np.column_stack([recorded, design.shaping]))
    tamed, observations = tame(problem, everything), problem.presence.sum()

    def slopes(scale: Floats) -> tuple[Floats, float]:
        """A row for each share, of the first four fields of a coefficient; and the degrees of freedom."""
        weight, scaled = (problem.weight / scale)[:, None], (problem if is_even else tamed).outcome / scale
        fit = spatial_slopes(
            grid, scaled, weight * design.shares, weight * recorded, weight * errors, observations
        )
        doubt = design.correction_doubt * (fit.corrected_estimate - fit.estimate)
        return np.column_stack(
            [*fit[:3], np.hypot(fit.corrected_standard_error, doubt)]
        ), fit.degrees_of_freedom

    rows, freedom = slopes(np.ones(n))
    if freedom < _LEAST_FREEDOM:
        raise NotEstimableError("Too few ratings are left to vary once the controls are allowed for.", n)
    if not is_even and (
        uneven := noise_scale(grid, tamed.outcome, everything, design.drivers, problem.presence)
    ):
        weighted = slopes(uneven[0])[0] * np.sqrt([1, uneven[1], 1, uneven[1]])
        # Hausman's test: weights that move a slope further than chance can are fitting something other than noise.
        agrees = np.abs(weighted[:, :1] - rows[:, :1]) < _WIDEST_MOVE * np.maximum(rows, weighted)[:, 1:2]
        rows = np.where(agrees, weighted, rows)
    residual = np.full(len(outcome), np.nan)
    residual[design.is_used] = tamed.residual * problem.weight
    return [
        RobustFit(Coefficient._make([*parts.tolist(), float(freedom)]), n, None, residual, tamed.sd)
        if np.isfinite(parts).all()
        else RobustFit(None, n, _COLLINEAR)
        for parts in problem.points * rows
    ]
