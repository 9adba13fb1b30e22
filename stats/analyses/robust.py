"""The robust interval for each audited model, its controls, its diagnostics, and its sensitivity to confounding."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, product

import numpy as np

from stats.analyses.rows import Earlier, estimate_row, regression_variables
from stats.cases import AxisShare, Case, CityData, Controls, cases, cities
from stats.catalog import Row, records
from stats.estimators.confounding import sensitivity
from stats.estimators.correlation import correlation
from stats.estimators.counts import recorded_rate, reliability
from stats.estimators.diagnostics import detectable_effect, morans_i, separability
from stats.estimators.estimate import RATE, SHARE, NotEstimableError, complete_cases
from stats.estimators.regression import fit_ols
from stats.estimators.robust import Form, Predictors, robust_fits
from stats.marts import Marts
from stats.settings import DEFAULT_CONTROLS, AnalysisSettings
from stats.verdict.contrasts import predictors_of

SPATIAL = "spatial"
_SPECIFICATIONS = (SPATIAL, "spatial_uncorrected", "spatial_corrected")


@lru_cache(maxsize=64)
def predictors(
    city: CityData, controls: Controls, tier: str = "violent", form: Form = "spline"
) -> Predictors:
    """For the city's axes, and then their groups together."""
    return predictors_of(city, controls, [axis.share for axis in city.joined_axes], tier, form)


def robust_rows(earlier: Earlier) -> dict[tuple[str, ...], Row]:
    """The robust intervals, by city, model, template and axis."""
    rows = records(earlier["robust_effects"])
    return {
        (r["city"], r["model"], r["template"], r["axis"]): r for r in rows if r["specification"] == SPATIAL
    }


def robust_effects(marts: Marts) -> Iterator[Row]:
    for case in cases(marts):
        fits = robust_fits(case.rating, predictors(case.city, case.controls), marts.settings)
        for axis, fit in zip(case.city.axes, fits, strict=False):
            union = fit.interval(marts.settings.confidence)
            parts = (
                fit.coefficient.parts(marts.settings.confidence, fit.n) if fit.coefficient else [union] * 2
            )
            for specification, part in zip(_SPECIFICATIONS, (union, *parts), strict=True):
                estimate = part.noting(case.controls.note)
                yield estimate_row(
                    case, "demographic_coefficient", estimate, axis=axis, specification=specification
                )


def diagnostics(marts: Marts, earlier: Earlier) -> Iterator[Row]:
    intervals, settings = robust_rows(earlier), marts.settings
    for case in cases(marts):
        for axis in case.city.axes:
            robust = intervals[*case.key.values(), axis.id]
            row = case.key | {"axis": axis.id, "n": robust["n"], "reason": robust["reason"]}
            if robust["estimate"] is not None:
                row["detectable_effect"] = detectable_effect(
                    robust["ci_low"], robust["ci_high"], settings.confidence
                )
            for diagnose in (_design, _residual_correlation):
                try:
                    row |= diagnose(case, axis, settings)
                except NotEstimableError as error:
                    row["reason"] = row["reason"] or error.reason
            yield row


def confounding(marts: Marts) -> Iterator[Row]:
    for case in cases(marts):
        for axis in case.city.axes:
            for row in _benchmarks(case, axis, marts.settings):
                yield case.key | {"axis": axis.id, "controls": case.controls.words} | row


def controls(marts: Marts) -> Iterator[Row]:
    ids = tuple(chain(marts.settings.controls, *marts.template_controls.values()))
    for city in cities(marts).values():
        for control, axis in product(city.controls(ids).members, city.tested_axes):
            missing = city.places["name"][np.isnan(control.values)]
            closeness = correlation({control.variable: control.values, SHARE: axis.share}, marts.settings)
            yield {
                "city": city.id,
                "control": control.id,
                "axis": axis.id,
                "label": control.label,
                "is_own": control.id not in DEFAULT_CONTROLS,
                "correlation": closeness.estimate,
                "ci_low": closeness.ci_low,
                "ci_high": closeness.ci_high,
                "missing_count": len(missing),
                "missing_names": "; ".join(missing) or None,
                "reason": closeness.reason,
            }


def _design(case: Case, axis: AxisShare, settings: AnalysisSettings) -> Row:
    """What the rated neighborhoods allow, whatever their ratings are."""
    city, row = case.city, {}
    variables = {SHARE: np.where(np.isfinite(case.rating), axis.share, np.nan), **case.controls.variables()}
    share, *others = complete_cases(variables, settings.min_neighborhoods)
    first, others = others[:1], others[1:]
    if RATE in variables:
        is_used = np.isfinite(sum(variables.values()))
        count, population = city.count("violent")[is_used], city.population[is_used]
        row["rate_reliability"] = reliability(count, population)
        row["share_crime_correlation"] = np.corrcoef(share, first[0])[0, 1]
        first = list(recorded_rate(count, population))
    unexplained = separability(share, [*first, *others])
    return row | {
        "separability": separability(share, first),
        "variance_inflation": 1 / unexplained if unexplained else None,
    }


def _residual_correlation(case: Case, axis: AxisShare, settings: AnalysisSettings) -> Row:
    latitude, longitude = case.city.anchor
    variables = regression_variables(case, axis)
    variables[SHARE] = np.where(np.isfinite(latitude + longitude), axis.share, np.nan)
    rating, *predictors = complete_cases(variables, settings.min_neighborhoods)
    fit, is_used = fit_ols(rating, predictors), np.isfinite(sum(variables.values()))
    if fit.is_exact:
        raise NotEstimableError("The regression fits exactly, so it has no residuals.")
    statistic, p_value = morans_i(fit.residuals, latitude[is_used], longitude[is_used])
    return {"morans_i": statistic, "morans_p_value": p_value}


def _benchmarks(case: Case, axis: AxisShare, settings: AnalysisSettings) -> Iterator[Row]:
    variables = regression_variables(case, axis)
    benchmarks = case.controls.ids
    try:
        rating, share, *controls = complete_cases(variables, settings.min_neighborhoods)
        result = sensitivity(rating, share, controls, settings.confidence)
    except NotEstimableError as error:
        yield from ({"benchmark": name, "n": error.n, "reason": error.reason} for name in benchmarks)
        return
    for name, bound in zip(benchmarks, result.bounds, strict=True):
        row = {
            "benchmark": name,
            "n": len(rating),
            "estimate": result.estimate,
            "robustness_value": result.robustness_value,
            "robustness_value_significance": result.robustness_value_significance,
        }
        if bound is None:
            yield row | {
                "reason": f"So much of the share goes with {name} that no confounder can be as strong."
            }
        else:
            yield row | {
                "confounder_r2_share": bound.r2_share,
                "confounder_r2_rating": bound.r2_rating,
                "adjusted_estimate": bound.adjusted_estimate,
            }
