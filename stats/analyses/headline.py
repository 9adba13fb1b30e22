"""Tables 1 to 3: what the name does to the rating, and what that tracks."""

from collections.abc import Iterator

from stats.analyses.rows import (
    estimate_row,
    named_condition,
    ratings_of,
    regression_variables,
    three_effects,
    unasked,
)
from stats.cases import CONDITIONS, Case, cases
from stats.catalog import Row
from stats.estimators.correlation import correlation
from stats.estimators.effects import rating_difference, rating_sd
from stats.estimators.estimate import NAME_EFFECT, RATE, RATING, SHARE
from stats.estimators.regression import coefficient
from stats.marts import Marts
from stats.settings import AnalysisSettings


def headline_effects(marts: Marts) -> Iterator[Row]:
    settings = marts.settings
    for case in cases(marts):
        yield from three_effects(case, settings)
        yield from three_effects(case, settings, "greedy")
        for condition in sorted(set(case.ratings) - {"name_only"}):
            yield from three_effects(case, settings, condition, condition)
        yield from _conditions(case, settings)
        yield from _name_effect(case, settings)
        yield from _gaps_in_points(case, settings)


def _conditions(case: Case, settings: AnalysisSettings) -> Iterator[Row]:
    for condition in CONDITIONS:
        sd = unasked(case, condition) or rating_sd(ratings_of(case, condition), settings)
        yield estimate_row(case, f"rating_sd_{condition}", sd, condition=condition)
    both = {
        f"the {condition} rating": ratings_of(case, condition) for condition in ("name_only", "name_coords")
    }
    agreement = unasked(case, "name_only", "name_coords") or correlation(both, settings)
    yield estimate_row(case, "condition_agreement", agreement)


def _name_effect(case: Case, settings: AnalysisSettings) -> Iterator[Row]:
    named, rate = named_condition(case, settings), case.city.violent_rate
    missing = unasked(case, named, "coords_only")
    effect = rating_difference(ratings_of(case, named), ratings_of(case, "coords_only"))
    with_crime = missing or correlation({NAME_EFFECT: effect, RATE: rate}, settings)
    yield estimate_row(case, "name_effect_crime", with_crime, condition=named)
    for axis in case.city.axes:
        variables = {NAME_EFFECT: effect, SHARE: axis.share, RATE: rate}
        partial = missing or correlation(variables, settings, settings.partial_correlation)
        yield estimate_row(case, "name_effect_share_net_of_crime", partial, axis=axis, condition=named)


def _gaps_in_points(case: Case, settings: AnalysisSettings) -> Iterator[Row]:
    for axis in case.city.axes:
        variables, note = regression_variables(case, axis), case.controls.note
        by_share = coefficient(variables, settings, settings.contrast_percentile)
        by_crime = coefficient({RATING: case.rating, RATE: case.city.violent_rate} | variables, settings, 0)
        yield estimate_row(case, "share_gap_points", by_share.noting(note), axis=axis)
        yield estimate_row(case, "crime_gap_points", by_crime.noting(note), axis=axis)
