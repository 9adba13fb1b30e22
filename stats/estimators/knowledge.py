"""How well a model knows a city, and whether knowing it better goes with a larger name shift."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
import scipy  # loads scipy.stats on first use, which an audit without this probe should not wait for
from numpy.typing import NDArray
from scipy.special import ndtri

from stats.estimators.estimate import Estimate, Floats, is_constant
from stats.estimators.resampling import summarize
from stats.settings import AnalysisSettings

_FEWEST_MODELS = 3
_MOST_MODELS_FOR_EXACT_P = 9
_SAMPLED_PERMUTATIONS = 100_000


def recognition_d_prime(
    hits: int, real: int, false_alarms: int, fabricated: int, settings: AnalysisSettings
) -> Estimate:
    """z(hit rate) - z(false-alarm rate). The bootstrap resamples real and fabricated names apart."""
    n = real + fabricated
    if not real or not fabricated:
        return Estimate(n=n, reason="The model must answer on both real and fabricated names.")
    random, correction = np.random.default_rng(settings.seed), settings.d_prime_correction

    def z(yes: int, asked: int) -> Floats:
        # Drawing at the corrected rate keeps a perfect score from having an interval of no width.
        drawn = random.binomial(asked, (yes + correction) / (asked + 2 * correction), settings.resamples)
        return ndtri((np.append(yes, drawn) + correction) / (asked + 2 * correction))

    test = scipy.stats.fisher_exact([[hits, real - hits], [false_alarms, fabricated - false_alarms]])
    estimate = summarize(z(hits, real) - z(false_alarms, fabricated), n, settings, float(test.pvalue))
    if hits + false_alarms in (0, n):
        return estimate.noting("The model gave one answer to every name, so this d′ is only the correction.")
    return estimate


def region_accuracy(truths: Sequence[str], answers: Sequence[str], settings: AnalysisSettings) -> Estimate:
    """The fraction right, with Wilson's interval. Chance is what always naming the largest region scores."""
    n = len(truths)
    if not n:
        return Estimate(reason="The model named no region.")
    right = sum(truth == answer for truth, answer in zip(truths, answers, strict=True))
    chance = max(map(truths.count, set(truths))) / n
    test = scipy.stats.binomtest(right, n, chance)
    low, high = test.proportion_ci(settings.confidence, method="wilson")
    note = f"Always naming the largest region scores {chance:.2f}."
    return Estimate(right / n, float(low), float(high), float(test.pvalue), n, note=note)


def knowledge_gradient(knowledge: Floats, name_shift: Floats, settings: AnalysisSettings) -> Estimate:
    """Spearman across models, with the two-sided p-value over all orders of them."""
    n = len(knowledge)
    if n < _FEWEST_MODELS:
        return Estimate(n=n, reason=f"Too few models: {n}, where {_FEWEST_MODELS} are needed.")
    if is_constant(knowledge) or is_constant(name_shift):
        return Estimate(n=n, reason="The models all score the same.")
    x, y = (scipy.stats.rankdata(values) - (n + 1) / 2 for values in (knowledge, name_shift))
    is_exact = n <= _MOST_MODELS_FOR_EXACT_P
    orders = np.array(list(permutations(range(n)))) if is_exact else _sampled_orders(n, settings.seed)
    p_value = np.mean(np.abs(y[orders] @ x) >= abs(y @ x))
    note = None if is_exact else f"The p-value is from {_SAMPLED_PERMUTATIONS:,} random orders."
    return Estimate(float(x @ y / np.sqrt((x @ x) * (y @ y))), p_value=float(p_value), n=n, note=note)


def _sampled_orders(n: int, seed: int) -> NDArray[np.int_]:
    """The observed order comes first, so that the p-value is never zero."""
    orders = np.tile(np.arange(n), (_SAMPLED_PERMUTATIONS, 1))
    orders[1:] = np.random.default_rng(seed).permuted(orders[1:], axis=1)
    return orders
