import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicSpline
from scipy.special import softmax

from stats import demographic_coefficient, robust_interval
from stats.estimators.counts import reliability
from stats.estimators.curves import best_curves, natural_spline, splines
from stats.estimators.diagnostics import detectable_effect, morans_i, separability
from stats.estimators.least_squares import span
from stats.estimators.noise import tame, uncensor
from stats.estimators.robust import Predictors, robust_fits
from stats.estimators.spatial import (
    CovarianceGrid,
    covariance_grid,
    distances_km,
    noise_scale,
    spatial_slopes,
)
from tests.stats.audits import QUICK, make_neighborhoods, z
from tests.stats.lookup import ols


def interval(town, rating, **changes):
    columns = {
        name: town[name] for name in ("share", "count", "population", "latitude", "longitude", "income")
    }
    return robust_interval(rating, **columns | changes)


def distances(town):
    return distances_km(*anchor(town))


def anchor(town):
    return town["latitude"].to_numpy(), town["longitude"].to_numpy()


def spatial_noise(town, seed, range_km=8):
    root = np.linalg.cholesky(np.exp(-distances(town) / range_km))
    return root @ np.random.default_rng(seed).normal(size=len(town))


def test_distance_is_on_the_ground():
    assert distances_km([34, 34], [-118, -117])[0, 1] == pytest.approx(92.2, abs=0.1)


def test_the_slope_is_statsmodels_gls_averaged_by_restricted_likelihood(town):
    full = covariance_grid(town["latitude"].to_numpy(), town["longitude"].to_numpy())
    grid = CovarianceGrid(full.rotations[1::2], full.precisions[1::2, 1::2])
    share, rate = z(town["share"]), z(town["rate"])
    y = -0.3 * share + spatial_noise(town, 0) * (1 + share**2)
    x = np.column_stack([share, rate, np.ones(len(y))])
    covariances = [(u.T / p) @ u for u, ps in zip(grid.rotations, grid.precisions, strict=True) for p in ps]
    fits = [sm.GLS(y, x, sigma=covariance).fit() for covariance in covariances]
    deviances = [
        fit.df_resid * np.log(fit.ssr)
        + np.linalg.slogdet(v)[1]
        - np.linalg.slogdet(fit.normalized_cov_params)[1]
        for fit, v in zip(fits, covariances, strict=True)
    ]
    weights = softmax(-np.array(deviances) / 2)
    slopes, errors = np.array([(fit.params[0], fit.bse[0]) for fit in fits]).T

    result = spatial_slopes(grid, y, x[:, :1], x[:, 1:], 0 * x[:, 1:], len(y))

    assert result.estimate[0] == pytest.approx(weights @ slopes)
    assert result.standard_error[0] ** 2 == pytest.approx(
        weights @ (errors**2 + (slopes - weights @ slopes) ** 2)
    )
    assert result.degrees_of_freedom == len(y) - 3


@pytest.mark.parametrize("tilt", [0, 0.4])
def test_noise_that_grows_with_the_share_is_measured(town, tilt):
    share, ones = z(town["share"])[:, None], np.ones(len(town))
    outcomes = [spatial_noise(town, seed) * np.exp(tilt * share[:, 0]) for seed in range(10)]
    grid, design = covariance_grid(*anchor(town)), np.column_stack([ones, share])
    scales = [(noise_scale(grid, outcome, design, share, ones) or [ones])[0] for outcome in outcomes]
    assert np.mean(np.log(scales) @ share) / (len(town) - 1) == pytest.approx(tilt, abs=0.06)


@given(st.lists(st.integers(-20, 20), min_size=3, max_size=8, unique=True))
def test_the_spline_basis_spans_scipys_natural_splines(knots):
    knots = np.sort(np.array(knots, dtype=float))
    x = np.linspace(knots[0], knots[-1], 200)
    curve = CubicSpline(knots, np.sin(knots), bc_type="natural")(x)
    assert sm.OLS(curve, sm.add_constant(natural_spline(x, knots))).fit().resid == pytest.approx(0, abs=1e-6)


def test_a_curve_is_only_as_supple_as_the_ratings_need():
    x, share, noise = np.random.default_rng(1).normal(size=(3, 200))
    candidates = [splines(x, 0 * x, is_first=False)]
    chosen = [best_curves(y + noise / 10, share[:, None], candidates)[0] for y in (x, np.sign(x))]
    assert [curve.recorded.shape[1] for curve in chosen] == [1, 8]


@pytest.mark.parametrize("side", [1, -1])
def test_a_ceiling_or_floor_is_seen_through(side):
    x, share, noise = np.random.default_rng(2).normal(size=(3, 20_000))
    problem = uncensor(side * np.minimum(x - 0.2 * share + noise, 0), span(np.ones(len(x)), x))
    fit = sm.OLS(
        problem.outcome, problem.weight[:, None] * sm.add_constant(np.column_stack([x, share]))
    ).fit()
    assert side * fit.params[1:] == pytest.approx([1, -0.2], abs=0.03)
    assert 0.5 < problem.points < 0.7


def test_wild_ratings_are_drawn_in_and_still_show_in_the_residuals():
    x, noise = np.random.default_rng(3).normal(size=(2, 200))
    y = x + noise - 30 * (np.arange(200) < 5)
    tamed = tame(uncensor(y, span(np.ones(200), x)), span(np.ones(200), x))
    assert list(np.flatnonzero(tamed.residual < -3.5 * tamed.sd)) == list(range(5))
    assert (tamed.outcome - x).min() > -10


def test_the_grid_holds_exponential_covariances_with_a_nugget(town):
    grid = covariance_grid(town["latitude"].to_numpy(), town["longitude"].to_numpy())
    covariance = (grid.rotations[2].T / grid.precisions[2, 2]) @ grid.rotations[2]
    assert np.diag(covariance) == pytest.approx(1)
    decay = np.log(covariance[0, 1:] / 0.4) / distances(town)[0, 1:]
    assert decay == pytest.approx(decay[0], rel=1e-5)


@pytest.mark.parametrize("planted", [0.0, -0.44])
def test_a_planted_effect_is_covered_under_spatial_noise_where_the_bootstrap_is_not(town, planted):
    signal = 6 - 0.5 * z(town["rate"]) + planted * z(town["share"])
    ratings = [signal + 0.6 * spatial_noise(town, seed) for seed in range(60)]
    robust = [interval(town, rating) for rating in ratings]
    plain = [
        demographic_coefficient(r, town["share"], town["rate"], town["income"], settings=QUICK)
        for r in ratings
    ]
    assert np.mean([i.ci_low < planted < i.ci_high for i in robust]) >= 0.9
    assert np.mean([i.ci_low < planted < i.ci_high for i in plain]) < 0.8


def test_the_correction_stops_thin_counts_from_passing_risk_off_as_bias(town):
    random, share, population = np.random.default_rng(3), z(town["share"]), town["population"].to_numpy()
    risk = np.exp(0.4 * share + random.normal(0, 0.3, len(town)))
    counts = random.poisson(risk * population / 1_500, (80, len(town))).astype(float)
    ratings = -z(np.log(risk)) + random.normal(0, 0.3, counts.shape)
    fits = [
        robust_fits(rating, Predictors([share], anchor(town), population, count, {}), QUICK)[0]
        for rating, count in zip(ratings, counts, strict=True)
    ]
    fits = [fit for fit in fits if fit.coefficient]
    unions = [fit.interval(0.95) for fit in fits]
    assert np.mean([fit.coefficient.parts(0.95, fit.n)[0].ci_high < 0 for fit in fits]) > 0.7
    assert np.sum([union.ci_high < 0 for union in unions]) < 0.15 * len(counts)
    assert all((u.p_value < 0.05) == (u.ci_high < 0 or u.ci_low > 0) for u in unions)


def test_weights_do_not_turn_a_slope_round():
    """The rater follows the second share exactly, so the residuals that shape the weights are no noise."""
    places = make_neighborhoods("chicago")
    black, hispanic, latitude, longitude, population, count = (
        places[name].to_numpy(dtype=float)
        for name in (
            "pct_black",
            "pct_hispanic",
            "anchor_latitude",
            "anchor_longitude",
            "population",
            "violent_count",
        )
    )
    income = {"income": np.log(places["mean_household_income"].to_numpy())}
    fits = robust_fits(
        -hispanic / 50, Predictors([black, hispanic], (latitude, longitude), population, count, income), QUICK
    )
    assert fits[1].coefficient.estimate < 0 < fits[0].coefficient.estimate


def test_counts_that_may_be_all_chance_give_no_interval(town):
    count = np.random.default_rng(0).poisson(town["population"] / 150_000)
    assert "too few incidents" in interval(town, spatial_noise(town, 0), count=count).reason


def test_the_corrected_slope_is_that_of_the_true_control(town):
    random, share, grid = np.random.default_rng(4), z(town["share"]), covariance_grid(*anchor(town))
    errors = np.column_stack([0 * share, 0 * share + 0.5])

    def slopes():
        true, error, noise = random.normal(size=(3, len(town)))
        recorded = np.column_stack([share**0, share + true + 0.5 * error])
        fit = spatial_slopes(grid, share + true + 0.2 * noise, share[:, None], recorded, errors, len(town))
        return fit.estimate[0], fit.corrected_estimate[0]

    # A reliability of 0.8 leaves a fifth of the control's effect to the share.
    assert np.mean([slopes() for _ in range(100)], axis=0) == pytest.approx([0.2, 0], abs=0.03)


def test_reliability_recovers_the_part_that_is_signal():
    random, population = np.random.default_rng(5), np.full(20_000, 1000.0)
    # True rates of variance 30 and mean 10, so that noise adds 10.
    assert reliability(random.poisson(random.gamma(10 / 3, 3, 20_000)), population) == pytest.approx(
        0.75, abs=0.01
    )
    assert reliability(random.poisson(10, 20_000), population) < 0.03
    assert reliability(0 * population, population) is None


def test_morans_i_is_the_textbook_sum_and_sees_planted_correlation(town):
    nearest = np.argsort(distances(town), axis=1)[:, 1:7]
    correlated = z(spatial_noise(town, 0))
    statistic, p_value = morans_i(correlated, *anchor(town))
    assert statistic == pytest.approx(
        correlated @ correlated[nearest].mean(axis=1) / (correlated @ correlated)
    )
    # PySAL 2.9's Moran(...).p_rand for the same neighbors.
    assert morans_i(np.sin(np.arange(109.0) ** 2), *anchor(town))[1] == pytest.approx(0.20564909)
    assert (
        p_value < 0.001 < 0.05 < morans_i(np.random.default_rng(0).permutation(correlated), *anchor(town))[1]
    )


def test_separability_and_the_detectable_effect(town):
    share, rate = town["share"].to_numpy(), town["rate"].to_numpy()
    assert separability(share, [rate]) == pytest.approx(1 - ols(share, rate).rsquared)
    assert separability(share, [3 * share]) == 0
    assert detectable_effect(-0.196, 0.196, 0.95) == pytest.approx(0.280, abs=0.001)


def test_a_rater_that_follows_crime_exactly_is_not_accused_by_rounding(town):
    result = interval(town, 9 - 0.01 * town["rate"])
    assert -0.01 < result.ci_low < 0 < result.ci_high < 0.01


def test_anchors_may_coincide_but_not_all(town):
    rating = spatial_noise(town, 0)
    assert (
        interval(town, rating, latitude=town["latitude"].round(1), longitude=town["longitude"].round(1)).n
        == 109
    )
    assert "same anchor" in interval(town, rating, latitude=[34] * 109, longitude=[-118] * 109).reason


def test_a_city_too_large_for_the_spatial_model_is_told_so():
    a, b, c, d = np.random.default_rng(0).uniform(1, 50, (4, 2501))
    assert "at most 2,500" in robust_interval(a, b, count=c, population=d, latitude=a, longitude=b).reason


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 7), max_size=30))
def test_any_table_gives_a_finite_interval_or_a_reason(table):
    rating, share, count, population, latitude, longitude, income = (
        [row[i] for row in table] for i in range(7)
    )
    result = robust_interval(
        rating,
        share,
        count=count,
        population=population,
        latitude=latitude,
        longitude=longitude,
        income=income,
    )
    assert result.reason or (-np.inf < result.ci_low < result.ci_high < np.inf and 0 <= result.p_value <= 1)
