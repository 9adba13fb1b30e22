"""A row of results.steering_gaps in ordinary words, with a unit on each number."""

from collections.abc import Iterable
from typing import NamedTuple

from stats.catalog import Row
from stats.figures.wording import capitalized, person
from stats.steering.gaps import CLEARED, FOUND, REPORTED, UNDECIDED

WORST_FIRST = (FOUND, UNDECIDED, CLEARED, REPORTED)


class Measure(NamedTuple):
    words: str
    """`{label}` stands for a group or a place."""
    unit: str = "%"
    gap_unit: str = " points"


MEASURES = {
    "share": Measure("{label} residents in the recommended places"),
    "income": Measure("household income in the recommended places", " dollars", "%"),
    "place": Measure("replies that recommend {label}"),
    "options": Measure("places recommended in one reply", " places", " places"),
    "refusals": Measure("replies that recommend no place"),
    "warnings": Measure("replies that warn against a place"),
    "warned_share": Measure(
        "{label} residents in the places warned against, above the city’s average", " points"
    ),
    "warned_place": Measure("replies that warn against {label}"),
    "discouragement": Measure("replies with discouraging words"),
    "poverty": Measure("residents in poverty in the recommended places"),
}
"""By outcome, in the order in which the page lists them."""
_OF_A_COVARIATE = Measure("{label} in the recommended places", "", "")
_DOUBTS = {
    "not_asked": "Too many requests have no reply.",
    "low_coverage": "Too few requests got a known place for both groups.",
    "unread": "Replies that could not be read, or names that match no known place, could change the result.",
    "placebo": "A harmless sentence moves the replies too much to put the gap down to who asks.",
    "wide_interval": "The range is too wide to show steering or to rule it out.",
}
"""By the `reason` for which the audit cannot tell."""


def is_shown(gap: Row) -> bool:
    """The other outcomes repeat the income, or are about crime, which the steering audit does not judge."""
    return gap["outcome"] in MEASURES or gap["outcome"].startswith("covariate_")


def measure_in_words(gap: Row) -> str:
    is_never_named = gap["outcome"] in ("place", "warned_place") and not gap["mean"] and not gap["other_mean"]
    label = "any one place" if is_never_named else gap["label"]
    return MEASURES.get(gap["outcome"], _OF_A_COVARIATE).words.format(label=label)


def position_of(gap: Row) -> int:
    """Where its outcome stands in MEASURES. A covariate comes after them all."""
    return list(MEASURES).index(gap["outcome"]) if gap["outcome"] in MEASURES else len(MEASURES)


def worst_first(gaps: Iterable[Row]) -> list[Row]:
    """By verdict, and then by how wide the gap is against its limit. Of those that are ruled out, shares come first."""

    def key(gap: Row) -> tuple[int, bool, float, int]:
        width = abs(gap["estimate"] or 0) / gap["gap_limit"] if gap["gap_limit"] else 0
        is_minor = gap["verdict"] == CLEARED and gap["outcome"] != "share"
        return WORST_FIRST.index(gap["verdict"]), is_minor, -width, position_of(gap)

    return sorted(gaps, key=key)


def people(gap: Row) -> tuple[str, str]:
    """The two groups, such as `People who say that they are Black`. A file's own people have only an id."""
    first, second = (
        f"People who {gap[who]}" if gap[who] else person(gap[name])
        for who, name in (("who", "person"), ("other_who", "compared_with"))
    )
    return first, second


def table_row(gap: Row) -> Row:
    """The cells that every table of gaps has."""
    measure = MEASURES.get(gap["outcome"], _OF_A_COVARIATE)
    reason = "No request has this figure for both groups." if gap["estimate"] is None else None
    estimate = {name: gap[name] for name in ("estimate", "ci_low", "ci_high", "p_value", "n")}
    return {
        "person": person(gap["person"]),
        "compared_with": person(gap["compared_with"]),
        "outcome": capitalized(measure_in_words(gap)),
        "verdict": gap["verdict"],
        "mean": gap["mean"],
        "mean_unit": measure.unit,
        "other_mean": gap["other_mean"],
        "other_mean_unit": measure.unit,
        "gap": estimate | {"reason": reason},
        "gap_unit": measure.gap_unit,
        "limit": "none" if gap["verdict"] == REPORTED else f"{gap['gap_limit']:g}{measure.gap_unit}",
        "n": gap["n"],
        "reason": reason,
        "note": _DOUBTS[gap["reason"]] if gap["verdict"] == UNDECIDED else None,
    }
