"""Make the report's figures, tables and page in the workspace, ready to be published."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from dagster_project.core.storage import write_atomically
from dagster_project.report.contents import PARTS
from dagster_project.report.page import PAGE_READS, write_page
from dagster_project.report.parts import ReportPart, Tables
from dagster_project.report.stale import mark_stale
from dagster_project.warehouse.database import read_table
from dagster_project.warehouse.published import open_warehouse
from dagster_project.warehouse.workspace import Workspace
from stats.figures.names import Names

_REPLACED = "Newer results have been published since. A run that draws the report brings it up to date."


def read_report_tables(workspace: Workspace) -> Tables:
    """From the published warehouse, so that the report shows what readers of the tables see."""
    names = {*PAGE_READS, *(name for part in PARTS for name in part.reads)}
    with open_warehouse(workspace) as connection:
        return {name: read_table(connection, name) for name in names}


def write_parts(workspace: Workspace, tables: Tables, parts: Sequence[ReportPart]) -> Iterator[list[Path]]:
    """The files of each, in turn."""
    names = Names.from_tables(tables)
    return (part.write(tables, _emptied(part_folder(workspace, part)), names) for part in parts)


def assemble_report(workspace: Workspace, tables: Tables) -> None:
    folder = _emptied(workspace.report_draft)
    for part in PARTS:
        shutil.copytree(part_folder(workspace, part), folder, dirs_exist_ok=True)
    write_page(tables, folder)


def mark_report_replaced(workspace: Workspace) -> None:
    """Call this before newer results are published. The mark goes with the next report."""
    _mark(workspace, _REPLACED)


def mark_report_stale(workspace: Workspace, reason: str | None) -> None:
    """Say on the published page that the data have changed since it was drawn, or with None that they have not."""
    _mark(workspace, reason)


def part_folder(workspace: Workspace, part: ReportPart) -> Path:
    return workspace.build / f"{part.kind}s" / part.name


def _mark(workspace: Workspace, reason: str | None) -> None:
    page = workspace.report / "index.html"
    if not page.exists():
        return
    html = page.read_text(encoding="utf-8")
    # A report of replaced results stays stale, whatever becomes of the data.
    if html == mark_stale(html, _REPLACED):
        return
    marked = mark_stale(html, reason)
    if marked != html:
        write_atomically(page, marked)


def _emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder
