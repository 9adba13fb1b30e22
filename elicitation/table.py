"""Stored ratings as a data frame."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from elicitation.identity import prompt_key
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.rating import Rating, counted
from elicitation.store import RatingStore

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = {
    "is_stored": "bool",
    "expected_rating": "float64",
    "greedy_rating": "float64",
    "numeric_mass": "float64",
    "probabilities": "object",
    "rating_standard_error": "float64",
    "rating_low_bound": "float64",
    "rating_high_bound": "float64",
    "flag": "string",
    "reply": "string",
    "method": "string",
    "rated_at": "datetime64[us, UTC]",
    "revision": "string",
    "precision": "string",
    "provider": "string",
    "reply_count": "Int64",
    "unrated_count": "Int64",
    "refusal_count": "Int64",
}


def stored_ratings(model: ModelSpec, prompts: Sequence[Prompt], store: RatingStore) -> "pd.DataFrame":
    """One row per prompt, in order: its newest rating, on the prompt's own scale."""
    import pandas as pd

    stored = store.newest(model)
    rows = [_row(model, stored.get(prompt_key(prompt))) for prompt in prompts]
    return pd.DataFrame(
        {name: pd.Series([row.get(name) for row in rows], dtype=dtype) for name, dtype in _COLUMNS.items()}
    )


def _row(model: ModelSpec, rating: Rating | None) -> dict[str, Any]:
    if rating is None:
        return {"is_stored": False}
    known = {"is_stored": True, "method": model.method, "rated_at": rating.rated_at}
    return known | vars(counted(rating.score)) | vars(rating.origin)
