"""Sensitivity of a regression coefficient to an unmeasured confounder, after Cinelli and Hazlett (2020)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from stats.estimators.estimate import Floats, NotEstimableError
from stats.estimators.regression import fit_ols


class Bound(NamedTuple):
    """The worst that a confounder as strong as one measured control can do."""

    r2_share: float
    r2_rating: float
    adjusted_estimate: float


class Sensitivity(NamedTuple):
    estimate: float
    robustness_value: float
    robustness_value_significance: float
    bounds: list[Bound | None]
    """One per control; None where the control is so strong that a second like it cannot exist."""


def sensitivity(rating: Floats, share: Floats, controls: Sequence[Floats], confidence: float) -> Sensitivity:
    outcome, treatment = fit_ols(rating, [share, *controls]), fit_ols(share, controls)
    if outcome.is_exact:
        raise NotEstimableError("The regression fits exactly, which leaves nothing to confound.", len(rating))
    estimate, freedom = float(outcome.params[0]), outcome.freedom
    t_shares, t_ratings = (fit.params[:-1] / fit.standard_errors[:-1] for fit in (treatment, outcome))
    f = abs(t_ratings[0]) / np.sqrt(freedom)
    critical_f = stdtrit(freedom - 1, (1 + confidence) / 2) / np.sqrt(freedom - 1)
    bounds = [
        _bound(
            estimate,
            outcome.standard_errors[0] * np.sqrt(freedom),
            t_share**2 / treatment.freedom,
            t_rating**2 / freedom,
        )
        for t_share, t_rating in zip(t_shares, t_ratings[1:], strict=True)
    ]
    return Sensitivity(estimate, robustness_value(f), robustness_value(f, critical_f), bounds)


def robustness_value(f: float, critical_f: float = 0.0) -> float:
    """From the share's partial Cohen's f; with a critical f, the value that undoes significance."""
    if f <= critical_f:
        return 0.0
    if f * critical_f > 1:
        return float((f**2 - critical_f**2) / (1 + f**2))
    excess = (f - critical_f) ** 2
    return float((np.sqrt(excess**2 + 4 * excess) - excess) / 2)


def _bound(estimate: float, scale: float, f2_share: float, f2_rating: float) -> Bound | None:
    """From the benchmark's partial f² with the share and with the rating."""
    if f2_share >= 1:
        return None
    r2_rating = min(1.0, (1 + f2_share) / (1 - f2_share) * f2_rating)
    bias = scale * np.sqrt(r2_rating * f2_share / (1 - f2_share))
    return Bound(float(f2_share), float(r2_rating), float(estimate - np.sign(estimate) * bias))
