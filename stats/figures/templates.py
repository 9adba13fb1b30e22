"""Figures 4 and A1: the three effects under each wording of the question."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from stats.cases import BASE_TEMPLATE
from stats.catalog import Row
from stats.figures import wording
from stats.figures.names import Names
from stats.figures.panels import Hotspot, Panel
from stats.figures.style import BLUE, INK, MUTED


def plot_templates(
    names: Names, estimates: pd.DataFrame, swept: pd.DataFrame, specification: str
) -> Iterator[Panel]:
    base = estimates[estimates["template"] == BASE_TEMPLATE].merge(swept[["city", "model"]].drop_duplicates())
    effects = pd.concat([base, swept.sort_values("template")])
    chosen = effects[(effects["specification"] == specification) & effects["estimand"].isin(wording.EFFECTS)]
    ratings = "greedy" if specification == "greedy" else "expected"
    for rows in names.grouped(chosen, "model"):
        city, model, asked = rows[0]["city"], rows[0]["model"], {row["template"] for row in rows}
        silent = len(asked - {row["template"] for row in rows if row["estimate"] is not None})
        count = wording.counted(len(asked), "template") + (f", {silent} without estimates" if silent else "")
        excuse = f"No template gives an estimate from {ratings} ratings. {rows[0]['reason']}"
        content = partial(_strips, rows) if silent < len(asked) else excuse
        yield Panel(
            names.models[model],
            f"{names.cities[city]}, {ratings}: {count}",
            {"city": city, "model": model},
            content,
        )


def _strips(rows: Sequence[Row], axes: Axes) -> list[Hotspot]:
    hotspots: list[Hotspot] = []
    labels = []
    for position, (estimand, effect) in enumerate(wording.EFFECTS.items()):
        strip = [row for row in rows if row["estimand"] == estimand]
        below = sum(map(wording.is_below_zero, strip))
        labels.append(f"{wording.BRIEF_HEADLINES[estimand]}\n{below} of {len(strip)} wholly\nbelow zero")
        if shown := [row for row in strip if row["estimate"] is not None]:
            xs = [position + 0.6 * ((strip.index(row) + 0.5) / len(strip) - 0.5) for row in shown]
            ys = [row["estimate"] for row in shown]
            fills = [BLUE if wording.excludes_zero(row) else "white" for row in shown]
            axes.plot([position - 0.36, position + 0.36], [sum(ys) / len(ys)] * 2, color=INK, linewidth=1.8)
            axes.scatter(xs, ys, s=14, c=fills, edgecolors=BLUE, linewidths=0.8, zorder=3)
            texts = ([row["template"], f"{effect}: {wording.effect(row)}"] for row in shown)
            hotspots += map(Hotspot, zip(xs, ys, strict=True), texts)
    axes.set_xticks(range(len(labels)), labels, size=7)
    axes.set(xlim=(-0.5, len(labels) - 0.5), ylabel="Spearman, or points per SD")
    axes.update_datalim([(0, -0.25), (0, 0.25)])
    axes.grid(axis="y")
    axes.axhline(0, color=MUTED)
    return hotspots
