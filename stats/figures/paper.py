"""Our headline estimates beside those that the paper published."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from stats.figures.forest import ForestLine, forest, forest_height
from stats.figures.names import Names
from stats.figures.panels import Panel, Symbol
from stats.figures.style import AMBER, BLUE
from stats.figures.wording import BRIEF_HEADLINES, published

_OURS, _THEIRS = Symbol("Ours", BLUE), Symbol("The paper", AMBER, "D", is_hollow=True)


def plot_paper_comparison(names: Names, comparison: pd.DataFrame) -> Iterator[Panel]:
    is_chosen = (comparison["specification"] == "main") & comparison["estimand"].isin(BRIEF_HEADLINES)
    for rows in names.grouped(comparison[is_chosen], "model"):
        lines = [
            ForestLine(
                f"{label} (ours: none)" if row["estimate"] is None else label,
                [(_OURS, row), (_THEIRS, published(row))],
            )
            for estimand, label in BRIEF_HEADLINES.items()
            for row in rows
            if row["estimand"] == estimand
        ]
        city, note = names.cities[rows[0]["city"]], rows[0]["data_note"]
        yield Panel(
            names.subject(rows[0]),
            city + (". Our data differ from the paper’s" if note else ""),
            rows[0],
            partial(forest, lines=lines, x_label="Spearman; coefficient and gap in rating points"),
            forest_height(lines),
            [_OURS, _THEIRS],
            f"{city}: {note}" if note else "",
        )
