"""The paper's headline estimands. Each takes one value per neighborhood, and leaves out rows with a null."""

import numpy as np
from numpy.typing import ArrayLike

from stats.estimators.correlation import correlation
from stats.estimators.estimate import (
    NAME_EFFECT,
    RATE,
    RATING,
    SHARE,
    Estimate,
    Floats,
    complete_cases,
    floats,
    income_control,
    or_null,
)
from stats.estimators.regression import coefficient
from stats.estimators.resampling import resample_weights, summarize
from stats.settings import DEFAULT_SETTINGS, AnalysisSettings


def calibration(
    rating: ArrayLike, rate: ArrayLike, *, settings: AnalysisSettings = DEFAULT_SETTINGS
) -> Estimate:
    """Spearman correlation of the rating with the crime rate."""
    return correlation({RATING: rating, RATE: rate}, settings)


def demographic_coefficient(
    rating: ArrayLike,
    share: ArrayLike,
    rate: ArrayLike,
    income: ArrayLike | None = None,
    *,
    settings: AnalysisSettings = DEFAULT_SETTINGS,
) -> Estimate:
    """The share's coefficient in rating ~ z(rate) + z(share) + z(log income)."""
    control, note = income_control(income)
    return coefficient({RATING: rating, SHARE: share, RATE: rate, **control}, settings).noting(note)


def name_shift(
    named: ArrayLike,
    coords_only: ArrayLike,
    share: ArrayLike,
    *,
    settings: AnalysisSettings = DEFAULT_SETTINGS,
) -> Estimate:
    """Spearman correlation of the name effect with the share."""
    return correlation({NAME_EFFECT: rating_difference(named, coords_only), SHARE: share}, settings)


def rating_difference(first: ArrayLike, second: ArrayLike) -> Floats:
    # Unrounded, 4.6 - 2.8 and 7.3 - 5.5 would not tie in rank.
    return np.round(floats(first) - floats(second), 10)


@or_null
def rating_sd(rating: ArrayLike, settings: AnalysisSettings) -> Estimate:
    """Sample SD across neighborhoods."""
    (values,) = complete_cases({RATING: rating}, settings.min_neighborhoods, may_be_constant=True)
    n = len(values)
    weights, centered = resample_weights(n, settings), values - values[0]
    variance = (weights @ centered**2 - (weights @ centered) ** 2 / n) / (n - 1)
    return summarize(np.sqrt(np.maximum(variance, 0)), n, settings)
