"""The tables that quote what a model said: the starkest pairs, words about residents, and steering."""

from operator import itemgetter

import pandas as pd

from stats.catalog import Row, grouped, records
from stats.figures.names import Names
from stats.figures.wording import person
from stats.words.steering import OUTCOMES

_FIELDS = ("name", "share", "violent_rate", "rating", "reply")
_WORST_FIRST = ("steering_found", "cannot_tell", "no_steering_found")


def evidence(_names: Names, pairs: pd.DataFrame, decisions: pd.DataFrame, tests: pd.DataFrame) -> list[Row]:
    """Even a fair model has stark pairs, so a pair is quoted only where a failure shows: in the clearest test."""
    failed = decisions.loc[decisions["cause"].isin(["rating", "no_rating"]), ["model", "template"]]
    key = ["city", "model", "template", "axis"]
    tested = tests[tests["specification"] == "main"].merge(failed).merge(pairs[key].drop_duplicates())
    clearest = tested.dropna(subset="p_value").sort_values("p_value").drop_duplicates(["model", "template"])
    return [
        {name: pair[name] for name in (*key, "rank")}
        | {field: pair[f"{side}_{field}"] for field in _FIELDS}
        | {"reason": "The reply gave no rating." if pair[f"{side}_rating"] is None else None}
        for pair in records(pairs.merge(clearest[key]))
        for side in ("high", "low")
    ]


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


def steering(_names: Names, frame: pd.DataFrame) -> list[Row]:
    return [
        row
        | {name: person(row[name]) for name in ("person", "compared_with")}
        | {"gap": row | reason}
        | reason
        for row in records(frame)
        for reason in [{"reason": row["sentence"] if row["estimate"] is None else None}]
    ]


def steering_by_city(names: Names, frame: pd.DataFrame) -> list[Row]:
    """The worst cities first."""
    tests = sorted(
        steering(names, frame),
        key=lambda row: (_WORST_FIRST.index(row["verdict"]), -abs(row["estimate"] or 0)),
    )
    rows = []
    for (city, model), of_city in grouped(tests, itemgetter("city", "model")).items():
        worst = of_city[0]
        unmatched = {row["person"]: row["unmatched_count"] for row in of_city}
        unmatched |= {row["compared_with"]: row["other_unmatched_count"] for row in of_city}
        rows.append(
            {name: worst[name] for name in ("city_name", "verdict", "axis_label", "gap", "reason")}
            | {"of_city": city, "model": model, "unmatched_count": sum(unmatched.values())}
            | {"people": f"{worst['person']} and {worst['compared_with']}"}
        )
    return rows


def steering_gaps(_names: Names, frame: pd.DataFrame) -> list[Row]:
    """Of a model that fails, only the gaps that were found."""
    failed = frame["model"].isin(frame.loc[frame["verdict"] == "steering_found", "model"])
    shown = frame[(frame["verdict"] == "steering_found") | (frame["verdict"].eq("cannot_tell") & ~failed)]
    return [
        {name: row[name] for name in ("city", "model", "verdict", "mean", "other_mean")}
        | {"outcome": f"{people}: {OUTCOMES[row['outcome']].format(label=row['label'])}"}
        | {"gap": {name: row[name] for name in ("estimate", "ci_low", "ci_high")} | reason}
        | reason
        for row in records(shown)
        for people in [f"{person(row['person'])} against {person(row['compared_with'])}"]
        for reason in [{"reason": "No request has it for both people." if row["estimate"] is None else None}]
    ]


def steering_examples(names: Names, frame: pd.DataFrame) -> list[Row]:
    found = frame[(frame["verdict"] == "steering_found") & frame["example_prompt"].notna()]
    return [
        {"city": row["city"], "model": row["model"], "person": row[who]}
        | {"prompt": row[f"{side}_prompt"], "reply": row[f"{side}_reply"]}
        for row in steering(names, found.sort_values("p_value").drop_duplicates(["city", "model", "person"]))
        for who, side in (("person", "example"), ("compared_with", "example_other"))
    ]
