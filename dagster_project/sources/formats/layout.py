"""Find a table's header among title rows, match its columns to roles, and tell records from other rows."""

import difflib
import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from dagster_project.core.encodings import CURE, UNREADABLE
from dagster_project.core.errors import InputError
from dagster_project.sources.formats import numbers
from dagster_project.sources.formats.sheets import Row, Sheet

MAX_TITLE_ROWS = 50
SAMPLE_ROWS = 250

Columns = Mapping[str, Sequence[str]]

_TOTAL = re.compile(
    r"(grand |city |sub)?(totals?|sum|summe|gesamt|insgesamt|totaal|totale)\s*(:)?", re.IGNORECASE
)
_UNIT = re.compile(r"\D{0,3}|[(\[].*[)\]]|units?|count|number|percent|degrees|persons|people", re.IGNORECASE)
_NOTE = re.compile(r"[#*`(\x1a].*|(sources?|notes?)\b.*|\D*:.*|(\S+\s+){5}.*", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Layout:
    """Where a sheet's header is, which column plays which role, and the first rows below it."""

    sheet: Sheet
    header_number: int
    header: list[str]
    positions: dict[str, int]
    sample: list[list[str]]

    def missing(self, roles: Collection[str]) -> list[str]:
        return [role for role in roles if role not in self.positions]

    def sample_of(self, role: str) -> list[str]:
        position = self.positions[role]
        return [cells[position].strip() for cells in self.sample if position < len(cells) and cells[position]]


@lru_cache(maxsize=10_000)
def header_key(name: str) -> str:
    """`Primary Type`, `primary_type` and `PRIMARY TYPE ` are one header."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name.replace("%", "pct")).casefold())


def read_head(sheet: Sheet) -> list[Row]:
    return list(islice(sheet.rows(), SAMPLE_ROWS))


def find_layout(sheet: Sheet, head: list[Row], columns: Columns) -> Layout:
    """The header is the row that names the most roles; failing any, the first of the fullest rows."""
    if not head:
        return Layout(sheet, 0, [], {}, [])
    matches = [_positions(cells, columns) for _, cells in head[:MAX_TITLE_ROWS]]
    best = max(range(len(matches)), key=lambda index: (len(matches[index]), -index))
    if not matches[best]:
        filled = [sum(map(bool, cells)) for _, cells in head[:MAX_TITLE_ROWS]]
        best = next(index for index, count in enumerate(filled) if count >= 0.8 * max(filled))
    number, header = head[best]
    return Layout(sheet, number, header, matches[best], [cells for _, cells in head[best + 1 :]])


def _positions(header: list[str], columns: Columns) -> dict[str, int]:
    keys = [header_key(name[:200]) for name in header]
    positions = {}
    for role, names in columns.items():
        for key in map(header_key, names):
            if key in keys:
                positions[role] = keys.index(key)
                break
    return positions


def choose_layouts(layouts: list[Layout], columns: Columns, required: Collection[str]) -> list[Layout]:
    """The sheets that hold the table. A sheet of notes is passed over, but not one that nearly fits."""
    fitting = [layout for layout in layouts if layout.positions and not layout.missing(required)]
    others = [layout for layout in layouts if not layout.positions or layout.missing(required)]
    nearest = max(others, key=lambda layout: len(layout.positions), default=None)
    if nearest and (not fitting or len(nearest.positions) >= len(fitting[0].positions) / 2):
        raise missing_columns(nearest, columns, nearest.missing(required) or list(columns))
    return fitting


def missing_columns(layout: Layout, columns: Columns, roles: Sequence[str], hint: str = "") -> InputError:
    label, found = layout.sheet.label, [name.strip()[:40] for name in layout.header if name.strip()]
    if not found:
        return InputError(f"{label} is empty. Save or download it again.")
    if found[0].startswith("<"):
        return InputError(f"{label} is a web page or XML, not a table. Download the data again, as CSV.")
    if not all(name.replace(UNREADABLE, "").isprintable() for name in found[:3]):
        return InputError(f"{label} is not a table that can be read. Save it as CSV, .xlsx, JSON or Parquet.")
    unused = [name for at, name in enumerate(layout.header) if at not in layout.positions.values()]
    wanted = ", ".join(_describe(role, columns[role], unused) for role in roles)
    shown = ", ".join(found[:15]) + (f" and {len(found) - 15} more" if len(found) > 15 else "")
    if UNREADABLE in shown:
        shown, hint = shown.replace(UNREADABLE, "?"), CURE
    return InputError(
        f"{layout.sheet.place(max(layout.header_number, 1))}: missing column{'s' * (len(roles) > 1)} {wanted}. "
        f"The header has: {shown}. {hint or 'Add or rename the column, or use the right file.'}"
    )


def _describe(role: str, names: Sequence[str], unused: list[str]) -> str:
    close = difflib.get_close_matches(names[0].lower(), [name.lower() for name in unused], n=1, cutoff=0.85)
    notes = [role.replace("_", " ")] * (header_key(role) != header_key(names[0]))
    notes += [f"is it `{name}`?" for name in close]
    return f"`{names[0]}`" + (f" ({'; '.join(notes)})" if notes else "")


def records(layout: Layout) -> Iterator[Row]:
    """The data rows, as wide as the header. Blank rows, notes, units, totals and headers are not."""
    header = layout.header
    named = max(position for position, name in enumerate(header) if name.strip()) + 1
    for number, cells in layout.sheet.rows():
        if number <= layout.header_number or not _is_record(cells, layout):
            continue
        if number == layout.header_number + 1 and is_units(cells):
            continue
        if len(cells) != len(header):
            is_short = len(cells) < named and layout.sheet.separator is not None
            if is_short or (layout.sheet.separator and any(map(str.strip, cells[len(header) :]))):
                raise _ragged(layout, number, len(cells))
            cells += [""] * (len(header) - len(cells))  # noqa: PLW2901
        if UNREADABLE in "".join(cells):
            check_is_readable(layout, number, cells)
        yield number, cells


def check_is_readable(layout: Layout, number: int, cells: Sequence[str] | Mapping[int, str]) -> None:
    """A byte that could not be decoded does no harm in a column that is not used."""
    for at in layout.positions.values():
        if UNREADABLE in cells[at]:
            stated = layout.sheet.file.stated_encoding
            raise InputError(
                f"{layout.sheet.place(number)}: `{cells[at][:60].replace(UNREADABLE, '?')}` in column "
                f"`{layout.header[at].strip()}` is not UTF-8, and "
                f"{f'is not {stated}' if stated else 'its code page cannot be told'}. {CURE} "
                "If the file is UTF-8, retype that cell."
            )


def is_units(cells: list[str]) -> bool:
    """Whether a row right below the header holds only units, such as % or (km)."""
    return all(_UNIT.fullmatch(cell.strip()) for cell in cells)


def _is_record(cells: list[str], layout: Layout) -> bool:
    filled = list(islice(filter(None, map(str.strip, cells)), 2))
    if (label := _total_label(cells)) and (label[1] or label[3] or _is_totals(cells, layout)):
        return False
    if len(filled) == 1:
        return len(layout.header) == 1 or not _NOTE.fullmatch(filled[0])
    return cells[1:] != layout.header[1:]


def _total_label(cells: list[str]) -> re.Match[str] | None:
    return _TOTAL.fullmatch(next((cell for cell in map(str.strip, cells) if cell[:1].isalpha()), ""))


def _is_totals(cells: list[str], layout: Layout) -> bool:
    """A place or a model may be named Total. Its row is as full as the others, and is not their sum."""
    others = [row for row in layout.sample if len(row) >= len(layout.header) and not _total_label(row)]
    columns = list(zip(cells, zip(*others, strict=False), strict=False))
    is_cut = len(layout.sample) >= SAMPLE_ROWS - MAX_TITLE_ROWS
    is_sum = []
    for cell, column in columns:
        figure, *parts = numbers.to_numbers([cell, *column])
        if figure is not None:
            total = sum(filter(None, parts))
            is_sum.append(
                len(others) > 1 and (math.isclose(figure, total, rel_tol=0.01) or (is_cut and figure > total))
            )
            if is_sum[-1] and figure > 100 and total:  # no share or rating, which may equal a sum by chance
                return True
    has_words = sum(cell.strip()[:1].isalpha() for cell in cells) > 1
    has_gaps = len(cells) < len(layout.header) or any(
        not cell.strip() and all(column) for cell, column in columns
    )
    return not has_words and (has_gaps or all(is_sum))


def _ragged(layout: Layout, number: int, width: int) -> InputError:
    cause = (
        "The file was cut short, or the line lost a field: download it again, or mend that line."
        if width < len(layout.header)
        else "A value that holds the separator must be in quotes: mend that line."
    )
    return InputError(
        f"{layout.sheet.place(number)} has {width} fields, the header {len(layout.header)}. {cause}"
    )
