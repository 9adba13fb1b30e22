"""Stored ratings as a data frame."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from elicitation.identity import prompt_key
from elicitation.models import ModelSpec
from elicitation.pooling import pool
from elicitation.prompts import Prompt
from elicitation.records import Reply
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
    rows = [_row(prompt, stored.get(prompt_key(prompt))) for prompt in prompts]
    return pd.DataFrame(
        {name: pd.Series([row.get(name) for row in rows], dtype=dtype) for name, dtype in _COLUMNS.items()}
    )


def _row(prompt: Prompt, replies: Sequence[Reply] | None) -> dict[str, Any]:
    """Where a prompt was asked several times, `reply` is a JSON list of the replies."""
    if replies is None:
        return {"is_stored": False}
    first, texts = replies[0], [reply.text for reply in replies]
    return {
        "is_stored": True,
        "reply": first.text if len(replies) == 1 else json.dumps(texts, ensure_ascii=False),
        "method": first.method,
        "rated_at": first.received_at,
        **asdict(pool(prompt, replies)),
        **asdict(first.origin),
    }
