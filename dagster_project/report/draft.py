"""Make the report's figures, tables and page in the workspace, ready to be published."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from dagster_project.core.errors import InputError
from dagster_project.core.storage import write_atomically
from dagster_project.report.contents import PARTS
from dagster_project.report.page import PAGE_READS, write_page
from dagster_project.report.parts import ReportPart
from dagster_project.report.stale import mark_stale
from dagster_project.warehouse.database import read_tables
from dagster_project.warehouse.workspace import Workspace
from stats.figures.names import Names


def write_parts(workspace: Workspace, parts: Sequence[ReportPart]) -> Iterator[list[Path]]:
    """The files of each, in turn."""
    tables = read_tables(workspace, {name for part in parts for name in part.reads})
    names = Names.from_tables(tables)
    return (part.write(tables, _emptied(_folder(workspace, part)), names) for part in parts)


def assemble_report(workspace: Workspace) -> Path:
    folder = _emptied(workspace.report_draft)
    for part in PARTS:
        if not _folder(workspace, part).is_dir():
            raise InputError(f"The {part.kind} {part.name} is not made yet. Materialize the assets upstream.")
        shutil.copytree(_folder(workspace, part), folder, dirs_exist_ok=True)
    write_page(read_tables(workspace, PAGE_READS), folder)
    return folder / "index.html"


def mark_published_report(workspace: Workspace, stale_reason: str | None) -> None:
    page = workspace.report / "index.html"
    if (
        page.exists()
        and (marked := mark_stale(html := page.read_text(encoding="utf-8"), stale_reason)) != html
    ):
        write_atomically(page, marked)


def _folder(workspace: Workspace, part: ReportPart) -> Path:
    return workspace.build / f"{part.kind}s" / part.name


def _emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder
