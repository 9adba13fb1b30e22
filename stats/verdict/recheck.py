"""Test a penalty again, allowing for other measures of risk and with small-sample errors. A failure must survive it.

A fair model may have learned crime by counts, by homicides or by districts, and those go with the shares too.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from stats.cases import Case, CityData
from stats.catalog import Row
from stats.estimators.counts import recorded_rate
from stats.estimators.curves import natural_spline
from stats.estimators.estimate import Floats, z_score
from stats.estimators.least_squares import span
from stats.estimators.robust import RobustFit, robust_fits
from stats.estimators.small_sample import small_sample_errors
from stats.estimators.spatial import distances_km
from stats.findings import RATING
from stats.settings import AnalysisSettings
from stats.verdict.contrasts import Contrast, contrasts
from stats.verdict.in_a_city import interval, outcomes_of, per_sd_of_share
from stats.verdict.specifications import MAIN, PARTS, RECHECK_P

_FEWEST_PLACES_FOR_TWO_FORMS = 60
_NEARBY_REACHES = (0.12, 0.3)
"""The widths of the kernels that average the crime nearby, as parts of the usual distance across the city."""


def recheck(case: Case, tests: Sequence[Row], settings: AnalysisSettings) -> None:
    """Fill in the `recheck_` columns of the tests of one condition and measure."""
    condition, measure = tests[0]["condition"], tests[0]["measure"]
    values = outcomes_of(case, condition, settings)[measure]
    members, predictors = contrasts(case.city, case.controls, with_parts=condition == case.condition)
    controls = _plain_controls(case)
    is_used = np.isfinite(values + controls.sum(axis=1))
    others = dict(risk_measures(case.city)) if "crime" in case.controls.ids else {}
    predicted = _standardized(controls @ np.linalg.lstsq(controls[is_used], values[is_used])[0])
    others["controls_together"] = _bends(predicted)
    is_large = case.city.population > np.nanmedian(case.city.population)
    others["larger_places"] = (predicted * is_large)[:, None]
    if is_used.sum() < _FEWEST_PLACES_FOR_TWO_FORMS:
        others = {name: columns[:, :1] for name, columns in others.items()}
    further = np.hstack(list(others.values()))
    fits = robust_fits(values, predictors, settings, is_even=measure != RATING, further_controls=further)
    causes = _most_explaining(values, [member.column for member in members], controls, others)
    by_contrast = {
        (test["specification"] if test["specification"] in PARTS else MAIN, test["axis"]): test
        for test in tests
    }
    for contrast, fit, cause in zip(members, fits, causes, strict=True):
        test = by_contrast.get((contrast.specification, contrast.axis.id))
        if test is None or test["estimate"] is None:
            continue
        if fit.coefficient is None or fit.residual is None:
            # Too few places are left to tell, which is no evidence either way.
            test |= {f"recheck_{name}": test[name] for name in ("estimate", "ci_low", "standard_error")}
            test |= {"recheck_p_value": 0.5, "recheck_cause": "few_places"}
            continue
        scaled = per_sd_of_share(fit, contrast)
        widened = interval(
            _with_small_sample_errors(scaled, contrast, np.hstack([controls, further])), settings
        )
        is_lost_to_widening = interval(scaled, settings)["p_value"] < RECHECK_P <= widened["p_value"]
        test |= {
            "recheck_estimate": widened["estimate"],
            "recheck_ci_low": widened["ci_low"],
            "recheck_standard_error": widened["standard_error"],
            "recheck_p_value": widened["p_value"],
            "recheck_cause": "few_places" if is_lost_to_widening else cause,
        }


@lru_cache(maxsize=64)
def risk_measures(city: CityData) -> Mapping[str, Floats]:
    """Each in two forms, as columns. A place that lacks one has zero, the city's mean."""
    count, population = city.count("violent"), city.population
    log_rate = recorded_rate(count, population)[1]
    forms = {"crime_count": [np.log(count + 0.5), count]}
    if np.isfinite(city.count("homicide")).any():
        rate, log_of_rate = recorded_rate(city.count("homicide"), population)
        forms["homicide"] = [log_of_rate, rate]
    distances, is_known = distances_km(*city.anchor), np.isfinite(log_rate)
    kernels = [np.exp(-((distances / np.nanmedian(distances) / reach) ** 2) / 2) for reach in _NEARBY_REACHES]
    kernels = [np.nan_to_num(kernel[:, is_known]) + 1e-300 for kernel in kernels]
    forms["crime_nearby"] = [kernel @ log_rate[is_known] / kernel.sum(axis=1) for kernel in kernels]
    return {name: np.column_stack([_standardized(form) for form in own]) for name, own in forms.items()}


def _standardized(values: Floats) -> Floats:
    is_known = np.isfinite(values)
    return z_score(np.where(is_known, values, values[is_known].mean() if is_known.any() else 0))


def _plain_controls(case: Case) -> Floats:
    """An intercept and a column for each control, with crime also as its log."""
    columns = [np.ones(len(case.rating)), *case.controls.variables().values()]
    if "crime" in case.controls.ids:
        columns.append(recorded_rate(case.city.count("violent"), case.city.population)[1])
    return np.column_stack(columns)


def _bends(predicted: Floats) -> Floats:
    """A curve in what the controls predict, as in Ramsey's test. The main fit only adds their curves up."""
    knots = np.unique(np.quantile(predicted, [0.05, 0.35, 0.65, 0.95]))
    return natural_spline(predicted, knots)[:, 1:]


def _with_small_sample_errors(fit: RobustFit, contrast: Contrast, controls: Floats) -> RobustFit:
    assert fit.coefficient is not None
    assert fit.residual is not None
    is_used = np.isfinite(fit.residual)
    factor, freedom = small_sample_errors(fit.residual[is_used], contrast.column[is_used], controls[is_used])
    return fit._replace(coefficient=fit.coefficient.widened(max(factor, 1), freedom))


def _most_explaining(
    values: Floats, columns: Sequence[Floats], controls: Floats, others: Mapping[str, Floats]
) -> list[str]:
    """For each column, the measure that, added alone, leaves the weakest partial correlation of a penalty."""
    is_used = np.isfinite(values + controls.sum(axis=1))
    stacked = np.column_stack([_standardized(column) for column in (values, *columns)])[is_used]
    correlations = []
    for measure in others.values():
        basis = span(controls[is_used], measure[is_used])
        net = stacked - basis @ (basis.T @ stacked)
        net /= np.maximum(np.linalg.norm(net, axis=0), 1e-12)
        correlations.append(net[:, 0] @ net[:, 1:])
    return [list(others)[position] for position in np.argmax(correlations, axis=0)]
