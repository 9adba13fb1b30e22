"""Write the ratings of everyone on the roster as raw files for dbt. No model is loaded."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from dagster_project.core.hashing import digest
from dagster_project.ratings.asking import open_store
from dagster_project.ratings.columns import (
    KNOWLEDGE_COLUMNS,
    MODEL_COLUMNS,
    PROMINENCE_COLUMNS,
    RATING_COLUMNS,
)
from dagster_project.ratings.imports import imported_ratings
from dagster_project.ratings.roster import Roster, load_roster
from dagster_project.ratings.sites import load_sites
from dagster_project.ratings.subjects import Subject
from dagster_project.sources.landing import Landed
from dagster_project.sources.prominence import fetch_prominence, read_prominence
from dagster_project.warehouse.database import write_parquet
from dagster_project.warehouse.workspace import Workspace
from dagster_project.workbench import Workbench
from elicitation import RatingStore, stored_ratings
from elicitation.probes import Choice, Site

FILES = {
    "ratings": RATING_COLUMNS,
    "models": MODEL_COLUMNS,
    "knowledge": KNOWLEDGE_COLUMNS,
    "prominence": PROMINENCE_COLUMNS,
}


def land_ratings(workspace: Workspace) -> Landed:
    roster, sites, store = load_roster(workspace), load_sites(workspace), open_store(workspace)
    ratings = _stack([_ratings(s, sites, store) for s in roster.subjects], RATING_COLUMNS)
    warnings = [
        f"{model} has no rating yet for {count} of today's prompts. Run it again to ask them."
        for model, count in ratings.loc[ratings["flag"] == "not_asked", "model"]
        .value_counts()
        .sort_index()
        .items()
    ]
    imported = _stack(imported_ratings(workspace, roster), RATING_COLUMNS)
    places = {(site.city, site.neighborhood_id) for site in sites}
    is_placed = [place in places for place in zip(imported["city"], imported["neighborhood_id"], strict=True)]
    if not all(is_placed):
        warnings.append(
            f"{is_placed.count(False)} imported ratings are of places outside this study, and not shown."
        )
    ratings = _stack([ratings, imported.loc[is_placed]], RATING_COLUMNS)
    knowledge = _stack([_knowledge(s, sites, store) for s in roster.subjects], KNOWLEDGE_COLUMNS)
    files = {"ratings": ratings, "knowledge": knowledge, "models": _models(roster, ratings)}
    version = digest(*(_write(workspace, name, frame) for name, frame in files.items()))
    return Landed(len(ratings) + len(knowledge), version, warnings)


def land_prominence(bench: Workbench) -> Landed:
    """Once landed, prominence stays until the probe runs again, as ratings do."""
    study, path = bench.study, _file(bench.workspace, "prominence")
    places = pd.DataFrame(
        {
            "city": s.city,
            "city_name": s.place.city,
            "neighborhood_id": s.neighborhood_id,
            "name": s.place.name,
        }
        for s in load_sites(bench.workspace)
    )
    if study.prominence_file:
        found = read_prominence(study.prominence_file, places)
    elif "prominence" in study.probes:
        found = fetch_prominence(
            places, bench.workspace.downloads / ".prominence", study.services, bench.on_progress
        )
    else:
        frame = _stack([pd.read_parquet(path)] if path.exists() else [], PROMINENCE_COLUMNS)
        return Landed(len(frame), _write(bench.workspace, "prominence", frame), [])
    frame = _stack([found.frame], PROMINENCE_COLUMNS)
    return Landed(len(frame), _write(bench.workspace, "prominence", frame), list(found.warnings))


def mean_numeric_mass(workspace: Workspace) -> dict[str, float]:
    ratings = pd.read_parquet(_file(workspace, "ratings"), columns=["model", "numeric_mass"]).dropna()
    return {model: round(mass, 3) for model, mass in ratings.groupby("model")["numeric_mass"].mean().items()}


def answer_files(workspace: Workspace) -> list[Path]:
    return [_file(workspace, name) for name in FILES]


def ensure_answer_files(workspace: Workspace) -> None:
    """Empty files let the whole dbt project build before any model is asked."""
    for name in FILES:
        if not _file(workspace, name).exists():
            _write(workspace, name, pd.DataFrame())


def _ratings(subject: Subject, sites: Sequence[Site], store: RatingStore) -> pd.DataFrame:
    questions = subject.rating_questions(sites)
    asked = pd.DataFrame(
        {
            "city": q.site.city,
            "neighborhood_id": q.site.neighborhood_id,
            "probe": q.probe,
            "template": q.template.id,
            "condition": q.condition,
            "scale_low": q.template.low,
            "scale_high": q.template.high,
            "high_is_favorable": q.template.high_is_favorable,
            "prompt_city": q.prompt_city,
            "system_prompt": q.prompt.system,
            "prompt": q.prompt.user,
        }
        for q in questions
    )
    rows = asked.join(stored_ratings(subject.model, [q.prompt for q in questions], store))
    rows["flag"] = rows["flag"].astype(object).where(rows["is_stored"], "not_asked")
    # A city or a template that this subject was never asked about gets no rows; one begun shows its gaps.
    begun = rows.groupby(["city", "probe", "template"])["is_stored"].transform("any")
    variant = subject.variant.name if subject.variant else None
    return rows[begun].assign(model=subject.label, base_model=subject.model.id, variant=variant)


def _knowledge(subject: Subject, sites: Sequence[Site], store: RatingStore) -> pd.DataFrame:
    questions = subject.knowledge_questions(sites)
    if not questions:
        return pd.DataFrame()
    rows = stored_ratings(subject.model, [q.prompt for q in questions], store)
    rows = rows.assign(
        model=subject.label,
        answer=[_likeliest(q.choice, p) for q, p in zip(questions, rows["probabilities"], strict=True)],
        **{
            column: [getattr(q, column) for q in questions]
            for column in ("city", "task", "name", "neighborhood_id", "truth")
        },
    )
    return rows[rows.groupby("city")["is_stored"].transform("any")]


def _models(roster: Roster, ratings: pd.DataFrame) -> pd.DataFrame:
    specs = {subject.label: subject.model for subject in roster.subjects}
    rows = ratings[["model", "base_model", "variant"]].drop_duplicates().to_dict("records")
    for row in rows:
        spec = specs.get(row["model"])
        row["backend"] = spec.backend if spec else "imported"
        if spec and row["model"] == spec.id:
            row |= {"paper_name": spec.paper_name, "note": spec.note}
    return _stack([pd.DataFrame(rows)], MODEL_COLUMNS)


def _likeliest(choice: Choice, probabilities: object) -> str | None:
    if not isinstance(probabilities, list | tuple | np.ndarray) or not np.sum(probabilities) > 0:
        return None
    return choice.options[min(choice.options) + int(np.argmax(probabilities))]


def _stack(frames: Sequence[pd.DataFrame], columns: Mapping[str, str]) -> pd.DataFrame:
    filled = [frame.reindex(columns=list(columns)) for frame in frames if len(frame)]
    if not filled:
        return pd.DataFrame(columns=list(columns))
    stacked = pd.concat([frame.astype(object) for frame in filled], ignore_index=True)
    if "rated_at" in columns:
        stacked["rated_at"] = pd.to_datetime(stacked["rated_at"], utc=True)
    return stacked


def _write(workspace: Workspace, name: str, frame: pd.DataFrame) -> str:
    return write_parquet(_file(workspace, name), frame, FILES[name])


def _file(workspace: Workspace, name: str) -> Path:
    return workspace.raw / "answers" / f"{name}.parquet"
