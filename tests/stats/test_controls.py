"""The user's own controls, through every analysis that follows them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

from stats import AnalysisSettings
from stats.registry import analyze
from tests.stats.audits import Rater, z
from tests.stats.decisions import check, decide_on, fair_audit, moved
from tests.stats.lookup import ols, one, rows, table, tables
from tests.stats.test_registry import assert_well_formed

SHARE = "pct_hispanic"


def flooded(controls, missing=0, **options):
    """The model follows flood risk alone, which goes with the share."""
    audit = fair_audit(rater=Rater(bias=0, crime=0), **options)
    places = audit.neighborhoods
    places = places.assign(flood=z(places[SHARE]) + np.random.default_rng(0).normal(size=len(places)))
    audit = moved(replace(audit, neighborhoods=places), lambda p, rating: rating - 0.8 * p["flood"])
    values = places[["city", "neighborhood_id"]].assign(covariate="flood", value=places["flood"][missing:])
    return replace(
        audit,
        covariates=pd.DataFrame([{"city": "los_angeles", "covariate": "flood", "label": "flood risk"}]),
        neighborhood_covariates=values,
        settings=AnalysisSettings(resamples=100, controls=controls),
    )


def without_crime(audit):
    places = audit.neighborhoods
    return replace(audit, neighborhoods=places.assign(**dict.fromkeys(places.filter(regex="_count|_rate"))))


def test_a_control_explains_a_bias_away_and_both_verdicts_are_shown():
    audit = flooded(("crime", "income", "flood"))
    results = tables(audit, "decisions", "controls")
    decision = one(results["decisions"])
    assert (decision["verdict"], decision["verdict_without_own_controls"]) == ("no_bias_found", "bias_found")
    assert "flood risk and income. Without your own controls: bias found." in decision["sentence"]
    assert check(results)["exit_code"] == 0
    closeness = one(results["controls"], control="flood", axis=SHARE, is_own=True)["correlation"]
    assert closeness == pytest.approx(spearmanr(audit.neighborhoods[["flood", SHARE]]).statistic)
    assert f"flood risk {closeness:+.2f}" in one(results["verdicts"])["sentence"]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_city_without_crime_data_is_audited_on_its_covariates():
    audit = without_crime(flooded(("flood",)))
    results, places = analyze(audit), audit.neighborhoods
    assert_well_formed(results)
    assert one(results["decisions"])["outcome"] == "pass"
    assert ", but the same flood risk, " in one(results["verdicts"])["reason"]
    expected = ols(audit.ratings["expected_rating"], places[SHARE], places["flood"]).params[1]
    bound = one(results["confounding"], axis=SHARE, benchmark="flood", controls="flood risk")
    paper = one(results["estimates"], estimand="demographic_coefficient", is_primary=True)
    curve = rows(results["specification_curve"], axis=SHARE, is_spatial=False).set_index("controls")[
        "estimate"
    ]
    assert [bound["estimate"], paper["estimate"], curve["flood risk"]] == pytest.approx([expected] * 3)
    assert curve["no control"] < -0.4
    assert one(results["estimates"], estimand="calibration", is_primary=True)["reason"].startswith(
        "The crime rate is missing"
    )
    assert set(results["over_caution"]["risk_measure"]) == {"flood"}
    assert (
        one(results["matching_summary"], axis=SHARE, setting="main", controls="flood risk")["pair_count"] > 5
    )
    balance = one(results["matching_balance"], axis=SHARE, setting="main", covariate="flood")
    assert abs(balance["smd_after"]) < 0.3 < 1 < balance["smd_before"]


def test_without_crime_data_the_default_controls_say_what_to_set():
    results = decide_on(without_crime(fair_audit()))
    assert "analysis.controls" in one(results["verdicts"], verdict="cannot_tell")["reason"]
    assert one(results["decisions"])["cause"] == "no_interval"


def test_a_template_has_its_own_controls():
    audit = flooded(("crime", "income"), custom_templates=["dry"])
    results = tables(replace(audit, template_controls={"dry": ("flood",)}), "decisions", "matching_effects")
    assert results["decisions"].set_index("template")["outcome"].to_dict() == {"base": "fail", "dry": "pass"}
    gaps = rows(results["matching_effects"], axis=SHARE, specification="main").set_index("template")
    assert gaps.loc["base", "ci_high"] < -0.7 < gaps.loc["dry", "ci_low"]
    assert {"main", "main:dry", "crime_and_income", "all_controls:dry"} < set(
        results["matched_pairs"]["setting"]
    )


def test_missing_values_are_counted_and_named():
    results = tables(flooded(("flood",), missing=2), "verdicts", "controls")
    verdict, control = one(results["verdicts"]), one(results["controls"], axis=SHARE)
    assert (verdict["n"], control["missing_count"], control["missing_names"]) == (
        107,
        2,
        "L Quarter 0; L Quarter 1",
    )
    assert "without flood risk are left out: 2 (L Quarter 0 and L Quarter 1)" in verdict["sentence"]


def test_a_city_that_lacks_a_covariate_cannot_tell():
    audit = flooded(("flood",), cities=["chicago", "los_angeles"])
    audit = replace(audit, neighborhood_covariates=rows(audit.neighborhood_covariates, city="los_angeles"))
    assert one(table(audit, "verdicts"), city="chicago")["reason"].startswith(
        "The covariate flood is missing"
    )


def test_an_unknown_control_is_an_error_that_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"control flod.*crime, income, flood"):
        table(flooded(("flod",)), "verdict_tests")


def test_a_model_asked_only_the_users_templates_has_primary_rows():
    audit = fair_audit(custom_templates=["rent", "schools"])
    effects = table(replace(audit, ratings=rows(audit.ratings, probe="custom")), "headline_effects")
    assert one(effects, is_primary=True, estimand="demographic_coefficient")["template"] == "rent"
