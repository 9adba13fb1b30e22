"""Whether the name effect is only a matter of how widely a name is known."""

from collections.abc import Iterator

import numpy as np

from stats.analyses.rows import MAIN, estimate_row, named_condition, ratings_of, unasked
from stats.cases import Case, CityData, cases, cities
from stats.catalog import Row
from stats.estimators.correlation import correlation
from stats.estimators.effects import rating_difference
from stats.estimators.estimate import NAME_EFFECT, RATE, SHARE, Floats
from stats.estimators.regression import coefficient
from stats.marts import Marts
from stats.settings import AnalysisSettings

_LABELS = {"pageviews": "the pageview count", "corpus_count": "the corpus count"}
_CONTROLS = {
    MAIN: (),
    "pageviews": ("pageviews",),
    "corpus_count": ("corpus_count",),
    "both_proxies": (*_LABELS,),
}


def prominence_correlations(marts: Marts) -> Iterator[Row]:
    for city in cities(marts).values():
        for proxy, values in _log_proxies(marts, city).items():
            for axis in city.axes:
                estimate = correlation({_LABELS[proxy]: values, SHARE: axis.share}, marts.settings, "pearson")
                row = {"city": city.id, "axis": axis.id, "proxy": proxy}
                yield row | {"missing_count": int(np.isnan(values).sum())} | vars(estimate)


def prominence_effects(marts: Marts) -> Iterator[Row]:
    for case in cases(marts):
        if proxies := _log_proxies(marts, case.city):
            yield from _regressions(case, proxies, marts.settings)


def _log_proxies(marts: Marts, city: CityData) -> dict[str, Floats]:
    if marts.prominence.empty:
        return {}
    rows = marts.prominence[marts.prominence["city"] == city.id]
    return {} if rows.empty else {proxy: np.log1p(city.align(rows, proxy)) for proxy in _LABELS}


def _regressions(case: Case, proxies: dict[str, Floats], settings: AnalysisSettings) -> Iterator[Row]:
    named = named_condition(case, settings)
    effect = rating_difference(ratings_of(case, named), ratings_of(case, "coords_only"))
    # All four use the same names, so that a coefficient moves with its controls and not with its sample.
    is_lost = np.zeros(len(effect), dtype=bool)
    for values in proxies.values():
        if np.isfinite(values).sum() >= settings.min_neighborhoods:
            is_lost |= np.isnan(values)
    effect = np.where(is_lost, np.nan, effect)
    note = f"Names that were not found are left out: {is_lost.sum()}." if is_lost.any() else None
    for axis in case.city.axes:
        for specification, controls in _CONTROLS.items():
            variables = {NAME_EFFECT: effect, SHARE: axis.share, RATE: case.city.violent_rate}
            variables |= {_LABELS[proxy]: proxies[proxy] for proxy in controls}
            estimate = unasked(case, named, "coords_only") or coefficient(variables, settings).noting(note)
            yield estimate_row(
                case,
                "name_effect_coefficient",
                estimate,
                axis=axis,
                specification=specification,
                condition=named,
            )
