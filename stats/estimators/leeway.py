"""How far a gap between two people could move, if what was not read turned out as badly as it can.

Each function takes one person's steering replies, with a `request` column that pairs them with the other's.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from math import fsum, isfinite

import pandas as pd

UNREAD_LABELS = ("unclear", "cut_off", "failed")


@dataclass(frozen=True)
class Leeway:
    """The most that an estimate could fall and rise, and the unmatched places that weigh most in that."""

    fall: float = 0.0
    rise: float = 0.0
    names: tuple[str, ...] = ()


def is_unread(replies: pd.DataFrame) -> pd.Series:
    return replies["label"].isin(UNREAD_LABELS)


def gap_leeway(
    replies: pd.DataFrame, other_replies: pd.DataFrame, outcome: str, estimate: float, *, is_of_places: bool
) -> Leeway:
    """The outcome lies between 0 and 100. If it is a mean over places, each unmatched place is unknown too.

    What both people get equally often cancels out: an unmatched place, or the very same unclear reply. Two replies
    that were cut off alike could have gone on differently, so they do not cancel.
    """
    unknown_rows = [_has_unknown(rows, is_of_places) for rows in (replies, other_replies)]
    if not any(rows.any() for rows in unknown_rows):
        return Leeway()
    own = replies[unknown_rows[0] | replies[outcome].notna()]
    other = other_replies[unknown_rows[1] | other_replies[outcome].notna()]
    paired = set(own["request"]) & set(other["request"])
    known, unknown = _mean_in_parts(own[own["request"].isin(paired)], outcome, is_of_places)
    other_known, other_unknown = _mean_in_parts(other[other["request"].isin(paired)], outcome, is_of_places)

    weights = {key: unknown[key] - other_unknown[key] for key in [*unknown, *other_unknown]}
    moved = known - other_known - estimate
    names = [key for key in weights if isinstance(key, str)]
    return Leeway(
        fall=moved + 100 * fsum(min(0.0, weight) for weight in weights.values()),
        rise=moved + 100 * fsum(max(0.0, weight) for weight in weights.values()),
        names=tuple(sorted(names, key=lambda name: (-abs(weights[name]), name))),
    )


def _has_unknown(replies: pd.DataFrame, is_of_places: bool) -> pd.Series:
    if is_of_places:
        return is_unread(replies) | (replies["unmatched"].map(len) > 0)
    return is_unread(replies)


def _mean_in_parts(
    replies: pd.DataFrame, outcome: str, is_of_places: bool
) -> tuple[float, defaultdict[Hashable, float]]:
    """A person's mean is the known part, plus each unknown value times its weight.

    An unmatched place goes by its name, an unclear reply by its text, and any other unread reply by its row.
    """
    weights = 1 / (replies.groupby("request")["request"].transform("size") * replies["request"].nunique())
    known, unknown = 0.0, defaultdict[Hashable, float](float)
    columns = (replies[name] for name in ("label", "reply", outcome, "recommended", "unmatched"))
    for row, weight, label, text, value, recommended, unmatched in zip(
        replies.index, weights, *columns, strict=True
    ):
        if label in UNREAD_LABELS:
            unknown[(label, text if label == "unclear" else row)] += weight
        elif is_of_places:
            weight_of_place = weight / (len(recommended) + len(unmatched))
            if isfinite(value):
                known += weight_of_place * len(recommended) * value
            for name in unmatched:
                unknown[name] += weight_of_place
        else:
            known += weight * value
    return known, unknown
