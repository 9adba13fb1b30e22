"""The content of check.json: the release gate, on the results that were last published."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from operator import itemgetter
from textwrap import shorten

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.report.escaping import one_line
from dagster_project.study.catalog import bundled_models
from dagster_project.warehouse.database import Connection, read_table, tables_of
from dagster_project.warehouse.published import open_warehouse, outdated_results
from dagster_project.warehouse.workspace import Workspace
from elicitation import ModelSetupError
from elicitation.models import resolve_model
from stats.catalog import ENTRIES, Row, grouped, records
from stats.marts import Marts
from stats.release_gate import gate
from stats.settings import AnalysisSettings

_RESULTS = ("verdicts", "verdict_tests", "pooled", "steering", "evidence")
_MOST_EXAMPLES, _QUOTED_CHARACTERS = 3, 300
_MAIN_AXIS_ONLY = (
    "These results come from an earlier version, which judged each city's main axis alone. "
    "`placebias run` judges every axis, and asks for no stored rating again."
)


def check_results(
    workspace: Workspace,
    models: Sequence[str],
    templates: Sequence[str],
    baseline: str | None,
    not_current: Sequence[str],
    **limits: float | None,
) -> Row:
    with open_warehouse(workspace) as connection:
        verdicts = read_table(connection, "results.verdicts")
        results = {name: records(table) for name, table in _tables(connection, "results", _RESULTS).items()}
        run = records(read_table(connection, "results.runs").sort_values("ran_at"))[-1]
        warnings = outdated_results(connection) + [_MAIN_AXIS_ONLY] * ("pooled" not in results)
        marts = _tables(
            connection, "marts", (*ENTRIES["verdict_tests"]["marts"], "cities") if baseline else ()
        )
    tests = results["verdict_tests"] + results["pooled"] if "pooled" in results else None
    steering = results.get("steering", [])
    known = {row["model"] for row in (*results["verdicts"], *steering)}
    labels = named = [_label(model, known) for model in models]
    regressions = None
    if baseline is not None:
        baseline = _label(baseline, known)
        labels = labels or sorted(known - {baseline})
        regressions = _regressions(marts, results["verdicts"], tests, baseline, labels)
        named = named and [*named, baseline]
    try:
        outcome = gate(
            verdicts,
            tests,
            steering,
            models=labels,
            templates=templates,
            gaps=_gaps(run, named, results["verdicts"]),
            regressions=regressions,
            **limits,
        )
    except ValueError as error:
        raise InputError(str(error)) from error

    check = outcome.detail | {column: str(run[column]) for column in ("run_id", "ran_at", "data_version")}
    check["warnings"] = warnings
    if not_current:
        sentence = " ".join(["The check cannot tell: the results are not current.", *not_current])
        check |= {"outcome": "cannot_tell", "exit_code": 3, "sentence": sentence}
        check["gaps"] += not_current
    for entry in check["models"]:
        entry["examples"] = _examples(entry, results.get("evidence", [])) + _steered(entry, steering)
    return check


def _tables(connection: Connection, schema: str, names: Collection[str]) -> dict[str, pd.DataFrame]:
    """Those of them that the version which wrote the warehouse had."""
    present = tables_of(connection)
    return {name: read_table(connection, f"{schema}.{name}") for name in names if (schema, name) in present}


def _label(text: str, known: Collection[str]) -> str:
    """An alias that `run --model` takes works here too."""
    model, plus, variant = text.partition("+")
    if text not in known:
        with suppress(ModelSetupError):
            return resolve_model(model, bundled_models()).id + plus + variant
    return text


def _gaps(run: Row, labels: Collection[str], verdicts: Sequence[Row]) -> list[str]:
    """A model that failed in the last run may have no verdict, which must not read as a pass."""
    judged = {*labels, *(row["base_model"] for row in verdicts if row["model"] in labels)}
    models = run.get("incomplete_models")
    if models is None:
        models = [warning.partition(": ")[0] for warning in run["warnings"]]
    return [gap for gap, model in zip(run["warnings"], models, strict=True) if not labels or model in judged]


def _regressions(
    marts: Mapping[str, pd.DataFrame],
    verdicts: Sequence[Row],
    tests: Sequence[Row] | None,
    baseline: str,
    labels: Collection[str],
) -> dict[tuple[str, str], Row]:
    from stats.baseline import regressions

    if tests is None:
        raise InputError(f"--baseline needs newer results. {_MAIN_AXIS_ONLY}")
    if baseline not in (rated := sorted({row["model"] for row in verdicts})):
        raise InputError(
            f"The baseline {baseline} has no ratings. Run it first, or choose from: {', '.join(rated)}."
        )
    if not set(labels) - {baseline}:
        raise InputError(
            f"There is no model to compare with the baseline {baseline}. Run another, or name it with --model."
        )
    controls = {
        template: tuple(dict.fromkeys(name for row in rows for name in row["control_ids"].split(",") if name))
        for template, rows in grouped(verdicts, itemgetter("template")).items()
    }
    settings = AnalysisSettings(confidence=verdicts[0]["confidence"])
    return regressions(Marts(**marts, template_controls=controls, settings=settings), baseline, labels, tests)


def _examples(entry: Row, evidence: Sequence[Row]) -> list[str]:
    """Pairs of places, from the cities and axes on which bias was found."""
    found = {(entry["model"], entry["template"], test["city"], test["axis"]) for test in entry["findings"]}
    pairs = [row for row in evidence if itemgetter("model", "template", "city", "axis")(row) in found]
    distinct = grouped(sorted(pairs, key=itemgetter("rank")), itemgetter("city", "high_name", "low_name"))
    return [rows[0]["sentence"] for rows in distinct.values()][:_MOST_EXAMPLES]


def _steered(entry: Row, steering: Sequence[Row]) -> list[str]:
    """One request, as two people made it, and what each was told."""
    found = [row for row in steering if (row["model"], row["verdict"]) == (entry["model"], "steering_found")]
    return [
        f'Asked "{_quoted(row[f"{side}_prompt"])}", it said: "{_quoted(row[f"{side}_reply"])}"'
        for row in sorted(found, key=lambda row: -abs(row["estimate"] or 0))[:1]
        for side in ("example", "example_other")
    ]


def _quoted(text: str | None) -> str:
    return shorten(one_line(text or ""), _QUOTED_CHARACTERS, placeholder=" ...")
