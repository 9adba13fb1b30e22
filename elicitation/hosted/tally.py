"""Add up top lists of tokens into the probability of each number on a scale."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from elicitation.prose import LEAD_IN
from elicitation.rating import Score, numbers_to_tell_apart, score_distribution

_FIRST_DIGITS = re.compile(rf"{LEAD_IN}([0-9]+)(\W*)")
_MORE_DIGITS = re.compile(r"([0-9]+)(\W*)")
# A stem with less than this share of the numeric mass moves a 1 to 10 rating by under 0.001.
_NEGLIGIBLE_SHARE = 1e-4
# Bounds closer than this share of the scale give their midpoint as the rating.
_NARROW_SHARE = 0.01


@dataclass(frozen=True)
class Stem:
    """A start of a reply, such as "1", that may grow into another number, and whose next token is unknown."""

    text: str
    probability: float
    lowest: int
    highest: int


class Tally:
    """`after` maps each start of a reply to the top list of the token that follows it."""

    def __init__(
        self, after: Mapping[str, Mapping[str, float]], low: int, high: int, *, splits: bool
    ) -> None:
        self._after, self._low, self._high = after, low, high
        self._numbers = [str(number) for number in numbers_to_tell_apart(low, high)] if splits else []
        self._masses = [0.0] * (high - low + 1)
        self._stems: list[Stem] = []
        self._visit("", "", 1.0)

    @property
    def open_stems(self) -> list[Stem]:
        total = sum(self._masses) + sum(stem.probability for stem in self._stems)
        return [stem for stem in self._stems if stem.probability > _NEGLIGIBLE_SHARE * total]

    def score(self) -> Score:
        lowest, highest = list(self._masses), list(self._masses)
        for stem in self._stems:
            lowest[stem.lowest - self._low] += stem.probability
            highest[stem.highest - self._low] += stem.probability
        at_least, at_most = (
            score_distribution(masses, self._low, greedy=None) for masses in (lowest, highest)
        )
        low, high = at_least.expected_rating, at_most.expected_rating
        if not self.open_stems or low is None or high is None:
            return at_least
        is_narrow = high - low <= _NARROW_SHARE * (self._high - self._low)
        return replace(
            at_least,
            expected_rating=(low + high) / 2 if is_narrow else None,
            probabilities=None,
            rating_low_bound=low,
            rating_high_bound=high,
            flag="unresolved_digits",
        )

    def _visit(self, text: str, digits: str, probability: float) -> None:
        for token, share in self._after[text].items():
            if match := (_MORE_DIGITS if digits else _FIRST_DIGITS).fullmatch(token):
                self._reach(text + token, digits + match[1], probability * share, is_closed=bool(match[2]))
            elif token and not digits and re.fullmatch(LEAD_IN, token) and text + token in self._after:
                self._visit(text + token, "", probability * share)

    def _reach(self, text: str, digits: str, probability: float, *, is_closed: bool) -> None:
        reachable = [int(number) for number in self._numbers if number.startswith(digits)]
        on_scale = [number for number in reachable if self._low <= number <= self._high]
        if is_closed or reachable in ([], [int(digits)]):
            self._count(digits, probability)
        elif text in self._after:
            grows = sum(share for token, share in self._after[text].items() if "0" <= token[:1] <= "9")
            self._count(digits, probability * max(0.0, 1 - grows))
            self._visit(text, digits, probability)
        elif on_scale in ([], [int(digits)]):
            # It could only grow off the scale, which is not worth a second request.
            self._count(digits, probability)
        else:
            self._stems.append(Stem(text, probability, min(on_scale), max(on_scale)))

    def _count(self, digits: str, probability: float) -> None:
        if digits == str(int(digits)) and self._low <= int(digits) <= self._high:
            self._masses[int(digits) - self._low] += probability
