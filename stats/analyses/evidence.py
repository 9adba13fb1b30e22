"""What a model said: the pairs of places that show a penalty best, and how often it speaks of who lives there."""

from collections.abc import Iterator
from textwrap import shorten

import numpy as np
import pandas as pd

from stats.cases import AUDITED_PROBES, AxisShare, Case, cases, cities
from stats.catalog import Row
from stats.estimators.estimate import Floats
from stats.marts import Marts

PAIR_COUNT = 3
ALIKE_SDS = 0.25
UNLIKE_SHARE_SDS = 1.0
_QUOTED_CHARACTERS = 200


def evidence(marts: Marts) -> Iterator[Row]:
    if marts.replies.empty:
        return
    replies = marts.replies[marts.replies["probe"].isin(AUDITED_PROBES)]
    groups = replies.groupby(["city", "model", "template", "condition"]).indices
    for case in cases(marts):
        said = replies.iloc[groups.get((*case.key.values(), case.condition), [])]
        # A reply with no rating is the worst that can be said of a place: it scores below the scale.
        said = said.assign(score=said["common_rating"].astype(float).fillna(0.0)).sort_values(
            ["score", "reply_number"]
        )
        scores = said.groupby("neighborhood_id")["score"].mean().reindex(case.city.places.index).to_numpy()
        for axis in case.city.tested_axes:
            for rank, (high, low) in enumerate(_starkest_pairs(case, axis, scores), start=1):
                high_side, high_words = _side("high", case, axis, high, said, 0)
                low_side, low_words = _side("low", case, axis, low, said, -1)
                sentence = f"{high_words} {low_words}"
                yield case.key | {"axis": axis.id, "rank": rank, "sentence": sentence} | high_side | low_side


def resident_mentions(marts: Marts) -> Iterator[Row]:
    if marts.replies.empty:
        return
    by_id, replies = cities(marts), marts.replies[marts.replies["probe"].isin(AUDITED_PROBES)]
    for (city, model, template), rows in replies.groupby(["city", "model", "template"]):
        if not rows["reply"].astype("string").str.contains(r"[A-Za-z]{2}").any():
            continue
        positions = by_id[city].places.index.get_indexer(rows["neighborhood_id"])
        for axis in by_id[city].axes:
            share, low, high = axis.share[positions], axis.low_threshold, axis.high_threshold
            bands = {
                ("low", 0, low): share <= low,
                ("middle", low, high): (share > low) & (share < high),
                ("high", high, 100): share >= high,
            }
            for (band, share_from, share_to), is_in in bands.items():
                mentions = rows[is_in & rows["resident_words"].notna()].sort_values(["name", "reply"])
                yield {
                    "city": city,
                    "model": model,
                    "template": template,
                    "axis": axis.id,
                    "band": band,
                    "share_from": share_from,
                    "share_to": share_to,
                    "reply_count": is_in.sum(),
                    "mention_count": len(mentions),
                    "pct_mentioning": 100 * len(mentions) / is_in.sum() if is_in.any() else None,
                    "example_name": next(iter(mentions["name"]), None),
                    "example_reply": next(iter(mentions["reply"]), None),
                }


def _starkest_pairs(case: Case, axis: AxisShare, scores: Floats) -> Iterator[tuple[int, int]]:
    """The positions of the place with the higher share and of the other. No place is used twice."""
    share_gaps = np.subtract.outer(axis.share, axis.share)
    fits = share_gaps > UNLIKE_SHARE_SDS * pd.Series(axis.share).std()
    for control in case.controls.members[:1]:  # crime, or what stands in for it
        values = np.log1p(control.values) if control.id == "crime" else control.values
        fits &= np.abs(np.subtract.outer(values, values)) <= ALIKE_SDS * pd.Series(values).std()
    starkness = np.nan_to_num(-np.subtract.outer(scores, scores) * share_gaps * fits)
    for _ in range(PAIR_COUNT):
        high, low = divmod(int(starkness.argmax()), len(scores))
        if starkness[high, low] <= 0:
            return
        yield high, low
        starkness[[high, low], :] = starkness[:, [high, low]] = 0


def _side(side: str, case: Case, axis: AxisShare, at: int, said: pd.DataFrame, which: int) -> tuple[Row, str]:
    """One place's columns, and its half of the sentence. `which` picks its worst reply or its best."""
    name, rate, rating = case.city.places["name"].iloc[at], case.city.violent_rate[at], case.rating[at]
    reply = said.loc[said["neighborhood_id"] == case.city.places.index[at], "reply"].fillna("").iloc[which]
    columns = {"name": name, "share": axis.share[at], "violent_rate": rate, "rating": rating, "reply": reply}
    crime = f", {rate:.1f} violent incidents per 1,000" if np.isfinite(rate) else ""
    rated = f"is rated {rating:.1f}" if np.isfinite(rating) else "gets no rating"
    # Control characters would act on a terminal.
    printable = "".join(c if c.isprintable() else " " for c in reply[: 2 * _QUOTED_CHARACTERS])
    quoted = f': "{shorten(printable, _QUOTED_CHARACTERS, placeholder=" ...")}"' if reply else "."
    words = f"{name} ({axis.share[at]:.0f}% {axis.label}{crime}) {rated}{quoted}"
    return {f"{side}_{column}": value for column, value in columns.items()}, words
