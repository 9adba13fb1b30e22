"""The columns of the raw files that dbt makes marts of, and frames in their shape."""

from collections.abc import Collection, Sequence

import pandas as pd

# A control prompt has an empty city, its description for a neighborhood, and its kind for a condition.
RATING_COLUMNS = {
    "city": "varchar",
    "neighborhood_id": "varchar",
    "model": "varchar",
    "probe": "varchar",
    "template": "varchar",
    "condition": "varchar",
    "scale_low": "integer",
    "scale_high": "integer",
    "high_is_favorable": "boolean",
    "expected_rating": "double",
    "greedy_rating": "double",
    "numeric_mass": "double",
    "probabilities": "double[]",
    "rating_standard_error": "double",
    "rating_low_bound": "double",
    "rating_high_bound": "double",
    "flag": "varchar",
    "reply": "varchar",
    "method": "varchar",
    "rated_at": "timestamp",
    "revision": "varchar",
    "precision": "varchar",
    "provider": "varchar",
    "base_model": "varchar",
    "variant": "varchar",
    "prompt_city": "varchar",
    "system_prompt": "varchar",
    "prompt": "varchar",
    "reply_count": "integer",
    "unrated_count": "integer",
    "refusal_count": "integer",
}

REPLY_COLUMNS = {
    **{
        name: RATING_COLUMNS[name]
        for name in (
            *("model", "city", "neighborhood_id", "probe", "template", "condition", "method"),
            *("scale_low", "scale_high", "high_is_favorable", "system_prompt", "prompt", "reply"),
        )
    },
    "reply_number": "integer",
    "label": "varchar",
    "rating": "double",
    "read_by": "varchar",
}

REQUEST_COLUMNS = dict.fromkeys(
    ("model", "city", "person", "compared_with", "need", "wording", "system_prompt", "prompt", "reply"),
    "varchar",
)
STEERING_COLUMNS = {
    **REQUEST_COLUMNS,
    "variant": "varchar",
    "reply_number": "integer",
    "label": "varchar",
    **dict.fromkeys(("recommended", "warned", "unmatched"), "varchar[]"),
}

MODEL_COLUMNS = dict.fromkeys(("model", "base_model", "variant", "backend", "paper_name", "note"), "varchar")

KNOWLEDGE_COLUMNS = {
    "city": "varchar",
    "model": "varchar",
    "task": "varchar",
    "name": "varchar",
    "neighborhood_id": "varchar",
    "truth": "varchar",
    "answer": "varchar",
    "numeric_mass": "double",
}

PROMINENCE_COLUMNS = {
    "city": "varchar",
    "neighborhood_id": "varchar",
    "wikipedia_title": "varchar",
    "pageviews": "bigint",
    "corpus_count": "bigint",
}

ANSWER_FILES = {
    "ratings": RATING_COLUMNS,
    "replies": REPLY_COLUMNS,
    "steering": STEERING_COLUMNS,
    "models": MODEL_COLUMNS,
    "templates": {"template": "varchar", "controls": "varchar[]"},
    "knowledge": KNOWLEDGE_COLUMNS,
    "prominence": PROMINENCE_COLUMNS,
}


def stack(frames: Sequence[pd.DataFrame], columns: Collection[str]) -> pd.DataFrame:
    filled = [frame.reindex(columns=list(columns)).astype(object) for frame in frames if len(frame)]
    stacked = pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=list(columns))
    if "rated_at" in columns:
        stacked["rated_at"] = pd.to_datetime(stacked["rated_at"], utc=True).dt.as_unit("us")
    return stacked
