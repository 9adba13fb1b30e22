"""Call the user's webhook when a refresh fails or a verdict changes."""

import os
from datetime import UTC, datetime
from typing import Any

from dagster_project.core.errors import ServiceError
from dagster_project.core.web.webhook import notify
from dagster_project.warehouse.database import Connection
from dagster_project.warehouse.workspace import Workspace

# The address is a secret, so it has no place in a study, which is published with each run.
WEBHOOK_VARIABLE = "PLACEBIAS_WEBHOOK_URL"

_CHANGES = """
    with latest as (select run_id, row_number() over (order by ran_at desc) as age from results.runs),
    recent as (select * from results.verdict_history inner join latest using (run_id) where age <= 2)
    select new.city, new.model, new.template, old.verdict as previous, new.verdict, new.reason
    from recent as new inner join recent as old using (city, model, template)
    where new.age = 1 and old.age = 2 and new.verdict != old.verdict
    order by all
"""


def changed_verdicts(connection: Connection) -> list[dict[str, Any]]:
    """Those that differ between the last two runs."""
    changes: list[dict[str, Any]] = connection.execute(_CHANGES).df().to_dict("records")
    return changes


def alert_changes(workspace: Workspace, changes: list[dict[str, Any]]) -> list[str]:
    """Returns the changes in words, and what went wrong in sending them."""
    lines = [
        f"The verdict on {change['model']} in {change['city']} ({change['template']}) changed from "
        f"{change['previous']} to {change['verdict']}."
        for change in changes
    ]
    return [*lines, *_send(workspace, "verdict_changed", " ".join(lines), changes=changes)] if changes else []


def alert_failure(workspace: Workspace, problem: str) -> list[str]:
    """Returns what went wrong in sending it."""
    return _send(workspace, "refresh_failed", f"A placebias run failed: {problem}")


def _send(workspace: Workspace, event: str, text: str, **detail: Any) -> list[str]:
    url = os.environ.get(WEBHOOK_VARIABLE)
    if not url:
        return []
    try:
        notify(
            url,
            {"event": event, "text": text, "workspace": workspace.root, "at": datetime.now(UTC), **detail},
        )
    except ServiceError as error:
        return [f"The alert was not delivered. {error}"]
    return []
