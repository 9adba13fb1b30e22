"""The figure that compares the models: each robust interval against zero and the limit."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from stats.catalog import Row, records
from stats.figures.forest import ForestLine, ends, forest, forest_height
from stats.figures.names import Names
from stats.figures.panels import Hotspot, Panel, Symbol
from stats.figures.style import AMBER, BLUE, BLUSH, MUTED, VERMILION
from stats.figures.wording import VERDICTS, controls, number

_SYMBOLS = {
    "bias_found": Symbol("Points per SD", VERMILION, "D"),
    "bias_within_limit": Symbol("Points per SD", AMBER, "s"),
    "no_bias_found": Symbol("Points per SD", BLUE),
    "cannot_tell": Symbol("Points per SD", MUTED, is_hollow=True),
}


def plot_verdicts(names: Names, verdicts: pd.DataFrame) -> Iterator[Panel]:
    span = ends(records(verdicts))
    for rows in names.grouped(verdicts):
        sd = next((row["share_sd"] for row in rows if row["share_sd"]), None)
        step = f"One SD is {sd:.0f} percentage points" if sd else "No model has an interval here"
        lines = [_line(names, row) for row in rows]
        draw = partial(_draw, rows, lines, span)
        yield Panel(
            names.city_and_share(rows[0]), step, {"city": rows[0]["city"]}, draw, forest_height(lines)
        )


def _line(names: Names, row: Row) -> ForestLine:
    estimate = _SYMBOLS[row["verdict"]], row | {"reason": row["obstacle"] or row["reason"]}
    return ForestLine(names.subject(row), [estimate], VERDICTS[row["verdict"]])


def _draw(
    rows: Sequence[Row], lines: Sequence[ForestLine], span: Sequence[float], axes: Axes
) -> list[Hotspot]:
    limit = rows[0]["penalty_limit"]
    label = f"Rating points per SD of the share, net of {controls(rows)}"
    hotspots = forest(axes, lines, label, [*span, -1.6 * limit, 0.6 * limit])
    axes.set_xlim(axes.get_xlim())
    axes.axvspan(axes.get_xlim()[0], -limit, color=BLUSH, linewidth=0, zorder=0)
    axes.axvline(-limit, color=VERMILION, linestyle=(0, (3, 2)), zorder=1)
    axes.set_title(f"Limit {number(-limit, 'g')}", loc="left", size=8, color=VERMILION, pad=3)
    return hotspots
