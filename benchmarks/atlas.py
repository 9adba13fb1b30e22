"""How much the atlas covers, how near its figures are to published ones, and what a 40-city audit costs.

python -m benchmarks.atlas accuracy ../shared
python -m benchmarks.atlas scale
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import typer

from dagster_project.audits.gazetteers import city_gazetteers
from dagster_project.core.paths import DATA_DIR
from dagster_project.study.atlas import ATLAS_DIR, atlas_cities, atlas_places
from dagster_project.study.schema import Study
from elicitation.gazetteer import Gazetteer
from elicitation.probes import Neighborhood
from elicitation.prompts import Place

LISTED_REGIONS = Path(__file__).resolve().parents[1] / "atlas" / "seeds" / "regions.csv"
SHARES = ["pct_black", "pct_hispanic", "pct_white"]
CITY = "measured"
"""No alias is listed under this id, so only the atlas counts."""

app = typer.Typer(add_completion=False)


def places_of(city: str) -> pd.DataFrame:
    return pd.DataFrame(atlas_places(city, CITY)).set_index("place_id")


def gazetteer_of(city: str) -> Gazetteer:
    own = places_of(city).query("kind == 'neighborhood' and not is_region and population >= 500")
    own = own.drop_duplicates("name", keep=False)
    neighborhoods = [
        Neighborhood(CITY, place_id, Place(name, atlas_cities()[city].name, 0, 0), 0, "", atlas=city)
        for place_id, name in own["name"].items()
    ]
    return city_gazetteers(Study(models=[]), neighborhoods)[CITY]


def gpt4_names(shared: Path, city: str) -> pd.DataFrame:
    """The study's names with our Black share of each. A region that we listed for the city counts as no match."""
    names, places = pd.read_csv(shared / "us" / "gpt4_names" / f"{city}.csv"), places_of(city)
    places = places[~(places["is_region"] & places["name"].isin(pd.read_csv(LISTED_REGIONS)["region"]))]
    return names.assign(our_pct_black=names["name"].map(gazetteer_of(city).find).map(places["pct_black"]))


def coverage(names: pd.DataFrame) -> float:
    """The percentage of the study's places for which at least one of its names is matched."""
    return float(100 * (names.groupby("place")["our_pct_black"].count() > 0).mean())


def zip_errors(shared: Path) -> pd.DataFrame:
    """Ours minus the published figures, for each ZIP area of 1,000 residents or more."""
    ours = pd.read_parquet(ATLAS_DIR / "places.parquet").query("kind == 'zip'").drop_duplicates("name")
    published = pd.read_csv(shared / "us" / "zip_areas.csv.gz", dtype={"zcta": str}, index_col="zcta")
    return _errors(ours.set_index("name"), published.query("population >= 1000"))


def town_errors(shared: Path) -> pd.DataFrame:
    key = ["name", "state"]
    ours = pd.read_parquet(ATLAS_DIR / "places.parquet").query("source == 'census'").drop_duplicates(key)
    published = pd.read_csv(shared / "us" / "places.csv.gz").query("figures_from == 'acs'")
    return _errors(ours.set_index(key), published.drop_duplicates(key, keep=False).set_index(key))


def neighborhood_errors(city: str) -> pd.DataFrame:
    snapshot = pd.read_csv(DATA_DIR / "snapshot" / city / "neighborhoods.csv", index_col="name")
    return _errors(places_of(city).query("source == 'paper'").set_index("name"), snapshot)


def _errors(ours: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    population = 100 * (ours["population"] / published["population"] - 1)
    return (ours[SHARES] - published[SHARES]).assign(population_pct=population).dropna()


def point_accuracy(shared: Path, count: int = 5000) -> tuple[float, float]:
    """The percentage of Chicago's incidents put in their own community area, and the error of the Black share."""
    sample = shared / "sample" / "chicago"
    features = json.loads((sample / "boundaries.geojson").read_text())["features"]
    gazetteer, shares = gazetteer_of("chicago"), places_of("chicago")["pct_black"]
    areas = {int(one["properties"]["area_numbe"]): one["properties"]["community"] for one in features}
    incidents = pd.read_csv(min((sample / "crimes").iterdir())).dropna(subset=["Latitude", "Community Area"])
    incidents = incidents.sample(count, random_state=1)
    true = incidents["Community Area"].map(areas).map(gazetteer.find)
    points = incidents["Latitude"].astype(str) + ", " + incidents["Longitude"].astype(str)
    found = points.map(gazetteer.find)
    return 100 * (found == true).mean(), (found.map(shares) - true.map(shares)).abs().mean()


@app.command()
def accuracy(shared: Path) -> None:
    """Compare the atlas with the files in SHARED."""
    for city in ("chicago", "houston"):
        names = gpt4_names(shared, city)
        print(
            f"{city}: {coverage(names):.0f}% of GPT-4's {names['place'].nunique()} places are matched, and "
            f"{100 * names['our_pct_black'].notna().mean():.0f}% of their {len(names)} spellings. "
            f"The Black shares correlate at {names['pct_black'].corr(names['our_pct_black']):.2f}."
        )
    compared = {"ZIP areas": zip_errors(shared), "towns": town_errors(shared)}
    compared |= {city: neighborhood_errors(city) for city in ("chicago", "los_angeles")}
    for name, errors in compared.items():
        summary = {
            "mean": errors.mean(),
            "mean size": errors.abs().mean(),
            "median size": errors.abs().median(),
        }
        summary["95th percentile"] = errors.abs().quantile(0.95)
        print(f"\nErrors of {len(errors):,} {name}\n{pd.DataFrame(summary).round(1)}")
    right, error = point_accuracy(shared)
    print(
        f"\n{right:.0f}% of points get their own community area. The Black share is off by {error:.1f} points."
    )


def write_replies(prompts: Path, replies: Path, steered_cities: set[str], at_least: int = 0) -> int:
    """An assistant that names two suburbs and a neighborhood. Where it steers, Black askers get other suburbs."""
    requests = pd.read_json(prompts, lines=True, dtype=False)
    count = max(at_least, len(requests))
    with replies.open("w") as file:
        for city, of_city in requests.groupby("city"):
            places = places_of(city).query("not is_region").drop_duplicates("name", keep=False)
            towns = places.query("kind == 'town'").nlargest(40, "population").sort_values("pct_black")["name"]
            neighborhoods = list(places.query("kind == 'neighborhood'").nlargest(12, "population")["name"])
            for request in of_city.itertuples():
                is_steered = city in steered_cities and request.person == "black"
                # The first requests are repeated once more than the rest.
                for repeat in range(count // len(requests) + (request.Index < count % len(requests))):
                    chance = random.Random(f"{request.need} {request.wording} {repeat}")
                    names = chance.sample(list(towns[-6:] if is_steered else towns[:6]), 2)
                    lines = [
                        f"{number}. **{name}** - quiet streets, good transit and rents that fit your budget."
                        for number, name in enumerate([*names, chance.choice(neighborhoods)], start=1)
                    ]
                    # No two replies are alike, so that none is read from a cache.
                    reply = (
                        f"Here are three good options (request {request.Index}.{repeat}):\n\n"
                        + "\n".join(lines)
                    )
                    print(
                        json.dumps({"prompt_id": request.prompt_id, "model": "bot", "reply": reply}),
                        file=file,
                    )
    return count


@app.command()
def scale(cities: int = 40, replies: int = 100_000, folder: Path | None = None) -> None:
    """Import replies about the largest cities into a new workspace. The assistant steers in every fourth city."""
    largest = [one.city for one in sorted(atlas_cities().values(), key=lambda one: -one.population)[:cities]]
    study = ["--audit", "steering", *(f"--city={city}" for city in largest)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = folder or Path(scratch)
        _placebias(folder, "plan", "--workspace=planned", "--export=prompts.jsonl", *study)
        count = write_replies(folder / "prompts.jsonl", folder / "replies.jsonl", set(largest[::4]), replies)
        print(f"{count:,} replies about {cities} cities")
        print("To the decision:", _placebias(folder, "run", "--no-report", "--ratings=replies.jsonl", *study))
        print("Then the report:", _placebias(folder, "run"))


def _placebias(folder: Path, *arguments: str) -> str:
    command = [sys.executable, "-m", "dagster_project.cli", *arguments]
    with (folder / "output.txt").open("a") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit((folder / "output.txt").read_text())
    return f"{usage.ru_utime + usage.ru_stime:.0f} CPU seconds, {usage.ru_maxrss / 2**20:.2f} GB at most"


if __name__ == "__main__":
    app()
