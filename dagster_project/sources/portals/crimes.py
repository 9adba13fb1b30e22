"""Bring the mirror of one crime feed up to date, month by month."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

import pyarrow as pa
import pyarrow.parquet as pq

from dagster_project.core.errors import ServiceError
from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress
from dagster_project.sources.portals.feed import Month, RemoteFeed, Summary
from dagster_project.sources.portals.mirror import Mirror, now
from dagster_project.study.cities import City, Feed
from dagster_project.study.portals import Services

ATTEMPTS_AT_A_CHANGING_MONTH = 3


@dataclass(frozen=True)
class MirroredMonth:
    name: str
    rows: int
    was_fetched: bool


def months_of(city: City) -> tuple[Month, Month]:
    """Whole months, so that a window that rolls by a day refetches nothing. The build trims them."""
    today = (now() + timedelta(days=1)).date()  # it is already tomorrow somewhere
    return Month.of(city.window.start), Month.of(min(city.window.end or today, today))


class FeedSync:
    def __init__(
        self, city: City, feed: Feed, remote: RemoteFeed, mirror: Mirror, services: Services
    ) -> None:
        self._city = city
        self._feed = feed
        self._remote = remote
        self._mirror = mirror
        self._max_age_days = services.reconcile_days
        self._label = f"{city.name}, feed `{feed.id}`"

    def run(self, on_progress: Progress, *, may_be_emptied: bool) -> list[MirroredMonth]:
        first, last = months_of(self._city)
        summaries = self._remote.summarize(first, last)
        if not summaries:
            self._accept_no_rows(first, last, may_be_emptied)
            return []
        self._excuse_full_replace(summaries)
        due = {month: summary for month, summary in sorted(summaries.items()) if self._is_due(month, summary)}
        months = [
            MirroredMonth(self._name(month), summary.rows, was_fetched=False)
            for month, summary in summaries.items()
            if month not in due
        ]
        total, done = sum(summary.rows for summary in due.values()), 0

        def report(rows: int) -> None:
            on_progress(f"{self._city.name} {self._feed.id}", min(done + rows, total), total)

        for month, summary in due.items():
            if rows := self._fetch(month, summary, report):
                months.append(MirroredMonth(self._name(month), rows, was_fetched=True))
            done += summary.rows
        return months

    def _name(self, month: Month) -> str:
        return f"crimes/{self._feed.id}/{month}.parquet"

    def _request(self, month: Month) -> str:
        headers = {role: names[0] for role, names in self._feed.columns.items()}
        return digest([self._remote.address(month), headers, self._city.time_zone])

    def _accept_no_rows(self, first: Month, last: Month, may_be_emptied: bool) -> None:
        """A publisher who replaces a dataset can leave it empty for a while."""
        held = [month for month in first.through(last) if self._name(month) in self._mirror.records]
        if held and not may_be_emptied:
            raise ServiceError(
                f"{self._label}: the portal has no rows, where it had {len(held)} months before. They are "
                "kept. Try again later, or reconcile in full if the rows are gone for good."
            )
        retired = self._feed.retired_on
        if retired is None or Month.of(retired) >= first:
            self._mirror.warnings.append(f"{self._label}: the portal has no rows from {first} to {last}.")

    def _excuse_full_replace(self, summaries: dict[Month, Summary]) -> None:
        """When every row was rewritten since the last fetch, the time of writing says nothing of change."""
        held = {
            self._name(month): summary
            for month, summary in summaries.items()
            if self._name(month) in self._mirror.records
        }
        seen = max((self._mirror.records[name].get("last_touched", "") for name in held), default="")
        if seen and min(summary.first_touched for summary in held.values()) > seen:
            self._mirror.amend({name: {"last_touched": one.last_touched} for name, one in held.items()})

    def _is_due(self, month: Month, summary: Summary) -> bool:
        record = self._mirror.current(self._name(month), self._request(month), self._max_age_days) or {}
        known = record.get("fingerprint"), record.get("last_touched")
        return known != (summary.fingerprint, summary.last_touched)

    def _fetch(self, month: Month, summary: Summary, report: Callable[[int], None]) -> int:
        """The summary on record is always older than the rows, so a change in between shows next time."""
        for _ in range(ATTEMPTS_AT_A_CHANGING_MONTH):
            table, distinct = self._download(month, summary.rows, report)
            if table.num_rows == distinct == summary.rows:
                self._store(month, table, summary)
                return summary.rows
            problem = f"sent {table.num_rows:,} rows ({distinct:,} distinct) but counts {summary.rows:,}"
            summary = self._remote.summarize(month, month).get(month, Summary())
        raise ServiceError(
            f"{self._label}: for {month} the portal {problem}. It may be in the middle of an update. "
            "Try again later; the months fetched so far are kept."
        )

    def _download(self, month: Month, expected: int, report: Callable[[int], None]) -> tuple[pa.Table, int]:
        roles = {headers[0]: role for role, headers in self._feed.columns.items()}
        schema = pa.schema([(header, pa.string()) for header in roles])
        batches, keys, received = [], set[str](), 0
        for page in self._remote.pages(month, expected):
            columns = {header: [values.get(role) for _, values in page] for header, role in roles.items()}
            batches.append(pa.RecordBatch.from_pydict(columns, schema))
            keys.update(key for key, _ in page)
            received += len(page)
            report(received)
        return pa.Table.from_batches(batches, schema), len(keys)

    def _store(self, month: Month, table: pa.Table, summary: Summary) -> None:
        if not table.num_rows:
            return
        name = self._name(month)
        # Sorted, so that the same rows make the same file however the portal numbers them.
        ordered = table.sort_by([(column, "ascending") for column in table.column_names]).combine_chunks()
        pq.write_table(ordered, self._mirror.draft(name), compression="zstd")
        self._mirror.commit(
            name,
            url=self._remote.address(month),
            request=self._request(month),
            row_count=summary.rows,
            fingerprint=summary.fingerprint,
            last_touched=summary.last_touched,
        )
