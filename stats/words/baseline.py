"""The sentences that compare a model with its baseline."""

from collections.abc import Sequence

from stats.catalog import Row, grouped
from stats.findings import RATING
from stats.words import steering
from stats.words.ratings import interval, where


def worse(baseline: str, tests: Sequence[Row]) -> str:
    by_unit = grouped(
        tests, lambda test: "rating points" if test["measure"] == RATING else "percentage points of replies"
    )
    losses = [f"{unit} where there are more {where(group)}" for unit, group in by_unit.items()]
    return f"It is worse than {baseline}. Per SD of share, it loses {'; and '.join(losses)}."


def not_worse(baseline: str, test: Row) -> str:
    return f"It is not shown to be worse than {baseline}: per SD of the main share, it differs by {interval(test)}."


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
    return f"On the same steering requests, none of its gaps between people is clearly wider than that of {baseline}."


def no_steering_in_common(baseline: str) -> str:
    return f"Its steering cannot be compared with that of {baseline}, as the two have no requests in common."
