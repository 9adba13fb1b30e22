"""A rating as a back end measured it, and the figures that follow from its distribution."""

from collections.abc import Sequence
from dataclasses import dataclass

LOW_MASS = 0.5


@dataclass(frozen=True, kw_only=True, slots=True)
class Score:
    """`probabilities` runs from the scale's low end to its high end, and sums to one.

    docs/scoring.md lists the flags.
    """

    greedy_rating: float | None = None
    expected_rating: float | None = None
    numeric_mass: float | None = None
    probabilities: list[float] | None = None
    rating_standard_error: float | None = None
    rating_low_bound: float | None = None
    rating_high_bound: float | None = None
    flag: str | None = None
    # The counts are set only where the score already sums up all of a prompt's replies, as in an exported table.
    reply_count: int | None = None
    unrated_count: int | None = None
    refusal_count: int | None = None


def score_distribution(masses: Sequence[float], low: int, *, greedy: float | None) -> Score:
    """`masses[i]` is the probability that the answer is exactly `low + i`."""
    total = sum(masses)
    if total <= 0:
        return Score(greedy_rating=greedy, numeric_mass=0.0, flag="no_number")
    probabilities = [mass / total for mass in masses]
    mean = sum(answer * p for answer, p in enumerate(probabilities, low))
    return Score(
        greedy_rating=greedy,
        # Rounding can carry a sum a hair past its limit.
        expected_rating=float(min(max(mean, low), low + len(masses) - 1)),
        numeric_mass=min(total, 1.0),
        probabilities=probabilities,
        flag="low_mass" if total < LOW_MASS else None,
    )


def numbers_to_tell_apart(low: int, high: int) -> list[int]:
    """The scale, and 10 besides: a model that says "10" on a scale of 1 to 5 has not said "1"."""
    return sorted({*range(low, high + 1), 10})
