"""Parse one crime file into one Parquet part with typed columns.

DuckDB streams a regular CSV or Parquet file. Any other file, and any that DuckDB objects to, goes through
the general reader first, which copes with more and knows the line of a fault. The cells of both are
parsed by the same SQL.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from dagster_project.core.encodings import is_wide
from dagster_project.core.errors import InputError
from dagster_project.core.sql import literal
from dagster_project.sources.crimes import cells
from dagster_project.sources.crimes.cells import DateOrder, Period
from dagster_project.sources.formats.layout import Layout, is_units, records
from dagster_project.sources.raw import INCIDENTS, file_literal
from dagster_project.study.cities import Feed

_BATCH_ROWS = 50_000
_DAY_SECONDS = 86_400
_EXPECTED = {
    "date": "a date",
    "updated": "a date",
    "year": "a year",
    "month": "a month",
    "day": "a day of that month",
    "time": "a time of day",
    "count": "a count (write 0 for none)",
    "latitude": "a number",
    "longitude": "a number",
    "point": "a point",
    "id": "a whole id: a spreadsheet cut its digits",
    "incident": "a whole id: a spreadsheet cut its digits",
}


class AmbiguousDatesError(InputError):
    """Neither the file nor its feed says whether 01/02/2020 is in January."""


@dataclass
class IncidentParser:
    """Writes the records of one file's sheets to `target`."""

    connection: duckdb.DuckDBPyConnection
    feed: Feed
    time_zone: str | None
    part_id: int
    target: Path
    warnings: list[str] = field(default_factory=list)
    period: Period = "day"
    has_local_times: bool = True

    def parse(self, layouts: Sequence[Layout]) -> None:
        if len(layouts) > 1 or not self._stream(layouts[0]):
            self._read_with_care(layouts)
        if self.feed.crs:
            self._to_degrees(self.feed.crs)

    def _stream(self, layout: Layout) -> bool:
        """Whether DuckDB could read the file by itself."""
        scan = _direct_scan(layout)
        if scan is None or "count" in layout.positions:  # tables of counts often have rows of totals
            return False
        try:
            self._copy([self._select(scan, layout, is_screened=False)])
        except (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.IOException):
            return False
        return True

    def _read_with_care(self, layouts: Sequence[Layout]) -> None:
        texts = [self.target.with_suffix(f".{index}.text") for index in range(len(layouts))]
        selects = []
        for index, (layout, text) in enumerate(zip(layouts, texts, strict=True)):
            _write_text(layout, text)
            # One number carries both the sheet and the line through an SQL error.
            scan = (
                f"select * replace (line * {len(layouts)} + {index} as line) "
                f"from read_parquet({file_literal(text)}, hive_partitioning = false)"
            )
            selects.append(self._select(scan, layout, is_screened=True))
        try:
            self._copy(selects)
        except duckdb.InvalidInputException as error:
            if not (bad := cells.BAD_CELL.search(str(error))):
                raise
            line, index = divmod(int(bad[1]), len(layouts))
            raise _bad_cell(layouts[index], line, bad[2], bad[3]) from error
        for text in texts:
            text.unlink()

    def _order_in_sample(self, layout: Layout) -> DateOrder | None:
        shown = cells.shown_order(layout.sample_of("date"))
        if shown and len(shown) == 1 and self.feed.date_order is None:
            return shown.pop()
        shown = shown or _order_of_revisions(layout)
        return None if shown and shown != {self.feed.date_order} else self.feed.date_order

    def _order_in_file(self, scan: str, layout: Layout) -> DateOrder:
        """The order that the whole file proves, or else the feed's. Never a guess."""
        pattern = literal(cells.DAY_AND_MONTH)
        query = f"select distinct regexp_extract(date, {pattern}) from ({scan}) where date is not null"
        days = [day for (day,) in self.connection.sql(query).fetchall()]
        shown, stated = cells.shown_order(days), self.feed.date_order
        if stated and shown == set():
            # A file that a spreadsheet respelled may show it only in its other column of dates.
            shown = _order_of_revisions(layout)
        if shown and len(shown) == 1:
            order = shown.pop()
            if stated not in (None, order):
                self.warnings.append(
                    f"{layout.sheet.label} has its dates {order.replace('_', ' ')}, and was read so."
                )
            return order
        if stated or shown is None:
            return stated or "month_first"
        raise AmbiguousDatesError(
            f"{layout.sheet.label}: dates such as `{layout.sample_of('date')[0]}` in column "
            f"`{layout.header[layout.positions['date']]}` do not settle whether the day or the month comes first. "
            "Give the feed `date_order: day_first` or `date_order: month_first` in the city file."
        )

    def _dates(self, scan: str, layout: Layout, *, is_screened: bool) -> tuple[str, DateOrder]:
        """The SQL for when an incident occurred, and the order of day and month in the file."""
        roles, order = layout.positions, self.feed.date_order or "month_first"
        if "year" in roles:
            self.period = "day" if "day" in roles else "month" if "month" in roles else "year"
            return cells.split_date(roles), order
        sample, zone = layout.sample_of("date"), self.time_zone
        if (period := cells.period_of(sample)) != "day":
            self.period = period
            return cells.first_day("date", period), order
        epochs = cells.epochs(sample)
        if len(epochs) > 2 and not any(seconds % _DAY_SECONDS for seconds in epochs):
            zone = None  # days, which a conversion would turn into the evenings before
        elif epochs and not zone:
            self.has_local_times = "time" in roles
            self.warnings.append(
                f"{layout.sheet.label} has epoch times, such as `{sample[0]}`, so its days are those of UTC"
                f"{'' if self.has_local_times else ' and night counts are null'}. "
                "Give the city a `time_zone`, such as America/Chicago."
            )
        order = (not is_screened and self._order_in_sample(layout)) or self._order_in_file(scan, layout)
        return cells.timestamp("date", sample, order, zone), order

    def _times(self, scan: str, layout: Layout) -> str:
        if cells.share_of_hours(layout.sample_of("time")) >= 0.5:
            times = self.connection.sql(
                f"select distinct time from ({scan}) where time is not null limit 2000"
            )
            if cells.share_of_hours(text for (text,) in times.fetchall()) >= 0.8:
                return cells.hour_of_day("time")
        return cells.time_of_day("time")

    def _select(self, scan: str, layout: Layout, *, is_screened: bool) -> str:
        roles = layout.positions
        columns = dict.fromkeys(INCIDENTS.names, "null::varchar")
        columns |= {"part_id": f"{self.part_id}::bigint", "incident_count": "1::bigint", "offense": "offense"}
        columns |= {"updated_at": "null::timestamp", "latitude": "null::double", "longitude": "null::double"}
        columns["occurred_at"], order = self._dates(scan, layout, is_screened=is_screened)
        if "updated" in roles:
            # A spreadsheet may have respelled one column of dates and not the other.
            sample = layout.sample_of("updated")
            shown = _order_of_revisions(layout)
            own_order = shown.pop() if shown and len(shown) == 1 else order
            columns["updated_at"] = cells.timestamp("updated", sample, own_order, self.time_zone)
        if "count" in roles:
            columns["incident_count"] = cells.count(
                "count", layout.sample_of("count"), layout.sheet.separator
            )
        ids = {"id": "row_id", "incident": "incident_id"}
        columns |= {name: cells.identifier(role) for role, name in ids.items() if role in roles}
        for axis in ("latitude", "longitude"):
            if axis in roles:
                columns[axis] = cells.coordinate(axis)
            elif "point" in roles:
                columns[axis] = cells.coordinate_of_point("point", axis)
        if "area" in roles:
            columns["area"] = "area"
        if not is_screened:
            # Only the general reader can tell a note or a row of totals from a record without a date.
            date = "year" if "year" in roles else "date"
            is_doubtful = f"{date} is null and (offense is null or try_cast(offense as double) is not null)"
            columns["offense"] = f"case when {is_doubtful} then error('unscreened') else offense end"
        is_filled = "true" if is_screened else f"coalesce({', '.join(roles)}) is not null"
        listed = ", ".join(f"{sql} as {name}" for name, sql in columns.items())
        clock = self._times(scan, layout) if "time" in roles else "null::time"
        # Stored, the hash spares every later build from reading all ids to find the repeated ones.
        return (
            "select * exclude (clock) replace (coalesce(occurred_at::date + clock, occurred_at) as occurred_at, "
            "case when row_id is not null then hash(row_id) end as id_hash) "
            f"from (select {listed}, {clock} as clock from ({scan}) where {is_filled})"
        )

    def _copy(self, selects: list[str]) -> None:
        # A small dictionary fits offenses and areas, and is given up early for ids and points.
        options = "format parquet, dictionary_size_limit 1000"
        self.connection.execute(f"copy ({' union all '.join(selects)}) to {literal(self.target)} ({options})")

    def _to_degrees(self, crs: str) -> None:
        from pyproj import Transformer
        from pyproj.exceptions import CRSError

        try:
            transformer = Transformer.from_crs(crs, 4326, always_xy=True)
        except CRSError as error:
            raise InputError(
                f"The `crs` of feed {self.feed.id}, `{crs}`, is unknown. Write it like EPSG:27700."
            ) from error
        projected = self.target.rename(self.target.with_suffix(".projected"))
        with pq.ParquetFile(projected) as source, pq.ParquetWriter(self.target, INCIDENTS) as sink:
            for batch in source.iter_batches():
                columns = dict(zip(batch.schema.names, batch.columns, strict=True))
                x, y = (columns[axis].to_numpy(zero_copy_only=False) for axis in ("longitude", "latitude"))
                is_unknown = ((x == 0) & (y == 0)) | (x != x) | (y != y)
                for axis, degrees in zip(("longitude", "latitude"), transformer.transform(x, y), strict=True):
                    columns[axis] = pa.array(degrees, mask=is_unknown)
                sink.write_batch(pa.record_batch(columns, INCIDENTS))
        projected.unlink()


def _order_of_revisions(layout: Layout) -> set[DateOrder] | None:
    """The orders of day and month that the first cells of the column `updated` prove."""
    if "updated" not in layout.positions:
        return None
    return cells.shown_order(layout.sample_of("updated"))


def _direct_scan(layout: Layout) -> str | None:
    sheet, width = layout.sheet, len(layout.header)
    path = file_literal(sheet.file.path)
    if sheet.file.format == "parquet":
        if any(getattr(kind, "tz", None) for kind in pq.read_schema(sheet.file.path).types):
            return None
        listed = ", ".join(
            f"nullif(#{at + 1}::varchar, '') as {role}" for role, at in layout.positions.items()
        )
        return f"select {listed}, 0 as line from read_parquet({path}, hive_partitioning = false)"
    is_plain = sheet.separator and not is_wide(sheet.file.encoding) and layout.header_number == 1
    if not is_plain or any(map(is_units, layout.sample[:1])):
        return None
    listed = ", ".join(f"c{position} as {role}" for role, position in layout.positions.items())
    types = ", ".join(f"c{position}: 'varchar'" for position in range(width))
    return (
        f"select {listed}, 0 as line from read_csv({path}, auto_detect = false, header = true, "
        f"delim = {literal(sheet.separator)}, quote = '\"', escape = '\"', columns = {{{types}}}, "
        "compression = 'none', hive_partitioning = false, strict_mode = true)"
    )


def _write_text(layout: Layout, target: Path) -> None:
    schema = pa.schema([("line", pa.int64()), *((role, pa.string()) for role in layout.positions)])
    rows = records(layout)
    with pq.ParquetWriter(target, schema) as writer:
        while batch := list(islice(rows, _BATCH_ROWS)):
            columns = {role: [row[at] or None for _, row in batch] for role, at in layout.positions.items()}
            writer.write_table(pa.table({"line": [line for line, _ in batch], **columns}, schema))


def _bad_cell(layout: Layout, line: int, role: str, text: str) -> InputError:
    return InputError(
        f"{layout.sheet.place(line)}: `{text[:60]}` in column `{layout.header[layout.positions[role]].strip()}` "
        f"is not {_EXPECTED[role]}. Mend it, or download the file again."
    )
