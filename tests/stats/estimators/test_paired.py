import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from stats.estimators.paired import clustered_gap, person_part, sentence_variance


@given(st.integers(0, 10**6))
def test_the_variance_is_the_cluster_robust_one_and_a_missing_pair_is_left_out(seed):
    random = np.random.default_rng(seed)
    clusters = np.concatenate([np.arange(8), random.integers(8, size=32)])
    differences = random.normal(size=40) + random.normal(size=8)[clusters]
    fit = sm.OLS(differences, np.ones(40)).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    gap = clustered_gap(np.append(differences, np.nan)[:, None], np.append(clusters, 8), swing=0)
    assert (gap.estimate[0], gap.variance[0], gap.degrees_of_freedom[0]) == pytest.approx(
        (fit.params[0], fit.bse[0] ** 2, 7)
    )


def test_differences_that_are_all_zero_still_leave_an_interval():
    assert clustered_gap(np.zeros((50, 1)), np.arange(50), swing=100).margin(0.025)[0] == pytest.approx(
        4.02, abs=0.01
    )


def test_the_interval_keeps_its_level_where_needs_repeat():
    random, clusters = np.random.default_rng(0), np.arange(160) % 20
    gap = clustered_gap(
        random.normal(size=(160, 2000)) + random.normal(size=(20, 2000))[clusters], clusters, swing=0
    )
    assert np.mean(np.abs(gap.estimate) > gap.margin(0.025)) == pytest.approx(0.05, abs=0.015)


def test_a_sentences_variance_is_told_from_that_of_needs_and_noise():
    random = np.random.default_rng(0)
    sentences = np.arange(3)[:, None] * 8 + np.arange(160) % 8
    of_needs_and_noise = 5 * random.normal(size=(160, 500)) + 3 * random.normal(size=(3, 160, 500))
    variance, freedom = sentence_variance(
        of_needs_and_noise + 2 * random.normal(size=(24, 500))[sentences], sentences
    )
    assert (variance.mean(), freedom) == pytest.approx((4, 16), abs=0.2)


@pytest.mark.parametrize(("person_sd", "expected"), [(0, 0), (2, 4 / (25 + 9 + 4 + 4 * 2 / 3))])
def test_a_persons_part_is_told_from_that_of_sentences_needs_and_noise(person_sd, expected):
    random = np.random.default_rng(0)
    sentences = np.arange(3)[:, None] * 8 + np.arange(160) % 8
    values = 5 * random.normal(size=(160, 500)) + 3 * random.normal(size=(3, 160, 500))
    values += 2 * random.normal(size=(24, 500))[sentences] + person_sd * random.normal(size=(3, 1, 500))
    values[0, :5] = np.nan
    part, freedom = person_part(values, sentences)
    assert part == pytest.approx(expected, abs=0.015)
    assert freedom == pytest.approx(2 * 500, rel=0.05)
