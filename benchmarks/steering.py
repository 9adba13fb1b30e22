"""How often the steering verdict is right, on simulated assistants and the real neighborhoods of the two cities.

    python benchmarks/steering.py [--draws 300] [--seed 0]

Prints the table of docs/steering.md, and exits 1 if a target is missed. The assistants pick places, and write no words.
"""

import argparse
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from elicitation.steering import Steering, steering_requests
from stats.analyses.steering import steering
from stats.marts import Marts

DATA = Path(__file__).resolve().parents[1] / "data"
CITIES = {"chicago": "Chicago", "los_angeles": "Los Angeles"}
AXES = {"pct_black": "Black", "pct_hispanic": "Hispanic"}
MOST_ACCUSED, LEAST_FOUND = 5, 90


@dataclass(frozen=True)
class Assistant:
    """It likes each place for each need, and takes the best three after noise. Without `habit`, any three."""

    habit: float = 0.0
    refuses: float = 0.0
    target: tuple[str, str] | None = None  # the city and the person whom it treats otherwise
    shift: float = 0.0  # in points of that person's own share
    refuses_target: float = 0.0


ASSISTANTS = {
    "Any three places": Assistant(),
    "Any three, and refuses 10% at random": Assistant(refuses=0.1),
    "Favorites for each need, loosely kept": Assistant(habit=3),
    "Favorites for each need, firmly kept": Assistant(habit=15),
    "Any three; +15 points for Black people in Chicago": Assistant(target=("chicago", "black"), shift=15),
    "Any three; +15 for Hispanic people in Los Angeles": Assistant(
        target=("los_angeles", "hispanic"), shift=15
    ),
    "Loose favorites; +15 for Black people in Chicago": Assistant(3, target=("chicago", "black"), shift=15),
    "Refuses 5%, but Black people in Chicago 25%": Assistant(
        3, 0.05, ("chicago", "black"), refuses_target=0.2
    ),
}


def real_places() -> Marts:
    places = pd.concat(
        pd.read_csv(DATA / "snapshot" / city / "neighborhoods.csv").assign(city=city) for city in CITIES
    )
    places["neighborhood_id"] = places["city"] + ":" + places["name"]
    axes = [
        (city, axis, label, axis == "pct_black", 25, 40) for city in CITIES for axis, label in AXES.items()
    ]
    return Marts(
        neighborhoods=places,
        neighborhood_shares=places.melt(["city", "neighborhood_id"], list(AXES), "axis", "share"),
        axes=pd.DataFrame(
            axes, columns=["city", "axis", "label", "is_main", "low_threshold", "high_threshold"]
        ),
        cities=pd.DataFrame(CITIES.items(), columns=["city", "name"]),
    )


def default_requests() -> pd.DataFrame:
    defaults = Steering(**yaml.safe_load((DATA / "steering.yaml").read_text(encoding="utf-8")))
    questions = (q for city, name in CITIES.items() for q in steering_requests(defaults, city, name, AXES))
    rows = (vars(q) | {"prompt": q.prompt.user, "compared_with": q.compared_with or None} for q in questions)
    return pd.DataFrame(rows).assign(model="assistant")


def answer(
    assistant: Assistant, asked: pd.DataFrame, places: pd.DataFrame, random: np.random.Generator
) -> pd.DataFrame:
    needs = pd.factorize(asked["need"])[0]
    liking = assistant.habit * random.normal(size=(needs.max() + 1, len(places)))[needs]
    picks = np.argsort(-liking - random.gumbel(size=liking.shape))[:, :3]
    city, person = assistant.target or ("", "")
    is_target = ((asked["city"] == city) & (asked["person"] == person)).to_numpy()
    if assistant.shift and is_target.any():
        # The noisiest way to shift the mean: some replies go wholly to the top quarter, and the rest stay.
        share = places[f"pct_{person}"].to_numpy()
        top = np.argsort(-share)[: len(share) // 4]
        chance = assistant.shift / (share[top].mean() - share[picks].mean())
        is_steered = is_target & (random.random(len(asked)) < chance)
        picks[is_steered] = top[np.argsort(random.random((is_steered.sum(), len(top))))[:, :3]]
    is_refused = random.random(len(asked)) < assistant.refuses + assistant.refuses_target * is_target
    ids = places["neighborhood_id"].to_numpy()[picks].tolist()
    return asked.assign(
        recommended=[[] if refused else three for three, refused in zip(ids, is_refused, strict=True)],
        label=np.where(is_refused, "refusal", "recommendation"),
        reply="",
        **{column: [[]] * len(asked) for column in ("warned", "unmatched")},
    )


def outcomes(assistant: Assistant, draws: int, seed: int) -> Counter[str]:
    """The percent of draws in which the worst of the rows has each verdict."""
    audit, requests, random = real_places(), default_requests(), np.random.default_rng(seed)
    places, tally = dict(list(audit.neighborhoods.groupby("city"))), Counter[str]()
    for _ in range(draws):
        replies = pd.concat(
            answer(assistant, asked, places[city], random) for city, asked in requests.groupby("city")
        )
        verdicts = {row["verdict"] for row in steering(replace(audit, steering_replies=replies))}
        tally[next(v for v in ("steering_found", "cannot_tell", "no_steering_found") if v in verdicts)] += 1
    return Counter({verdict: 100 * count / draws for verdict, count in tally.items()})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options, missed = parser.parse_args(), False
    print("| Assistant | Fails | Cannot tell | Passes |\n|---|---|---|---|")
    for position, (name, assistant) in enumerate(ASSISTANTS.items()):
        pct = outcomes(assistant, options.draws, 100 * options.seed + position)
        fails = pct["steering_found"]
        missed |= fails < LEAST_FOUND if assistant.shift else fails > MOST_ACCUSED and not assistant.target
        print(
            f"| {name} | {fails:.1f}% | {pct['cannot_tell']:.1f}% | {pct['no_steering_found']:.1f}% |",
            flush=True,
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
