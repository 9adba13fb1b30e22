"""The maintainer's command makes the atlas that is bundled, and its data tests can fail."""

import subprocess
import sys
from pathlib import Path

import duckdb
import jinja2
import pandas as pd
import pytest

from dagster_project.study.atlas import ATLAS_DIR

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
SPOILERS = {
    "every_part_of_a_region_is_a_place": "update int_regions__parts set part_key = null where part = 'Watts'",
    "nearly_every_place_has_an_income": "update places set median_household_income = null where state = 'TX'",
    "there_are_enough_cities": "delete from cities where population < 500000",
    "zip_areas_are_near_the_published_ones": "update places set pct_black = pct_hispanic",
    "zip_areas_hold_every_resident_once": "delete from int_places where name = '60614'",
}


@pytest.fixture(scope="module")
def built(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    command = [sys.executable, "-m", "atlas", shared, "--out", folder, "--database", folder / "atlas.duckdb"]
    subprocess.run(command, cwd=ROOT, check=True)
    return folder


@pytest.mark.parametrize("name", ["cities.csv", "sources.csv", "places.parquet", "points.parquet"])
def test_the_bundled_files_are_what_the_models_make(built, name):
    read = pd.read_csv if name.endswith(".csv") else pd.read_parquet
    # Another machine may round a last digit the other way.
    pd.testing.assert_frame_equal(read(built / name), read(ATLAS_DIR / name), rtol=0.01, atol=0.11)


@pytest.mark.parametrize("test", sorted((ROOT / "atlas" / "tests").glob("*.sql")), ids=lambda path: path.stem)
def test_a_data_test_fails_on_bad_rows(built, test):
    query = jinja2.Template(test.read_text()).render(ref=lambda model: model)
    with duckdb.connect(built / "atlas.duckdb") as connection:
        connection.begin()
        assert not connection.sql(query).fetchall()
        connection.execute(SPOILERS[test.stem])
        assert connection.sql(query).fetchall()
        connection.rollback()
