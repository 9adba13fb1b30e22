"""Publish the private database as a new version of the warehouse, and the report with it."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from dagster_project.core.sql import identifier, literal
from dagster_project.warehouse import published, versions
from dagster_project.warehouse.database import Connection, describe, tables_of
from dagster_project.warehouse.workspace import DATABASE_NAME, Workspace

PUBLISHED_SCHEMAS = ("marts", "results")
# The oldest format, so that every DuckDB 1.x client opens the file.
STORAGE_VERSION = "v1.0.0"


@dataclass
class Publication:
    version: Path
    has_audit: bool
    tables: int = 0
    warnings: list[str] = field(default_factory=list)


def publish(
    workspace: Workspace, run_id: str, data_tables: Collection[str], keep_versions: int
) -> Publication:
    """Write a version beside the old ones, then swap the links: no client and no kill can get in the way.

    A report draft marks a finished audit. Without one, only `data_tables` come from the private database, and the
    ratings and results stay as last published, so that half an audit never shows.
    """
    published.adopt_plain_file(workspace)
    versions.adopt(workspace.report, workspace.report_versions / versions.version_name("found"))
    name = versions.version_name(run_id)
    publication = Publication(workspace.warehouse_versions / name, has_audit=workspace.report_draft.is_dir())

    draft = workspace.warehouse_versions / f".draft-{name}"
    draft.mkdir(parents=True)
    _write_version(workspace, draft, None if publication.has_audit else data_tables, publication)
    draft.rename(publication.version)
    _swap_warehouse(workspace, publication.version)
    if publication.has_audit:
        workspace.report_versions.mkdir(exist_ok=True)
        versions.point(workspace.report, workspace.report_draft.rename(workspace.report_versions / name))

    publication.warnings += _prune(workspace, keep_versions)
    return publication


def _write_version(
    workspace: Workspace, draft: Path, only_tables: Collection[str] | None, publication: Publication
) -> None:
    with ExitStack() as stack:
        previous = None
        if workspace.warehouse.exists():
            previous = stack.enter_context(
                published.readable_copy(workspace.warehouse, workspace.warehouse_versions)
            )
        stack.enter_context(workspace.lock("database"))
        connection = stack.enter_context(duckdb.connect())
        connection.execute(f"attach {literal(workspace.private_database)} as private (read_only)")
        connection.execute(
            f"attach {literal(draft / DATABASE_NAME)} as placebias (storage_version {literal(STORAGE_VERSION)})"
        )
        connection.execute("use placebias")

        origins = {
            table: "private"
            for table in tables_of(connection, "private")
            if table[0] in PUBLISHED_SCHEMAS and (only_tables is None or ".".join(table) in only_tables)
        }
        has_previous = previous is not None and _attach_previous(connection, previous, publication)
        ours = published.own_tables(workspace)
        if has_previous and only_tables is not None:
            origins = {
                table: "previous" for table in tables_of(connection, "previous") if table in ours
            } | origins
        for (schema, table), origin in origins.items():
            _copy_table(connection, origin, schema, table)
        if has_previous:
            publication.warnings += [
                f"Could not copy {failure} into the new warehouse. It is still in {workspace.warehouse.resolve()}."
                for failure in published.carry_forward(connection, "previous", ours)
            ]
    published.write_receipt(draft, list(origins))
    publication.tables = len(origins)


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
    where = "where database_name = ? and schema_name = ? and table_name = ?"
    place = [origin, schema, name]
    ((description,),) = connection.execute(f"select comment from duckdb_tables() {where}", place).fetchall()
    columns = connection.execute(
        f"select column_name, comment from duckdb_columns() {where}", place
    ).fetchall()
    describe(connection, table, description or "", {column: text for column, text in columns if text})


def _swap_warehouse(workspace: Workspace, version: Path) -> None:
    # A DuckDB 1.x client logs its writes beside the link. Left there, the log would be replayed onto the new file.
    stray_log = published.log_of(workspace.warehouse)
    if stray_log.exists() and workspace.warehouse.exists():
        stray_log.replace(published.log_of(workspace.warehouse.resolve()))
    versions.point(workspace.warehouse, version / DATABASE_NAME)


def _prune(workspace: Workspace, keep: int) -> list[str]:
    versions.prune(workspace.report_versions, keep, lambda _: False)
    versions.prune(
        workspace.warehouse_versions,
        keep,
        lambda version: published.was_written_to(version) or published.is_open_elsewhere(version),
    )
    written = [
        str(path) for path in sorted(workspace.warehouse_versions.iterdir()) if published.was_written_to(path)
    ]
    if not written:
        return []
    return [
        (
            f"Someone wrote to {', '.join(written)}, so it is kept until you delete it. Tables and views that it held "
            "when it was replaced were copied forward; later writes, and edits to placebias's own tables, were not."
        )
    ]
