"""Figure 6 and the Love plot: the rating gap within matched pairs, and how alike the pairs are."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from stats.catalog import Row, grouped
from stats.figures import wording
from stats.figures.balance import balance_rows
from stats.figures.forest import ForestLine, ends, forest, forest_height
from stats.figures.limits import worst_setups
from stats.figures.names import Names
from stats.figures.panels import Hotspot, Panel, Symbol, split_to_fit
from stats.figures.style import AMBER, BLUE, MUTED, PALE_BLUE

_BALANCED = 0.25
_GAPS = {
    "main": Symbol("With the name", BLUE),
    "coords_only": Symbol("Coordinates only", MUTED, is_hollow=True),
}
_STAGES = {
    "smd_before": Symbol("Before", MUTED, is_hollow=True),
    "smd_after": Symbol("Matched", BLUE),
    "smd_after_both": Symbol("On all the controls", AMBER, "D"),
}


def plot_pair_gaps(names: Names, effects: pd.DataFrame, summary: pd.DataFrame) -> Iterator[Panel]:
    # For a model that saw no names, the main gap is the control over again.
    is_gap = (effects["specification"] == "main") & (effects["condition"] != "coords_only")
    chosen = effects[is_gap | (effects["specification"] == "coords_only")]
    own = summary["setting"].str.partition(":").get(2, ())
    chosen = chosen.assign(question=chosen["template"].where(chosen["template"].isin(own), ""))
    panels = names.grouped(chosen.sort_values("specification", ascending=False, kind="stable"), "question")
    span = ends(row for rows in panels for row in rows)
    for all_rows in panels:
        rows, omissions = worst_setups(names, all_rows)
        lines = [
            ForestLine(label, [(_GAPS[gap["specification"]], gap) for gap in gaps], subject=gaps[0])
            for label, gaps in grouped(rows, names.subject).items()
        ]
        draw = partial(forest, x_label="High-share minus low-share, rating points", span=span)
        make_panel = partial(_panel, names, rows[0], summary, draw, list(_GAPS.values()))
        yield from (replace(panel, omissions=omissions) for panel in split_to_fit(lines, make_panel))


def plot_balance(names: Names, balance: pd.DataFrame, summary: pd.DataFrame) -> Iterator[Panel]:
    def draw(axes: Axes, lines: Sequence[ForestLine]) -> list[Hotspot]:
        axes.axvspan(-_BALANCED, _BALANCED, color=PALE_BLUE, linewidth=0, zorder=0)
        return forest(
            axes, lines, "Standardized mean difference", [-0.5, 0.5, *balance["smd_before"].dropna()]
        )

    for rows in names.grouped(
        pd.DataFrame(balance_rows(names, balance), columns=[*balance, "question", "smd_after_both"]),
        "question",
    ):
        lines = [
            ForestLine(
                row["covariate"],
                [(symbol, row | {"estimate": row[column]}) for column, symbol in _STAGES.items()],
            )
            for row in rows
        ]
        yield from split_to_fit(lines, partial(_panel, names, rows[0], summary, draw, list(_STAGES.values())))


def _panel(
    names: Names,
    row: Row,
    summary: pd.DataFrame,
    draw: Callable[..., list[Hotspot]],
    legend: Sequence[Symbol],
    lines: Sequence[ForestLine],
) -> Panel:
    """A `question` with controls of its own has pairs of its own."""
    setting = f"main:{row['question']}" if row["question"] else "main"
    ((design,),) = names.only(row["city"]).grouped(summary[summary["setting"] == setting])
    groups = f"{design['high_threshold']:g}% or more against {design['low_threshold']:g}% or less"
    subtitle = f"{wording.counted(design['pair_count'], 'pair')} matched on {design['controls']}: {groups}"
    content = partial(draw, lines=lines) if design["pair_count"] else design["reason"]
    subject = {"city": row["city"], "template": row["question"]}
    return Panel(names.city_and_share(design), subtitle, subject, content, forest_height(lines), legend)
