"""The last asset: the report, drawn from the published warehouse."""

from collections.abc import Sequence

import dagster as dg

from dagster_project.assets import outcome
from dagster_project.assets.keys import PAGE, WAREHOUSE
from dagster_project.assets.run import Run
from dagster_project.assets.steps import Results, Workbench, asset_of, materialize, spec
from dagster_project.core.hashing import file_sha256
from dagster_project.report.contents import PARTS
from dagster_project.report.draft import assemble_report, part_folder, read_report_tables, write_parts
from dagster_project.warehouse.data_versions import Materialization
from dagster_project.warehouse.publishing import publish_report

_DESCRIPTION = (
    "`report/`: the HTML page with its figures and tables. The decision is published before it is drawn."
)


def page_asset() -> dg.AssetsDefinition:
    @dg.multi_asset(
        name="report__page",
        specs=[spec(PAGE, [WAREHOUSE], "publish", outcome.with_link(_DESCRIPTION), "matplotlib")],
    )
    def page(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
        def make(_due: Sequence[str]) -> dict[str, Materialization]:
            return {PAGE: _make_report(workbench, context.run.run_id)}

        if workbench.switches.no_report:
            context.log.info("No report is drawn, since `no_report` is set.")
        else:
            yield from materialize(
                context, workbench, make, show=lambda run, _: {PAGE: outcome.of_the_audit(run)}
            )
        outcome.fail_if_incomplete(workbench)

    return page


def _make_report(run: Run, run_id: str) -> Materialization:
    """A figure or table has a version of its own, and is made again only if a table that it shows has changed."""
    workspace, tables = run.workspace, read_report_tables(run.workspace)
    parts = {f"{part.kind}s/{part.name}": part for part in PARTS}
    never_made = [name for name, part in parts.items() if not part_folder(workspace, part).is_dir()]
    due = list(dict.fromkeys([*never_made, *run.versions.stale(parts)]))
    run.versions.forget(due)
    made = {}
    for name, files in zip(due, write_parts(workspace, tables, [parts[name] for name in due]), strict=True):
        made[name] = Materialization(files=files)
        run.on_progress("Figures and tables", len(made), len(due))
    run.versions.record(made, {name: [asset_of(table) for table in parts[name].reads] for name in due})
    assemble_report(workspace, tables)
    publish_report(workspace, run_id, run.study.refresh.keep_versions)
    path = workspace.report / "index.html"
    metadata = {"file": str(path), "megabytes": round(path.stat().st_size / 1e6, 2), "parts_made": len(due)}
    return Materialization(file_sha256(path), metadata, [path])
