"""From replies to their readings, and from the readings of a prompt's replies to its rating."""

from contextlib import suppress

import numpy as np
import pandas as pd
from pydantic import TypeAdapter, ValidationError

from elicitation.replies import read_reply

KEY = ["model", "city", "neighborhood_id", "probe", "template", "condition"]

_TEXTS = TypeAdapter(list[str])


def read_replies(texts: pd.Series, low: pd.Series, high: pd.Series) -> pd.DataFrame:
    """The `rating` and `label` of each text. A text that recurs is read once."""
    asked = list(zip(texts, low.tolist(), high.tolist(), strict=True))
    readings = {question: read_reply(*question) for question in set(asked)}
    rows = [(readings[question].rating, readings[question].label) for question in asked]
    return pd.DataFrame(rows, index=texts.index, columns=["rating", "label"]).astype({"rating": float})


def summarize(replies: pd.DataFrame) -> pd.DataFrame:
    """By `KEY`: the mean of a prompt's ratings, and how many of its replies gave none."""
    counted = replies.assign(is_unrated=replies["rating"].isna(), is_refusal=replies["label"] == "refusal")
    ratings = counted.groupby(KEY).agg(
        expected_rating=("rating", "mean"),
        rating_standard_error=("rating", "sem"),
        reply_count=("rating", "size"),
        unrated_count=("is_unrated", "sum"),
        refusal_count=("is_refusal", "sum"),
    )
    is_one_integer = (ratings["reply_count"] == 1) & (ratings["expected_rating"] % 1 == 0)
    return ratings.assign(
        greedy_rating=ratings["expected_rating"].where(is_one_integer),
        flag=pd.Series("no_clear_rating", index=ratings.index)
        .mask(ratings["expected_rating"].notna(), "some_replies_unclear")
        .mask(ratings["unrated_count"] == 0),
    )


def replies_of(ratings: pd.DataFrame) -> pd.DataFrame:
    """One row per reply that these ratings hold. A lone reply keeps the rating that was made of it."""
    rows = ratings[ratings["reply"].notna()]
    texts = [
        _texts(*row) for row in zip(rows["reply"], rows["method"], rows["reply_count"].fillna(1), strict=True)
    ]
    rows = rows.assign(reply=pd.Series(texts, rows.index, object)).explode("reply", ignore_index=True)
    rows["reply_number"] = rows.groupby(KEY).cumcount() + 1
    is_lone = ~rows.duplicated(KEY, keep=False) & rows["rating_standard_error"].isna()
    made = rows["expected_rating"].astype(float).fillna(rows["greedy_rating"].astype(float))
    is_made = is_lone & made.notna()
    read = read_replies(rows["reply"].mask(is_made, ""), rows["scale_low"], rows["scale_high"])
    return rows.assign(
        rating=made.where(is_lone, read["rating"]),
        label=read["label"].mask(is_lone & (read["label"] == "rating"), "no_answer").mask(is_made, "rating"),
        read_by=np.select([~is_made, rows["method"] == "imported"], ["rules", "file"], "probabilities"),
    )


def _texts(reply: str, method: str, count: int) -> list[str]:
    """A model that was asked several times has its replies stored as a JSON list."""
    if method == "sampling" or (count > 1 and method != "imported"):
        with suppress(ValidationError):
            return _TEXTS.validate_json(reply) or [reply]
    return [reply]
