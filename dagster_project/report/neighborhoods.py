"""The rows of the page's table of neighborhoods, which its script searches and sorts."""

from collections.abc import Iterator
from operator import itemgetter

import pandas as pd

from dagster_project.report.table import REPLY_LENGTH
from stats.cases import AUDITED_PROBES, CONDITIONS
from stats.catalog import Row, grouped, records
from stats.figures import wording
from stats.figures.names import Names

_KEY = ["city", "model", "template", "neighborhood_id"]


def neighborhood_rows(
    names: Names, ratings: pd.DataFrame, over_caution: pd.DataFrame, shares: pd.DataFrame
) -> Iterator[list[str | float | None]]:
    """City, model, template, name and share; each condition's rating; the prediction, the residual and the replies."""
    main = shares.loc[
        shares["axis"] == shares["city"].map(names.main_axes), ["city", "neighborhood_id", "share"]
    ]
    residuals = over_caution.loc[
        over_caution["risk_measure"] != "homicide", [*_KEY, "condition", "rating_residual"]
    ]
    asked = ratings.loc[
        ratings["probe"].isin(AUDITED_PROBES), [*_KEY, "condition", "name", "expected_rating", "reply"]
    ]
    rows = records(
        asked.merge(residuals, "left").merge(main, "left").sort_values(["name", "city"], kind="stable")
    )
    for (city, model, template, _), answers in grouped(rows, itemgetter(*_KEY)).items():
        rated = {row["condition"]: row for row in answers}
        audited: Row = next(rated[condition] for condition in CONDITIONS if condition in rated)
        residual = audited["rating_residual"]
        numbers = [
            audited["share"],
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
            city,
            model,
            template,
            audited["name"],
            *(n and round(n, 2) for n in numbers),
            "\n".join(replies),
        ]
