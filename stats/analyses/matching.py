"""Pairs matched on the controls, under each setting: who is paired, how well, and how the models rate them."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stats.analyses.rows import MAIN, Earlier, estimate_row, ratings_of, unasked
from stats.cases import AxisShare, CityData, Control, cases, cities, control_ids
from stats.catalog import Row
from stats.estimators import matching
from stats.estimators.estimate import MOST_NEIGHBORHOODS, Estimate, listed
from stats.marts import Marts
from stats.settings import DEFAULT_CONTROLS

_WITH_INCOME, _ALL_CONTROLS = "crime_and_income", "all_controls"
_SETTINGS: dict[str, tuple[float, float | None]] = {
    # Table A3: how far each threshold moves towards the other, and the caliper if not the study's.
    MAIN: (0, None),
    "loose_groups": (5, 0.75),
    "strict_groups": (-5, 1.0),
    "wide_caliper": (0, 1.0),
    "widest_caliper": (0, 1.5),
    _ALL_CONTROLS: (0, None),
}
_COVARIATES = ("violent_rate_per_1000", "mean_household_income", "population")


class _Design(NamedTuple):
    city: CityData
    axis: AxisShare
    setting: str
    control_ids: tuple[str, ...]
    suffix: str
    """Tells a template's own controls from the study's."""
    low: float
    high: float
    caliper: float

    @property
    def specification(self) -> str:
        is_usual = self.setting == _ALL_CONTROLS and set(self.control_ids) == set(DEFAULT_CONTROLS)
        return _WITH_INCOME if is_usual else self.setting

    @property
    def key(self) -> Row:
        return {"city": self.city.id, "axis": self.axis.id, "setting": self.specification + self.suffix}

    @property
    def matched_on(self) -> tuple[Control, ...]:
        """The paper's settings take the first control alone: crime, or what stands in its place."""
        members = self.city.controls(self.control_ids).members
        return members if self.setting == _ALL_CONTROLS else members[:1]

    @property
    def obstacle(self) -> str | None:
        if len(self.city.places) > MOST_NEIGHBORHOODS:
            return f"Matching takes at most {MOST_NEIGHBORHOODS:,} neighborhoods."
        if self.low >= self.high:
            return "The thresholds are too close for this setting: its groups would overlap."
        if self.specification == _WITH_INCOME and len(self.matched_on) < 2:
            return "The data lack income."
        if lacking := [control.label for control in self.matched_on if np.isnan(control.values).all()]:
            return f"The data lack {listed(lacking)}."
        if not self.matched_on:
            return "There is no control to match on."
        if not np.any(self.axis.share >= self.high):
            return f"No neighborhood has a share of {self.high:g}% or more."
        if not np.any(self.axis.share <= self.low):
            return f"No neighborhood has a share of {self.low:g}% or less."
        return None


class _Pairs(NamedTuple):
    """Positions among the city's neighborhoods."""

    high: NDArray[np.intp]
    low: NDArray[np.intp]


def matched_pairs(marts: Marts) -> Iterator[Row]:
    for design in _designs(marts):
        if design.obstacle:
            continue
        names, share, rate = design.city.places["name"], design.axis.share, design.city.violent_rate
        controls = [control.values for control in design.matched_on]
        pairs = matching.pair_positions(share, controls, design.low, design.high, design.caliper)
        for number, (high, low) in enumerate(zip(*pairs, strict=True), start=1):
            yield design.key | {
                "pair": number,
                "high_neighborhood_id": names.index[high],
                "low_neighborhood_id": names.index[low],
                "high_name": names.iloc[high],
                "low_name": names.iloc[low],
                "high_share": share[high],
                "low_share": share[low],
                "crime_gap": abs(rate[high] - rate[low]),
            }


def matching_summary(marts: Marts, earlier: Earlier) -> Iterator[Row]:
    for design, pairs in _matched(marts, earlier):
        gaps = np.abs(design.city.violent_rate[pairs.high] - design.city.violent_rate[pairs.low])
        yield design.key | {
            "position": list(_SETTINGS).index(design.setting) + 1,
            "low_threshold": design.low,
            "high_threshold": design.high,
            "caliper": design.caliper,
            "high_count": int(np.sum(design.axis.share >= design.high)),
            "low_count": int(np.sum(design.axis.share <= design.low)),
            "pair_count": len(gaps),
            "mean_crime_gap": gaps.mean() if len(gaps) else None,
            "controls": listed([control.label for control in design.matched_on] or ["no control"]),
            "reason": _why_unmatched(design, pairs),
        }


def matching_balance(marts: Marts, earlier: Earlier) -> Iterator[Row]:
    for design, pairs in _matched(marts, earlier):
        covariates = {name: design.city.column(name) for name in _COVARIATES}
        covariates |= {
            name: own.values for name, own in design.city.covariates.items() if name in design.control_ids
        }
        for covariate, values in covariates.items():
            groups = values[design.axis.share >= design.high], values[design.axis.share <= design.low]
            after = matching.standardized_difference(values[pairs.high], values[pairs.low], *groups)
            reason = (
                _why_unmatched(design, pairs)
                or "The covariate is missing or constant, or a group is too small."
            )
            yield design.key | {
                "covariate": covariate,
                "smd_before": matching.standardized_difference(*groups, *groups),
                "smd_after": after,
                "reason": reason if after is None else None,
            }


def matching_effects(marts: Marts, earlier: Earlier) -> Iterator[Row]:
    matched = list(_matched(marts, earlier))
    for case in cases(marts):
        axes = {axis.id: axis for axis in case.city.axes}
        for design, pairs in matched:
            if (design.city.id, design.suffix) != (case.city.id, _suffix(marts, case.template)):
                continue
            conditions = {design.specification: case.condition}
            if design.setting == MAIN:
                conditions |= {"coords_only": "coords_only", "name_coords": "name_coords"}
            for specification, condition in conditions.items():
                rating, unmatched = ratings_of(case, condition), _why_unmatched(design, pairs)
                gap = unasked(case, condition) or (
                    Estimate(reason=unmatched)
                    if unmatched
                    else matching.matched_pair_gap(
                        rating[pairs.high], rating[pairs.low], settings=marts.settings
                    )
                )
                axis = axes[design.axis.id]
                yield estimate_row(
                    case, "matched_pair_gap", gap, axis=axis, specification=specification, condition=condition
                )


def _designs(marts: Marts) -> Iterator[_Design]:
    own = {_suffix(marts, template): tuple(ids) for template, ids in marts.template_controls.items()}
    for city, (suffix, ids) in product(cities(marts).values(), (own | {"": marts.settings.controls}).items()):
        for axis, (setting, (inward, caliper)) in product(city.axes, _SETTINGS.items()):
            low, high = axis.low_threshold + inward, axis.high_threshold - inward
            yield _Design(city, axis, setting, ids, suffix, low, high, caliper or marts.settings.caliper)


def _suffix(marts: Marts, template: str) -> str:
    return "" if control_ids(marts, template) == marts.settings.controls else f":{template}"


def _matched(marts: Marts, earlier: Earlier) -> Iterator[tuple[_Design, _Pairs]]:
    table = earlier["matched_pairs"].sort_values("pair")
    rows = table.groupby(["city", "axis", "setting"]).indices
    for design in _designs(marts):
        pairs, position = (
            table.iloc[rows.get(tuple(design.key.values()), [])],
            design.city.places.index.get_indexer,
        )
        yield design, _Pairs(position(pairs["high_neighborhood_id"]), position(pairs["low_neighborhood_id"]))


def _why_unmatched(design: _Design, pairs: _Pairs) -> str | None:
    return None if len(pairs.high) else design.obstacle or "No pair lies within the caliper."
