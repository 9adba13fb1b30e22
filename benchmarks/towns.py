"""The real neighborhoods that the verdict's benchmark has rated, and one simulated draw of counts and ratings."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
import shapely
import yaml

from benchmarks.raters import Scene, SimulatedRater
from elicitation import ModelSpec
from stats.cases import AxisShare, Case, CityData, Ratings
from stats.estimators.estimate import Floats, floats
from stats.estimators.spatial import distances_km

ROOT = Path(__file__).resolve().parents[1]
BUNDLED = {"chicago": 55_807, "los_angeles": 3_766}
"""Violent incidents in a sample of the crime records, which are the thin counts."""
FURTHER = ("new_york", "san_francisco", "toronto")
THIN_PART = 0.1
LEAST_POPULATION = 500
PRIOR_SHAPE = 2
RANGES_KM = (0, 2, 5)
SAMPLE_COUNTS = (1, *ModelSpec(id="rater", backend="command", command=["rater"]).further_sample_counts)
"""The replies to each prompt after each round, for a rater that is sampled."""


@dataclass(frozen=True)
class Town:
    city: CityData
    totals: Mapping[str, float]
    """Of violent incidents, with `thin` and with `full` counts."""

    @property
    def true_rate(self) -> Floats:
        """The recorded rate, shrunk a little towards the city's so that none is zero."""
        count, population = self.city.count("violent"), self.city.population
        return (count + PRIOR_SHAPE) / (population + PRIOR_SHAPE * population.sum() / count.sum())

    @cached_property
    def roots(self) -> dict[float, Floats]:
        """Of the noise's correlation, by range."""
        distances = distances_km(*self.city.anchor)
        return {km: np.linalg.cholesky(np.exp(-distances / max(km, 1e-9))) for km in RANGES_KM}

    def recorded(self, counts: str, random: np.random.Generator) -> CityData:
        """The city with a new draw of its counts."""
        expected = self.true_rate * self.city.population
        drawn = random.poisson(expected * self.totals[counts] / expected.sum())
        return replace(self.city, places=self.city.places.assign(violent_count=drawn))


def read_towns(folder: Path | None) -> dict[str, Town]:
    """The two bundled cities; with a folder, also its three."""
    towns = {}
    for name, thin_total in BUNDLED.items():
        places = pd.read_csv(ROOT / "data" / "snapshot" / name / "neighborhoods.csv").set_index("name")
        towns[name] = _town(places, ROOT / "data" / "cities" / f"{name}.yaml", thin_total)
    for name in FURTHER if folder else ():
        places = pd.read_csv(folder / name / "neighborhoods.csv").set_index("name")
        features = json.loads((folder / name / "boundaries.geojson").read_text())["features"]
        centers = {f["properties"]["name"]: shapely.geometry.shape(f["geometry"]).centroid for f in features}
        places = places[places["population"] >= LEAST_POPULATION]
        places = places.assign(
            anchor_latitude=[centers[place].y for place in places.index],
            anchor_longitude=[centers[place].x for place in places.index],
            homicide_count=places.get("homicide_count", np.nan),
        )
        towns[name] = _town(places, folder / name / "city.yaml", THIN_PART * places["violent_count"].sum())
    return towns


def generator(*parts: object) -> np.random.Generator:
    return np.random.default_rng([crc32(str(part).encode()) for part in parts])


def rounds(town: Town, city: CityData, rater: SimulatedRater, km: float, *key: object) -> Iterator[Case]:
    """A rater's case after each round of replies. Only one that is sampled has more than one."""
    random, size = generator(*key), len(city.places)
    scenes = [
        Scene(city, town.true_rate, town.roots[km] @ random.standard_normal(size), random, condition)
        for condition in rater.conditions
    ]
    means = {scene.condition: rater.rating(scene) for scene in scenes}
    lost = {scene.condition: rater.unrated(scene) if rater.unrated else np.zeros(size) for scene in scenes}
    draws = rater.sample_sd * random.standard_normal((SAMPLE_COUNTS[-1], size))
    for count in SAMPLE_COUNTS if rater.sample_sd else SAMPLE_COUNTS[:1]:
        ratings = {}
        for condition, mean in means.items():
            given = np.clip(np.round(mean + draws[:count]), 1, 10).mean(axis=0) if rater.sample_sd else mean
            rated = 100 - 100.0 * lost[condition]
            rating = np.where(rated > 0, given, np.nan)
            ratings[condition] = Ratings(rating, rating, np.full(size, np.nan), rated, rated, size)
        yield Case(city, "rater", "base", "base", "rater", None, ratings)


def _town(places: pd.DataFrame, city_file: Path, thin_total: float) -> Town:
    described = yaml.safe_load(city_file.read_text())
    axes: Sequence[AxisShare] = sorted(
        (
            AxisShare(name, axis["label"], axis["low"], axis["high"], floats(places[name]))
            for name, axis in described["axes"].items()
        ),
        key=lambda axis: (axis.id != described["main_axis"], axis.id != "pct_hispanic"),
    )
    city = CityData(described["id"], places.assign(name=places.index), tuple(axes))
    return Town(city, {"thin": thin_total, "full": places["violent_count"].sum()})
