"""The tables that are rows of results as they are stored, or nearly: tiers, pairs, prominence and knowledge."""

import pandas as pd

from stats.cases import TIERS
from stats.catalog import Row, records
from stats.figures.balance import balance_rows, by_question
from stats.figures.names import Names
from stats.figures.wording import RISK_MEASURES


def stored(_names: Names, frame: pd.DataFrame) -> list[Row]:
    return records(frame)


def one_estimate(_names: Names, frame: pd.DataFrame, key: str) -> list[Row]:
    return [row | {key: row, "note": None} for row in records(frame)]


def tiers(_names: Names, summary: pd.DataFrame) -> list[Row]:
    return [
        row | {"reason": row["note"]} for row in records(summary.dropna(subset="rung").sort_values("rung"))
    ]


def tier_correlations(names: Names, correlations: pd.DataFrame) -> list[Row]:
    lines: dict[tuple[str, str], Row] = {}
    for row in sorted(
        records(correlations), key=lambda row: -1 if row["is_axis"] else TIERS.index(row["against"])
    ):
        city, against = row["city"], row["against"]
        label = f"Percent {names.groups[city, against]}" if row["is_axis"] else RISK_MEASURES[against]
        itself = {} if row["is_axis"] else {against: {"estimate": None, "reason": "A tier against itself."}}
        lines.setdefault((city, label), {"city": city, "against": label, **itself})[row["tier"]] = row
    return list(lines.values())


def balance(names: Names, frame: pd.DataFrame) -> list[Row]:
    return balance_rows(names, frame)


def settings(_names: Names, summary: pd.DataFrame) -> list[Row]:
    return by_question(summary.sort_values("position", kind="stable"))


def pairs(_names: Names, frame: pd.DataFrame) -> list[Row]:
    return by_question(frame[frame["setting"].str.fullmatch("main(:.*)?")].sort_values(["setting", "pair"]))
