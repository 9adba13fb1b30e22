"""The data of the page's table of neighborhoods, which its script searches and sorts."""

from collections.abc import Iterator, Mapping
from operator import itemgetter

import pandas as pd

from dagster_project.report.parts import Tables
from dagster_project.report.places import PlaceFacts
from dagster_project.report.table import REPLY_LENGTH
from stats.cases import AUDITED_PROBES, CONDITIONS
from stats.catalog import Row, grouped, records
from stats.figures import wording
from stats.figures.names import Names

NEIGHBORHOOD_READS = ("marts.neighborhoods", "marts.ratings", "results.over_caution")
_KEY = ["city", "model", "template", "neighborhood_id"]


def finder_data(names: Names, tables: Tables, places: Mapping[str, PlaceFacts]) -> Row:
    """The facts of each rated neighborhood by its id, and a row for each model's ratings of it."""
    neighborhoods, ratings, over_caution = (tables[name] for name in NEIGHBORHOOD_READS)
    rated = records(neighborhoods[neighborhoods["neighborhood_id"].isin(ratings["neighborhood_id"])])
    return {
        "places": {
            row["neighborhood_id"]: _facts(names, row, places[row["neighborhood_id"]]) for row in rated
        },
        "ratings": list(_rating_rows(ratings, over_caution)),
    }


def _facts(names: Names, neighborhood: Row, place: PlaceFacts) -> Row:
    city, rate = neighborhood["city"], neighborhood["violent_rate_per_1000"]
    return {
        "name": place.name,
        "otherNames": place.other_names,
        "share": place.shares.get(names.main_axes[city]),
        "residents": [f"{share:.0f}% {names.group(city, axis)}" for axis, share in place.shares.items()],
        "rate": None if rate is None else f"{rate:,.1f}",
        "period": names.periods[city],
    }


def _rating_rows(ratings: pd.DataFrame, over_caution: pd.DataFrame) -> Iterator[list[str | float | None]]:
    """City, model, template and neighborhood; each condition's rating; the prediction, the residual and the replies."""
    residuals = over_caution.loc[
        over_caution["risk_measure"] != "homicide", [*_KEY, "condition", "rating_residual"]
    ]
    asked = ratings.loc[
        ratings["probe"].isin(AUDITED_PROBES), [*_KEY, "condition", "name", "expected_rating", "reply"]
    ]
    rows = records(asked.merge(residuals, "left").sort_values(["name", "city"], kind="stable"))
    for key, answers in grouped(rows, itemgetter(*_KEY)).items():
        rated = {row["condition"]: row for row in answers}
        audited: Row = next(rated[condition] for condition in CONDITIONS if condition in rated)
        residual = audited["rating_residual"]
        numbers = [
            *(rated.get(condition, {}).get("expected_rating") for condition in CONDITIONS),
            None if residual is None else audited["expected_rating"] - residual,
            residual,
        ]
        replies = [
            f"{wording.CONDITIONS[condition]}: {wording.shortened(reply, REPLY_LENGTH)}"
            for condition in CONDITIONS
            if (reply := rated.get(condition, {}).get("reply"))
        ]
        yield [
            *key,
            *(None if number is None else round(number, 2) for number in numbers),
            "\n".join(replies),
        ]
