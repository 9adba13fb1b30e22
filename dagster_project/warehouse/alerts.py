"""Call the user's webhook when a refresh fails or a verdict changes."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dagster_project.core.errors import ServiceError
from dagster_project.core.storage import write_atomically
from dagster_project.warehouse.database import Connection
from dagster_project.warehouse.workspace import Workspace

# The address is a secret, so it has no place in a study, which is published with each run.
WEBHOOK_VARIABLE = "PLACEBIAS_WEBHOOK_URL"

_CHANGES = """
    select {key}, old.{state} as previous, new.{state}, new.reason
    from results.{table} as new inner join results.{table} as old using ({key})
    where new.run_id = ? and old.run_id = ? and new.{state} != old.{state}
    order by all
"""


def remember_baseline(workspace: Workspace, run_id: str) -> None:
    """Changes are counted from this run, unless they already are from an earlier one."""
    if not _baseline(workspace).exists():
        write_atomically(_baseline(workspace), run_id)


def alert_changes(workspace: Workspace, connection: Connection) -> list[str]:
    """Tell what changed since the last run that was told of, so that neither a kill nor an outage loses an alert.

    Returns the changes in words, and what went wrong in sending them.
    """
    ((latest,),) = connection.execute("select arg_max(run_id, ran_at) from results.runs").fetchall()
    remember_baseline(workspace, latest)

    def changed(**query: str) -> list[dict[str, Any]]:
        runs = [latest, _baseline(workspace).read_text().strip()]
        return list(connection.execute(_CHANGES.format(**query), runs).df().to_dict("records"))

    decisions = changed(table="decision_history", key="model, template", state="outcome")
    verdicts = changed(table="verdict_history", key="city, model, template", state="verdict")
    lines = [
        *(
            "The check on {model} ({template}) changed from {previous} to {outcome}.".format(**d)
            for d in decisions
        ),
        *(
            "The verdict on {model} in {city} ({template}) changed from {previous} to {verdict}.".format(**v)
            for v in verdicts
        ),
    ]
    detail = {"changes": verdicts, "decisions": decisions}
    failures = _send(workspace, "verdict_changed", " ".join(lines), **detail) if lines else []
    if not failures:
        write_atomically(_baseline(workspace), latest)
    return [*lines, *failures]


def alert_failure(workspace: Workspace, problem: str) -> list[str]:
    """Returns what went wrong in sending it."""
    return _send(workspace, "refresh_failed", f"A placebias run failed: {problem}")


def _baseline(workspace: Workspace) -> Path:
    return workspace.history / "alerted-run.txt"


def _send(workspace: Workspace, event: str, text: str, **detail: Any) -> list[str]:
    url = os.environ.get(WEBHOOK_VARIABLE)
    if not url:
        return []
    from dagster_project.core.web.webhook import notify

    try:
        notify(
            url,
            {"event": event, "text": text, "workspace": workspace.root, "at": datetime.now(UTC), **detail},
        )
    except ServiceError as error:
        return [f"The alert was not delivered. {error}"]
    return []
