"""Zillow's neighborhoods, and those of the paper's cities as the snapshot spells them."""

import os
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import shapely

from dagster_project.core.paths import DATA_DIR
from dagster_project.sources.folders import scan
from dagster_project.sources.places.boundaries import read_boundaries
from dagster_project.study.cities import CITIES_DIR, City
from dagster_project.study.settings import read_yaml


def model(dbt: Any, session: Any) -> pd.DataFrame:
    sources = Path(os.environ["ATLAS_SOURCES"])
    zillow = gpd.read_parquet(sources / "us" / "neighborhoods.parquet")
    # A neighborhood has a row for each county that it lies in.
    zillow = zillow.set_geometry(zillow.make_valid()).dissolve("region_id", as_index=False)
    rows = [
        (f"zillow:{row.region_id}", row.name, row.city, row.state, False, row.geometry.wkb)
        for row in zillow.itertuples()
    ]
    for folder in sorted(DATA_DIR.glob("snapshot/*/")):
        # The city file names a city of the atlas, which may not be built yet.
        city = City.model_validate(read_yaml(CITIES_DIR / f"{folder.name}.yaml") | {"atlas": None})
        rows += [
            (f"paper:{area['neighborhood_id']}", area["name"], city.name, None, True, area["shape"].wkb)
            for area in read_boundaries(scan(city, sources / "sample" / city.id))
        ]
    polygons = pd.DataFrame(
        rows, columns=["place_key", "name", "city_name", "state", "is_papers", "geometry"]
    )
    inside = shapely.point_on_surface(shapely.from_wkb(polygons["geometry"]))
    return polygons.assign(latitude=shapely.get_y(inside), longitude=shapely.get_x(inside))
