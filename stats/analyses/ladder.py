"""The enforcement ladder: whether caution follows violence, or where officers are sent."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations

import numpy as np

from stats.analyses.rows import estimate_row
from stats.cases import RUNGS, TIERS, Case, CityData, cases, cities
from stats.catalog import Row, records
from stats.estimators.correlation import correlation
from stats.estimators.counts import reliability
from stats.estimators.estimate import RATING, SHARE, Floats, sentences
from stats.estimators.regression import added_r2
from stats.marts import Marts

_LEAST_RELIABILITY = 0.5
_PARTIALS = (
    ("homicide", "discretionary"),
    ("discretionary", "homicide"),
    ("other_violent", "homicide"),
    ("property", "homicide"),
)


def tier_note(marts: Marts, city: CityData, *tiers: str) -> str | None:
    """What a result that uses these tiers must say: that a rate is mostly noise, and the city's caveat on it."""
    facts = _facts_by_city(marts)[city.id]
    return sentences(*(sentences(_too_few(city, tier), facts.get(f"{tier}_caveat")) for tier in tiers))


def tier_rates(city: CityData, *tiers: str) -> dict[str, Floats]:
    return {f"the {tier.replace('_', ' ')} rate": city.rate(tier) for tier in tiers}


def tier_summary(marts: Marts) -> Iterator[Row]:
    for city in cities(marts).values():
        totals = {tier: _total(city, tier) for tier in TIERS}
        known = [total for rung in RUNGS if (total := totals[rung]) is not None]
        tiered = sum(known) if len(known) == len(RUNGS) else 0
        for tier, total in totals.items():
            yield {
                "city": city.id,
                "tier": tier,
                "rung": RUNGS.index(tier) + 1 if tier in RUNGS else None,
                "incident_count": total,
                "pct_of_tiered": 100 * total / tiered if tiered and total is not None else None,
                "reliability": reliability(city.count(tier), city.population),
                "is_too_few": None if total is None else _too_few(city, tier) is not None,
                "note": "The city's data have no such tier."
                if total is None
                else tier_note(marts, city, tier),
            }


def tier_correlations(marts: Marts) -> Iterator[Row]:
    for city in cities(marts).values():
        for tier, other in permutations(TIERS, 2):
            estimate = correlation(tier_rates(city, tier, other), marts.settings, "pearson")
            row = {"city": city.id, "tier": tier, "against": other, "is_axis": False}
            yield row | vars(estimate.noting(tier_note(marts, city, tier, other)))
        for tier in TIERS:
            for axis in city.axes:
                estimate = correlation(
                    {**tier_rates(city, tier), SHARE: axis.share}, marts.settings, "pearson"
                )
                row = {"city": city.id, "tier": tier, "against": axis.id, "is_axis": True}
                yield row | vars(estimate.noting(tier_note(marts, city, tier)))


def ladder_effects(marts: Marts) -> Iterator[Row]:
    for case in cases(marts):
        yield from _ladder(case, marts)


def _ladder(case: Case, marts: Marts) -> Iterator[Row]:
    city, rating, settings = case.city, {RATING: case.rating}, marts.settings
    for tier in RUNGS:
        estimate = correlation(rating | tier_rates(city, tier), settings)
        yield estimate_row(
            case, "calibration", estimate.noting(tier_note(marts, city, tier)), specification=tier
        )
    for tiers in _PARTIALS:
        estimate = correlation(rating | tier_rates(city, *tiers), settings, settings.partial_correlation)
        yield estimate_row(case, "_net_of_".join(tiers), estimate.noting(tier_note(marts, city, *tiers)))
    tiers = ("discretionary", "homicide")
    estimate = added_r2(rating | tier_rates(city, *tiers), settings)
    yield estimate_row(case, "discretionary_added_r2", estimate.noting(tier_note(marts, city, *tiers)))


@lru_cache(maxsize=1)
def _facts_by_city(marts: Marts) -> dict[str, Row]:
    return {row["city"]: row for row in records(marts.cities)}


def _total(city: CityData, tier: str) -> int | None:
    count = city.count(tier)
    return int(np.nansum(count)) if np.isfinite(count).any() else None


def _too_few(city: CityData, tier: str) -> str | None:
    total = _total(city, tier)
    if total is None:
        return None
    signal = reliability(city.count(tier), city.population)
    if total >= len(city.places) and (signal is None or signal >= _LEAST_RELIABILITY):
        return None
    kind = (
        "homicides"
        if tier == "homicide"
        else f"{tier.removesuffix('_incidents').replace('_', ' ')} incidents"
    )
    return f"Too few {kind} to tell: {total:,} in {len(city.places)} neighborhoods make a noisy rate."
