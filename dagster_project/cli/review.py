"""The commands that check the reader on your own replies: review and correct."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from dagster_project.cli import options as o
from dagster_project.cli.exits import explained_exit
from dagster_project.core.errors import InputError

if TYPE_CHECKING:
    from dagster_project.study.schema import Study
    from dagster_project.warehouse.workspace import Workspace

SAMPLE_SIZE = 50


def review(
    file: Annotated[Path, Argument(help="A new .csv file.")],
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    model: Annotated[
        list[str] | None, Option(metavar="ID", help="Only this model's replies. Repeatable.")
    ] = None,
    size: Annotated[
        int | None,
        Option(min=1, metavar="N", help=f"How many. Default: {SAMPLE_SIZE}, or all with --unclear."),
    ] = None,
    unclear: Annotated[
        bool, Option("--unclear", help="Only the replies that no reader could settle.")
    ] = False,
    verbose: o.Verbose = False,
) -> None:
    """Write a random sample of replies with their readings."""
    with explained_exit(verbose):
        from dagster_project.cli.findings import say
        from dagster_project.ratings.review import export_sample, load_review

        ours, study = _audited(workspace)
        with ours.exclusive_run(say):
            replies = load_review(ours, study, model or ())
        written, total = export_sample(
            replies, file, size or (None if unclear else SAMPLE_SIZE), unclear_only=unclear
        )
        say(
            f"Wrote {written:,} of {total:,} distinct replies to {file}. Edit each reading that is wrong or unclear, "
            "and give the file to `placebias correct`."
        )


def correct(
    file: Annotated[Path, Argument(help="What `placebias review` wrote, with your edits.")],
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    verbose: o.Verbose = False,
) -> None:
    """Store your corrections of a sample's readings."""
    with explained_exit(verbose):
        from dagster_project.cli.findings import say
        from dagster_project.ratings.review import import_corrections, load_review

        ours, study = _audited(workspace)
        with ours.exclusive_run(say):
            corrected, total = import_corrections(ours, load_review(ours, study), file)
        say(f"You corrected {corrected:,} of the {total:,} readings in {file}.")
        if corrected:
            say(
                "Your readings now stand wherever the same words are given. `placebias run` updates the results."
            )


def _audited(folder: Path) -> tuple["Workspace", "Study"]:
    from dagster_project.study.loading import choose_study
    from dagster_project.warehouse.workspace import Workspace

    workspace = Workspace.at(folder)
    if not (workspace.ratings.exists() and workspace.study_file.exists()):
        raise InputError(
            f"{workspace.root} holds no replies yet. Run `placebias run`, or name one with --workspace."
        )
    return workspace, choose_study(workspace.study_file)
