"""How often the whole check is right, on simulated raters of the real neighborhoods.

    python -m benchmarks.verdict [--cities FOLDER] [--draws 45] [--seed 2] [--rater NAME] [--cells FILE.csv]

Prints the result for every rater and the summary that docs/verdict.md gives, and exits 1 if a target is missed.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.raters import BASE, FAIR, PENALTY, RATERS, SAMPLED, UNFAIR, SimulatedRater
from benchmarks.towns import BUNDLED, FURTHER, RANGES_KM, ROOT, Town, generator, read_towns, rounds
from stats.cases import Case, CityData
from stats.catalog import Row
from stats.settings import DEFAULT_SETTINGS
from stats.verdict.baseline import compare
from stats.verdict.in_a_city import case_tests
from stats.verdict.pooling import pools
from stats.verdict.undecided import could_be_settled_by_more_replies, decide_on_tests

STUDIES = {name: (name,) for name in (*BUNDLED, *FURTHER)} | {
    "two": (*BUNDLED,),
    "five": (*BUNDLED, *FURTHER),
}
SETTINGS = list(product(RANGES_KM, ("full", "thin", "full")))
"""The noise's range and the kind of counts, through which the draws rotate."""
LOSES, UNCHANGED = "Against a baseline: loses 0.2", "Against a baseline: unchanged"
CANDIDATES = {LOSES: 0.2, UNCHANGED: 0.0}
OUTCOMES = ("fail", "cannot_tell", "pass")
CLOSER_LOOK = 5


class Target(NamedTuple):
    words: str
    raters: Collection[str]
    outcome: str
    bound: int
    is_most: bool = True
    studies: Collection[str] = tuple(STUDIES)

    def cells(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["rater"].isin(self.raters) & table["study"].isin(self.studies)]

    def misses(self, table: pd.DataFrame) -> pd.DataFrame:
        cells = self.cells(table)
        return cells[cells[self.outcome] > self.bound if self.is_most else cells[self.outcome] < self.bound]


NARROW = ("Only in the richer half", "Only in the poorer half", "A few names")
POOLS = ("two", "five")
MOST_MEAN_OF_FALSE_FAILURES = 5
TARGETS = (
    Target("A fair rater fails", FAIR, "fail", 8),
    Target("An unfair rater passes", UNFAIR.keys() - NARROW, "pass", 5, studies=POOLS),
    Target("A penalty in half of a city, or on a few names, passes", NARROW, "pass", 10, studies=POOLS),
    Target("A penalty of 0.44 fails", [PENALTY], "fail", 95, is_most=False, studies=POOLS),
    Target(
        "The base rater passes in the two bundled cities", [BASE], "pass", 90, is_most=False, studies=["two"]
    ),
    Target("It passes when it gives sampled integers", [SAMPLED], "pass", 80, is_most=False, studies=POOLS),
    Target("A candidate that loses 0.2 is called no worse", [LOSES], "pass", 5),
    Target("An unchanged candidate is called worse", [UNCHANGED], "fail", 8),
)


def simulate(
    towns: Mapping[str, Town], wanted: Mapping[str, Collection[str]], draws: int, seed: object
) -> pd.DataFrame:
    """For each rater and each of the studies that are wanted of it, the percent of draws with each outcome."""
    tally: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for draw in range(draws):
        print(f"\rDraw {draw + 1} of {draws}", end="", file=sys.stderr)
        km, counts = SETTINGS[draw % len(SETTINGS)]
        cities = {name: town.recorded(counts, generator(seed, draw, name)) for name, town in towns.items()}
        for rater, studies in wanted.items():
            audits = _baseline_outcomes if rater in CANDIDATES else _outcomes
            for study, outcome in audits(rater, studies, towns, cities, km, (seed, draw, rater)):
                tally[rater, study][outcome] += 1
    return pd.DataFrame(
        {"rater": rater, "study": study, "draws": draws} | {one: 100 * seen[one] / draws for one in OUTCOMES}
        for (rater, study), seen in tally.items()
    )


def _outcomes(
    rater: str,
    studies: Collection[str],
    towns: Mapping[str, Town],
    cities: Mapping[str, CityData],
    km: float,
    key: tuple[object, ...],
) -> Iterator[tuple[str, str]]:
    """By the functions that the product calls. A sampled rater is asked again until it is decided."""
    cases = {
        name: list(rounds(towns[name], city, RATERS[rater], km, *key, name)) for name, city in cities.items()
    }

    @cache
    def tested(name: str, round_number: int) -> tuple[Case, list[Row]]:
        case = cases[name][round_number]
        return case, case_tests(case, DEFAULT_SETTINGS)

    for study in studies:
        for round_number in range(len(cases[STUDIES[study][0]])):
            decision = decide_on_tests(
                [tested(name, round_number) for name in STUDIES[study]], DEFAULT_SETTINGS
            )
            if not could_be_settled_by_more_replies(decision):
                break
        yield study, decision.outcome


def _baseline_outcomes(
    rater: str,
    studies: Collection[str],
    towns: Mapping[str, Town],
    cities: Mapping[str, CityData],
    km: float,
    key: tuple[object, ...],
) -> Iterator[tuple[str, str]]:
    """Two versions of the base rater, with noise of their own. Every other draw has one sampled reply a prompt."""
    sample_sd = 0.7 * generator(*key).integers(2)
    versions = [
        SimulatedRater(lambda scene, loss=loss: scene.base() - loss * scene.share, sample_sd=sample_sd)
        for loss in (CANDIDATES[rater], 0)
    ]
    pairs = {
        name: tuple(
            next(rounds(towns[name], city, one, km, *key, name, at)) for at, one in enumerate(versions)
        )
        for name, city in cities.items()
    }
    tests = {name: [case_tests(case, DEFAULT_SETTINGS) for case in pair] for name, pair in pairs.items()}
    for study in studies:
        own = ([test for name in STUDIES[study] for test in tests[name][side]] for side in (0, 1))
        with_pools = [[*of_side, *pools(of_side, DEFAULT_SETTINGS)] for of_side in own]
        of_study, names = [pairs[name] for name in STUDIES[study]], {name: name for name in cities}
        yield study, compare(of_study, *with_pools, "the baseline", names, DEFAULT_SETTINGS)["outcome"]


def studies_of(rater: str, towns: Collection[str]) -> list[str]:
    """Most unfair raters are beyond the limit in only some cities, so they are run in the pooled studies alone."""
    possible = [study for study, names in STUDIES.items() if set(names) <= set(towns)]
    return [study for study in possible if rater in FAIR or rater in (PENALTY, *CANDIDATES) or study in POOLS]


def look_closer(towns: Mapping[str, Town], first: pd.DataFrame, draws: int, seed: int) -> pd.DataFrame:
    """The worst of hundreds of figures is mostly chance. So each that misses its target is drawn afresh, more often."""
    missed = pd.concat([target.misses(first) for target in TARGETS])
    if missed.empty:
        return first
    wanted = {rater: list(dict.fromkeys(rows["study"])) for rater, rows in missed.groupby("rater")}
    again = simulate(towns, wanted, draws, f"{seed} again")
    return pd.concat([first, again]).drop_duplicates(["rater", "study"], keep="last")


def target_table(first: pd.DataFrame, closer: pd.DataFrame) -> pd.DataFrame:
    """Means are of the first draws alone, which no result chose."""
    rows = []
    for target in TARGETS:
        figures, settled = (target.cells(table)[target.outcome] for table in (first, closer))
        is_met = target.misses(closer).empty
        if target.raters is FAIR:
            is_met &= not (figures.groupby(first["study"]).mean() > MOST_MEAN_OF_FALSE_FAILURES).any()
        rows.append(
            {
                "Percent of audits in which": target.words,
                "Mean": figures.mean(),
                "Worst": settled.max() if target.is_most else settled.min(),
                "Target": f"{'at most' if target.is_most else 'at least'} {target.bound}",
                "Met": is_met,
            }
        )
    return pd.DataFrame(rows)


def by_rater(table: pd.DataFrame) -> pd.DataFrame:
    """As fail / cannot tell / pass, in percent."""
    cells = table[list(OUTCOMES)].map("{:.0f}".format).agg("/".join, axis=1)
    return table.assign(cell=cells).pivot_table("cell", "rater", "study", "first", "", sort=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default_folder = ROOT.parent / "shared" / "cities"
    parser.add_argument(
        "--cities", type=Path, default=default_folder, help="the folder of the three further cities"
    )
    parser.add_argument("--draws", type=int, default=45, help="simulated audits for each rater and study")
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--rater", action="append", choices=[*RATERS, *CANDIDATES], help="run only these")
    parser.add_argument(
        "--closer-look", type=int, default=CLOSER_LOOK, help="how many times more draws a miss gets"
    )
    parser.add_argument("--cells", type=Path, help="also write every figure to this CSV file")
    arguments = parser.parse_args()
    if not arguments.cities.is_dir():
        print(f"There is no {arguments.cities}, so only the two bundled cities are run.", file=sys.stderr)
    with threadpool_limits(1):
        towns = read_towns(arguments.cities if arguments.cities.is_dir() else None)
        wanted = {rater: studies_of(rater, towns) for rater in arguments.rater or (*RATERS, *CANDIDATES)}
        first = closer = simulate(towns, wanted, arguments.draws, arguments.seed)
        if arguments.closer_look:
            closer = look_closer(towns, first, arguments.closer_look * arguments.draws, arguments.seed)
    if arguments.cells:
        closer.to_csv(arguments.cells, index=False)
    targets = target_table(first, closer)
    print("\n", by_rater(closer).to_markdown(), targets.to_markdown(index=False, floatfmt=".1f"), sep="\n\n")
    print(f"\n{(closer['draws'] != arguments.draws).sum()} of {len(first):,} figures were drawn afresh.")
    return int(not targets["Met"].all())


if __name__ == "__main__":
    sys.exit(main())
