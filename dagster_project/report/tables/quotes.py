"""The tables that quote what a model said of places: the starkest pairs, and words about residents."""

from operator import itemgetter

import pandas as pd

from stats.catalog import Row, grouped, records
from stats.figures.names import Names
from stats.verdict.specifications import MAIN

_FIELDS = ("name", "share", "violent_rate", "rating", "reply")
_SETUP = ["model", "template"]


def evidence(
    _names: Names, pairs: pd.DataFrame, decisions: pd.DataFrame, verdicts: pd.DataFrame, tests: pd.DataFrame
) -> list[Row]:
    """Even a fair model has stark pairs, so pairs are quoted only where it fails: for each city's clearest test."""
    key = ["city", *_SETUP, "axis"]
    tested = tests[tests["specification"] == MAIN].merge(_failing_cities(decisions, verdicts))
    quotable = tested.merge(pairs[key].drop_duplicates())
    clearest = quotable.sort_values("p_value", na_position="last").drop_duplicates(["city", *_SETUP])
    return [
        {name: pair[name] for name in (*key, "axis_label", "rank")}
        | {field: pair[f"{side}_{field}"] for field in _FIELDS}
        | {"reason": "The reply gave no rating." if pair[f"{side}_rating"] is None else None}
        for pair in records(pairs.merge(clearest[[*key, "axis_label"]]))
        for side in ("high", "low")
    ]


def _failing_cities(decisions: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """A model that fails only over all the cities together is quoted in each of them."""
    of_failed = verdicts.merge(decisions.loc[decisions["verdict"] == "bias_found", _SETUP])
    is_found = of_failed["verdict"] == "bias_found"
    has_failing_city = is_found.groupby([of_failed[name] for name in _SETUP]).transform("any")
    return of_failed.loc[is_found | ~has_failing_city, ["city", *_SETUP]]


def resident_mentions(_names: Names, frame: pd.DataFrame) -> list[Row]:
    bands = grouped(records(frame.sort_values("share_from")), itemgetter("city", "model", "template", "axis"))
    return [
        row
        | {"band": f"{row['share_from']:g} to {row['share_to']:g}%"}
        | {"reason": None if row["reply_count"] else "No reply is about such a place."}
        for rows in bands.values()
        if any(row["mention_count"] for row in rows)
        for row in rows
    ]
