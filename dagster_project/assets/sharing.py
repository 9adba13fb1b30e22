"""Move an audit between workspaces, under the run lock."""

from collections.abc import Callable
from pathlib import Path

from dagster_project.assets.currency import audited_study, why_not_current
from dagster_project.core.errors import InputError
from dagster_project.ratings.merging import WorkspaceMerge, merge_workspace
from dagster_project.ratings.package import write_package
from dagster_project.study.loading import choose_study, cities_with_folders
from dagster_project.warehouse.attempts import note_merge
from dagster_project.warehouse.published import RUNS_TABLE, open_warehouse, read_receipt
from dagster_project.warehouse.workspace import Workspace


def merge_ratings(ours: Workspace, theirs: Workspace, on_wait: Callable[[str], None]) -> WorkspaceMerge:
    with ours.exclusive_run(on_wait):
        merged = merge_workspace(ours, theirs)
        if merged.has_changed:
            note_merge(ours)
    return merged


def package_audit(workspace: Workspace, folder: Path, on_wait: Callable[[str], None]) -> None:
    """Only an audit that is current and complete can be reproduced."""
    if RUNS_TABLE not in read_receipt(workspace).tables:
        raise InputError(
            f"{workspace.root} holds no audit yet. Run `placebias run`, or name one with --workspace."
        )
    with workspace.exclusive_run(on_wait):
        if reasons := why_not_current(workspace):
            raise InputError(f"The results are stale. {' '.join(reasons)}")
        with open_warehouse(workspace) as connection:
            last = "select unnest(max_by(warnings, ran_at)) from results.runs"
            for (problem,) in connection.execute(last).fetchall():
                raise InputError(f"The audit is not complete. Finish it, or --forget the model. {problem}")
        study = audited_study(workspace)
        write_package(workspace, study, cities_with_folders(study, workspace.downloads), folder)


def require_room_for(package: Workspace, workspace: Workspace) -> None:
    """A reproduction may be resumed, but not mixed with other work."""
    is_used = workspace.ratings.exists() or workspace.study_file.exists()
    if workspace == package or (
        is_used and choose_study(workspace.study_file).cities != choose_study(package.study_file).cities
    ):
        raise InputError(f"{workspace.root} holds another audit. Name a new folder with --workspace.")
