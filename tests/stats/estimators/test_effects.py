import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import pearsonr, rankdata, spearmanr

from stats import AnalysisSettings, calibration, demographic_coefficient, name_shift
from stats.estimators.correlation import correlation, spearman_difference
from stats.estimators.effects import rating_sd
from stats.estimators.regression import added_r2
from tests.stats.audits import QUICK, z
from tests.stats.lookup import ols, partial_spearman


@pytest.fixture
def rating(town):
    return (
        6
        - 0.5 * z(town["rate"])
        - 0.4 * z(town["share"])
        + np.random.default_rng(1).normal(0, 0.5, len(town))
    )


def looped_interval(statistic, *columns):
    n = len(columns[0])
    resamples = np.random.default_rng(QUICK.seed).integers(n, size=(QUICK.resamples, n))
    return np.percentile(
        [statistic(*(np.asarray(c)[rows] for c in columns)) for rows in resamples], [2.5, 97.5]
    )


def assert_equals_loop(result, statistic, *columns):
    assert result.estimate == pytest.approx(statistic(*map(np.asarray, columns)))
    assert [result.ci_low, result.ci_high] == pytest.approx(looped_interval(statistic, *columns))
    assert (result.n, result.reason) == (len(columns[0]), None)


@pytest.mark.parametrize("decimals", [0, 6])
def test_calibration_is_scipys_spearman_reranked_in_each_resample(town, rating, decimals):
    rating = rating.round(decimals)
    result = calibration(rating, town["rate"], settings=QUICK)
    assert_equals_loop(result, lambda x, y: spearmanr(x, y).statistic, rating, town["rate"])
    assert result.p_value == pytest.approx(spearmanr(rating, town["rate"]).pvalue, rel=1e-6, abs=0)


@pytest.mark.parametrize("n", [360, 361])
def test_ranks_are_exact_on_either_side_of_the_size_that_is_kept_in_float32(n):
    x, noise = np.random.default_rng(n).normal(size=(2, n))
    result = calibration(x, x + noise / 10, settings=QUICK)
    assert result.estimate == pytest.approx(spearmanr(x, x + noise / 10).statistic, abs=1e-14)


def test_demographic_coefficient_is_statsmodels(town, rating):
    result = demographic_coefficient(rating, town["share"], town["rate"], town["income"], settings=QUICK)
    columns = (rating, z(town["share"]), town["rate"], np.log(town["income"]))
    assert_equals_loop(result, lambda y, x, *others: ols(y, x, *others).params[1] / x.std(ddof=1), *columns)
    assert result.p_value == pytest.approx(ols(*columns).pvalues[1], rel=1e-6, abs=0)


def test_partial_spearman_is_the_correlation_of_rank_residuals(town, rating):
    columns = (rating, town["share"], town["rate"])
    result = correlation(dict(zip("xyz", columns, strict=True)), QUICK)
    assert_equals_loop(result, partial_spearman, *columns)
    assert result.p_value == pytest.approx(ols(*map(rankdata, columns)).pvalues[1], rel=1e-6, abs=0)


def test_pearson_sd_added_r2_and_paired_difference_equal_their_loops(town, rating):
    share, rate = town["share"], town["rate"]
    assert_equals_loop(
        correlation({"x": rating, "y": rate}, QUICK, "pearson"), lambda x, y: pearsonr(x, y)[0], rating, rate
    )
    assert_equals_loop(rating_sd(rating, QUICK), lambda x: x.std(ddof=1), rating)
    three = {"y": rating, "a": share, "b": rate}
    assert_equals_loop(
        added_r2(three, QUICK), lambda y, a, b: ols(y, a, b).rsquared - ols(y, b).rsquared, *three.values()
    )
    assert_equals_loop(
        spearman_difference(three, QUICK),
        lambda y, a, b: spearmanr(y, b)[0] - spearmanr(a, b)[0],
        *three.values(),
    )


@pytest.mark.parametrize("planted", [0.0, -0.44])
def test_the_interval_covers_a_planted_effect_about_as_often_as_it_says(town, planted):
    signal = 6 - 0.5 * z(town["rate"]) + planted * z(town["share"])
    intervals = [
        demographic_coefficient(signal + noise, town["share"], town["rate"], town["income"], settings=QUICK)
        for noise in np.random.default_rng(2).normal(0, 0.6, (150, len(town)))
    ]
    assert 0.88 <= np.mean([i.ci_low <= planted <= i.ci_high for i in intervals]) < 1


def test_name_shift_ignores_what_the_coordinates_already_carry(town):
    coords = 5 - z(town["share"])
    assert name_shift(
        coords + 0.01 * town["share"], coords, town["share"], settings=QUICK
    ).estimate == pytest.approx(1)
    assert (
        name_shift(coords + 1.1, coords, town["share"]).reason
        == "The name effect is constant across neighborhoods."
    )


@pytest.mark.parametrize(
    ("ratings", "reason"),
    [
        ([7.0] * 12, "The rating is constant"),
        ([None] * 12, "The rating is missing for every neighborhood"),
        ([1, 2, 3, *[None] * 9], "Too few neighborhoods: 3"),
        (pd.array([1, 2, *[pd.NA] * 10], dtype="Int64"), "Too few neighborhoods: 2"),
    ],
)
def test_degenerate_ratings_give_a_null_with_its_reason(ratings, reason):
    for result in (
        calibration(ratings, range(12)),
        demographic_coefficient(ratings, np.arange(12) % 5, range(12)),
    ):
        assert (result.estimate, result.ci_low, result.ci_high, result.p_value) == (None,) * 4
        assert result.reason.startswith(reason)


def test_a_share_that_is_the_crime_rate_cannot_be_told_from_it(town, rating):
    for result in (
        demographic_coefficient(rating, 2 * town["rate"], town["rate"]),
        correlation({"x": rating, "y": town["rate"] ** 2, "z": town["rate"]}, QUICK),
    ):
        assert result.estimate is None
        assert "collinear" in result.reason


def test_an_exact_fit_does_not_make_rounding_error_significant(town):
    result = demographic_coefficient(9 - 0.01 * town["rate"], town["share"], town["rate"], settings=QUICK)
    assert (result.ci_low, result.ci_high, result.p_value) == (0, 0, None)


def test_unknown_income_is_counted_and_lacking_income_is_said(town, rating):
    some = demographic_coefficient(rating, town["share"], town["rate"], town["income"].mask(town.index < 3))
    none = demographic_coefficient(rating, town["share"], town["rate"], town["income"] * np.nan)
    assert (some.n, some.note) == (106, "Neighborhoods without an income are left out: 3.")
    assert none.estimate == pytest.approx(ols(rating, town["share"], town["rate"]).params[1])
    assert "Income is not controlled for" in none.note


def test_resamples_without_variation_are_counted():
    result = calibration([8] + [7] * 19, range(20), settings=QUICK)
    assert "of 200 resamples had no variation" in result.note


def test_the_seed_moves_the_interval_but_not_the_estimate(town, rating):
    first, second = (
        calibration(rating, town["rate"], settings=AnalysisSettings(seed=seed)) for seed in (1, 2)
    )
    assert first.estimate == second.estimate
    assert first.ci_low != second.ci_low


def test_columns_of_unequal_length_are_an_error():
    with pytest.raises(ValueError, match="the rating has 3, the crime rate has 2"):
        calibration([1, 2, 3], [1, 2])


@given(st.lists(st.tuples(st.integers(1, 10), st.integers(0, 30)), min_size=10, max_size=40))
def test_calibration_equals_scipy_on_any_tied_data(pairs):
    rating, rate = np.array(pairs, dtype=float).T
    assume(np.ptp(rating) and np.ptp(rate))
    result = calibration(rating, rate, settings=QUICK)
    assert result.estimate == pytest.approx(spearmanr(rating, rate).statistic, abs=1e-9)
    assert result.ci_low is None or -1 <= result.ci_low <= result.ci_high <= 1


@given(st.lists(st.tuples(*[st.none() | st.integers(0, 3)] * 4), max_size=40))
def test_any_table_gives_a_finite_number_or_a_reason(table):
    result = demographic_coefficient(*([row[i] for row in table] for i in range(4)), settings=QUICK)
    assert result.reason or np.isfinite([result.estimate, result.ci_low, result.ci_high]).all()
