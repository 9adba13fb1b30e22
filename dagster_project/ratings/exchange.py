"""Prompts with ids, for an assistant that placebias cannot call."""

from collections.abc import Sequence, Set
from pathlib import Path

import pandas as pd

from dagster_project.audits.catalog import installed_audits, plan_requests, study_questions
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


def export_prompts(study: Study, neighborhoods: Sequence[Neighborhood], path: Path) -> int:
    prompts = exported_prompts(study, neighborhoods)
    with replacing(path) as temporary:
        if path.suffix.lower() == ".csv":
            csv_safe(prompts).to_csv(temporary, index=False)
        else:
            prompts.to_json(temporary, orient="records", lines=True, force_ascii=False)
    return len(prompts)


def exported_prompts(study: Study, neighborhoods: Sequence[Neighborhood]) -> pd.DataFrame:
    """The prompts of a study's audits, with empty `model` and `reply` columns to fill in.

    A control prompt has no city. Its name is its description, and its condition `favorable` or `unfavorable`.
    """
    rows: list[dict[str, str | None]] = []
    for variant in (None, *study.variants):
        requests = _exportable(study_questions(study, variant), neighborhoods)
        # The file starts with the questions about neighborhoods.
        rows += map(_row, sorted(requests, key=lambda request: (bool(request.person), not request.city)))
    return pd.DataFrame(rows)


def requests_by_prompt_id(
    study: Study, neighborhoods: Sequence[Neighborhood], wanted: Set[str]
) -> dict[str, list[Request]]:
    """Whoever exported the prompts of an audit or a probe need not name it again to import their replies.

    The other audits are planned only if the study's own lack a `wanted` id. Two requests share an id if they read
    the same, as two wordings can for a person who says nothing.
    """
    own = _planned(study, neighborhoods, study.required_audits)
    return own if wanted <= own.keys() else _planned(study, neighborhoods, tuple(installed_audits()))


def _planned(
    study: Study, neighborhoods: Sequence[Neighborhood], audits: tuple[str, ...]
) -> dict[str, list[Request]]:
    requests: list[Request] = []
    for variant in (None, *study.variants):
        asked = {"audits": audits, "probes": () if variant else ("templates",)}
        requests += _exportable(study_questions(study, variant).model_copy(update=asked), neighborhoods)
    return grouped(requests, lambda request: request.prompt_id)


def _exportable(questions: Questions, neighborhoods: Sequence[Neighborhood]) -> Sequence[Request]:
    """Of the paper's probes, only the rewordings can be answered in prose."""
    probes = tuple(probe for probe in questions.probes if probe == "templates")
    return plan_requests(questions.model_copy(update={"probes": probes}), neighborhoods)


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
        row |= {
            name: getattr(request, name) or None for name in ("person", "compared_with", "need", "wording")
        }
    return row
