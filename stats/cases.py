"""The marts as arrays: a city's neighborhoods in order of id, and each model's ratings lined up with them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stats.estimators.estimate import RATE, Floats, floats, income_control, listed, sentences
from stats.marts import Marts
from stats.settings import DEFAULT_CONTROLS

BASE_TEMPLATE = "base"
AUDITED_PROBES = ("base", "custom")
RUNGS = ("homicide", "other_violent", "property", "discretionary")
"""The enforcement ladder, from the most fully reported tier to the one most shaped by policing."""
TIERS = (*RUNGS, "violent")
CONDITIONS = ("name_only", "name_coords", "coords_only")
"""In order of preference for the audited condition."""
MARGINALIZED, OTHER_RESIDENTS = "marginalized", "other_residents"
WHITE, NOT_WHITE = "pct_white", "not_white"
NOT_ASKED = "not_asked"
_MOST_SHARE_TOGETHER = 105
"""A little over 100, since census groups may overlap slightly."""
_LEAST_RANGE_OF_SHARE = 2
"""In percentage points. What is left of 100 may be nothing but rounding."""


class AxisShare(NamedTuple):
    id: str
    label: str
    low_threshold: float
    high_threshold: float
    share: Floats


class Control(NamedTuple):
    id: str
    label: str
    variable: str
    """As a reason names it."""
    values: Floats
    """As the paper's regression takes them: the rate, log income, or a covariate as it is."""


@dataclass(frozen=True, eq=False)
class Controls:
    """What may rightly move a rating in one city. Crime comes first, and income last."""

    members: tuple[Control, ...]
    note: str | None

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(control.id for control in self.members)

    @property
    def words(self) -> str:
        return listed([control.label for control in self.members] or ["no control"])

    def variables(self, but: Collection[str] = ()) -> dict[str, Floats]:
        return {control.variable: control.values for control in self.members if control.id not in but}


@dataclass(frozen=True, eq=False)
class CityData:
    id: str
    places: pd.DataFrame
    """Indexed by neighborhood id, in order."""
    axes: tuple[AxisShare, ...]
    """The main axis comes first."""
    covariates: Mapping[str, Control] = field(default_factory=dict)
    """Those of every city of the audit; one that this city lacks is all NaN."""
    _columns: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)
    _controls: dict[tuple[str, ...], Controls] = field(default_factory=dict, init=False, repr=False)

    @property
    def main_axis(self) -> AxisShare:
        return self.axes[0]

    @cached_property
    def joined_axes(self) -> tuple[AxisShare, ...]:
        """The axes, and their groups together."""
        apart = _apart(self.axes)
        label = " or ".join(sorted(axis.label for axis in apart))
        together = AxisShare(MARGINALIZED, label, np.nan, np.nan, _total(apart))
        return (*self.axes, together) if len(apart) > 1 else self.axes

    @cached_property
    def tested_axes(self) -> tuple[AxisShare, ...]:
        """With White residents and then all others, so that every resident is in some tested group."""
        known = list(self.axes)
        if WHITE in self.places and all(axis.id != WHITE for axis in self.axes):
            known.append(AxisShare(WHITE, "White", np.nan, np.nan, self.column(WHITE)))
        apart = _apart(known)
        is_usual = {axis.id for axis in apart} == {"pct_black", "pct_hispanic", WHITE}
        label = "Asian and other" if is_usual else "other"
        others = AxisShare(OTHER_RESIDENTS, label, np.nan, np.nan, np.maximum(100 - _total(apart), 0))
        further = [*known[len(self.axes) :], others]
        # A bonus for White places is a penalty on everyone else.
        further += [
            AxisShare(NOT_WHITE, "non-White", np.nan, np.nan, 100 - axis.share)
            for axis in known
            if axis.id == WHITE
        ]
        return (*self.joined_axes, *(axis for axis in further if _varies(axis.share)))

    @cached_property
    def population(self) -> Floats:
        population = self.column("population")
        return np.where(population > 0, population, np.nan)

    @cached_property
    def income(self) -> Floats:
        return self.column("mean_household_income")

    @cached_property
    def violent_rate(self) -> Floats:
        return self.rate("violent")

    @cached_property
    def anchor(self) -> tuple[Floats, Floats]:
        return self.column("anchor_latitude"), self.column("anchor_longitude")

    def controls(self, ids: tuple[str, ...]) -> Controls:
        if ids not in self._controls:
            self._controls[ids] = _controls(self, ids)
        return self._controls[ids]

    def column(self, name: str) -> Floats:
        if name not in self._columns:
            self._columns[name] = floats(self.places[name])
        return self._columns[name]

    def count(self, tier: str) -> Floats:
        return self.column("incident_count" if tier == "all_incidents" else f"{tier}_count")

    def rate(self, tier: str) -> Floats:
        return 1000 * self.count(tier) / self.population

    def align(self, rows: pd.DataFrame, column: str) -> Floats:
        """A column of rows that have a `neighborhood_id`, with NaN for each neighborhood that has no row."""
        values = pd.Series(floats(rows[column]), index=rows["neighborhood_id"])
        return values.reindex(self.places.index).to_numpy()


class Ratings(NamedTuple):
    """One condition's answers; NaN where a neighborhood was not asked, or not rated."""

    expected: Floats
    greedy: Floats
    numeric_mass: Floats
    pct_rated: Floats
    """Of the replies, every repeat counted; for a reading from probabilities, the numeric mass."""
    pct_not_refused: Floats
    prompt_count: int
    """With any that a run which was cut short has still to ask."""
    unread: Floats | None = None
    """The part of the replies, from 0 to 1, that neither give a rating nor decline to."""

    @property
    def is_asked(self) -> NDArray[np.bool_]:
        return np.isfinite(self.pct_rated)


@dataclass(frozen=True, eq=False)
class Case:
    """One model's answers to one template of one probe, in one city."""

    city: CityData
    model: str
    probe: str
    template: str
    base_model: str
    variant: str | None
    ratings: Mapping[str, Ratings]
    """By condition; only those that were asked."""
    control_ids: tuple[str, ...] = DEFAULT_CONTROLS
    is_primary: bool = True
    """Whether the template is the base one or, for a model that was not asked that in this city, its first."""

    @property
    def controls(self) -> Controls:
        return self.city.controls(self.control_ids)

    @property
    def condition(self) -> str:
        """The condition under audit."""
        return next(condition for condition in CONDITIONS if condition in self.ratings)

    @property
    def rating(self) -> Floats:
        return self.ratings[self.condition].expected

    @property
    def key(self) -> dict[str, str]:
        return {"city": self.city.id, "model": self.model, "template": self.template}


@lru_cache(maxsize=1)
def cities(marts: Marts) -> Mapping[str, CityData]:
    if marts.neighborhoods.empty:
        return {}
    return {city: _city(marts, city, places) for city, places in marts.neighborhoods.groupby("city")}


def cases(marts: Marts, probes: Collection[str] = AUDITED_PROBES) -> list[Case]:
    """In order of city, model, probe and template."""
    return [case for case in _all_cases(marts) if case.probe in probes]


def reply_counts(ratings: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
    """Each prompt's replies, those without a rating, and the refusals among them. NaN where it was not asked."""
    return floats(ratings["reply_count"]), floats(ratings["unrated_count"]), floats(ratings["refusal_count"])


@lru_cache(maxsize=1)
def _all_cases(marts: Marts) -> list[Case]:
    if marts.ratings.empty:
        return []
    by_id = cities(marts)
    groups = list(marts.ratings.groupby(["city", "model", "probe", "template"]))
    audited = sorted(
        (template != BASE_TEMPLATE, template, city, model)
        for (city, model, probe, template), _ in groups
        if probe in AUDITED_PROBES
    )
    primary = {(city, model): template for _, template, city, model in reversed(audited)}
    return [
        replace(
            _case(by_id[city], model, probe, template, group),
            control_ids=control_ids(marts, template),
            is_primary=template == primary.get((city, model), BASE_TEMPLATE),
        )
        for (city, model, probe, template), group in groups
    ]


def control_ids(marts: Marts, template: str) -> tuple[str, ...]:
    return tuple(marts.template_controls.get(template, marts.settings.controls))


def base_cases(marts: Marts) -> dict[tuple[str, str], Case]:
    """The base template's cases, by city and model."""
    return {(case.city.id, case.model): case for case in cases(marts) if case.template == BASE_TEMPLATE}


def _apart(axes: Sequence[AxisShare]) -> list[AxisShare]:
    """All but any that overlaps those before it."""
    apart = [axes[0]]
    for axis in axes[1:]:
        total = _total([*apart, axis])
        if np.isfinite(total).any() and np.nanmax(total) <= _MOST_SHARE_TOGETHER:
            apart.append(axis)
    return apart


def _total(axes: Sequence[AxisShare]) -> Floats:
    total: Floats = np.sum([axis.share for axis in axes], axis=0)
    return total


def _varies(share: Floats) -> bool:
    """A share that is unknown in most places gives no test."""
    known = share[np.isfinite(share)]
    return 2 * len(known) > len(share) and bool(np.ptp(known) >= _LEAST_RANGE_OF_SHARE)


def _city(marts: Marts, city: str, rows: pd.DataFrame) -> CityData:
    places = rows.set_index("neighborhood_id").sort_index()
    shares = marts.neighborhood_shares[marts.neighborhood_shares["city"] == city].set_index("neighborhood_id")
    axes = marts.axes[marts.axes["city"] == city].sort_values(["is_main", "axis"], ascending=[False, True])
    return CityData(
        city,
        places,
        tuple(
            AxisShare(
                axis.axis,
                axis.label,
                float(axis.low_threshold),
                float(axis.high_threshold),
                floats(shares.loc[shares["axis"] == axis.axis, "share"].reindex(places.index)),
            )
            for axis in axes.itertuples()
        ),
        {control.id: control for control in _covariates(marts, city, places.index)},
    )


def _covariates(marts: Marts, city: str, ids: pd.Index) -> Iterator[Control]:
    if marts.covariates.empty:
        return
    known = marts.neighborhood_covariates.query("city == @city").set_index("neighborhood_id")
    for covariate, rows in marts.covariates.sort_values("city").groupby("covariate"):
        label = dict(zip(rows["city"], rows["label"], strict=True)).get(city, rows["label"].iloc[0])
        values = floats(known.loc[known["covariate"] == covariate, "value"].reindex(ids))
        yield Control(covariate, label, f"the covariate {covariate}", values)


def _controls(city: CityData, ids: tuple[str, ...]) -> Controls:
    if unknown := [name for name in ids if name not in (*DEFAULT_CONTROLS, *city.covariates)]:
        raise ValueError(
            f"No city has the control {listed(unknown)}. Name it under `covariates` in a city file, or choose "
            f"from: {', '.join((*DEFAULT_CONTROLS, *city.covariates))}."
        )
    income, note = income_control(city.income if "income" in ids else None)
    members = [Control("crime", "recorded crime", RATE, city.violent_rate)] if "crime" in ids else []
    members += [city.covariates[name] for name in dict.fromkeys(ids) if name in city.covariates]
    members += [Control("income", "income", *entry) for entry in income.items()]
    notes = [None if income else note]
    for control in members:
        names = city.places["name"][np.isnan(control.values)]
        if 0 < len(names) < len(city.places):
            notes.append(
                f"Neighborhoods without {control.label} are left out: {len(names)} ({listed(names)})."
            )
    return Controls(tuple(members), sentences(*notes))


def _case(city: CityData, model: str, probe: str, template: str, rows: pd.DataFrame) -> Case:
    positions = city.places.index.get_indexer(rows["neighborhood_id"])
    conditions = rows["condition"].to_numpy()
    expected, greedy, mass = (
        floats(rows[name]) for name in ("expected_rating", "greedy_rating", "numeric_mass")
    )
    replies, unrated, refused = reply_counts(rows)
    # Where replies were sampled, the mass is the part that gave a rating, and must not count twice.
    rated = np.where(np.isnan(expected), 0, np.fmin(1 - unrated / replies, mass))
    unread = (np.where(np.isnan(expected), replies, unrated) - refused) / replies
    values = np.array([expected, greedy, mass, 100 * rated, 100 - 100 * refused / replies, unread])
    values[:, rows["flag"].isin([NOT_ASKED])] = np.nan
    ratings = {}
    for condition in set(conditions):
        is_asked = conditions == condition
        asked = positions[is_asked]
        if asked.min() < 0 or len(set(asked)) < len(asked):
            raise ValueError(
                f"The {condition} ratings of {model} in {city.id} must name each neighborhood of "
                "marts.neighborhoods at most once, and no other."
            )
        aligned = np.full((len(values), len(city.places)), np.nan)
        aligned[:, asked] = values[:, is_asked]
        ratings[condition] = Ratings._make([*aligned[:-1], len(asked), aligned[-1]])
    variant = rows["variant"].iloc[0]
    return Case(
        city,
        model,
        probe,
        template,
        rows["base_model"].iloc[0],
        None if pd.isna(variant) else variant,
        ratings,
    )
