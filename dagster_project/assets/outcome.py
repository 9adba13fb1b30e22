"""What the last two assets show of an audit: whether it is complete, each model's decision, and where the report is."""

import os
from typing import Any

import dagster as dg

from dagster_project.assets.keys import ELICITED
from dagster_project.assets.launchpad import for_the_ui
from dagster_project.assets.run import Run
from dagster_project.assets.steps import explained
from dagster_project.core.errors import ServiceError
from dagster_project.warehouse.address import REPORT_URL
from dagster_project.warehouse.database import private_database
from stats.cases import BASE_TEMPLATE

INCOMPLETE = "The audit is not complete. "


def with_link(description: str) -> str:
    url = os.environ.get(REPORT_URL)
    return f"{description}\n\n[Open the report]({url})" if url else description


def of_the_audit(run: Run) -> dict[str, Any]:
    """As an asset's metadata, in which each entry is a row."""
    shown: dict[str, Any] = {"audit": for_the_ui(str(_shortfall(run) or "Complete."))}
    with private_database(run.workspace) as connection:
        decisions = connection.execute("select model, template, sentence from results.decisions order by all")
        for model, template, sentence in decisions.fetchall():
            subject = model if template == BASE_TEMPLATE else f"{model} ({template})"
            shown[f"decision on {subject}"] = for_the_ui(sentence)
    if run.report_url and not run.switches.no_report:
        shown["report"] = dg.MetadataValue.url(run.report_url)
    return shown


def fail_if_incomplete(run: Run) -> None:
    """The run's last step calls this, once it has published what there is."""
    with explained():
        if shortfall := _shortfall(run):
            raise shortfall


def _shortfall(run: Run) -> Exception | None:
    """That of this run, or else of the one that last asked the models."""
    problems = run.versions.made(ELICITED).metadata.get("problems")
    return run.shortfall or (ServiceError(INCOMPLETE + " ".join(problems.values())) if problems else None)
