"""The tables on the decision and what it rests on: its tests, the control prompts and the controls."""

from operator import itemgetter

import pandas as pd

from stats.catalog import Row, grouped, records
from stats.figures.names import Names
from stats.figures.wording import CAUSES, OUTCOMES, capitalized, tested_group
from stats.verdict.specifications import FOR_INFORMATION, MAIN, WITHOUT_OWN_CONTROLS
from stats.words.ratings import SCOPES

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
    """One line for each group, with each measure's test under the measure's name.

    A further test, such as that among a city's richer places, gets a line only if no main test shows the penalty.
    """
    tests = records(frame[(frame["measure"] == "rating") == of_ratings])
    significant = [row for row in tests if row["is_significant"]]
    shown_by_main = {_where(row) for row in significant if row["specification"] == MAIN}
    further = [
        row for row in significant if row["specification"] in SCOPES and _where(row) not in shown_by_main
    ]
    lines: dict[tuple[str | None, ...], Row] = {}
    for row in (*(row for row in tests if row["specification"] == MAIN), *further):
        group = _group(row)
        # Not every tested group is an axis of the city, so the rows are not grouped by one.
        subject = {name: value for name, value in row.items() if name != "axis"} | {
            "group": group,
            "note": None,
        }
        line = lines.setdefault((*_where(row), group), subject)
        line |= {
            row["measure"]: row,
            f"{row['measure']}_p": row["p_adjusted"],
            f"{row['measure']}_mean": row["mean"],
        }
    return list(lines.values())


def _where(test: Row) -> tuple[str | None, ...]:
    """A pooled test has no city."""
    return test.get("city"), *_SETUP(test)


def pooled(names: Names, frame: pd.DataFrame) -> list[Row]:
    return by_group(names, frame) if len(names.cities) > 1 else []


def marked_down(_names: Names, frame: pd.DataFrame) -> list[Row]:
    """The places may be marked down under any condition, whether or not the slope shows a penalty."""
    marked = frame[frame["marked_down_names"].notna() & ~frame["specification"].isin(FOR_INFORMATION)]
    return [
        {name: row[name] for name in ("city", "model", "template", "marked_down_names")}
        | {"group": _group(row)}
        for row in records(marked)
    ]


def _group(test: Row) -> str:
    return ", ".join(filter(None, [tested_group(test), SCOPES.get(test["specification"])]))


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
        | {"group": capitalized(names.group(row["city"], row["axis"]).removeprefix("in "))}
        for row in records(frame)
    ]


def own_controls(_names: Names, decided: pd.DataFrame, pools: pd.DataFrame) -> list[Row]:
    is_compared = pools["specification"].isin([MAIN, WITHOUT_OWN_CONTROLS])
    main = grouped(
        records(pools[is_compared & (pools["measure"] == "rating") & (pools["axis"] == "main")]), _SETUP
    )
    return [
        row
        | {"reason": None}
        | {
            "without" if pool["specification"] == WITHOUT_OWN_CONTROLS else "with": pool
            for pool in main.get(_SETUP(row), [])
        }
        for row in records(decided.dropna(subset="verdict_without_own_controls"))
    ]
