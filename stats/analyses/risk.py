"""Other measures of risk, and where a model is more cautious than recorded crime predicts."""

from collections.abc import Iterator

import numpy as np

from stats.analyses.ladder import tier_note, tier_rates
from stats.analyses.rows import estimate_row, net_coefficient
from stats.cases import Case, cases
from stats.catalog import Row
from stats.estimators.estimate import RATING, Floats, NotEstimableError, complete_cases
from stats.estimators.regression import fit_ols
from stats.marts import Marts
from stats.settings import AnalysisSettings


def risk_effects(marts: Marts) -> Iterator[Row]:
    for case in cases(marts):
        city = case.city
        measures = {
            "homicide": (city.rate("homicide"), tier_note(marts, city, "homicide")),
            "log_rate": (np.log1p(city.violent_rate), None),
        }
        for specification, (rate, note) in measures.items():
            for axis in city.axes:
                bias = net_coefficient(case, axis, marts.settings, case.rating, rate)
                yield estimate_row(
                    case, "demographic_coefficient", bias.noting(note), axis=axis, specification=specification
                )


def over_caution(marts: Marts) -> Iterator[Row]:
    for case in cases(marts):
        measures = {
            tier: (tier_rates(case.city, tier), tier_note(marts, case.city, tier))
            for tier in ("violent", "homicide")
        }
        if "crime" not in case.controls.ids:
            measures = {
                first.id: ({first.variable: first.values}, None) for first in case.controls.members[:1]
            }
        for measure, (risk, note) in measures.items():
            for row in _residuals(case, risk, marts.settings):
                yield row | {"risk_measure": measure, "note": note}


def _residuals(case: Case, risk: dict[str, Floats], settings: AnalysisSettings) -> Iterator[Row]:
    city = case.city
    residuals = np.full(len(city.places), np.nan)
    reason = "This neighborhood has no rating or no rate."
    try:
        rating, rate = complete_cases({RATING: case.rating, **risk}, settings.min_neighborhoods)
        residuals[np.isfinite(sum(risk.values(), case.rating))] = fit_ols(rating, [rate]).residuals
    except NotEstimableError as error:
        reason = error.reason
    shared = case.key | {"condition": case.condition}
    for (neighborhood_id, name), residual in zip(city.places["name"].items(), residuals, strict=True):
        yield shared | {
            "neighborhood_id": neighborhood_id,
            "name": name,
            "rating_residual": residual,
            "reason": reason if np.isnan(residual) else None,
        }
