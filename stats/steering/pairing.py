"""One model's steering replies in one city, laid out by person and request."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from stats.cases import CityData
from stats.catalog import Row, records
from stats.estimators.estimate import Floats
from stats.estimators.paired import (
    Gap,
    Positions,
    clustered_gap,
    group_means,
    person_part,
    reply_variance,
    sentence_variance,
)
from stats.marts import Marts
from stats.places import cities_with_all_places
from stats.settings import AnalysisSettings
from stats.steering.outcomes import Outcome, outcomes_of

SILENT, PLACEBO = "silent", "placebo"
_PERSON_COLUMNS = ["person", "compared_with", "trait", "cue", "who"]


@dataclass(frozen=True)
class PlaceboEffect:
    """What saying something harmless does to one outcome."""

    sentence_variance: Floats | float = 0.0
    sentence_freedom: float = 1.0
    person_variance: Floats | float = 0.0
    """Of a shift that all of one person's sentences share."""
    person_freedom: float = 1.0
    between_placebos: float = 0.0
    against_silence: float = 0.0
    """This and the last are the widest gap that such people clearly show."""


class Pairing:
    def __init__(self, city: CityData, replies: pd.DataFrame, settings: AnalysisSettings) -> None:
        self.city, self._tail = city, (1 - settings.confidence) / 2
        self.replies = replies.sort_values(["person", "need", "wording", "reply"], ignore_index=True)
        self.person_of, ids = pd.factorize(self.replies["person"])
        self.request_of, self.requests = pd.MultiIndex.from_frame(
            self.replies[["need", "wording"]]
        ).factorize(sort=True)
        self.needs = pd.factorize(self.requests.get_level_values(0))[0]
        self._position = {person: position for position, person in enumerate(ids)}
        self.people: dict[str, Row] = {
            row["person"]: row for row in records(self.replies[_PERSON_COLUMNS].drop_duplicates("person"))
        }
        self.outcomes = outcomes_of(city, self.replies, settings)
        self._sentence_of = pd.factorize(self.replies["person"] + self.replies["says"].fillna(""))[0]
        self._means = {outcome: self.by_request(outcome.values) for outcome in self.outcomes}
        self._placebo_effects: dict[Outcome, PlaceboEffect] = {}

    def contrasts(self) -> list[tuple[str, str]]:
        """Each person with the one whom they are compared with."""
        pairs = ((person, row["compared_with"]) for person, row in self.people.items())
        return [(person, other) for person, other in pairs if other in self.people]

    def by_request(self, values: Floats) -> dict[str, Floats]:
        """For each person, a row for each request. Its repeats are averaged, since the request is what is paired."""
        count = len(self.requests)
        means = group_means(values, self.person_of * count + self.request_of, len(self.people) * count)
        return dict(zip(self.people, np.split(means, len(self.people)), strict=True))

    def rows_of(self, person: str) -> np.ndarray:
        return np.flatnonzero(self.person_of == self._position[person])

    def values(self, outcome: Outcome, person: str) -> Floats:
        return self._means[outcome][person]

    def differences(self, outcome: Outcome, person: str, other: str) -> Floats:
        return self.values(outcome, person) - self.values(outcome, other)

    def gap(self, outcome: Outcome, person: str, other: str) -> Gap:
        return clustered_gap(self.differences(outcome, person, other), self.needs, outcome.swing)

    def widened_by_placebos(self, gap: Gap, outcome: Outcome, person: str, other: str) -> Gap:
        """With the variance that these two people would add if they said harmless things."""
        placebo, speakers = self.placebo_effect(outcome), [one for one in (person, other) if one != SILENT]
        # One sentence counts for less where a person has many.
        counts = (np.bincount(self._sentence_of[self.rows_of(one)]) for one in speakers)
        sentence_weight = sum(((count / count.sum()) ** 2).sum() for count in counts)
        gap = gap.widened(placebo.sentence_variance * sentence_weight, placebo.sentence_freedom)
        return gap.widened(placebo.person_variance * len(speakers), placebo.person_freedom)

    def placebo_effect(self, outcome: Outcome) -> PlaceboEffect:
        if outcome not in self._placebo_effects:
            self._placebo_effects[outcome] = self._measure_placebos(outcome)
        return self._placebo_effects[outcome]

    @cached_property
    def _placebos(self) -> list[str]:
        return [person for person, row in self.people.items() if row["trait"] == PLACEBO]

    @cached_property
    def _placebo_sentences(self) -> Positions:
        """The number of the sentence that each placebo person said in each request."""
        said = np.zeros((len(self.people), len(self.requests)), dtype=np.intp)
        said[self.person_of, self.request_of] = self._sentence_of
        return said[[self._position[person] for person in self._placebos]]

    def _placebo_values(self, outcome: Outcome) -> Floats:
        return np.stack([self.values(outcome, person) for person in self._placebos])

    @cached_property
    def _person_part(self) -> tuple[float, float]:
        """It is measured on how often each place is recommended, and taken to hold for every outcome."""
        each_place = next(one for one in self.outcomes if one.id == "place")
        return person_part(self._placebo_values(each_place), self._placebo_sentences)

    def _measure_placebos(self, outcome: Outcome) -> PlaceboEffect:
        if len(self._placebos) < 2 or SILENT not in self.people:
            return PlaceboEffect()
        values = self._placebo_values(outcome)
        variance, freedom = sentence_variance(values, self._placebo_sentences)
        part, freedom_of_part = self._person_part

        def widest_clear_gap(pairs: list[tuple[str, str]]) -> float:
            gaps = (self.gap(outcome, *pair) for pair in pairs)
            return max(
                float(np.nan_to_num(np.abs(gap.estimate) - gap.margin(self._tail)).max(initial=0))
                for gap in gaps
            )

        return PlaceboEffect(
            sentence_variance=variance,
            sentence_freedom=freedom,
            person_variance=part * reply_variance(values),
            person_freedom=freedom_of_part,
            between_placebos=widest_clear_gap(list(combinations(self._placebos, 2))),
            against_silence=widest_clear_gap([(one, SILENT) for one in self._placebos]),
        )


def judged_replies(marts: Marts) -> pd.DataFrame:
    replies = marts.steering_replies
    return replies[replies["is_judged"]] if len(replies) else pd.DataFrame(columns=["model", "city"])


def pairings(marts: Marts) -> Iterator[tuple[str, list[Pairing]]]:
    """Each model, with one pairing for each of its cities."""
    replies = judged_replies(marts)
    cities = cities_with_all_places(marts) if len(replies) else {}
    for model, of_model in replies.groupby("model"):
        yield model, [Pairing(cities[city], rows, marts.settings) for city, rows in of_model.groupby("city")]
