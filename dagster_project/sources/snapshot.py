"""Write a built warehouse's figures as a source folder of neighborhood totals: no incident and no polygon."""

from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.core.spreadsheet import csv_safe
from dagster_project.core.storage import write_atomically
from dagster_project.sources.places.census import ACS_AXES
from dagster_project.sources.places.coverage import Coverage
from dagster_project.sources.raw import CAVEAT_COLUMNS, COUNTS, Rows

_COLUMNS = (
    "name",
    "population",
    "households",
    "mean_household_income",
    *ACS_AXES,
    *COUNTS,
    "anchor_latitude",
    "anchor_longitude",
    "anchor_method",
)
_FILES = ("neighborhoods.csv", "coverage.json")


def write_snapshot(database: Path, out_dir: Path) -> None:
    """Write `<out_dir>/<city>/neighborhoods.csv` and `coverage.json` for each city of the warehouse."""
    try:
        with duckdb.connect(database, read_only=True) as connection:
            contents = {
                out_dir / city["city"]: (
                    _neighborhoods(connection, city["city"]),
                    _coverage(connection, city),
                )
                for city in _rows(connection, "select * from marts.cities")
            }
    except (duckdb.IOException, duckdb.CatalogException) as error:
        raise InputError(
            f"Cannot read the marts of {database}: {error}. Run `placebias build` first."
        ) from error
    for folder in contents:
        if folder.is_dir() and not (folder / "coverage.json").is_file() and any(folder.iterdir()):
            raise InputError(f"{folder} holds files that are not a snapshot. Choose another folder.")
    for folder, texts in contents.items():
        for name, text in zip(_FILES, texts, strict=True):
            write_atomically(folder / name, text)


def _rows(connection: duckdb.DuckDBPyConnection, query: str, *parameters: str) -> Rows:
    rows: Rows = connection.sql(query, params=parameters).to_arrow_table().to_pylist()
    return rows


def _neighborhoods(connection: duckdb.DuckDBPyConnection, city: str) -> str:
    query = "select * from marts.{} where city = ? order by all"
    rows = {row["neighborhood_id"]: row for row in _rows(connection, query.format("neighborhoods"), city)}
    columns = dict.fromkeys(_COLUMNS)
    for share in _rows(connection, query.format("neighborhood_shares"), city):
        rows[share["neighborhood_id"]][share["axis"]] = share["share"]
        columns[share["axis"]] = None
    columns |= {row["covariate"]: None for row in _rows(connection, query.format("covariates"), city)}
    table = pd.DataFrame(rows.values(), dtype=object)[list(columns)]
    return str(csv_safe(table).to_csv(index=False, lineterminator="\n"))


def _coverage(connection: duckdb.DuckDBPyConnection, city: dict[str, Any]) -> str:
    outcomes = _rows(
        connection, "select * from marts.incident_accounting where city = ? order by all", city["city"]
    )
    files = "select file, sha256, row_count from marts.source_files where city = ? order by file"
    facts = {
        name: value for name, value in city.items() if name in Coverage.model_fields and value is not None
    }
    coverage = Coverage.model_validate(
        facts
        | {
            "tier_caveats": {
                tier: city[column] for tier, column in CAVEAT_COLUMNS.items() if city.get(column)
            },
            "rows_left_out": {
                row["outcome"]: row["incident_count"] for row in outcomes if row["outcome"] != "counted"
            },
            "overlap_count": sum(row["overlap_count"] for row in outcomes),
            "counted_from": _rows(connection, files, city["city"]),
        }
    )
    return coverage.model_dump_json(indent=2) + "\n"
