"""What the UI shows beside an asset: row counts, previews, columns, warnings and content hashes."""

from collections.abc import Iterable
from typing import Any

import dagster as dg

from dagster_project.core.sql import identifier
from dagster_project.sources.landing import Landed
from dagster_project.warehouse.database import Connection, repeated_keys, summarize
from dagster_project.workbench import Workbench
from stats.catalog import Table

PREVIEW_ROWS = 5
PREVIEW_CELL_WIDTH = 60


def table_key(name: str) -> dg.AssetKey:
    """The asset of the table `schema.table` is `schema/table`."""
    return dg.AssetKey(name.split("."))


def warned(bench: Workbench, warnings: Iterable[str]) -> dict[str, Any]:
    """Pass warnings on to the user, and return them as metadata."""
    warnings = list(warnings)
    for warning in warnings:
        bench.on_warning(warning)
    return {"warnings": dg.MetadataValue.json(warnings)} if warnings else {}


def landed_result(bench: Workbench, landed: Landed, **metadata: Any) -> dg.MaterializeResult:
    return dg.MaterializeResult(
        metadata={"dagster/row_count": landed.rows, **metadata, **warned(bench, landed.warnings)},
        data_version=dg.DataVersion(landed.data_version),
    )


def table_result(connection: Connection, name: str, **metadata: Any) -> dg.MaterializeResult:
    table = identifier(*name.split("."))
    rows, content_hash = summarize(connection, table)
    head = connection.execute(
        f"select left(coalesce(columns(*)::varchar, ''), {PREVIEW_CELL_WIDTH}) from {table} limit {PREVIEW_ROWS}"
    ).df()
    preview = (
        dg.MetadataValue.table([dg.TableRecord(record) for record in head.to_dict("records")])
        if rows
        else None
    )
    return dg.MaterializeResult(
        asset_key=table_key(name),
        metadata={"dagster/row_count": rows, **({"preview": preview} if preview else {}), **metadata},
        data_version=dg.DataVersion(content_hash),
    )


def table_spec(name: str, schema: Table, deps: Iterable[dg.AssetKey], group: str) -> dg.AssetSpec:
    columns = [dg.TableColumn(column, spec.type, spec.description) for column, spec in schema.columns.items()]
    return dg.AssetSpec(
        table_key(name),
        deps=list(deps),
        description=schema.description,
        group_name=group,
        kinds={"python", "duckdb"},
        metadata={"dagster/column_schema": dg.TableSchema(columns), "dagster/table_name": name},
        skippable=True,
    )


def key_check_spec(name: str, schema: Table) -> dg.AssetCheckSpec:
    description = f"One row per {', '.join(schema.key)}."
    return dg.AssetCheckSpec("unique_key", asset=table_key(name), description=description, blocking=True)


def key_check(connection: Connection, name: str, schema: Table) -> dg.AssetCheckResult:
    repeated = repeated_keys(connection, name, schema.key)
    return dg.AssetCheckResult(
        asset_key=table_key(name),
        check_name="unique_key",
        passed=not repeated,
        metadata={"repeated_keys": repeated},
    )
