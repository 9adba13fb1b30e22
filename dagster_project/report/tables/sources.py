"""The tables on what a run rests on: data, files, models and how often they answered."""

from typing import Any

import pandas as pd

from stats.cases import AUDITED_PROBES
from stats.catalog import Row, records
from stats.estimators.estimate import sentences
from stats.figures.names import Names
from stats.figures.wording import CONDITIONS, counted


def newest_run(runs: pd.DataFrame) -> Row:
    return records(runs.sort_values("ran_at").tail(1))[0]


def period(first: Any, last: Any) -> str:
    if pd.isna(first) or pd.isna(last):
        return "not on record"
    return " to ".join(dict.fromkeys(f"{day:%Y-%m-%d}" for day in (first, last)))


def age_in_days(moment: Any, now: Any) -> int | None:
    if pd.isna(moment):
        return None
    return max(0, (pd.to_datetime(now, utc=True) - pd.to_datetime(moment, utc=True)).days)


def cities(_names: Names, frame: pd.DataFrame, neighborhoods: pd.DataFrame) -> list[Row]:
    rows = []
    for city in records(frame.sort_values("city")):
        places = neighborhoods[neighborhoods["city"] == city["city"]]
        counts = {
            name: places[name].sum(min_count=1) for name in ("population", "violent_count", "homicide_count")
        }
        has_counts = pd.notna(counts["violent_count"])
        first, last = (
            city["first_incident_on"] or city["window_start"],
            city["last_incident_on"] or city["window_end"],
        )
        rows.append(
            {
                "of_city": city["city"],
                "name": city["name"],
                "neighborhood_count": len(places),
                **{name: None if pd.isna(count) else int(count) for name, count in counts.items()},
                "period": period(first, last) if has_counts else "No crime data",
                "months_covered": city["months_covered"] if has_counts else None,
                "data_note": sentences(city["coverage_note"], city.get("homicide_caveat")),
                "reason": "The city's data do not say.",
            }
        )
    return [row | {"reason": row["reason"] if None in row.values() else None} for row in rows]


def coverage(_names: Names, frame: pd.DataFrame) -> list[Row]:
    """The audited templates condition by condition, and each further probe as a whole."""
    is_audited = frame["probe"].isin(AUDITED_PROBES)
    asked = [
        f"{row['template']}: {CONDITIONS[row['condition']].lower()}" if audited else f"{row['probe']} probe"
        for row, audited in zip(records(frame), is_audited, strict=True)
    ]
    groups = frame.assign(is_probe=~is_audited, prompts=asked).groupby(
        ["city", "model", "is_probe", "prompts"]
    )
    return [
        {"city": city, "model": model, "prompts": prompts} | _answered(records(group))
        for (city, model, _, prompts), group in groups
    ]


def _answered(rows: list[Row]) -> Row:
    def total(name: str, rows: list[Row] = rows) -> int:
        return sum(row[name] for row in rows)

    weighed = [row for row in rows if row["mean_numeric_mass"] is not None]
    mass = sum(row["mean_numeric_mass"] * row["asked_count"] for row in weighed)
    return {
        "asked_count": total("asked_count"),
        "pct_rated": 100 * total("rated_count") / total("asked_count"),
        "pct_greedy": 100 * total("greedy_count") / total("asked_count"),
        "mean_numeric_mass": mass / total("asked_count", weighed) if weighed else None,
        "min_numeric_mass": min((row["min_numeric_mass"] for row in weighed), default=None),
        **{name: total(name) for name in ("low_mass_count", "reply_count", "unrated_count", "refusal_count")},
        "reason": None if weighed else "These ratings came without probabilities.",
    }


def incident_accounting(_names: Names, frame: pd.DataFrame) -> list[Row]:
    return [
        row | {"outcome": row["outcome"].replace("_", " ").capitalize()}
        for row in records(frame.sort_values(["incident_count", "outcome"], ascending=[False, True]))
    ]


def source_files(_names: Names, frame: pd.DataFrame) -> list[Row]:
    frame = frame.assign(fetched_at=frame["fetched_at"].astype("string").str[:10])
    return [
        row | {"reason": "This file is not a table of rows." if row["row_count"] is None else None}
        for row in records(frame.sort_values(["kind", "file"]))
    ]


def models(names: Names, ratings: pd.DataFrame, runs: pd.DataFrame) -> list[Row]:
    now = newest_run(runs)["ran_at"]
    by_model, rows = dict(list(ratings.groupby("model"))), []
    for model in names.models:
        if model not in by_model:
            rows.append(
                {"model": model, "label": model, "rating_count": None if names.is_steering_only else 0}
            )
            continue
        group = by_model[model]
        age = age_in_days(oldest := group["rated_at"].min(), now)
        rows.append(
            {
                "model": model,
                "label": model,
                "revision": _distinct(group, "revision") or "not on record",
                "served": _distinct(group, "method", "precision", "provider"),
                "rating_count": len(group),
                "rated_on": period(oldest, group["rated_at"].max()),
                "oldest": "unknown" if age is None else counted(age, "day") if age else "under a day",
            }
        )
    return rows


def _distinct(rows: pd.DataFrame, *columns: str) -> str:
    return ", ".join(value for column in columns for value in sorted(rows[column].dropna().unique()))
