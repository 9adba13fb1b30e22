"""Open a published warehouse, whoever else has it open, and keep what analysts made in it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import file_sha256
from dagster_project.core.sql import identifier, literal
from dagster_project.core.storage import read_document, write_document
from dagster_project.warehouse import versions
from dagster_project.warehouse.database import Connection, tables_of
from dagster_project.warehouse.history import data_version
from dagster_project.warehouse.workspace import DATABASE_NAME, Workspace

RECEIPT_NAME = "published.json"
RECEIPT_FORMAT = 2
STALE_TABLES = ("results", "stale_tables")


@dataclass(frozen=True)
class Receipt:
    tables: set[tuple[str, str]]
    """Those that placebias put in the warehouse."""
    audited_data: str | None
    """The version of the marts that the results rest on. Format 1 has none."""


def log_of(database: Path) -> Path:
    """DuckDB's write-ahead log, which holds a client's latest writes."""
    return database.with_name(f"{database.name}.wal")


@contextmanager
def readable_copy(link: Path, scratch: Path) -> Iterator[Path]:
    """A private copy, since a client that has the file open for writing locks all others out."""
    scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=scratch) as folder:
        copy = Path(folder) / DATABASE_NAME
        shutil.copyfile(link, copy)
        # DuckDB 1.x puts its log beside the link, later versions beside the link's target.
        for log in (log_of(link.resolve()), log_of(link)):
            if log.exists():
                shutil.copyfile(log, log_of(copy))
        yield copy


@contextmanager
def warehouse_copy(workspace: Workspace) -> Iterator[Path]:
    if not workspace.warehouse.exists():
        raise InputError(
            f"{workspace.root} holds no warehouse yet. Run `placebias run`, or name one with --workspace."
        )
    with readable_copy(workspace.warehouse, workspace.build) as copy:
        yield copy


@contextmanager
def open_warehouse(workspace: Workspace) -> Iterator[Connection]:
    with warehouse_copy(workspace) as copy, duckdb.connect(copy) as connection:
        yield connection


def outdated_results(connection: Connection) -> list[str]:
    """A warning where a build has changed the data since the last audit."""
    if STALE_TABLES in tables_of(connection):
        return [
            reason
            for (reason,) in connection.execute("select distinct reason from results.stale_tables").fetchall()
        ]
    return list(filter(None, [stale_reason(connection, is_known=False)]))


def stale_reason(connection: Connection, *, is_known: bool) -> str | None:
    """Unless the results are known to be stale, the figures of their run are compared with today's."""
    if ("results", "runs") not in tables_of(connection):
        return None
    last_run = "select ran_at, data_version from results.runs order by ran_at desc limit 1"
    ((ran_at, version),) = connection.execute(last_run).fetchall()
    if not is_known and version == data_version(connection):
        return None
    return f"The results and the report, of {ran_at:%Y-%m-%d}, rest on earlier data. `placebias run` updates them."


def write_receipt(version: Path, receipt: Receipt) -> None:
    """It also records how the file stood, so that a later change shows."""
    content = {"tables": sorted(receipt.tables), "audited_data": receipt.audited_data}
    write_document(
        version / RECEIPT_NAME, RECEIPT_FORMAT, content | {"stamp": file_sha256(version / DATABASE_NAME)}
    )


def read_receipt(workspace: Workspace) -> Receipt:
    content = read_document(_current_receipt(workspace), RECEIPT_FORMAT)
    return Receipt(
        {(schema, name) for schema, name in content.get("tables", [])}, content.get("audited_data")
    )


def adopt_plain_file(workspace: Workspace) -> None:
    """Copying a workspace can turn its link into a file. That file becomes a version, with the receipt it had."""
    if workspace.warehouse.is_file() and not workspace.warehouse.is_symlink():
        receipt = _current_receipt(workspace)
        version = workspace.warehouse_versions / versions.version_name("found")
        versions.adopt(workspace.warehouse, version / DATABASE_NAME)
        if receipt.exists():
            shutil.copyfile(receipt, version / RECEIPT_NAME)


def was_written_to(version: Path) -> bool:
    database = version / DATABASE_NAME
    if not database.exists():
        return False
    stamp = read_document(version / RECEIPT_NAME, RECEIPT_FORMAT).get("stamp")
    return stamp != file_sha256(database) or (
        log_of(database).exists() and log_of(database).stat().st_size > 0
    )


def is_open_elsewhere(version: Path) -> bool:
    """A client that still has an old version open may yet write to it."""
    try:
        duckdb.connect(version / DATABASE_NAME).close()
    except duckdb.Error:
        return True
    return False


def carry_forward(connection: Connection, source: str, ours: set[tuple[str, str]]) -> list[str]:
    """Copy the tables and views that others made from the database `source`. Returns what could not be."""
    statements = {
        (schema, name): f"create table {identifier(schema, name)} as from {identifier(source, schema, name)}"
        for schema, name in tables_of(connection, source)
        if (schema, name) not in ours
    }
    views = connection.execute(
        f"select schema_name, view_name, sql from duckdb_views() where database_name = {literal(source)} "
        "and not internal order by view_oid"
    ).fetchall()
    statements |= {(schema, name): sql for schema, name, sql in views}
    failures = []
    for (schema, name), statement in statements.items():
        try:
            connection.execute(f"create schema if not exists {identifier(schema)}")
            connection.execute(statement)
        except duckdb.Error as error:
            failures.append(f"{schema}.{name} ({str(error).splitlines()[0]})")
    return failures


def _current_receipt(workspace: Workspace) -> Path:
    beside = workspace.warehouse.resolve().with_name(RECEIPT_NAME)
    if workspace.warehouse.is_symlink():
        return beside
    return max(workspace.warehouse_versions.glob(f"[0-9]*/{RECEIPT_NAME}"), default=beside)
