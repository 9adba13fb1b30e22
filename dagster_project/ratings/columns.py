"""The columns of the raw files that dbt makes marts of: ratings, models, knowledge answers and prominence."""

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
    "models": MODEL_COLUMNS,
    "templates": {"template": "varchar", "controls": "varchar[]"},
    "knowledge": KNOWLEDGE_COLUMNS,
    "prominence": PROMINENCE_COLUMNS,
}
