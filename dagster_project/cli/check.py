"""The release gate, on the verdicts that were last published."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

import typer

from dagster_project.cli.findings import say
from dagster_project.core.errors import InputError
from dagster_project.core.storage import write_atomically
from dagster_project.study.catalog import bundled_models
from dagster_project.warehouse.database import read_table
from dagster_project.warehouse.published import open_warehouse, outdated_results
from dagster_project.warehouse.workspace import Workspace
from elicitation import ModelSetupError
from elicitation.models import resolve_model
from stats.release_gate import gate


def check_verdicts(
    folder: Path,
    models: Sequence[str],
    templates: Sequence[str],
    limit: float | None,
    calibration_floor: float | None,
    json_file: Path | None,
) -> int:
    """Prints the outcome, writes it as JSON, and returns the exit code."""
    workspace = Workspace.at(folder)
    with open_warehouse(workspace) as connection:
        verdicts = read_table(connection, "results.verdicts")
        run = read_table(connection, "results.runs").sort_values("ran_at").iloc[-1]
        warnings = outdated_results(connection)
    labels = [_label(model, set(verdicts["model"])) for model in models]
    # A model that failed in the last run has no verdict, which must not read as a pass.
    judged = tuple(f"{label.partition('+')[0]}: " for label in labels)
    gaps = [gap for gap in run["warnings"] if gap.startswith(judged or "")]
    try:
        outcome = gate(
            verdicts,
            limit=limit,
            calibration_floor=calibration_floor,
            models=labels,
            templates=templates,
            gaps=gaps,
        )
    except ValueError as error:
        raise InputError(str(error)) from error

    stamp = {column: str(run[column]) for column in ("run_id", "ran_at", "data_version")}
    text = json.dumps({**outcome.detail, **stamp, "warnings": warnings}, indent=1)
    if json_file == Path("-"):
        typer.echo(text)
        return outcome.exit_code
    json_file = json_file or workspace.root / "check.json"
    write_atomically(json_file, f"{text}\n")
    for line in (*outcome.sentences[:-1], *(f"Warning: {warning}" for warning in warnings)):
        say(line, "- ")
    typer.echo()
    say(outcome.sentences[-1])
    typer.echo(f"Run of {run['ran_at']:%Y-%m-%d %H:%M} UTC. JSON: {json_file}")
    return outcome.exit_code


def _label(text: str, known: Collection[str]) -> str:
    """An alias that `run --model` takes works here too."""
    model, plus, variant = text.partition("+")
    if text not in known:
        with suppress(ModelSetupError):
            return resolve_model(model, bundled_models()).id + plus + variant
    return text
