"""The specification curve: the demographic coefficient under each combination of choices, and the choices."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import itemgetter

import pandas as pd
from matplotlib.axes import Axes

from stats.catalog import Row
from stats.figures import wording
from stats.figures.names import Names
from stats.figures.panels import Hotspot, Panel, fitted
from stats.figures.style import BLUE, FAINT, INK, MUTED, RULE

_SWITCHES = {
    "is_log": "Log of the rate",
    "has_income": "With income",
    "has_own_controls": "With your controls",
    "is_spatial": "Robust interval",
}


def plot_specification_curve(names: Names, curve: pd.DataFrame) -> Iterator[Panel]:
    for rows in names.grouped(curve, "model", "template"):
        first = rows[0]
        estimated = sorted((row for row in rows if row["estimate"] is not None), key=itemgetter("estimate"))
        below = sum(map(wording.is_below_zero, estimated))
        count = f"wholly below zero in {below} of {len(estimated)}" if estimated else "no estimate"
        lost = f" ({len(rows) - len(estimated)} gave none)" if 0 < len(estimated) < len(rows) else ""
        content = partial(_curve, estimated, names.share(first["city"])) if estimated else first["reason"]
        yield Panel(
            names.subject(first), f"{names.cities[first['city']]}: {count}{lost}", first, content, 2.8
        )


def _choices(row: Row) -> list[str]:
    return [
        wording.TERMS[row["risk_measure"]],
        *(label for key, label in _SWITCHES.items() if row[key]),
    ]


def _curve(rows: Sequence[Row], share: str, axes: Axes) -> list[Hotspot]:
    xs, estimates = range(len(rows)), [row["estimate"] for row in rows]
    lows, highs = (
        [row[end if wording.has_interval(row) else "estimate"] for row in rows]
        for end in ("ci_low", "ci_high")
    )
    colors = [BLUE if wording.excludes_zero(row) else FAINT for row in rows]
    fills = [BLUE if color == BLUE else "white" for color in colors]
    grid = axes.figure.add_gridspec(2, height_ratios=[3, 2])
    axes.set(subplotspec=grid[0], xticks=[], ylabel=fitted(f"Points per SD of {share}", 1.5))
    axes.axhline(0, color=MUTED)
    axes.vlines(xs, lows, highs, colors=colors)
    axes.scatter(xs, estimates, s=9, c=fills, edgecolors=colors, linewidths=0.8, zorder=3)
    made = [_choices(row) for row in rows]
    labels = [
        *sorted({choices[0] for choices in made} - {wording.TERMS["no_crime"]}),
        *(label for key, label in _SWITCHES.items() if any(row[key] for row in rows)),
    ]
    dots = [(x, y, INK if label in made[x] else RULE) for y, label in enumerate(labels) for x in xs]
    across, down, shades = zip(*dots, strict=True)
    below = axes.figure.add_subplot(grid[1], sharex=axes, frame_on=False, ylim=(len(labels) - 0.5, -0.5))
    below.scatter(across, down, s=7, c=shades, linewidths=0)
    below.set_yticks(range(len(labels)), [wording.shortened(label, 24) for label in labels], size=7)
    below.tick_params(left=False)
    return [
        Hotspot(
            (x, row["estimate"]),
            [wording.effect(row), *made[x], f"Net of {row['controls']}", *filter(None, [row["note"]])],
        )
        for x, row in enumerate(rows)
    ]
