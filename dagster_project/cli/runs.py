"""The commands that run the graph: build, plan and run."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from dagster_project.assets.run import Run, Switches
from dagster_project.cli import findings
from dagster_project.cli.progress import Display
from dagster_project.core.errors import explain
from dagster_project.study.loading import Choices, choose_study, keep_study, study_to_keep
from dagster_project.warehouse.address import report_url
from dagster_project.warehouse.alerts import alert_failure
from dagster_project.warehouse.attempts import begin_attempt
from dagster_project.warehouse.workspace import Workspace
from elicitation.probes import Neighborhood


def build_data(folder: Path, choices: Choices, switches: Switches, verbose: bool) -> None:
    with _locked_run(folder, choices, switches, verbose) as run:
        _launch("refresh_data", run, verbose)
    findings.show_data(run.workspace)


def plan_audit(
    folder: Path, choices: Choices, switches: Switches, export: Path | None, verbose: bool
) -> None:
    from dagster_project.audits.catalog import plan_of, study_questions
    from dagster_project.ratings.eliciting import plan_study
    from dagster_project.ratings.exchange import check_export_path
    from dagster_project.ratings.judge_plan import plan_judge
    from dagster_project.ratings.neighborhoods import (
        check_can_be_rated,
        load_neighborhoods,
        pin_neighborhoods,
    )
    from elicitation import RatingStore

    if export:
        check_export_path(export)
    with _locked_run(folder, choices, switches, verbose) as run:
        _launch("refresh_data", run, verbose)
        check_can_be_rated(run.workspace, run.study)
        neighborhoods = load_neighborhoods(run.workspace)
        plans = plan_study(run.study, neighborhoods, RatingStore(run.workspace.ratings), switches.fresh_since)
        judge = run.study.judge
        of_judge = plan_judge(run.workspace, run.study, judge, switches.fresh_since) if judge else None
        if export:
            # Exporting is a first use: the numbers in the prompts are pinned, so that the ids hold.
            for warning in pin_neighborhoods(
                run.workspace, percentiles=run.study.discloses_crime, afresh=False
            ):
                run.on_warning(warning)
            exported = _export(run, neighborhoods, export)
        plans_of_variants = (
            plan_of(study_questions(run.study, one), neighborhoods) for one in (None, *run.study.variants)
        )
        later_count = sum(1 for one in plans_of_variants for _ in one.later_requests())
    findings.show_plan(run.study, plans, of_judge)
    if later_count:
        findings.say(
            "Steering is asked in rounds, until it is decided. If it stays open to the last, the rounds after the "
            f"first have {later_count:,} more prompts for each model."
        )
    if export:
        findings.say(exported)


def _export(run: Run, neighborhoods: Sequence[Neighborhood], path: Path) -> str:
    """Write the next round of the imported models that are undecided, or else the first. Returns what to tell."""
    from dagster_project.ratings.exchange import as_prompts, export_prompts, exported_prompts
    from dagster_project.ratings.rounds import next_rounds_of_imports

    rounds = (
        {} if run.switches.fresh_since else next_rounds_of_imports(run.workspace, run.study, neighborhoods)
    )
    if not rounds:
        prompts = exported_prompts(run.study, neighborhoods)
        export_prompts(prompts, path)
        return f"Wrote {len(prompts):,} prompts to {path}. Fill in `model` and `reply`, and give it to `run --ratings`."
    prompts = as_prompts(request for of_model in rounds.values() for request in of_model)
    prompts["model"] = [name for name, of_model in rounds.items() for _ in of_model]
    export_prompts(prompts, path)
    return (
        f"Wrote {len(prompts):,} prompts to {path}: the next round of steering for {', '.join(rounds)}. Have the same "
        "version fill in `reply`, and give it to `run --ratings`. For a new model or version, export with "
        "`--fresh-since now`."
    )


def run_audit(folder: Path, choices: Choices, switches: Switches, verbose: bool) -> None:
    with _locked_run(folder, choices, switches, verbose, is_audit=True) as run:
        if choices.study and choices.ratings and not choices.models:
            run.on_warning(
                "With --ratings, the study's models are not asked. Name them with --model to ask them too."
            )
        _launch("run_audit", run, verbose)
    _show_outcome(run.workspace, has_report=not switches.no_report, verbose=verbose)
    if run.shortfall:
        raise run.shortfall


def _show_outcome(workspace: Workspace, *, has_report: bool, verbose: bool) -> None:
    from dagster_project.cli.decision import show_decision
    from dagster_project.report.check import check_results
    from stats.release_gate import Limits

    if verbose:
        findings.show_detail(workspace)
    footer = [findings.what_was_asked(workspace), f"Warehouse: {workspace.warehouse}"]
    page = workspace.report / "index.html" if has_report else "a run without --no-report draws it."
    footer.append(f"Report: {page}")
    show_decision(check_results(workspace, [], [], None, [], Limits()), footer, verbose=verbose)


@contextmanager
def _locked_run(
    folder: Path, choices: Choices, switches: Switches, verbose: bool, *, is_audit: bool = False
) -> Iterator[Run]:
    """The study is kept only once it has led to tables, so that a bad option does not change it."""
    workspace = Workspace.at(folder)
    saved, command = workspace.study_file, shlex.join(["placebias", *sys.argv[1:]])
    Run(workspace, choose_study(saved, choices))  # refuses what is plainly wrong, before anything is written
    with Display(bars=not verbose) as display, workspace.exclusive_run(display.warn):
        # Chosen again, since a run that this one waited for may have changed the study.
        before, kept = _content(saved), study_to_keep(saved, choices, imports=is_audit)

        @cache
        def keep_the_study() -> None:
            if _content(saved) == before:
                keep_study(saved, kept)
            else:
                display.warn(f"{saved} was edited during this run, which kept the study that it began with.")

        yield Run(
            workspace,
            choose_study(saved, choices),
            switches,
            command,
            display.advance,
            display.warn,
            kept_study=kept,
            attempt=begin_attempt(workspace) if is_audit else None,
            before_publishing=keep_the_study,
            report_url=report_url(workspace),
        )
        keep_the_study()


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _launch(job: str, run: Run, verbose: bool) -> None:
    try:
        if job == "refresh_data" and run.is_built():
            findings.say("Nothing has changed since the last build.")
            return
        run.on_progress("Loading the asset graph", 0, None)
        from dagster_project.assets.launch import run_job

        run_job(job, run, verbose=verbose)
    except Exception as error:
        for warning in () if run.has_alerted else alert_failure(run.workspace, explain(error)[1]):
            run.on_warning(warning)
        raise
