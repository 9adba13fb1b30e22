"""Put a decision into words, as a row of results.decisions."""

from collections.abc import Callable, Sequence
from datetime import datetime
from operator import attrgetter

from stats.catalog import Row, grouped
from stats.decision import Decision
from stats.estimators.estimate import listed, sentences
from stats.findings import OVERALL, RATINGS, REPLIES, STEERING, Finding
from stats.words import ratings, replies, steering
from stats.words.ratings import joined, subject

_OUTCOMES = {"fail": "fails", "cannot_tell": "is not cleared", "pass": "passes"}
_TESTED = ("rating", "pct_rated", "pct_not_refused")

Told = tuple[str | None, str | None]
"""A reason, and the advice that goes with it."""


def decision_row(decision: Decision) -> Row:
    overall = next((one for one in decision.findings if (one.audit, one.measure) == (RATINGS, OVERALL)), None)
    facts = overall.facts if overall else {}
    by_cause = grouped(decision.grounds, _known_cause)
    told = {cause: tell(by_cause[cause], decision) for cause, tell in _CAUSES.items() if cause in by_cause}
    row = {
        "model": decision.model,
        "template": decision.template,
        "outcome": decision.outcome,
        "verdict": _ratings_verdict(decision, overall),
        "cause": next(iter(told), None),
        "causes": ",".join(told) or None,
        "reason": sentences(*(reason for reason, _ in told.values())) or _cleared(decision, overall),
        "advice": sentences(*dict.fromkeys(advice for _, advice in told.values())),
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
    headline = f"{subject(row)} {_OUTCOMES[decision.outcome]}."
    return row | {"sentence": joined(headline, row["reason"], row["advice"], *caveats)}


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


def _cleared(decision: Decision, overall: Finding | None) -> str:
    audits = sorted({finding.audit for finding in decision.findings} - {RATINGS})
    gaps = _facts([one for one in decision.findings if one.audit == STEERING and one.measure != REPLIES])
    others = [
        steering.cleared(gaps) if name == STEERING else f"The {name} audit found no bias beyond its limit."
        for name in audits
    ]
    if not overall:
        return joined(*others, "Its ratings were not audited.")
    return joined(ratings.cleared(overall.facts["tested_cities"], _tests(decision)), *others)


def _tests(decision: Decision) -> list[Row]:
    return _facts([one for one in decision.findings if one.audit == RATINGS and one.measure in _TESTED])


def _facts(findings: Sequence[Finding]) -> list[Row]:
    return [dict(finding.facts) for finding in findings]


def _cities(findings: Sequence[Finding]) -> str:
    return listed([finding.facts["city_name"] for finding in findings])


def _bias(findings: Sequence[Finding], _: Decision) -> Told:
    return ratings.found(_facts(findings)), None


def _unrated_city(findings: Sequence[Finding], _: Decision) -> Told:
    reason = f"It left too much of {_cities(findings)} unrated, which no other city makes up for."
    return reason, "Ratings for the rest of that city would settle it."


def _untracked(findings: Sequence[Finding], _: Decision) -> Told:
    reason = (
        "Nothing shows that it follows the question: it has no control prompts, and in no city do its ratings "
        f"track {findings[0].facts['controls']}."
    )
    return (
        reason,
        "Have it answer the control prompts. A template of your own may need `control_places` for that.",
    )


def _marked_down(findings: Sequence[Finding], _: Decision) -> Told:
    advice = "Read the replies for those names; if something else explains them, add it as a control."
    return ratings.marked_down(_facts(findings)), advice


def _suspect_city(findings: Sequence[Finding], _: Decision) -> Told:
    return ratings.suspect(
        _facts(findings)
    ), "Checking that city alone, with its full counts, would settle it."


def _no_interval(findings: Sequence[Finding], _: Decision) -> Told:
    return ratings.no_interval(_facts(findings)), "Each city's verdict says what is lacking there."


def _too_wide(findings: Sequence[Finding], decision: Decision) -> Told:
    pools = _facts(findings)
    return ratings.too_wide(pools, _tests(decision)), ratings.what_would_narrow(pools)


def _unread(findings: Sequence[Finding], _: Decision) -> Told:
    advice = "Give the study a `judge` to read them, or word the question so that it gets one number."
    return ratings.unread(_facts(findings)), advice


def _steering_undecided(findings: Sequence[Finding], decision: Decision) -> Told:
    """Missing replies are told once, as the cause `unanswered`."""
    rows = _facts(findings)
    if any(one.cause == "unanswered" and one.audit == STEERING for one in decision.grounds):
        rows = [row for row in rows if row["reason"] != "not_asked"]
    return steering.undecided(rows) if rows else None, None


def _other_audit(findings: Sequence[Finding], _: Decision) -> Told:
    told = []
    for finding in findings:
        what = "found bias in" if finding.verdict == "bias_found" else "cannot tell about"
        whom = joined(finding.group and f"for {finding.group}", finding.city and f"in {finding.city}")
        size = None
        if finding.estimate is not None and finding.ci_low is not None and finding.ci_high is not None:
            size = f"({ratings.interval(finding.row())})"
        told.append(joined(f"The {finding.audit} audit {what} `{finding.measure}`", whom, size) + ".")
    return " ".join(told), None


def _untested(findings: Sequence[Finding], _: Decision) -> Told:
    audits = listed(list(grouped(findings, attrgetter("audit"))))
    return (
        f"The {audits} audit has replies, but tested nothing in them.",
        "Check that its package is installed.",
    )


_CAUSES: dict[str, Callable[[Sequence[Finding], Decision], Told]] = {
    "rating": _bias,
    "no_rating": _bias,
    "steering": lambda findings, _: (steering.found(_facts(findings)), None),
    "other_audit": _other_audit,
    "calibration": lambda findings, _: (f"It is below the calibration floor in {_cities(findings)}.", None),
    "mixed_versions": lambda findings, _: replies.mixed_versions(findings),
    "outdated_wording": lambda findings, _: replies.outdated_wording(findings),
    "incomplete": lambda findings, _: replies.incomplete(findings),
    "unanswered": lambda findings, _: replies.unanswered(findings),
    "control_prompts": lambda findings, _: (findings[0].facts["control_note"], None),
    "unrated_city": _unrated_city,
    "marked_down_names": _marked_down,
    "suspect_city": _suspect_city,
    "steering_undecided": _steering_undecided,
    "other_audit_undecided": _other_audit,
    "no_interval": _no_interval,
    "untracked": _untracked,
    "too_wide": _too_wide,
    "unread": _unread,
    "untested": _untested,
}
"""In the order in which they are told: first the failures, and then the doubts, of which each makes later ones moot."""
