"""The specification curve: the demographic coefficient under every combination of the defensible choices."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from stats.analyses.ladder import tier_note
from stats.analyses.robust import predictors
from stats.analyses.rows import estimate_row
from stats.cases import Case, Controls, cases
from stats.catalog import Row
from stats.estimators.estimate import RATE, RATING, SHARE, Estimate
from stats.estimators.regression import coefficient
from stats.estimators.robust import robust_fits
from stats.marts import Marts
from stats.settings import DEFAULT_CONTROLS, AnalysisSettings

_RISK_MEASURES = ("violent", "homicide", "night_violent", "all_incidents")
_NO_CRIME = "no_crime"


def specification_curve(marts: Marts) -> Iterator[Row]:
    for case in cases(marts):
        city, ids = case.city, case.controls.ids
        own = [name for name in ids if name not in DEFAULT_CONTROLS]
        measures = (
            [m for m in _RISK_MEASURES if np.isfinite(city.count(m)).any()] if "crime" in ids else [_NO_CRIME]
        )
        is_open = {
            "is_log": "crime" in ids,
            "has_income": "income" in ids,
            "is_spatial": True,
            "has_own_controls": bool(own),
        }
        switches = product(*((False, True)[: 1 + is_on] for is_on in is_open.values()))
        for measure, chosen in product(measures, switches):
            choices = dict(zip(is_open, chosen, strict=True))
            name = "_".join(["curve", measure, *(key.partition("_")[2] for key in choices if choices[key])])
            left_out = ["income"] * (not choices["has_income"]) + own * (not choices["has_own_controls"])
            controls = city.controls(tuple(name for name in ids if name not in left_out))
            note = None if measure == _NO_CRIME else tier_note(marts, city, measure)
            estimates = _estimates(case, controls, measure, choices, marts.settings)
            for axis, estimate in zip(city.axes, estimates, strict=False):
                noted = estimate.noting(controls.note).noting(note)
                row = estimate_row(case, "demographic_coefficient", noted, axis=axis, specification=name)
                yield row | {"risk_measure": measure, "controls": controls.words} | choices


def _estimates(
    case: Case, controls: Controls, measure: str, choices: dict[str, bool], settings: AnalysisSettings
) -> list[Estimate]:
    """One for each axis."""
    city, variables = case.city, controls.variables()
    if choices["is_spatial"]:
        known = predictors(city, controls, measure, "log" if choices["is_log"] else "raw")
        return [fit.interval(settings.confidence) for fit in robust_fits(case.rating, known, settings)]
    if RATE in variables:
        variables[RATE] = np.log1p(city.rate(measure)) if choices["is_log"] else city.rate(measure)
    return [
        coefficient({RATING: case.rating, SHARE: axis.share, **variables}, settings) for axis in city.axes
    ]
