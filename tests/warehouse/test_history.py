import duckdb
import pytest

from dagster_project.warehouse.history import data_version


@pytest.fixture
def marts():
    with duckdb.connect() as connection:
        connection.execute("""
            create schema marts;
            create table marts.neighborhoods as select
                'town:' || n as neighborhood_id, 'Ward ' || n as name, 1000 * n as population,
                1e5 / 3 as mean_household_income, 50.1::double as anchor_latitude, 9.9::double as anchor_longitude,
                9 * n as incident_count, 4 * n as violent_count, n as homicide_count, 3 * n as other_violent_count,
                2 * n as property_count, n as discretionary_count, null::bigint as night_violent_count
            from range(1, 4) as wards (n);
            create table marts.neighborhood_shares as
                select neighborhood_id, 'pct_black' as axis, population / 70 as share from marts.neighborhoods;
            create table marts.neighborhood_covariates (neighborhood_id text, covariate text, value double);
        """)
        yield connection


def test_the_data_version_is_the_one_in_stored_histories(marts):
    assert data_version(marts) == "3f1a38e0eb4c02bc"


@pytest.mark.parametrize(
    ("change", "is_noticed"),
    [
        ("alter table marts.neighborhoods add column area double default 1", False),
        ("create or replace table marts.neighborhoods as from marts.neighborhoods order by 1 desc", False),
        ("update marts.neighborhoods set mean_household_income = mean_household_income + 1e-9", False),
        ("update marts.neighborhoods set property_count = 3 where name = 'Ward 1'", True),
        ("update marts.neighborhood_shares set share = share + 0.01", True),
    ],
)
def test_the_data_version_follows_the_figures_alone(marts, change, is_noticed):
    before = data_version(marts)
    marts.execute(change)
    assert (data_version(marts) != before) == is_noticed
