"""The release gate: the decisions on many models and templates, to one exit code."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import isfinite
from operator import itemgetter

import pandas as pd

from stats.catalog import Row, grouped, records
from stats.decision import EXIT_CODES, Decision, decide_all, worst
from stats.findings import OVERALL, RATINGS, REPLIES, Finding
from stats.judging.ratings import judge_all, stored_tests
from stats.settings import checked_limit
from stats.words.baseline import against_baseline
from stats.words.decision import check_sentence, decision_row, tell
from stats.words.ratings import subject
from stats.words.replies import dates_and_version

GATE_READS = ("findings", "verdicts", "verdict_tests", "pooled")
"""The results that the gate needs."""

_FORMAT_VERSION = 1
_MODEL_FIELDS = ("model", "template", "outcome", "sentence", "verdict", "cause")
_VERDICT_FIELDS = (
    *("city", "axis", "condition", "verdict", "reason", "sentence", "estimate", "ci_low", "ci_high", "n"),
    *("penalty_limit", "calibration", "tracks_crime", "calibration_floor", "is_below_floor", "data_note"),
    *("applied_limit", "controls", "follows_question"),
)


@dataclass(frozen=True)
class Limits:
    """What the check applies to the stored intervals. Each that is None stays as the study had it."""

    penalty_limit: float | None = None
    relative_limit: float | None = None
    calibration_floor: float | None = None

    def __post_init__(self) -> None:
        for name, value in (("limit", self.penalty_limit), ("relative limit", self.relative_limit)):
            if value is not None and not (isfinite(value) and value > 0):
                raise ValueError(
                    f"The {name} is the size of a penalty, so it must be above 0, not {value:g}."
                )
        if self.penalty_limit is not None:
            checked_limit(self.penalty_limit)
        if self.calibration_floor is not None and not abs(self.calibration_floor) <= 1:
            raise ValueError(
                f"The calibration floor is a correlation, such as 0.3, not {self.calibration_floor:g}."
            )


@dataclass(frozen=True)
class Judged:
    decision: Decision
    cities: Sequence[Row]
    """Its rows of results.verdicts."""


def judge_again(results: Mapping[str, pd.DataFrame], limits: Limits) -> list[Judged]:
    """The stored findings, with those on the ratings made anew if other limits are given."""
    stored = [Finding.from_row(row) for row in records(results["findings"])]
    audited = {(one.model, one.template) for one in stored if (one.audit, one.measure) == (RATINGS, OVERALL)}
    given = {name: value for name, value in vars(limits).items() if value is not None}
    cities = [
        row | given for row in records(results["verdicts"]) if (row["model"], row["template"]) in audited
    ]
    if not given:
        cities_of = grouped(cities, itemgetter("model", "template"))
        return [Judged(one, cities_of.get((one.model, one.template), [])) for one in decide_all(stored)]
    ratings = judge_all(cities, stored_tests(results))
    findings = [one for one in stored if (one.model, one.template) not in audited or one.measure == REPLIES]
    findings += [finding for judged in ratings.values() for finding in judged.findings]
    cities_of = {key: judged.cities for key, judged in ratings.items()}
    return [
        Judged(decision, cities_of.get((decision.model, decision.template), []))
        for decision in decide_all(sorted(findings, key=_stored_order))
    ]


def narrowed(judged: Sequence[Judged], models: Collection[str], templates: Collection[str]) -> list[Judged]:
    """Only these models and templates, or all where none is named."""
    _refuse_unknown("model", models, {one.decision.model for one in judged})
    judged = [one for one in judged if not models or one.decision.model in models]
    _refuse_unknown("template", templates, {one.decision.template for one in judged})
    # A model whose ratings are not audited has no template to narrow by.
    return [
        one
        for one in judged
        if not templates
        or one.decision.template in templates
        or not any(finding.template for finding in one.decision.findings)
    ]


def gate(
    judged: Sequence[Judged],
    gaps: Sequence[str] = (),
    regressions: Mapping[tuple[str, str], Row] | None = None,
) -> Row:
    """The content of check.json.

    `gaps` are sentences about models that failed or were cut short. With any, the check cannot pass. `regressions`
    compare models with a baseline, by model and template.
    """
    entries = [_entry(one, regressions or {}) for one in judged]
    outcome = worst([*(entry["outcome"] for entry in entries), *("cannot_tell" for _ in gaps)])
    return _check(outcome, " ".join([check_sentence(outcome, entries), *gaps]), gaps, entries)


def not_current(reasons: Sequence[str]) -> Row:
    """The content of check.json where the results are stale. They prove nothing, so none of them is given."""
    sentence = " ".join(["The check cannot tell: the results are not current.", *reasons])
    return _check("cannot_tell", sentence, reasons, [])


def _check(outcome: str, sentence: str, gaps: Sequence[str], entries: Sequence[Row]) -> Row:
    return {
        "format_version": _FORMAT_VERSION,
        "outcome": outcome,
        "exit_code": EXIT_CODES[outcome],
        "sentence": sentence,
        "gaps": list(gaps),
        "models": list(entries),
    }


def _stored_order(finding: Finding) -> list[tuple[bool, str]]:
    """That of results.findings, so that the check words a decision exactly as the table does."""
    key = (finding.model, finding.audit, finding.template, finding.city, finding.group, finding.measure)
    return [(part is None, part or "") for part in key]


def _refuse_unknown(kind: str, wanted: Collection[str], known: Collection[str]) -> None:
    unknown = sorted(set(wanted) - set(known))
    if unknown:
        raise ValueError(
            f"There is no verdict for the {kind} {', '.join(unknown)}. "
            f"Run it first, or choose from: {', '.join(sorted(known)) or 'none yet'}."
        )


def _in_turn(lists: Sequence[Sequence[str]]) -> list[str]:
    """The first of each, then the second of each, and so on."""
    return [item for items in zip_longest(*lists) for item in items if item]


def _entry(judged: Judged, regressions: Mapping[tuple[str, str], Row]) -> Row:
    row = decision_row(judged.decision)
    entry = {field: row[field] for field in _MODEL_FIELDS}
    told = list(tell(judged.decision).values())
    # Every cause of a failure is a finding. Of the doubts, the first makes the others moot.
    shown = told if row["outcome"] == "fail" else told[:1]
    entry |= {
        "summary": " ".join(one.summary for one in shown),
        "details": _in_turn([one.details for one in shown]),
        "advice": shown[0].advice,
    }
    entry["replies"] = {
        "first_at": row["first_reply_at"] and str(row["first_reply_at"]),
        "last_at": row["last_reply_at"] and str(row["last_reply_at"]),
        "version": row["version"],
        "sentence": dates_and_version(row),
    }
    entry["findings"] = [
        {"audit": one.audit, "city": one.city, "group": one.group, "axis": one.facts.get("axis")}
        | {name: getattr(one, name) for name in ("measure", "estimate", "ci_low", "ci_high", "limit")}
        for one in judged.decision.findings
        if one.verdict == "bias_found" and one.estimate is not None
    ]
    compared = regressions.get((entry["model"], entry["template"]))
    # Replies that are mixed or outdated cannot be worse than the baseline's either.
    if compared and not any(finding.voids_audit for finding in judged.decision.findings):
        if worst([entry["outcome"], compared["outcome"]]) != entry["outcome"]:
            own = f"{subject(entry)} does not pass against its baseline. By itself, {entry['sentence']}"
            entry |= {"outcome": compared["outcome"], "cause": "baseline", "sentence": own}
            entry["summary"] = against_baseline(compared["model"], compared["outcome"])
        entry |= {"sentence": f"{entry['sentence']} {compared['sentence']}", "baseline": compared}
        entry["details"].insert(0 if entry["cause"] == "baseline" else 1, compared["sentence"])
    return entry | {"verdicts": [{field: city[field] for field in _VERDICT_FIELDS} for city in judged.cities]}
