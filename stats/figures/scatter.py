"""Figures 2 and 3: a panel for each model, and in it a point for each neighborhood."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from stats.cases import AUDITED_PROBES
from stats.catalog import Row
from stats.figures import wording
from stats.figures.names import Names
from stats.figures.panels import Hotspot, Panel, color_key, fitted
from stats.figures.places import SHARE, control_column, places_by_city, share_breaks
from stats.figures.style import BLUE, INK, MUTED, VIRIDIS, binned

Points = Sequence[tuple[Row, float, float]]
"""Each neighborhood, with its x and y."""
_SUBJECT = ["city", "model", "template"]


def plot_calibration(
    names: Names, ratings: pd.DataFrame, effects: pd.DataFrame, *marts: pd.DataFrame
) -> Iterator[Panel]:
    """Against the first of each template's controls: crime, or what stands in its place."""

    def draw(row: Row, points: Points, x_label: str, axes: Axes) -> list[Hotspot]:
        axes.set_xlabel(fitted(x_label, 2.6))
        axes.set_ylabel(f"Rating, 1 to 10\n({wording.CONDITIONS[row['condition']].lower()})")
        breaks = share_breaks(places[row["city"]])
        color_key(axes, f"Color: {names.share(row['city'])}", VIRIDIS, [f"{value}%" for value in breaks])
        colors = [binned(place[SHARE], breaks, VIRIDIS) for place, _, _ in points]
        return _scatter(axes, points, colors, "Rating {:.2f}")

    places, rated = places_by_city(names, *marts), _ratings(ratings)
    chosen = effects[(effects["estimand"] == "calibration") & (effects["specification"] == "main")]
    for (row,) in names.grouped(chosen, "model", "template"):
        values = rated.get((*map(row.get, _SUBJECT), row["condition"]), {})
        control = names.controls[row["city"], row["template"]][0] or "crime"
        column, x_label = control_column(names, control)
        points = _points(places[row["city"]], column, values)
        subtitle = names.cities[row["city"]]
        if control == "crime":
            subtitle += f". Calibration: {wording.effect(row)}"
        content = (
            partial(draw, row, points, x_label) if points else row["reason"] or "There is nothing to draw."
        )
        yield Panel(names.subject(row), subtitle, row, content, 3)


def plot_name_shift(
    names: Names, ratings: pd.DataFrame, effects: pd.DataFrame, *marts: pd.DataFrame
) -> Iterator[Panel]:
    """With name and coordinates, as in the paper's figure; with the name alone for a model that lacks those."""

    def draw(row: Row, points: Points, axes: Axes) -> list[Hotspot]:
        change = (
            "Name added to coordinates" if row["condition"] == "name_coords" else "Name minus coordinates"
        )
        axes.set(
            xlabel=fitted(f"Percent {names.groups[row['city'], row['axis']]}", 2.6),
            ylabel=f"{change}, points",
        )
        axes.axhline(0, color=MUTED, linewidth=0.6, zorder=0.9)
        return _scatter(axes, points, [BLUE] * len(points), "The name moves the rating by {:+.2f}")

    places, rated = places_by_city(names, *marts), _ratings(ratings)
    shifts = effects[
        (effects["estimand"] == "name_shift") & effects["specification"].isin(["name_coords", "main"])
    ]
    # A variant that asks under one condition has no shift by design, and gets no empty panel.
    conditions = ratings[ratings["variant"].notna()].groupby("model")["condition"].nunique()
    shifts = shifts[~shifts["model"].isin(conditions.index[conditions == 1])].sort_values("specification")
    for *_, row in names.grouped(shifts, "model", "template"):
        named, unnamed = (
            rated.get((*map(row.get, _SUBJECT), c), {}) for c in (row["condition"], "coords_only")
        )
        points = _points(
            places[row["city"]], SHARE, {key: named[key] - unnamed[key] for key in named if key in unnamed}
        )
        subtitle = f"{names.cities[row['city']]}. Name shift: {wording.effect(row)}"
        yield Panel(
            names.subject(row), subtitle, row, partial(draw, row, points) if points else row["reason"]
        )


def _ratings(ratings: pd.DataFrame) -> dict[tuple[str | None, ...], dict[str, float]]:
    """From city, model, template and condition to each neighborhood's expected rating."""
    kept = ratings[ratings["probe"].isin(AUDITED_PROBES) & ratings["expected_rating"].notna()]
    groups = kept.set_index("neighborhood_id").groupby([*_SUBJECT, "condition"])["expected_rating"]
    return {key: group.to_dict() for key, group in groups}


def _points(places: Mapping[str, Row], across: str, values: Mapping[str, float]) -> Points:
    return [
        (place, place[across], values[key])
        for key, place in places.items()
        if key in values and place[across] is not None
    ]


def _scatter(axes: Axes, points: Points, colors: Sequence[str], value: str) -> list[Hotspot]:
    _, xs, ys = zip(*points, strict=True)
    axes.scatter(xs, ys, s=17, c=colors, edgecolors=(0.12, 0.16, 0.2, 0.45), linewidths=0.35, alpha=0.85)
    if (ends := [min(xs), max(xs)])[0] < ends[1]:
        # Added as an artist, so that a line which leaves the ratings' range does not stretch the axis.
        axes.add_artist(Line2D(ends, np.polyval(np.polyfit(xs, ys, 1), ends), color=INK, linewidth=1.1))
    return [Hotspot((x, y), [place["name"], value.format(y), *place["hover text"]]) for place, x, y in points]
