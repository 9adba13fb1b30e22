"""Dagster's own records, kept in the workspace, so that the UI shows the command line's runs too."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import dagster as dg
import yaml

from dagster_project.core.storage import write_atomically
from dagster_project.warehouse.workspace import Workspace

COMMAND_LINE_TAG = {"placebias/launched_by": "command_line"}
CATCH_UP_TAG = {"placebias/launched_by": "a run that rests on these assets"}
_SETTINGS = {
    "telemetry": {"enabled": False},
    "retention": {"schedule": {"purge_after_days": 90}, "sensor": {"purge_after_days": 7}},
}


def instance_settings(workspace: Workspace) -> dict[str, object]:
    """They are written once, and are the user's to change from then on."""
    path = workspace.dagster_home / "dagster.yaml"
    if not path.exists():
        write_atomically(path, yaml.safe_dump(_SETTINGS))
    return yaml.safe_load(path.read_bytes()) or {}


def open_instance(workspace: Workspace) -> dg.DagsterInstance:
    """For a run in this process. The settings are handed over, as Dagster would take their path for a glob."""
    settings = instance_settings(workspace) | {"compute_logs": _without_capture()}
    return dg.DagsterInstance.local_temp(str(workspace.dagster_home), overrides=settings)


def _without_capture() -> dict[str, str]:
    """Dagster's capture of the terminal garbles the progress bars. An ephemeral instance captures nothing."""
    with dg.DagsterInstance.ephemeral() as ephemeral:
        manager = type(ephemeral.compute_log_manager)
    return {"module": manager.__module__, "class": manager.__name__}


def close_abandoned_runs(instance: dg.DagsterInstance) -> None:
    """Call this under the run lock. A killed command stays `started` for ever, and would fill Dagster's queue."""
    for tags in (COMMAND_LINE_TAG, CATCH_UP_TAG):
        for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED], tags=tags)):
            instance.report_run_failed(run, "Its process was killed.")


def prune_runs(instance: dg.DagsterInstance, keep_days: int) -> None:
    """Delete old runs' logs, except those that hold an asset's latest materialization."""
    ended = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]
    before = datetime.now(UTC) - timedelta(days=keep_days)
    old = set(instance.get_run_ids(dg.RunsFilter(statuses=ended, created_before=before)))
    records = instance.get_asset_records() if old else []
    latest = [record.asset_entry.last_materialization for record in records]
    for run_id in old - {event.run_id for event in latest if event}:
        instance.delete_run(run_id)
        shutil.rmtree(Path(instance.storage_directory()) / run_id, ignore_errors=True)
