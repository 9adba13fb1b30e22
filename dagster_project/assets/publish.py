"""The published warehouse: the marts and the results, swapped in for the old ones before any figure is drawn."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import dagster as dg

from dagster_project.assets import currency, outcome
from dagster_project.assets.instance import prune_runs
from dagster_project.assets.keys import (
    ATTEMPT,
    ELICITED,
    IMPORTED,
    OBSERVED,
    PAGE,
    PUBLISHED_DATA,
    SOURCE_FILES,
    WAREHOUSE,
)
from dagster_project.assets.launchpad import for_the_ui
from dagster_project.assets.run import Run
from dagster_project.assets.steps import (
    READS,
    Results,
    Workbench,
    explained,
    is_published,
    require_current,
    spec,
    table_of,
)
from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.report.draft import mark_report_replaced, mark_report_stale
from dagster_project.warehouse.alerts import alert_changes
from dagster_project.warehouse.data_versions import Materialization, code_version
from dagster_project.warehouse.database import private_database
from dagster_project.warehouse.published import read_receipt
from dagster_project.warehouse.publishing import Publication, publish

_DESCRIPTION = (
    "`placebias.duckdb`: the marts and the results as one consistent version, with a record of the study and the "
    "source files that they were made from. Until it is materialized, readers see the last version."
)


def publish_asset(upstream: Sequence[dg.AssetSpec]) -> dg.AssetsDefinition:
    tables = {one.key.to_user_string(): one for one in upstream if is_published(one.key.to_user_string())}
    data = [asset for asset, one in tables.items() if one.group_name == "marts"]
    audit = [asset for asset in tables if asset not in data]
    auditing = [one for one in upstream if one.group_name in ("ratings", "statistics")]
    audited = sorted({read for one in auditing for read in one.metadata[READS]}.intersection(data))

    @dg.multi_asset(
        name="published__warehouse",
        specs=[spec(WAREHOUSE, [*tables, *OBSERVED], "publish", outcome.with_link(_DESCRIPTION), "duckdb")],
    )
    def warehouse(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
        run = workbench
        with explained():
            if WAREHOUSE not in run.versions.remade:
                _publish(run, context.run.run_id, data, audit if run.publishes_audit else [], audited)
                prune_runs(context.instance, run.study.refresh.keep_log_days)
            made = run.versions.made(PUBLISHED_DATA)
            shown = outcome.of_the_audit(run) if run.publishes_audit else {}
        yield dg.MaterializeResult(
            metadata=shown | {"warehouse": dg.MetadataValue.path(run.workspace.warehouse), **made.metadata},
            data_version=dg.DataVersion(made.version or ""),
        )
        if run.publishes_audit and PAGE not in run.requested:
            outcome.fail_if_incomplete(run)

    return warehouse


def _publish(
    run: Run, run_id: str, data: Sequence[str], audit: Sequence[str], audited: Sequence[str]
) -> None:
    """`audited` are those assets of the `data` that an audit reads. Without an `audit`, the last one is kept."""
    workspace, versions = run.workspace, run.versions
    require_current(run, [*data, *audit], "Nothing was published")
    basis = basis_of(run) if audit else None
    run.before_publishing()
    versions.forget([PUBLISHED_DATA, WAREHOUSE])
    if audit:
        mark_report_replaced(workspace)
    publication = publish(
        workspace,
        run_id,
        [table_of(asset) for asset in (*data, *audit)],
        digest([versions.version(asset) for asset in audited]),
        basis,
        run.study.refresh.keep_versions,
    )
    if audit:
        with private_database(workspace) as connection:
            publication.warnings += alert_changes(workspace, connection)
    else:
        mark_report_stale(workspace, publication.stale_reason)
    for warning in publication.warnings:
        run.on_warning(warning)
    _record(run, publication, data, audit)


def _record(run: Run, publication: Publication, data: Sequence[str], audit: Sequence[str]) -> None:
    workspace, versions = run.workspace, run.versions
    basis = read_receipt(workspace).basis
    doubts = currency.why_not_current(workspace) if basis and not audit else []
    notes = {
        "tables": publication.tables,
        "stale": for_the_ui(" ".join(doubts)),
        "warnings": [for_the_ui(warning) for warning in publication.warnings],
    }
    # A refresh that changes nothing keeps the version, and so leaves the report in sync.
    version = digest([versions.version(asset) for asset in data], basis, doubts)
    published = Materialization(
        version, {name: note for name, note in notes.items() if note}, [workspace.warehouse]
    )
    versions.record({PUBLISHED_DATA: published}, {PUBLISHED_DATA: data})
    if audit:
        versions.record({WAREHOUSE: published}, {WAREHOUSE: [*data, *audit, *OBSERVED]})


def basis_of(run: Run) -> dict[str, Any]:
    """Call this once every asset is known to be current."""
    stamp, content = run.versions.version(SOURCE_FILES), None
    with suppress(InputError):
        if currency.source_stamp(run.folders) == stamp:
            content = currency.source_content(run.folders, currency.published_basis(run.workspace))
    basis = currency.Basis(
        attempt=run.versions.version(ATTEMPT),
        code=code_version(),
        today=run.today,
        study=run.kept_study_digest,
        own_data=currency.own_data(run.study, run.kept_study or run.study),
        cities=currency.cities_digest(run.folders),
        source_stamp=stamp,
        source_content=content,
        imported_files=run.versions.made(IMPORTED).metadata["files"],
        replies=run.versions.made(ELICITED).metadata["replies"],
    )
    return basis.model_dump(mode="json")
