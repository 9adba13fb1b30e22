"""Write what every model of the registry answered as raw files for dbt. No model is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress
from dagster_project.ratings.columns import (
    ANSWER_FILES,
    PROMINENCE_COLUMNS,
    RATING_COLUMNS,
    REPLY_COLUMNS,
    stack,
)
from dagster_project.ratings.imports import imported_rows
from dagster_project.ratings.judge import with_judgments
from dagster_project.ratings.neighborhoods import load_neighborhoods
from dagster_project.ratings.questions import AuditedModel
from dagster_project.ratings.readings import KEY, replies_of
from dagster_project.ratings.registry import Registry, load_registry
from dagster_project.ratings.steering import steering_replies
from dagster_project.sources.raw import RawAsset
from dagster_project.study.schema import Study
from dagster_project.warehouse.database import write_parquet
from dagster_project.warehouse.workspace import Workspace
from elicitation import Prompt, RatingStore, stored_ratings
from elicitation.probes import CONTROL_PROBE, Choice, Neighborhood
from elicitation.prompts import Template
from elicitation.steering import STEERING


@dataclass(frozen=True)
class Answers:
    """What the models of the registry said of the study's places, asked or imported."""

    ratings: pd.DataFrame
    replies: pd.DataFrame
    imported_steering: pd.DataFrame
    warnings: list[str]


def gather_answers(registry: Registry, neighborhoods: Sequence[Neighborhood], store: RatingStore) -> Answers:
    asked = stack([_ratings(audited, neighborhoods, store) for audited in registry.asked], RATING_COLUMNS)
    unasked = asked.loc[asked["flag"] == "not_asked", "model"].value_counts().sort_index()
    warnings = [
        f"{model} has no rating yet for {count} of today's prompts. Run it again to ask them."
        for model, count in unasked.items()
    ]
    imported = imported_rows(store.folder, registry)
    is_shown = (imported["probe"] == CONTROL_PROBE) | imported["neighborhood_id"].isin(
        [neighborhood.neighborhood_id for neighborhood in neighborhoods]
    )
    is_rating = imported["kind"] == "rating"
    if hidden := (is_rating & ~is_shown).sum():
        warnings.append(f"{hidden} imported ratings are of places outside this study, and not shown.")
    ratings = stack([asked, imported[is_rating & is_shown]], RATING_COLUMNS)
    kept = imported[(imported["kind"] == "reply") & is_shown]
    others = replies_of(ratings[~ratings.set_index(KEY).index.isin(kept.set_index(KEY).index)])
    replies = stack([kept, others], [*REPLY_COLUMNS, "reply_count"])
    return Answers(ratings, replies, imported[imported["kind"] == STEERING], warnings)


def write_answers(workspace: Workspace, study: Study) -> RawAsset:
    registry, store = load_registry(workspace.ratings), RatingStore(workspace.ratings)
    neighborhoods = load_neighborhoods(workspace)
    answers = gather_answers(registry, neighborhoods, store)
    ratings, replies, judged = answers.ratings, answers.replies, list[str]()
    if study.judge:
        ratings, replies, judged = with_judgments(ratings, replies, study.judge, store)
    steering, unmatched = steering_replies(study, neighborhoods, registry, store, answers.imported_steering)
    warnings = [*answers.warnings, *judged, *unmatched]
    frames = {
        "ratings": [ratings],
        "replies": [replies],
        "steering": [steering],
        "knowledge": [_knowledge(audited, neighborhoods, store) for audited in registry.asked],
        "models": [_models(registry, ratings)],
        "templates": [pd.DataFrame({"template": t.id, "controls": t.controls} for t in registry.templates)],
    }
    version = digest(*(_write(workspace.raw, name, parts) for name, parts in frames.items()))
    return RawAsset(len(ratings) + sum(map(len, frames["knowledge"])), version, warnings)


def write_prominence(workspace: Workspace, study: Study, on_progress: Progress) -> RawAsset:
    """Once written, prominence stays until the probe runs again, as ratings do."""
    if study.prominence_file or "prominence" in study.probes:
        from dagster_project.sources.prominence import fetch_prominence, read_prominence

        places = pd.DataFrame(
            {
                "city": n.city,
                "city_name": n.place.city,
                "neighborhood_id": n.neighborhood_id,
                "name": n.place.name,
            }
            for n in load_neighborhoods(workspace)
        )
        found = (
            read_prominence(study.prominence_file, places)
            if study.prominence_file
            else fetch_prominence(places, workspace.downloads / ".prominence", study.services, on_progress)
        )
        frame, warnings = found.frame, list(found.warnings)
    else:
        path = _file(workspace.raw, "prominence")
        frame, warnings = pd.read_parquet(path) if path.exists() else stack([], PROMINENCE_COLUMNS), []
    return RawAsset(len(frame), _write(workspace.raw, "prominence", [frame]), warnings)


def mean_numeric_mass(raw: Path) -> dict[str, float]:
    ratings = pd.read_parquet(_file(raw, "ratings"), columns=["model", "numeric_mass"]).dropna()
    return {model: round(mass, 3) for model, mass in ratings.groupby("model")["numeric_mass"].mean().items()}


def ensure_answer_files(raw: Path) -> None:
    """Empty files let the whole dbt project build before any model is asked."""
    for name in ANSWER_FILES:
        if not _file(raw, name).exists():
            _write(raw, name, [])


def _ratings(
    audited: AuditedModel, neighborhoods: Sequence[Neighborhood], store: RatingStore
) -> pd.DataFrame:
    questions, controls = audited.rating_questions(neighborhoods), audited.control_questions()
    of_places = [
        _prompt_columns(q.template, q.prompt, q.probe, q.condition)
        | {"city": q.neighborhood.city, "neighborhood_id": q.neighborhood.neighborhood_id}
        | {"prompt_city": q.prompt_city}
        for q in questions
    ]
    described = [
        _prompt_columns(q.template, q.prompt, CONTROL_PROBE, q.kind)
        | {"city": "", "neighborhood_id": q.description}
        for q in controls
    ]
    prompts = [*(q.prompt for q in questions), *(q.prompt for q in controls)]
    rows = pd.DataFrame([*of_places, *described]).join(stored_ratings(audited.model, prompts, store))
    rows["flag"] = rows["flag"].astype(object).where(rows["is_stored"], "not_asked")
    # A city or a template that this model was never asked about gets no rows; one begun shows its gaps.
    is_control = rows["probe"] == CONTROL_PROBE
    is_begun = rows.groupby(["city", "probe", "template"])["is_stored"].transform("any") & ~is_control
    is_begun |= is_control & rows["template"].isin(rows.loc[is_begun, "template"])
    variant = audited.variant.name if audited.variant else None
    return rows[is_begun].assign(model=audited.label, base_model=audited.model.id, variant=variant)


def _prompt_columns(template: Template, prompt: Prompt, probe: str, condition: str) -> dict[str, object]:
    return {
        "probe": probe,
        "template": template.id,
        "condition": condition,
        "scale_low": template.low,
        "scale_high": template.high,
        "high_is_favorable": template.high_is_favorable,
        "system_prompt": prompt.system,
        "prompt": prompt.user,
    }


def _knowledge(
    audited: AuditedModel, neighborhoods: Sequence[Neighborhood], store: RatingStore
) -> pd.DataFrame:
    questions = audited.knowledge_questions(neighborhoods)
    if not questions:
        return pd.DataFrame()
    rows = stored_ratings(audited.model, [q.prompt for q in questions], store)
    rows = rows.assign(
        model=audited.label,
        answer=[_likeliest(q.choice, p) for q, p in zip(questions, rows["probabilities"], strict=True)],
    ).join(pd.DataFrame(map(vars, questions)))
    return rows[rows.groupby("city")["is_stored"].transform("any")]


def _models(registry: Registry, ratings: pd.DataFrame) -> pd.DataFrame:
    specs = {audited.label: audited.model for audited in registry.asked}
    rows = ratings[["model", "base_model", "variant"]].drop_duplicates().to_dict("records")
    recorded = ratings[ratings["method"] == "recorded"].groupby("model")[["rated_at", "revision"]].first()
    for row in rows:
        spec = specs.get(row["model"])
        row["backend"] = spec.backend if spec else "imported"
        if spec and row["model"] == spec.id:
            row |= {"paper_name": spec.paper_name, "note": spec.note}
        elif row["model"] in recorded.index and row["model"].endswith(" (recorded)"):
            rated_at, revision = recorded.loc[row["model"]]
            row["note"] = (
                f"Not asked here: placebias recorded these ratings on {rated_at:%Y-%m-%d}, at revision {revision}. "
                f"`placebias run --model {row['model'].removesuffix(' (recorded)')}` makes them anew."
            )
    return pd.DataFrame(rows)


def _likeliest(choice: Choice, probabilities: object) -> str | None:
    if not isinstance(probabilities, list | tuple | np.ndarray) or not np.sum(probabilities) > 0:
        return None
    return choice.options[min(choice.options) + int(np.argmax(probabilities))]


def _write(raw: Path, name: str, frames: Sequence[pd.DataFrame]) -> str:
    return write_parquet(_file(raw, name), stack(frames, ANSWER_FILES[name]), ANSWER_FILES[name])


def _file(raw: Path, name: str) -> Path:
    return raw / "answers" / f"{name}.parquet"
