"""Dagster's own records, kept in the workspace, so that the UI shows the command line's runs too."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import dagster as dg
import yaml

from dagster_project.core.storage import write_atomically
from dagster_project.warehouse.workspace import Workspace

COMMAND_LINE_TAG = {"placebias/launched_by": "command_line"}
_SETTINGS = {
    "telemetry": {"enabled": False},
    "retention": {"schedule": {"purge_after_days": 90}, "sensor": {"purge_after_days": 7}},
}
# Dagster's capture of the terminal garbles the progress bars.
_NO_CAPTURE = {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}


def instance_settings(workspace: Workspace) -> dict[str, object]:
    """They are written once, and are the user's to change from then on."""
    path = workspace.dagster_home / "dagster.yaml"
    if not path.exists():
        write_atomically(path, yaml.safe_dump(_SETTINGS))
    return yaml.safe_load(path.read_bytes()) or {}


def open_instance(workspace: Workspace) -> dg.DagsterInstance:
    """For a run in this process. The settings are handed over, as Dagster would take their path for a glob."""
    settings = instance_settings(workspace) | {"compute_logs": _NO_CAPTURE}
    return dg.DagsterInstance.local_temp(str(workspace.dagster_home), overrides=settings)


@contextmanager
def event_logs_held(workspace: Workspace, run_id: str) -> Iterator[None]:
    """Dagster connects anew for each event, and SQLite syncs a file to disk whenever its last connection closes."""
    folder = workspace.dagster_home / "history" / "runs"
    with ExitStack() as stack:
        for name in ("index", run_id) if (folder / "index.db").exists() else ():
            log = stack.enter_context(closing(sqlite3.connect(folder / f"{name}.db")))
            log.executescript("pragma journal_mode = wal; select * from sqlite_master")
        yield


def close_abandoned_runs(instance: dg.DagsterInstance) -> None:
    """Call this under the run lock. A killed command stays `started` for ever, and would fill Dagster's queue."""
    for run in instance.get_runs(
        dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED], tags=COMMAND_LINE_TAG)
    ):
        instance.report_run_failed(run, "The command was killed.")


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
