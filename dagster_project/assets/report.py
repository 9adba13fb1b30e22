"""The report's figures and tables, one asset each, and the page made of them."""

import base64
from collections.abc import Sequence
from pathlib import Path

import dagster as dg

from dagster_project.assets.run import PAGE, Run
from dagster_project.assets.steps import Results, Workbench, asset_of, materialize, single, spec
from dagster_project.core.hashing import file_sha256
from dagster_project.report.contents import PARTS
from dagster_project.report.draft import assemble_report, write_parts
from dagster_project.report.page import PAGE_READS
from dagster_project.warehouse.data_versions import Materialization

MAX_PREVIEW_BYTES = 400_000
_PARTS = {f"{part.kind}s/{part.name}": part for part in PARTS}
_KINDS = {"figure": "matplotlib", "table": "csv"}


@dg.multi_asset(
    specs=[
        spec(asset, map(asset_of, part.reads), f"{part.kind}s", part.description, _KINDS[part.kind])
        for asset, part in _PARTS.items()
    ],
    can_subset=True,
)
def figures_and_tables(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
    def make(due: Sequence[str]) -> dict[str, Materialization]:
        made = {}
        for asset, files in zip(
            due, write_parts(workbench.workspace, [_PARTS[asset] for asset in due]), strict=True
        ):
            made[asset] = Materialization(
                file_sha256(*sorted(files)), {"files": [file.name for file in files]}, files
            )
            workbench.on_progress("Figures and tables", len(made), len(due))
        return made

    yield from materialize(context, workbench, make, preview=_previews)


@single(
    spec(
        PAGE,
        [*_PARTS, *map(asset_of, PAGE_READS)],
        "publish",
        "The self-contained HTML report. It goes live together with the warehouse.",
        "python",
    ),
    always=False,
)
def page(run: Run, _run_id: str) -> Materialization:
    path = assemble_report(run.workspace)
    return Materialization(file_sha256(path), {"megabytes": round(path.stat().st_size / 1e6, 2)}, [path])


def _previews(run: Run, assets: Sequence[str]) -> dict[str, dg.MarkdownMetadataValue]:
    return {asset: dg.MetadataValue.md(_preview(run.versions.made(asset).files)) for asset in assets}


def _preview(files: Sequence[Path]) -> str:
    for file in files:
        if file.suffix == ".png" and file.stat().st_size <= MAX_PREVIEW_BYTES:
            return f"![{file.stem}](data:image/png;base64,{base64.b64encode(file.read_bytes()).decode()})"
        if file.suffix == ".md" and file.stat().st_size <= MAX_PREVIEW_BYTES:
            return file.read_text(encoding="utf-8")
    return "Too large to show here." if files else "This run has nothing to show here."


report_assets = [figures_and_tables, page]
