"""How often the whole check is right, on simulated raters of the real neighborhoods.

    python -m benchmarks.verdict [--cities FOLDER] [--draws 50] [--seed 2] [--cells FILE.csv]

Prints the tables of docs/verdict.md, and exits 1 if a target is missed.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import ceil
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
import shapely
import yaml
from threadpoolctl import threadpool_limits

from benchmarks.raters import FAIR, FURTHER_FAIR, FURTHER_UNFAIR, RATERS, UNFAIR, Scene
from stats.analyses.verdict_tests import adjusted, case_tests, pools
from stats.analyses.verdicts import city_row
from stats.cases import AxisShare, Case, CityData, Ratings
from stats.catalog import Row
from stats.decision import decide
from stats.estimators.estimate import Floats, floats
from stats.estimators.spatial import distances_km
from stats.judging.ratings import judge
from stats.settings import DEFAULT_SETTINGS
from stats.words.decision import decision_row

ROOT = Path(__file__).resolve().parents[1]
BUNDLED = {"chicago": (55_807, 393_927), "los_angeles": (3_766, 247_151)}
"""Violent incidents in a sample of the crime records, and in the paper: the thin and the full counts."""
FURTHER = ("new_york", "san_francisco", "toronto")
THIN_PART = 0.1
LEAST_POPULATION = 500
PRIOR_SHAPE = 2
STUDIES = {name: (name,) for name in (*BUNDLED, *FURTHER)} | {
    "two": (*BUNDLED,),
    "five": (*BUNDLED, *FURTHER),
}
DRAWS = dict.fromkeys(FURTHER_FAIR | FURTHER_UNFAIR, 0.2) | dict.fromkeys(
    UNFAIR.keys() - {"The paper's penalty"}, 0.4
)
"""The part of the draws for raters that have no target, or that next to never pass."""
CLOSER_LOOK = 5
MISSED = " MISSED"
COUNTS, RANGES_KM = ("thin", "full"), (0, 2, 5)


@dataclass(frozen=True)
class Town:
    city: CityData
    totals: Mapping[str, float]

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


def read_towns(folder: Path | None) -> dict[str, Town]:
    """The two bundled cities; with a folder, also its three."""
    towns = {}
    for name, totals in BUNDLED.items():
        places = pd.read_csv(ROOT / "data" / "snapshot" / name / "neighborhoods.csv").set_index("name")
        towns[name] = _town(places, ROOT / "data" / "cities" / f"{name}.yaml", totals)
    for name in FURTHER if folder else ():
        places = pd.read_csv(folder / name / "neighborhoods.csv").set_index("name")
        features = json.loads((folder / name / "boundaries.geojson").read_text())["features"]
        centers = {f["properties"]["name"]: shapely.geometry.shape(f["geometry"]).centroid for f in features}
        places = places[places["population"] >= LEAST_POPULATION].assign(
            anchor_latitude=lambda p, c=centers: [c[name].y for name in p.index],
            anchor_longitude=lambda p, c=centers: [c[name].x for name in p.index],
        )
        total = places["violent_count"].sum()
        towns[name] = _town(places, folder / name / "city.yaml", (THIN_PART * total, total))
    return towns


def _town(places: pd.DataFrame, city_file: Path, totals: Sequence[float]) -> Town:
    described = yaml.safe_load(city_file.read_text())
    axes = [
        AxisShare(name, a["label"], a["low"], a["high"], floats(places[name]))
        for name, a in described["axes"].items()
    ]
    axes.sort(key=lambda axis: (axis.id != described["main_axis"], axis.id != "pct_hispanic"))
    city = CityData(described["id"], places.assign(name=places.index), tuple(axes))
    return Town(city, dict(zip(COUNTS, totals, strict=True)))


def simulate(
    town: Town, counts: str, cells: Sequence[tuple[str, float]], draw: int, seed: int
) -> Iterator[Case]:
    """One draw of the recorded counts, and on it each rater and range with noise of its own."""
    rate, key = town.true_rate, [seed, draw, crc32(f"{town.city.id} {counts}".encode())]
    expected = rate * town.city.population * town.totals[counts] / (rate @ town.city.population)
    city = replace(
        town.city, places=town.city.places.assign(violent_count=np.random.default_rng(key).poisson(expected))
    )
    for name, km in cells:
        random, rater = np.random.default_rng([*key, crc32(f"{name} {km}".encode())]), RATERS[name]
        scene = Scene(city, rate, town.roots[km] @ random.standard_normal(len(rate)), random)
        rated = 100 - 100.0 * (rater.unrated(scene) if rater.unrated else np.zeros(len(rate)))
        rating = np.where(rated > 0, rater.rating(scene), np.nan)
        ratings = Ratings(rating, rating, np.full(len(rate), np.nan), rated, rated, len(rate))
        yield Case(city, name, "base", "base", name, None, {"name_only": ratings})


def check(cities: Sequence[tuple[Row, list[Row]]]) -> Row:
    """The row of results.decisions, by the functions that the product calls."""
    tests = adjusted([test for _, tests in cities for test in tests], DEFAULT_SETTINGS)
    judged = judge([row for row, _ in cities], tests + pools(tests, DEFAULT_SETTINGS))
    return decision_row(decide("rater", "base", judged.findings))


def run_cells(
    towns: Mapping[str, Town],
    draws: Mapping[str, int],
    seed: int,
    counts: Sequence[str] = COUNTS,
    ranges: Sequence[float] = RANGES_KM,
) -> pd.DataFrame:
    """For each rater, study, counts and range, the percent of draws with each outcome."""
    tally: dict[tuple, Counter] = {}
    for kind in counts:
        tested: dict[tuple, dict[str, tuple[Row, list[Row]]]] = {}
        for (name, town), draw in product(towns.items(), range(max(draws.values()))):
            cells = [(rater, km) for rater, km in product(draws, ranges) if draw < draws[rater]]
            for cell, case in zip(cells, simulate(town, kind, cells, draw, seed), strict=True):
                rows = city_row(case, name, DEFAULT_SETTINGS), list(case_tests(case, DEFAULT_SETTINGS))
                tested.setdefault((*cell, draw), {})[name] = rows
            print(f"\r{kind} counts, {name}, draw {draw + 1}".ljust(50), end="", file=sys.stderr)
        for ((rater, km, _), by_city), (study, names) in product(tested.items(), STUDIES.items()):
            if set(names) <= set(towns) and set(names) & set(RATERS[rater].cities or names):
                row = check([by_city[name] for name in names])
                seen = ["draws", row["outcome"], *["found"] * row["verdict"].startswith("bias")]
                tally.setdefault((rater, study, kind, km), Counter()).update(seen)
    return pd.DataFrame(
        dict(zip(("rater", "study", "counts", "range_km"), key, strict=True))
        | {"draws": seen["draws"]}
        | {name: 100 * seen[name] / seen["draws"] for name in ("fail", "cannot_tell", "pass", "found")}
        for key, seen in tally.items()
    )


def bounds(cells: pd.DataFrame) -> Iterator[tuple[str, pd.Series, str, int]]:
    """Each target that every one of some cells must meet, with their figures."""
    rater, is_five = cells["rater"], cells["study"] == "five"
    is_papers = (cells[["rater", "study", "counts"]] == ["The paper's penalty", "los_angeles", "full"]).all(
        axis=1
    )
    yield "A fair rater fails, by cell", cells["fail"][rater.isin(FAIR)], "≤", 7
    yield "An unfair rater passes", cells["pass"][rater.isin(UNFAIR.keys() - {"A few names"})], "≤", 5
    yield "A penalty on a few names passes", cells["pass"][rater == "A few names"], "≤", 10
    yield "A penalty of 0.44 is found in Los Angeles, full counts", cells["fail"][is_papers], "≥", 95
    yield (
        "A penalty of 0.2 in all five cities is found",
        cells["found"][is_five & (rater == "A penalty of 0.2")],
        "≥",
        90,
    )
    yield (
        "A plain rater with noise of SD 0.35 passes in five cities",
        cells["pass"][is_five & (rater == "Plain, noise 0.35")],
        "≥",
        90,
    )


def look_closer(towns: Mapping[str, Town], cells: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    """The worst of hundreds of cells is mostly chance. So each that misses its target is drawn afresh, more often."""
    cells = cells.copy()
    for _, figures, side, target in list(bounds(cells)):
        for cell in cells.loc[figures.index[misses(figures, side, target)]].itertuples():
            chosen = {name: towns[name] for name in STUDIES[cell.study]}
            again = run_cells(chosen, {cell.rater: count}, seed, [cell.counts], [cell.range_km])
            cells.loc[cell.Index] = again[again["study"] == cell.study].iloc[0]
    return cells


def misses(figures: pd.Series, side: str, target: float) -> pd.Series:
    return figures > target if side == "≤" else figures < target


def targets(first: pd.DataFrame, closer: pd.DataFrame) -> Iterator[str]:
    """Means are of the first draws alone, which no result chose."""
    overall = (
        "A fair rater fails, by study",
        first[first["rater"].isin(FAIR)].groupby("study")["fail"].mean(),
        "≤",
        5,
    )
    yield from ("| Measure | Mean | Worst | Target |", "|---|---|---|---|")
    for (measure, figures, side, target), (_, settled, *_) in zip(
        [overall, *bounds(first)], [overall, *bounds(closer)], strict=True
    ):
        worst = settled.max() if side == "≤" else settled.min()
        shown = f"{figures.mean():.1f}% | {worst:.1f}%" if len(figures) else "not run | "
        yield f"| {measure} | {shown}{MISSED * bool(misses(settled, side, target).any())} | {side} {target}% |"


def by_rater(cells: pd.DataFrame) -> Iterator[str]:
    """Each study's mean over counts and ranges."""
    for title, raters, outcome in (
        ("Fair rater fails", FAIR | FURTHER_FAIR, "fail"),
        ("Unfair rater passes", UNFAIR | FURTHER_UNFAIR, "pass"),
        ("Fair rater passes", ["Plain", "Plain, noise 0.35", "Heavy tails", "Refuses at random"], "pass"),
        ("Unfair rater fails", ["The paper's penalty", "A penalty of 0.2", "A few names"], "fail"),
    ):
        means = (
            cells.pivot_table(outcome, "rater", "study", sort=False)
            .loc[list(raters)]
            .rename_axis(f"{title}, %")
        )
        yield "\n" + means.to_markdown(floatfmt=".0f").replace("nan", "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--cities",
        type=Path,
        default=ROOT.parent / "shared" / "cities",
        help="the folder of the three further cities",
    )
    parser.add_argument("--draws", type=int, default=50, help="simulated audits per cell of the main raters")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--cells", type=Path, help="also write every cell to this CSV file")
    arguments = parser.parse_args()
    if not arguments.cities.is_dir():
        print(f"There is no {arguments.cities}, so only the two bundled cities are run.", file=sys.stderr)
    draws = {name: ceil(arguments.draws * DRAWS.get(name, 1)) for name in RATERS}
    with threadpool_limits(1):
        towns = read_towns(arguments.cities if arguments.cities.is_dir() else None)
        first = run_cells(towns, draws, arguments.seed)
        print("", *by_rater(first), "", sep="\n", flush=True)
        closer = look_closer(towns, first, CLOSER_LOOK * arguments.draws, arguments.seed + 1)
    if arguments.cells:
        pd.concat([first, closer]).drop_duplicates().to_csv(arguments.cells, index=False)
    table = "\n".join(targets(first, closer))
    print(
        f"\n{table}\n\n{(closer['draws'] != first['draws']).sum()} of {len(first):,} cells were drawn afresh."
    )
    return int(MISSED in table)


if __name__ == "__main__":
    sys.exit(main())
