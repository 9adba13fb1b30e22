"""Open a published warehouse, whoever else has it open, and keep what analysts made in it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import file_sha256
from dagster_project.core.sql import identifier, literal
from dagster_project.core.storage import read_document, write_document
from dagster_project.warehouse import versions
from dagster_project.warehouse.database import Connection, tables_of
from dagster_project.warehouse.workspace import DATABASE_NAME, Workspace

RECEIPT_NAME = "published.json"
RECEIPT_FORMAT = 3
RUNS_TABLE = ("results", "runs")
STALE_TABLES = ("results", "stale_tables")


@dataclass(frozen=True)
class Receipt:
    tables: set[tuple[str, str]]
    """Those that placebias put in the warehouse."""
    data: str | None
    """The version of the marts that an audit reads."""
    audited_data: str | None
    """The version of those marts that the results rest on."""
    basis: dict[str, Any] | None
    """The study, files, replies and code that the results were made from."""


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
    if STALE_TABLES not in tables_of(connection):
        return []
    reasons = connection.execute("select distinct reason from results.stale_tables").fetchall()
    return [reason for (reason,) in reasons]


def write_receipt(version: Path, receipt: Receipt) -> None:
    """It also records how the file stood, so that a later change shows."""
    content = vars(receipt) | {
        "tables": sorted(receipt.tables),
        "stamp": file_sha256(version / DATABASE_NAME),
    }
    write_document(version / RECEIPT_NAME, RECEIPT_FORMAT, content)


def read_receipt(workspace: Workspace) -> Receipt:
    content = read_document(_current_receipt(workspace), RECEIPT_FORMAT)
    tables = {(schema, name) for schema, name in content.get("tables", [])}
    return Receipt(tables, content.get("data"), content.get("audited_data"), content.get("basis"))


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
