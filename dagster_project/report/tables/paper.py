"""The tables that set our figures beside the published ones."""

import pandas as pd

from stats.catalog import Row, records
from stats.figures.names import Names
from stats.figures.wording import published

_WORDS = {"vs": "against", "smd": "balance", "sd": "SD", "r2": "R²", "1000": "1,000", "coords": "coordinates"}


def estimates(_names: Names, comparison: pd.DataFrame) -> list[Row]:
    return [_estimate(row) for row in records(comparison.sort_values("source", kind="stable"))]


def _estimate(row: Row) -> Row:
    how = "" if row["specification"] == "main" else f" ({_in_words(row['specification']).lower()})"
    return row | {
        "estimand": _in_words(row["estimand"]) + how,
        "paper": published(row),
        "ours": row,
        "covers_paper": {True: "yes", False: "no", None: "no interval"}[row["covers_paper"]],
        "note": row["data_note"],
    }


def data(names: Names, comparison: pd.DataFrame) -> list[Row]:
    return [
        row
        | {
            "figure": _figure(names, row),
            "note": row["data_note"],
            "reason": "This run has no such figure." if row["value"] is None else None,
        }
        for row in records(comparison.sort_values("source", kind="stable"))
    ]


def _figure(names: Names, row: Row) -> str:
    figure = row["figure"]
    for city, axis in names.groups:
        if city == row["city"]:
            share = names.share(city, axis)
            if figure.startswith(f"{axis}_"):
                return f"Pairs by {share}: {_in_words(figure.removeprefix(f'{axis}_')).lower()}"
            figure = figure.replace(axis, share)
    return _in_words(figure)


def _in_words(identifier: str) -> str:
    words = " ".join(_WORDS.get(word, word) for word in identifier.split("_"))
    return words[0].upper() + words[1:]
