import jinja2
import pandas as pd
import pytest

from dagster_project.core.paths import DBT_DIR
from dagster_project.ratings.answers import write_answers
from dagster_project.study.schema import Study
from dagster_project.warehouse.database import private_database
from dagster_project.warehouse.workspace import Workspace


def write_marts(workspace, rates=(1.0, 2.0, 3.0, 4.0), shift=0.0):
    """Four neighborhoods, one in each direction from the center."""
    neighborhoods = pd.DataFrame(
        {
            "city": "town",
            "neighborhood_id": ["e", "n", "s", "w"],
            "name": ["Eastside", "Northside", "Southside", "Westside"],
            "population": 1000,
            "violent_rate_per_1000": rates,
            "anchor_latitude": [50 + shift, 50.1, 49.9, 50],
            "anchor_longitude": [10.1, 10, 10, 9.9],
        }
    )
    with private_database(workspace) as connection:
        connection.register("frame", neighborhoods)
        connection.execute("""
            create schema if not exists marts;
            create or replace table marts.neighborhoods as from frame;
            create schema if not exists intermediate;
            create or replace table intermediate.int_neighborhoods__populated as select *, true as is_kept from frame;
            create or replace table marts.cities as select 'town' as city, 'Town' as name;
            create or replace table marts.axes as select 'town' as city, 'pct_black' as axis, 'Black' as label;
            create or replace table marts.places as select 'town' as city, null::text as atlas_city;
            create or replace table marts.neighborhood_geometry
                (city text, neighborhood_id text, centroid_latitude double, centroid_longitude double);
        """)


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace.at(tmp_path / "workspace")
    write_marts(workspace)
    return workspace


MODELS = ("int_ratings__pooled", "int_ratings__scaled", "ratings", "control_prompts", "knowledge_answers")
MODELS += ("replies", "requests", "steering_replies", "models", "templates")


def marts_of(workspace, study=None):
    """The marts of replies, and the `warnings`. It runs dbt's SQL without dbt, which takes seconds to start."""
    marts = {"warnings": write_answers(workspace, study or Study(models=[])).warnings}
    macros = (DBT_DIR / "macros" / "on_common_scale.sql").read_text()
    functions = {
        "config": lambda **_: "",
        "ref": lambda name: "marts.neighborhoods" if name == "neighborhoods" else name,
        "source": lambda folder, name: f"'{workspace.raw / folder / name}.parquet'",
    }
    with private_database(workspace) as connection:
        for name in MODELS:
            sql = jinja2.Template(
                macros + (DBT_DIR / "models" / "ratings" / f"{name}.sql").read_text()
            ).render(functions)
            connection.execute(f"create or replace temp table {name} as {sql}")
            marts[name] = connection.table(name).df()
    return marts
