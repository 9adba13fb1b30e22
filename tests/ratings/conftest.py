import pandas as pd
import pytest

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
            create or replace table marts.neighborhood_geometry
                (city text, neighborhood_id text, centroid_latitude double, centroid_longitude double);
        """)


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace.at(tmp_path / "workspace")
    write_marts(workspace)
    return workspace
