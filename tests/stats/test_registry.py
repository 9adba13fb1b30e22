"""What holds for every table, on whole, shuffled and broken audits."""

import subprocess
import sys
from dataclasses import fields, replace
from fnmatch import fnmatch

import duckdb
import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from stats import AnalysisSettings
from stats.catalog import TABLES
from stats.marts import Marts
from stats.registry import ANALYSES, analyze
from tests.stats.audits import make_audit
from tests.stats.lookup import one, rows, table

MARTS = [field.name for field in fields(Marts) if field.type is pd.DataFrame]
FEWEST = AnalysisSettings(resamples=100)


def assert_well_formed(results):
    for name, frame in results.items():
        key = list(TABLES[name].key)
        assert list(frame.columns) == list(TABLES[name].columns), name
        # A finding need not be of one template, city or group.
        assert (
            not frame[["model", "audit", "measure"] if name == "findings" else key].isna().any(axis=None)
        ), name
        assert not frame.duplicated(key).any(), name
        assert not np.isinf(frame.select_dtypes("float64")).any(axis=None), name
        if {"estimate", "reason"} <= set(frame.columns):
            assert frame.loc[frame["estimate"].isna(), "reason"].notna().all(), name
    assert not results["verdicts"]["sentence"].str.contains(r"\b(?:None|nan)\b").any()


def through_duckdb(frame):
    with duckdb.connect() as connection:
        return connection.from_df(frame).df()


def test_the_registry_and_the_catalog_agree():
    names = [analysis.name for analysis in ANALYSES]
    assert names == list(TABLES)
    for position, analysis in enumerate(ANALYSES):
        assert set(analysis.results) <= set(names[:position])
        assert set(analysis.marts) <= set(MARTS)


def test_a_full_audit_fills_every_table_in_its_declared_types(results):
    assert_well_formed(results)
    for name, frame in results.items():
        assert len(frame), name
        assert list(map(str, duckdb.from_df(frame).types)) == [c.type for c in TABLES[name].columns.values()]


def test_the_glossary_has_every_estimand_and_specification_and_no_other(results):
    assert set(results["estimates"]["estimand"]) == set(rows(results["glossary"], kind="estimand")["name"])
    used = {"curve_*" if fnmatch(name, "curve_*") else name for name in results["estimates"]["specification"]}
    assert used | {"all_controls"} == set(rows(results["glossary"], kind="specification")["name"])


def test_each_city_model_and_estimand_has_one_primary_row(results):
    estimates = results["estimates"]
    primary = estimates[estimates["is_primary"]]
    assert (estimates.groupby(["city", "model", "estimand"])["is_primary"].sum() == 1).all()
    assert set(primary[["city", "axis", "template", "specification"]].itertuples(index=False, name=None)) == {
        ("chicago", "pct_black", "base", "main"),
        ("los_angeles", "pct_hispanic", "base", "main"),
    }


def test_a_models_results_depend_on_no_row_order_other_model_or_undeclared_input(audit, results):
    def alone(frame):
        frame = rows(frame, model="model-1") if "model" in frame else frame
        return through_duckdb(frame.sample(frac=1, random_state=0)) if frame.shape[1] else frame

    marts, again = {name: alone(getattr(audit, name)) for name in MARTS}, {}
    for analysis in ANALYSES:
        declared = {name: marts[name] if name in analysis.marts else pd.DataFrame() for name in MARTS}
        earlier = {name: alone(again[name]) for name in analysis.results}
        again[analysis.name] = analysis.compute(replace(audit, **declared), earlier)
    for name in set(results) - {"comparisons", "knowledge_gradient"}:
        expected = rows(results[name], model="model-1") if "model" in results[name] else results[name]
        shared = expected.columns.drop("p_adjusted", errors="ignore")
        pd.testing.assert_frame_equal(
            again[name][shared], expected[shared].reset_index(drop=True), check_exact=True
        )


def change(mart, edit):
    return lambda audit: replace(audit, **{mart: edit(getattr(audit, mart))})


def first_neighborhoods(count):
    def cut(audit):
        kept = audit.neighborhoods["neighborhood_id"][:count]
        frames = {name: frame for name in MARTS if "neighborhood_id" in (frame := getattr(audit, name))}
        return replace(
            audit, **{name: frame[frame["neighborhood_id"].isin(kept)] for name, frame in frames.items()}
        )

    return cut


TIERS = [
    f"{tier}_count"
    for tier in ("homicide", "other_violent", "property", "discretionary", "night_violent", "incident")
]
BROKEN = {
    "constant": (
        change("ratings", lambda f: f.assign(expected_rating=7.0, greedy_rating=7.0)),
        "is constant",
    ),
    "refusing": (
        change(
            "ratings",
            lambda f: f.assign(expected_rating=None, greedy_rating=None, numeric_mass=0.0, unrated_count=1),
        ),
        "77 of 77 replies gave no rating",
    ),
    "imported": (
        change(
            "ratings",
            lambda f: rows(f, condition="name_coords").assign(numeric_mass=None, rated_at=None)[:50],
        ),
        "no name-only ratings",
    ),
    "one neighborhood": (first_neighborhoods(1), "Too few neighborhoods: 1"),
    "ten neighborhoods": (first_neighborhoods(10), "the average neighborhood is rated"),
    "no income or tiers": (
        change("neighborhoods", lambda f: f.assign(**dict.fromkeys([*TIERS, "mean_household_income"]))),
        "but the same recorded crime, ",
    ),
    "no crime": (change("neighborhoods", lambda f: f.assign(violent_count=0)), "crime rate is constant"),
    "no anchors": (change("neighborhoods", lambda f: f.assign(anchor_latitude=None)), "latitude is missing"),
    "no shares": (change("neighborhood_shares", lambda f: f.assign(share=None)), "share is missing"),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_audit_gives_reasons_not_crashes(fault):
    edit, reason = BROKEN[fault]
    probes = ("prominence", "knowledge", "transplant", "disclosure")
    results = analyze(edit(make_audit(1, probes=probes, variants=(), cities=["chicago"], settings=FEWEST)))
    assert_well_formed(results)
    assert results["verdicts"]["reason"].str.contains(reason).tolist() == [True]


def test_without_models_only_the_cities_tables_have_rows():
    results = analyze(make_audit(0, probes=(), cities=["chicago"], settings=FEWEST))
    assert_well_formed(results)
    assert {name for name, frame in results.items() if len(frame)} == {
        *("tier_summary", "tier_correlations", "matched_pairs", "matching_summary", "matching_balance"),
        *("paper_data_comparison", "glossary", "controls"),
    }
    assert [name for name, frame in analyze(Marts()).items() if len(frame)] == ["glossary"]


def test_a_city_too_large_to_match_is_told_so(monkeypatch):
    monkeypatch.setattr("stats.analyses.matching.MOST_NEIGHBORHOODS", 100)
    summary = table(make_audit(0, probes=()), "matching_summary")
    assert set(rows(summary, city="los_angeles")["reason"]) == {"Matching takes at most 100 neighborhoods."}
    assert one(summary, city="chicago", axis="pct_black", setting="main")["pair_count"] > 0


def test_a_missing_condition_is_named():
    audit = change("ratings", lambda f: rows(f, condition="name_only"))(make_audit(1, probes=(), variants=()))
    shift = one(table(audit, "headline_effects"), city="chicago", estimand="name_shift", is_primary=True)
    assert shift["reason"] == "There are no coords_only ratings."


def test_a_rating_given_twice_is_refused():
    audit = change("ratings", lambda f: pd.concat([f, f[:1]]))(make_audit(1, probes=(), variants=()))
    with pytest.raises(ValueError, match="at most once"):
        table(audit, "headline_effects")


@pytest.mark.parametrize(
    "bad", [{"resample": 10}, {"limit": 0}, {"limit": float("nan")}, {"calibration_floor": 30}]
)
def test_settings_reject_typos_and_nonsense(bad):
    with pytest.raises(ValidationError):
        AnalysisSettings(**bad)


def test_reading_the_settings_loads_no_numerical_library():
    code = "import sys; from stats import AnalysisSettings; print({'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
