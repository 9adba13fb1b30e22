"""Run a job of the graph in this process, as the command line does."""

import uuid

import dagster as dg

from dagster_project.assets.ingest import study
from dagster_project.assets.instance import (
    COMMAND_LINE_TAG,
    close_abandoned_runs,
    event_logs_held,
    open_instance,
)
from dagster_project.assets.ratings import ratings_assets
from dagster_project.assets.results import run_history
from dagster_project.assets.run import Run
from dagster_project.definitions import build_definitions


def run_job(name: str, run: Run, *, verbose: bool) -> None:
    """The caller holds the run lock. A step's own error is raised as it is."""
    definitions = build_definitions(run.workspace, run.study.refresh, run)
    job = definitions.resolve_job_def(name)
    logging = {"loggers": {"console": {"config": {"log_level": "INFO" if verbose else "CRITICAL"}}}}

    def execute(selection: dg.AssetSelection | None = None) -> None:
        keys = None if selection is None else list(selection.resolve(definitions.resolve_asset_graph()))
        with event_logs_held(run.workspace, run_id := str(uuid.uuid4())):
            job.execute_in_process(
                logging, instance, asset_selection=keys, run_id=run_id, tags=COMMAND_LINE_TAG
            )

    with open_instance(run.workspace) as instance:
        close_abandoned_runs(instance)
        try:
            if not run.is_built():
                return execute()
            # Telling Dagster that an asset is current takes longer than making most. So where only the ratings can
            # have changed, they are gathered first, and a second run takes what that left stale.
            execute(dg.AssetSelection.assets(study, *ratings_assets))
            stale = run.versions.stale(
                spec.key.to_user_string() for spec in definitions.resolve_all_asset_specs()
            )
            return execute(dg.AssetSelection.assets(*stale, run_history).downstream())
        except dg.Failure as failure:
            cause = failure.__cause__ or failure
            raise cause from cause.__cause__
        except dg.DagsterExecutionInterruptedError as error:
            raise KeyboardInterrupt from error
