"""The one resource, made from the launch form. It lives as long as the run, and holds the run lock."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field

from dagster_project.assets.instance import close_abandoned_runs
from dagster_project.assets.run import Run, Switches, parse_fresh_since
from dagster_project.core.errors import InputError, explain
from dagster_project.study.loading import Choices, choose_study
from dagster_project.warehouse.alerts import alert_failure
from dagster_project.warehouse.workspace import Workspace

AUTOMATION_TAGS = ("dagster/schedule_name", "dagster/sensor_name")


class LaunchForm(dg.Config):
    """Choices for one run. What is left empty is as the workspace's study has it."""

    study: str = Field(default="", description="A bundled study (first-run, paper, current) or a study file.")
    source: str = Field(default="", description="snapshot, portals or a folder with one folder per city.")
    cities: list[str] = Field(default=[], description="City ids, such as chicago, or city files.")
    models: list[str] = Field(
        default=[], description="Bundled names, Hugging Face ids, folders, openai:NAME or openrouter:NAME."
    )
    probes: list[str] = Field(
        default=[],
        description="templates, prominence, knowledge, transplant, disclosure, steering, all or none.",
    )
    variants: list[str] = Field(
        default=[],
        description="name_hidden, crime_disclosed, disregard_demographics, the study's own, or none.",
    )
    ratings: list[str] = Field(default=[], description="Files of ratings made elsewhere.")
    # The launchpad would leave out a field whose default is None. The study checks the number.
    budget_usd: Any = Field(
        default="",
        description="The most dollars that this run spends on hosted models. The next goes on from there.",
    )
    repin: bool = Field(
        default=False, description="Put today's anchors and crime percentiles in the prompts."
    )
    reconcile: bool = Field(default=False, description="Fetch every month from the portals again.")
    fresh_since: str = Field(
        default="", description="Ask afresh what was rated before this ISO date or time."
    )

    def choices(self) -> Choices:
        return Choices(
            study=self.study or None,
            source=self.source or None,
            cities=self.cities,
            models=self.models,
            probes=self.probes,
            variants=self.variants,
            ratings=[*map(Path, self.ratings)],
            budget_usd=None if self.budget_usd == "" else self.budget_usd,
        )


def workbench_resource(workspace: Workspace) -> dg.ResourceDefinition:
    @dg.resource(config_schema=LaunchForm.to_config_schema().as_field(), description=LaunchForm.__doc__)
    def workbench(context: dg.InitResourceContext) -> Iterator[Run]:
        form, log = LaunchForm(**context.resource_config), context.log or dg.get_dagster_logger()
        tags = context.run.tags if context.run else {}
        launcher = next((tags[tag] for tag in AUTOMATION_TAGS if tag in tags), None)
        with ExitStack() as stack:
            try:
                stack.enter_context(workspace.exclusive_run(log.info))
                run = Run(
                    workspace,
                    choose_study(workspace.study_file, form.choices()),
                    Switches(
                        form.repin,
                        form.reconcile,
                        parse_fresh_since(form.fresh_since or None),
                        (),
                        bool(launcher),
                    ),
                    command=f"Dagster: {launcher or 'launched by hand'}",
                    on_progress=_ProgressLog(log),
                    on_warning=log.warning,
                )
            except InputError as error:
                for line in (str(error), *alert_failure(workspace, str(error))):
                    log.error(line)
                raise
            if context.instance:
                close_abandoned_runs(context.instance)
            yield run

    return workbench


@dg.failure_hook(required_resource_keys={"workbench"})
def sound_alarm(context: dg.HookContext) -> None:
    """Send one alert for the run."""
    run, error = context.resources.workbench, context.op_exception or RuntimeError("The step was stopped.")
    problem = str(error) if isinstance(error, dg.Failure) else explain(error)[1]
    if not run.has_alerted:
        run.has_alerted = True
        for warning in alert_failure(run.workspace, problem):
            run.on_warning(warning)


class _ProgressLog:
    """Progress as a line in the run's log, now and then."""

    SECONDS_APART = 20

    def __init__(self, log: logging.Logger) -> None:
        self._log, self._last = log, time.monotonic()

    def __call__(self, label: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._last >= self.SECONDS_APART:
            self._last = time.monotonic()
            self._log.info(f"{label}: {done:,}" + (f" of {total:,}" if total else ""))
