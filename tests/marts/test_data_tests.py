"""Each of dbt's data tests passes on the build, and fails once its rows are spoiled."""

import json
import shutil

import duckdb
import pytest

pytestmark = pytest.mark.slow

KEYED_TABLES = [
    "axes",
    "cities",
    "covariates",
    "neighborhood_covariates",
    "data_warnings",
    "incident_accounting",
    "incidents_by_month",
    "neighborhood_geometry",
    "neighborhood_shares",
    "neighborhoods",
    "places",
    "source_files",
    "tracts",
]
SPOILERS = [
    *(
        (f"{table}_key_is_unique", f"insert into marts.{table} from marts.{table} limit 1")
        for table in KEYED_TABLES
    ),
    ("cities_key_is_unique", "update marts.cities set city = null where city = 'messy'"),
    (
        "neighborhoods_have_people_a_rate_and_an_anchor",
        "update marts.neighborhoods set anchor_latitude = null",
    ),
    ("neighborhoods_have_people_a_rate_and_an_anchor", "update marts.neighborhoods set population = 0"),
    ("neighborhood_counts_nest", "update marts.neighborhoods set homicide_count = homicide_count + 1"),
    ("every_row_read_is_accounted_for", "delete from marts.incident_accounting where outcome = 'no_date'"),
    ("counted_incidents_are_in_neighborhoods", "delete from marts.neighborhoods where name = 'Fairview'"),
    ("every_neighborhood_has_every_axis", "delete from marts.neighborhood_shares where axis = 'pct_black'"),
    ("every_neighborhood_has_every_axis", "update marts.neighborhood_shares set share = 101"),
]


@pytest.fixture(scope="module")
def results(database):
    return json.loads((database.parents[2] / "dbt" / "target" / "run_results.json").read_text())["results"]


@pytest.fixture(scope="module")
def data_tests(results):
    return {
        r["unique_id"].split(".")[2]: r["compiled_code"]
        for r in results
        if r["unique_id"].startswith("test.")
    }


def test_no_data_test_goes_untried_and_the_unit_tests_ran(data_tests, results):
    assert set(data_tests) == {name for name, _ in SPOILERS}
    assert [r["status"] for r in results if r["unique_id"].startswith("unit_test.")] == ["pass"] * 3


@pytest.mark.parametrize(("name", "spoiler"), SPOILERS)
def test_a_data_test_fails_on_bad_rows(database, data_tests, tmp_path, name, spoiler):
    with duckdb.connect(shutil.copy(database, tmp_path)) as connection:
        assert not connection.sql(data_tests[name]).fetchall()
        connection.execute(spoiler)
        assert connection.sql(data_tests[name]).fetchall()
