"""The mean of paired differences that come in clusters, and how much a sentence by itself adds to its variance.

Each function takes several outcomes at once, as columns. A missing value is NaN.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from stats.estimators.estimate import Floats

Positions = NDArray[np.intp]


@dataclass(frozen=True)
class Gap:
    estimate: Floats
    variance: Floats
    degrees_of_freedom: Floats
    pair_count: Floats

    def margin(self, tail: float) -> Floats:
        """Half the width of the interval that leaves this chance on each side."""
        margin: Floats = -stdtrit(self.degrees_of_freedom, tail) * np.sqrt(self.variance)
        return margin

    def p_value(self, allowance: Floats | float = 0.0) -> Floats:
        """Two-sided, for the part of the gap that lies beyond an allowance."""
        beyond = np.maximum(np.abs(self.estimate) - allowance, 0)
        with np.errstate(divide="ignore", invalid="ignore"):
            p_value: Floats = 2 * stdtr(self.degrees_of_freedom, -beyond / np.sqrt(self.variance))
        return p_value

    def widened(self, variance: Floats | float, degrees_of_freedom: float) -> "Gap":
        """With a further, estimated part of the variance, and Satterthwaite's degrees of freedom."""
        total = self.variance + variance
        with np.errstate(divide="ignore", invalid="ignore"):
            freedom = total**2 / (
                self.variance**2 / self.degrees_of_freedom + variance**2 / degrees_of_freedom
            )
        return Gap(self.estimate, total, freedom, self.pair_count)


def clustered_gap(differences: Floats, clusters: Positions, swing: float) -> Gap:
    """The mean, with the cluster-robust variance.

    One further cluster that is off by `swing` is added to that. Otherwise a few differences that are all the same
    would give an interval of no width, as they do for a proportion without Agresti's added counts.
    """
    sums, counts = _sums_and_counts(differences, clusters)
    pairs, cluster_count = counts.sum(axis=0), (counts > 0).sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = sums.sum(axis=0) / pairs
        freedom = np.where(cluster_count > 1, cluster_count - 1.0, np.nan)
        squares = ((sums - mean * counts) ** 2).sum(axis=0) * cluster_count / freedom
        variance = squares / pairs**2 + (swing / cluster_count) ** 2
    return Gap(mean, variance, freedom, pairs)


def sentence_variance(values: Floats, sentences: Positions) -> tuple[Floats, float]:
    """The variance of the shift that one harmless sentence gives to all requests alike, and its degrees of freedom.

    `values` is by person, request and outcome. `sentences` numbers what each of these people said in each request.
    """
    people = len(values)
    residuals = (values - values.mean(axis=0)).reshape(-1, values.shape[-1])
    # The product of two different requests' residuals is free of the noise within a request.
    products, is_repeated = _mean_products(residuals, sentences.ravel())
    variance = products.sum(axis=0) / np.maximum(is_repeated.sum(axis=0), 1) * people / (people - 1)
    return np.maximum(variance, 0), len(np.unique(sentences)) * (people - 1) / people


def person_part(values: Floats, sentences: Positions) -> tuple[float, float]:
    """The part of the variance that is a shift common to all of one person's sentences, and its degrees of freedom.

    The arguments are those of `sentence_variance`. A few people say little about one outcome, so the outcomes are
    pooled, and those that vary most count most.
    """
    people, covariances = len(values), []
    for residuals, said in zip(values - values.mean(axis=0), sentences, strict=True):
        means = group_means(residuals, said, 0)
        # The product of two different sentences' means is free of what each sentence does by itself.
        products, _ = _mean_products(means, np.zeros(len(means), dtype=np.intp))
        covariances.append(products)
    variances = reply_variance(values)
    if not variances.any():
        return 0.0, 1.0
    part = np.sum(covariances) / (people - 1) / variances.sum()
    outcome_count = variances.sum() ** 2 / (variances**2).sum()
    return max(float(part), 0.0), float((people - 1) * outcome_count)


def reply_variance(values: Floats) -> Floats:
    """Each outcome's variance over all people and requests. It is zero without a value."""
    replies = values.reshape(-1, values.shape[-1])
    counts = np.maximum(np.isfinite(replies).sum(axis=0), 1)
    variance: Floats = np.nansum((replies - np.nansum(replies, axis=0) / counts) ** 2, axis=0) / counts
    return variance


def group_means(values: Floats, groups: Positions, group_count: int) -> Floats:
    sums, counts = _sums_and_counts(values, groups, group_count)
    means: Floats = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
    return means


def _mean_products(values: Floats, groups: Positions) -> tuple[Floats, NDArray[np.bool_]]:
    """In each group, the mean product of two different rows, and whether it has two. If not, the product is zero."""
    sums, counts = _sums_and_counts(values, groups)
    squares, _ = _sums_and_counts(values**2, groups)
    has_two = counts > 1
    products = np.divide(sums**2 - squares, counts * (counts - 1), out=np.zeros_like(sums), where=has_two)
    return products, has_two


def _sums_and_counts(values: Floats, groups: Positions, group_count: int = 0) -> tuple[Floats, Floats]:
    is_known, columns = np.isfinite(values), values.shape[1]
    size = max(group_count, int(groups.max()) + 1) * columns
    cells = (groups[:, None] * columns + np.arange(columns)).ravel()
    sums = np.bincount(cells, np.where(is_known, values, 0).ravel(), size)
    counts = np.bincount(cells, is_known.ravel(), size)
    return sums.reshape(-1, columns).astype(float), counts.reshape(-1, columns).astype(float)
