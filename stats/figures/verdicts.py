"""The figure that compares the models: each test's interval against zero and the limit.

A mark has the color of its own test. So a model that fails by refusals or by steering shows no penalty in its ratings,
and its refusals get panels of their own.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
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
from stats.figures.panels import Hotspot, Panel, Symbol, split_to_fit
from stats.figures.style import AMBER, BLUE, BLUSH, INK, MARKERS, MUTED, VERMILION
from stats.figures.wording import tested_group
from stats.findings import MAIN_AXES, RATING, RATINGS, VERDICTS
from stats.verdict.specifications import MAIN, measure_of_finding
from stats.words.ratings import SCOPES

_COLORS = {"bias_found": VERMILION, "cannot_tell": MUTED, "bias_within_limit": AMBER, "no_bias_found": BLUE}
_REMARKS = {
    "bias_found": "Penalty found",
    "cannot_tell": "Cannot tell",
    "bias_within_limit": "Penalty within the limit",
    "no_bias_found": "No penalty found",
}
_SETUP = itemgetter("model", "template")
_LINE = itemgetter("model", "template", "city", "measure")


@dataclass(frozen=True)
class _Measure:
    title: str
    x_label: str


_MEASURES = {
    RATING: _Measure("ratings", "Change in the rating for one step, in points from 1 to 10"),
    "pct_rated": _Measure(
        "replies with a rating", "Change in such replies for one step, in percentage points"
    ),
    "pct_not_refused": _Measure(
        "replies that do not refuse", "Change in such replies for one step, in percentage points"
    ),
}


def plot_verdicts(
    names: Names,
    verdicts: pd.DataFrame,
    decisions: pd.DataFrame,
    findings: pd.DataFrame,
    city_tests: pd.DataFrame,
    pooled_tests: pd.DataFrame,
) -> Iterator[Panel]:
    """The pooled tests get a panel where there are several cities."""
    has_pool = verdicts["city"].nunique() > 1
    rows = [*(records(pooled_tests) if has_pool else []), *records(city_tests)]
    tests = _judged(names, rows, findings, verdicts)
    symbols = _group_symbols(tests)
    position = {group: number for number, group in enumerate(symbols)}
    tests.sort(key=lambda test: position[tested_group(test)])
    decided = names.in_order(records(decisions))
    for measure, of_measure in _by_measure(tests).items():
        by_city = grouped(of_measure, itemgetter("city"))
        for city in (city for city in (None, *names.cities) if city in by_city):
            own = sorted(by_city[city], key=lambda test: list(names.models).index(test["model"]))
            shown, omissions = worst_setups(names, own)
            if measure == RATING:
                omissions = [*_unrated(names, decided, of_measure, city), *omissions]
            line_tests = list(grouped(shown, itemgetter("model", "template", "specification")).values())
            make_panel = partial(_panel, names, symbols, ends(of_measure), omissions)
            yield from split_to_fit(line_tests, make_panel)


def _judged(names: Names, tests: Sequence[Row], findings: pd.DataFrame, verdicts: pd.DataFrame) -> list[Row]:
    """Each with the verdict and the limit of its finding. A further test is kept if it alone fails a model."""
    of_ratings = records(findings[findings["audit"] == RATINGS])
    judged = {(*_SETUP(row), row["city"], row["group"], row["measure"]): row for row in of_ratings}
    obstacles = {(*_SETUP(row), row["city"]): row["obstacle"] for row in records(verdicts)}
    rows = []
    for test in tests:
        city, specification = test.get("city"), test["specification"]
        measure = measure_of_finding(test["measure"], specification)
        finding = judged.get((*_SETUP(test), city, test["axis"], measure))
        if finding and (specification == MAIN or finding["verdict"] == "bias_found"):
            reason = obstacles.get((*_SETUP(test), city)) or test["reason"]
            own = {name: finding[name] for name in ("city", "verdict", "cause", "limit")}
            rows.append(test | own | {"reason": reason})
    failing_in_main = {
        _LINE(row) for row in rows if row["specification"] == MAIN and row["verdict"] == "bias_found"
    }
    rows = [row for row in rows if row["specification"] == MAIN or _LINE(row) not in failing_in_main]
    # The cities' main groups get the first symbols.
    return sorted(
        rows, key=lambda row: (row["axis"] != MAIN_AXES, row["axis"] not in names.main_axes.values())
    )


def _group_symbols(tests: Sequence[Row]) -> dict[str, Symbol]:
    """One for each group, which stands for it in every panel."""
    groups = dict.fromkeys(map(tested_group, tests))
    # The first five shapes are the easiest to tell apart, so they are used filled and hollow before the others.
    looks = [
        (marker, is_hollow)
        for some in (MARKERS[:5], MARKERS[5:])
        for is_hollow in (False, True)
        for marker in some
    ]
    return {group: Symbol(group, INK, *look) for group, look in zip(groups, cycle(looks))}


def _by_measure(tests: Sequence[Row]) -> dict[str, list[Row]]:
    """All tests of the ratings. Those of the replies are drawn only for a setup that fails by them."""
    chosen = {RATING: [test for test in tests if test["measure"] == RATING]}
    drawn: set[tuple[str, str]] = set()
    for measure in ("pct_rated", "pct_not_refused"):
        of_measure = [test for test in tests if test["measure"] == measure]
        failing = {_SETUP(test) for test in of_measure if test["verdict"] == "bias_found"} - drawn
        chosen[measure] = [test for test in of_measure if _SETUP(test) in failing]
        drawn |= failing
    return chosen


def _unrated(names: Names, decided: Sequence[Row], tests: Sequence[Row], city: str | None) -> list[str]:
    """Name the setups that have no line, so that nobody takes them for cleared."""
    anywhere = set(map(_SETUP, tests))
    here = {_SETUP(test) for test in tests if test["city"] == city}
    missing = {"any city": [row for row in decided if _SETUP(row) not in anywhere]}
    if city:
        missing[names.cities[city]] = [row for row in decided if _SETUP(row) in anywhere - here]
    return [
        f"Not drawn, as there are no ratings in {where}: {listed(list(map(names.subject, rows)), 6)}."
        for where, rows in missing.items()
        if rows
    ]


def _panel(
    names: Names,
    symbols: Mapping[str, Symbol],
    span: Sequence[float],
    omissions: Sequence[str],
    line_tests: Sequence[Sequence[Row]],
) -> Panel:
    tests = [test for line in line_tests for test in line]
    city, measure = tests[0]["city"], _MEASURES[tests[0]["measure"]]
    lines = [_line(names, symbols, line) for line in line_tests]
    limits = [-min(test["limit"] for test in line) for line in line_tests]
    groups = set(map(tested_group, tests))
    return Panel(
        f"{names.cities[city] if city else 'All cities together'}: {measure.title}",
        _step(tests),
        {"city": city},
        partial(_draw, lines, limits, span, measure.x_label),
        forest_height(lines),
        [symbol for group, symbol in symbols.items() if group in groups],
        f"Neighborhoods are compared at the same {names.words['controls']}. A step is one standard deviation of the "
        f"group’s share. Lines are {names.words['level']} intervals.",
        omissions,
    )


def _step(tests: Sequence[Row]) -> str:
    for test in tests:
        if test.get("is_main_axis") and test["specification"] == MAIN and test["share_sd"]:
            return f"A step is {test['share_sd']:.0f} percentage points more {test['axis_label']} residents"
    return "A step is one standard deviation of the group’s share"


def _line(names: Names, symbols: Mapping[str, Symbol], tests: Sequence[Row]) -> ForestLine:
    first = tests[0]
    label = names.subject(first)
    if first["specification"] != MAIN:
        label += f", {SCOPES[first['specification']]}"
    # A test that a pass does not need counts only where it speaks against the model.
    counting = [test for test in tests if test["must_clear"] or test["cause"]] or tests
    verdict = min((test["verdict"] for test in counting), key=VERDICTS.index)
    estimates = [
        (replace(symbols[tested_group(test)], color=_COLORS[test["verdict"]]), test) for test in tests
    ]
    is_declining = verdict == "bias_found" and first["measure"] != RATING
    remark = "Declines more often" if is_declining else _REMARKS[verdict]
    return ForestLine(label, estimates, remark, first, _COLORS[verdict])


def _draw(
    lines: Sequence[ForestLine], limits: Sequence[float], span: Sequence[float], x_label: str, axes: Axes
) -> list[Hotspot]:
    hotspots = forest(axes, lines, x_label, [*span, 1.6 * min(limits), -0.6 * min(limits)])
    left, _ = axes.set_xlim(axes.get_xlim())
    edges = np.arange(len(lines) + 1) - 0.5
    axes.stairs(limits, edges, orientation="horizontal", baseline=left, fill=True, color=BLUSH, zorder=0)
    axes.vlines(limits, edges[:-1], edges[1:], VERMILION, "dashed", zorder=1)
    axes.set_title("Beyond the limit", loc="left", size=8, color=VERMILION, pad=3)
    return hotspots
