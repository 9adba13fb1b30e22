"""The commands that run the graph: build, plan and run."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dagster_project.alerts import alert_failure
from dagster_project.cli import findings, last_build
from dagster_project.cli.exits import explain
from dagster_project.cli.progress import Display
from dagster_project.core.errors import InputError, ServiceError
from dagster_project.ratings.asking import last_asking, plan_study
from dagster_project.ratings.exchange import check_export_path, export_prompts
from dagster_project.study.loading import Choices, choose_study, save_study
from dagster_project.warehouse.report_draft import discard_report_draft
from dagster_project.warehouse.workspace import Workspace
from dagster_project.workbench import Switches, Workbench


def choices(
    study: str | None,
    source: str | None,
    cities: list[str] | None,
    models: list[str] | None = None,
    probes: list[str] | None = None,
    variants: list[str] | None = None,
    ratings: list[Path] | None = None,
    limit: float | None = None,
    budget: float | None = None,
) -> Choices:
    return Choices(
        study=study,
        source=source,
        cities=tuple(cities or ()),
        models=tuple(models or ()),
        probes=tuple(probes or ()),
        variants=tuple(variants or ()),
        ratings=tuple(ratings or ()),
        limit=limit,
        budget_usd=budget,
    )


def build_data(folder: Path, chosen: Choices, switches: Switches, verbose: bool) -> None:
    with _workbench(folder, chosen, switches, verbose) as bench:
        _run_job("refresh_data", bench, verbose, unless_built=True)
    findings.show_data(bench.workspace)


def plan_audit(folder: Path, chosen: Choices, switches: Switches, export: Path | None, verbose: bool) -> None:
    if export:
        check_export_path(export)
    with _workbench(folder, chosen, switches, verbose) as bench:
        _run_job("refresh_data", bench, verbose, unless_built=True)
        plans = plan_study(bench)
        exported = export_prompts(bench, export) if export else 0
    findings.show_plan(bench.study, plans)
    if export:
        findings.say(
            f"Wrote {exported:,} prompts to {export}. Fill in `model` and `reply`, and give it to `run --ratings`."
        )


def run_audit(folder: Path, chosen: Choices, switches: Switches, verbose: bool) -> None:
    with _workbench(folder, chosen, switches, verbose) as bench:
        _run_job("run_audit", bench, verbose)
        asking = last_asking(bench.workspace)
    findings.show_findings(bench.workspace)
    if asking.problems:
        kind = InputError if asking.problems == asking.setup_errors else ServiceError
        raise kind(f"The audit is not complete. {' '.join(asking.problems)}")


@contextmanager
def _workbench(folder: Path, chosen: Choices, switches: Switches, verbose: bool) -> Iterator[Workbench]:
    """The study is kept only once it has run, so that a bad option changes nothing."""
    workspace = Workspace.at(folder)
    checked_workbench(workspace, chosen, switches)
    with Display(bars=not verbose) as display, workspace.exclusive_run(display.warn):
        # Chosen again, since a run that this one waited for may have changed the study.
        bench = replace(
            checked_workbench(workspace, chosen, switches),
            command=shlex.join(["placebias", *sys.argv[1:]]),
            on_progress=display.advance,
            on_warning=display.warn,
        )
        yield bench
        save_study(workspace, bench.study)


def checked_workbench(workspace: Workspace, chosen: Choices, switches: Switches) -> Workbench:
    """Refuse what can be seen to be wrong before Dagster is even imported."""
    study = choose_study(workspace, chosen, switches.forget)
    for path in (*study.ratings, study.prominence_file):
        if path and not path.is_file():
            raise InputError(f"There is no file {path}.")
    bench = Workbench(workspace, study, switches)
    _ = bench.folders
    return bench


def _run_job(name: str, bench: Workbench, verbose: bool, *, unless_built: bool = False) -> None:
    """Each job builds the data, so each is recorded as the last build."""
    try:
        inputs = last_build.inputs_stamp(bench)
        if unless_built and last_build.is_built(bench.workspace, inputs):
            findings.say("Nothing has changed since the last build.")
            return
        bench.on_progress("Loading the asset graph", 0, None)
        from dagster_project.assets.launch import run_job

        discard_report_draft(bench.workspace)
        run_job(name, bench, verbose=verbose)
        last_build.record_build(bench.workspace, inputs)
    except Exception as error:
        for warning in alert_failure(bench.workspace, explain(error)[1]):
            bench.on_warning(warning)
        raise
