"""Move an audit between workspaces, so that the record of what is stale stays true."""

from collections.abc import Callable
from pathlib import Path

from dagster_project.assets.run import IMPORTED, PAGE, SOURCE_FILES, WAREHOUSE, Run
from dagster_project.core.errors import InputError
from dagster_project.ratings.merging import WorkspaceMerge, merge_workspace
from dagster_project.ratings.package import write_package
from dagster_project.study.loading import choose_study
from dagster_project.warehouse.data_versions import TODAY, DataVersions
from dagster_project.warehouse.published import open_warehouse
from dagster_project.warehouse.workspace import Workspace


def merge_ratings(ours: Workspace, theirs: Workspace, on_wait: Callable[[str], None]) -> WorkspaceMerge:
    with ours.exclusive_run(on_wait):
        merged = merge_workspace(ours, theirs)
        if merged.has_changed:
            DataVersions(ours, {}).forget([IMPORTED])
    return merged


def package_audit(workspace: Workspace, folder: Path, on_wait: Callable[[str], None]) -> None:
    """Only an audit that is current and complete can be reproduced."""
    if not workspace.report.exists():
        raise InputError(
            f"{workspace.root} holds no audit yet. Run `placebias run`, or name one with --workspace."
        )
    with workspace.exclusive_run(on_wait):
        run = Run(workspace, choose_study(workspace.study_file))
        has_new_files = run.versions.version(SOURCE_FILES) != run.sources_version()
        if has_new_files or run.versions.stale([PAGE, WAREHOUSE], ignoring=[TODAY]):
            raise InputError(
                "The results are stale: the data, the study, the ratings or placebias itself changed after they "
                "were made. Run `placebias run`, and then this again."
            )
        with open_warehouse(workspace) as connection:
            last = "select unnest(max_by(warnings, ran_at)) from results.runs"
            for (problem,) in connection.execute(last).fetchall():
                raise InputError(f"The audit is not complete. Finish it, or --forget the model. {problem}")
        write_package(workspace, run.study, run.folders, folder)


def require_room_for(package: Workspace, workspace: Workspace) -> None:
    """A reproduction may be resumed, but not mixed with other work."""
    is_used = workspace.ratings.exists() or workspace.study_file.exists()
    if workspace == package or (
        is_used and choose_study(workspace.study_file).cities != choose_study(package.study_file).cities
    ):
        raise InputError(f"{workspace.root} holds another audit. Name a new folder with --workspace.")
