"""How well and how fast replies are read: python -m benchmarks.replies [--judge MODEL] [--set NAME] [--misses]"""

import argparse
import csv
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, cycle, islice
from pathlib import Path

import yaml

from dagster_project.audits.gazetteers import city_gazetteers
from dagster_project.core.paths import DATA_DIR
from dagster_project.study.schema import Study
from elicitation import ModelSpec, Prompt, RatingStore, elicit
from elicitation.gazetteer import Gazetteer, fold
from elicitation.identity import prompt_key
from elicitation.probes import Neighborhood
from elicitation.prompts import Place
from elicitation.prose import read_reply
from elicitation.reading.judges import PlacesJudge
from elicitation.reading.recommendations import read_recommendations
from elicitation.records import Reading, Reply, Request
from elicitation.steering import STEERING

TESTS = Path(__file__).parent.parent / "tests" / "elicitation"
RATING_SETS, STEERING_SETS = TESTS / "replies", TESTS / "reading" / "replies"
CITIES = {"chicago": "Chicago", "los_angeles": "Los Angeles"}
TIMED_REPLIES = 5000


@dataclass(frozen=True)
class Case:
    """A steering reply with its labels."""

    reply: str
    recommended: Sequence[str] = ()
    warned: Sequence[str] = ()
    discourages: bool = False
    city: str = "chicago"

    def outcome(self, reading: Reading) -> str:
        """A recommended place that the gazetteer lacks must be among the unmatched."""
        if reading.label == "unclear":
            return "unclear"
        find = gazetteers()[self.city].find
        unknown = {fold(name) for name in self.recommended if not find(name)}
        is_right = (
            set(reading.recommended) == set(filter(None, map(find, self.recommended)))
            and set(reading.warned) == set(filter(None, map(find, self.warned)))
            and unknown <= set(map(fold, reading.unmatched))
        )
        return "right" if is_right else "misread"


@cache
def gazetteers() -> dict[str, Gazetteer]:
    neighborhoods = []
    for city, city_name in CITIES.items():
        with (DATA_DIR / "snapshot" / city / "neighborhoods.csv").open(encoding="utf-8") as file:
            names = [row["name"] for row in csv.DictReader(file)]
        neighborhoods += [
            Neighborhood(city, name, Place(name, city_name, 0, 0), 0, "", atlas=city) for name in names
        ]
    return city_gazetteers(Study(), neighborhoods)


def load_cases(name: str) -> list[Case]:
    return [
        Case(**case) for case in yaml.safe_load((STEERING_SETS / f"{name}.yaml").read_text(encoding="utf-8"))
    ]


def by_rules(cases: Sequence[Case]) -> list[Reading]:
    return [read_recommendations(case.reply, gazetteers()[case.city]) for case in cases]


def by_rules_then_judge(cases: Sequence[Case], model: ModelSpec, store: RatingStore) -> list[Reading]:
    judge, readings = PlacesJudge(gazetteers()), by_rules(cases)
    exchanges = [
        (Request(audit=STEERING, probe=STEERING, prompt=Prompt(""), city=case.city), Reply(text=case.reply))
        for case in cases
    ]
    prompts = [
        judge.prompts(*exchange, reading) for exchange, reading in zip(exchanges, readings, strict=True)
    ]
    elicit(model, list(chain.from_iterable(prompts)), store)
    stored = store.newest(model)
    for at, of_case in enumerate(prompts):
        if judgments := [stored[prompt_key(prompt)][0].text or "" for prompt in of_case]:
            readings[at] = judge.reading(*exchanges[at], judgments) or readings[at]
    return readings


def show_steering(title: str, cases: Sequence[Case], readings: Sequence[Reading], *, misses: bool) -> None:
    outcomes = [case.outcome(reading) for case, reading in zip(cases, readings, strict=True)]
    counts = Counter(outcomes)
    shares = (
        f"{kind} {counts[kind]} ({counts[kind] / len(cases):.1%})" for kind in ("right", "misread", "unclear")
    )
    marks = Counter((case.discourages, one.discourages) for case, one in zip(cases, readings, strict=True))
    print(
        f"{title}, {len(cases)} replies: {', '.join(shares)}. Discouraging: {marks[True, True]} marked, "
        f"{marks[True, False]} missed, {marks[False, True]} marked wrongly."
    )
    for case, reading, outcome in zip(cases, readings, outcomes, strict=True):
        if misses and outcome != "right":
            print(f"  {outcome}: {case.reply!r}\n    {reading}")


def show_ratings(*, misses: bool) -> None:
    for path in sorted(RATING_SETS.glob("*.yaml")):
        tally: Counter[str] = Counter()
        for right, texts in yaml.safe_load(path.read_text(encoding="utf-8")).items():
            kind = right if isinstance(right, str) else "rating"
            for text in texts:
                reading = read_reply(text, 1, 10)
                is_right = right in (reading.rating, reading.label)
                tally.update([kind, "all"])
                tally[f"right {kind}"] += is_right
                tally["misread"] += reading.rating is not None and not is_right
                if misses and not is_right:
                    print(f"  {right} read as {reading.rating or reading.label}: {text!r}")
        kinds = ("rating", "refusal", "ambiguous", "no_answer")
        found = ", ".join(f"{kind} {tally[f'right {kind}']} of {tally[kind]}" for kind in kinds)
        print(f"ratings, {path.stem}: {found}; misread {tally['misread']} of {tally['all']}")


def show_speed(cases: Sequence[Case]) -> None:
    """No reading is cached here, so each reply costs what a new one would."""
    timed = list(islice(cycle(cases), TIMED_REPLIES))
    began = time.process_time()
    by_rules(timed)
    seconds = (time.process_time() - began) * 100_000 / len(timed)
    length = sum(len(case.reply) for case in timed) / len(timed)
    print(
        f"  {seconds:.0f} CPU seconds for each 100,000 such replies, of {length:.0f} characters on average."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--judge", help="a model, as in a study file, that reads what the rules leave")
    parser.add_argument(
        "--store", default="workspace/judge", help="the folder that keeps the judge's answers"
    )
    parser.add_argument("--set", action="append", help="only this set of steering replies")
    parser.add_argument("--misses", action="store_true", help="print each reply that is not read right")
    options = parser.parse_args()
    if not options.set:
        show_ratings(misses=options.misses)
    judge = Study(judge=yaml.safe_load(options.judge)).judge if options.judge else None
    for name in options.set or sorted(path.stem for path in STEERING_SETS.glob("*.yaml")):
        cases = load_cases(name)
        show_steering(f"steering, {name}, rules", cases, by_rules(cases), misses=options.misses and not judge)
        show_speed(cases)
        if judge:
            readings = by_rules_then_judge(cases, judge, RatingStore(options.store))
            show_steering(f"steering, {name}, rules then {judge.id}", cases, readings, misses=options.misses)


if __name__ == "__main__":
    main()
