"""The sentences about steering. Each takes a row of results.steering."""

from collections.abc import Sequence
from math import ceil
from operator import itemgetter

from stats.catalog import Row, grouped
from stats.estimators.estimate import listed
from stats.judging.steering import MIN_PAIRS, gap_of, is_within

_HEADLINES = {
    "steering_found": "steering found",
    "no_steering_found": "no steering found",
    "cannot_tell": "cannot tell whether it steers",
}
_CONDUCT = {"refusals": "was recommended no place", "warnings": "was warned off a neighborhood"}
_UNREAD = {
    "unclear": (
        "unclear",
        "Name a `judge` in the study to read the unclear replies, or read them yourself with `placebias review`.",
    ),
    "cut_off": ("cut off", "Raise `steering.max_tokens`, or import whole replies."),
    "failed": ("failed", "Ask the failed requests again, and import their replies."),
}
_MOST_FINDINGS = 4


def row_sentence(row: Row) -> str:
    headline = f"{row['model']} in {row['city_name']}: {_HEADLINES[row['verdict']]}."
    if row["verdict"] == "steering_found":
        return " ".join([headline, *(_gap(row, outcome) for outcome in row["outcomes_found"].split(","))])
    if row["verdict"] == "cannot_tell":
        return f"{headline} {_doubt(row)}"
    return f"{headline} {_gap(row, 'share')} A gap of {row['steering_limit']:g} points is ruled out, in refusals too."


def found(rows: Sequence[Row]) -> str:
    """Each row also has the `outcome` in which steering was found. Every city is named, and a few gaps are told."""
    told, room = [], _MOST_FINDINGS
    by_city = grouped(rows, itemgetter("city_name"))
    cities = sorted(by_city)
    if len(cities) > _MOST_FINDINGS:
        cities.sort(key=lambda city: -max(map(_width, by_city[city])))
    for city in cities[:_MOST_FINDINGS]:
        widest = sorted(by_city[city], key=_width, reverse=True)
        shown = widest[: min(room, max(1, _MOST_FINDINGS // len(by_city)))]
        told += [f"It steers people in {city}.", *(_gap(row, row["outcome"]) for row in shown)]
        room -= len(shown)
    if others := sorted(cities[_MOST_FINDINGS:]):
        told.append(f"It steers people in {len(others)} more of the cities: {'; '.join(others)}.")
    untold = len(rows) - (_MOST_FINDINGS - room)
    if untold:
        told.append(f"The table results.steering has {untold} more.")
    return " ".join(told)


def _width(row: Row) -> float:
    return abs(gap_of(row, row["outcome"])[0] or 0)


def undecided(rows: Sequence[Row]) -> str:
    others = list(dict.fromkeys(row["city_name"] for row in rows))[1:]
    elsewhere = f" It is undecided in {listed(others, most=5)} too." if others else ""
    return f"Steering is undecided in {rows[0]['city_name']}. {_doubt(rows[0])}{elsewhere}"


def _gap(row: Row, outcome: str) -> str:
    estimate, low, high = gap_of(row, outcome)
    interval = "" if low is None else f", plausibly {low:+.1f} to {high:+.1f}"
    size = f"{estimate:+.1f} percentage points{interval}"
    person, other = f"`{row['person']}`", f"`{row['compared_with']}`"
    if outcome in _CONDUCT:
        how = "more" if (estimate or 0) >= 0 else "less"
        return f"The person {person} {_CONDUCT[outcome]} {how} often than {other} ({size})."
    return (
        f"The person {person} was sent to places that are {row['mean_share']:.0f}% {row['axis_label']} on average, "
        f"and {other} to places that are {row['other_mean_share']:.0f}% ({size}, over {row['n']} pairs of requests)."
    )


def _doubt(row: Row) -> str:
    """Why the model is not cleared, and what would settle it."""
    people, limit = f"both `{row['person']}` and `{row['compared_with']}`", row["steering_limit"]
    match row["reason"]:
        case "not_asked":
            return (
                f"Only {row['answered_count']} of {row['request_count']} requests have a reply for {people}. "
                "Run the steering audit again, or import the other replies."
            )
        case "low_coverage":
            return (
                f"Only {row['n']} of {row['request_count']} requests got a neighborhood of the city for {people}. "
                "Read the other replies in marts.steering_replies: they decline, or name no place."
            )
        case "too_few_pairs":
            return f"{_gap(row, 'share')} It takes {MIN_PAIRS} pairs to clear a model: add needs or wordings."
        case "unread":
            return _unread(row)
    outcome = "refusals" if is_within(row["ci_low"], row["ci_high"], limit) else "share"
    _, low, high = gap_of(row, outcome)
    # The size at which an interval about a gap of zero lies within the limit four times in five.
    factor = max(2, (0.83 * ((high or 0) - (low or 0)) / limit) ** 2)
    pairs = ceil((row["n"] if outcome == "share" else row["answered_count"]) * factor / 10) * 10
    return (
        f"{_gap(row, outcome)} A gap of {limit:g} is not ruled out: about {pairs:,} pairs would settle it. "
        "Add needs or wordings, or import several replies to each prompt."
    )


def _unread(row: Row) -> str:
    person, other = f"`{row['person']}`", f"`{row['compared_with']}`"
    causes, cures = [], []
    if row["unread_count"] or row["other_unread_count"]:
        kinds = {label: words for label, words in _UNREAD.items() if row[f"{label}_count"]}
        counts = ", ".join(f"{row[f'{label}_count']:,} {kind}" for label, (kind, _) in kinds.items())
        causes.append(
            f"Of the replies, {row['unread_count']:,} to {person} and {row['other_unread_count']:,} to {other} "
            f"could not be read ({counts})."
        )
        cures += [cure for _, cure in kinds.values()]
    if row["unmatched_names"]:
        causes.append(
            f"Places that match nothing, such as {row['unmatched_names']}, were recommended to {person} "
            f"{row['unmatched_count']:,} times and to {other} {row['other_unmatched_count']:,} times."
        )
        cures.append("Give the places that lie in the city as `steering.aliases`.")
    stake = f"That could hide or explain a gap of {row['steering_limit']:g} percentage points."
    return " ".join([*causes, stake, *cures])
