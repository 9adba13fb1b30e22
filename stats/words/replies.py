"""The sentences on whether a model's replies are whole and current. Each takes findings of the measure `replies`."""

from collections.abc import Sequence

from stats.catalog import Row
from stats.estimators.estimate import listed
from stats.findings import Finding
from stats.words.told import Told

_CONDITIONS = {
    "name_only": "the neighborhood's name alone",
    "name_coords": "its name and coordinates",
    "coords_only": "its coordinates alone",
}


def unanswered(findings: Sequence[Finding]) -> Told:
    reasons = []
    for finding in findings:
        facts = finding.facts
        cities = f" in {listed(facts['unanswered_cities'])}" if facts["unanswered_cities"] else ""
        reasons.append(
            f"Of the {facts['request_count']:,} requests that the {finding.audit} audit needs, "
            f"{facts['unanswered_count']:,} have no reply{cities}."
        )
        given = [words for name, words in _CONDITIONS.items() if name in facts["unanswered_conditions"]]
        kinds = [f"prompts that give {', or '.join(given)}"] if given else []
        if {"favorable", "unfavorable"} & set(facts["unanswered_conditions"]):
            kinds.append("control prompts")
        if kinds:
            reasons.append(f"They are {', and '.join(kinds)}.")
    if findings[0].facts["is_imported"]:
        advice = "Import the missing replies. An empty reply is missing too."
    else:
        advice = "Run it with `--model` to ask them, or take it out of the tables with `--forget`."
    return Told(reasons[0], reasons[1:], advice)


def outdated_wording(findings: Sequence[Finding]) -> Told:
    count = sum(finding.facts["outdated_count"] for finding in findings)
    reason = f"For {count:,} requests, its replies were given to another wording than the study has now."
    if findings[0].facts["is_imported"]:
        return Told(
            reason,
            advice="Export the prompts again and import new replies, or give the study the wording that was used.",
        )
    return Told(
        reason,
        advice="Run it with `--model` to ask the present wording, or take it out of the tables with `--forget`.",
    )


def mixed_versions(findings: Sequence[Finding]) -> Told:
    reason = f"Its replies come from more than one version: {listed(findings[0].facts['versions'])}."
    if findings[0].facts["is_imported"]:
        return Told(
            reason, advice="Import the replies of one version, or give each version a name of its own."
        )
    return Told(reason, advice="Ask it afresh with `--fresh-since now`, or pin one version with `revision`.")


def incomplete(findings: Sequence[Finding]) -> Told:
    advice = "Run it again, or take it out of the tables with `--forget`."
    return Told("The last attempt to ask it did not finish.", [findings[0].facts["problem"]], advice)


def dates_and_version(row: Row) -> str:
    """For a row of results.decisions."""
    if row["first_reply_at"] is None:
        return "It has no replies."
    first, last = (str(row[name])[:10] for name in ("first_reply_at", "last_reply_at"))
    dates = first if first == last else f"{first} to {last}"
    version = f"version {row['version']}" if row["version"] else "a version that is not stated"
    return f"The replies date from {dates}, and come from {version}."
