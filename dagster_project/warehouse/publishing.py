"""Publish tables of the private database as a new version of the warehouse, and a draft as that of the report."""

import shutil
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb

from dagster_project.core.sql import identifier, literal
from dagster_project.warehouse import published, versions
from dagster_project.warehouse.database import Connection, describe, tables_of
from dagster_project.warehouse.published import RUNS_TABLE, STALE_TABLES
from dagster_project.warehouse.workspace import DATABASE_NAME, Workspace

# The oldest format, so that every DuckDB 1.x client opens the file.
STORAGE_VERSION = "v1.0.0"
STALE_MARK = "STALE: rests on earlier data."


@dataclass
class Publication:
    version: Path
    tables: int = 0
    stale_reason: str | None = None
    warnings: list[str] = field(default_factory=list)


def publish(
    workspace: Workspace,
    run_id: str,
    tables: Collection[str],
    data: str,
    basis: dict[str, Any] | None,
    keep_versions: int,
) -> Publication:
    """Write a version beside the old ones, then swap the link: no client and no kill can get in the way.

    `data` is the version of the marts that an audit reads. With a `basis`, the tables are a whole audit. Without,
    the last published audit is kept beside them, and marked stale if it rests on other data.
    """
    published.adopt_plain_file(workspace)
    publication = Publication(workspace.warehouse_versions / versions.version_name(run_id))
    with versions.drafting(publication.version) as draft:
        _write_version(workspace, draft, tables, data, basis, publication)
    _swap_warehouse(workspace, publication.version)
    publication.warnings += _prune(workspace, keep_versions)
    return publication


def publish_report(workspace: Workspace, run_id: str, keep_versions: int) -> None:
    """Make the workspace's draft its report."""
    versions.adopt(workspace.report, workspace.report_versions / versions.version_name("found"))
    version = workspace.report_versions / versions.version_name(run_id)
    with versions.drafting(version) as draft:
        shutil.copytree(workspace.report_draft, draft, dirs_exist_ok=True)
    versions.point(workspace.report, version)
    versions.prune(workspace.report_versions, keep_versions, lambda _: False)


def _write_version(
    workspace: Workspace,
    draft: Path,
    tables: Collection[str],
    data: str,
    basis: dict[str, Any] | None,
    publication: Publication,
) -> None:
    receipt = published.read_receipt(workspace)
    with ExitStack() as stack:
        previous = None
        if workspace.warehouse.exists():
            previous = stack.enter_context(
                published.readable_copy(workspace.warehouse, workspace.warehouse_versions)
            )
        connection = stack.enter_context(duckdb.connect())
        connection.execute(f"attach {literal(workspace.private_database)} as private (read_only)")
        connection.execute(
            f"attach {literal(draft / DATABASE_NAME)} as placebias (storage_version {literal(STORAGE_VERSION)})"
        )
        connection.execute("use placebias")
        has_previous = previous is not None and _attach_previous(connection, previous, publication)
        fresh = [table for table in tables_of(connection, "private") if ".".join(table) in tables]
        kept = tables_of(connection, "previous") if has_previous and basis is None else []
        kept = [table for table in kept if table in receipt.tables - {*fresh, STALE_TABLES}]
        connection.begin()
        for table in fresh:
            _copy_table(connection, "private", *table)
        for table in kept:
            _copy_table(connection, "previous", *table)
        if RUNS_TABLE in kept and receipt.audited_data != data:
            publication.stale_reason = _stale_reason(connection)
        _mark_stale(connection, kept, publication.stale_reason)
        connection.commit()
        if has_previous:
            publication.warnings += [
                f"Could not copy {failure} into the new warehouse. It is still in {workspace.warehouse.resolve()}."
                for failure in published.carry_forward(
                    connection, "previous", {*receipt.tables, STALE_TABLES}
                )
            ]
    ours = {*fresh, *kept, STALE_TABLES}
    if basis is not None:
        receipt = published.Receipt(ours, data, data, basis)
    elif RUNS_TABLE in kept:
        receipt = published.Receipt(ours, data, receipt.audited_data, receipt.basis)
    else:
        receipt = published.Receipt(ours, data, None, None)
    published.write_receipt(draft, receipt)
    publication.tables = len(ours)


def _stale_reason(connection: Connection) -> str:
    ((ran_at,),) = connection.execute("select max(ran_at) from results.runs").fetchall()
    return f"The results and the report, of {ran_at:%Y-%m-%d}, rest on earlier data. `placebias run` updates them."


def _attach_previous(connection: Connection, previous: Path, publication: Publication) -> bool:
    try:
        connection.execute(f"attach {literal(previous)} as previous")
    except duckdb.Error as error:
        publication.warnings.append(
            f"The last warehouse cannot be opened, so nothing was carried over from it: {str(error).splitlines()[0]}"
        )
        return False
    return True


def _copy_table(connection: Connection, origin: str, schema: str, name: str) -> None:
    table = identifier(schema, name)
    connection.execute(f"create schema if not exists {identifier(schema)}")
    connection.execute(f"create table {table} as from {identifier(origin, schema, name)}")
    # `create table as` drops the descriptions.
    columns = connection.execute(
        "select column_name, comment from duckdb_columns() "
        "where database_name = ? and schema_name = ? and table_name = ? and comment != ''",
        [origin, schema, name],
    ).fetchall()
    describe(connection, table, _description(connection, origin, schema, name), dict(columns))


def _description(connection: Connection, *table: str) -> str:
    ((comment,),) = connection.execute(
        "select comment from duckdb_tables() where database_name = ? and schema_name = ? and table_name = ?",
        table,
    ).fetchall()
    return (comment or "").removeprefix(STALE_MARK)


def _mark_stale(connection: Connection, tables: Collection[tuple[str, str]], reason: str | None) -> None:
    listing = identifier(*STALE_TABLES)
    connection.execute(
        f"create schema if not exists results; create table {listing} (table_name text, reason text)"
    )
    describe(
        connection,
        listing,
        "One row per table that rests on earlier data than the marts beside it. Empty when all is one version.",
        {"table_name": "As `schema.table`.", "reason": "What happened, and the cure."},
    )
    for table in tables if reason else ():
        connection.execute(f"insert into {listing} values (?, ?)", [".".join(table), reason])
        describe(
            connection,
            identifier(*table),
            STALE_MARK + " " + _description(connection, "placebias", *table),
            {},
        )


def _swap_warehouse(workspace: Workspace, version: Path) -> None:
    # A DuckDB 1.x client logs its writes beside the link. Left there, the log would be replayed onto the new file.
    stray_log = published.log_of(workspace.warehouse)
    if stray_log.exists() and workspace.warehouse.exists():
        stray_log.replace(published.log_of(workspace.warehouse.resolve()))
    versions.point(workspace.warehouse, version / DATABASE_NAME)


def _prune(workspace: Workspace, keep: int) -> list[str]:
    written = list(filter(published.was_written_to, sorted(workspace.warehouse_versions.glob("[!.]*"))))
    versions.prune(
        workspace.warehouse_versions, keep, lambda v: v in written or published.is_open_elsewhere(v)
    )
    warning = (
        f"Someone wrote to {', '.join(map(str, written))}, so it is kept until you delete it. Tables and views that "
        "it held when it was replaced were copied forward; later writes, and edits to placebias's own tables, were not."
    )
    return [warning] if written else []
