"""Read and write DuckDB tables. Only the holder of the run lock opens the private database."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.core.sql import identifier, literal
from dagster_project.core.storage import replacing
from dagster_project.warehouse.workspace import Workspace
from stats.catalog import Table

Connection = duckdb.DuckDBPyConnection


@contextmanager
def private_database(workspace: Workspace) -> Iterator[Connection]:
    workspace.create()
    try:
        connection = duckdb.connect(workspace.private_database)
    except duckdb.IOException as error:
        raise InputError(
            f"Cannot open {workspace.private_database}. Close whatever has it open or, if it is damaged, delete "
            f"{workspace.build}, which the next run makes again. {error}"
        ) from error
    with connection:
        connection.execute("set TimeZone = 'UTC'")
        yield connection


def tables_of(connection: Connection, database: str | None = None) -> list[tuple[str, str]]:
    """(schema, name) of each table."""
    return connection.execute(
        "select schema_name, table_name from duckdb_tables() "
        "where database_name = coalesce(?, current_database()) order by all",
        [database],
    ).fetchall()


def read_table(connection: Connection, name: str) -> pd.DataFrame:
    try:
        return connection.execute(f"select * from {identifier(*name.split('.'))} order by all").df()
    except duckdb.CatalogException as error:
        raise InputError(
            f"The table {name} is not built yet. Run `placebias run`, or materialize the assets upstream."
        ) from error


def read_tables(workspace: Workspace, names: Iterable[str]) -> dict[str, pd.DataFrame]:
    with private_database(workspace) as connection:
        return {name: read_table(connection, name) for name in names}


def write_table(connection: Connection, name: str, frame: pd.DataFrame, schema: Table) -> None:
    """Replace a table, with its declared types and descriptions."""
    table = identifier(*name.split("."))
    connection.begin()
    connection.execute(f"create schema if not exists {identifier(name.split('.', maxsplit=1)[0])}")
    _create(connection, table, frame, {column: spec.type for column, spec in schema.columns.items()})
    describe(
        connection, table, schema.description, {c: spec.description for c, spec in schema.columns.items()}
    )
    connection.commit()


def write_parquet(path: Path, frame: pd.DataFrame, types: Mapping[str, str]) -> str:
    """Write a typed file, also of no rows, and return the hash of its content."""
    with duckdb.connect() as connection:
        connection.execute("set TimeZone = 'UTC'")
        _create(connection, "written", frame, types)
        with replacing(path) as temporary:
            connection.execute(f"copy written to {literal(temporary)} (format parquet)")
        return summarize(connection, "written")[1]


def describe(connection: Connection, table: str, description: str, columns: Mapping[str, str]) -> None:
    texts = {f"table {table}": description} | {f"column {table}.{identifier(c)}": columns[c] for c in columns}
    connection.execute(
        ";".join(f"comment on {what} is {literal(text.strip())}" for what, text in texts.items())
    )


def summarize(connection: Connection, table: str) -> tuple[int, str]:
    """The row count, and a hash of the content that ignores row order."""
    ((rows, total),) = connection.execute(
        f"select count(*), sum(hash(t)::hugeint) from {table} as t"
    ).fetchall()
    return rows, digest(str(rows), str(total))


def repeated_keys(connection: Connection, name: str, key: Iterable[str]) -> int:
    columns = ", ".join(identifier(column) for column in key)
    table = identifier(*name.split("."))
    return len(connection.execute(f"select 1 from {table} group by {columns} having count(*) > 1").fetchall())


def _create(connection: Connection, table: str, frame: pd.DataFrame, types: Mapping[str, str]) -> None:
    columns = ", ".join(f"{identifier(column)} {type_}" for column, type_ in types.items())
    connection.execute(f"create or replace table {table} ({columns})")
    if len(frame):
        # Arrow looks at every cell for a column's type, and makes NaN null. DuckDB would sample the first rows.
        connection.register("incoming", pa.Table.from_pandas(frame, preserve_index=False))
        connection.execute(f"insert into {table} by name select * from incoming")
        connection.unregister("incoming")
