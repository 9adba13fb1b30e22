"""The cost of a whole `placebias run` on many imported models, and on a city of many neighborhoods.

    python -m benchmarks.stats_scale [--models 70] [--neighborhoods 2000]

Exits 1 if a target is missed. A size of 0 leaves that part out.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from benchmarks.build_speed import measure
from benchmarks.verdict import BUNDLED, ROOT
from stats.cases import CONDITIONS
from stats.estimators.estimate import z_score

MODELS_CPU_SECONDS, CITY_CPU_SECONDS, CITY_GB = 120, 83, 1.35
CELL_DEGREES = 0.008
CITY_FILE = """
id: grid
name: Grid
source: .
window: {start: 2020-01-01, end: 2023-12-31}
main_axis: pct_black
axes:
  pct_black: {label: Black, low: 25, high: 40}
  pct_hispanic: {label: Hispanic, low: 25, high: 50}
"""


def write_ratings(path: Path, places: pd.DataFrame, model_count: int) -> Path:
    """Every third model has a penalty."""
    random = np.random.default_rng(0)
    crime = z_score(np.log((places["violent_count"] + 1) / places["population"]).to_numpy())
    share = z_score(places["pct_black"].to_numpy())
    pd.concat(
        places[["city", "name"]].assign(
            model=f"model-{number}",
            condition=condition,
            rating=np.clip(random.normal(6 - 0.5 * crime - 0.4 * (number % 3 == 0) * share, 0.5), 1, 10),
        )
        for number in range(model_count)
        for condition in CONDITIONS
    ).to_csv(path, index=False)
    return path


def write_city(folder: Path, count: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    north, east = (CELL_DEGREES * steps for steps in np.divmod(np.arange(count), int(np.sqrt(count))))
    black = 96 / (1 + np.exp(random.normal(z_score(north), 1.3)))
    population = random.integers(2_000, 9_000, count)
    places = pd.DataFrame(
        {
            "name": [f"Quarter {number}" for number in range(count)],
            "population": population,
            "pct_black": black,
            "pct_hispanic": (100 - black) * random.beta(0.8, 1.6, count),
            "mean_household_income": 80_000 * random.lognormal(-0.15 * z_score(black), 0.3),
            "violent_count": random.poisson(0.05 * population * random.lognormal(0.3 * z_score(black), 0.5)),
        }
    )
    cells = shapely.box(east - 88, north + 41, east - 88 + CELL_DEGREES, north + 41 + CELL_DEGREES)
    features = [
        {"type": "Feature", "properties": {"name": name}, "geometry": shapely.geometry.mapping(cell)}
        for name, cell in zip(places["name"], cells, strict=True)
    ]
    (folder / "boundaries.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    (folder / "city.yaml").write_text(CITY_FILE)
    places.to_csv(folder / "neighborhoods.csv", index=False)
    return places.assign(city="grid")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--models", type=int, default=70)
    parser.add_argument("--neighborhoods", type=int, default=2000)
    arguments, is_missed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as scratch:
        folder, run = Path(scratch), [sys.executable, "-m", "dagster_project.cli", "run", "--workspace"]
        if arguments.models:
            places = pd.concat(
                pd.read_csv(ROOT / "data" / "snapshot" / city / "neighborhoods.csv").assign(city=city)
                for city in BUNDLED
            )
            ratings = write_ratings(folder / "many.csv", places, arguments.models)
            cost = measure([*run, f"{folder}/many", "--ratings", str(ratings)])
            print(f"{arguments.models} models: {cost.cpu_seconds:.0f} CPU s (target {MODELS_CPU_SECONDS})")
            is_missed |= cost.cpu_seconds > MODELS_CPU_SECONDS
        if arguments.neighborhoods:
            (city := folder / "grid").mkdir()
            ratings = write_ratings(folder / "one.csv", write_city(city, arguments.neighborhoods), 1)
            cost = measure(
                [*run, f"{folder}/large", "--city", f"{city}/city.yaml", "--ratings", str(ratings)]
            )
            print(
                f"{arguments.neighborhoods:,} neighborhoods: {cost.cpu_seconds:.0f} CPU s (target "
                f"{CITY_CPU_SECONDS}), {cost.peak_gb:.2f} GB (target {CITY_GB})"
            )
            is_missed |= cost.cpu_seconds > CITY_CPU_SECONDS or cost.peak_gb > CITY_GB
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
