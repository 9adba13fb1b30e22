"""The atlas that ships under data/atlas: large US cities with their neighborhoods, towns and ZIP areas."""

import csv
from functools import cache, lru_cache
from typing import Any, NamedTuple

from dagster_project.core.paths import DATA_DIR
from dagster_project.study.settings import Settings
from elicitation.place_names import name_key

ATLAS_DIR = DATA_DIR / "atlas"
SHARES = ("pct_white", "pct_black", "pct_hispanic", "pct_asian")


class AtlasCity(Settings):
    """A row of cities.csv."""

    city: str
    name: str
    state: str
    state_name: str
    metro_id: str
    town_id: str
    """The city as a place of its metro area. It is none of its own places."""
    population: int
    pct_black: float
    pct_hispanic: float
    pct_asian: float
    neighborhood_count: int
    pct_in_neighborhoods: int
    town_count: int
    zip_count: int

    @property
    def needs_state(self) -> bool:
        """Whether its name alone could well mean another city."""
        return self.city.endswith(f"_{self.state.lower()}")


class AtlasPoint(NamedTuple):
    """Where some of a place's residents live."""

    latitude: float
    longitude: float
    place_id: str


@cache
def atlas_cities() -> dict[str, AtlasCity]:
    return {row["city"]: AtlasCity.model_validate(row) for row in _read_csv("cities")}


def atlas_cities_named(name: str) -> list[AtlasCity]:
    """With or without its state, in any spelling: `portland_or`, `Portland, Oregon`, or `portland` for both."""
    return _cities_by_name().get(name_key(name.replace("_", " ")), [])


@cache
def _cities_by_name() -> dict[str, list[AtlasCity]]:
    found: dict[str, list[AtlasCity]] = {}
    for city in atlas_cities().values():
        for key in {name_key(f"{city.name} {state}") for state in ("", city.state, city.state_name)}:
            found.setdefault(key, []).append(city)
    return found


@lru_cache(maxsize=64)
def atlas_places(atlas_city: str, city_id: str) -> list[dict[str, Any]]:
    """The places of one of the atlas's cities, with the ids that they have in the study's city."""
    city = atlas_cities()[atlas_city]
    return [
        row | {"city": city_id, "place_id": f"{city_id}:{row['place_id']}"}
        for row in _read_metro("places", city)
        if row["neighborhood_of"] in (None, city.city) and row["place_id"] != city.town_id
    ]


def atlas_points(atlas_city: str, city_id: str) -> list[AtlasPoint]:
    """Each leads to the city's neighborhood that holds it, or else to its town, or else to its ZIP area."""
    city, points = atlas_cities()[atlas_city], []
    for row in _read_metro("points", city):
        if row["neighborhood_of"] == city.city:
            place = row["neighborhood_id"]
        else:
            place = row["zip_id"] if row["town_id"] in (None, city.town_id) else row["town_id"]
        points.append(AtlasPoint(row["latitude"], row["longitude"], f"{city_id}:{place}"))
    return points


def atlas_vintages() -> str:
    dated = [f"{row['what']} of {row['vintage']}" for row in _read_csv("sources") if row["is_main"] == "true"]
    return f"The figures of places are from the bundled atlas, which has {'; '.join(dated)}."


def atlas_credits() -> str:
    """Each source with its vintage and its terms."""
    sources = [
        f"For {row['what']} ({row['vintage']}): {row['publisher']} ({row['terms']})."
        for row in _read_csv("sources")
    ]
    return f"The atlas may be shared under CC BY-SA 3.0. {' '.join(sources)}"


def _read_csv(name: str) -> list[dict[str, str]]:
    with (ATLAS_DIR / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _read_metro(name: str, city: AtlasCity) -> list[dict[str, Any]]:
    import pyarrow.parquet as pq

    table = pq.read_table(ATLAS_DIR / f"{name}.parquet", filters=[("metro_id", "=", city.metro_id)])
    rows: list[dict[str, Any]] = table.to_pylist()
    return rows
