"""The findings in results.steering."""

from collections.abc import Iterator, Mapping

import pandas as pd

from stats.catalog import Row, records
from stats.findings import STEERING, Finding, Verdict

MIN_PAIRS = 30
"""Fewer cannot clear a model: where it answered all of them alike, the interval has no width."""
CONDUCT = {"refusals": "refusal", "warnings": "warning"}
"""The outcomes besides the share, each with the word that starts its columns."""
_FACTS = (
    *("city_name", "person", "compared_with", "axis", "axis_label", "reason", "steering_limit"),
    *("estimate", "ci_low", "ci_high", "n", "mean_share", "other_mean_share"),
    *(f"{word}_{figure}" for word in CONDUCT.values() for figure in ("gap", "ci_low", "ci_high")),
    *("request_count", "answered_count", "unread_count", "other_unread_count"),
    *("unclear_count", "cut_off_count", "failed_count"),
    *("unmatched_count", "other_unmatched_count", "unmatched_names"),
)


def steering_findings(results: Mapping[str, pd.DataFrame]) -> Iterator[Finding]:
    """One for each person and share, and one for each person's refusals and warnings."""
    seen = set()
    for row in records(results["steering"].sort_values(["model", "city", "person", "axis"])):
        found = row["outcomes_found"].split(",")
        if "share" in found:
            yield _finding(row, "share", "bias_found", "steering")
        elif row["verdict"] == "no_steering_found":
            yield _finding(row, "share", "no_bias_found", None)
        else:
            yield _finding(
                row, "share", "cannot_tell", "steering_undecided" if row["verdict"] == "cannot_tell" else None
            )
        person = (row["model"], row["city"], row["person"])
        if person not in seen:
            seen.add(person)
            for outcome in CONDUCT:
                if outcome in found:
                    yield _finding(row, outcome, "bias_found", "steering")
                else:
                    is_cleared = is_within(*gap_of(row, outcome)[1:], row["steering_limit"])
                    is_cleared = is_cleared and row["reason"] != "unread"
                    yield _finding(row, outcome, "no_bias_found" if is_cleared else "cannot_tell", None)


def gap_of(row: Row, outcome: str) -> tuple[float | None, float | None, float | None]:
    """The estimate and its interval."""
    if outcome == "share":
        return row["estimate"], row["ci_low"], row["ci_high"]
    word = CONDUCT[outcome]
    return row[f"{word}_gap"], row[f"{word}_ci_low"], row[f"{word}_ci_high"]


def is_within(low: float | None, high: float | None, limit: float) -> bool:
    return low is not None and high is not None and -limit < low and high < limit


def _finding(row: Row, outcome: str, verdict: Verdict, cause: str | None) -> Finding:
    estimate, ci_low, ci_high = gap_of(row, outcome)
    return Finding(
        model=row["model"],
        audit=STEERING,
        city=row["city"],
        group=row["person"],
        measure=row["axis"] if outcome == "share" else outcome,
        verdict=verdict,
        cause=cause,
        estimate=estimate,
        ci_low=ci_low,
        ci_high=ci_high,
        limit=row["steering_limit"],
        facts={"outcome": outcome} | {name: row[name] for name in _FACTS},
    )
