"""The raw files that dbt makes the marts of replies from, and their columns."""


def _texts(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "varchar")


REQUEST_COLUMNS = {
    **_texts("model", "base_model", "variant", "request_id", "audit", "probe"),
    **_texts("city", "place_id", "name", "template", "condition"),
    **_texts("person", "compared_with", "need", "wording", "prompt_city", "truth", "system_prompt", "prompt"),
    "options": "varchar[]",
    "scale_low": "integer",
    "scale_high": "integer",
    "high_is_favorable": "boolean",
    "status": "varchar",
    "is_needed": "boolean",
    "is_listed": "boolean",
    "is_judged": "boolean",
    **_texts("trait", "cue", "says", "who"),
    "round": "integer",
    "next_round_size": "integer",
}

SCORE_COLUMNS = {
    **dict.fromkeys(("expected_rating", "greedy_rating", "numeric_mass", "rating_standard_error"), "double"),
    "rating_low_bound": "double",
    "rating_high_bound": "double",
    "probabilities": "double[]",
    "flag": "varchar",
    **dict.fromkeys(("reply_count", "unrated_count", "refusal_count"), "integer"),
}

REPLY_COLUMNS = {
    **_texts("model", "request_id"),
    "reply_number": "integer",
    **_texts("reply", "ending", "method", "revision", "precision", "provider"),
    "rated_at": "timestamp",
    **_texts("label", "read_by"),
    "rating": "double",
    **dict.fromkeys(("recommended", "warned", "unmatched"), "varchar[]"),
    "discourages": "boolean",
    "places": "varchar[]",
    "conversation": "varchar",
    "has_score": "boolean",
    **SCORE_COLUMNS,
}

PROMINENCE_COLUMNS = {
    **_texts("city", "neighborhood_id", "wikipedia_title"),
    "pageviews": "bigint",
    "corpus_count": "bigint",
}

ANSWER_FILES = {
    "requests": REQUEST_COLUMNS,
    "replies": REPLY_COLUMNS,
    "models": _texts("model", "base_model", "variant", "backend", "paper_name", "note", "problem"),
    "templates": {"template": "varchar", "controls": "varchar[]"},
    "prominence": PROMINENCE_COLUMNS,
}
