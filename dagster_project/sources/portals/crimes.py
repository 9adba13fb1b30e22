"""Bring the mirror of one crime feed up to date, month by month."""

from dataclasses import dataclass
from datetime import timedelta

import pyarrow as pa
import pyarrow.parquet as pq
from pandas import Period, period_range

from dagster_project.core.errors import ServiceError
from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress
from dagster_project.sources.portals.feed import RemoteFeed, Summary
from dagster_project.sources.portals.mirror import Mirror, now
from dagster_project.study.cities import City, Feed

ATTEMPTS_AT_A_CHANGING_MONTH = 3


def months_of(city: City) -> tuple[Period, Period]:
    """Whole months, so that a window that rolls by a day refetches nothing. The build trims them."""
    today = (now() + timedelta(days=1)).date()  # it is already tomorrow somewhere
    return Period(city.window.start, "M"), Period(min(city.window.end or today, today), "M")


@dataclass
class FeedSync:
    city: City
    feed: Feed
    remote: RemoteFeed
    mirror: Mirror
    max_age_days: float
    on_progress: Progress

    def run(self, *, may_be_emptied: bool) -> dict[str, bool]:
        """The files of the months that have rows, and whether each had to be fetched."""
        first, last = months_of(self.city)
        summaries = self.remote.summarize(first, last)
        if not summaries:
            self._accept_no_rows(first, last, may_be_emptied)
        self._excuse_full_replace(summaries)
        due = {month: summary for month, summary in sorted(summaries.items()) if self._is_due(month, summary)}
        self._done, self._total = 0, sum(summary.rows for summary in due.values())
        files = {self._name(month): False for month in summaries if month not in due}
        return files | {
            self._name(month): True for month, summary in due.items() if self._fetch(month, summary)
        }

    def _name(self, month: Period) -> str:
        return f"crimes/{self.feed.id}/{month}.parquet"

    def _request(self, month: Period) -> str:
        headers = {role: names[0] for role, names in self.feed.columns.items()}
        return digest([self.remote.address(month), headers, self.city.time_zone])

    def _accept_no_rows(self, first: Period, last: Period, may_be_emptied: bool) -> None:
        """A publisher who replaces a dataset can leave it empty for a while."""
        problem = f"{self.city.name}, feed `{self.feed.id}`: the portal has no rows"
        held = sum(self._name(month) in self.mirror.records for month in period_range(first, last))
        if held and not may_be_emptied:
            raise ServiceError(
                f"{problem}, where it had {held} months before. They are kept. Try again later, or reconcile "
                "in full if the rows are gone for good."
            )
        if self.feed.retired_on is None or Period(self.feed.retired_on, "M") >= first:
            self.mirror.warnings.append(f"{problem} from {first} to {last}.")

    def _excuse_full_replace(self, summaries: dict[Period, Summary]) -> None:
        """When every row was rewritten since the last fetch, the time of writing says nothing of change."""
        records = self.mirror.records
        held = {self._name(month): one for month, one in summaries.items() if self._name(month) in records}
        seen = max((records[name].get("last_touched", "") for name in held), default="")
        if seen and min(summary.first_touched for summary in held.values()) > seen:
            self.mirror.amend({name: {"last_touched": one.last_touched} for name, one in held.items()})

    def _is_due(self, month: Period, summary: Summary) -> bool:
        record = self.mirror.current(self._name(month), self._request(month), self.max_age_days) or {}
        known = record.get("fingerprint"), record.get("last_touched")
        return known != (summary.fingerprint, summary.last_touched)

    def _fetch(self, month: Period, summary: Summary) -> int:
        """The summary on record is always older than the rows, so a change in between shows next time."""
        for _ in range(ATTEMPTS_AT_A_CHANGING_MONTH):
            table, distinct = self._download(month, summary.rows)
            if table.num_rows == distinct == summary.rows:
                if summary.rows:
                    self._store(month, table, summary)
                return summary.rows
            problem = f"sent {table.num_rows:,} rows ({distinct:,} distinct) but counts {summary.rows:,}"
            summary = self.remote.summarize(month, month).get(month, Summary())
        raise ServiceError(
            f"{self.city.name}, feed `{self.feed.id}`: for {month} the portal {problem}. It may be in the middle "
            "of an update. Try again later; the months fetched so far are kept."
        )

    def _download(self, month: Period, expected: int) -> tuple[pa.Table, int]:
        roles = {headers[0]: role for role, headers in self.feed.columns.items()}
        schema = pa.schema([(header, pa.string()) for header in roles])
        batches, keys = [], set[str]()
        for page in self.remote.pages(month, expected):
            columns = {header: [values.get(role) for _, values in page] for header, role in roles.items()}
            batches.append(pa.RecordBatch.from_pydict(columns, schema))
            keys.update(key for key, _ in page)
            self._done = min(self._done + len(page), self._total)
            self.on_progress(f"{self.city.name} {self.feed.id}", self._done, self._total)
        return pa.Table.from_batches(batches, schema), len(keys)

    def _store(self, month: Period, table: pa.Table, summary: Summary) -> None:
        # Sorted, so that the same rows make the same file however the portal numbers them.
        ordered = table.sort_by([(column, "ascending") for column in table.column_names]).combine_chunks()
        pq.write_table(ordered, self.mirror.draft(self._name(month)), compression="zstd")
        known = {
            "row_count": summary.rows,
            "fingerprint": summary.fingerprint,
            "last_touched": summary.last_touched,
        }
        self.mirror.commit(
            self._name(month), url=self.remote.address(month), request=self._request(month), **known
        )
