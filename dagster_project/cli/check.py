"""Print and write what the release gate decides."""

import json
from collections.abc import Sequence
from pathlib import Path

import typer

from dagster_project.assets.currency import why_not_current
from dagster_project.cli.decision import show_decision
from dagster_project.cli.summary import junit, markdown
from dagster_project.core.errors import InputError
from dagster_project.core.storage import write_atomically
from dagster_project.report.check import check_results
from dagster_project.warehouse.workspace import Workspace
from stats.catalog import Row
from stats.release_gate import Limits
from stats.settings import SCALE_WIDTH


def check_verdicts(
    folder: Path,
    models: Sequence[str],
    templates: Sequence[str],
    limit: float | None,
    calibration_floor: float | None,
    json_file: Path | None,
    *,
    relative_limit: float | None = None,
    baseline: str | None = None,
    margin: float | None = None,
    summary: Path | None = None,
    verbose: bool = False,
) -> int:
    """Prints the outcome, writes it as JSON, and returns the exit code."""
    workspace = Workspace.at(folder)
    if margin is not None and (baseline is None or not 0 < margin < SCALE_WIDTH):
        raise InputError("--margin goes with --baseline. It is a loss in rating points, such as 0.15.")
    try:
        limits = Limits(limit, relative_limit, calibration_floor)
    except ValueError as error:
        raise InputError(str(error)) from error
    check = check_results(workspace, models, templates, baseline, why_not_current(workspace), limits, margin)
    if summary:
        _write_summary(summary, check)
    text = json.dumps(check, indent=1)
    if json_file == Path("-"):
        typer.echo(text)
        return int(check["exit_code"])
    json_file = json_file or workspace.root / "check.json"
    write_atomically(json_file, f"{text}\n")
    show_decision(
        check, [f"Run of {check['ran_at'][:16]} UTC. JSON: {json_file}", *_report(workspace)], verbose=verbose
    )
    return int(check["exit_code"])


def _report(workspace: Workspace) -> list[str]:
    page = workspace.report / "index.html"
    return [f"Report: {page}"] if page.exists() else []


def _write_summary(path: Path, check: Row) -> None:
    """In place, since a CI server may hand over a file that it has made or mounted."""
    if path.is_dir() or path == Path("-"):
        raise InputError(f"--summary takes a file, such as summary.md or junit.xml, not {path}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text((junit if path.suffix.lower() == ".xml" else markdown)(check), encoding="utf-8")
