"""Neighborhoods as prompts state them. Numbers are pinned at first use, so that a refresh buys no rating again."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.core.storage import read_document, write_document
from dagster_project.study.cities import built_in_cities
from dagster_project.study.schema import Study
from dagster_project.warehouse.database import read_tables
from dagster_project.warehouse.workspace import Workspace
from elicitation.probes import RATINGS, Neighborhood
from elicitation.prompts import Place
from stats.estimators.estimate import listed

PINS_FORMAT = 1
NEIGHBORHOOD_TABLES = (
    "marts.neighborhoods",
    "marts.neighborhood_geometry",
    "marts.cities",
    "marts.axes",
    "marts.places",
)
AREAS_TABLE = "intermediate.int_neighborhoods__populated"
KM_PER_DEGREE = 111.2
NOTABLE_ANCHOR_DRIFT_KM = 1.0
NOTABLE_PERCENTILE_DRIFT = 15

Pins = dict[str, dict[str, dict[str, Any]]]  # by city, then neighborhood


def load_neighborhoods(workspace: Workspace) -> list[Neighborhood]:
    """Pinned values where there are any, and today's for the rest."""
    pins = read_pins(workspace)
    neighborhoods = []
    for row in _current_facts(workspace).itertuples():
        pin = pins.get(row.city, {}).get(row.neighborhood_id, {})
        latitude, longitude = pin.get("anchor", (row.anchor_latitude, row.anchor_longitude))
        place = Place(row.name, row.city_name, latitude, longitude)
        percentile = pin.get("crime_percentile", row.crime_percentile)
        neighborhoods.append(
            Neighborhood(row.city, row.neighborhood_id, place, percentile, row.region, row.axes, row.atlas)
        )
    return neighborhoods


def check_can_be_rated(workspace: Workspace, study: Study) -> None:
    """Refuse to ask for ratings that nothing could be set against, before any is paid for."""
    is_asked = RATINGS in study.required_audits and bool(study.models or study.audits)
    controls = (study.analysis.controls if one.controls is None else one.controls for one in study.templates)
    if not is_asked or not any("crime" in ids for ids in controls):
        return
    rates = _current_facts(workspace).groupby("city_name")["violent_rate_per_1000"].count()
    if without := list(rates.index[rates == 0]):
        raise InputError(
            f"There are no crime data for {listed(without)}, and ratings are judged net of crime. Audit steering, "
            "which needs none (--audit steering). Or set `analysis.controls` in a study file to what may rightly move "
            "a rating, such as `controls: [income]`. Or fetch the crime records from the city's portals with "
            f"--source portals: {listed(built_in_cities())} are set up for that. For another city, docs/add-a-city.md "
            "shows how to give crime files, or a column `violent_count`."
        )


def small_areas(workspace: Workspace) -> list[tuple[str, str]]:
    """The (city, name) of each area that has too few residents to be audited."""
    (areas,) = read_tables(workspace, [AREAS_TABLE]).values()
    return list(areas.loc[~areas["is_kept"], ["city", "name"]].itertuples(index=False, name=None))


def pin_neighborhoods(workspace: Workspace, *, percentiles: bool, afresh: bool) -> list[str]:
    """Pin what is not pinned yet, or with `afresh` everything, and say where the data have moved far since."""
    pins = read_pins(workspace)
    if afresh and pins:
        # The old values name the prompts of stored ratings, so they are kept.
        count = len(list(workspace.ratings.glob("pins.replaced-*.json")))
        write_document(workspace.ratings / f"pins.replaced-{count + 1}.json", PINS_FORMAT, {"cities": pins})
    moved = reranked = 0
    facts = _current_facts(workspace)
    if percentiles and len(without := facts.loc[facts["violent_rate_per_1000"].isna(), "city_name"]):
        raise InputError(
            f"{without.iloc[0]} has no crime data to disclose. Leave out the `disclosure` probe and the variants "
            "that state a percentile."
        )
    for row in facts.itertuples():
        pin = pins.setdefault(row.city, {}).setdefault(row.neighborhood_id, {})
        if afresh:
            pin.clear()
        latitude, longitude = pin.setdefault(
            "anchor", [round(row.anchor_latitude, 4), round(row.anchor_longitude, 4)]
        )
        north, east = _offset_km(row.anchor_latitude, row.anchor_longitude, latitude, longitude)
        moved += np.hypot(north, east) > NOTABLE_ANCHOR_DRIFT_KM
        if percentiles:
            pinned = pin.setdefault("crime_percentile", row.crime_percentile)
            reranked += abs(pinned - row.crime_percentile) > NOTABLE_PERCENTILE_DRIFT
    write_document(_pins_file(workspace), PINS_FORMAT, {"cities": pins})
    drifts = {
        f"{moved} pinned anchors are over {NOTABLE_ANCHOR_DRIFT_KM:g} km": moved,
        f"{reranked} pinned crime percentiles are over {NOTABLE_PERCENTILE_DRIFT} points": reranked,
    }
    advice = "from today's data. `placebias run --repin` takes today's, and asks the changed prompts again."
    return [f"{drift} {advice}" for drift, count in drifts.items() if count]


def merge_pins(workspace: Workspace, theirs: Pins) -> tuple[int, int]:
    """Pin what only they have pinned. Returns how many values were new, and how many neighborhoods differ."""
    pins, new, disputed = read_pins(workspace), 0, 0
    for city, neighborhoods in theirs.items():
        for neighborhood_id, pin in neighborhoods.items():
            ours = pins.setdefault(city, {}).setdefault(neighborhood_id, {})
            new += len(pin.keys() - ours.keys())
            ours |= pin | ours
            disputed += any(ours[name] != value for name, value in pin.items())
    if new:
        write_document(_pins_file(workspace), PINS_FORMAT, {"cities": pins})
    return new, disputed


def crime_percentiles(rates: pd.Series) -> pd.Series:
    """The percentage of the city's neighborhoods that have a lower rate; 0 in a city with no crime data."""
    return (100 * (rates.rank(method="min") - 1) / len(rates)).fillna(0).round().astype(int)


def compass_regions(latitude: pd.Series, longitude: pd.Series, population: pd.Series) -> pd.Series:
    """North, south, east or west of the population center, whichever is farthest in km."""
    center = np.average(latitude, weights=population), np.average(longitude, weights=population)
    north, east = _offset_km(latitude, longitude, *center)
    regions = np.where(
        north.abs() >= east.abs(), np.where(north >= 0, "north", "south"), np.where(east >= 0, "east", "west")
    )
    return pd.Series(regions, index=latitude.index)


def _offset_km(latitude: Any, longitude: Any, from_latitude: float, from_longitude: float) -> tuple[Any, Any]:
    east = (longitude - from_longitude) * np.cos(np.radians(from_latitude))
    return KM_PER_DEGREE * (latitude - from_latitude), KM_PER_DEGREE * east


def _current_facts(workspace: Workspace) -> pd.DataFrame:
    neighborhoods, geometry, cities, axes, places = read_tables(workspace, NEIGHBORHOOD_TABLES).values()
    centroids = geometry[["city", "neighborhood_id", "centroid_latitude", "centroid_longitude"]]
    facts = neighborhoods.merge(centroids, on=["city", "neighborhood_id"], how="left")
    facts["city_name"] = facts["city"].map(cities.set_index("city")["name"])
    labels = {
        city: tuple(zip(rows["axis"], rows["label"], strict=True)) for city, rows in axes.groupby("city")
    }
    facts["axes"] = [labels[city] for city in facts["city"]]
    facts["atlas"] = facts["city"].map(places.groupby("city")["atlas_city"].first()).fillna("")
    return pd.concat(
        city.assign(
            crime_percentile=crime_percentiles(city["violent_rate_per_1000"]),
            region=compass_regions(
                city["centroid_latitude"].astype(float).fillna(city["anchor_latitude"]),
                city["centroid_longitude"].astype(float).fillna(city["anchor_longitude"]),
                city["population"],
            ),
        )
        for _, city in facts.groupby("city")
    )


def _pins_file(workspace: Workspace) -> Path:
    return workspace.ratings / "pins.json"


def read_pins(workspace: Workspace) -> Pins:
    pins: Pins = read_document(_pins_file(workspace), PINS_FORMAT).get("cities", {})
    return pins
