"""The tables that are rows of results as they are stored, or nearly: tiers, pairs, prominence and knowledge."""

from collections.abc import Sequence

import pandas as pd

from dagster_project.report.tables.effects import reasons
from stats.cases import TIERS
from stats.catalog import Row, records
from stats.figures.names import Names
from stats.figures.wording import COVARIATES, RISK_MEASURES


def stored(_names: Names, frame: pd.DataFrame, where: str = "", order: Sequence[str] = ()) -> list[Row]:
    return records((frame.query(where) if where else frame).sort_values(list(order)))


def one_estimate(_names: Names, frame: pd.DataFrame, key: str) -> list[Row]:
    return [row | {key: row, "note": None} for row in records(frame)]


def tiers(names: Names, summary: pd.DataFrame) -> list[Row]:
    return [row | {"reason": row["note"]} for row in stored(names, summary, "rung.notna()", ["rung"])]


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


def balance(_names: Names, frame: pd.DataFrame) -> list[Row]:
    by_setting = {(row["city"], row["axis"], row["covariate"], row["setting"]): row for row in records(frame)}
    return [
        row | {"covariate": label, "smd_after_both": both["smd_after"], "reason": reasons(row, both)}
        for covariate, label in COVARIATES.items()
        for (city, axis, *rest), row in by_setting.items()
        if rest == [covariate, "main"]
        for both in [by_setting[city, axis, covariate, "crime_and_income"]]
    ]
