"""The commands that move an audit between machines: merge, package and reproduce."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from dagster_project.cli import options as o
from dagster_project.cli.exits import explained_exit
from dagster_project.core.errors import ServiceError

SHOWN_CONFLICTS = 10


def merge(
    other: Annotated[Path, Argument(help="The other workspace. It is only read.")],
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    verbose: o.Verbose = False,
) -> None:
    """Take in another workspace's ratings. Overwrites nothing."""
    with explained_exit(verbose):
        from dagster_project.assets.sharing import merge_ratings
        from dagster_project.cli.findings import say
        from dagster_project.warehouse.workspace import Workspace

        merged = merge_ratings(Workspace.at(workspace), Workspace.at(other), say)
        say(f"Took in {merged.added:,} ratings and replies; {merged.already_here:,} were here already.")
        if merged.new_models:
            say(f"New here: {', '.join(merged.new_models)}.")
        if merged.took_study:
            say("This workspace had no study, so it took the other's, with no model to ask.")
        if merged.conflicts:
            say(f"Conflicts, in which this workspace keeps its own: {len(merged.conflicts):,}")
        for conflict in merged.conflicts[: None if verbose else SHOWN_CONFLICTS]:
            say(conflict, "- ")
        if len(merged.conflicts) > SHOWN_CONFLICTS and not verbose:
            say("--verbose lists them all.")
        if merged.has_changed:
            say("`placebias run` brings them into the tables.")


def package(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    verbose: o.Verbose = False,
) -> None:
    """Write all that others need to reproduce the audit."""
    with explained_exit(verbose):
        from dagster_project.assets.sharing import package_audit
        from dagster_project.cli.findings import say
        from dagster_project.warehouse.workspace import Workspace

        package_audit(Workspace.at(workspace), folder.resolve(), say)
        say(f"Wrote the package to {folder}. It holds your prompts, the replies and the source files.")


def reproduce(
    folder: Annotated[Path, Argument(help="What `placebias package` wrote. It is only read.")],
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    verbose: o.Verbose = False,
) -> None:
    """Make a package's tables again, and compare. Loads no model."""
    with explained_exit(verbose):
        from dagster_project.assets.launch import run_job
        from dagster_project.assets.run import Run
        from dagster_project.assets.sharing import require_room_for
        from dagster_project.cli.findings import say
        from dagster_project.cli.progress import Display
        from dagster_project.ratings.merging import merge_workspace
        from dagster_project.ratings.package import compare_tables, read_package
        from dagster_project.study.loading import choose_study
        from dagster_project.warehouse.attempts import begin_attempt
        from dagster_project.warehouse.workspace import Workspace

        ours, theirs = Workspace.at(workspace), Workspace.at(folder)
        manifest = read_package(theirs.root)
        require_room_for(theirs, ours)
        with Display(bars=not verbose) as display, ours.exclusive_run(display.warn):
            merge_workspace(ours, theirs)
            run = Run(
                ours,
                choose_study(ours.study_file),
                command=f"placebias reproduce {folder}",
                on_progress=display.advance,
                on_warning=display.warn,
                today=manifest.today,
                attempt=begin_attempt(ours),
            )
            run_job("run_audit", run, verbose=verbose)
        compared = compare_tables(ours, theirs.root)
        if differences := {table: how for table, how in compared.items() if how}:
            for table, how in differences.items():
                say(f"{table}: {how}", "- ")
            versions = "; ".join(manifest.version_differences()) or "the same"
            raise ServiceError(
                f"{len(differences)} of {len(compared)} tables differ from the package's. Versions: {versions}."
            )
        say(f"All {len(compared)} tables are the same as the package's. Report: {ours.report / 'index.html'}")
