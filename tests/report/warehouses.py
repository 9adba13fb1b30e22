"""Synthetic warehouses for the report: a synthetic audit, its results, and the marts that only the report reads."""

import json
from dataclasses import fields

import duckdb
import pandas as pd
import shapely

from dagster_project.report import PAGE_READS, PARTS, write_page
from stats.registry import analyze

RAN_AT = pd.Timestamp("2026-02-14 13:00")
HOSTILE = "=1+1 \\input{x} <!--</script><img src=x onerror=alert(1)> $_$% & | é東"


def make_tables(audit, *, has_polygons=True, notes=None):
    """Every table, with the types that it has after a trip through DuckDB."""
    marts = {field.name: getattr(audit, field.name) for field in fields(audit)}
    marts = {
        name: frame
        for name, frame in marts.items()
        if isinstance(frame, pd.DataFrame) and name != "paper" and len(frame.columns)
    }
    ratings, cities = audit.ratings, audit.cities[["city"]]
    models = ratings[["model", "base_model", "variant"]].drop_duplicates()
    marts |= {
        "ratings": ratings.assign(
            system_prompt="Answer concisely.",
            prompt="How safe is " + ratings["name"] + ", asked as " + ratings["template"] + "?",
            scale_low=1,
            scale_high=10,
        ),
        "models": models.assign(backend="local", paper_name=None, note=models["model"].map(notes or {})),
        "neighborhood_geometry": _cells(audit.neighborhoods).iloc[: None if has_polygons else 0],
        "incident_accounting": cities.assign(outcome="counted", incident_count=1000),
        "data_warnings": cities.assign(kind="stale", message="The feed stopped a while ago."),
        "source_files": cities.assign(
            kind="crimes",
            file="crimes/all.csv",
            sha256="ab12" * 16,
            row_count=1000,
            url=None,
            fetched_at=pd.NaT,
        ),
    }
    results = analyze(audit) | {"runs": _runs()}
    with duckdb.connect() as connection:
        return {
            f"{schema}.{name}": connection.from_df(_typed(frame)).df()
            for schema, frames in (("marts", marts), ("results", results))
            for name, frame in frames.items()
        }


def write_report(tables, folder):
    """As the graph does it: each step is handed only the tables that it declares."""
    for part in PARTS:
        part.write({name: tables[name] for name in part.reads}, folder)
    return write_page({name: tables[name] for name in PAGE_READS}, folder)


def _typed(frame):
    return frame.astype(
        {name: "string" for name in frame if frame[name].dtype == object and frame[name].isna().all()}
    )


def _cells(neighborhoods):
    """Each neighborhood's area is what lies nearest its anchor."""
    frames = []
    for _, places in neighborhoods.groupby("city"):
        points = shapely.points(places[["anchor_longitude", "anchor_latitude"]].to_numpy())
        city = shapely.multipoints(points).convex_hull.buffer(0.01)
        cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(points), extend_to=city))
        areas = [cells[shapely.contains(cells, point)][0].intersection(city).wkt for point in points]
        frames.append(places[["city", "neighborhood_id"]].assign(geometry_wkt=areas))
    return pd.concat(frames)


def _runs():
    run = {
        "study": "default",
        "source": "/data/cities",
        "data_version": "0123456789abcdef",
        "cost_usd": 0.0,
        "prompts_asked": 558,
        "prompts_reused": 12,
        "command": "placebias run --source /data/cities",
        "seed": 1234,
        "resamples": 200,
        "software": json.dumps({"placebias": "0.1.0", "numpy": "2.4.6"}),
        "study_yaml": "name: default\n",
        "warnings": ["The pageview service could not be reached."],
    }
    earlier = run | {"run_id": "run-earlier", "ran_at": RAN_AT - pd.Timedelta(days=9), "warnings": []}
    return pd.DataFrame([run | {"run_id": "run-newest", "ran_at": RAN_AT}, earlier])
