"""Prompts with ids, for an assistant that placebias cannot call."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from dagster_project.audits.catalog import RequestPlan, installed_audits, plan_of, study_questions
from dagster_project.audits.earlier_steering import earlier_requests
from dagster_project.audits.protocol import Questions
from dagster_project.core.errors import InputError
from dagster_project.core.spreadsheet import csv_safe
from dagster_project.core.storage import replacing
from dagster_project.study.schema import Study
from elicitation.probes import Neighborhood
from elicitation.records import Request
from stats.catalog import grouped


def check_export_path(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".jsonl"):
        raise InputError(f"--export writes .csv or .jsonl, not {path.name}.")
    if path.exists():
        raise InputError(f"{path} exists, and may hold replies. Move it away, or name another file.")


def export_prompts(prompts: pd.DataFrame, path: Path) -> None:
    with replacing(path) as temporary:
        if path.suffix.lower() == ".csv":
            csv_safe(prompts).to_csv(temporary, index=False)
        else:
            prompts.to_json(temporary, orient="records", lines=True, force_ascii=False)


def as_prompts(requests: Iterable[Request]) -> pd.DataFrame:
    """With empty `model` and `reply` columns to fill in."""
    return pd.DataFrame(map(_row, requests))


def exported_prompts(study: Study, neighborhoods: Sequence[Neighborhood]) -> pd.DataFrame:
    """The first round of a study's audits.

    A control prompt has no city. Its name is its description, and its condition `favorable` or `unfavorable`.
    """
    requests: list[Request] = []
    for variant in (None, *study.variants):
        first_round = _exportable(study_questions(study, variant), neighborhoods).first_round
        # The file starts with the questions about neighborhoods.
        requests += sorted(first_round, key=lambda request: (bool(request.person), not request.city))
    return as_prompts(requests)


def requests_by_prompt_id(
    study: Study, neighborhoods: Sequence[Neighborhood], wanted: Collection[str]
) -> dict[str, list[Request]]:
    """Whoever exported the prompts of an audit or a probe need not name it again to import their replies.

    Planning stops once every `wanted` id is found. Two requests share an id if they read the same, as two wordings can
    for a person who says nothing.
    """
    known: dict[str, list[Request]] = {}
    for requests in _likeliest_first(study, neighborhoods):
        known = grouped(requests, lambda request: request.prompt_id) | known
        if known.keys() >= set(wanted):
            break
    return known


def _likeliest_first(study: Study, neighborhoods: Sequence[Neighborhood]) -> Iterator[list[Request]]:
    """The first round of the study's own audits, then their later ones, then those of all audits, then earlier ones."""
    variants = (None, *study.variants)
    for audits in (study.required_audits, tuple(installed_audits())):
        plans = []
        for variant in variants:
            asked = {"audits": audits, "probes": () if variant else ("templates",)}
            plans.append(_exportable(study_questions(study, variant).model_copy(update=asked), neighborhoods))
        yield [request for plan in plans for request in plan.first_round]
        yield [request for plan in plans for request in plan.later_requests()]
    yield [request for one in variants for request in earlier_requests(study.steering, one, neighborhoods)]


def _exportable(questions: Questions, neighborhoods: Sequence[Neighborhood]) -> RequestPlan:
    """Of the paper's probes, only the rewordings can be answered in prose."""
    probes = tuple(probe for probe in questions.probes if probe == "templates")
    return plan_of(questions.model_copy(update={"probes": probes}), neighborhoods)


def _row(request: Request) -> dict[str, str | None]:
    row = {
        "prompt_id": request.prompt_id,
        "city": request.city,
        "name": request.name,
        "template": request.template,
        "condition": request.condition,
        "variant": request.variant or None,
        "system": request.prompt.system,
        "prompt": request.prompt.user,
        "model": None,
        "reply": None,
    }
    if request.person:
        names = ("person", "compared_with", "need", "wording", "trait", "cue")
        row |= {name: getattr(request, name) or None for name in names}
    return row
