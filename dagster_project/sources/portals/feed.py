"""What a crime feed must offer, whichever kind of portal serves it."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pandas import Period

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.sources.formats.layout import header_key
from dagster_project.study.cities import Feed, FeedRole
from dagster_project.study.settings import suggest

# The names under which a portal returns the aggregates of one group of rows.
COUNT, FIRST_TOUCHED, LAST_TOUCHED, SUM_OF = "pb_count", "pb_first_touched", "pb_last_touched", "pb_sum_"

Group = Mapping[str, Any]
# Its kind, the field it is taken of, and the name to return it under.
Statistic = tuple[str, str, str]
# The portal's own key for a row, and its text by role.
Row = tuple[str, dict[FeedRole, str | None]]


@dataclass(frozen=True)
class Summary:
    """What the portal says of one month without sending its rows.

    `first_touched` and `last_touched` span the times at which the portal's software last wrote the
    rows. They sort as text, and are empty where it keeps none.
    """

    rows: int = 0
    fingerprint: str = ""
    first_touched: str = ""
    last_touched: str = ""


class RemoteFeed(Protocol):
    """One feed on one portal."""

    def stamp(self) -> str | None:
        """When the portal last changed the feed, if it says."""

    def summarize(self, first: Period, last: Period) -> dict[Period, Summary]:
        """The months that have rows."""

    def pages(self, month: Period, expected_rows: int) -> Iterator[list[Row]]:
        """The month's rows, in the columns that the feed names and no others."""

    def address(self, month: Period) -> str:
        """The query for a month, without its paging."""


def grouped_fields(fields: Mapping[Any, str]) -> list[str]:
    """A month is counted by each of these, so that a reclassified or relocated row shows."""
    return [fields[role] for role in ("offense", "area") if role in fields]


def statistics_of(
    fields: Mapping[Any, str], numeric: Collection[str], key: str, touched: str | None
) -> list[Statistic]:
    """Sums of coordinates tell apart two rows that swapped offenses, and show a point that moved."""
    wanted = [("count", key, COUNT)]
    wanted += [("min", touched, FIRST_TOUCHED), ("max", touched, LAST_TOUCHED)] if touched else []
    wanted += [("sum", fields[r], SUM_OF + r) for r in ("latitude", "longitude") if fields.get(r) in numeric]
    return wanted + ([("max", fields["updated"], "pb_updated")] if "updated" in fields else [])


def summary_of(groupings: Sequence[Sequence[Group]]) -> Summary:
    """Each grouping divides the same rows in its own way."""
    times = [group.get(key) for group in groupings[0] for key in (FIRST_TOUCHED, LAST_TOUCHED)]
    touched = [time if isinstance(time, str) else f"{time:015.0f}" for time in times if time is not None]
    return Summary(
        rows=sum(int(group[COUNT]) for group in groupings[0]),
        fingerprint=digest([sorted(_canonical(group) for group in groups) for groups in groupings]),
        first_touched=min(touched, default=""),
        last_touched=max(touched, default=""),
    )


def find_fields(
    feed: Feed,
    offered: Mapping[str, str],
    dates: Collection[str],
    origin: str,
    optional: Collection[str] = (),
) -> dict[FeedRole, str]:
    """The portal's field for each role. `offered` maps its field names to their display names."""
    known = {header_key(label): name for name, label in offered.items()} | {header_key(n): n for n in offered}
    fields = {}
    for role, headers in feed.columns.items():
        if match := next(filter(None, map(known.get, map(header_key, headers))), None):
            fields[role] = match
        elif role not in optional:
            raise InputError(
                f"{origin} has no field `{headers[0]}`, the `{role}` column of feed `{feed.id}`. "
                f"{suggest(headers[0], offered)}"
            )
    if fields["date"] not in dates:
        raise InputError(
            f"Field `{fields['date']}` of {origin} is not of a date type, so the portal cannot select months by "
            "it. Name a date field as the feed's `date` column, or download the data and read it from a folder."
        )
    return fields


def _canonical(group: Group) -> str:
    # The last digits of a floating-point sum depend on the order of the rows.
    stable = {
        key: format(float(value), ".11g") if key.startswith(SUM_OF) else value
        for key, value in group.items()
        if value is not None and key not in (FIRST_TOUCHED, LAST_TOUCHED)
    }
    return json.dumps(stable, sort_keys=True)
