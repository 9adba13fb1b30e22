"""How much of a crime rate is Poisson noise, and what the rate would be without it."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, digamma, zeta

from stats.estimators.estimate import Floats, is_constant
from stats.estimators.least_squares import span

_ITERATIONS = 12
_SMALLEST_SHAPE, _LARGEST_SHAPE = 1 / 8, 2**14
_SPREAD_CONFIDENCE = 0.95
_LONGEST_STEP = 2.0
_RIDGE = 1e-3


class Denoised(NamedTuple):
    rate: Floats
    log_rates: Floats
    """Two rows, an SD to either side of the expected log: a curve's mean over them is near its expectation."""
    is_all_noise: bool
    """Whether the counts might say nothing that the covariates do not."""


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


def denoised_rate(count: Floats, population: Floats, covariates: Floats) -> Denoised:
    """The expected true rate and the expected log of it, given the count and the covariates.

    This is regression calibration. True rates are taken as gamma around a log-linear mean, so a thin count is
    pulled towards what similar neighborhoods have. The share must be among the covariates: crime that a thin
    count misses but the share predicts is then credited to crime.
    """
    mean, shape = _negative_binomial(count, population, covariates)
    exposure = population * (1 + shape / mean)
    log_rate, sd = digamma(shape + count) - np.log(exposure), np.sqrt(zeta(2, shape + count))
    return Denoised(
        (shape + count) / exposure, np.array([log_rate - sd, log_rate + sd]), shape >= _LARGEST_SHAPE
    )


def _negative_binomial(count: Floats, population: Floats, covariates: Floats) -> tuple[Floats, float]:
    """Fisher scoring for the mean, alternating with a weighted moment estimate of the shape.

    Thin counts say little about how far true rates spread, and overrating the spread corrects too little.
    So the spread is taken at its lower confidence bound.
    """
    n = len(population)
    design = np.sqrt(n) * span(np.ones(n), covariates)
    size = design.shape[1]
    to_lower_bound = n / chdtri(max(n - size, 1), 1 - _SPREAD_CONFIDENCE)
    mean, shape = population * ((count + 0.5) / population).mean(), 1.0
    for _ in range(_ITERATIONS):
        damping = 1 / (1 + mean / shape)
        information = (mean * damping * design.T) @ design + _RIDGE * np.eye(size)
        step = design @ np.linalg.solve(information, ((count - mean) * damping) @ design)
        mean = mean * np.exp(step / max(1, np.abs(step).max() / _LONGEST_STEP))
        excess, weights = (to_lower_bound * (count - mean) ** 2 - mean) / mean**2, (mean * damping) ** 2
        shape = 1 / min(max(excess @ weights / weights.sum(), 1 / _LARGEST_SHAPE), 1 / _SMALLEST_SHAPE)
    return mean, float(shape)
