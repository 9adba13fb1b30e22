"""Set the models that the check judges against the one in production, in each audit that they have."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.warehouse.database import Connection, read_table
from stats.catalog import ENTRIES, Row, grouped, records
from stats.decision import EXIT_CODES
from stats.findings import RATINGS, REPLIES, STEERING
from stats.judging.ratings import stored_tests
from stats.marts import Marts
from stats.release_gate import Judged
from stats.settings import AnalysisSettings
from stats.words.baseline import incomplete_baseline


def candidates(labels: Sequence[str], baseline: str, everything: Sequence[Judged]) -> list[str]:
    known = sorted({one.decision.model for one in everything})
    if baseline not in known:
        raise InputError(
            f"The baseline {baseline} has no replies. Run it first, or choose from: {', '.join(known) or 'none yet'}."
        )
    chosen = list(labels) or [model for model in known if model != baseline]
    if not set(chosen) - {baseline}:
        raise InputError(
            f"There is no model to compare with the baseline {baseline}. Run another, or name it with --model."
        )
    return chosen


def gaps_of_baseline(baseline: str, everything: Sequence[Judged], judged: Sequence[Judged]) -> list[str]:
    """The baseline is not judged, but the replies that it is compared by must be whole and current."""
    compared = {(finding.audit, finding.template) for one in judged for finding in one.decision.findings}
    is_incomplete = any(
        finding.measure == REPLIES and finding.cause and (finding.audit, finding.template) in compared
        for one in everything
        if one.decision.model == baseline
        for finding in one.decision.findings
    )
    return [incomplete_baseline(baseline)] if is_incomplete else []


def compare_with_baseline(
    connection: Connection,
    results: Mapping[str, pd.DataFrame],
    baseline: str,
    judged: Sequence[Judged],
    margin: float | None,
) -> dict[tuple[str, str], Row]:
    """By model and template. Where both audits are compared, the worse outcome stands.

    Without a `margin`, the study's holds.
    """
    subjects = {
        audit: {
            (one.decision.model, one.decision.template)
            for one in judged
            if one.decision.model != baseline
            and any(finding.audit == audit for finding in one.decision.findings)
        }
        for audit in (RATINGS, STEERING)
    }
    by_ratings, by_steering = {}, {}
    if subjects[RATINGS]:
        by_ratings = _by_ratings(connection, results, baseline, subjects[RATINGS], margin)
    if subjects[STEERING]:
        by_steering = _by_steering(connection, baseline, subjects[STEERING], judged)
    compared = {}
    for subject in subjects[RATINGS] | subjects[STEERING]:
        parts = [part[subject] for part in (by_ratings, by_steering) if subject in part]
        # Beside ratings, steering that cannot be compared is judged for the candidate alone.
        deciding = [part for part in parts if part is parts[0] or part["outcome"] == "fail"]
        worst = min(deciding, key=lambda part: list(EXIT_CODES).index(part["outcome"]))
        compared[subject] = worst | {"sentence": " ".join(part["sentence"] for part in parts)}
    return compared


def _by_ratings(
    connection: Connection,
    results: Mapping[str, pd.DataFrame],
    baseline: str,
    subjects: set[tuple[str, str]],
    margin: float | None,
) -> dict[tuple[str, str], Row]:
    from stats.verdict.baseline import regressions

    verdicts = records(results["verdicts"])
    controls = {
        template: tuple(dict.fromkeys(name for row in rows for name in row["control_ids"].split(",") if name))
        for template, rows in grouped(verdicts, itemgetter("template")).items()
    }
    stored = {name: row[name] for row in verdicts[:1] for name in ("confidence", "baseline_margin")}
    settings = AnalysisSettings(**stored | ({"baseline_margin": margin} if margin else {}))
    marts = Marts(**_marts_of("verdict_tests", connection), template_controls=controls, settings=settings)
    return regressions(marts, baseline, subjects, stored_tests(results))


def _by_steering(
    connection: Connection, baseline: str, subjects: set[tuple[str, str]], judged: Sequence[Judged]
) -> dict[tuple[str, str], Row]:
    from stats.steering.baseline import steering_regressions

    marts = Marts(**_marts_of("steering_gaps", connection))
    doubted = {
        one.decision.model
        for one in judged
        if any(finding.cause and finding.audit == STEERING for finding in one.decision.findings)
    }
    by_model = steering_regressions(marts, baseline, {model: model not in doubted for model, _ in subjects})
    return {(model, template): by_model[model] for model, template in subjects}


def _marts_of(analysis: str, connection: Connection) -> dict[str, Any]:
    return {name: read_table(connection, f"marts.{name}") for name in (*ENTRIES[analysis]["marts"], "cities")}
