"""Write each published table as a file of its own."""

from pathlib import Path
from typing import Literal

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.core.spreadsheet import csv_safe
from dagster_project.core.sql import identifier, literal
from dagster_project.core.storage import replacing
from dagster_project.warehouse.database import Connection
from dagster_project.warehouse.published import open_warehouse, read_receipt
from dagster_project.warehouse.workspace import Workspace


def export_tables(workspace: Workspace, folder: Path, file_format: Literal["parquet", "csv"]) -> list[Path]:
    written = []
    with open_warehouse(workspace) as connection:
        if folder.is_file():
            raise InputError(f"{folder} is a file. Name a folder for the tables.")
        for schema, name in sorted(read_receipt(workspace).tables):
            path, table = folder / f"{schema}.{name}.{file_format}", identifier(schema, name)
            with replacing(path) as temporary:
                if file_format == "parquet":
                    connection.execute(f"copy {table} to {literal(temporary)} (format parquet)")
                else:
                    csv_safe(_without_lists(connection, table)).to_csv(temporary, index=False)
            written.append(path)
    return written


def _without_lists(connection: Connection, table: str) -> pd.DataFrame:
    """Lists are written as JSON, since pandas would shorten them."""
    rows = connection.sql(f"from {table}")
    columns = (
        f"to_json({identifier(name)})::varchar as {identifier(name)}"
        if kind.id == "list"
        else identifier(name)
        for name, kind in zip(rows.columns, rows.types, strict=True)
    )
    return rows.select(", ".join(columns)).df()
