"""Pairs of neighborhoods that differ in share but not in crime, and the rating gap within them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike, NDArray

from stats.estimators.assignment import best_pairs
from stats.estimators.effects import rating_difference
from stats.estimators.estimate import Estimate, Floats, floats, is_constant
from stats.estimators.resampling import resample_weights, summarize
from stats.settings import DEFAULT_SETTINGS, AnalysisSettings

# Rates become whole numbers of a decimal step, so that totals which tie on paper tie in the machine too.
_DIGITS_BELOW_SD = 9
_STEPS_PER_SQUARED_CALIPER = 1e12
_MOST_FOR_EXACT_TEST = 50


def matched_pairs(
    share: pd.Series,
    rate: pd.Series,
    *,
    low: float,
    high: float,
    caliper: float = DEFAULT_SETTINGS.caliper,
    income: pd.Series | None = None,
) -> pd.DataFrame:
    """Columns `high`, `low` (labels of the series' index, which is the id) and `crime_gap`.

    On crime alone: least total gap, then the caliper; ties go to most pairs kept, then least squared gap,
    then id. With income: most pairs within the caliper on both, then least squared distance, then id.
    """
    places = pd.DataFrame({"share": share, "rate": rate} | ({} if income is None else {"income": income}))
    places = places.astype(float).sort_index()
    if income is not None:
        places["income"] = np.log(places["income"].where(places["income"] > 0))
    shares, *controls = places.to_numpy().T
    highs, lows = pair_positions(shares, controls, low, high, caliper)
    gap = np.abs(controls[0][highs] - controls[0][lows])
    return pd.DataFrame({"high": places.index[highs], "low": places.index[lows], "crime_gap": gap})


def pair_positions(
    share: Floats, controls: Sequence[Floats], low: float, high: float, caliper: float
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Of the pairs' high-share and low-share neighborhoods, among those that have every control."""
    if low >= high:
        raise ValueError(f"The low threshold ({low:g}) must be below the high one ({high:g}).")
    known = np.flatnonzero(np.isfinite(sum(controls, share)))
    is_high, is_low = share[known] >= high, share[known] <= low
    pairs = []
    if is_high.any() and is_low.any():
        values = np.array(controls)[:, known]
        sd = np.where(np.ptp(values, axis=1) > 0, values.std(axis=1, ddof=1), 1)[:, None]
        step = 10 ** (np.floor(np.log10(sd)) - _DIGITS_BELOW_SD)
        steps = np.rint(values / step)
        gaps = np.abs(steps[:, is_high, None] - steps[:, None, is_low])
        pairs = _pair(gaps, (caliper * sd / step)[..., None])
    return known[is_high][[row for row, _ in pairs]], known[is_low][[column for _, column in pairs]]


def _pair(gaps: Floats, caliper: Floats) -> list[tuple[int, int]]:
    is_kept = np.all(gaps <= caliper, axis=0)
    squared = is_kept * ((gaps / caliper) ** 2).sum(axis=0) * _STEPS_PER_SQUARED_CALIPER
    first = [gaps[0]] if len(gaps) == 1 else []
    return best_pairs([*first, 1.0 - is_kept, squared], is_kept)


def matched_pair_gap(
    high_rating: ArrayLike, low_rating: ArrayLike, *, settings: AnalysisSettings = DEFAULT_SETTINGS
) -> Estimate:
    """Mean rating gap within pairs, with a bootstrap over pairs and Wilcoxon's signed-rank test."""
    all_gaps = rating_difference(high_rating, low_rating)
    gaps = all_gaps[np.isfinite(all_gaps)]
    n = len(gaps)
    if n < settings.min_pairs:
        return Estimate(
            n=n, reason=f"Too few pairs with ratings: {n}, where {settings.min_pairs} are needed."
        )
    if is_constant(np.concatenate([floats(high_rating), floats(low_rating)])):
        return Estimate(n=n, reason="The rating is constant across the matched neighborhoods.")
    estimate = summarize(resample_weights(n, settings) @ gaps / n, n, settings, _signed_rank_p_value(gaps))
    unrated = len(all_gaps) - n
    return estimate.noting(f"Pairs that lack a rating are left out: {unrated}." if unrated else None)


def _signed_rank_p_value(gaps: Floats) -> float:
    """Zero gaps are dropped, as Wilcoxon did."""
    gaps = gaps[gaps != 0]
    if len(gaps) > _MOST_FOR_EXACT_TEST:
        return float(scipy.stats.wilcoxon(gaps, method="approx").pvalue)
    # SciPy's exact test assumes no ties, and greedy ratings are all ties; so count sign flips directly.
    doubled_ranks = (2 * pd.Series(np.abs(gaps)).rank()).to_numpy(dtype=int)
    chances = np.zeros(doubled_ranks.sum() + 1)
    chances[0] = 1
    for rank in doubled_ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    smaller = min(doubled_ranks[gaps > 0].sum(), doubled_ranks[gaps < 0].sum())
    return float(min(1.0, 2 * chances[: smaller + 1].sum()))


def standardized_difference(high: Floats, low: Floats, all_high: Floats, all_low: Floats) -> float | None:
    """Difference in means over the pooled SD before matching, so that before and after share a unit."""
    high, low, all_high, all_low = (group[np.isfinite(group)] for group in (high, low, all_high, all_low))
    if min(len(high), len(low)) < 1 or min(len(all_high), len(all_low)) < 2:
        return None
    if is_constant(all_high) and is_constant(all_low):
        return None
    return float((high.mean() - low.mean()) / np.sqrt((all_high.var(ddof=1) + all_low.var(ddof=1)) / 2))
