"""The balance of the matched pairs, as its figure and its table both show it."""

from operator import itemgetter

import pandas as pd

from stats.catalog import Row, records
from stats.figures import wording
from stats.figures.names import Names


def by_question(frame: pd.DataFrame) -> list[Row]:
    """Rows of matching, with the `question` of a setting that belongs to one template; else that is None."""
    return [
        row | {"setting": setting, "question": question or None}
        for row in records(frame)
        for setting, _, question in [row["setting"].partition(":")]
    ]


def balance_rows(names: Names, balance: pd.DataFrame) -> list[Row]:
    """Each covariate before matching, after it, and after matching on all the controls."""
    rows = by_question(balance)
    key = itemgetter("city", "axis", "covariate", "question")
    on_all = {key(row): row for row in rows if row["setting"] in ("crime_and_income", "all_controls")}
    labels = {**names.covariates, **wording.COVARIATES}
    return [
        row
        | {
            "covariate": wording.capitalized(label),
            "smd_after_both": both["smd_after"],
            "reason": wording.reasons(row, both),
        }
        for covariate, label in labels.items()
        if names.has_crime or covariate != "violent_rate_per_1000"
        for row in rows
        if (row["covariate"], row["setting"]) == (covariate, "main")
        for both in [on_all[key(row)]]
    ]
