"""The raw layer: the schema of each table, and how they are stored and versioned."""

import glob
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

import pyarrow as pa
import pyarrow.parquet as pq

from dagster_project.core.hashing import digest
from dagster_project.core.sql import literal
from dagster_project.core.storage import replacing
from dagster_project.study.cities import TableRole
from dagster_project.study.offenses import CountedTier

Rows = list[dict[str, Any]]

COUNTS = tuple(role for role in get_args(TableRole) if role.endswith("_count"))
CAVEAT_COLUMNS: dict[CountedTier, str] = {tier: f"{tier}_caveat" for tier in get_args(CountedTier)}


def _schema(**names_by_type: str) -> pa.Schema:
    types = {"text": pa.string(), "texts": pa.list_(pa.string()), "whole": pa.int64(), "real": pa.float64()}
    types |= {"day": pa.date32(), "time": pa.timestamp("us"), "flag": pa.bool_()}
    return pa.schema([(name, types[kind]) for kind, names in names_by_type.items() for name in names.split()])


_FILE = "city file sha256 url fetched_at caveat"
_CAVEATS = " ".join(CAVEAT_COLUMNS.values())
_FILES = _schema(text=_FILE, whole="row_count")

INCIDENTS = _schema(
    whole="part_id incident_count",
    text="row_id incident_id offense area",
    time="occurred_at updated_at",
    real="latitude longitude",
).append(pa.field("id_hash", pa.uint64()))
SCHEMAS: dict[str, dict[str, pa.Schema]] = {
    "settings": {
        "cities": _schema(
            text=f"city name main_axis credits reference_source counts_estimated_from {_CAVEATS}",
            day="window_start window_end reference_start reference_end",
            whole="min_population reference_violent_count",
            flag="is_snapshot",
        ),
        "axes": _schema(text="city axis label", real="low_threshold high_threshold"),
        "covariates": _schema(text="city covariate label"),
        "feeds": _schema(text="city feed", whole="feed_rank stale_after_days", day="retired_on"),
        "offense_tiers": _schema(text="city feed offense_code tier", whole="tier_rank"),
    },
    "crimes": {
        "files": _schema(
            text=f"{_FILE} feed period",
            whole="row_count incident_count part_id",
            day="first_on last_on",
            flag="is_selected is_copy has_times",
        ),
        "codes": _schema(text="role as_written code", whole="part_id"),
    },
    "boundaries": {
        "files": _FILES,
        "boundaries": _schema(
            text="city neighborhood_id name geometry_wkt",
            texts="area_codes",
            real="west south east north centroid_latitude centroid_longitude inside_latitude inside_longitude",
        ),
    },
    "tracts": {"files": _FILES, "tracts": _schema(text="city tract_id geometry_wkt", real="land_area")},
    "acs": {
        "files": _FILES,
        "acs": _schema(
            text="city tract_id",
            real="population households aggregate_income race_total white black hispanic asian",
        ),
    },
    "totals": {
        "files": _FILES,
        "totals": _schema(
            text="city neighborhood_id name anchor_method",
            texts="area_codes",
            whole=f"population households {' '.join(COUNTS)}",
            real="mean_household_income anchor_latitude anchor_longitude",
        ),
        "shares": _schema(text="city neighborhood_id axis", real="share"),
        "covariates": _schema(text="city neighborhood_id covariate", real="value"),
        "coverage": _schema(
            text=f"city credits coverage_note {_CAVEATS}",
            day="window_start window_end first_incident_on last_incident_on",
            whole="months_covered overlap_count rows_read",
            real="years_covered",
            flag="is_estimate",
        ),
        "accounting": _schema(text="city outcome", whole="incident_count"),
        "places": _schema(
            text="city place_id name kind state atlas_city",
            texts="other_names",
            whole="population",
            real="latitude longitude pct_white pct_black pct_hispanic pct_asian median_household_income pct_poverty",
            flag="is_region",
        ),
    },
}


@dataclass(frozen=True)
class RawAsset:
    """What a raw asset holds now. `data_version` changes exactly when that content does."""

    rows: int
    data_version: str
    warnings: list[str]


@dataclass
class Batch:
    """Rows on their way into the tables of one raw asset."""

    tables: dict[str, Rows] = field(default_factory=dict)
    rows: int = 0
    warnings: list[str] = field(default_factory=list)

    def add(self, table: str, rows: Rows) -> None:
        self.tables.setdefault(table, []).extend(rows)


def rows_of(table: Any) -> Rows:
    """Of a data frame, with None for NaN: in SQL, NaN is a number above all others."""
    return list(table.astype(object).where(table.notna(), None).to_dict("records"))


def file_literal(path: Path) -> str:
    """For DuckDB's readers, which take `[2023]` in a path for a pattern."""
    return literal(glob.escape(str(path)))


def store(raw_dir: Path, batches: Mapping[str, Batch]) -> dict[str, RawAsset]:
    """All tables are written before the first takes its place, so a full disk leaves the old ones."""
    stored = {}
    with ExitStack() as drafts:
        for asset, batch in batches.items():
            contents = {}
            for name, schema in SCHEMAS[asset].items():
                table = pa.Table.from_pylist(batch.tables.get(name, []), schema)
                pq.write_table(table, drafts.enter_context(replacing(raw_dir / asset / f"{name}.parquet")))
                contents[name] = table.to_pydict()
            stored[asset] = RawAsset(batch.rows, digest(contents), batch.warnings)
    return stored
