"""Make the report's figures, tables and page in the workspace, ready to be published."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest, file_sha256
from dagster_project.report import PAGE_READS, PARTS, Part, write_page
from dagster_project.warehouse.database import read_tables
from dagster_project.warehouse.workspace import Workspace
from dagster_project.workbench import Workbench


def write_parts(bench: Workbench, parts: Sequence[Part]) -> Iterator[tuple[Part, list[Path]]]:
    tables = read_tables(bench.workspace, {name for part in parts for name in part.reads})
    for done, part in enumerate(parts, start=1):
        files = part.write(tables, _emptied(_folder(bench.workspace, part)))
        bench.on_progress("Figures and tables", done, len(parts))
        yield part, files


def assemble_report(workspace: Workspace) -> Path:
    """The draft appears whole or not at all, since it marks the audit as finished."""
    folder = _emptied(workspace.build / "report-in-progress")
    for part in PARTS:
        if not _folder(workspace, part).is_dir():
            raise InputError(f"The {part.kind} {part.name} is not made yet. Materialize the assets upstream.")
        shutil.copytree(_folder(workspace, part), folder, dirs_exist_ok=True)
    write_page(read_tables(workspace, PAGE_READS), folder)
    discard_report_draft(workspace)
    return folder.rename(workspace.report_draft) / "index.html"


def discard_report_draft(workspace: Workspace) -> None:
    if workspace.report_draft.exists():
        shutil.rmtree(workspace.report_draft)


def content_version(files: Sequence[Path]) -> str:
    return digest(*map(file_sha256, sorted(files)))


def _folder(workspace: Workspace, part: Part) -> Path:
    return workspace.build / f"{part.kind}s" / part.name


def _emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder
