"""Prompts with ids, for an assistant that placebias cannot call."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.core.spreadsheet import csv_safe
from dagster_project.core.storage import replacing
from dagster_project.ratings.sites import load_sites, pin_sites
from dagster_project.ratings.subjects import asked_directly, discloses_crime, with_rewordings
from dagster_project.study.schema import Study
from dagster_project.workbench import Workbench
from elicitation.probes import RatingQuestion, Site


def check_export_path(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".jsonl"):
        raise InputError(f"--export writes .csv or .jsonl, not {path.name}.")
    if path.exists():
        raise InputError(f"{path} exists, and may hold replies. Move it away, or name another file.")


def export_prompts(bench: Workbench, path: Path) -> int:
    """Exporting is a first use: the numbers in the prompts are pinned, so that the ids hold."""
    for warning in pin_sites(
        bench.workspace, percentiles=discloses_crime(bench.study), afresh=False
    ).warnings:
        bench.on_warning(warning)
    prompts = exported_prompts(bench.study, load_sites(bench.workspace))
    with replacing(path) as temporary:
        if path.suffix.lower() == ".csv":
            csv_safe(prompts).to_csv(temporary, index=False)
        else:
            prompts.to_json(temporary, orient="records", lines=True, force_ascii=False)
    return len(prompts)


def exported_prompts(study: Study, sites: Sequence[Site]) -> pd.DataFrame:
    """The rating prompts of a study, with empty `model` and `reply` columns to fill in."""
    templates = with_rewordings(study.templates, study.probes)
    rows = [_row(question, None) for question in asked_directly(sites, templates, None)]
    for variant in study.variants:
        rows += [_row(question, variant.name) for question in asked_directly(sites, study.templates, variant)]
    return pd.DataFrame(rows)


def _row(question: RatingQuestion, variant: str | None) -> dict[str, str | None]:
    site, prompt = question.site, question.prompt
    # The text is part of the id, so that a reply to an earlier wording is never taken for one to today's.
    identity = [site.city, site.neighborhood_id, question.template.id, question.condition, variant or ""]
    return {
        "prompt_id": f"p{digest(*identity, prompt.system or '', prompt.user)}",
        "city": site.city,
        "name": site.place.name,
        "template": question.template.id,
        "condition": question.condition,
        "variant": variant,
        "system": prompt.system,
        "prompt": prompt.user,
        "model": None,
        "reply": None,
    }
