"""The one resource of a run that the UI or the daemon launches. It lives as long as the run, and holds the run lock."""

import logging
import os
import time
from collections.abc import Iterator
from typing import NoReturn

import dagster as dg

from dagster_project.assets.graph import Graph
from dagster_project.assets.instance import CATCH_UP_TAG, close_abandoned_runs
from dagster_project.assets.jobs import refresh_data, run_audit
from dagster_project.assets.keys import ELICITED, IMPORTED
from dagster_project.assets.launchpad import LaunchForm, for_the_ui
from dagster_project.assets.run import Run
from dagster_project.assets.selection import assets_to_catch_up
from dagster_project.assets.sources import report_observations
from dagster_project.core.errors import explain
from dagster_project.study.loading import choose_study
from dagster_project.warehouse.address import REPORT_URL
from dagster_project.warehouse.alerts import alert_failure
from dagster_project.warehouse.attempts import begin_attempt
from dagster_project.warehouse.workspace import Workspace

AUTOMATION_TAGS = ("dagster/schedule_name", "dagster/sensor_name")


def workbench_resource(workspace: Workspace, graph: Graph) -> dg.ResourceDefinition:
    @dg.resource(config_schema=LaunchForm.to_config_schema().as_field(), description=LaunchForm.__doc__)
    def workbench(context: dg.InitResourceContext) -> Iterator[Run | _RefusedRun]:
        with workspace.exclusive_run((context.log or dg.get_dagster_logger()).info):
            yield _prepared_run(workspace, graph, context)

    return workbench


class _RefusedRun:
    """Stands for a run that could not begin. The UI buries a resource's error under a stack, and shows a step's first.

    So whichever step uses this fails with the cause.
    """

    has_alerted = True

    def __init__(self, problem: str) -> None:
        self._problem = problem

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise dg.Failure(self._problem, allow_retries=False)


def _prepared_run(workspace: Workspace, graph: Graph, context: dg.InitResourceContext) -> Run | _RefusedRun:
    launch, instance, log = context.run, context.instance, context.log
    assert launch is not None
    assert instance is not None
    assert log is not None
    run = None
    try:
        close_abandoned_runs(instance)
        run = _begin_run(workspace, graph, launch, LaunchForm(**context.resource_config), log)
        report_observations(instance, run.observed)
        _catch_up(run, graph, launch.job_name, instance, log)
    except Exception as error:  # noqa: BLE001 - whatever it is, the first step reports it
        problem = str(error) if isinstance(error, dg.Failure) else for_the_ui(explain(error)[1])
        if run is None or not run.has_alerted:
            for warning in alert_failure(workspace, problem):
                log.warning(warning)
        return _RefusedRun(problem)
    return run


def _requested_assets(graph: Graph, launch: dg.DagsterRun) -> set[str]:
    assets = {key.to_user_string() for key in launch.asset_selection or ()}
    if not assets and not launch.asset_check_selection:
        assets = graph.assets_of(launch.job_name)
    # A run that is executed again can be narrowed to some of its steps.
    steps = launch.step_keys_to_execute
    chosen = [step for step in graph.steps if not steps or step.op.name in steps]
    return assets & {key.to_user_string() for step in chosen for key in step.keys}


def _begin_run(
    workspace: Workspace, graph: Graph, launch: dg.DagsterRun, form: LaunchForm, log: logging.Logger
) -> Run:
    requested = _requested_assets(graph, launch)
    attempt = begin_attempt(workspace) if requested & {IMPORTED, ELICITED} else None
    launcher = next((launch.tags[tag] for tag in AUTOMATION_TAGS if tag in launch.tags), None)
    return Run(
        workspace,
        choose_study(workspace.study_file, form.choices(workspace.root)),
        form.switches(is_scheduled=launcher is not None),
        command=f"Dagster: {launcher or 'launched by hand'}",
        on_progress=_ProgressLog(log),
        on_warning=lambda warning: log.warning(for_the_ui(warning)),
        kept_study=choose_study(workspace.study_file),
        attempt=attempt,
        report_url=os.environ.get(REPORT_URL),
        requested=requested,
        publishes_audit=launch.job_name != refresh_data.name,
    )


def _catch_up(run: Run, graph: Graph, job: str, instance: dg.DagsterInstance, log: logging.Logger) -> None:
    """Dagster flags only the children of what changed, so a selection can rest on assets that are stale too.

    They are made first, in a run of their own, so that Dagster records what each was made from.
    """
    if assets := assets_to_catch_up(run, graph.lineage, graph.assets_of(job)):
        log.info(
            f"The selection rests on stale assets. A run that is listed beside this one makes {len(assets)}."
        )
        graph.execute(run_audit.name if run.publishes_audit else job, run, assets, instance, CATCH_UP_TAG)


class _ProgressLog:
    """Progress as a line in the run's log, now and then."""

    SECONDS_APART = 20

    def __init__(self, log: logging.Logger) -> None:
        self._log, self._last = log, time.monotonic()

    def __call__(self, label: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._last >= self.SECONDS_APART:
            self._last = time.monotonic()
            self._log.info(f"{label}: {done:,}" + (f" of {total:,}" if total else ""))
