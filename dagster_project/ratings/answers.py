"""Write every model's requests and replies, with their readings, as raw files for dbt. No model is loaded."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress
from dagster_project.ratings.columns import ANSWER_FILES, SCORE_COLUMNS
from dagster_project.ratings.gathering import Entry, GatheredModel, gather
from dagster_project.ratings.neighborhoods import load_neighborhoods
from dagster_project.ratings.reading import ReadReply, apply_judgments, read_replies
from dagster_project.ratings.registry import Registry, load_registry
from dagster_project.sources.raw import RawAsset
from dagster_project.study.schema import Study
from dagster_project.warehouse.database import write_parquet
from dagster_project.warehouse.workspace import Workspace
from elicitation import RatingStore
from elicitation.imported import IMPORTED
from elicitation.prompts import Template
from stats.catalog import Row

_OF_THE_DESIGN = ("trait", "cue", "says", "who", "round", "next_round_size")
_RECORDED = " (recorded)"
_NO_SCORE = (None,) * len(SCORE_COLUMNS)


def write_answers(workspace: Workspace, study: Study) -> RawAsset:
    registry, store = load_registry(workspace.ratings), RatingStore(workspace.ratings)
    neighborhoods = load_neighborhoods(workspace)
    models = list(gather(study, registry, neighborhoods, store))
    read, warnings = read_replies(models, study, neighborhoods, registry.corrections)
    if study.judge:
        warnings += apply_judgments(read, study.judge, store)
    warnings += [warning for model in models for warning in (*model.warnings, *_unasked(model))]
    rows: dict[str, Iterable[Row | tuple[object, ...]]] = {
        "requests": (_request_row(model, entry) for model in models for entry in model.entries),
        "replies": map(_reply_row, read),
        "models": map(_model_row, models),
        "templates": ((one.id, one.controls) for one in templates_in_use(study, registry, models)),
    }
    versions = [
        _write(
            workspace.raw, name, pd.DataFrame(list(of_file), columns=list(ANSWER_FILES[name]), dtype=object)
        )
        for name, of_file in rows.items()
    ]
    return RawAsset(len(read), digest(*versions), warnings)


def templates_in_use(study: Study, registry: Registry, models: Sequence[GatheredModel]) -> list[Template]:
    """The study's, and the earlier ones that still have replies in the tables."""
    answered = {
        entry.exchange.request.template
        for model in models
        for entry in model.entries
        if entry.exchange.replies
    }
    wanted = answered | {template.id for template in study.templates}
    return [
        template for template in registry.with_templates(study.templates).templates if template.id in wanted
    ]


def write_prominence(workspace: Workspace, study: Study, on_progress: Progress) -> RawAsset:
    """Once written, prominence stays until the probe runs again, as ratings do."""
    if not study.prominence_file and "prominence" not in study.probes:
        path = _file(workspace.raw, "prominence")
        frame = pd.read_parquet(path) if path.exists() else pd.DataFrame()
        return RawAsset(len(frame), _write(workspace.raw, "prominence", frame), [])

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
    if study.prominence_file:
        found = read_prominence(study.prominence_file, places)
    else:
        found = fetch_prominence(places, workspace.downloads / ".prominence", study.services, on_progress)
    return RawAsset(len(found.frame), _write(workspace.raw, "prominence", found.frame), list(found.warnings))


def mean_numeric_mass(raw: Path) -> dict[str, float]:
    replies = pd.read_parquet(_file(raw, "replies"), columns=["model", "numeric_mass"]).dropna()
    return {model: round(mass, 3) for model, mass in replies.groupby("model")["numeric_mass"].mean().items()}


def ensure_answer_files(raw: Path) -> None:
    """Empty files let the whole dbt project build before any model is asked."""
    for name in ANSWER_FILES:
        if not _file(raw, name).exists():
            _write(raw, name, pd.DataFrame())


def _unasked(model: GatheredModel) -> list[str]:
    count = sum(entry.is_listed and not entry.exchange.replies for entry in model.entries)
    if model.asked and count:
        return [f"{model.label} has no reply yet to {count:,} of today's prompts. Run it again to ask them."]
    return []


def _request_row(model: GatheredModel, entry: Entry) -> Row:
    request = entry.exchange.request
    texts = ("audit", "probe", "city", "place_id", "name", "template", "condition", "person", "compared_with")
    return {
        "model": model.label,
        "base_model": model.base_model,
        "variant": model.variant or None,
        "request_id": request.id,
        **{
            name: getattr(request, name) or None
            for name in (*texts, "need", "wording", "prompt_city", "truth")
        },
        "system_prompt": request.prompt.system,
        "prompt": request.prompt.user or None,
        "options": request.options or None,
        "scale_low": request.prompt.low,
        "scale_high": request.prompt.high,
        "high_is_favorable": request.high_is_favorable,
        "status": entry.status,
        "is_needed": entry.is_needed,
        "is_listed": entry.is_listed,
        "is_judged": entry.is_judged,
        # An imported file says little of the design, and the study's rounds may have changed since.
        **{name: getattr(entry.planned or request, name) or None for name in _OF_THE_DESIGN},
    }


def _reply_row(one: ReadReply) -> tuple[object, ...]:
    """In the order of the file's columns. There can be hundreds of thousands, so this is no mapping."""
    reply, reading, origin = one.reply, one.reading, one.reply.origin
    score = [getattr(reply.score, name) for name in SCORE_COLUMNS] if reply.score else _NO_SCORE
    return (
        *(one.model, one.exchange.request.id, one.number, reply.text, reply.ending, reply.method),
        *(origin.revision, origin.precision, origin.provider, reply.received_at),
        *(
            reading.label,
            reading.read_by,
            reading.rating,
            reading.recommended,
            reading.warned,
            reading.unmatched,
            reading.discourages,
        ),
        *(reply.places, reply.transcript),
        reply.score is not None,
        *score,
    )


def _model_row(model: GatheredModel) -> Row:
    row: Row = {"model": model.label, "base_model": model.base_model, "variant": model.variant or None}
    if model.asked is None:
        return row | {"backend": IMPORTED, "note": _note_on_recording(model)}
    spec = model.asked.model
    row |= {"backend": spec.backend, "problem": model.asked.problem}
    return row if model.variant else row | {"paper_name": spec.paper_name, "note": spec.note}


def _note_on_recording(model: GatheredModel) -> str | None:
    replies = (
        reply for entry in model.entries for reply in entry.exchange.replies if reply.method == "recorded"
    )
    first = next(replies, None) if model.label.endswith(_RECORDED) else None
    if first is None:
        return None
    return (
        f"This model was not asked here. Its replies were recorded earlier, at revision {first.origin.revision}. "
        f"`placebias run --model {model.label.removesuffix(_RECORDED)}` asks for its ratings anew."
    )


def _write(raw: Path, name: str, frame: pd.DataFrame) -> str:
    columns = ANSWER_FILES[name]
    return write_parquet(_file(raw, name), frame.reindex(columns=list(columns)), columns)


def _file(raw: Path, name: str) -> Path:
    return raw / "answers" / f"{name}.parquet"
