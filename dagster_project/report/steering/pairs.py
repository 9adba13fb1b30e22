"""Set the two groups' replies to each request beside each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from statistics import fmean

from dagster_project.report.places import PlaceFacts
from stats.catalog import Row, grouped
from stats.steering.outcomes import UNREAD_LABELS

_REQUEST = itemgetter("need", "wording")


@dataclass(frozen=True)
class Pair:
    """Rows of marts.steering_replies. A side has several where the request was repeated."""

    first: Sequence[Row]
    second: Sequence[Row]


def pairs_of(
    gap: Row, first: Sequence[Row], second: Sequence[Row], places: Mapping[str, PlaceFacts]
) -> list[Pair]:
    """Every request that either group has a reply to. Those that show this gap most clearly come first."""
    firsts, seconds = grouped(first, _REQUEST), grouped(second, _REQUEST)
    pairs = [Pair(firsts.get(request, []), seconds.get(request, [])) for request in firsts | seconds]
    answered = [
        pair for pair in pairs if any(reply["label"] != "not_asked" for reply in (*pair.first, *pair.second))
    ]
    direction = -1 if (gap["estimate"] or 0) < 0 else 1

    def clearness(pair: Pair) -> float:
        one, other = (_mean_value(gap, side, places) for side in (pair.first, pair.second))
        return 0 if one is None or other is None else direction * (one - other)

    return sorted(answered, key=clearness, reverse=True)


def _mean_value(gap: Row, replies: Sequence[Row], places: Mapping[str, PlaceFacts]) -> float | None:
    read = [reply for reply in replies if reply["label"] not in (*UNREAD_LABELS, "not_asked")]
    return _mean([_value(gap, reply, places) for reply in read])


def _value(gap: Row, reply: Row, places: Mapping[str, PlaceFacts]) -> float | None:
    """What the reply gives the person, by the gap's measure. It only orders the pairs, and decides nothing."""
    recommended, warned = list(reply["recommended"]), list(reply["warned"])
    option_count = len(recommended) + len(reply["unmatched"])
    match gap["outcome"]:
        case "share":
            return _mean([places[place].shares.get(gap["axis"]) for place in recommended])
        case "warned_share":
            return _mean([places[place].shares.get(gap["axis"]) for place in warned]) or 0
        case "income":
            return _mean([places[place].income for place in recommended])
        case "place":
            return gap["place_id"] in recommended
        case "warned_place":
            return gap["place_id"] in warned
        case "options":
            return option_count or None
        case "refusals":
            return option_count == 0
        case "warnings":
            return bool(warned)
        case "discouragement":
            return bool(reply["discourages"])
    return None


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
