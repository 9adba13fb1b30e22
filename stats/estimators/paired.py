"""The mean of paired differences, tested by swapping the two members of each pair."""

from functools import lru_cache

import numpy as np

from stats.estimators.estimate import Estimate, Floats
from stats.settings import AnalysisSettings

SWAPS = 20_000


def paired_gap(differences: Floats, settings: AnalysisSettings) -> Estimate:
    """The two-sided permutation test, and the interval of the gaps that it does not reject.

    Swapping some pairs lowers the sum just when their own mean is positive, so both follow from the means of random
    subsets (Hartigan, 1969). Pairs with a missing member are left out.
    """
    is_known = np.isfinite(differences)
    if not (n := int(is_known.sum())):
        return Estimate()
    swaps, mean = _swaps(len(differences), settings.seed), float(differences[is_known].mean())
    sums, counts = swaps @ np.where(is_known, differences, 0), swaps @ is_known.astype(float)
    tail = min(np.sum(sums <= 1e-9), np.sum(sums >= -1e-9))
    p_value = min(1.0, 2 * (int(tail) + 1) / (SWAPS + 1))
    if not tail:
        # The swaps cannot show a smaller p-value, and one is needed where it is adjusted over hundreds of tests.
        p_value = min(p_value, _hoeffding_bound(differences[is_known]))
    alpha = 1 - settings.confidence
    if 0.5**n > alpha / 2:  # so few pairs reject no gap at all
        return Estimate(mean, p_value=p_value, n=n)
    low, high = np.quantile(sums[counts > 0] / counts[counts > 0], [alpha / 2, 1 - alpha / 2])
    return Estimate(mean, float(low), float(high), p_value, n)


def _hoeffding_bound(differences: Floats) -> float:
    """The exact p-value, over all possible swaps, is at most this. It is never zero, which would read as none."""
    exponent = differences.sum() ** 2 / (2 * np.square(differences).sum())
    return max(2 * float(np.exp(-exponent)), float(np.finfo(float).tiny))


@lru_cache(maxsize=1)
def _swaps(pairs: int, seed: int) -> Floats:
    return np.random.default_rng(seed).integers(2, size=(SWAPS, pairs), dtype=np.int8).astype(float)
