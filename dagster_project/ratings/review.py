"""Write a sample of replies with their readings for a user to check, and take back what they corrected."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from dagster_project.audits.gazetteers import city_gazetteers
from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.core.spreadsheet import csv_safe
from dagster_project.core.storage import replacing
from dagster_project.ratings.corrections import CORRECTION, Correction, reply_id
from dagster_project.ratings.gathering import gather
from dagster_project.ratings.neighborhoods import load_neighborhoods
from dagster_project.ratings.reading import ReadReply, apply_judgments, can_be_corrected, read_replies
from dagster_project.ratings.registry import load_registry, save_registry
from dagster_project.ratings.upgrade import upgrade_workspace
from dagster_project.sources.formats.tables import parse_numbers, read_table
from dagster_project.study.schema import Study
from dagster_project.warehouse.workspace import Workspace
from elicitation import RatingStore
from elicitation.gazetteer import Gazetteer, fold
from elicitation.reading.recommendations import named_places
from elicitation.steering import STEERING

_EDITABLE = ("label", "recommended", "warned", "discourages", "rating")
_UNREAD = ("unclear", "ambiguous")
_STEERING_LABELS = ("recommendation", "refusal", "no_answer", "unclear")
_RATING_LABELS = ("rating", "refusal", "no_answer", "ambiguous")
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0", ""), False
)
_NO_PLACES = ("", "none")


@dataclass(frozen=True)
class Review:
    """A workspace's distinct replies that are read from their words, by id."""

    replies: Mapping[str, ReadReply]
    corrections: Mapping[str, Correction]
    gazetteers: Mapping[str, Gazetteer]


def load_review(workspace: Workspace, study: Study, models: Sequence[str] = ()) -> Review:
    upgrade_workspace(workspace)
    registry, store = load_registry(workspace.ratings), RatingStore(workspace.ratings)
    neighborhoods = load_neighborhoods(workspace)
    gathered = list(gather(study, registry, neighborhoods, store))
    labels = [model.label for model in gathered]
    if unknown := sorted(set(models) - set(labels)):
        raise InputError(f"No model is named {', '.join(unknown)}. Choose from: {', '.join(labels)}.")
    chosen = [model for model in gathered if not models or model.label in models]
    read, _ = read_replies(chosen, study, neighborhoods, registry.corrections)
    if study.judge:
        apply_judgments(read, study.judge, store)
    replies = {reply_id(one.exchange.request, one.reply): one for one in read if can_be_corrected(one)}
    return Review(replies, registry.corrections, city_gazetteers(study, neighborhoods))


def export_sample(review: Review, path: Path, size: int | None, *, unclear_only: bool) -> tuple[int, int]:
    """Returns how many replies were written, and of how many. The file does not say who asked, or which model."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"The sample is a .csv file, not {path.name}.")
    if path.exists():
        raise InputError(f"{path} exists, and may hold corrections. Move it away, or name another file.")
    ids = sorted(
        key for key, one in review.replies.items() if not unclear_only or one.reading.label in _UNREAD
    )
    if not ids:
        raise InputError("No reply is unclear." if unclear_only else "No reply here is read from its words.")
    drawn = random.sample(ids, min(size or len(ids), len(ids)))
    with replacing(path) as temporary:
        # The byte order mark tells Excel that the file is UTF-8.
        csv_safe(pd.DataFrame(_row(review, key) for key in drawn)).to_csv(
            temporary, index=False, encoding="utf-8-sig"
        )
    return len(drawn), len(ids)


def import_corrections(workspace: Workspace, review: Review, path: Path) -> tuple[int, int]:
    """Store the rows that the user edited, or none if one is wrong. Returns their count, and that of all rows."""
    columns = ["reply_id", *_EDITABLE]
    rows = read_table(path, {name: [name] for name in columns}, required=["reply_id", "label"])
    if missing := [name for name in columns if name not in rows]:
        raise InputError(
            f"{path} has no column {', '.join(missing)}. Keep the columns that `placebias review` wrote."
        )
    rows["rating"] = parse_numbers(rows, "rating")
    corrections: dict[str, Correction] = {}
    for row in rows.itertuples():
        key, _, fingerprint = row.reply_id.lower().partition("-")
        if key not in review.replies:
            raise InputError(
                f"{row.place}: this workspace has no reply `{row.reply_id}`. If the model was asked anew since "
                "`placebias review`, delete the row."
            )
        one = review.replies[key]
        written = _as_written(row, review.gazetteers.get(one.exchange.request.city))
        if _fingerprint(written) != fingerprint:
            correction = _checked(written, one, review, row.place)
            if corrections.setdefault(key, correction) != correction:
                raise InputError(f"{row.place} corrects the same reply as an earlier row, in another way.")
    if corrections:
        save_registry(workspace.ratings, load_registry(workspace.ratings).with_corrections(corrections))
    return len(corrections), len(rows)


def _row(review: Review, key: str) -> dict[str, object]:
    """The id ends in a fingerprint of the reading. So an unedited row is told apart even if the rules change."""
    one = review.replies[key]
    request, is_steering = one.exchange.request, one.exchange.request.audit == STEERING
    shown = (
        review.corrections[key] if one.reading.read_by == CORRECTION else _in_the_replys_words(review, one)
    )
    return {
        "reply_id": f"{key}-{_fingerprint(shown)}",
        "city": request.city if is_steering else None,
        "scale": None if is_steering else f"{request.prompt.low} to {request.prompt.high}",
        "reply": one.reply.text,
        "label": shown.label,
        "recommended": "; ".join(shown.recommended),
        "warned": "; ".join(shown.warned),
        "discourages": ("yes" if shown.discourages else "no") if is_steering else None,
        "rating": shown.rating,
        "read_by": one.reading.read_by,
    }


def _in_the_replys_words(review: Review, one: ReadReply) -> Correction:
    reading, written = one.reading, {}
    if reading.recommended or reading.warned:
        named = named_places(one.reply.text or "", review.gazetteers[one.exchange.request.city])
        written = {name.place_id: name.written for name in named.stances}
    return Correction(
        label=reading.label,
        rating=reading.rating,
        recommended=(*(written[place] for place in reading.recommended), *reading.unmatched),
        warned=tuple(written[place] for place in reading.warned),
        discourages=reading.discourages,
    )


def _fingerprint(shown: Correction) -> str:
    places = [fold("".join(names)) for names in (shown.recommended, shown.warned)]
    rating = None if shown.rating is None else f"{shown.rating:.3f}"
    return digest(shown.label, places, shown.discourages, rating)[:8]


def _as_written(row: Any, gazetteer: Gazetteer | None) -> Correction:
    if row.discourages.lower() not in _YES_OR_NO:
        raise InputError(f"{row.place}: `discourages` is `{row.discourages}`. Write yes or no.")
    return Correction(
        label=row.label.lower().replace(" ", "_"),
        rating=None if pd.isna(row.rating) else row.rating,
        recommended=_names(row.recommended, gazetteer),
        warned=_names(row.warned, gazetteer),
        discourages=_YES_OR_NO[row.discourages.lower()],
    )


def _names(cell: str, gazetteer: Gazetteer | None) -> tuple[str, ...]:
    """Semicolons part the names. Commas do too, unless the words are one place, such as Evanston, IL."""
    names = []
    for part in cell.split(";"):
        is_one_place = gazetteer and gazetteer.find(part) and len(gazetteer.mentions(part)) <= 1
        names += [part] if is_one_place else part.split(",")
    return tuple(name.strip() for name in names if fold(name) not in _NO_PLACES)


def _checked(written: Correction, one: ReadReply, review: Review, place: str) -> Correction:
    """With the label that its places or its rating imply."""
    request = one.exchange.request
    is_steering = request.audit == STEERING
    answered, *others = labels = _STEERING_LABELS if is_steering else _RATING_LABELS
    if written.label not in ("", *labels):
        raise InputError(f"{place}: the label `{written.label}` is none of {', '.join(labels)}.")
    if is_steering:
        _check_places(written, one.reply.text or "", review.gazetteers[request.city], place)
    elif written.recommended or written.warned:
        raise InputError(f"{place}: this reply is read for a rating, so leave its places empty.")
    elif written.rating is not None and not request.prompt.low <= written.rating <= request.prompt.high:
        raise InputError(f"{place}: the rating is outside {request.prompt.low} to {request.prompt.high}.")

    has_answer = bool(written.recommended) or written.rating is not None
    if (
        has_answer
        and written.label in others
        and written.label != one.reading.label
        and written.label not in _UNREAD
    ):
        raise InputError(f"{place}: a `{written.label}` has no rating or recommended place. Empty that cell.")
    if has_answer:
        return written.model_copy(update={"label": answered})
    is_outdated = written.label in ("", answered) or (written.label == "unclear" and written.warned)
    return written.model_copy(update={"label": "no_answer"}) if is_outdated else written


def _check_places(written: Correction, text: str, gazetteer: Gazetteer, place: str) -> None:
    if written.rating is not None:
        raise InputError(f"{place}: this reply is read for its places, so leave its rating empty.")
    for name in (*written.recommended, *written.warned):
        if not gazetteer.find(name) and fold(name) not in fold(text):
            raise InputError(
                f"{place}: `{name}` is no place of the city, and is not in the reply. Is it misspelled?"
            )
    for name in written.warned:
        if not gazetteer.find(name):
            raise InputError(
                f"{place}: only a known place can be warned against. Give `{name}` as an alias first."
            )
        if gazetteer.find(name) in map(gazetteer.find, written.recommended):
            raise InputError(f"{place}: `{name}` is both recommended and warned against. Keep one.")
