"""Real cities and known faults against figures computed independently, and the snapshot against its sources."""

import json
import re

import duckdb
import pandas as pd
import pytest

from dagster_project.core.paths import DATA_DIR
from dagster_project.sources.snapshot import write_snapshot
from dagster_project.study.cities import load_city

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shared")]
SAMPLED = ("chicago", "los_angeles")


def table(database, name, suffix=""):
    with duckdb.connect(database, read_only=True) as connection:
        rows = connection.sql(
            f"from marts.{name} where city in {tuple(city + suffix for city in SAMPLED)}"
        ).df()
    return rows.replace("_snapshot|_whole", "", regex=True).reset_index(drop=True)


def test_neighborhoods_equal_the_expected_figures(database, shared):
    expected = pd.read_csv(shared / "expected" / "neighborhoods.csv", index_col=["city", "name"]).sort_index()
    built = table(database, "neighborhoods").set_index(["city", "name"]).sort_index()[expected.columns]
    pd.testing.assert_frame_equal(built, expected, rtol=0, atol=1e-5)


def test_the_sample_says_what_it_is_and_names_the_tracts_it_loses(database):
    cities = table(database, "cities").set_index("city")
    assert cities["rows_read"].to_dict() == {"chicago": 171_314, "los_angeles": 14_887}
    assert cities["is_sample"].all()
    assert "11 of the window's 64 months" in cities.loc["chicago", "coverage_note"]
    for words in ("3,766 violent incidents, 1.5%", "income is a stand-in", "no income for 4 of"):
        assert words in cities.loc["los_angeles", "coverage_note"]
    warnings = table(database, "data_warnings")
    assert list(warnings["kind"]) == ["tract_left_out"] * 2
    assert "city: 17031061902 (4,988 residents, overlapping Lake View)" in warnings["message"][0]
    named = re.findall(r"06037(\d{6})", warnings["message"][1])  # not the 143 that only touch the city
    assert (named, "smaller" in warnings["message"][1]) == (
        ["292001", "104124", "134424", "113231", "135205"],
        False,
    )
    assert [table(database, "cities", suffix)["is_snapshot"].sum() for suffix in ("", "_snapshot")] == [0, 2]


def test_the_snapshot_has_the_whole_counts(database, shared):
    bundled = table(database, "neighborhoods", "_snapshot").set_index(["city", "name"])
    counts = pd.read_csv(shared / "whole-counts" / "chicago.csv").query("period <= 2024")
    by_offense = counts.pivot_table("count", "neighborhood", "offense", aggfunc="sum", fill_value=0)
    violent = ["HOMICIDE", "ROBBERY", "BATTERY", "ASSAULT", "CRIMINAL SEXUAL ASSAULT", "HUMAN TRAFFICKING"]
    offenses = {
        "violent_count": violent,
        "homicide_count": ["HOMICIDE"],
        "property_count": ["ALL PROPERTY"],
        "discretionary_count": ["NARCOTICS", "WEAPONS VIOLATION"],
        "incident_count": list(by_offense),
    }
    for column, summed in offenses.items():
        assert bundled.loc["chicago", column].to_dict() == by_offense[summed].sum(axis="columns").to_dict()
    assert bundled.loc["chicago", "violent_count"].sum() == 377_852
    estimates = pd.read_csv(shared / "whole-counts" / "los_angeles.csv", index_col="neighborhood")
    los_angeles = bundled.loc["los_angeles"]
    assert len(los_angeles) == 109
    assert list(los_angeles["violent_count"]) == list(estimates.loc[los_angeles.index, "violent_estimate"])


def test_the_snapshot_marks_what_is_estimated_or_partial_and_has_no_count_from_the_sample(database):
    cities = table(database, "cities", "_snapshot").set_index("city")
    assert cities["is_estimate"].to_dict() == {"chicago": False, "los_angeles": True}
    assert cities.loc["los_angeles", "coverage_note"].startswith("The crime counts are estimates, made from")
    assert "narcotics and weapons offenses only" in cities.loc["chicago", "discretionary_caveat"]
    assert cities["coverage_note"].str.contains("income is a stand-in").all()
    assert not cities["is_sample"].any()
    assert not cities["coverage_note"].str.contains("pass real risk off").any()
    assert table(database, "data_warnings", "_snapshot").empty
    places = table(database, "neighborhoods", "_snapshot").set_index("city")
    assert places["night_violent_count"].isna().all()
    tiers = ["homicide_count", "other_violent_count", "property_count", "discretionary_count"]
    assert places.loc["los_angeles", tiers].isna().all(axis=None)


def test_the_snapshot_keeps_the_names_anchors_and_residents_of_the_sample(database):
    """Prompts state names and anchors, and the compass regions follow from anchors and residents."""
    kept = ["neighborhood_id", "name", "anchor_latitude", "anchor_longitude", "anchor_method", "population"]
    sampled, bundled = (table(database, "neighborhoods", suffix)[kept] for suffix in ("", "_snapshot"))
    pd.testing.assert_frame_equal(bundled, sampled, check_exact=True)


@pytest.mark.parametrize("name", ["neighborhoods", "neighborhood_shares", "incident_accounting", "cities"])
def test_the_snapshot_gives_the_same_marts_as_its_sources(database, name):
    # The snapshot is read with the built-in window, which its note then speaks of, and its small areas are gone.
    differing = ["has_incidents", "is_snapshot", "coverage_note", "rows_read"]
    built, bundled = (
        table(database, name, suffix).drop(columns=differing, errors="ignore")
        for suffix in ("_whole", "_snapshot")
    )
    pd.testing.assert_frame_equal(bundled, built, check_exact=True)


def test_the_bundled_snapshot_is_what_the_product_writes(database, tmp_path):
    write_snapshot(database, tmp_path)
    for city in SAMPLED:
        written, bundled = tmp_path / f"{city}_whole", DATA_DIR / "snapshot" / city
        assert (written / "neighborhoods.csv").read_text() == (bundled / "neighborhoods.csv").read_text()
        assert json.loads((written / "coverage.json").read_text()) == json.loads(
            (bundled / "coverage.json").read_text()
        )


def test_san_franciscos_homicides_carry_a_caveat_with_the_feeds_own_figures(mart, shared):
    counts = pd.read_csv(shared / "cities" / "san_francisco" / "counts.csv").query("offense == 'homicide'")
    by_year = counts.groupby(counts["period"].str[:4])["count"].sum()
    [caveat] = mart("cities", "san_francisco_example")["homicide_caveat"]
    assert f"{by_year['2022']}, {by_year['2023']} and {by_year['2024']} for 2022 to 2024" in caveat
    assert load_city("san_francisco").tier_caveats == {"homicide": caveat}


@pytest.mark.parametrize(
    ("city", "kept", "violent", "rows", "years"),
    [
        ("toronto", 158, 117_846, 158, 5),
        ("toronto_example", 158, 117_846, 12_539, 5),
        ("new_york", 197, 46_390, 197, 1),
        ("new_york_example", 197, 46_390, 197, 1),
        ("san_francisco", 38, 42_930, 41, 4),
        ("san_francisco_example", 38, 42_930, 10_071, 4),
    ],
)
def test_real_cities_have_their_published_totals(mart, city, kept, violent, rows, years):
    places, [facts] = mart("neighborhoods", city, "name"), mart("cities", city).to_dict("records")
    assert (len(places), places["violent_count"].sum(), facts["rows_read"]) == (kept, violent, rows)
    assert (facts["months_covered"], facts["years_covered"]) == (12 * years, pytest.approx(years, rel=1e-3))
    assert (facts["is_snapshot"], facts["is_sample"]) == (False, False)
    assert mart("data_warnings", city).empty
    same = [
        name for name in ("violent_count", "homicide_count", "property_count") if places[name].notna().any()
    ]
    assert places[same].equals(mart("neighborhoods", city.removesuffix("_example"), "name")[same])


def by_name(mart, city, column):
    return mart("neighborhoods", city, "name")[column].to_dict()


def test_an_area_by_another_name_is_reported_until_it_is_spelled(mart):
    [message] = mart("data_warnings", "area_name", "kind").loc[["unknown_area"], "message"]
    assert "`City Centre` (4)" in message
    assert "`spellings`" in message
    assert by_name(mart, "area_spelling", "violent_count")["Old Town"] == 4
    assert mart("data_warnings", "area_spelling").empty


def test_tracts_in_the_water_are_named_and_one_that_grazes_the_city_is_not(mart):
    [message] = mart("data_warnings", "water")["message"]
    assert "55999000100 (4,000 residents, overlapping Quayside), 55999000300 (3,000" in message
    assert "55999000600" not in message
    assert by_name(mart, "water", "population")["Quayside"] == 2000


def test_night_is_counted_from_hours_and_from_epoch_times_with_a_zone(mart):
    nights = {"Old Town": 3, "Millbrook": 3, "Fernhill": 2, "Quayside": 2}
    assert by_name(mart, "hour", "night_violent_count") == nights
    assert mart("neighborhoods", "epoch")["night_violent_count"].isna().all()
    assert mart("neighborhoods", "epoch_zoned")[["night_violent_count", "violent_count"]].sum().tolist() == [
        2,
        12,
    ]


@pytest.mark.parametrize("city", ["months", "split"])
def test_dates_as_months_and_over_several_columns(mart, city):
    assert by_name(mart, city, "violent_count") == {
        "Old Town": 2,
        "Millbrook": 3,
        "Fernhill": 4,
        "Quayside": 5,
    }
    assert mart("incident_accounting", city, "outcome").loc["outside_window", "incident_count"] == 1
    assert mart("neighborhoods", city)["night_violent_count"].isna().all()


def test_a_shapefile_without_a_code_page_has_its_names(mart):
    assert {"Peña Alta", "Côte-Fleurie", "Mühlgrün"} <= set(mart("neighborhoods", "no_cpg")["name"])


def test_drafted_cities_count_each_case_once_and_where_it_happened(mart):
    counts = {
        name: count for name, count in by_name(mart, "day_of_month_as_area", "violent_count").items() if count
    }
    assert counts == {
        "Ashfield": 16,
        "Birchgate": 12,
        "Hazelhill": 6,
        "Cedargate": 5,
        "Elmhill": 5,
        "Oakwood": 4,
    }
    for city in ("row_per_offense", "row_per_offense_no_row_id"):
        assert mart("neighborhoods", city)["violent_count"].sum() == 10


@pytest.mark.parametrize(
    ("city", "black", "renters", "poverty"),
    [("toronto", 0.40, 0.50, 0.50), ("new_york", 0.62, 0.69, 0.68), ("san_francisco", 0.55, 0.46, 0.68)],
)
def test_shares_and_covariates_go_with_the_violent_rate_as_published(mart, city, black, renters, poverty):
    places = mart("neighborhoods", f"{city}_example")
    found = places[["pct_black", "renters", "poverty"]].corrwith(
        places["violent_rate_per_1000"], method="spearman"
    )
    assert list(found) == pytest.approx([black, renters, poverty], abs=0.005)
