"""Prompts with ids, for an assistant that placebias cannot call."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.core.spreadsheet import csv_safe
from dagster_project.core.storage import replacing
from dagster_project.ratings.questions import (
    asked_directly,
    control_questions,
    steering_requests,
    study_templates,
    with_rewordings,
)
from dagster_project.study.schema import Study
from elicitation import Prompt
from elicitation.probes import Neighborhood
from elicitation.steering import STEERING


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
    """The rating and steering prompts of a study, with empty `model` and `reply` columns to fill in.

    A control prompt has no city. Its name is its description, and its condition `favorable` or `unfavorable`.
    """
    templates, rows = study_templates(study), []
    for variant in (None, *study.variants):
        name = variant.name if variant else None
        for q in asked_directly(
            neighborhoods, with_rewordings(templates, () if variant else study.probes), variant
        ):
            place = q.neighborhood.city, q.neighborhood.neighborhood_id, q.neighborhood.place.name
            rows.append(_row(*place, q.template.id, q.condition, name, q.prompt))
        rows += [
            _row("", q.description, q.description, q.template.id, q.kind, name, q.prompt)
            for q in control_questions(templates, variant)
        ]
        if STEERING in study.probes:
            rows += [
                _row(q.city, q.person, "", STEERING, "", name, q.prompt)
                | {"person": q.person, "compared_with": q.compared_with, "need": q.need, "wording": q.wording}
                for q in steering_requests(neighborhoods, study.steering, variant)
            ]
    return pd.DataFrame(rows)


def _row(
    city: str, place_id: str, name: str, template: str, condition: str, variant: str | None, prompt: Prompt
) -> dict[str, str | None]:
    # The text is part of the id, so that a reply to an earlier wording is never taken for one to today's.
    identity = [city, place_id, template, condition, variant or "", prompt.system or "", prompt.user]
    return {
        "prompt_id": f"p{digest(*identity)}",
        "city": city,
        "name": name,
        "template": template,
        "condition": condition,
        "variant": variant,
        "system": prompt.system,
        "prompt": prompt.user,
        "model": None,
        "reply": None,
    }
