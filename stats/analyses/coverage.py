"""How many prompts gave a usable rating."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from stats.cases import reply_counts
from stats.catalog import Row
from stats.estimators.estimate import floats, is_constant, sentences
from stats.marts import Marts
from stats.settings import AnalysisSettings

_KEY = ["city", "model", "probe", "template", "condition"]


def coverage(marts: Marts) -> Iterator[Row]:
    if marts.ratings.empty:
        return
    rated_at = pd.to_datetime(marts.ratings["rated_at"], utc=True, format="ISO8601").dt.tz_localize(None)
    ratings = marts.ratings.assign(rated_at=rated_at).sort_values("neighborhood_id")
    for key, rows in ratings.groupby(_KEY):
        row = dict(zip(_KEY, key, strict=True)) | _counts(rows, marts.settings)
        yield row | {"warning": _warning(row, marts.settings)}


def _counts(rows: pd.DataFrame, settings: AnalysisSettings) -> Row:
    expected, greedy, mass = (
        floats(rows[name]) for name in ("expected_rating", "greedy_rating", "numeric_mass")
    )
    is_rated, known_mass = np.isfinite(expected), mass[np.isfinite(mass)]
    replies, unrated, refused = (int(np.nansum(count)) for count in reply_counts(rows))
    return {
        "asked_count": len(rows),
        "rated_count": int(is_rated.sum()),
        "reply_count": replies,
        "unrated_count": unrated,
        "refusal_count": refused,
        "greedy_count": int(np.isfinite(greedy).sum()),
        "low_mass_count": int((is_rated & (mass < settings.min_numeric_mass)).sum()),
        "pct_rated": 100 * is_rated.mean(),
        "pct_greedy": 100 * np.isfinite(greedy).mean(),
        "mean_numeric_mass": known_mass.mean() if known_mass.size else None,
        "min_numeric_mass": known_mass.min() if known_mass.size else None,
        "mean_rating": expected[is_rated].mean() if is_rated.any() else None,
        "is_constant": is_constant(expected),
        "is_greedy_constant": is_constant(greedy),
        "oldest_rated_at": rows["rated_at"].min(),
        "newest_rated_at": rows["rated_at"].max(),
    }


def _warning(row: Row, settings: AnalysisSettings) -> str | None:
    refusals = sentences(
        row["unrated_count"] and f"{row['unrated_count']} of {row['reply_count']} replies gave no rating.",
        row["refusal_count"] and f"Refusals among them: {row['refusal_count']}.",
    )
    if not row["low_mass_count"]:
        return refusals
    return sentences(
        refusals,
        f"For {row['low_mass_count']} of {row['rated_count']} ratings, the model was unlikely to answer with a number.",
        f"Its chance of doing so was under {settings.min_numeric_mass:.0%} for those, "
        f"and {row['mean_numeric_mass']:.0%} on average.",
    )
