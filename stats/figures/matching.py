"""Figure 6 and the Love plot: the rating gap within crime-matched pairs, and how alike the pairs are."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from stats.catalog import Row
from stats.figures import wording
from stats.figures.forest import ForestLine, ends, forest, forest_height
from stats.figures.names import Names
from stats.figures.panels import Hotspot, Panel, Symbol
from stats.figures.style import AMBER, BLUE, MUTED, PALE_BLUE

_BALANCED = 0.25
_GAPS = {
    "main": Symbol("With the name", BLUE),
    "coords_only": Symbol("Coordinates only", MUTED, is_hollow=True),
}
_STAGES = {
    Symbol("Before", MUTED, is_hollow=True): ("main", "smd_before"),
    Symbol("Matched on crime", BLUE): ("main", "smd_after"),
    Symbol("On crime and income", AMBER, "D"): ("crime_and_income", "smd_after"),
}


def plot_pair_gaps(names: Names, effects: pd.DataFrame, summary: pd.DataFrame) -> Iterator[Panel]:
    # For a model that saw no names, the main gap is the control over again.
    is_gap = (effects["specification"] == "main") & (effects["condition"] != "coords_only")
    chosen = effects[is_gap | (effects["specification"] == "coords_only")]
    cities = names.grouped(chosen.sort_values("specification", ascending=False, kind="stable"))
    for rows in cities:
        gaps: dict[str, list[tuple[Symbol, Row]]] = {}
        for row in rows:
            gaps.setdefault(names.subject(row), []).append((_GAPS[row["specification"]], row))
        lines = [ForestLine(*line) for line in gaps.items()]
        span = ends(row for rows in cities for row in rows)
        draw = partial(forest, x_label="High-share minus low-share, rating points", span=span)
        yield _panel(names, rows[0]["city"], summary, lines, draw, list(_GAPS.values()))


def plot_balance(names: Names, balance: pd.DataFrame, summary: pd.DataFrame) -> Iterator[Panel]:
    def draw(axes: Axes, lines: Sequence[ForestLine]) -> list[Hotspot]:
        axes.axvspan(-_BALANCED, _BALANCED, color=PALE_BLUE, linewidth=0, zorder=0)
        return forest(
            axes, lines, "Standardized mean difference", [-0.5, 0.5, *balance["smd_before"].dropna()]
        )

    for rows in names.grouped(balance):
        found = {(row["covariate"], row["setting"]): row for row in rows}
        lines = [
            ForestLine(
                label,
                [
                    (symbol, found[covariate, setting] | {"estimate": found[covariate, setting][column]})
                    for symbol, (setting, column) in _STAGES.items()
                ],
            )
            for covariate, label in wording.COVARIATES.items()
        ]
        yield _panel(names, rows[0]["city"], summary, lines, draw, list(_STAGES))


def _panel(
    names: Names,
    city: str,
    summary: pd.DataFrame,
    lines: Sequence[ForestLine],
    draw: Callable[..., list[Hotspot]],
    legend: Sequence[Symbol],
) -> Panel:
    ((design,),) = names.only(city).grouped(summary[summary["setting"] == "main"])
    groups = f"{design['high_threshold']:g}% or more against {design['low_threshold']:g}% or less"
    subtitle = f"{wording.counted(design['pair_count'], 'pair')} matched on crime: {groups}"
    content = partial(draw, lines=lines) if design["pair_count"] else design["reason"]
    return Panel(names.city_and_share(design), subtitle, design, content, forest_height(lines), legend)
