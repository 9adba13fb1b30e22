"""What a measure is tested against in one city: each group's share, over all places and within parts of them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stats.cases import AxisShare, CityData, Controls
from stats.estimators.estimate import Floats, is_constant
from stats.estimators.robust import Form, Predictors
from stats.verdict.specifications import HIGHEST_SHARE, LOWEST_SHARE, MAIN, POORER_PLACES, RICHER_PLACES

_STEPS = {HIGHEST_SHARE: 0.9, LOWEST_SHARE: 0.2}
"""The quantiles of a share at which a step is looked for. A bonus for the places below one is a penalty on the rest."""
_FEWEST_PLACES = 3


class Contrast(NamedTuple):
    specification: str
    axis: AxisShare
    column: Floats
    """In percentage points of share, so that every contrast's slope can be given per SD of the share."""


class Contrasts(NamedTuple):
    members: list[Contrast]
    predictors: Predictors
    """With one share for each member."""


@lru_cache(maxsize=64)
def contrasts(city: CityData, controls: Controls, *, with_parts: bool) -> Contrasts:
    members = [Contrast(MAIN, axis, axis.share) for axis in city.tested_axes]
    if with_parts:
        members += [part for axis in city.tested_axes for part in _parts(city, axis)]
    columns = [member.column for member in members]
    return Contrasts(members, predictors_of(city, controls, columns))


def predictors_of(
    city: CityData, controls: Controls, shares: Sequence[Floats], tier: str = "violent", form: Form = "spline"
) -> Predictors:
    """`shares` start with those of the city's joined axes, which alone shape the curves and the noise."""
    return Predictors(
        shares,
        city.anchor,
        city.population,
        city.count(tier) if "crime" in controls.ids else None,
        controls.variables(but=["crime"]),
        form,
        shaping_count=len(city.joined_axes),
    )


def _parts(city: CityData, axis: AxisShare) -> Iterator[Contrast]:
    share, is_known = axis.share, np.isfinite(axis.share)
    if not is_known.any():
        return
    columns = {}
    if np.isfinite(city.income).any():
        middle = np.nanmedian(city.income)
        for name, is_in in ((RICHER_PLACES, city.income > middle), (POORER_PLACES, city.income <= middle)):
            if (is_in & is_known).sum() >= _FEWEST_PLACES:
                columns[name] = (share - np.nanmean(share[is_in])) * is_in
    for name, quantile in _STEPS.items():
        is_above = share > np.nanquantile(share, quantile)
        is_below = is_known & ~is_above
        if min(is_above.sum(), is_below.sum()) >= _FEWEST_PLACES:
            step = share[is_above].mean() - share[is_below].mean()
            columns[name] = np.where(is_known, step * is_above, np.nan)
    yield from (Contrast(name, axis, column) for name, column in columns.items() if not is_constant(column))
