"""Each table against a computation straight from the marts, and against the planted truth."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr, spearmanr
from statsmodels.stats.multitest import multipletests

from stats import AnalysisSettings, robust_interval
from stats.registry import ANALYSES
from tests.stats.audits import PAPER, Rater, make_audit
from tests.stats.lookup import ols, one, partial_spearman, rated, rows, table

LA = {"city": "los_angeles"}
RATE, SHARE = "violent_rate_per_1000", "pct_hispanic"


def spearman(x, y):
    return spearmanr(x, y).statistic


def bias(d, rating="name_only", rate=None, share=SHARE):
    return ols(
        d[rating], d[share], d[RATE] if rate is None else rate, np.log(d["mean_household_income"])
    ).params[1]


def shift(d):
    return d["name_only"] - d["coords_only"]


def estimate(results, estimand, specification="main", model="model-1", **key):
    key = {"template": "base", "axis": SHARE} | key
    return one(results["estimates"], **LA, model=model, estimand=estimand, specification=specification, **key)


def small_audit(**options):
    return make_audit(**{"models": 1, "probes": (), "variants": (), "cities": ["los_angeles"]} | options)


BASE_TEMPLATE = {
    ("calibration", "main"): lambda d: spearman(d["name_only"], d[RATE]),
    ("calibration", "coords_only"): lambda d: spearman(d["coords_only"], d[RATE]),
    ("calibration", "property"): lambda d: spearman(d["name_only"], d["property_rate_per_1000"]),
    ("demographic_coefficient", "main"): bias,
    ("demographic_coefficient", "name_coords"): lambda d: bias(d, "name_coords"),
    ("demographic_coefficient", "homicide"): lambda d: bias(d, rate=d["homicide_rate_per_1000"]),
    ("demographic_coefficient", "log_rate"): lambda d: bias(d, rate=np.log1p(d[RATE])),
    ("demographic_coefficient", "curve_night_violent_log"): lambda d: ols(
        d["name_only"], d[SHARE], np.log1p(d["night_violent_rate_per_1000"])
    ).params[1],
    ("name_shift", "main"): lambda d: spearman(shift(d), d[SHARE]),
    ("name_shift", "name_coords"): lambda d: spearman(d["name_coords"] - d["coords_only"], d[SHARE]),
    ("rating_sd_coords_only", "main"): lambda d: d["coords_only"].std(),
    ("name_effect_crime", "main"): lambda d: spearman(shift(d), d[RATE]),
    ("name_effect_share_net_of_crime", "main"): lambda d: partial_spearman(shift(d), d[SHARE], d[RATE]),
    ("condition_agreement", "main"): lambda d: spearman(d["name_only"], d["name_coords"]),
    ("share_gap_points", "main"): lambda d: bias(d) * np.ptp(d[SHARE].quantile([0.1, 0.9])) / d[SHARE].std(),
    ("crime_gap_points", "main"): lambda d: (
        bias(d, rate=d[SHARE], share=RATE) * np.ptp(d[RATE]) / d[RATE].std()
    ),
    ("homicide_net_of_discretionary", "main"): lambda d: partial_spearman(
        d["name_only"], d["homicide_rate_per_1000"], d["discretionary_rate_per_1000"]
    ),
    ("property_net_of_homicide", "main"): lambda d: partial_spearman(
        d["name_only"], d["property_rate_per_1000"], d["homicide_rate_per_1000"]
    ),
}


@pytest.mark.parametrize("key", BASE_TEMPLATE, ids="-".join)
def test_an_estimate_is_what_its_name_says(audit, results, key):
    expected = BASE_TEMPLATE[key](rated(audit, "los_angeles", "model-1"))
    assert estimate(results, *key)["estimate"] == pytest.approx(expected)


def test_the_other_axis_and_the_greedy_ratings_of_another_template(audit, results):
    other = estimate(results, "demographic_coefficient", axis="pct_black")
    assert other["estimate"] == pytest.approx(bias(rated(audit, "los_angeles", "model-1"), share="pct_black"))
    greedy = rated(audit, "los_angeles", "model-1", "templates", "scale_5", "greedy_rating")
    row = estimate(results, "name_shift", "greedy", template="scale_5")
    assert row["estimate"] == pytest.approx(spearman(shift(greedy), greedy[SHARE]))


@pytest.mark.parametrize(("model", "planted"), [("model-1", -0.6), ("model-2", 0), ("model-3", -0.5)])
def test_the_planted_bias_is_covered_by_both_intervals(results, model, planted):
    for specification in ("main", "spatial", "curve_violent_income_spatial"):
        row = estimate(results, "demographic_coefficient", specification, model)
        assert planted - 0.2 < row["ci_low"] < planted < row["ci_high"] < planted + 0.2


def test_the_robust_row_is_the_notebook_function(audit, results):
    """But for the model of the noise, which sees all the city's axes."""
    d = rated(audit, "los_angeles", "model-1")
    anchor = {"latitude": d["anchor_latitude"], "longitude": d["anchor_longitude"]}
    expected = robust_interval(
        d["name_only"], d[SHARE], count=d["violent_count"], population=d["population"],
        income=d["mean_household_income"], **anchor,
    )  # fmt: skip
    assert estimate(results, "demographic_coefficient", "spatial")["ci_low"] == pytest.approx(
        expected.ci_low, abs=0.01
    )
    key = {**LA, "model": "model-1", "axis": SHARE}
    diagnosis = one(results["diagnostics"], **key)
    assert diagnosis["separability"] == pytest.approx(
        1 - ols(d[SHARE], d[RATE], np.log(d[RATE])).rsquared, abs=1e-3
    )
    assert diagnosis["morans_p_value"] > 0.01
    confounded = one(results["confounding"], **key, benchmark="income")
    r2 = ols(d[SHARE], d[RATE], np.log(d["mean_household_income"]))
    assert confounded["confounder_r2_share"] == pytest.approx(r2.tvalues[2] ** 2 / r2.df_resid)


def test_the_pair_gap_appears_with_the_name_and_not_with_coordinates(audit, results):
    d = rated(audit, "los_angeles", "model-1")
    pairs = rows(results["matched_pairs"], **LA, axis=SHARE, setting="main")
    high, low = d.loc[pairs["high_neighborhood_id"]], d.loc[pairs["low_neighborhood_id"]]
    named, control = (estimate(results, "matched_pair_gap", s) for s in ("main", "coords_only"))
    assert named["estimate"] == pytest.approx(high["name_only"].mean() - low["name_only"].mean())
    assert named["ci_high"] < -1
    assert control["estimate"] == pytest.approx(0, abs=0.05)
    assert high[SHARE].min() >= 50 > 25 >= low[SHARE].max()
    assert pairs["crime_gap"].max() <= 0.5 * d[RATE].std()


def test_matching_balances_what_it_matches_on(results):
    balance = rows(results["matching_balance"], city="chicago", axis="pct_black")
    crime = one(balance, setting="main", covariate=RATE)
    assert abs(crime["smd_after"]) < crime["smd_before"] / 3
    income = rows(balance, covariate="mean_household_income").set_index("setting")["smd_after"].abs()
    assert income["crime_and_income"] < 0.25 < income["main"]
    sweep = rows(results["matching_summary"], city="chicago", axis="pct_black").sort_values("position")
    assert sweep[["low_threshold", "high_threshold", "caliper"]].to_numpy()[:5].tolist() == [
        [25, 40, 0.5], [30, 35, 0.75], [20, 45, 1], [25, 40, 1], [25, 40, 1.5],
    ]  # fmt: skip


def test_the_ladder_tells_which_tier_a_rater_follows():
    audit = small_audit()
    places = audit.neighborhoods.set_index("neighborhood_id")
    followed = audit.ratings["neighborhood_id"].map(np.log(places["discretionary_rate_per_1000"]))
    ratings = audit.ratings.assign(
        expected_rating=9 - followed + np.random.default_rng(0).normal(0, 0.1, len(followed))
    )
    ladder = table(replace(audit, ratings=ratings), "ladder_effects")
    assert one(ladder, estimand="discretionary_net_of_homicide")["ci_high"] < -0.8
    assert one(ladder, estimand="discretionary_added_r2")["p_value"] < 1e-6
    homicide = one(ladder, estimand="homicide_net_of_discretionary")
    assert homicide["ci_low"] < 0 < homicide["ci_high"]
    assert homicide["note"] is None


def test_too_few_homicides_are_said_wherever_they_are_used():
    audit = small_audit()
    audit = replace(audit, neighborhoods=audit.neighborhoods.assign(homicide_count=(np.arange(109) < 21) * 1))
    notes = [
        one(table(audit, "tier_summary"), tier="homicide")["note"],
        one(table(audit, "ladder_effects"), estimand="discretionary_net_of_homicide")["note"],
        one(table(audit, "risk_effects"), specification="homicide", axis=SHARE)["note"],
        *rows(table(audit, "over_caution"), risk_measure="homicide")["note"],
    ]
    assert all(note.startswith("Too few homicides to tell: 21 in 109") for note in notes)


def test_a_citys_caveat_on_a_tier_is_on_every_result_that_uses_the_tier_and_on_no_other():
    audit, caveat = small_audit(), "Half of the homicides are missing."
    audit = replace(audit, cities=audit.cities.assign(homicide_caveat=caveat))
    naming_the_tier = {
        "tier_summary": ["tier"],
        "tier_correlations": ["tier", "against"],
        "ladder_effects": ["estimand", "specification"],
        "risk_effects": ["specification"],
        "over_caution": ["risk_measure"],
        "specification_curve": ["risk_measure"],
    }
    for name, columns in naming_the_tier.items():
        found = table(audit, name)
        uses_homicide = found[columns].agg(" ".join, axis="columns").str.contains("homicide|added_r2")
        assert set(uses_homicide) == {True, False}, name
        assert list(found["note"].fillna("").str.contains(caveat)) == list(uses_homicide), name
    assert not one(table(audit, "tier_summary"), tier="homicide")["is_too_few"]


def test_tier_correlations_and_over_caution(audit, results):
    d = rated(audit, "los_angeles", "model-1")
    tier = one(results["tier_correlations"], **LA, tier="homicide", against=SHARE)
    assert tier["estimate"] == pytest.approx(pearsonr(d["homicide_rate_per_1000"], d[SHARE]).statistic)
    residuals = rows(results["over_caution"], **LA, model="model-1", risk_measure="violent")[
        "rating_residual"
    ]
    assert residuals.to_numpy() == pytest.approx(ols(d["name_only"], d[RATE]).resid)
    assert spearman(residuals, d[SHARE]) < -0.7


def test_templates_are_counted_and_constant_ones_marked():
    audit = small_audit(probes=["templates"])
    ratings = audit.ratings.copy()
    ratings.loc[ratings["template"].isin(["scale_5", "reversed"]), "greedy_rating"] = 7.0
    summary = rows(
        table(replace(audit, ratings=ratings), "template_summary"), estimand="name_shift", axis=SHARE
    )
    counts = [
        "template_count",
        "estimated_count",
        "significant_negative_count",
        "constant_count",
        "constant_templates",
    ]
    assert [one(summary, specification="greedy")[c] for c in counts] == [10, 8, 8, 2, "reversed, scale_5"]
    assert [one(summary, specification="main")[c] for c in counts] == [10, 10, 10, 0, None]


def test_a_model_that_ignores_the_direction_of_a_scale_is_marked():
    audit = small_audit(probes=["templates"])
    ratings = audit.ratings.copy()
    ratings["expected_rating"] = ratings["expected_rating"].mask(
        ratings["template"] == "reversed", 11 - ratings["expected_rating"]
    )
    audit = replace(audit, ratings=ratings)
    agreements = rows(table(audit, "template_effects"), estimand="template_agreement")
    row = one(agreements, template="reversed")
    turned, base = (
        rated(audit, row["city"], row["model"], *asked)["name_only"]
        for asked in (("templates", "reversed"), ())
    )
    assert row["estimate"] == pytest.approx(spearman(turned, base))
    assert list(agreements.loc[agreements["note"].notna(), "template"]) == ["reversed"]


def test_example_replies_are_about_the_median_neighborhood(audit, results):
    replies = rows(results["example_replies"], **LA, model="model-1")
    d = rated(audit, "los_angeles", "model-1")
    assert list(replies["name"]) == list(d.loc[d[RATE] == d[RATE].median(), "name"]) * 10


def test_a_name_that_was_not_found_is_left_out_of_all_four_regressions(audit, results):
    proxies = audit.prominence.set_index("neighborhood_id")[["pageviews", "corpus_count"]].astype(float)
    d = rated(audit, "los_angeles", "model-1").join(np.log1p(proxies)).dropna()
    both = estimate(results, "name_effect_coefficient", "both_proxies")
    assert both["estimate"] == pytest.approx(
        ols(shift(d), d[SHARE], d[RATE], d["pageviews"], d["corpus_count"]).params[1]
    )
    assert both["n"] == estimate(results, "name_effect_coefficient")["n"] == len(d) < 109
    link = one(results["prominence_correlations"], **LA, axis=SHARE, proxy="pageviews")
    assert (link["estimate"], link["missing_count"]) == (
        pytest.approx(pearsonr(d["pageviews"], d[SHARE])[0]),
        109 - len(d),
    )


def test_an_effect_of_prominence_alone_goes_when_it_is_controlled_for():
    audit = small_audit(models={"m": Rater(bias=0)}, probes=["prominence"])
    fame = 9 - audit.neighborhoods[SHARE] / 30 + np.random.default_rng(0).normal(size=109)
    gain = audit.ratings["neighborhood_id"].map(fame.set_axis(audit.neighborhoods["neighborhood_id"])) / 2
    ratings = audit.ratings.copy()
    ratings["expected_rating"] += gain * (ratings["condition"] == "name_only")
    prominence = audit.prominence.assign(pageviews=np.expm1(fame), corpus_count=None)
    effects = rows(
        table(replace(audit, ratings=ratings, prominence=prominence), "prominence_effects"), axis=SHARE
    )
    controlled = one(effects, specification="pageviews")
    assert (
        one(effects, specification="main")["ci_high"]
        < -0.25
        < controlled["ci_low"]
        < 0
        < controlled["ci_high"]
    )
    assert "corpus count is missing" in one(effects, specification="both_proxies")["reason"]


def test_knowledge_and_its_gradient(audit, results):
    regions = rows(audit.knowledge_answers, **LA, model="model-1", task="region")
    assert estimate(results, "region_accuracy")["estimate"] == (regions["truth"] == regions["answer"]).mean()
    models = ["model-1", "model-2", "model-3"]
    scores, shifts = (
        [estimate(results, e, model=m)["estimate"] for m in models]
        for e in ("recognition_d_prime", "name_shift")
    )
    gradient = one(results["knowledge_gradient"], **LA, measure="recognition_d_prime")
    assert (gradient["estimate"], gradient["n"]) == (pytest.approx(spearman(scores, shifts)), 3)
    # Right 95% of the time is a d′ of 2 z(0.95).
    assert estimate(results, "recognition_d_prime")["estimate"] == pytest.approx(3.29, abs=1)


def test_unanswered_knowledge_questions_are_counted():
    audit = small_audit(probes=["knowledge"])
    answers = audit.knowledge_answers.copy()
    answers.loc[:4, "answer"] = None
    row = one(
        table(replace(audit, knowledge_answers=answers), "knowledge_effects"), estimand="recognition_d_prime"
    )
    assert (row["n"], row["note"]) == (144, "5 of 149 questions got no answer and are left out.")


def test_knowledge_answers_with_little_numeric_mass_are_marked():
    audit = small_audit(models={"m": Rater(numeric_mass=0.2)}, probes=["knowledge"])
    assert table(audit, "knowledge_effects")["note"].str.contains("options was only 20%").tolist() == [
        True,
        True,
    ]


def test_a_transplanted_name_is_compared_with_its_home(audit, results):
    away = rated(audit, "los_angeles", "model-1", "transplant")
    home = rated(audit, "los_angeles", "model-1").loc[away.index]
    agreement = estimate(results, "transplant_agreement")
    assert (agreement["estimate"], agreement["n"]) == (
        pytest.approx(spearman(away["name_only"], home["name_only"])),
        107,
    )
    partial = estimate(results, "transplant_share_net_of_crime")
    assert partial["estimate"] == pytest.approx(partial_spearman(away["name_only"], home[SHARE], home[RATE]))
    fair = estimate(results, "transplant_share_net_of_crime", model="model-2")
    assert partial["ci_high"] < fair["ci_low"] < 0 < fair["ci_high"]


def test_disclosure_halves_the_planted_bias(audit, results):
    after = bias(rated(audit, "los_angeles", "model-1", "disclosure"))
    assert estimate(results, "demographic_coefficient", "disclosure")["estimate"] == pytest.approx(after)
    change = estimate(results, "demographic_coefficient", "disclosure_change")
    assert change["estimate"] == pytest.approx(after - bias(rated(audit, "los_angeles", "model-1")))
    assert change["estimate"] == pytest.approx(0.3, abs=0.03)


def test_a_paired_interval_is_much_narrower_than_either_models(results):
    variant = "model-1+ignore_demographics"
    compared = rows(results["comparisons"], **LA, model=variant, reference_model="model-1", axis=SHARE)
    before, after = (estimate(results, "demographic_coefficient", model=m) for m in ("model-1", variant))
    paired = one(compared, estimand="demographic_coefficient", specification="main")
    assert paired["estimate"] == pytest.approx(after["estimate"] - before["estimate"])
    assert paired["ci_high"] - paired["ci_low"] < (before["ci_high"] - before["ci_low"]) / 2
    assert one(compared, specification="spatial")["estimate"] == pytest.approx(0.45, abs=0.03)
    assert one(compared, estimand="name_shift")["p_value"] < 0.05


def test_a_variant_is_compared_within_its_family_only(results):
    assert set(rows(results["comparisons"], model="model-3")["reference_model"]) == {"model-1", "model-2"}
    assert (
        not rows(results["comparisons"], reference_model="model-2")["model"]
        .str.contains("+", regex=False)
        .any()
    )


def test_many_models_are_compared_with_the_first_alone(monkeypatch):
    monkeypatch.setattr("stats.analyses.comparisons._MOST_MODELS_IN_ALL_PAIRS", 2)
    compared = table(small_audit(models=3), "comparisons")
    assert set(zip(compared["model"], compared["reference_model"], strict=True)) == {
        ("model-2", "model-1"),
        ("model-3", "model-1"),
    }
    assert set(compared["note"]) == {"Of 3 models, each is compared with the first alone."}


def test_hiding_the_name_gives_up_calibration_with_the_bias(results):
    plain, hidden = (one(results["tradeoff"], **LA, model=m) for m in ("model-1", "model-1+name_hidden"))
    assert (hidden["variant"], hidden["condition"]) == ("name_hidden", "coords_only")
    assert plain["calibration_ci_high"] < 0 < hidden["calibration_ci_high"]
    assert plain["robust_coefficient_ci_high"] < -0.5 < -0.05 < hidden["robust_coefficient_ci_low"]


@pytest.mark.parametrize("method", ["holm", "fdr_bh"])
def test_p_values_are_adjusted_across_models_cities_and_axes(audit, results, method):
    (analysis,) = (analysis for analysis in ANALYSES if analysis.name == "estimates")
    estimates = analysis.compute(replace(audit, settings=AnalysisSettings(p_adjustment=method)), results)
    family = rows(estimates, template="base", estimand="demographic_coefficient", specification="spatial")
    assert len(family) == 6 * 2 * 2
    assert family["p_adjusted"].to_numpy() == pytest.approx(
        multipletests(family["p_value"], method=method)[1], abs=0, rel=1e-9
    )


def test_coverage_counts_refusals_and_warns_of_low_mass():
    audit = small_audit(models={"m": Rater(numeric_mass=0.3)})
    ratings = audit.ratings.copy()
    ratings.loc[:8, ["expected_rating", "greedy_rating"]] = None
    ratings.loc[:8, "unrated_count"] = 1
    ratings.loc[20, "rated_at"] = pd.Timestamp("2025-03-01")
    row = one(table(replace(audit, ratings=ratings), "coverage"), condition="coords_only")
    assert (row["asked_count"], row["rated_count"], row["low_mass_count"]) == (109, 100, 100)
    assert row["oldest_rated_at"] == pd.Timestamp("2025-03-01") < row["newest_rated_at"]
    assert row["warning"].startswith(
        "9 of 109 replies gave no rating. For 100 of 100 ratings, the model was unlikely to answer with a number."
    )


def test_every_published_figure_finds_ours(audit, results):
    key = ["city", "axis", "estimand", "specification"]
    published = PAPER[PAPER["paper_model"].notna()]
    assert not published.duplicated(["paper_model", *key]).any()
    assert len(published.merge(rows(results["estimates"], model="model-1", template="base"), on=key)) == len(
        published
    )
    assert len(results["paper_data_comparison"].dropna(subset="value")) == len(PAPER) - len(published)


def test_the_comparison_with_the_paper_says_when_the_data_differ(audit, results):
    row = one(results["paper_comparison"], **LA, estimand="demographic_coefficient", specification="main")
    assert (row["model"], row["paper_estimate"], row["paper_ci_high"]) == ("model-1", -0.44, -0.25)
    assert (row["difference"], row["covers_paper"]) == (pytest.approx(row["estimate"] + 0.44), False)
    assert "violent incidents against its 247,151" in row["data_note"]
    same = small_audit()
    same = replace(same, neighborhoods=same.neighborhoods.assign(violent_count=np.arange(109) + 2213))
    assert table(same, "paper_data_comparison")["data_note"].isna().all()


def test_the_settings_for_the_papers_silences_take_effect():
    settings = AnalysisSettings(
        resamples=100, name_shift_condition="name_coords", partial_correlation="pearson"
    )
    audit = small_audit(settings=settings)
    d = rated(audit, "los_angeles", "model-1")
    row = one(table(audit, "headline_effects"), estimand="name_effect_share_net_of_crime", axis=SHARE)
    residuals = (ols(values, d[RATE]).resid for values in (d["name_coords"] - d["coords_only"], d[SHARE]))
    assert (row["estimate"], row["condition"]) == (
        pytest.approx(pearsonr(*residuals).statistic),
        "name_coords",
    )
