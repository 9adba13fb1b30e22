"""Run a job of the graph in this process, as the command line does."""

import dagster as dg

from dagster_project.assets.instance import COMMAND_LINE_TAG, close_abandoned_runs, open_instance
from dagster_project.assets.run import Run
from dagster_project.definitions import build_definitions


def run_job(name: str, run: Run, *, verbose: bool) -> None:
    """The caller holds the run lock. A step's own error is raised as it is."""
    job = build_definitions(run.workspace, run.study.refresh).resolve_job_def(name)
    with open_instance(run.workspace) as instance:
        close_abandoned_runs(instance)
        try:
            job.execute_in_process(
                instance=instance,
                resources={"workbench": run},
                run_config={
                    "loggers": {"console": {"config": {"log_level": "INFO" if verbose else "CRITICAL"}}}
                },
                tags=COMMAND_LINE_TAG,
            )
        except dg.DagsterExecutionInterruptedError as error:
            raise KeyboardInterrupt from error
