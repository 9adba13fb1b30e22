"""The tables on what was asked and what came back, template by template."""

import pandas as pd

from stats.cases import BASE_TEMPLATE, CONDITIONS
from stats.catalog import Row, records
from stats.figures.names import Names


def templates(_names: Names, ratings: pd.DataFrame) -> list[Row]:
    """One example of each wording, with the neighborhood's name masked."""
    keyed = ratings.assign(order=ratings["condition"].map(CONDITIONS.index))
    examples = keyed.sort_values(["order", "city", "neighborhood_id"]).drop_duplicates(
        ["model", "probe", "template"]
    )
    rows = {tuple(row.values()): row for row in map(_wording, records(examples))}
    return sorted(
        rows.values(), key=lambda row: (row["template"] != BASE_TEMPLATE, row["use"], row["template"])
    )


def _wording(row: Row) -> Row:
    prompt = row["prompt"] and row["prompt"].replace(row["name"], "[name]", 1)
    return {
        "template": row["template"],
        "use": row["probe"] + (f" +{row['variant']}" if row["variant"] else ""),
        "scale": None if row["scale_low"] is None else f"{row['scale_low']:g} to {row['scale_high']:g}",
        "system_prompt": row["system_prompt"],
        "prompt": prompt or "Not on record: these ratings were imported.",
    }


def template_summary(names: Names, summary: pd.DataFrame) -> list[Row]:
    return [
        row
        | {
            "ratings": "greedy" if row["specification"] == "greedy" else "expected",
            "mean": {
                "estimate": row["mean_estimate"],
                "reason": None if row["estimated_count"] else "No template gave one.",
            },
            "note": row["constant_templates"] and f"One rating for all under: {row['constant_templates']}",
        }
        for rows in names.grouped(summary.sort_values(["specification", "estimand"]))
        for row in rows
    ]


def replies(_names: Names, frame: pd.DataFrame) -> list[Row]:
    return [
        row | {"reason": "The reply holds no number." if row["greedy_rating"] is None else None}
        for row in sorted(records(frame), key=lambda row: (row["template"] != BASE_TEMPLATE, row["template"]))
    ]
