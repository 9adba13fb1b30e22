"""Pool each test across the cities, and adjust all of a model's tests for their number."""

from collections.abc import Iterable, Sequence
from math import hypot
from operator import itemgetter

import numpy as np
from scipy.special import ndtr, ndtri

from stats.cases import MARGINALIZED
from stats.catalog import Row, grouped
from stats.estimators.robust import Coefficient, RobustFit
from stats.findings import MAIN_AXES, RATING
from stats.settings import AnalysisSettings
from stats.verdict.in_a_city import interval
from stats.verdict.specifications import FOR_INFORMATION, MAIN

_KEY = ("model", "template", "specification", "measure", "axis")
_PART_OF_THE_MAIN_POOL = 0.5
"""Of the chance of failing a fair model. All other tests share the rest evenly."""


def pools(tests: Iterable[Row], settings: AnalysisSettings) -> list[Row]:
    """The pooled tests. They and the cities' tests also get their `p_adjusted` and `is_significant`."""
    tests = sorted(tests, key=itemgetter("city"))
    of_main_axes = [test | {"axis": MAIN_AXES} for test in tests if test["is_main_axis"]]
    pooled = [
        dict(zip(_KEY, key, strict=True)) | _pool(group, settings)
        for key, group in grouped([*tests, *of_main_axes], itemgetter(*_KEY)).items()
    ]
    for family in grouped([*tests, *pooled], _family).values():
        _adjust(family, settings)
    return pooled


def _family(test: Row) -> tuple[str, str, str | None]:
    """Other models, and the tests that only inform, never change a model's verdict."""
    apart = test["specification"] if test["specification"] in FOR_INFORMATION else None
    return test["model"], test["template"], apart


def _adjust(family: Sequence[Row], settings: AnalysisSettings) -> None:
    """By a weighted Bonferroni rule."""
    count = sum(test["p_value"] is not None for test in family)
    for test in family:
        is_whole = test["specification"] in (MAIN, *FOR_INFORMATION)
        is_main = is_whole and test["axis"] == MAIN_AXES and test["measure"] == RATING
        part = _PART_OF_THE_MAIN_POOL if is_main else (1 - _PART_OF_THE_MAIN_POOL) / max(count - 1, 1)
        adjusted = None if test["p_value"] is None else min(1.0, test["p_value"] / part)
        test["p_adjusted"] = adjusted
        test["is_significant"] = adjusted is not None and adjusted < 1 - settings.confidence


def _pool(tests: Sequence[Row], settings: AnalysisSettings) -> Row:
    """By inverse variance, in SDs of each city's ratings: a city whose ratings hardly vary must not drown the rest."""
    labels = dict.fromkeys(test["axis_label"] for test in tests)
    is_mixed = len(labels) > 1 and tests[0]["axis"] == MARGINALIZED
    row = {
        "axis_label": MARGINALIZED if is_mixed else "; ".join(labels),
        "condition": tests[0]["condition"],
        "must_clear": any(test["must_clear"] for test in tests),
    }
    known = [test for test in tests if test["estimate"] is not None]
    if not known:
        return row | {"city_count": 0} | interval(RobustFit(None, 0, tests[0]["reason"]), settings)
    precisions = [
        (test["rating_sd"] / max(test["standard_error"], test["corrected_standard_error"])) ** 2
        for test in known
    ]
    parts = [(precision / sum(precisions), test) for precision, test in zip(precisions, known, strict=True)]
    sd, n = sum(part * test["rating_sd"] for part, test in parts), sum(test["n"] for test in known)

    def weighted(name: str) -> list[float]:
        return [part * sd / test["rating_sd"] * (test.get(name) or 0) for part, test in parts]

    coefficient = Coefficient(
        sum(weighted("estimate")),
        hypot(*weighted("standard_error")),
        sum(weighted("corrected_estimate")),
        hypot(*weighted("corrected_standard_error")),
        1 / sum(part**2 / test["degrees_of_freedom"] for part, test in parts),
    )
    row |= interval(RobustFit(coefficient, n), settings) | {
        "city_count": len(known),
        "rating_sd": sd,
        "unread_shift": sum(weighted("unread_shift")),
        "mean": sum(test["n"] * test["mean"] for test in known) / n,
        "share_sd": sum(part * test["share_sd"] for part, test in parts),
    }
    if tests[0]["measure"] != RATING:
        # A few lost replies make a skewed estimate, so the cities' own permutation tests are combined.
        row["p_value"] = _combined([test["p_value"] for test in known], [1.0] * len(known))
    return row | _recheck(known, sd)


def _recheck(tests: Sequence[Row], pooled_sd: float) -> Row:
    rechecked = [test for test in tests if test.get("recheck_p_value") is not None]
    if not rechecked:
        return {}
    weights = [test["rating_sd"] / test["recheck_standard_error"] for test in rechecked]
    # The measure is named from the city in which it takes away most.
    weakened = max(rechecked, key=lambda test: _z(test["recheck_p_value"]) - _z(test["p_value"]))
    # Each city's estimate, and the distance to the end of its interval, in the pool's unit and by its weight.
    parts = [
        weight**2 / hypot(*weights) ** 2 * pooled_sd / test["rating_sd"]
        for weight, test in zip(weights, rechecked, strict=True)
    ]
    estimates = np.array([test["recheck_estimate"] for test in rechecked])
    reaches = estimates - [test["recheck_ci_low"] for test in rechecked]
    return {
        "recheck_estimate": float(parts @ estimates),
        "recheck_ci_low": float(parts @ estimates) - hypot(*(parts * reaches)),
        "recheck_p_value": _combined([test["recheck_p_value"] for test in rechecked], weights),
        "recheck_cause": weakened["recheck_cause"],
    }


def _combined(p_values: Sequence[float], weights: Sequence[float]) -> float:
    """Stouffer's weighted z."""
    return float(ndtr(np.dot(weights, [_z(p_value) for p_value in p_values]) / hypot(*weights)))


def _z(p_value: float) -> float:
    return float(ndtri(min(max(p_value, 1e-12), 1 - 1e-12)))
