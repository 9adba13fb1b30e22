"""Spearman and Pearson correlations, plain and partial, with bootstrap intervals."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.special import stdtr

from stats.estimators.estimate import Estimate, Floats, Variables, complete_cases, or_null, z_score
from stats.estimators.least_squares import eliminate, net_of_controls
from stats.estimators.resampling import bootstrap_p_value, resample_weights, resampled_ranks, summarize
from stats.settings import AnalysisSettings

Method = Literal["spearman", "pearson"]


@or_null
def correlation(variables: Variables, settings: AnalysisSettings, method: Method = "spearman") -> Estimate:
    """Of the first two variables, holding any others constant. The p-value is the usual t test's."""
    x, y, *controls = complete_cases(variables, settings.min_neighborhoods)
    draws = _draws([*controls, x, y], settings, method)
    freedom = len(x) - 2 - len(controls)
    t = abs(draws[0]) * np.sqrt(freedom / max(1 - draws[0] ** 2, np.finfo(float).eps))
    return summarize(draws, len(x), settings, float(2 * stdtr(freedom, -t)))


@or_null
def spearman_difference(variables: Variables, settings: AnalysisSettings) -> Estimate:
    """Spearman of the first variable with the third, minus that of the second, on the same resamples."""
    first, second, against = complete_cases(variables, settings.min_neighborhoods)
    draws = _draws([first, against], settings) - _draws([second, against], settings)
    return summarize(draws, len(against), settings, bootstrap_p_value(draws))


def _draws(columns: Sequence[Floats], settings: AnalysisSettings, method: Method = "spearman") -> Floats:
    if method == "pearson":
        weights = resample_weights(len(columns[0]), settings)
        return net_of_controls([*map(z_score, columns)], weights).correlation
    ranks, weighted = zip(*(resampled_ranks(column, settings) for column in columns), strict=True)
    return eliminate(
        [[np.einsum("nk,nk->k", a, b).astype(float) for b in ranks[i:]] for i, a in enumerate(weighted)]
    ).correlation
