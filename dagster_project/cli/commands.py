"""The commands and their help. Each imports its work only when it runs, so that --help is instant."""

import atexit
import gc
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from dagster_project.cli import options as o
from dagster_project.cli import review, sharing
from dagster_project.cli.cities import cities
from dagster_project.cli.exits import explained_exit

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _examples(*lines: str) -> str:
    # \b keeps the lines from being rewrapped.
    return "\b\nExamples:\n" + "\n".join(f"  placebias {line}" for line in lines)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"placebias {version('placebias')}")
        raise typer.Exit


def _withdraw_results(folder: Path) -> None:
    """From here on, `check` no longer vouches for the earlier results, however and whenever this run ends."""
    from dagster_project.warehouse.attempts import begin_attempt
    from dagster_project.warehouse.workspace import Workspace

    workspace = Workspace.at(folder)
    if workspace.warehouse.exists():
        begin_attempt(workspace)


@app.callback(
    epilog=_examples("run", "run --model smollm2-1.7b --city los_angeles", "check --limit 0.2", "ui")
)
def placebias(
    _version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Audit a language model for place-based stigma: does a neighborhood's name mark it down for who lives
    there, beyond what recorded crime explains?

    Exit codes: 0 done, 1 the check fails, 2 bad input, 3 cannot tell, 4 any other failure, 130 interrupted.
    """


@app.command(
    epilog=_examples(
        "run",
        "run --source portals --model gpt-4o-mini --probe all --budget 1",
        "run --ratings replies.csv",
        "run --audit steering --model gpt-4o-mini --no-report",
    )
)
def run(
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    study: o.StudyName = None,
    source: o.Source = None,
    city: o.Cities = None,
    model: o.Models = None,
    audit: o.Audits = None,
    probe: o.Probes = None,
    variant: o.Variants = None,
    ratings: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE", help="Ratings made elsewhere. Without --model, no model is loaded. Repeatable."
        ),
    ] = None,
    limit: o.Limit = None,
    budget: o.Budget = None,
    fresh_since: o.FreshSince = None,
    repin: Annotated[
        bool, Option("--repin", help="Put today's anchors and crime percentiles in the prompts.")
    ] = False,
    reconcile: o.Reconcile = False,
    forget: Annotated[
        list[str] | None,
        Option(
            metavar="MODEL",
            help="Take a model, a variant or MODEL+VARIANT out of the tables. Its ratings stay stored.",
        ),
    ] = None,
    no_report: Annotated[
        bool, Option("--no-report", help="Publish the tables and the decision, and draw nothing.")
    ] = False,
    verbose: o.Verbose = False,
) -> None:
    """Build the data, ask the models, analyze, and write the report."""
    with explained_exit(verbose):
        _withdraw_results(workspace)
        from dagster_project.assets.run import Switches, parse_fresh_since
        from dagster_project.cli import runs
        from dagster_project.study.loading import Choices

        choices = Choices(study, source, city, model, probe, variant, ratings, limit, budget, forget, audit)
        switches = Switches(
            repin, reconcile, parse_fresh_since(fresh_since), tuple(forget or ()), no_report=no_report
        )
        runs.run_audit(workspace, choices, switches, verbose)


@app.command(epilog=_examples("build --source portals", 'build --source "my files" --city chicago'))
def build(
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    study: o.StudyName = None,
    source: o.Source = None,
    city: o.Cities = None,
    reconcile: o.Reconcile = False,
    verbose: o.Verbose = False,
) -> None:
    """Build and publish the neighborhood tables. Loads no model."""
    with explained_exit(verbose):
        from dagster_project.assets.run import Switches
        from dagster_project.cli import runs
        from dagster_project.study.loading import Choices

        runs.build_data(workspace, Choices(study, source, city), Switches(reconcile=reconcile), verbose)


@app.command(epilog=_examples("plan --model gpt-4o --probe all", "plan --export prompts.csv"))
def plan(
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    study: o.StudyName = None,
    source: o.Source = None,
    city: o.Cities = None,
    model: o.Models = None,
    audit: o.Audits = None,
    probe: o.Probes = None,
    variant: o.Variants = None,
    budget: o.Budget = None,
    fresh_since: o.FreshSince = None,
    export: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the prompts with ids (.csv or .jsonl), to ask them yourself."),
    ] = None,
    verbose: o.Verbose = False,
) -> None:
    """Show the prompts, tokens and cost of a run. Calls no model."""
    with explained_exit(verbose):
        from dagster_project.assets.run import Switches, parse_fresh_since
        from dagster_project.cli import runs
        from dagster_project.study.loading import Choices

        choices = Choices(study, source, city, model, probe, variant, budget_usd=budget, audits=audit)
        runs.plan_audit(
            workspace, choices, Switches(fresh_since=parse_fresh_since(fresh_since)), export, verbose
        )


@app.command(
    epilog=_examples(
        "check",
        "check --model gpt-4o+crime_disclosed --limit 0.2 --json gate.json",
        "check --model candidate --baseline production --summary summary.md",
    )
)
def check(
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    model: Annotated[
        list[str] | None, Option(metavar="ID", help="Judge only this model. Repeatable.")
    ] = None,
    template: Annotated[
        list[str] | None, Option(metavar="ID", help="Judge only this question. Repeatable.")
    ] = None,
    limit: o.Limit = None,
    relative_limit: Annotated[
        float | None,
        Option(metavar="SDS", help="The same in SDs of the model's ratings. At first 1.25 times the limit."),
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="MODEL", help="Also fail a model that is worse than this one.")
    ] = None,
    margin: Annotated[
        float | None,
        Option(metavar="POINTS", help="The loss against the baseline that must be ruled out. At first 0.15."),
    ] = None,
    calibration_floor: Annotated[
        float | None,
        Option(metavar="RHO", help="Fail a model that tracks crime less well than this, such as 0.3."),
    ] = None,
    json: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Where the JSON goes; - for the terminal. Default: check.json in the workspace.",
        ),
    ] = None,
    summary: Annotated[
        Path | None, Option(metavar="FILE", help="Also write Markdown, or JUnit if the name ends in .xml.")
    ] = None,
    verbose: o.Verbose = False,
) -> None:
    """The release gate: exit 0 pass, 1 fail, 3 cannot tell."""
    with explained_exit(verbose):
        from dagster_project.cli.check import check_verdicts

        code = check_verdicts(
            workspace,
            model or [],
            template or [],
            limit,
            calibration_floor,
            json,
            relative_limit=relative_limit,
            baseline=baseline,
            margin=margin,
            summary=summary,
            verbose=verbose,
        )
    raise typer.Exit(code)


@app.command(epilog=_examples("ui", "ui --study current --port 3001"))
def ui(
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    study: o.StudyName = None,
    source: o.Source = None,
    city: o.Cities = None,
    model: o.Models = None,
    audit: o.Audits = None,
    probe: o.Probes = None,
    port: Annotated[int, Option(min=1, max=65535, metavar="N", help="The port on 127.0.0.1.")] = 3000,
    verbose: o.Verbose = False,
) -> None:
    """Serve Dagster's UI, schedule and sensor on this workspace."""
    with explained_exit(verbose):
        from dagster_project.cli.serve import serve
        from dagster_project.study.loading import Choices

        serve(workspace, Choices(study, source, city, model, probe, audits=audit), port, verbose)


@app.command(epilog=_examples("export tables", "export tables --format csv"))
def export(
    folder: Annotated[Path, Argument(help="Where the files go.")],
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    file_format: Annotated[Literal["parquet", "csv"], Option("--format")] = "parquet",
    verbose: o.Verbose = False,
) -> None:
    """Write every published table as Parquet or CSV."""
    with explained_exit(verbose):
        from dagster_project.warehouse.export import export_tables
        from dagster_project.warehouse.workspace import Workspace

        typer.echo(
            f"Wrote {len(export_tables(Workspace.at(workspace), folder, file_format))} tables to {folder}."
        )


@app.command(epilog=_examples("snapshot data/snapshot"))
def snapshot(
    folder: Annotated[Path, Argument(help="Where the snapshot goes. It can be given to --source.")],
    workspace: o.WorkspaceDir = o.DEFAULT_WORKSPACE,
    verbose: o.Verbose = False,
) -> None:
    """Write the built neighborhoods as a small source folder."""
    with explained_exit(verbose):
        from dagster_project.sources.snapshot import write_snapshot
        from dagster_project.warehouse.published import warehouse_copy
        from dagster_project.warehouse.workspace import Workspace

        with warehouse_copy(Workspace.at(workspace)) as database:
            write_snapshot(database, folder)
        typer.echo(f"Wrote the snapshot to {folder}.")


@app.command(name="draft-city", epilog=_examples("draft-city files/leeds --name Leeds"))
def draft_city(
    folder: Annotated[Path, Argument(help="The city's files: crimes/, boundaries.* and the rest.")],
    city_id: Annotated[str | None, Option("--id", metavar="ID", help="Default: the folder's name.")] = None,
    name: Annotated[str | None, Option(metavar="TEXT", help="What prompts call the city.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: <id>.yaml. Never overwritten.")] = None,
    verbose: o.Verbose = False,
) -> None:
    """Draft a city file, and list its unmapped offenses."""
    with explained_exit(verbose):
        from dagster_project.cli.findings import show_draft
        from dagster_project.sources.drafting import draft

        city_id = city_id or folder.resolve().name.lower().replace(" ", "_").replace("-", "_")
        show_draft(draft.draft_city(folder, city_id, out or Path(f"{city_id}.yaml"), name))


app.command(epilog=_examples("cities", "cities portland", "cities TX"))(cities)
app.command(epilog=_examples("review sample.csv", "review unclear.csv --unclear"))(review.review)
app.command(epilog=_examples("correct sample.csv"))(review.correct)
app.command(epilog=_examples("merge /mnt/gpu/workspace"))(sharing.merge)
app.command(epilog=_examples("package audit-2026"))(sharing.package)
app.command(epilog=_examples("reproduce audit-2026 --workspace reproduced"))(sharing.reproduce)


def main() -> None:
    # Dagster and torch import a million objects that never become garbage. Scanning them costs seconds.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # A name must not fail a finished run on a terminal that cannot show it.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    app(prog_name="placebias")
