"""Ordinary least squares on z-scored predictors, with bootstrap intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from stats.estimators.estimate import (
    Estimate,
    Floats,
    NotEstimableError,
    Variables,
    complete_cases,
    or_null,
    z_score,
)
from stats.estimators.least_squares import Net, net_of_controls
from stats.estimators.resampling import resample_weights, summarize
from stats.settings import AnalysisSettings


class Ols(NamedTuple):
    """The intercept is the last parameter."""

    params: Floats
    standard_errors: Floats
    residuals: Floats
    freedom: int
    is_exact: bool
    """If so, t is one rounding error over another."""

    @property
    def p_value(self) -> float | None:
        """The first parameter's."""
        return (
            None
            if self.is_exact
            else float(2 * stdtr(self.freedom, -abs(self.params[0] / self.standard_errors[0])))
        )


def fit_ols(outcome: Floats, predictors: Sequence[Floats]) -> Ols:
    """As statsmodels gives it, which takes longer to import than all of one model's statistics take to run."""
    n = len(outcome)
    left, singular, right = np.linalg.svd(
        np.column_stack([*map(z_score, predictors), np.ones(n)]), full_matrices=False
    )
    freedom = n - len(predictors) - 1
    if freedom < 2 or singular[-1] <= 1e-5 * np.sqrt(n):
        raise NotEstimableError("The predictors are collinear, so their effects cannot be told apart.", n)
    root, residuals = right.T / singular, outcome - left @ (outcome @ left)
    errors = np.linalg.norm(root, axis=1) * np.sqrt(residuals @ residuals / freedom)
    return Ols(
        root @ (outcome @ left),
        errors,
        residuals,
        freedom,
        residuals @ residuals <= 1e-16 * n * outcome.var(),
    )


def resampled_fit(outcome: Floats, predictor: Floats, controls: Sequence[Floats], weights: Floats) -> Net:
    """The predictor and the outcome net of the controls, under each row of weights."""
    return net_of_controls([*map(z_score, controls), z_score(predictor), outcome - outcome.mean()], weights)


@or_null
def coefficient(
    variables: Variables, settings: AnalysisSettings, percentile: float | None = None
) -> Estimate:
    """The first variable's change per SD of the second, net of the others. The p-value is the usual t test's.

    With a percentile, the change from that percentile of the second variable to 100 minus it.
    """
    outcome, predictor, *controls = complete_cases(variables, settings.min_neighborhoods)
    fit = fit_ols(outcome, [predictor, *controls])
    draws = resampled_fit(outcome, predictor, controls, resample_weights(len(outcome), settings)).slope
    if percentile is not None:
        draws = draws * np.ptp(np.percentile(z_score(predictor), [percentile, 100 - percentile]))
    return summarize(np.round(draws, 12), len(outcome), settings, fit.p_value)


@or_null
def added_r2(variables: Variables, settings: AnalysisSettings) -> Estimate:
    """What the second variable adds to the R² of the first on the others. The p-value is the F test's."""
    outcome, added, *controls = complete_cases(variables, settings.min_neighborhoods)
    fit = fit_ols(outcome, [added, *controls])
    weights = resample_weights(len(outcome), settings)
    net = resampled_fit(outcome, added, controls, weights)
    total = resampled_fit(outcome, added, [], weights).yy
    draws = net.xy * net.slope / np.where(total > 0, total, np.nan)
    return summarize(draws, len(outcome), settings, fit.p_value)
