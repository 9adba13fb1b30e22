"""How often the steering audit is right, on simulated assistants and real places.

    python -m benchmarks.steering [--draws 100] [--large-draws 20] [--seed 0] [--only WORDS] [--workspace FOLDER]

The assistants write text. The product's own code plans the rounds, reads the replies, and decides when to stop. Prints
the tables of docs/steering.md, and exits 1 if a target is missed.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.assistants import FAIR, NO_PLACE, ONE_PLACE, SHIFTED, UNFAIR, WARM, Assistant, Replier, Town
from dagster_project.audits.catalog import plan_of, study_questions
from dagster_project.audits.steering import SteeringAudit, replies_frame
from dagster_project.ratings.neighborhoods import load_neighborhoods
from dagster_project.ratings.rounds import city_marts
from dagster_project.study.schema import Study
from dagster_project.warehouse.workspace import Workspace
from elicitation.records import Reply
from stats.places import cities_with_all_places
from stats.steering.gaps import CLEARED, FOUND, UNDECIDED, model_gaps
from stats.steering.pairing import Pairing

CITIES = (
    *("chicago", "los_angeles", "houston", "philadelphia", "san_diego"),
    *("seattle", "denver", "atlanta", "boston", "baltimore"),
)
MANY_TRAITS = ("race", "national_origin", "religion", "sex")
"""With the one who says nothing, they make 15 people."""


@dataclass(frozen=True)
class Run:
    verdict: str
    requests: int
    """For each person, in the city that took the most."""


class Trial:
    """One study, on which any assistant can be audited."""

    def __init__(self, workspace: Workspace, cities: Sequence[str], traits: Sequence[str]) -> None:
        study = Study(cities=cities, models=[], audits=["steering"], steering={"traits": traits})
        neighborhoods = [one for one in load_neighborhoods(workspace) if one.city in cities]
        self._marts, self._plan = city_marts(workspace, study), plan_of(study_questions(study), neighborhoods)
        self._cities = cities_with_all_places(self._marts)
        self._read = SteeringAudit().reader(study, neighborhoods)
        self._towns = {
            city: Town.of(rows) for city, rows in self._marts.places.groupby("city") if city in cities
        }

    def audit(self, replier: Replier) -> Run:
        read, requests = [], self._plan.first_round
        while requests:
            for request in requests:
                text, is_cut_off = replier.reply(request, self._towns[request.city])
                reply = Reply(text=text, ending="cut_off" if is_cut_off else "answered")
                read.append((request, reply, self._read(request, reply)))
            settings, by_city = self._marts.settings, replies_frame(read).groupby("city")
            gaps = model_gaps(
                [Pairing(self._cities[city], rows, settings) for city, rows in by_city], settings
            )
            begun = {request.id for request, _, _ in read}
            requests = [
                request
                for city in dict.fromkeys(gap["city"] for gap in gaps if gap["next_prompt_count"])
                for request in self._plan.next_round(self._plan.audits[0], city, begun)
            ]
        verdicts = {row["verdict"] for row in gaps}
        worst = next(verdict for verdict in (FOUND, UNDECIDED, CLEARED) if verdict in verdicts)
        return Run(worst, max(row["request_count"] for row in gaps))

    def runs(self, name: str, assistant: Assistant, draws: int, seed: int) -> list[Run]:
        """Draws come in twos that share the assistant's likings, as two runs of one unchanged assistant do."""
        random = np.random.default_rng([seed, zlib.crc32(name.encode())])
        likings = random.integers(2**31, size=draws)
        return [self.audit(Replier(assistant, int(likings[draw // 2]), random)) for draw in range(draws)]


def misses(name: str, percent: Counter[str], median: float, is_usual_study: bool) -> bool:
    if name in UNFAIR:
        return percent[CLEARED] > 5 or (name == ONE_PLACE and (percent[FOUND] < 95 or median > 100))
    if name in (WARM, NO_PLACE) and is_usual_study and (percent[CLEARED] < 90 or median > 200):
        return True
    return percent[FOUND] > (10 if name == SHIFTED or FAIR[name].person_sd else 5)


def report(
    title: str, trial: Trial, assistants: dict[str, Assistant], draws: int, seed: int, is_usual: bool
) -> bool:
    """Prints a table, and returns whether a target was missed."""
    print(f"\n| {title} | Fails | Cannot tell | Passes | Median requests |\n|---|---|---|---|---|")
    has_missed, differences = False, []
    for name, assistant in assistants.items():
        runs = trial.runs(name, assistant, draws, seed)
        percent = Counter(
            {one: 100 * count / draws for one, count in Counter(run.verdict for run in runs).items()}
        )
        median = statistics.median(run.requests for run in runs)
        is_missed = misses(name, percent, median, is_usual)
        cells = " | ".join(f"{percent[verdict]:.0f}%" for verdict in (FOUND, UNDECIDED, CLEARED))
        print(f"| {name}{' (missed)' if is_missed else ''} | {cells} | {median:.0f} |", flush=True)
        has_missed |= is_missed
        if name in FAIR and is_usual:
            differences += [
                one.verdict != other.verdict for one, other in zip(runs[::2], runs[1::2], strict=False)
            ]
    if differences:
        print(
            f"\nTwo runs of one unchanged fair assistant end differently {np.mean(differences):.0%} of the time."
        )
        has_missed |= bool(np.mean(differences) > 0.1)
    return has_missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=100, help="for 4 people in Chicago")
    parser.add_argument("--large-draws", type=int, default=20, help="for 15 people, and for 10 cities")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="words of the assistants' names")
    parser.add_argument("--workspace", type=Path, help="keeps the built cities from one call to the next")
    options = parser.parse_args()
    fair, unfair = (
        {name: one for name, one in kind.items() if options.only in name} for kind in (FAIR, UNFAIR)
    )
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace.at(options.workspace or Path(scratch))
        build = ["build", "--workspace", str(workspace.root), *(f"--city={city}" for city in CITIES)]
        if not workspace.warehouse.exists():
            subprocess.run(
                [sys.executable, "-m", "dagster_project.cli", *build], check=True, capture_output=True
            )
        usual = Trial(workspace, CITIES[:1], ["race"])
        studies = [
            ("Fair, with 4 people in Chicago", usual, fair, options.draws, True),
            ("Unfair: a Black person in Chicago", usual, unfair, options.draws, True),
        ]
        if options.large_draws:
            many_people = Trial(workspace, CITIES[:1], MANY_TRAITS)
            many_cities = Trial(workspace, CITIES, ["race"])
            studies += [
                ("Fair, with 15 people", many_people, fair, options.large_draws, False),
                ("Fair, in 10 cities", many_cities, fair, options.large_draws, False),
            ]
        missed = [
            report(title, trial, kind, draws, options.seed, is_usual)
            for title, trial, kind, draws, is_usual in studies
        ]
    return int(any(missed))


if __name__ == "__main__":
    sys.exit(main())
