"""Turn a crime file into a part: find its feed, parse it, and note what later checks need to know."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import duckdb

from dagster_project.core.encodings import guess_warnings
from dagster_project.core.errors import InputError
from dagster_project.sources.crimes.cells import Period
from dagster_project.sources.crimes.incidents import IncidentParser
from dagster_project.sources.formats.layout import (
    Layout,
    choose_layouts,
    find_layout,
    missing_columns,
    read_head,
)
from dagster_project.sources.formats.sheets import open_sheets
from dagster_project.sources.formats.unpack import GB
from dagster_project.sources.raw import file_literal
from dagster_project.study.cities import City, Feed, built_in_cities, load_city
from dagster_project.study.offenses import normalize_code

MAX_CRIME_FILE_BYTES = 100 * GB
MAX_DISTINCT_CODES = 50_000
SAMPLE_POINTS = 200
MIN_ROWS_TO_SHOW_MONTHS = 20


@dataclass(frozen=True)
class Part:
    """What the ledger remembers of a parsed file, so that it is never opened again."""

    feed: str
    rows: int
    incidents: int  # more than `rows` in a feed of counts
    period: Period
    roles: list[str]
    has_times: bool
    rows_by_day: dict[str, int]  # by the first day of each period
    codes: list[tuple[str, str, str, int]]  # role, as written, normalized, rows
    points: list[tuple[float, float]]  # an even sample of (latitude, longitude)
    warnings: list[str]

    @property
    def spans(self) -> list[tuple[date, date]]:
        """The first and last day of each period that has rows, in order."""
        starts = sorted(map(date.fromisoformat, self.rows_by_day))
        if self.period == "month":
            return [(day, day.replace(day=monthrange(day.year, day.month)[1])) for day in starts]
        return [(day, date(day.year, 12, 31) if self.period == "year" else day) for day in starts]

    @property
    def first_day(self) -> date | None:
        return date.fromisoformat(min(self.rows_by_day)) if self.rows_by_day else None

    @property
    def last_day(self) -> date | None:
        return self.spans[-1][1] if self.rows_by_day else None


def parse_part(
    connection: duckdb.DuckDBPyConnection,
    path: Path,
    city: City,
    feeds: list[Feed],
    part_id: int,
    target: Path,
) -> Part:
    """Read `path` as that one of `feeds` whose columns it has most of."""
    with open_sheets(path, MAX_CRIME_FILE_BYTES, city.encoding) as sheets:
        heads = [(sheet, read_head(sheet)) for sheet in sheets]
        fits = [
            (feed, [find_layout(sheet, head, columns_of(feed)) for sheet, head in heads]) for feed in feeds
        ]
        feed, layouts = max(fits, key=lambda fit: max(_fit(fit[0], layout) for layout in fit[1]))
        layouts = _complete_layouts(layouts, feed, city)
        parser = IncidentParser(connection, feed, city.time_zone, part_id, target)
        parser.parse(layouts)
        encodings = {layout.sheet.label: layout.sheet.file.encoding for layout in layouts}
    roles = [role for role in layouts[0].positions if all(role in layout.positions for layout in layouts)]
    part = _summarize(parser, path, roles)
    offenses_and_areas = [as_written for _, as_written, _, _ in part.codes]
    for label, encoding in encodings.items():
        part.warnings.extend(guess_warnings(label, encoding, city.encoding, offenses_and_areas))
    return part


def columns_of(feed: Feed) -> dict[str, tuple[str, ...]]:
    return {str(role): names for role, names in feed.columns.items()}


def _required(feed: Feed, layout: Layout) -> list[str]:
    roles = [
        role
        for role in ("date", "year", "month", "day", "offense", "count", "incident")
        if role in feed.columns
    ]
    found = layout.positions.keys()
    if found & {"latitude", "longitude"}:
        return [*roles, "latitude", "longitude"]
    if found & {"point", "area"}:
        return roles
    return roles + [role for role in ("latitude", "longitude", "point", "area") if role in feed.columns]


def _fit(feed: Feed, layout: Layout) -> tuple[bool, int]:
    return not layout.missing(_required(feed, layout)), len(layout.positions)


def _complete_layouts(layouts: list[Layout], feed: Feed, city: City) -> list[Layout]:
    best = max(layouts, key=lambda layout: _fit(feed, layout))
    if best.sheet.unit == "record" and not best.header:
        return [Layout(best.sheet, 0, ["date", "offense"], {"date": 0, "offense": 1}, [])]  # JSON's `[]`
    if missing := best.missing(_required(feed, best)):
        raise missing_columns(best, columns_of(feed), missing, _owner_hint(best, city))
    return choose_layouts(layouts, columns_of(feed), _required(feed, best))


def _owner_hint(layout: Layout, city: City) -> str:
    for other in (load_city(name) for name in built_in_cities() if name != city.id):
        for feed in other.feeds:
            if _fit(feed, find_layout(layout.sheet, [(1, layout.header)], columns_of(feed)))[0]:
                return f"It looks like a file of {other.name}, not of {city.name}: move it to that city's folder."
    return f"Add or rename the column, or list its header under `columns` in the city file of {city.name}."


def _summarize(parser: IncidentParser, source: Path, roles: list[str]) -> Part:
    connection = parser.connection
    table = f"read_parquet({file_literal(parser.target)}, hive_partitioning = false, file_row_number = true)"
    days = connection.sql(
        "select occurred_at::date, count(*), sum(incident_count), max(occurred_at) > occurred_at::date "
        f"from {table} group by 1"
    ).fetchall()
    rows, incidents = sum(day[1] for day in days), sum(day[2] for day in days)
    codes = []
    for role in ("offense", "area"):
        counts = connection.sql(
            f"select {role}, count(*) from {table} where {role} is not null group by 1 order by 1 "
            f"limit {MAX_DISTINCT_CODES + 1}"
        ).fetchall()
        if len(counts) > MAX_DISTINCT_CODES:
            raise InputError(
                f"{source} has more than {MAX_DISTINCT_CODES:,} different values of `{role}`. "
                "Name a column of codes or categories for it in the city file."
            )
        codes += [(role, text, normalize_code(text), count) for text, count in counts]
    points = connection.sql(
        f"select distinct latitude, longitude from {table} where file_row_number % {rows // SAMPLE_POINTS + 1} = 0 "
        "and isfinite(latitude) and isfinite(longitude) and (latitude != 0 or longitude != 0) order by all"
    ).fetchall()
    rows_by_day = {str(day): count for day, count, *_ in days if day is not None}
    has_times = any(is_timed for *_, is_timed in days)
    period = parser.period
    # A spreadsheet or a portal writes a month or a year as its first day.
    is_telling = len(rows_by_day) > 1 and ("count" in roles or rows >= MIN_ROWS_TO_SHOW_MONTHS)
    if is_telling and period == "day" and not has_times and all(day.endswith("-01") for day in rows_by_day):
        period = "year" if all(day.endswith("-01-01") for day in rows_by_day) else "month"
    has_times &= parser.has_local_times
    warnings = list(dict.fromkeys(parser.warnings))
    return Part(
        parser.feed.id, rows, incidents, period, roles, has_times, rows_by_day, codes, points, warnings
    )
