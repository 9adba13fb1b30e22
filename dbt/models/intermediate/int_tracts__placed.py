"""The neighborhood that holds each tract's representative point; failing one, that which it overlaps most."""

import math
from typing import Any

import pyarrow as pa
import shapely

METERS_PER_DEGREE = 111_195
SCHEMA = pa.schema(
    dict.fromkeys(("city", "tract_id", "neighborhood_id", "overlapped_id"), pa.string())
    | {"share_in_city": pa.float64()}
)


def model(dbt: Any, _session: Any) -> pa.Table:
    polygons = dbt.ref("stg_boundaries__polygons").order("neighborhood_id")
    polygons = polygons.select("city, neighborhood_id, geometry_wkt").fetchall()
    tree = shapely.STRtree([shapely.from_wkt(wkt) for *_, wkt in polygons])
    shapely.prepare(tree.geometries)
    tracts = dbt.ref("stg_census__tracts").select("city, tract_id, geometry_wkt, land_area")
    rows = []
    for city, tract_id, wkt, land_area in tracts.fetchall():
        tract = shapely.from_wkt(wkt)
        # Unlike a centroid, a representative point is inside its tract, however bent that is.
        point = tract.representative_point()
        near = [at for at in sorted(tree.query(tract)) if polygons[at][0] == city]
        row = {"city": city, "tract_id": tract_id}
        if holders := [at for at in near if tree.geometries[at].intersects(point)]:
            rows.append(row | {"neighborhood_id": polygons[holders[0]][1]})
        elif near:
            overlaps = shapely.area(shapely.intersection(tree.geometries[near], tract))
            square_degree = METERS_PER_DEGREE**2 * math.cos(math.radians(point.y))
            share = overlaps.sum() / (land_area / square_degree if land_area else tract.area)
            rows.append(row | {"overlapped_id": polygons[near[overlaps.argmax()]][1], "share_in_city": share})
    return pa.Table.from_pylist(rows, SCHEMA)
