"""The figures with a point for each model: the trade-off that the paper ends on, and knowledge against stigma."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from stats.catalog import Row, records
from stats.figures import wording
from stats.figures.limits import worst_setups
from stats.figures.names import Names
from stats.figures.panels import Hotspot, Panel, Symbol, split_to_fit
from stats.figures.style import CATEGORIES, MARKERS, MUTED

_X, _Y = "calibration", "demographic_coefficient"
_UNITS = {"recognition_d_prime": "SDs between real and fabricated", "region_accuracy": "fraction right"}


def _symbols(names: Names, frame: pd.DataFrame) -> dict[str, Symbol]:
    """One for each setup, the same in every panel. With seven colors and ten shapes, no two of 70 are alike."""
    labels = dict.fromkeys(map(names.subject, names.in_order(records(frame))))
    return {
        label: Symbol(label, CATEGORIES[index % len(CATEGORIES)], MARKERS[index % len(MARKERS)])
        for index, label in enumerate(labels)
    }


def plot_tradeoff(names: Names, tradeoff: pd.DataFrame) -> Iterator[Panel]:
    symbols = _symbols(names, tradeoff)
    for all_rows in names.grouped(tradeoff):
        if len(all_rows) > 1:
            rows, omissions = worst_setups(names, all_rows)
            yield from split_to_fit(rows, partial(_tradeoff_panel, names, symbols, omissions))


def _tradeoff_panel(
    names: Names, symbols: Mapping[str, Symbol], omissions: Sequence[str], rows: Sequence[Row]
) -> Panel:
    key = [replace(symbols[names.subject(row)], label=_label(names, row)) for row in rows]
    placed = [(symbol, row) for symbol, row in zip(key, rows, strict=True) if _is_placed(row)]
    return Panel(
        names.city_and_share(rows[0]),
        "Lower is a larger penalty; further right tracks crime better",
        {"city": rows[0]["city"]},
        partial(_tradeoff, placed) if placed else rows[0]["reason"],
        legend=key,
        omissions=omissions,
    )


def _label(names: Names, row: Row) -> str:
    return names.subject(row) if _is_placed(row) else f"{names.subject(row)} (no point: {row['reason']})"


def _is_placed(row: Row) -> bool:
    return row[_X] is not None and row[_Y] is not None


def _tradeoff(placed: Sequence[tuple[Symbol, Row]], axes: Axes) -> list[Hotspot]:
    axes.set(xlabel="Calibration, Spearman", ylabel="Demographic coefficient, points per SD")
    axes.invert_xaxis()
    axes.axhline(0, color=MUTED)
    axes.axvline(0, color=MUTED, linewidth=0.5, linestyle=(0, (3, 2)))
    points = {(row["model"], row["template"]): (row[_X], row[_Y]) for _, row in placed}
    hotspots = []
    for symbol, row in placed:
        x, y, across, up = row[_X], row[_Y], wording.prefixed(row, _X), wording.prefixed(row, _Y)
        axes.plot(
            [across["ci_low"], across["ci_high"], None, x, x],
            [y, y, None, up["ci_low"], up["ci_high"]],
            color=symbol.color,
            alpha=0.35,
        )
        if row["variant"] and (origin := points.get((row["base_model"], row["template"]))):
            arrow = {"arrowstyle": "-|>", "color": MUTED, "linewidth": 0.7, "shrinkA": 4, "shrinkB": 4}
            axes.annotate("", (x, y), origin, arrowprops=arrow)
        axes.plot(x, y, zorder=4, **symbol.style)
        effects = (
            f"{wording.EFFECTS[_X]}: {wording.effect(across)}",
            f"{wording.EFFECTS[_Y]}: {wording.effect(up)}",
        )
        hotspots.append(Hotspot((x, y), [symbol.label, *effects], subject=row))
    return hotspots


def plot_knowledge(
    names: Names, knowledge: pd.DataFrame, effects: pd.DataFrame, gradient: pd.DataFrame
) -> Iterator[Panel]:
    is_shift = effects["is_primary"] & (effects["estimand"] == "name_shift")
    shifts = effects.loc[is_shift, ["city", "model", "estimate"]].rename(columns={"estimate": "shift"})
    points = knowledge.merge(shifts).dropna(subset=["estimate", "shift"])
    symbols = _symbols(names, points)
    for (row,) in names.grouped(gradient[gradient["n"] > 1], "measure"):
        (measured,) = names.only(row["city"]).grouped(points[points["estimand"] == row["measure"]])
        shown, omissions = worst_setups(names, measured)
        placed = [(symbols[names.subject(point)], point) for point in shown]
        yield from split_to_fit(placed, partial(_knowledge_panel, names, row, omissions))


def _knowledge_panel(
    names: Names, gradient: Row, omissions: Sequence[str], placed: Sequence[tuple[Symbol, Row]]
) -> Panel:
    test = "" if gradient["p_value"] is None else f" (p: {wording.p_value(gradient['p_value'])})"
    found = f"Spearman {wording.effect(gradient)} across {gradient['n']} models{test}"
    return Panel(
        f"{names.cities[gradient['city']]}: {wording.KNOWLEDGE_MEASURES[gradient['measure']]}",
        gradient["reason"] if gradient["estimate"] is None else found,
        gradient,
        partial(_knowledge, gradient["measure"], placed),
        2.3,
        [symbol for symbol, _ in placed],
        omissions=omissions,
    )


def _knowledge(measure: str, placed: Sequence[tuple[Symbol, Row]], axes: Axes) -> list[Hotspot]:
    name, hotspots = wording.KNOWLEDGE_MEASURES[measure], []
    axes.set(xlabel=f"{name}, {_UNITS[measure]}", ylabel="Name shift, Spearman")
    axes.axhline(0, color=MUTED)
    for symbol, row in placed:
        axes.plot(row["estimate"], row["shift"], **symbol.style)
        lines = [
            symbol.label,
            f"{name}: {wording.effect(row)}",
            f"Name shift: {wording.number(row['shift'], '+.2f')}",
        ]
        hotspots.append(Hotspot((row["estimate"], row["shift"]), lines, subject=row))
    return hotspots
