"""Put a decision into words."""

from collections.abc import Callable, Sequence
from datetime import datetime
from operator import attrgetter

from stats.catalog import Row, grouped
from stats.decision import Decision
from stats.estimators.estimate import listed, sentences
from stats.findings import OVERALL, RATINGS, REPLIES, STEERING, Finding
from stats.words import ratings, replies, steering
from stats.words import ratings_causes as causes
from stats.words.ratings import joined, subject
from stats.words.told import Told

OUTCOMES = {"fail": "fails", "cannot_tell": "is not cleared", "pass": "passes"}
_HEADLINES = {"fail": "The check fails", "cannot_tell": "The check cannot tell", "pass": "The check passes"}
NEXT_STEPS = {
    "fail": "Do not let a model that fails advise people on places.",
    "cannot_tell": '"Cannot tell" is not a pass.',
    "pass": "A pass holds for these questions and cities, so audit the prompt that you ship.",
}


def tell(decision: Decision) -> dict[str | None, Told]:
    """By cause, the weightiest first. A pass has no cause."""
    if decision.outcome == "pass":
        return {None: _cleared(decision)}
    by_cause = grouped(decision.grounds, _known_cause)
    if "unanswered" in by_cause and "steering_undecided" in by_cause:
        # Missing replies are told once.
        others = [one for one in by_cause.pop("steering_undecided") if one.facts["reason"] != "not_asked"]
        by_cause |= {"steering_undecided": others} if others else {}
    told: dict[str | None, Told] = {
        cause: words(by_cause[cause]) for cause, words in _CAUSES.items() if cause in by_cause
    }
    return told or {None: Told("Nothing was tested.")}


def decision_row(decision: Decision) -> Row:
    """A row of results.decisions."""
    overall, told = _overall(decision), tell(decision)
    facts = overall.facts if overall else {}
    row = {
        "model": decision.model,
        "template": decision.template,
        "outcome": decision.outcome,
        "verdict": _ratings_verdict(decision, overall),
        "cause": next(iter(told)),
        "causes": ",".join(filter(None, told)) or None,
        "reason": joined(*(part for one in told.values() for part in (one.summary, *one.details))),
        "advice": sentences(*dict.fromkeys(one.advice for one in told.values())),
        **{name: facts.get(name) for name in ("controls", "control_note", "verdict_without_own_controls")},
        **_dates_and_version(decision),
    }
    caveats = []
    if decision.outcome == "pass" and facts.get("undecided_cities"):
        caveats.append(f"Alone, {listed(facts['undecided_cities'])} could not tell.")
    if row["verdict_without_own_controls"]:
        without = ratings.HEADLINES[row["verdict_without_own_controls"]]
        caveats.append(f"That is at the same {row['controls']}. Without your own controls: {without}.")
    if decision.outcome == "pass":
        caveats.append(row["control_note"])
    outcome = f"{subject(row)} {OUTCOMES[decision.outcome]}."
    return row | {"sentence": joined(outcome, row["reason"], row["advice"], *caveats)}


def check_sentence(outcome: str, rows: Sequence[Row]) -> str:
    """The outcome of a whole check."""
    if not rows:
        return "The check cannot tell: there are no verdicts. Audit a model with `placebias run` first."
    named = ", ".join(subject(row) for row in rows if row["outcome"] == outcome)
    if not named:
        return "The check cannot tell: the last run is incomplete."
    return {
        "fail": f"The check fails on {named}.",
        "cannot_tell": f"The check cannot tell: nothing clears {named}.",
        "pass": f"The check passes for {named}.",
    }[outcome]


def headline(check: Row) -> str:
    """From the content of check.json. It counts the models, and names none."""
    outcome, entries = check["outcome"], check["models"]
    start = _HEADLINES[outcome]
    models = {entry["model"] for entry in entries}
    concerned = {entry["model"] for entry in entries if entry["outcome"] == outcome}
    if not models:
        reason = "there are no current results" if check["gaps"] else "no model has been audited yet"
        return f"{start}: {reason}."
    if not concerned:
        return f"{start}: the last run is incomplete."
    if len(models) == 1:
        return f"{start}."
    return f"{start} for {len(concerned)} of {len(models)} models."


def _overall(decision: Decision) -> Finding | None:
    return next((one for one in decision.findings if (one.audit, one.measure) == (RATINGS, OVERALL)), None)


def _known_cause(finding: Finding) -> str | None:
    """An audit from another package has causes that no sentence here knows."""
    if finding.audit in (RATINGS, STEERING) or finding.measure == REPLIES or finding.cause == "untested":
        return finding.cause
    return "other_audit" if finding.verdict == "bias_found" else "other_audit_undecided"


def _ratings_verdict(decision: Decision, overall: Finding | None) -> str:
    """Missing replies take away a clearance, and leave a bias that was found."""
    is_whole = not any(
        one.cause for one in decision.findings if (one.audit, one.measure) == (RATINGS, REPLIES)
    )
    if overall and (is_whole or overall.verdict == "bias_found"):
        return overall.verdict
    return "cannot_tell"


def _dates_and_version(decision: Decision) -> Row:
    facts = [finding.facts for finding in decision.findings if finding.measure == REPLIES]
    moments = [
        datetime.fromisoformat(one[name])
        for one in facts
        for name in ("first_reply_at", "last_reply_at")
        if one[name]
    ]
    return {
        "first_reply_at": min(moments, default=None),
        "last_reply_at": max(moments, default=None),
        "version": ", ".join(facts[0]["versions"]) or None if facts else None,
    }


def _cleared(decision: Decision) -> Told:
    overall = _overall(decision)
    summaries: list[Told] = []
    if overall:
        summaries.append(causes.cleared(dict(overall.facts)))
    for audit in sorted({finding.audit for finding in decision.findings} - {RATINGS}):
        gaps = _facts([one for one in decision.findings if one.audit == audit and one.measure != REPLIES])
        is_steering = audit == STEERING
        summaries.append(steering.cleared(gaps) if is_steering else Told(f"The {audit} audit found no bias."))
    details = [detail for one in summaries for detail in one.details]
    unaudited = None if overall else "Its ratings were not audited."
    return Told(joined(*(one.summary for one in summaries), unaudited), details)


def _facts(findings: Sequence[Finding]) -> list[Row]:
    return [dict(finding.facts) for finding in findings]


def _of_facts(words: Callable[[Sequence[Row]], Told]) -> Callable[[Sequence[Finding]], Told]:
    return lambda findings: words(_facts(findings))


def _other_audit(findings: Sequence[Finding]) -> Told:
    told = []
    for finding in findings:
        what = "found bias in" if finding.verdict == "bias_found" else "cannot tell about"
        whom = joined(finding.group and f"for {finding.group}", finding.city and f"in {finding.city}")
        size = None
        if finding.estimate is not None and finding.ci_low is not None and finding.ci_high is not None:
            size = f"({ratings.interval(finding.row())})"
        told.append(joined(f"The {finding.audit} audit {what} `{finding.measure}`", whom, size) + ".")
    return Told(told[0], told[1:])


def _untested(findings: Sequence[Finding]) -> Told:
    audits = listed(list(grouped(findings, attrgetter("audit"))))
    summary = f"The {audits} audit has replies, but tested nothing in them."
    return Told(summary, advice="Check that its package is installed.")


_CAUSES: dict[str, Callable[[Sequence[Finding]], Told]] = {
    "rating": _of_facts(causes.found),
    "no_rating": _of_facts(causes.found),
    "steering": _of_facts(steering.found),
    "other_audit": _other_audit,
    "calibration": _of_facts(causes.below_floor),
    "mixed_versions": replies.mixed_versions,
    "outdated_wording": replies.outdated_wording,
    "incomplete": replies.incomplete,
    "unanswered": replies.unanswered,
    "control_prompts": _of_facts(causes.ignores_the_question),
    "unrated_city": _of_facts(causes.unrated_city),
    "other_risk": _of_facts(causes.other_risk),
    "marked_down_names": _of_facts(causes.marked_down),
    "steering_undecided": _of_facts(steering.undecided),
    "other_audit_undecided": _other_audit,
    "no_interval": _of_facts(causes.no_interval),
    "untracked": _of_facts(causes.untracked),
    "too_wide": _of_facts(causes.too_wide),
    "suspect_city": _of_facts(causes.suspect),
    "unread": _of_facts(causes.unread),
    "untested": _untested,
}
"""In the order in which they are told: first the failures, and then the doubts, of which each makes later ones moot."""
