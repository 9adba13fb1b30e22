"""A polygon has the block groups whose centers it holds. One that holds none has a part of the nearest."""

from typing import Any

import numpy as np
import pandas as pd
import shapely

from atlas.nearest import nearest

KM_PER_DEGREE = 111.2
MAX_DISTANCE_KM = 2
NEIGHBOR_COUNT = 4


def model(dbt: Any, session: Any) -> pd.DataFrame:
    polygons, block_groups = dbt.ref("stg_polygons").df(), dbt.ref("stg_block_groups").df()
    shapes = shapely.from_wkb(polygons["geometry"].map(bytes))
    centers = shapely.points(block_groups["longitude"], block_groups["latitude"])
    holders, held = shapely.STRtree(centers).query(shapes, predicate="contains")
    members = pd.DataFrame({"polygon": holders, "block_group": held, "weight": 1.0})

    empty = np.setdiff1d(np.arange(len(shapes)), holders)
    inside = polygons.loc[empty, ["latitude", "longitude"]]
    distances, positions = nearest(inside, block_groups, NEIGHBOR_COUNT)
    area_km2 = shapely.area(shapes[empty]) * KM_PER_DEGREE**2 * np.cos(np.radians(inside["latitude"]))
    block_group_km2 = np.pi * distances[:, -1] ** 2 / NEIGHBOR_COUNT
    parts = inside.assign(
        polygon=empty, block_group=positions[:, 0], weight=np.minimum(1, area_km2 / block_group_km2)
    )

    members = pd.concat([members, parts[distances[:, 0] <= MAX_DISTANCE_KM]], ignore_index=True)
    return pd.DataFrame(
        {
            "place_key": polygons["place_key"].to_numpy()[members["polygon"]],
            "block_group_id": block_groups["block_group_id"].to_numpy()[members["block_group"]],
            "weight": members["weight"],
            "own_latitude": members["latitude"],
            "own_longitude": members["longitude"],
        }
    )
