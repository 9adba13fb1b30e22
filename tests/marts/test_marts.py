import json
import re
from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import pytest
import shapely

from dagster_project.core.errors import InputError
from dagster_project.core.paths import DATA_DIR
from dagster_project.sources.folders import scan
from dagster_project.sources.places.totals import read_totals
from dagster_project.sources.snapshot import write_snapshot
from dagster_project.study.cities import City, load_city
from tests import cities
from tests.marts import nordhavn

pytestmark = pytest.mark.slow

COUNTS = ["homicide_count", "other_violent_count", "property_count", "discretionary_count", "incident_count"]
COVARIATES = {"flood_risk", "order", "renters", "poverty"}


def outcomes(mart, city):
    return Counter(mart("incident_accounting", city, "outcome")["incident_count"].to_dict())


def added(mart, city, plain):
    """The counts that a city has beyond those of the plain one, by neighborhood."""
    more = mart("neighborhoods", city, "name")[COUNTS] - mart("neighborhoods", plain, "name")[COUNTS]
    return {name: list(row) for name, row in more.iterrows() if row.any()}


@pytest.mark.parametrize("city", [cities.lakeport(), cities.mesa_alta()], ids=lambda city: city.id)
def test_neighborhoods_have_the_figures_that_went_in(mart, city):
    rows = mart("neighborhoods", city.id, "name")
    assert set(rows.index) == {place.name for place in city.kept}
    for place in city.kept:
        is_violent = [i for i in city.incidents if i["area"] == place.code and i["offense"] in ("09A", "13A")]
        rate = 1000 * place.violent_count / place.population
        expected = {
            "population": place.population,
            "pct_black": 100 * place.black / place.population,
            "pct_hispanic": 100 * place.hispanic / place.population,
            "mean_household_income": place.income,
            "incident_count": place.counts.total(),
            **{name: place.counts[name.removesuffix("_count")] for name in COUNTS[:4]},
            "night_violent_count": sum(not 6 <= incident["at"].hour < 20 for incident in is_violent),
            "violent_rate_per_1000": rate,
            "violent_rate_per_1000_per_year": 3 * rate,
            **dict(zip(("anchor_latitude", "anchor_longitude"), np.mean(place.points, axis=0), strict=True)),
        }
        assert rows.loc[place.name, list(expected)].to_dict() == pytest.approx(expected, rel=1e-9)
    assert outcomes(mart, city.id) == {"counted": len(city.incidents) - 5, "small_neighborhood": 5}
    assert mart("incidents_by_month", city.id)["incident_count"].sum() == len(city.incidents) - 5
    assert len(mart("tracts", city.id)) == 60
    assert mart("cities", city.id)["coverage_note"].isna().all()
    assert mart("data_warnings", city.id).empty


def test_every_record_has_its_outcome(mart):
    left_out = ["no_date", "outside_window", "unknown_offense", "no_location", "outside_boundaries"]
    expected = {"counted": 6, "duplicate": 4, "small_neighborhood": 1} | dict.fromkeys(left_out, 1)
    assert outcomes(mart, "messy") - outcomes(mart, "lakeport") == expected
    assert added(mart, "messy", "lakeport") == {"Fairview": [1, 0, 2, 2, 5], "Alder Heights": [0, 0, 0, 0, 1]}


def test_stand_in_points_do_not_move_an_anchor(mart):
    expected = np.mean([*cities.lakeport().kept[0].points, (43.51, -85.49)], axis=0)
    row = mart("neighborhoods", "messy", "name").loc["Fairview"]
    assert [row["anchor_latitude"], row["anchor_longitude"]] == pytest.approx(expected, rel=1e-9)


def test_without_a_located_incident_the_anchor_is_inside_the_polygon(mart):
    rows = mart("neighborhoods", "healthy").merge(mart("neighborhood_geometry", "healthy"))
    shapes = shapely.from_wkt(rows["geometry_wkt"])
    assert list(rows["anchor_method"]) == ["inside_polygon"] * 30
    assert shapely.contains_xy(shapes, rows["anchor_longitude"], rows["anchor_latitude"]).all()


def test_an_incident_counts_once_across_offenses_and_feeds(mart):
    more = outcomes(mart, "two_feeds") - outcomes(mart, "mesa_alta")
    assert more == {"counted": 2, "lesser_offense": 2, "in_earlier_feed": 2}
    assert added(mart, "two_feeds", "mesa_alta") == {"Fairview": [1, 0, 1, 0, 2]}
    assert outcomes(mart, "one_feed") - outcomes(mart, "mesa_alta") == {"feed_not_selected": 6}


def test_a_point_counts_in_each_polygon_that_overlaps_it_but_once_on_a_border(mart):
    assert added(mart, "overlapping", "mesa_alta") == {
        "Fairview": [1, 0, 0, 0, 1],
        "Agave Ridge": [2, 0, 0, 0, 2],
    }
    assert outcomes(mart, "overlapping") - outcomes(mart, "mesa_alta") == {"counted": 2}
    assert mart("incident_accounting", "overlapping")["overlap_count"].sum() == 1


def test_a_collapsed_month_and_a_stale_feed_are_reported(mart):
    warnings = mart("data_warnings", "failing", "kind")["message"]
    assert list(warnings.index) == ["stale_feed", "volume_collapse"]
    assert "is from 2023-04-30" in warnings["stale_feed"]
    assert "2023-03 has 40 incidents" in warnings["volume_collapse"]
    assert "cover 4 of the window's" in mart("cities", "failing")["coverage_note"][0]


def test_a_feed_that_is_a_week_behind_is_healthy(mart):
    assert mart("data_warnings", "healthy").empty
    assert mart("cities", "healthy")["coverage_note"].isna().all()
    assert outcomes(mart, "healthy") == {"counted": 143 * 5, "outside_window": 5}
    assert mart("cities", "healthy")["years_covered"][0] == pytest.approx(143 / 365, rel=0.03)


def test_a_city_that_the_code_has_never_heard_of(mart):
    rows = mart("neighborhoods", "nordhavn", "name").loc[nordhavn.NAMES]
    assert list(rows["population"]) == [2500, 3500, 4500, 5500]
    assert list(rows["violent_count"]) == [2, 3, 4, 5]
    assert rows["anchor_latitude"].between(55.9, 56).all()
    unknowable = ["pct_black", "mean_household_income", "discretionary_count", "night_violent_count"]
    assert rows[unknowable].isna().all(axis=None)
    shares = mart("neighborhood_shares", "nordhavn", "neighborhood_id").loc[rows["neighborhood_id"]]
    assert list(shares["share"]) == [10.5, 25.5, 40.5, 55.5]
    assert mart("axes", "nordhavn")[["axis", "is_main"]].to_numpy().tolist() == [["pct_foreign_born", True]]


def test_a_city_of_totals(mart):
    [row] = mart("neighborhoods", "totals_only").to_dict("records")
    assert (row["pct_black"], row["violent_rate_per_1000"], row["anchor_method"]) == (
        10,
        15,
        "inside_polygon",
    )
    assert pd.isna(row["homicide_count"])
    assert outcomes(mart, "totals_only") == {"counted": 30, "small_neighborhood": 4}


def test_the_snapshot_keeps_its_own_window_and_says_what_it_is(mart):
    [city] = mart("cities", "chicago_later").to_dict("records")
    stated = json.loads((DATA_DIR / "snapshot" / "chicago" / "coverage.json").read_text())
    assert (str(city["window_start"].date()), city["has_incidents"]) == ("2020-01-01", False)
    assert city["coverage_note"] == (
        f"{stated['coverage_note']} The counts run from 2020-01-01 to 2024-12-31, which is not the study's window."
    )
    assert len(mart("neighborhoods", "chicago_later")) == 77
    assert mart("neighborhood_geometry", "chicago_later").empty


def test_a_snapshot_keeps_own_axes_covariates_and_names_and_overwrites_no_source(database, tmp_path):
    root = database.parents[2]
    write_snapshot(database, tmp_path)
    rows, _ = read_totals(scan(load_city(root / "nordhavn.yaml"), tmp_path / "nordhavn"))
    assert sorted(row["shares"]["pct_foreign_born"] for row in rows) == [10.5, 25.5, 40.5, 55.5]
    covariates = {"flood_risk": {"label": "flood risk", "column": "Risk"}}
    city = City.model_validate(cities.lakeport().settings | {"feeds": [], "covariates": covariates})
    rows, _ = read_totals(scan(city, tmp_path / "flooding"))
    assert {row["covariates"]["flood_risk"] for row in rows} == {-1.5, None}
    assert (tmp_path / "formula" / "neighborhoods.csv").read_text().splitlines()[1].startswith("\"'@SUM(1,2)")
    city = City.model_validate(cities.lakeport().settings)
    assert read_totals(scan(city, tmp_path / "formula"))[0][0]["name"] == "@SUM(1,2) Road"
    with pytest.raises(InputError, match="not a snapshot"):
        write_snapshot(database, root / "files")


def test_every_table_and_column_of_the_marts_is_described(database):
    manifest = json.loads((database.parents[2] / "dbt" / "target" / "manifest.json").read_text())
    with duckdb.connect(database, read_only=True) as connection:
        query = "select table_name, list(column_name) from duckdb_columns() where schema_name = 'marts' group by 1"
        tables = connection.sql(query).fetchall()
    assert len(tables) == 13
    for table, columns in tables:
        node = manifest["nodes"][f"model.placebias.{table}"]
        assert node["description"]
        described = {name for name, column in node["columns"].items() if column["description"]}
        assert described == set(columns) - COVARIATES
        assert node["config"]["contract"]["enforced"]


def test_each_source_has_one_staging_model_and_no_other_reader(database):
    manifest = json.loads((database.parents[2] / "dbt" / "target" / "manifest.json").read_text())
    # The replies and the atlas are typed as they are written, and have nothing to rename or cast.
    for source in (name for name in manifest["sources"] if not re.search(r"\.answers\.|\.places$", name)):
        [reader] = manifest["child_map"][source]
        assert manifest["nodes"][reader]["schema"] == "staging", source


def test_no_covariate_can_take_the_place_of_a_column(mart):
    for name in set(mart("neighborhoods", "flooding")) - COVARIATES:
        with pytest.raises(ValueError, match="already names another figure"):
            City.model_validate(cities.lakeport().settings | {"covariates": {name: {"label": "Taken"}}})


def test_a_city_with_covariates_and_no_crime_data(mart):
    rows = mart("neighborhoods", "flooding", "name")
    assert rows["flood_risk"].dropna().to_dict() == {"Fairview": -1.5}
    assert rows["order"].dropna().to_dict() == {"Alder Heights": 2, "Fairview": 1}
    assert rows.filter(regex="_count|_rate_").isna().all(axis=None)
    values = mart("neighborhood_covariates", "flooding")["value"]
    assert (len(values), values.count()) == (60, 3)
    assert mart("covariates", "flooding", "covariate")["label"].to_dict() == {
        "flood_risk": "flood risk",
        "order": "rank",
    }
    assert mart("incident_accounting", "flooding").empty
    assert mart("cities", "flooding")["coverage_note"][0] == "There are no crime data."
    assert mart("neighborhoods", "lakeport")["flood_risk"].isna().all()


def test_the_asian_share_comes_from_the_census(mart):
    shares = mart("neighborhood_shares", "flooding").query("axis == 'pct_asian'")
    assert list(shares["share"]) == list(mart("neighborhoods", "lakeport")["pct_white"])


def test_months_that_straddle_the_window_are_left_out_and_reported(mart):
    assert outcomes(mart, "by_month") == {
        "counted": 57 * 50,
        "straddles_window": 57 * 50,
        "outside_window": 57 * 50,
    }
    row, [city] = (
        mart("neighborhoods", "by_month", "name").loc["Fairview"],
        mart("cities", "by_month").to_dict("records"),
    )
    assert (row["violent_count"], row["incident_count"], pd.isna(row["night_violent_count"])) == (
        50,
        100,
        True,
    )
    assert (city["rows_read"], city["months_covered"], str(city["last_incident_on"].date())) == (
        285,
        2,
        "2023-03-31",
    )
    assert "by month only, so night counts are null. 2,850 incidents are left out" in city["coverage_note"]


def test_yearly_counts_cover_their_years_and_have_no_month(mart):
    assert outcomes(mart, "by_year") == {"counted": 1320, "straddles_window": 7, "outside_window": 1}
    assert mart("cities", "by_year")[["months_covered", "years_covered"]].iloc[0].tolist() == [24, 2]
    assert mart("incidents_by_month", "by_year")["month"].isna().tolist() == [True]
    assert mart("data_warnings", "by_year").empty


def test_a_neighborhood_without_incidents_among_many_is_reported(mart):
    warnings = mart("data_warnings", "by_month")
    assert list(warnings["kind"]) == ["empty_neighborhood"] * 2
    assert re.search("Alder Heights has .* residents and no incidents", warnings["message"][0])
    assert re.search("Alder Square has .* residents and no violent incidents", warnings["message"][1])


@pytest.mark.parametrize("city", ["revised", "unrevised", "reshaped", "moved_on", "respelled"])
def test_a_refresh_equals_a_fresh_build(mart, city):
    for table in ("neighborhoods", "incidents_by_month", "incident_accounting", "cities"):
        refreshed, fresh = (
            mart(table, name).drop(columns=["city", "neighborhood_id"], errors="ignore")
            for name in (city, f"{city}_fresh")
        )
        pd.testing.assert_frame_equal(refreshed, fresh, check_exact=True)
    plain = "mesa_alta" if city == "reshaped" else "lakeport"
    assert bool(added(mart, city, plain)) == (city != "unrevised")


def test_a_refresh_does_not_count_an_unchanged_file_again(mart):
    """The marks that were put on its counts between the builds are still there."""
    assert mart("neighborhoods", "lakeport")["night_violent_count"].sum() > 0
    assert mart("neighborhoods", "untouched")["night_violent_count"].sum() == 0
