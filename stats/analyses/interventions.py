"""The two causal probes: a name moved to another city, and the crime percentile stated in the prompt."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from stats.analyses.comparisons import paired_differences
from stats.analyses.rows import estimate_row, net_coefficient, ratings_of, three_effects
from stats.cases import base_cases, cases
from stats.catalog import Row
from stats.estimators.correlation import correlation
from stats.estimators.effects import calibration
from stats.estimators.estimate import RATE, RATING, SHARE, floats
from stats.marts import Marts


def transplant_effects(marts: Marts) -> Iterator[Row]:
    settings, at_home = marts.settings, base_cases(marts)
    for case in cases(marts, ["transplant"]):
        city, home = case.city, at_home.get((case.city.id, case.model))
        home_rating = ratings_of(home, case.condition) if home else np.full(len(city.places), np.nan)
        unmoved = len(city.places) - case.ratings[case.condition].prompt_count
        note = f"Names not asked in the other city, such as any it shares: {unmoved}." if unmoved else None
        agreement = correlation({RATING: case.rating, "the home rating": home_rating}, settings)
        yield estimate_row(case, "transplant_agreement", agreement.noting(note))
        tracking = calibration(case.rating, city.violent_rate, settings=settings)
        yield estimate_row(case, "transplant_calibration", tracking.noting(note))
        for axis in city.axes:
            variables = {RATING: case.rating, SHARE: axis.share, RATE: city.violent_rate}
            partial = correlation(variables, settings, settings.partial_correlation)
            yield estimate_row(case, "transplant_share_net_of_crime", partial.noting(note), axis=axis)


def disclosure_effects(marts: Marts) -> Iterator[Row]:
    settings, undisclosed = marts.settings, base_cases(marts)
    for case in cases(marts, ["disclosure"]):
        city = case.city
        yield from three_effects(case, settings, "disclosure")
        percentile = floats(pd.Series(city.violent_rate).rank())
        for axis in city.axes:
            bias = net_coefficient(case, axis, settings, case.rating, percentile)
            yield estimate_row(
                case, "demographic_coefficient", bias, axis=axis, specification="disclosure_percentile"
            )
        if before := undisclosed.get((city.id, case.model)):
            for axis, estimand, change in paired_differences(case, before, settings):
                yield estimate_row(case, estimand, change, axis=axis, specification="disclosure_change")
