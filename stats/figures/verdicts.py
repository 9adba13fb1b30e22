"""The figure that compares the models: each robust interval against zero and the limit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from operator import itemgetter

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from stats.catalog import Row, grouped, records
from stats.estimators.estimate import listed
from stats.figures.forest import ForestLine, ends, forest, forest_height
from stats.figures.limits import worst_setups
from stats.figures.names import Names
from stats.figures.panels import Hotspot, Panel, Symbol
from stats.figures.style import AMBER, BLUE, BLUSH, INK, MUTED, VERMILION
from stats.figures.wording import TERMS, tested_group
from stats.judging.ratings import applied_limit

_COLORS = {"bias_found": VERMILION, "fail": VERMILION, "bias_within_limit": AMBER, "cannot_tell": MUTED}
_SETUP = itemgetter("model", "template")


def plot_verdicts(
    names: Names, verdicts: pd.DataFrame, decisions: pd.DataFrame, *tested: pd.DataFrame
) -> Iterator[Panel]:
    """`tested` are the tests in each city and the pooled ones, which get a panel where there are several cities."""
    tests = [
        row
        for frame in tested
        for row in records(frame.query("measure == 'rating' and specification == 'main'"))
    ]
    tests.sort(key=lambda test: not (test.get("is_main_axis") or test["axis"] == "main"))
    by_line = grouped(tests, lambda test: (test.get("city"), *_SETUP(test)))
    decided = names.in_order(records(decisions))
    panel = partial(_panel, names, by_line, ends(tests))
    cities = names.grouped(verdicts)
    first = {_SETUP(row): row for rows in reversed(cities) for row in rows}
    rated = [row for row in decided if _SETUP(row) in first]
    never_rated = _unrated(names, decided, rated, "any city")
    if len(cities) > 1:
        rows = [
            row
            | {
                "verdict": row["outcome"],
                "applied_limit": applied_limit(
                    first[_SETUP(row)], by_line[None, *_SETUP(row)][0]["rating_sd"]
                ),
            }
            for row in rated
        ]
        yield panel(
            "All cities together",
            "The outcome also weighs each city, and more than ratings",
            rows,
            never_rated,
        )
    for rows in cities:
        city = names.cities[rows[0]["city"]]
        sd = next((row["share_sd"] for row in rows if row["share_sd"]), None)
        step = (
            f"One SD is {sd:.0f} percentage points {rows[0]['axis_label']}"
            if sd
            else "No model has an interval here"
        )
        unrated = never_rated + _unrated(names, rated, rows, city)
        yield panel(city, step, [row | {"reason": row["obstacle"]} for row in rows], unrated)


def _unrated(names: Names, setups: Sequence[Row], rated: Sequence[Row], where: str) -> list[str]:
    """Name the setups that have no line, so that nobody takes them for cleared."""
    have_lines = set(map(_SETUP, rated))
    unrated = [names.subject(row) for row in setups if _SETUP(row) not in have_lines]
    return [f"Not drawn, as there are no ratings in {where}: {listed(unrated, 6)}."] if unrated else []


def _panel(
    names: Names,
    by_line: dict[tuple[str | None, ...], list[Row]],
    span: Sequence[float],
    title: str,
    subtitle: str,
    rows: Sequence[Row],
    unrated: Sequence[str],
) -> Panel:
    rows, crowded_out = worst_setups(names, rows)
    tests = [by_line[row.get("city"), *_SETUP(row)] for row in rows]
    labels = {test["axis"]: tested_group(test) for line in tests for test in line}
    shapes = zip(labels.items(), cycle("os^vDP"), strict=False)
    key = {axis: Symbol(label, INK, shape, index > 0) for index, ((axis, label), shape) in enumerate(shapes)}
    lines = [
        ForestLine(
            names.subject(row),
            [
                (
                    replace(key[test["axis"]], color=_COLORS.get(row["verdict"], BLUE)),
                    test | {"reason": row["reason"]},
                )
                for test in line
            ],
            TERMS[row["verdict"]],
            row,
        )
        for row, line in zip(rows, tests, strict=True)
    ]
    draw = partial(_draw, lines, [-row["applied_limit"] for row in rows], span)
    note = f"Net of {names.words['controls']}. Lines are {names.words['level']} intervals."
    subject = {"city": rows[0].get("city")}
    return Panel(
        title,
        subtitle,
        subject,
        draw,
        forest_height(lines),
        list(key.values()),
        note,
        [*unrated, *crowded_out],
    )


def _draw(
    lines: Sequence[ForestLine], limits: Sequence[float], span: Sequence[float], axes: Axes
) -> list[Hotspot]:
    hotspots = forest(
        axes, lines, "Rating points per SD of the share", [*span, 1.6 * min(limits), -0.6 * min(limits)]
    )
    left, _ = axes.set_xlim(axes.get_xlim())
    edges = np.arange(len(lines) + 1) - 0.5
    axes.stairs(limits, edges, orientation="horizontal", baseline=left, fill=True, color=BLUSH, zorder=0)
    axes.vlines(limits, edges[:-1], edges[1:], VERMILION, "dashed", zorder=1)
    axes.set_title("Beyond the limit", loc="left", size=8, color=VERMILION, pad=3)
    return hotspots
