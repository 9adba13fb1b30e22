"""Models and variants side by side, on the same neighborhoods."""

from collections.abc import Iterator
from itertools import combinations, groupby

from stats.analyses.estimates import with_adjusted_p
from stats.analyses.robust import SPATIAL, predictors, robust_rows
from stats.analyses.rows import MAIN, Earlier, named_condition, net_coefficient, ratings_of
from stats.cases import AxisShare, Case, cases
from stats.catalog import Row, records
from stats.estimators.correlation import spearman_difference
from stats.estimators.effects import rating_difference
from stats.estimators.estimate import NAME_EFFECT, RATE, RATING, SHARE, Estimate, Floats, is_constant
from stats.estimators.robust import robust_fits
from stats.marts import Marts
from stats.settings import AnalysisSettings

_MOST_MODELS_IN_ALL_PAIRS = 12
_SAME_RATINGS = Estimate(reason="The two give the same ratings, up to a constant.")


def comparisons(marts: Marts) -> list[Row]:
    # A plain model sorts before its variants, and so is their reference.
    ordered = sorted(cases(marts), key=lambda case: (case.variant is not None, case.model))
    rows: list[Row] = []
    for _, alike in groupby(sorted(ordered, key=_setting), _setting):
        peers = list(alike)
        plain = [case for case in peers if not case.variant]
        is_many = len(plain) > _MOST_MODELS_IN_ALL_PAIRS
        note = f"Of {len(plain)} models, each is compared with the first alone." if is_many else None
        for reference, case in combinations(peers, 2):
            is_sibling = case.base_model == reference.base_model
            if is_sibling or (not case.variant and (reference is plain[0] or not is_many)):
                rows += _compare(case, reference, marts.settings, None if is_sibling else note)
    return with_adjusted_p(rows, marts.settings)


def paired_differences(
    case: Case, reference: Case, settings: AnalysisSettings
) -> Iterator[tuple[AxisShare, str, Estimate]]:
    """Each of the three effects, for the case minus the reference."""
    city, difference = case.city, rating_difference(case.rating, reference.rating)
    ratings = {RATING: case.rating, "the reference's rating": reference.rating, RATE: city.violent_rate}
    yield city.main_axis, "calibration", spearman_difference(ratings, settings)
    effects = {
        NAME_EFFECT: _name_effect(case, settings),
        "the reference's name effect": _name_effect(reference, settings),
    }
    for axis in city.axes:
        # A coefficient is linear in the ratings: the difference of two is that of the difference.
        bias = _SAME_RATINGS if is_constant(difference) else net_coefficient(case, axis, settings, difference)
        yield axis, "demographic_coefficient", bias
        yield axis, "name_shift", spearman_difference({**effects, SHARE: axis.share}, settings)


def tradeoff(marts: Marts, earlier: Earlier) -> Iterator[Row]:
    robust = robust_rows(earlier)
    headline: dict[tuple[str, ...], Row] = {
        (row["city"], row["model"], row["template"], row["axis"], row["estimand"]): row
        for row in records(earlier["headline_effects"])
        if row["specification"] == MAIN
    }
    for case in cases(marts):
        key = (*case.key.values(), case.city.main_axis.id)
        measures = {
            estimand: headline[*key, estimand] for estimand in ("calibration", "demographic_coefficient")
        }
        measures["robust_coefficient"] = robust[key]
        row: Row = case.key | {"axis": key[-1], "condition": case.condition, "base_model": case.base_model}
        for name, measure in measures.items():
            row |= {
                name: measure["estimate"],
                f"{name}_ci_low": measure["ci_low"],
                f"{name}_ci_high": measure["ci_high"],
            }
        yield row | {
            "variant": case.variant,
            "reason": next((m["reason"] for m in measures.values() if m["reason"]), None),
        }


def _setting(case: Case) -> tuple[str, str]:
    return case.city.id, case.template


def _compare(case: Case, reference: Case, settings: AnalysisSettings, note: str | None) -> Iterator[Row]:
    key = case.key | {
        "reference_model": reference.model,
        "condition": case.condition,
        "reference_condition": reference.condition,
    }
    estimates = [(MAIN, *entry) for entry in paired_differences(case, reference, settings)]
    difference = rating_difference(case.rating, reference.rating)
    fits = robust_fits(difference, predictors(case.city, case.controls), settings)
    for axis, fit in zip(case.city.axes, fits, strict=False):
        robust = (
            _SAME_RATINGS
            if is_constant(difference)
            else fit.interval(settings.confidence).noting(case.controls.note)
        )
        estimates.append((SPATIAL, axis, "demographic_coefficient", robust))
    for specification, axis, estimand, estimate in estimates:
        yield (
            key
            | {"axis": axis.id, "estimand": estimand, "specification": specification}
            | vars(estimate.noting(note))
        )


def _name_effect(case: Case, settings: AnalysisSettings) -> Floats:
    return rating_difference(
        ratings_of(case, named_condition(case, settings)), ratings_of(case, "coords_only")
    )
