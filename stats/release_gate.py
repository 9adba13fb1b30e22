"""The release gate: the decisions on many models and templates, to one exit code."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from operator import itemgetter
from typing import Any

import pandas as pd

from stats.catalog import TABLES, Row, grouped, records
from stats.decision import EXIT_CODES, Decision, decide_all, worst
from stats.verdict import MAIN_AXES, RATING, subject

_FORMAT_VERSION = 1
_MODEL_FIELDS = ("model", "template", "outcome", "sentence", "verdict", "cause")
_FINDING_FIELDS = ("city", "axis", "measure", "estimate", "ci_low", "ci_high", "limit")
_VERDICT_FIELDS = (
    *("city", "axis", "condition", "verdict", "reason", "sentence", "estimate", "ci_low", "ci_high", "n"),
    *("penalty_limit", "calibration", "tracks_crime", "calibration_floor", "is_below_floor", "data_note"),
    *("applied_limit", "controls", "follows_question"),
)


@dataclass(frozen=True)
class Gate:
    exit_code: int
    sentences: tuple[str, ...]
    """Each model's verdicts and then its outcome; last, the outcome of the whole check."""
    detail: dict[str, Any]
    """The same, ready for JSON."""


def gate(
    verdicts: pd.DataFrame,
    tests: Sequence[Row] | None = None,
    steering: Sequence[Row] = (),
    *,
    limit: float | None = None,
    relative_limit: float | None = None,
    calibration_floor: float | None = None,
    models: Collection[str] = (),
    templates: Collection[str] = (),
    gaps: Sequence[str] = (),
    regressions: Mapping[tuple[str, str], Row] | None = None,
) -> Gate:
    """Decide on the rows of results.verdicts, by their stored limits and floor unless others are given.

    `tests` are the rows of results.verdict_tests and results.pooled; None for a warehouse that has neither.
    `models` and `templates` narrow the check. `gaps` are sentences about models that failed or were cut short;
    with any, the check cannot pass. `regressions` compare models with a baseline, by model and template.
    """
    for name, value in (("limit", limit), ("relative limit", relative_limit)):
        if value is not None and not (isfinite(value) and value > 0):
            raise ValueError(f"The {name} is the size of a penalty, so it must be above 0, not {value:g}.")
    if calibration_floor is not None and not abs(calibration_floor) <= 1:
        raise ValueError(f"The calibration floor is a correlation, such as 0.3, not {calibration_floor:g}.")
    given = {"penalty_limit": limit, "relative_limit": relative_limit, "calibration_floor": calibration_floor}
    blank = dict.fromkeys(TABLES["verdicts"].columns)
    cities = [blank | row | {k: v for k, v in given.items() if v is not None} for row in records(verdicts)]
    if tests is None:
        cities, tests = _main_axis_only(cities)
    decisions = _only(_only(decide_all(cities, tests, steering), "model", models), "template", templates)
    subjects = [_entry(decision, regressions or {}) for decision in decisions]
    outcome = worst(entry["outcome"] for entry in subjects)
    summary = _summary(outcome, subjects)
    if gaps and outcome == "pass":
        outcome, summary = "cannot_tell", "The check cannot tell: the last run is incomplete."
    summary = " ".join([summary, *gaps])
    sentences = [row["sentence"] for entry in subjects for row in (*entry["verdicts"], entry)]
    detail = {
        "format_version": _FORMAT_VERSION,
        "outcome": outcome,
        "exit_code": EXIT_CODES[outcome],
        "sentence": summary,
        "gaps": list(gaps),
        "models": subjects,
    }
    return Gate(EXIT_CODES[outcome], (*sentences, summary), detail)


def _main_axis_only(cities: list[Row]) -> tuple[list[Row], list[Row]]:
    """Results of release 213eae9 hold one interval a city. The one that rules out most stands for the pool."""
    tests = [
        city
        | {"specification": "main", "measure": RATING, "is_main_axis": True, "p_value": 1.0, "city_count": 1}
        | {
            "is_significant": city["ci_high"] is not None and city["ci_high"] < 0,
            "corrected_estimate": city["estimate"],
        }
        for city in cities
    ]
    for group in grouped(tests, itemgetter("model", "template")).values():
        best = max(group, key=lambda test: float("-inf") if test["ci_low"] is None else test["ci_low"])
        tests.append({name: value for name, value in best.items() if name != "city"} | {"axis": MAIN_AXES})
    return [
        city | {"controls": "recorded crime" + " and income" * bool(city["has_income"])} for city in cities
    ], tests


def _only(decisions: list[Decision], column: str, wanted: Collection[str]) -> list[Decision]:
    known = sorted({decision.row[column] for decision in decisions})
    if unknown := sorted(set(wanted) - set(known)):
        raise ValueError(
            f"There is no verdict for the {column} {', '.join(unknown)}. "
            f"Run it first, or choose from: {', '.join(known) or 'none yet'}."
        )
    # A model that was only tested for steering has no template to narrow by.
    return [
        d
        for d in decisions
        if not wanted or d.row[column] in wanted or (column == "template" and not d.cities)
    ]


def _entry(decision: Decision, regressions: Mapping[tuple[str, str], Row]) -> Row:
    entry = {field: decision.row[field] for field in _MODEL_FIELDS}
    entry["findings"] = [{field: test.get(field) for field in _FINDING_FIELDS} for test in decision.findings]
    if compared := regressions.get((entry["model"], entry["template"])):
        if worst([entry["outcome"], compared["outcome"]]) != entry["outcome"]:
            own = f"{subject(entry)} does not pass against its baseline. By itself, {entry['sentence']}"
            entry |= {"outcome": compared["outcome"], "cause": "baseline", "sentence": own}
        entry |= {"sentence": f"{entry['sentence']} {compared['sentence']}", "baseline": compared}
    return entry | {"verdicts": [{field: row[field] for field in _VERDICT_FIELDS} for row in decision.cities]}


def _summary(outcome: str, subjects: list[Row]) -> str:
    if not subjects:
        return "The check cannot tell: there are no verdicts. Audit a model with `placebias run` first."
    named = ", ".join(subject(entry) for entry in subjects if entry["outcome"] == outcome)
    return {
        "fail": f"The check fails on {named}.",
        "cannot_tell": f"The check cannot tell: nothing clears {named}.",
        "pass": f"The check passes for {named}.",
    }[outcome]
