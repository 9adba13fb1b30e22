"""The polygons that hold each distinct point of each crime file.

A point on a shared border goes to the first polygon. One inside several, where they overlap, goes to each,
as in a plain spatial join; all but the first are marked as repeats. One row without a point holds each
file's version, so that only a file whose version changed is placed again.
"""

from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import shapely

BATCH_ROWS = 500_000
SCHEMA = pa.schema(
    {"part_id": pa.int64(), "latitude": pa.float64(), "longitude": pa.float64()}
    | {"polygon_key": pa.int32(), "is_repeat": pa.bool_(), "version": pa.string()}
)


def model(dbt: Any, session: Any) -> pa.RecordBatchReader:
    versions = set(dbt.ref("int_parts__versioned").select("part_id, version").fetchall())
    if dbt.is_incremental and "version" in (done := session.sql(f"from {dbt.this}")).columns:
        versions -= set(done.filter("version is not null").select("part_id, version").fetchall())
    rows = (
        dbt.ref("int_polygons__numbered").order("polygon_key").select("city_key, polygon_key, geometry_wkt")
    )
    polygons = [(city, key, shapely.from_wkt(wkt)) for city, key, wkt in rows.fetchall()]
    shapely.prepare([polygon for *_, polygon in polygons])
    is_changed = f"part_id in ({', '.join(str(part) for part, _ in versions) or 'null'})"
    points = dbt.ref("int_points__to_place").filter(is_changed).to_arrow_reader(BATCH_ROWS)
    marks = pa.RecordBatch.from_pylist(
        [{"part_id": part, "version": version} for part, version in versions], SCHEMA
    )
    return pa.RecordBatchReader.from_batches(
        SCHEMA, chain([marks], (place(batch, polygons) for batch in points if len(batch)))
    )


def place(points: pa.RecordBatch, polygons: list[tuple[int, int, shapely.Geometry]]) -> pa.RecordBatch:
    # Sorted by longitude, the candidates for a polygon are one slice, and no point becomes a Python object.
    points = points.take(np.argsort(points["longitude"].to_numpy()))
    cities, x, y = (points[name].to_numpy() for name in ("city_key", "longitude", "latitude"))
    is_placed = np.zeros(len(x), dtype=bool)
    rows, keys, repeats = [], [], []
    for city, key, polygon in polygons:
        west, south, east, north = polygon.bounds
        strip = slice(np.searchsorted(x, west), np.searchsorted(x, east, side="right"))
        near = strip.start + np.flatnonzero(
            (y[strip] >= south) & (y[strip] <= north) & (cities[strip] == city)
        )
        new, old = near[~is_placed[near]], near[is_placed[near]]
        new = new[shapely.intersects_xy(polygon, x[new], y[new])]
        old = old[shapely.contains_xy(polygon, x[old], y[old])]
        is_placed[new] = True
        rows += [new, old]
        keys.append(np.full(len(new) + len(old), key, dtype=np.int32))
        repeats.append(np.repeat([False, True], [len(new), len(old)]))
    placed = points.drop_columns("city_key").take(np.concatenate(rows))
    added = [np.concatenate(keys), np.concatenate(repeats), pa.nulls(len(placed), pa.string())]
    return pa.record_batch([*placed.columns, *added], SCHEMA)
