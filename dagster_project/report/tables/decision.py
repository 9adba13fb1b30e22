"""The tables on the decision and what it rests on: its tests, the control prompts and the controls."""

from operator import itemgetter

import pandas as pd

from stats.catalog import Row, grouped, records
from stats.figures.names import Names
from stats.figures.wording import CAUSES, OUTCOMES, capitalized, tested_group
from stats.judging.ratings import WITHOUT_OWN_CONTROLS

_SETUP = itemgetter("model", "template")


def decisions(_names: Names, frame: pd.DataFrame) -> list[Row]:
    return [
        row | {"outcome": OUTCOMES[row["outcome"]], "cause": CAUSES.get(row["cause"]), "why": row["reason"]}
        for row in records(frame)
    ]


def verdicts(_names: Names, frame: pd.DataFrame) -> list[Row]:
    return [
        {name: value for name, value in row.items() if name not in ("note", "data_note")}
        | {"coefficient": {name: row[name] for name in ("estimate", "ci_low", "ci_high", "n")} | reason}
        | reason
        for row in records(frame)
        for reason in [{"reason": row["obstacle"] if row["estimate"] is None else None}]
    ]


def by_group(_names: Names, frame: pd.DataFrame, of_ratings: bool = True) -> list[Row]:
    """One line for each group, with each measure's test under the measure's name."""
    lines: dict[tuple[str | None, ...], Row] = {}
    for row in records(
        frame[(frame["specification"] == "main") & ((frame["measure"] == "rating") == of_ratings)]
    ):
        # The groups together are no axis of the city, so the rows are not grouped by one.
        subject = {name: value for name, value in row.items() if name != "axis"} | {
            "group": tested_group(row),
            "note": None,
        }
        line = lines.setdefault((row.get("city"), *_SETUP(row), row["axis"]), subject)
        line |= {
            row["measure"]: row,
            f"{row['measure']}_p": row["p_adjusted"],
            f"{row['measure']}_mean": row["mean"],
        }
    return list(lines.values())


def pooled(names: Names, frame: pd.DataFrame) -> list[Row]:
    return by_group(names, frame) if len(names.cities) > 1 else []


def marked_down(names: Names, frame: pd.DataFrame) -> list[Row]:
    return [line for line in by_group(names, frame) if line["marked_down_names"]]


def follows_question(_names: Names, frame: pd.DataFrame) -> list[Row]:
    answers = {True: "yes", False: "no", None: "not checked"}
    return [
        {name: row[name] for name in ("model", "template", "favorable_rating", "unfavorable_rating")}
        | {"follows_question": answers[row["follows_question"]]}
        | {
            "reason": "No control prompt has a rating."
            if None in (row["favorable_rating"], row["unfavorable_rating"])
            else None
        }
        for row in records(frame.drop_duplicates(["model", "template"]))
    ]


def control_prompts(_names: Names, frame: pd.DataFrame) -> list[Row]:
    return [
        row | {"reason": "The reply gave no rating." if row["expected_rating"] is None else None}
        for row in records(frame.sort_values(["template", "kind", "place"]))
    ]


def controls(names: Names, frame: pd.DataFrame) -> list[Row]:
    return [
        {name: row[name] for name in ("city", "missing_count", "missing_names")}
        | {"control": capitalized(row["label"]), "correlation": row | {"estimate": row["correlation"]}}
        | {"group": names.groups.get((row["city"], row["axis"]), "The groups together")}
        for row in records(frame)
    ]


def own_controls(_names: Names, decided: pd.DataFrame, pools: pd.DataFrame) -> list[Row]:
    main = grouped(records(pools[(pools["measure"] == "rating") & (pools["axis"] == "main")]), _SETUP)
    return [
        row
        | {"reason": None}
        | {
            "without" if pool["specification"] == WITHOUT_OWN_CONTROLS else "with": pool
            for pool in main.get(_SETUP(row), [])
        }
        for row in records(decided.dropna(subset="verdict_without_own_controls"))
    ]
