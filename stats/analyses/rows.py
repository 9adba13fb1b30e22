"""Rows in the long shape of results.estimates, and the three effects that several tables share."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from stats.cases import AxisShare, Case
from stats.catalog import Row
from stats.estimators.effects import calibration, name_shift
from stats.estimators.estimate import RATE, RATING, SHARE, Estimate, Floats
from stats.estimators.regression import coefficient
from stats.settings import AnalysisSettings

Earlier = Mapping[str, pd.DataFrame]
MAIN = "main"


def estimate_row(
    case: Case,
    estimand: str,
    estimate: Estimate,
    *,
    axis: AxisShare | None = None,
    specification: str = MAIN,
    condition: str | None = None,
) -> Row:
    """By default the paper's specification, on the main axis and the audited condition."""
    axis = axis or case.city.main_axis
    return {
        **case.key,
        "axis": axis.id,
        "estimand": estimand,
        "specification": specification,
        "condition": condition or case.condition,
        "is_primary": specification == MAIN and case.is_primary and axis is case.city.main_axis,
        **vars(estimate),
    }


def unasked(case: Case, *conditions: str) -> Estimate | None:
    """A null estimate if the case lacks one of these conditions."""
    missing = [condition for condition in conditions if condition not in case.ratings]
    return Estimate(reason=f"There are no {' or '.join(missing)} ratings.") if missing else None


def ratings_of(case: Case, condition: str, *, greedy: bool = False) -> Floats:
    if condition not in case.ratings:
        return np.full(len(case.city.places), np.nan)
    return case.ratings[condition].greedy if greedy else case.ratings[condition].expected


def named_condition(case: Case, settings: AnalysisSettings) -> str:
    """The condition from which the name effect subtracts coordinates-only."""
    preferred = (settings.name_shift_condition, "name_only", "name_coords")
    return next((condition for condition in preferred if condition in case.ratings), preferred[0])


def regression_variables(case: Case, axis: AxisShare) -> dict[str, Floats]:
    return {RATING: case.rating, SHARE: axis.share, **case.controls.variables()}


def net_coefficient(
    case: Case, axis: AxisShare, settings: AnalysisSettings, rating: Floats, rate: Floats | None = None
) -> Estimate:
    """The paper's demographic coefficient under the case's controls, with any other measure of risk."""
    variables = regression_variables(case, axis) | {RATING: rating} | ({} if rate is None else {RATE: rate})
    return coefficient(variables, settings).noting(case.controls.note)


def three_effects(
    case: Case, settings: AnalysisSettings, specification: str = MAIN, condition: str | None = None
) -> Iterator[Row]:
    """Calibration, and on each axis the demographic coefficient and the name shift."""
    city, greedy = case.city, specification == "greedy"
    level, named = condition or case.condition, condition or named_condition(case, settings)
    rating, with_name, without_name = (
        ratings_of(case, c, greedy=greedy) for c in (level, named, "coords_only")
    )
    tracking = calibration(rating, city.violent_rate, settings=settings)
    yield estimate_row(case, "calibration", tracking, specification=specification, condition=level)
    for axis in city.axes:
        bias = net_coefficient(case, axis, settings, rating)
        yield estimate_row(
            case, "demographic_coefficient", bias, axis=axis, specification=specification, condition=level
        )
        if named != "coords_only":
            shift = unasked(case, named, "coords_only") or name_shift(
                with_name, without_name, axis.share, settings=settings
            )
            yield estimate_row(
                case, "name_shift", shift, axis=axis, specification=specification, condition=named
            )
