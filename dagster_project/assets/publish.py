"""The last asset: the warehouse and the report, swapped in for the old ones."""

import os
from collections.abc import Sequence
from typing import Any

import dagster as dg

from dagster_project.assets.instance import prune_runs
from dagster_project.assets.run import PAGE, REPORT_URL, WAREHOUSE, Run
from dagster_project.assets.steps import READS, Workbench, explained, is_published, spec, table_of
from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.report.draft import mark_published_report
from dagster_project.warehouse.alerts import alert_changes
from dagster_project.warehouse.data_versions import CODE, TODAY, Materialization
from dagster_project.warehouse.database import private_database
from dagster_project.warehouse.publishing import publish


def publish_asset(upstream: Sequence[dg.AssetSpec]) -> dg.AssetsDefinition:
    tables = {one.key.to_user_string(): one for one in upstream if is_published(one.key.to_user_string())}
    data = [asset for asset, one in tables.items() if one.group_name == "marts"]
    audit = [*(asset for asset in tables if asset not in data), PAGE]
    audited = {
        read
        for one in upstream
        if one.group_name in ("ratings", "statistics")
        for read in one.metadata[READS]
    }
    description = (
        "`placebias.duckdb` and `report/`, as one consistent version. Until then, readers see the last."
    )
    if url := os.environ.get(REPORT_URL):
        description = f"[Open the report]({url}). {description}"

    @dg.multi_asset(
        name="published__warehouse",
        specs=[spec(WAREHOUSE, [*data, *audit], "publish", description, "duckdb")],
    )
    def warehouse(context: dg.AssetExecutionContext, workbench: Workbench) -> dg.MaterializeResult:
        with explained():
            result = _publish(workbench, context.run.run_id, data, audit, sorted(audited.intersection(data)))
            prune_runs(context.instance, workbench.study.refresh.keep_log_days)
        return result

    return warehouse


def _publish(
    run: Run, run_id: str, data: Sequence[str], audit: Sequence[str], audited: Sequence[str]
) -> dg.MaterializeResult:
    """`audited` are those assets of the `data` that the `audit` reads."""
    workspace, versions = run.workspace, run.versions
    if stale := versions.stale(data, ignoring=(CODE, TODAY)):
        raise InputError(
            f"Nothing was published: {', '.join(stale)} would be older than what they rest on. Launch "
            "`refresh_data`, or materialize them with all that is upstream."
        )
    has_audit = not versions.stale(audit, ignoring=(CODE, TODAY))
    chosen = [*data, *audit] if has_audit else data
    versions.forget([WAREHOUSE])
    publication = publish(
        workspace,
        run_id,
        [table_of(asset) for asset in chosen],
        digest([versions.version(asset) for asset in audited]),
        workspace.report_draft if has_audit else None,
        run.study.refresh.keep_versions,
    )
    mark_published_report(workspace, publication.stale_reason)
    shown: dict[str, Any] = {}
    if has_audit:
        with private_database(workspace) as connection:
            publication.warnings += alert_changes(workspace, connection)
            decisions = connection.execute("select sentence from results.decisions order by all").fetchall()
        shown["decision"] = "\n".join(sentence for (sentence,) in decisions)
        shown["report"] = dg.MetadataValue.path(workspace.report / "index.html")
    shown |= {"warehouse": dg.MetadataValue.path(workspace.warehouse), "tables": publication.tables}
    versions.record({WAREHOUSE: Materialization(files=[workspace.warehouse])}, {WAREHOUSE: chosen})
    for warning in publication.warnings:
        run.on_warning(warning)
    notes = {"stale": publication.stale_reason, "warnings": publication.warnings}
    return dg.MaterializeResult(
        metadata=shown | {name: note for name, note in notes.items() if note},
        data_version=dg.DataVersion(publication.version.name),
    )
