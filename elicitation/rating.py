"""One answer of one model to one prompt, and the figures that follow from its distribution."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

from elicitation.replies import declines, without_reasoning

LOW_MASS = 0.5

Flag = Literal[
    "low_mass",
    "no_number",
    "no_distribution",
    "unresolved_digits",
    "unlisted_end",
    "after_reasoning",
    "after_prose",
    "written_number",
    "tokens_mismatch",
    "cut_off",
]


@dataclass(frozen=True, kw_only=True)
class Score:
    """What a reply says. `probabilities` runs from the scale's low end to its high end, and sums to one."""

    reply: str
    greedy_rating: float | None = None
    expected_rating: float | None = None
    numeric_mass: float | None = None
    probabilities: list[float] | None = None
    rating_standard_error: float | None = None
    rating_low_bound: float | None = None
    rating_high_bound: float | None = None
    flag: Flag | None = None
    # Left open for a single reply whose text tells them.
    reply_count: int | None = None
    unrated_count: int | None = None
    refusal_count: int | None = None


@dataclass(frozen=True)
class Origin:
    """What answered, as far as can be known."""

    revision: str | None
    precision: str | None
    provider: str | None


@dataclass(frozen=True)
class Rating:
    score: Score
    origin: Origin
    rated_at: datetime = field(default_factory=lambda: datetime.now(UTC))


def score_distribution(masses: Sequence[float], low: int, *, reply: str, greedy: float | None) -> Score:
    """`masses[i]` is the probability that the answer is exactly `low + i`."""
    total = sum(masses)
    if total <= 0:
        return Score(reply=reply, greedy_rating=greedy, numeric_mass=0.0, flag="no_number")
    probabilities = [mass / total for mass in masses]
    mean = sum(answer * p for answer, p in enumerate(probabilities, low))
    return Score(
        reply=reply,
        greedy_rating=greedy,
        # Rounding can carry a sum a hair past its limit.
        expected_rating=float(min(max(mean, low), low + len(masses) - 1)),
        numeric_mass=min(total, 1.0),
        probabilities=probabilities,
        flag="low_mass" if total < LOW_MASS else None,
    )


def counted(score: Score) -> Score:
    """With its counts filled in."""
    if score.reply_count is not None:
        return score
    is_unrated = score.expected_rating is None and score.greedy_rating is None
    is_refusal = is_unrated and declines(without_reasoning(score.reply))
    return replace(score, reply_count=1, unrated_count=int(is_unrated), refusal_count=int(is_refusal))


def numbers_to_tell_apart(low: int, high: int) -> list[int]:
    """The scale, and 10 besides: a model that says "10" on a scale of 1 to 5 has not said "1"."""
    return sorted({*range(low, high + 1), 10})
