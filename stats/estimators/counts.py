"""How much of a crime rate is Poisson noise."""

import numpy as np

from stats.estimators.estimate import Floats, is_constant
from stats.estimators.least_squares import span

_LEAST_DOUBT, _DOUBT_GROWTH, _MOST_CHANCE = 0.3, 5, 0.5


def reliability(count: Floats, population: Floats) -> float | None:
    """The part of the rate's variance across neighborhoods that is not Poisson noise."""
    is_known = np.isfinite(count) & (population > 0)
    rate = 1000 * count[is_known] / population[is_known]
    if len(rate) < 2 or is_constant(rate):
        return None
    return float(max(0.0, 1 - np.mean(1000 * rate / population[is_known]) / rate.var(ddof=1)))


def recorded_rate(count: Floats, population: Floats) -> tuple[Floats, Floats]:
    """The rate and its log. Half an incident keeps the log of a zero count finite."""
    return count / population, np.log((count + 0.5) / population)


def log_rate_error(count: Floats) -> Floats:
    """The SD that chance gives the log rate."""
    return 1 / np.sqrt(count + 1)


def correction_doubt(count: Floats, population: Floats, covariates: Floats) -> float | None:
    """By what part of itself a correction for the counts' noise may be off; None if they are too thin for one.

    The errors that the counts really have differ from those expected. And where much of what they add to the
    covariates is chance, the correction falls short. The constants are set by simulation.
    """
    weight = 1 / log_rate_error(population * count.sum() / population.sum())
    basis, log_rate = span(weight, weight[:, None] * covariates), weight * recorded_rate(count, population)[1]
    residual, freedom = log_rate - basis @ (log_rate @ basis), max(len(count) - basis.shape[1], 1)
    chance = np.mean((weight * log_rate_error(count)) ** 2) * freedom / max(residual @ residual, 1e-12)
    return (
        None
        if chance > _MOST_CHANCE
        else float(_LEAST_DOUBT + _DOUBT_GROWTH * max(0, chance - _MOST_CHANCE / 2))
    )
