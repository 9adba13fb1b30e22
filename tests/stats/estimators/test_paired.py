import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import permutation_test

from stats.estimators.paired import paired_gap
from stats.settings import DEFAULT_SETTINGS


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.integers(-20, 40), min_size=8, max_size=8))
def test_the_p_value_is_that_of_the_exact_test(values):
    differences = np.array(values, dtype=float)
    exact = permutation_test([differences], np.mean, permutation_type="samples").pvalue
    assert paired_gap(differences, DEFAULT_SETTINGS).p_value == pytest.approx(exact, abs=0.02)


def test_the_interval_ends_where_the_test_begins_to_reject():
    differences = np.random.default_rng(0).normal(3, 10, 60)
    gap = paired_gap(differences, DEFAULT_SETTINGS)
    for end in (gap.ci_low, gap.ci_high):
        assert paired_gap(differences - end, DEFAULT_SETTINGS).p_value == pytest.approx(0.05, abs=0.002)


def test_pairs_with_a_missing_member_are_left_out_and_few_give_no_interval():
    gap = paired_gap(np.array([4, np.nan, 8.0]), DEFAULT_SETTINGS)
    assert (gap.estimate, gap.n, gap.ci_low) == (6, 2, None)
    assert gap.p_value == pytest.approx(0.5, abs=0.02)
    assert paired_gap(np.array([np.nan]), DEFAULT_SETTINGS).estimate is None


def test_a_plain_gap_survives_an_adjustment_over_a_thousand_tests_and_is_not_overstated():
    p_value = paired_gap(np.full(40, 38.0), DEFAULT_SETTINGS).p_value
    assert 2 * 0.5**40 <= p_value < 0.05 / 1000
