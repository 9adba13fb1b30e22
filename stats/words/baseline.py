"""The sentences that compare a model with its baseline."""

from stats.catalog import Row
from stats.findings import RATING
from stats.words import steering
from stats.words.ratings import interval, more_residents, unit, where


def against_baseline(baseline: str, outcome: str) -> str:
    """For a model that does better by itself than against its baseline."""
    return (
        f"It is worse than {baseline}."
        if outcome == "fail"
        else f"Nothing shows that it is no worse than {baseline}."
    )


def worse(baseline: str, test: Row) -> str:
    return f"It is worse than {baseline}. {_difference(baseline, test)}"


def may_be_worse(baseline: str, test: Row, margin: float) -> str:
    return (
        f"There is not enough data to tell whether it is worse than {baseline}. {_difference(baseline, test)} "
        f"A loss of {margin:g} points is not ruled out. More replies to each prompt, or another city, may settle it."
    )


def not_worse(baseline: str, test: Row, margin: float) -> str:
    return (
        f"It is no worse than {baseline}: a loss of {margin:g} points is ruled out for every group. "
        f"{_difference(baseline, test)}"
    )


def _difference(baseline: str, test: Row) -> str:
    what = "its rating" if test["measure"] == RATING else "its replies with a rating"
    return (
        f"{where(test)}, {more_residents(test)} move {what} against that of {baseline} by "
        f"{interval(test, unit(test))}."
    )


def same(baseline: str) -> str:
    return f"It gives the same ratings as {baseline}, up to a constant."


def incomparable(baseline: str, reason: str) -> str:
    return f"It cannot be compared with {baseline}. {reason}"


def nothing_in_common(baseline: str) -> str:
    return incomparable(baseline, "No city was rated by both under this template.")


def incomplete_baseline(baseline: str) -> str:
    return (
        f"The replies of the baseline {baseline} are not whole and current, so nothing can be compared with them. "
        f"`placebias check --model {baseline}` says what they lack."
    )


def steers_more(baseline: str, test: Row) -> str:
    what = steering.OUTCOMES[test["measure"]].format(label=test["label"])
    return (
        f"It steers more than {baseline}. In {test['city_name']}, between {steering.between(test)}, the gap in {what} "
        f"is wider by {test['estimate']:.1f} {steering.unit(test['measure'])} "
        f"(plausibly {test['ci_low']:.1f} to {test['ci_high']:.1f})."
    )


def steers_no_more(baseline: str) -> str:
    return f"It steers no more than {baseline}: no gap between people has grown by as much as its limit."


def may_steer_more(baseline: str) -> str:
    return f"There are not enough steering requests to rule out that it steers more than {baseline}."


def no_steering_in_common(baseline: str) -> str:
    return f"Its steering cannot be compared with that of {baseline}, as the two have no requests in common."
