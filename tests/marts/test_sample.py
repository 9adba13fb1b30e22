"""The real sample against figures computed independently, and the bundled snapshot against the sample."""

import json

import duckdb
import pandas as pd
import pytest

from dagster_project.core.paths import DATA_DIR
from dagster_project.sources.snapshot import write_snapshot
from dagster_project.study.cities import built_in_cities, load_city
from tests.marts import dbt_runs


@pytest.fixture(scope="module")
def database(shared, tmp_path_factory):
    """Each city twice: from the sample, and as `<id>_snapshot` from the bundled snapshot."""
    folders = []
    for name in built_in_cities():
        city = load_city(name).select()
        folders.append((city, shared / "sample" / name))
        folders.append((city.model_copy(update={"id": f"{name}_snapshot"}), DATA_DIR / "snapshot" / name))
    return dbt_runs.build(folders, tmp_path_factory.mktemp("sample"), "--resource-type", "model")


def table(database, name, suffix=""):
    with duckdb.connect(database, read_only=True) as connection:
        rows = connection.sql(f"from marts.{name}").df()
    rows = rows[rows["city"].isin([city + suffix for city in built_in_cities()])]
    return rows.replace("_snapshot", "", regex=True).reset_index(drop=True)


def test_neighborhoods_equal_the_expected_figures(database, shared):
    expected = pd.read_csv(shared / "expected" / "neighborhoods.csv", index_col=["city", "name"]).sort_index()
    built = table(database, "neighborhoods").set_index(["city", "name"]).sort_index()[expected.columns]
    pd.testing.assert_frame_equal(built, expected, rtol=0, atol=1e-5)


def test_the_sample_says_what_it_is_and_raises_no_alarm(database):
    cities = table(database, "cities").set_index("city")
    assert cities["rows_read"].to_dict() == {"chicago": 171_314, "los_angeles": 14_887}
    assert "11 of the window's 64 months" in cities.loc["chicago", "coverage_note"]
    for words in ("3,766 violent incidents, 1.5%", "income is a stand-in", "no income for 4 of"):
        assert words in cities.loc["los_angeles", "coverage_note"]
    assert table(database, "data_warnings").empty


@pytest.mark.parametrize("name", ["neighborhoods", "neighborhood_shares", "incident_accounting", "cities"])
def test_the_snapshot_gives_the_same_marts(database, name):
    built, bundled = (
        table(database, name, suffix).drop(columns="has_incidents", errors="ignore")
        for suffix in ("", "_snapshot")
    )
    pd.testing.assert_frame_equal(bundled, built, check_exact=True)


def test_the_bundled_snapshot_is_what_the_product_writes(database, tmp_path):
    write_snapshot(database, tmp_path)
    for city in built_in_cities():
        written, bundled = tmp_path / city, DATA_DIR / "snapshot" / city
        assert (written / "neighborhoods.csv").read_text() == (bundled / "neighborhoods.csv").read_text()
        assert json.loads((written / "coverage.json").read_text()) == json.loads(
            (bundled / "coverage.json").read_text()
        )
