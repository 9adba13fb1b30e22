"""Make data/atlas from public files: `make atlas SOURCES=FOLDER`. atlas/README.md lists the files."""

import os
import tempfile
from pathlib import Path
from typing import Annotated

import duckdb
import typer
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

from dagster_project.core.storage import replacing
from dagster_project.study.atlas import ATLAS_DIR

PROJECT = Path(__file__).resolve().parent


def main(
    sources: Annotated[Path, typer.Argument(exists=True, help="The folder that holds us/ and sample/.")],
    out: Annotated[
        Path, typer.Option(help="Where the atlas goes, once its data tests have passed.")
    ] = ATLAS_DIR,
    database: Annotated[
        Path | None, typer.Option(help="Keep every model's table in this DuckDB file.")
    ] = None,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        database = (database or Path(scratch, "atlas.duckdb")).resolve()
        os.environ.update(
            ATLAS_SOURCES=str(sources.resolve()),
            ATLAS_DATABASE=str(database),
            DBT_PROJECT_DIR=str(PROJECT),
            DBT_PROFILES_DIR=str(PROJECT),
            DBT_TARGET_PATH=scratch,
            DBT_LOG_PATH=scratch,
            DBT_SEND_ANONYMOUS_USAGE_STATS="false",
        )
        outcome = dbtRunner().invoke(["build", "--full-refresh"])
        DuckDBConnectionManager.close_all_connections()
        if not outcome.success:
            raise SystemExit(f"The atlas was not built, and {out} is unchanged.")
        _export(database, out)
    typer.echo(f"Wrote the atlas to {out}.")


def _export(database: Path, out: Path) -> None:
    """Rows are in order of metro area and in small groups, so that a run can skip the other cities'."""
    with duckdb.connect(database) as connection:
        for name, rows in (
            ("cities", connection.table("cities").order("city")),
            ("sources", connection.table("sources")),
        ):
            with replacing(out / f"{name}.csv") as draft:
                rows.write_csv(str(draft))
        for name, rows_in_group in (("places", 2048), ("points", 4096)):
            with replacing(out / f"{name}.parquet") as draft:
                rows = connection.table(name).order("all")
                rows.write_parquet(str(draft), compression="zstd", row_group_size=rows_in_group)


if __name__ == "__main__":
    typer.run(main)
