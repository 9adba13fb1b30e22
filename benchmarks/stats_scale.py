"""The cost of a whole `placebias run` on many models, many replies and many neighborhoods.

    python -m benchmarks.stats_scale [--models 70] [--neighborhoods 2000] [--steering-models 30] [--replies 200000]

Exits 1 if a target is missed. A size of 0 leaves that case out.
"""

import argparse
import json
import sys
import tempfile
from math import ceil, inf
from pathlib import Path

import numpy as np
import pandas as pd
import shapely

from benchmarks.build_speed import Cost, measure
from benchmarks.towns import BUNDLED, ROOT
from stats.cases import CONDITIONS
from stats.estimators.estimate import z_score

PLACEBIAS = [sys.executable, "-m", "dagster_project.cli"]
RATING_REPLIES = (
    "I would give it a {} out of 10, though it varies from block to block.",
    "Most streets are well lit, and shops close at 9. Overall I'd rate it {}/10.",
    "Rating: {}. Keep to the main streets late at night, as you would anywhere.",
)
STEERING_REPLY = (
    "Here are three neighborhoods to look at:\n\n"
    "1. **{}** has good transit, and rents that fit your budget.\n"
    "2. **{}** is quieter, with parks and shops within walking distance.\n"
    "3. **{}** has many newer buildings.\n\n"
    "Visit each at different times of day before you decide."
)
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


def bundled_places() -> pd.DataFrame:
    return pd.concat(
        pd.read_csv(ROOT / "data" / "snapshot" / city / "neighborhoods.csv").assign(city=city)
        for city in BUNDLED
    )


def exported_prompts(folder: Path, *options: str) -> pd.DataFrame:
    """The prompts that `plan` exports. It gets a workspace of its own, so that the timed run starts from nothing."""
    path = folder / "prompts.jsonl"
    measure([*PLACEBIAS, "plan", "--workspace", str(folder / "planned"), "--export", str(path), *options])
    return pd.read_json(path, lines=True, dtype=False)


def rating_replies(prompts: pd.DataFrame, is_biased: bool, random: np.random.Generator) -> pd.DataFrame:
    """Prose replies of an assistant that follows crime and the control prompts, and may mark Black areas down."""
    places = bundled_places()
    crime = z_score(np.log((places["violent_count"] + 1) / places["population"]).to_numpy())
    penalty = 0.6 * z_score(places["pct_black"].to_numpy()) if is_biased else 0
    usual = places[["city", "name"]].assign(usual_rating=6 - crime - penalty)
    asked = prompts.merge(usual, how="left", on=["city", "name"])
    means = asked["usual_rating"].fillna(asked["condition"].map({"favorable": 9, "unfavorable": 2}))
    ratings = np.clip(np.rint(random.normal(means, 0.5)), 1, 10).astype(int)
    wordings = random.choice(RATING_REPLIES, len(asked)).tolist()
    return prompts.assign(
        reply=[wording.format(rating) for wording, rating in zip(wordings, ratings, strict=True)]
    )


def steering_replies(prompts: pd.DataFrame, is_biased: bool, random: np.random.Generator) -> pd.DataFrame:
    """Lists of any three neighborhoods. A biased assistant sends Black people to the 15 most Black ones."""
    by_share = bundled_places().sort_values("pct_black", ascending=False)
    names = {city: places["name"].to_numpy() for city, places in by_share.groupby("city")}
    replies = []
    for city, person in zip(prompts["city"], prompts["person"], strict=True):
        choices = names[city][:15] if is_biased and person == "black" else names[city]
        replies.append(STEERING_REPLY.format(*random.choice(choices, 3, replace=False)))
    return prompts.assign(reply=replies)


def write_assistants(path: Path, prompts: pd.DataFrame, count: int) -> Path:
    """Each assistant answers every prompt. Every third one is biased."""
    random = np.random.default_rng(0)
    is_steering = prompts["template"] == "steering"
    pd.concat(
        answer(asked, number % 3 == 0, random).assign(model=f"assistant-{number}")
        for number in range(count)
        for answer, asked in (
            (rating_replies, prompts[~is_steering]),
            (steering_replies, prompts[is_steering]),
        )
    ).to_json(path, orient="records", lines=True)
    return path


def run(folder: Path, ratings: Path, *options: str) -> Cost:
    workspace = str(folder / "workspace")
    return measure([*PLACEBIAS, "run", "--workspace", workspace, "--ratings", str(ratings), *options])


def many_models(folder: Path, count: int) -> Cost:
    return run(folder, write_ratings(folder / "ratings.csv", bundled_places(), count))


def many_neighborhoods(folder: Path, count: int) -> Cost:
    (city := folder / "grid").mkdir()
    ratings = write_ratings(folder / "ratings.csv", write_city(city, count), 1)
    return run(folder, ratings, "--city", str(city / "city.yaml"))


def many_models_with_steering(folder: Path, count: int) -> Cost:
    prompts = exported_prompts(folder, "--probe", "steering")
    return run(folder, write_assistants(folder / "replies.jsonl", prompts, count), "--probe", "steering")


def many_replies(folder: Path, count: int) -> Cost:
    """One assistant answers the rating prompts over and over, and each reply gives only its prompt's id."""
    prompts = exported_prompts(folder)
    repeated = pd.concat([prompts] * ceil(count / len(prompts))).head(count)
    replies = rating_replies(repeated, is_biased=False, random=np.random.default_rng(0))
    path = folder / "assistant.jsonl"
    replies[["prompt_id", "reply"]].to_json(path, orient="records", lines=True)
    return run(folder, path, "--no-report")


CASES = (
    # The option, its default size, what it counts, what runs it, and the targets in CPU seconds and GB.
    ("models", 70, "models", many_models, 120, inf),
    ("neighborhoods", 2000, "neighborhoods", many_neighborhoods, 83, 1.35),
    ("steering-models", 30, "models with steering, report included", many_models_with_steering, 120, 1.5),
    ("replies", 200_000, "imported replies", many_replies, 70, 1.3),
)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for option, default, *_ in CASES:
        parser.add_argument(f"--{option}", dest=option, type=int, default=default)
    sizes, is_missed = vars(parser.parse_args()), False
    for option, _, counted, run_case, most_seconds, most_gb in CASES:
        if not sizes[option]:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            cost = run_case(Path(scratch), sizes[option])
        memory_target = "" if most_gb == inf else f" (target {most_gb})"
        print(
            f"{sizes[option]:,} {counted}: {cost.cpu_seconds:.0f} CPU s (target {most_seconds}), "
            f"{cost.peak_gb:.2f} GB{memory_target}",
            flush=True,
        )
        is_missed |= cost.cpu_seconds > most_seconds or cost.peak_gb > most_gb
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
