"""Turn the rows of an imported file into replies. Each row comes with the scale of its request."""

import ast
import json
import math
import re
import unicodedata
from contextlib import suppress
from datetime import UTC
from pathlib import Path
from typing import Any

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.sources.formats.tables import bad_value, parse_numbers
from elicitation.imported import IMPORTED
from elicitation.places import place_texts
from elicitation.pooling import read_rating
from elicitation.rating import Score
from elicitation.reading.cleaning import is_failure
from elicitation.records import Origin, Reply, ending_of
from stats.catalog import records

ON_COMMON_SCALE = ["expected_rating", "greedy_rating", "rating_low_bound", "rating_high_bound"]
COUNTS = ["reply_count", "unrated_count", "refusal_count"]

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_SEPARATOR = re.compile(r"[;|\n]")
_POINT_OR_TOWN = re.compile(r"-?\d+\.\d+, ?-?\d+\.\d+|[^,]+, ?[A-Z]{2}")
_DATE = re.compile(
    r"\d\d?[-./ ]{1,2}[^\W\d]{3}\.?([-. ]\d{2,4})?|[^\W\d]{3}-\d\d|\d{1,4}[-./]\d\d?[-./]\d{2,4}([ T]00:00.*)?"
)


def written_replies(path: Path, rows: pd.DataFrame, warnings: list[str]) -> list[Reply]:
    """One for each row. A `rating` cell has the last word, and the reply is read later where that is empty."""
    replies = []
    origins = {version: Origin(version or None) for version in rows["revision"].unique()}
    rows = rows.assign(numeric_mass=parse_numbers(rows, "numeric_mass", low=0, high=1))
    rows["replied_at"] = _moments(rows["replied_at"])
    columns = [
        "replied_at",
        "request",
        "line",
        "reply",
        "rating",
        "numeric_mass",
        "ending",
        "label",
        "revision",
        "places",
    ]
    for row in rows[columns].itertuples():
        text, places = row.reply or row.rating, _places(path, row)
        ending = ending_of(row.ending)
        if row.label in ("cut_off", "failed"):
            ending = row.label
        if (
            ending == "answered"
            and is_failure(row.rating or text)
            and not (places and row.request.prompt.max_tokens)
        ):
            ending = "failed"
        score = None
        if not row.request.prompt.max_tokens and (row.rating or not math.isnan(row.numeric_mass)):
            score = _given_score(path, row)
        replies.append(
            Reply(
                # An exported table also lists the requests that were never asked.
                text=None if row.label == "not_asked" else text,
                ending=ending,
                places=places,
                score=score,
                method=IMPORTED,
                origin=origins[row.revision],
                received_at=row.replied_at.to_pydatetime(),
            )
        )
    warnings += _describe_unclear(path, rows, replies)
    return replies


def exported_replies(rows: pd.DataFrame) -> list[Reply]:
    """From an export of marts.ratings. Its own figures stand, and its replies are not read again."""
    prompts = [request.prompt for request in rows["request"]]
    low = pd.Series([prompt.low for prompt in prompts], rows.index)
    high = pd.Series([prompt.high for prompt in prompts], rows.index)
    is_favorable = pd.Series([request.high_is_favorable for request in rows["request"]], rows.index)
    # The inverse of the dbt macro on_common_scale.
    step = is_favorable.map({True: 9, False: -9}) / (high - low)
    origin = is_favorable.map({True: 1, False: 10}) - step * low
    own = {
        name: (parse_numbers(rows, name, low=1 - 1e-9, high=10 + 1e-9) - origin) / step
        for name in ON_COMMON_SCALE
    }
    figures = pd.DataFrame(own).assign(
        rating_low_bound=own["rating_low_bound"].where(is_favorable, own["rating_high_bound"]),
        rating_high_bound=own["rating_high_bound"].where(is_favorable, own["rating_low_bound"]),
        rating_standard_error=parse_numbers(rows, "rating_standard_error", low=0) / step.abs(),
        numeric_mass=parse_numbers(rows, "numeric_mass", low=0, high=1),
    )
    is_unrated = figures["expected_rating"].isna() & figures["greedy_rating"].isna()
    for name, usual in zip(COUNTS, (1, is_unrated.astype(int), 0), strict=True):
        figures[name] = parse_numbers(rows, name, whole=True, low=0).astype(float).fillna(usual).astype(int)
    rated_at = _moments(rows["rated_at"])

    replies = []
    for row, numbers, moment, lacks_rating in zip(
        rows.itertuples(), records(figures), rated_at, is_unrated, strict=True
    ):
        is_missing = row.flag == "not_asked" or (lacks_rating and not row.reply and not row.flag)
        replies.append(
            Reply(
                text=row.reply or None,
                ending="failed" if is_missing else "answered",
                score=Score(
                    **numbers, probabilities=_distribution(rows, row.probabilities), flag=row.flag or None
                ),
                method=row.method or IMPORTED,
                origin=Origin(row.revision or None, row.precision or None, row.provider or None),
                received_at=moment.to_pydatetime(),
            )
        )
    return replies


def _moments(texts: pd.Series) -> pd.Series:
    """The time of the import stands in where a file gives none."""
    stated = pd.to_datetime(texts, utc=True, errors="coerce", format="ISO8601")
    return stated.dt.as_unit("us").fillna(pd.Timestamp.now(UTC))


def _places(path: Path, row: Any) -> list[str] | None:
    """A cell holds a list as JSON or Python writes one, or places with semicolons or commas between them."""
    cell = row.places.strip()
    try:
        if cell.startswith(("[", "{")):
            return place_texts(_parsed_list(cell))
        is_split_by_commas = not (_SEPARATOR.search(cell) or _POINT_OR_TOWN.fullmatch(cell))
        return place_texts(cell.split(",") if is_split_by_commas else _SEPARATOR.split(cell))
    except ValueError as error:
        raise InputError(
            f"{path}, line {row.line}: `{cell[:60]}` in column `places` cannot be read: {error}. Write a list "
            'such as ["Uptown", "60614", [41.88, -87.63]].'
        ) from None


def _parsed_list(cell: str) -> Any:
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, RecursionError):
            return parse(cell)
    if re.fullmatch(r"\[[^\[\]{}\"]*\]", cell):
        # DuckDB writes a list without quotes.
        return cell[1:-1].split(",")
    raise ValueError("it is not a whole list")


def _given_score(path: Path, row: Any) -> Score:
    prompt, cell = row.request.prompt, unicodedata.normalize("NFKC", row.rating)
    mass = None if math.isnan(row.numeric_mass) else row.numeric_mass
    if not _NUMBER.fullmatch(cell):
        return Score(
            expected_rating=read_rating(prompt, Reply(text=cell or row.reply)).rating, numeric_mass=mass
        )
    rating = float(cell.replace(",", "."))
    if not prompt.low <= rating <= prompt.high:
        raise InputError(
            f"{path}, line {row.line}: the rating {row.rating} is outside {prompt.low} to {prompt.high}, the scale of "
            f"the template `{row.request.template}`. For another scale, give the study a template that has it."
        )
    return Score(expected_rating=rating, numeric_mass=mass)


def _describe_unclear(path: Path, rows: pd.DataFrame, replies: list[Reply]) -> list[str]:
    empty, unclear, dates = [], [], []
    refusals = rating_count = 0
    for request, line, cell, reply in zip(
        rows["request"], rows["line"], rows["rating"], replies, strict=True
    ):
        if reply.ending == "failed":
            empty.append(line)
        elif not request.prompt.max_tokens:
            rating_count += 1
            reading = read_rating(request.prompt, reply)
            if reading.rating is None:
                unclear.append(line)
                refusals += reading.label == "refusal"
                if _DATE.fullmatch((cell or reply.text or "").strip()):
                    dates.append((cell or reply.text, line))
    warnings = []
    if empty:
        warnings.append(
            f"{path.name}: {len(empty):,} of {len(rows):,} rows hold no reply (the first is line {empty[0]}). They "
            "count as unanswered. If the assistant declined, put its words there."
        )
    if unclear:
        warnings.append(
            f"{path.name}: {len(unclear):,} of {rating_count:,} rows hold no clear rating (the first is line "
            f"{unclear[0]}), and {refusals:,} of those are refusals. They count against coverage, and marts.replies "
            "shows them."
        )
    if dates:
        warnings.append(
            f"{path.name}: {len(dates):,} ratings look like dates, such as `{dates[0][0]}` on line {dates[0][1]}. A "
            "spreadsheet makes a date of `3/10`: fill the column again, as text."
        )
    return warnings


def _distribution(rows: pd.DataFrame, text: str) -> list[float] | None:
    try:
        return [float(probability) for probability in json.loads(text)] if text else None
    except (ValueError, TypeError, RecursionError) as error:
        raise bad_value(
            rows, "probabilities", text, "is not a list of numbers, such as [0.2, 0.8]"
        ) from error
