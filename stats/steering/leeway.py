"""How far a gap between two people could move, if what was not read turned out as badly as it can."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from math import fsum

import numpy as np

from stats.estimators.estimate import Floats
from stats.steering.outcomes import UNREAD_LABELS, Outcome
from stats.steering.pairing import Pairing


@dataclass(frozen=True)
class Leeway:
    """The most that an estimate could fall and rise, and the unmatched places that weigh most in that."""

    fall: Floats
    rise: Floats
    names: tuple[str, ...] = ()


class Unknowns:
    """The unread replies and unmatched places of one pairing.

    What both people get equally often cancels out: an unmatched place, or the very same unclear reply. Two replies
    that were cut off alike could have gone on differently, so they do not cancel.
    """

    def __init__(self, pairing: Pairing) -> None:
        self._pairing, replies = pairing, pairing.replies
        self._labels = replies["label"].to_numpy(dtype=str)
        self._texts, self._unmatched = (replies[name].tolist() for name in ("reply", "unmatched"))
        self.is_unread = replies["label"].isin(UNREAD_LABELS).to_numpy()
        self.unmatched_counts = np.where(self.is_unread, 0, replies["unmatched"].map(len))
        self._place_counts = np.maximum(replies["recommended"].map(len).to_numpy() + self.unmatched_counts, 1)
        self._known_parts: dict[Outcome, tuple[dict[str, Floats], np.ndarray]] = {}

    def leeway(self, outcome: Outcome, person: str, other: str, estimate: Floats) -> Leeway:
        """A person's mean is a known part, plus each unknown value times its weight."""
        is_unknown = np.isin(self._labels, outcome.unread_labels)
        if outcome.kind in ("mean_of_places", "each_place"):
            is_unknown |= self.unmatched_counts > 0
        rows = [self._pairing.rows_of(one) for one in (person, other)]
        if not any(is_unknown[of_person].any() for of_person in rows):
            return Leeway(np.zeros_like(estimate), np.zeros_like(estimate))
        known, has_value = self._known_part(outcome, is_unknown)
        differences = known[person] - known[other]
        is_paired = np.isfinite(differences[:, 0])
        if not is_paired.any():
            return Leeway(np.zeros_like(estimate), np.zeros_like(estimate))

        weights = defaultdict[Hashable, float](float)
        for sign, of_person in zip((1, -1), rows, strict=True):
            counted = of_person[has_value[of_person] & is_paired[self._pairing.request_of[of_person]]]
            repeats = Counter(self._pairing.request_of[counted].tolist())
            for row in counted[is_unknown[counted]]:
                weight = sign / (repeats[self._pairing.request_of[row]] * len(repeats))
                for key, share in self._unknown_values(row, outcome):
                    weights[key] += weight * share
        moved, width = (
            differences[is_paired].mean(axis=0) - np.nan_to_num(estimate),
            outcome.high - outcome.low,
        )
        names = [key for key in weights if isinstance(key, str)]
        return Leeway(
            fall=moved + width * fsum(min(0.0, weight) for weight in weights.values()),
            rise=moved + width * fsum(max(0.0, weight) for weight in weights.values()),
            names=tuple(sorted(names, key=lambda name: (-abs(weights[name]), name))),
        )

    def _known_part(self, outcome: Outcome, is_unknown: np.ndarray) -> tuple[dict[str, Floats], np.ndarray]:
        """By request, measured from the outcome's lowest value; and whether each reply has a value, known or not."""
        if outcome not in self._known_parts:
            known = outcome.values - outcome.low
            if outcome.kind == "mean_of_places":
                known = known * (1 - self.unmatched_counts / self._place_counts)[:, None]
            known[is_unknown] = np.nan_to_num(known[is_unknown])
            self._known_parts[outcome] = self._pairing.by_request(known), np.isfinite(known[:, 0])
        return self._known_parts[outcome]

    def _unknown_values(self, row: int, outcome: Outcome) -> list[tuple[Hashable, float]]:
        """An unmatched place goes by its name, an unclear reply by its text, and any other unread reply by its row."""
        label = self._labels[row]
        if self.is_unread[row]:
            return [((label, self._texts[row] if label == "unclear" else row), 1.0)]
        share = 1 / self._place_counts[row] if outcome.kind == "mean_of_places" else 1.0
        return [(name, share) for name in self._unmatched[row]]
