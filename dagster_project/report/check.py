"""The content of check.json: the release gate, on the results that were last published."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from operator import itemgetter
from textwrap import shorten

from dagster_project.core.errors import InputError
from dagster_project.report.baseline import candidates, compare_with_baseline, gaps_of_baseline
from dagster_project.report.escaping import one_line
from dagster_project.report.vintages import VINTAGE_READS, vintages_in_use
from dagster_project.study.catalog import bundled_models
from dagster_project.warehouse.database import Connection, read_table
from dagster_project.warehouse.published import open_warehouse
from dagster_project.warehouse.workspace import Workspace
from elicitation import ModelSetupError
from elicitation.models import resolve_model
from stats import release_gate
from stats.catalog import Row, grouped, records
from stats.estimators.estimate import listed
from stats.figures.wording import counted
from stats.findings import RATINGS, STEERING
from stats.release_gate import Limits

_MOST_EXAMPLES, _QUOTED_CHARACTERS = 3, 300


def check_results(
    workspace: Workspace,
    models: Sequence[str],
    templates: Sequence[str],
    baseline: str | None,
    not_current: Sequence[str],
    limits: Limits,
    margin: float | None = None,
) -> Row:
    """`not_current` says why the published results cannot be judged, if they cannot."""
    with open_warehouse(workspace) as connection:
        run = records(read_table(connection, "results.runs").sort_values("ran_at"))[-1]
        of_run = {column: str(run[column]) for column in ("run_id", "ran_at", "data_version")}
        if not_current:
            return (
                release_gate.not_current(not_current)
                | of_run
                | {"warnings": [], "vintages": [], "data_notes": []}
            )
        results = {name: read_table(connection, f"results.{name}") for name in release_gate.GATE_READS}
        everything = release_gate.judge_again(results, limits)
        known = {one.decision.model for one in everything}
        labels = [_label(model, known) for model in models]
        gaps = _gaps(run, labels, connection)
        baseline = baseline and _label(baseline, known)
        if baseline is not None:
            labels = candidates(labels, baseline, everything)
        try:
            judged = release_gate.narrowed(everything, labels, templates)
        except ValueError as error:
            raise InputError(str(error)) from error
        regressions = None
        if baseline is not None:
            regressions = compare_with_baseline(connection, results, baseline, judged, margin)
            gaps += gaps_of_baseline(baseline, everything, judged)
        check = release_gate.gate(judged, gaps, regressions)
        evidence, steering = (
            records(read_table(connection, f"results.{name}")) for name in ("evidence", "steering_gaps")
        )
        warnings = unjudged_audits(connection, {one.decision.model for one in judged})
        vintages = vintages_in_use({name: read_table(connection, name) for name in VINTAGE_READS})
        data_notes = _data_notes(connection, {city["city"] for one in judged for city in one.cities})
    for entry in check["models"]:
        entry["examples"] = _examples(entry, evidence) + _steered(entry, steering)
    return check | of_run | {"warnings": warnings, "vintages": vintages, "data_notes": data_notes}


def _label(text: str, known: Collection[str]) -> str:
    """An alias that `run --model` takes works here too."""
    model, plus, variant = text.partition("+")
    if text not in known:
        with suppress(ModelSetupError):
            return resolve_model(model, bundled_models()).id + plus + variant
    return text


def _gaps(run: Row, labels: Collection[str], connection: Connection) -> list[str]:
    """What went wrong in the last run with the models that are judged."""
    base_models = dict(connection.execute("select model, base_model from marts.models").fetchall())
    judged = {base_models.get(label, label) for label in labels}
    problems = zip(run["warnings"], run["incomplete_models"], strict=True)
    return [problem for problem, model in problems if not labels or model in judged]


def unjudged_audits(connection: Connection, models: Collection[str]) -> list[str]:
    """A study that names its `audits` leaves the others out of the decision, which must not go unsaid."""
    rows = connection.execute(
        "select model, audit from marts.requests where audit != 'probes' group by all "
        "having not bool_or(is_needed) and sum(reply_count) > 0 order by all"
    ).fetchall()
    by_audit = grouped([row for row in rows if row[0] in models], itemgetter(1))
    return [
        f"The {audit} audit was not judged, because the study's `audits` leave it out. "
        f"It has replies from {listed([model for model, _ in own], most=3)}."
        for audit, own in by_audit.items()
    ]


def _data_notes(connection: Connection, rated_cities: Collection[str]) -> list[str]:
    """In a sentence or two, what is amiss with the data of the cities whose ratings are judged."""
    cities = [
        city for city in records(read_table(connection, "marts.cities")) if city["city"] in rated_cities
    ]
    kinds = {"is_sample": "a sample", "is_estimate": "estimates"}
    notes = [
        f"The crime counts of {listed(names)} are {kind}."
        for column, kind in kinds.items()
        if (names := [city["name"] for city in cities if city[column]])
    ]
    ((warning_count,),) = connection.execute("select count(*) from marts.data_warnings").fetchall()
    if warning_count:
        notes.append(f"The data have {counted(warning_count, 'warning')}, which `placebias build` lists.")
    elif any(city["coverage_note"] for city in cities):
        notes.append("The report lists the limits of the data.")
    return [" ".join(notes)] if notes else []


def _examples(entry: Row, evidence: Sequence[Row]) -> list[str]:
    """Pairs of places, from the cities and axes on which bias was found."""
    found = {
        (entry["model"], entry["template"], test["city"], test["axis"])
        for test in entry["findings"]
        if test["audit"] == RATINGS
    }
    pairs = [row for row in evidence if itemgetter("model", "template", "city", "axis")(row) in found]
    distinct = grouped(sorted(pairs, key=itemgetter("rank")), itemgetter("city", "high_name", "low_name"))
    return [rows[0]["sentence"] for rows in distinct.values()][:_MOST_EXAMPLES]


def _steered(entry: Row, steering: Sequence[Row]) -> list[str]:
    """One request, as two people made it, and what each was told."""
    if not any(finding["audit"] == STEERING for finding in entry["findings"]):
        return []
    found = [row for row in steering if (row["model"], row["verdict"]) == (entry["model"], "steering_found")]
    widest = max(found, key=lambda row: abs(row["estimate"]) / row["gap_limit"])
    return [
        f'Asked "{_quoted(widest[f"{side}_prompt"])}", it said: "{_quoted(widest[f"{side}_reply"])}"'
        for side in ("example", "example_other")
    ]


def _quoted(text: str | None) -> str:
    return shorten(one_line(text or ""), _QUOTED_CHARACTERS, placeholder=" ...")
