"""The percentile bootstrap, as weights: a resample is how many times it draws each row.

A statistic then takes a few matrix products for all resamples at once, instead of a fit for each.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from stats.estimators.estimate import Estimate, Floats
from stats.settings import AnalysisSettings

_MOST_UNDEFINED = 0.5
_PERMUTATIONS = 10_000
_MOST_KEPT = 600_000
_MOST_EXACT_IN_FLOAT32 = 360
"""Sums of products of ranks reach n³ / 3, which must stay under 2²⁴."""


def resample_weights(n: int, settings: AnalysisSettings) -> Floats:
    """Row 0 is the sample itself. The rest depend on the seed and n alone, never on what else is run."""
    return _weights(n, settings.resamples, settings.seed)


@lru_cache(maxsize=8)
def _weights(n: int, resamples: int, seed: int) -> Floats:
    drawn = np.random.default_rng(seed).integers(n, size=(resamples, n))
    cells = (drawn + n * np.arange(resamples)[:, None]).ravel()
    weights = np.ones((resamples + 1, n), order="F")
    weights[1:] = np.bincount(cells, minlength=resamples * n).reshape(resamples, n)
    weights.flags.writeable = False
    return weights


def resampled_ranks(values: Floats, settings: AnalysisSettings) -> tuple[Floats, Floats]:
    """Twice each row's mid-rank within each resample, less its mean, and the same times the row's weight.

    They are whole numbers, so ties stay exact. Small ones are kept, since many statistics rank the same column.
    """
    is_small = len(values) <= _MOST_EXACT_IN_FLOAT32 and len(values) * settings.resamples <= _MOST_KEPT
    ranked = _ranks if is_small else _ranks.__wrapped__
    return ranked(values.tobytes(), settings.resamples, settings.seed, "float32" if is_small else "float64")


@lru_cache(maxsize=24)
def _ranks(column: bytes, resamples: int, seed: int, dtype: str) -> tuple[Floats, Floats]:
    values = np.frombuffer(column)
    order, weights = np.argsort(values), _weights(len(values), resamples, seed).T.astype(dtype, copy=False)
    drawn_so_far = np.zeros((len(values) + 1, resamples + 1), dtype)
    # Row by row is several times as fast as cumsum down the columns.
    for position, row in enumerate(order):
        np.add(drawn_so_far[position], weights[row], out=drawn_so_far[position + 1])
    ranks = drawn_so_far[np.searchsorted(values[order], values, side="left")]
    ranks += drawn_so_far[np.searchsorted(values[order], values, side="right")]
    ranks -= len(values)
    return ranks, ranks * weights


def summarize(draws: Floats, n: int, settings: AnalysisSettings, p_value: float | None = None) -> Estimate:
    """From a statistic under each row of `resample_weights`, NaN where a resample leaves it undefined."""
    if not np.isfinite(draws[0]):
        return Estimate(n=n, reason="The variables are collinear, so their effects cannot be told apart.")
    defined = draws[1:][np.isfinite(draws[1:])]
    undefined = len(draws) - 1 - len(defined)
    counted = f"{undefined} of {len(draws) - 1} resamples had no variation"
    if undefined > _MOST_UNDEFINED * len(draws):
        return Estimate(float(draws[0]), p_value=p_value, n=n, reason=f"No interval: {counted}.")
    low, high = np.quantile(defined, [(1 - settings.confidence) / 2, (1 + settings.confidence) / 2])
    note = f"{counted} and were left out." if undefined else None
    return Estimate(float(draws[0]), float(low), float(high), p_value, n, note=note)


def bootstrap_p_value(draws: Floats) -> float:
    """Twice the smaller tail at zero, for statistics that have no textbook test."""
    defined = draws[1:][np.isfinite(draws[1:])]
    tail = min(np.sum(defined <= 0), np.sum(defined >= 0))
    return float(min(1.0, 2 * (tail + 1) / (len(defined) + 1)))


def permutation_p_value(values: Floats, share: Floats, seed: int) -> float:
    """How often what the values fall short of their highest would, shuffled, go with the share this closely.

    A tie counts half, so that p-values of a few lost replies can be combined over cities.
    """
    loss = values.max(initial=0) - values
    lost = loss[loss > 0]
    batches = np.array_split(_orders(len(share), seed)[:, : len(lost)], 10)
    excess = np.concatenate([share[batch] @ lost for batch in batches]) - loss @ share
    return float(np.mean(excess > 1e-6) + np.mean(np.abs(excess) <= 1e-6) / 2)


@lru_cache(maxsize=8)
def _orders(n: int, seed: int) -> NDArray[np.unsignedinteger]:
    orders = np.tile(np.arange(n, dtype=np.min_scalar_type(n)), (_PERMUTATIONS, 1))
    return np.random.default_rng(seed).permuted(orders, axis=1, out=orders)
