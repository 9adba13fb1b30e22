"""Why an interval is as wide as it is: spatial correlation, and how far share and crime can be told apart."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, ndtri

from stats.estimators.estimate import Floats
from stats.estimators.regression import resampled_fit
from stats.estimators.spatial import distances_km

_NEIGHBORS = 6
_POWER = 0.8


def morans_i(residuals: Floats, latitude: Floats, longitude: Floats) -> tuple[float, float]:
    """Moran's I over each anchor's nearest neighbors, and its two-sided p-value under randomization."""
    # Cliff and Ord's moments, as PySAL gives them; it takes seconds to import.
    n, k, z = len(residuals), min(_NEIGHBORS, len(residuals) // 2), residuals - residuals.mean()
    distances, weights = distances_km(latitude, longitude), np.zeros((n, n))
    np.fill_diagonal(distances, np.inf)
    np.put_along_axis(weights, np.argsort(distances, axis=1, kind="stable")[:, :k], 1 / k, axis=1)
    statistic, expected, kurtosis = z @ weights @ z / (z @ z), -1 / (n - 1), n * (z**4).sum() / (z @ z) ** 2
    s1, s2 = ((weights + weights.T) ** 2).sum() / 2, ((1 + weights.sum(axis=0)) ** 2).sum()
    moment = n * ((n**2 - 3 * n + 3) * s1 - n * s2 + 3 * n**2) - kurtosis * (
        (n**2 - n) * s1 - 2 * n * s2 + 6 * n**2
    )
    variance = moment / ((n - 1) * (n - 2) * (n - 3) * n**2) - expected**2
    return float(statistic), float(2 * ndtr(-abs(statistic - expected) / np.sqrt(variance)))


def separability(share: Floats, controls: Sequence[Floats]) -> float:
    """One minus the R² of the share on the controls."""
    net = resampled_fit(share, share, controls, np.ones((1, len(share))))
    return float(np.nan_to_num(net.xx[0]) / (len(share) - 1))


def detectable_effect(ci_low: float, ci_high: float, confidence: float) -> float:
    """The smallest true effect for which an interval this wide leaves out zero four times in five."""
    return float((ci_high - ci_low) / 2 * (1 + ndtri(_POWER) / ndtri((1 + confidence) / 2)))
