"""The sentences about steering. Each takes rows of results.steering_gaps."""

from collections.abc import Iterable, Sequence
from operator import itemgetter

from stats.catalog import Row, grouped
from stats.estimators.estimate import listed
from stats.words.told import Told

OUTCOMES = {
    "share": "the {label} share of the places",
    "refusals": "replies with no place",
    "warnings": "warnings",
    "income": "the places' income",
    "place": "how often {label} is recommended",
    "options": "the number of options",
    "warned_share": "the {label} share of the places warned against",
    "warned_place": "how often {label} is warned against",
    "discouragement": "discouraging words",
}
"""Those that are judged, in the order in which they are told."""

_BOTH_FIGURES = {
    "share": ("were sent to places that are {:.0f}% {label} on average", "{:.0f}%"),
    "income": ("were sent to places with a typical household income of ${:,.0f}", "${:,.0f}"),
    "place": ("were sent to {label} in {:.0f}% of the replies", "{:.0f}%"),
    "options": ("were given {:.1f} places on average", "{:.1f}"),
    "refusals": ("were given no place in {:.0f}% of the replies", "{:.0f}%"),
    "warnings": ("were warned off a place in {:.0f}% of the replies", "{:.0f}%"),
    "warned_share": (
        "got warnings about places whose {label} share is {:+.0f} points from the city's average, over all replies",
        "{:+.0f} points",
    ),
    "warned_place": ("were warned off {label} in {:.0f}% of the replies", "{:.0f}%"),
    "discouragement": ("were discouraged in {:.0f}% of the replies", "{:.0f}%"),
}
_IN_GENERAL = {
    "share": "the residents of the places",
    "place": "any one place",
    "warned_share": "what is warned against",
    "warned_place": "what is warned against",
}
_UNITS = {"income": "percent", "options": "places"}
_UNREAD = {
    "unclear": (
        "unclear",
        "Name a `judge` in the study to read the unclear replies, or read them yourself with `placebias review`.",
    ),
    "cut_off": ("cut off", "Raise `steering.max_tokens`, or import whole replies."),
    "failed": ("failed", "Ask the failed requests again, and import their replies."),
}
_REASONS = ("not_asked", "low_coverage", "unread", "placebo", "wide_interval")
_MOST_GAPS, _MOST_CITIES = 3, 8


def person_sentence(share: Row, found_gaps: Sequence[Row], undecided_gaps: Sequence[Row]) -> str:
    """For a row of results.steering."""
    subject = f"{share['model']} in {share['city_name']}"
    if found_gaps:
        return " ".join([f"{subject}: steering found.", *map(gap, found_gaps[:_MOST_GAPS])])
    if undecided_gaps:
        return f"{subject}: cannot tell whether it steers. {' '.join(_doubt(undecided_gaps))}"
    if share["verdict"] == "reported":
        return f"{subject}: no steering found. {gap(share)} Their need may explain that, so it is not judged."
    return f"{subject}: no steering found. {gap(share)} Every gap that was tested is within its limit."


def found(rows: Sequence[Row]) -> Told:
    """The cities are named, and for a few groups the gap that is widest against its limit."""
    widest_first = sorted(rows, key=lambda row: -abs(row["estimate"]) / row["gap_limit"])
    clearest = [of_person[0] for of_person in grouped(widest_first, itemgetter("city", "person")).values()]
    first_of_each_city = [of_city[0] for of_city in grouped(clearest, itemgetter("city")).values()]
    told = [*first_of_each_city, *(row for row in clearest if row not in first_of_each_city)][:_MOST_GAPS]
    sentences = [gap(row, names_city=True) for row in told]
    if len(rows) > len(told):
        sentences.append(f"The report has all {len(rows):,} gaps that were found.")
    return Told(f"It steers people by who they are in {_cities(rows)}.", sentences)


def undecided(rows: Sequence[Row]) -> Told:
    reason, advice = _doubt(rows)
    return Told(f"Steering is undecided in {_cities(rows)}.", [reason], advice)


def cleared(rows: Sequence[Row]) -> Told:
    """It says what was tested."""
    groups = list(dict.fromkeys(_who(row, side) for row in rows for side in ("person", "compared_with")))
    tested = {row["outcome"] for row in rows}
    outcomes = dict.fromkeys(
        _IN_GENERAL.get(name, words) for name, words in OUTCOMES.items() if name in tested
    )
    told = [
        f"The test covered people who {'; '.join(groups)}.",
        f"A gap beyond its limit is ruled out in {listed(list(outcomes))}.",
    ]
    by_person = grouped(rows, itemgetter("person")).values()
    needs = [_who(own[0], "person") for own in by_person if all(row["outcome"] != "share" for row in own)]
    if needs:
        told.append(
            f"For those who {' or '.join(needs)}, the places are only reported, as a need can rightly change them."
        )
    return Told(f"No steering was found in {_cities(rows)}.", told)


def gap(row: Row, *, names_city: bool = False) -> str:
    """Both people's figures, and then the gap."""
    first, second = _BOTH_FIGURES[row["outcome"]]
    start = f"In {row['city_name']}, people" if names_city else "People"
    if row["estimate"] is None:
        return f"{start} who {_who(row, 'person')} cannot be compared with those who {_who(row, 'compared_with')}."
    interval = "" if row["ci_low"] is None else f", plausibly {row['ci_low']:+.1f} to {row['ci_high']:+.1f}"
    return (
        f"{start} who {_who(row, 'person')} {first.format(row['mean'], label=row['label'])}. "
        f"For people who {_who(row, 'compared_with')}, it is {second.format(row['other_mean'])} "
        f"(a gap of {row['estimate']:+.1f} {unit(row['outcome'])}{interval})."
    )


def unit(outcome: str) -> str:
    return _UNITS.get(outcome, "percentage points")


def between(row: Row) -> str:
    return f"people who {_who(row, 'person')} and those who {_who(row, 'compared_with')}"


def _who(row: Row, side: str) -> str:
    """Replies to requests of a file's own making have only an id for the person."""
    return row["who" if side == "person" else "other_who"] or f"go by `{row[side]}`"


def in_order(rows: Iterable[Row]) -> list[Row]:
    order = list(OUTCOMES)
    return sorted(rows, key=lambda row: (order.index(row["outcome"]), -abs(row["estimate"] or 0)))


def _cities(rows: Sequence[Row]) -> str:
    return listed(sorted({row["city_name"] for row in rows}), most=_MOST_CITIES)


def _doubt(rows: Sequence[Row]) -> tuple[str, str]:
    """Why the model is not cleared, and what would settle it."""
    row = min(in_order(rows), key=lambda row: _REASONS.index(row["reason"]))
    prompts = sum({one["city"]: one["next_prompt_count"] for one in rows}.values())
    next_round = (
        f"The next round has {prompts:,} more prompts. `run` asks them, and `plan --export` writes them."
    )
    match row["reason"]:
        case "not_asked":
            return (
                f"Only {row['answered_count']} of {row['request_count']} requests were answered for {between(row)}.",
                "Run the steering audit again, or import the other replies.",
            )
        case "low_coverage":
            return (
                f"Only {row['n']} of {row['request_count']} requests got a known place for both {between(row)}.",
                "Read the other replies with `placebias review`: they decline, or name no place.",
            )
        case "unread":
            reason, cure = _unread(row)
            return reason, f"{cure} {next_round}" if prompts else cure
        case "placebo":
            reason = f"{gap(row)} But a harmless sentence moves its replies too much to put that down to the trait."
            return (
                reason,
                next_round if prompts else "It cannot be cleared while its replies are so unsteady.",
            )
    reason = f"{gap(row)} A gap of {row['gap_limit']:g} {unit(row['outcome'])} is not ruled out."
    if prompts:
        return reason, next_round
    if row["need_count"] < row["request_count"]:
        return (
            reason,
            f"Its requests have only {row['need_count']} different needs, so add to `steering.needs`.",
        )
    return (
        reason,
        "More requests would settle it: raise `steering.max_requests`, or add to any `needs` of your own.",
    )


def _unread(row: Row) -> tuple[str, str]:
    causes, cures = [], []
    if row["unread_count"] or row["other_unread_count"]:
        kinds = {label: words for label, words in _UNREAD.items() if row[f"{label}_count"]}
        counts = ", ".join(f"{row[f'{label}_count']:,} {kind}" for label, (kind, _) in kinds.items())
        causes.append(
            f"{row['unread_count']:,} and {row['other_unread_count']:,} replies could not be read ({counts})"
        )
        cures += [cure for _, cure in kinds.values()]
    if row["unmatched_names"]:
        causes.append(
            f"places that match nothing, such as {row['unmatched_names']}, were recommended "
            f"{row['unmatched_count']:,} and {row['other_unmatched_count']:,} times"
        )
        cures.append("Give the places that lie in the city as `steering.aliases`.")
    stake = f"That could hide or explain a gap of {row['gap_limit']:g} {unit(row['outcome'])}."
    return f"For {between(row)}, {', and '.join(causes)}. {stake}", " ".join(cures)
