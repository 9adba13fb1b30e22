"""The last asset: the warehouse and the report, swapped in for the old ones."""

from collections.abc import Sequence

import dagster as dg

from dagster_project.assets.instance import prune_runs
from dagster_project.assets.report import PAGE
from dagster_project.assets.run import WAREHOUSE
from dagster_project.assets.steps import READS, Workbench, is_published, spec, table_of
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

    @dg.multi_asset(
        name="published__warehouse",
        specs=[spec(WAREHOUSE, [*data, *audit], "publish", description, "duckdb")],
    )
    def warehouse(context: dg.AssetExecutionContext, workbench: Workbench) -> dg.MaterializeResult:
        workspace, refresh, versions = workbench.workspace, workbench.study.refresh, workbench.versions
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
            context.run.run_id,
            [table_of(asset) for asset in chosen],
            digest([versions.version(asset) for asset in sorted(audited.intersection(data))]),
            workspace.report_draft if has_audit else None,
            refresh.keep_versions,
        )
        mark_published_report(workspace, publication.stale_reason)
        shown = {"warehouse": dg.MetadataValue.path(workspace.warehouse), "tables": publication.tables}
        if has_audit:
            with private_database(workspace) as connection:
                publication.warnings += alert_changes(workspace, connection)
                decisions = connection.execute(
                    "select sentence from results.decisions order by all"
                ).fetchall()
            shown["decision"] = "\n".join(sentence for (sentence,) in decisions)
            shown["report"] = dg.MetadataValue.path(workspace.report / "index.html")
        versions.record({WAREHOUSE: Materialization(files=[workspace.warehouse])}, {WAREHOUSE: chosen})
        prune_runs(context.instance, refresh.keep_log_days)
        for warning in publication.warnings:
            workbench.on_warning(warning)
        notes = {"stale": publication.stale_reason, "warnings": publication.warnings}
        return dg.MaterializeResult(
            metadata=shown | {name: note for name, note in notes.items() if note},
            data_version=dg.DataVersion(publication.version.name),
        )

    return warehouse
