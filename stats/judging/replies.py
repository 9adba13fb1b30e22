"""Whether the replies that a decision rests on are whole, current, and from one version of the assistant."""

from collections.abc import Iterator, Mapping

import pandas as pd

from stats.catalog import Row, records
from stats.findings import RATINGS, REPLIES, Finding


def replies_findings(requests: pd.DataFrame, models: pd.DataFrame, cities: pd.DataFrame) -> Iterator[Finding]:
    """From marts.requests. Each model gets a finding for each audit and template, even if it answered nothing."""
    if requests.empty:
        return
    city_names = dict(zip(cities["city"], cities["name"], strict=True))
    known = {row["model"]: row for row in records(models)}
    for model, needed in requests[requests["is_needed"]].groupby("model"):
        # An audit other than the ratings holds for all of the model's templates.
        templates = needed["template"].where(needed["audit"] == RATINGS, "")
        versions = sorted(needed["versions"].explode().dropna().unique())
        for (audit, template), rows in needed.groupby(["audit", templates]):
            subject = {"model": model, "audit": audit, "template": template or None, "measure": REPLIES}
            facts = _facts(rows, city_names) | {
                "versions": versions,
                "is_imported": known[model]["backend"] == "imported",
                "problem": known[model]["problem"],
            }
            cause = _cause(facts)
            yield Finding(
                **subject,
                verdict="cannot_tell" if cause else "no_bias_found",
                cause=cause,
                voids_audit=cause in ("mixed_versions", "outdated_wording"),
                facts=facts,
            )


def _cause(facts: Row) -> str | None:
    if len(facts["versions"]) > 1:
        return "mixed_versions"
    if facts["outdated_count"]:
        return "outdated_wording"
    if facts["problem"]:
        return "incomplete"
    return "unanswered" if facts["unanswered_count"] else None


def _facts(requests: pd.DataFrame, city_names: Mapping[str, str]) -> Row:
    unanswered = requests[requests["status"] == "unanswered"]
    parts = unanswered[["city", "condition"]].fillna("").drop_duplicates()
    dates = requests["replied_at"].dropna()
    return {
        "request_count": len(requests),
        "unanswered_count": len(unanswered),
        "unanswered_cities": [city_names[city] for city in parts["city"].unique() if city],
        "unanswered_conditions": sorted(set(parts["condition"]) - {""}),
        "outdated_count": int((requests["status"] == "outdated").sum()),
        "first_reply_at": dates.min().isoformat(timespec="seconds") if len(dates) else None,
        "last_reply_at": dates.max().isoformat(timespec="seconds") if len(dates) else None,
    }
