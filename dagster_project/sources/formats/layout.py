"""Find a table's header among title rows, match its columns to roles, and tell records from other rows."""

import difflib
import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from dagster_project.core.encodings import ENCODING_ADVICE, REPLACEMENT_CHARACTER
from dagster_project.core.errors import InputError
from dagster_project.sources.formats import numbers
from dagster_project.sources.formats.rows import Row
from dagster_project.sources.formats.sheets import Sheet

MAX_TITLE_ROWS = 50
SAMPLE_ROWS = 250

Columns = Mapping[str, Sequence[str]]

_TOTAL = re.compile(
    r"(?P<prefix>grand |city |sub)?(totals?|sum|summe|gesamt|insgesamt|totaal|totale)\s*(?P<colon>:)?",
    re.IGNORECASE,
)
_UNIT = re.compile(r"\D{0,3}|[(\[].*[)\]]|units?|count|number|percent|degrees|persons|people", re.IGNORECASE)
# A comment, a footnote, a source line, a label with a colon, or a sentence of six words or more.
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
    label = layout.sheet.label
    found = [name.strip()[:40] for name in layout.header if name.strip()]
    if not found:
        return InputError(f"{label} is empty. Save or download it again.")
    if found[0].startswith("<"):
        return InputError(f"{label} is a web page or XML, not a table. Download the data again, as CSV.")
    if not all(name.isprintable() for name in found[:3]):
        return InputError(f"{label} is not a table that can be read. Save it as CSV, .xlsx, JSON or Parquet.")
    unused = [
        name for position, name in enumerate(layout.header) if position not in layout.positions.values()
    ]
    wanted = ", ".join(_describe(role, columns[role], unused) for role in roles)
    shown = ", ".join(found[:15])
    if len(found) > 15:
        shown += f" and {len(found) - 15} more"
    advice = hint or "Add or rename the column, or use the right file."
    if not shown.isascii() and not layout.sheet.file.encoding.startswith("utf"):
        advice += f" The file was read as {layout.sheet.file.encoding}, which may be wrong. {ENCODING_ADVICE}"
    noun = "columns" if len(roles) > 1 else "column"
    return InputError(
        f"{layout.sheet.place(max(layout.header_number, 1))}: missing {noun} {wanted}. "
        f"The header has: {shown}. {advice}"
    )


def _describe(role: str, names: Sequence[str], unused: list[str]) -> str:
    """A missing column's header, with its role if that differs, and any header that looks like a typo of it."""
    header = names[0]
    notes = []
    if header_key(role) != header_key(header):
        notes.append(role.replace("_", " "))
    similar = difflib.get_close_matches(header.lower(), [name.lower() for name in unused], n=1, cutoff=0.85)
    if similar:
        notes.append(f"is it `{similar[0]}`?")
    return f"`{header}` ({'; '.join(notes)})" if notes else f"`{header}`"


def records(layout: Layout) -> Iterator[Row]:
    """The data rows, each as wide as the header. Blank rows, notes, units, totals and headers are left out."""
    header = layout.header
    named_width = max(position for position, name in enumerate(header) if name.strip()) + 1
    for number, cells in layout.sheet.rows():
        if number <= layout.header_number or not _is_record(cells, layout):
            continue
        if number == layout.header_number + 1 and is_units(cells):
            continue
        if len(cells) != len(header):
            is_csv = layout.sheet.separator is not None
            has_extra_values = any(cell.strip() for cell in cells[len(header) :])
            if is_csv and (len(cells) < named_width or has_extra_values):
                raise _wrong_width(layout, number, len(cells))
            cells.extend([""] * (len(header) - len(cells)))
        # A byte that could not be decoded does no harm in a column that is not used.
        for position in layout.positions.values():
            if REPLACEMENT_CHARACTER in cells[position] and layout.sheet.file.has_invalid_bytes:
                raise undecodable_cell(layout, number, position, cells[position], layout.sheet.file.encoding)
        yield number, cells


def undecodable_cell(layout: Layout, number: int, position: int, text: str, encoding: str) -> InputError:
    return InputError(
        f"{layout.sheet.place(number)}: `{text[:60]}` in column `{layout.header[position].strip()}` is not valid "
        f"{encoding.removesuffix('-sig')}. {ENCODING_ADVICE} If the rest of the file is right, retype that cell."
    )


def is_units(cells: list[str]) -> bool:
    """Whether a row right below the header holds only units, such as % or (km)."""
    return all(_UNIT.fullmatch(cell.strip()) for cell in cells)


def _is_record(cells: list[str], layout: Layout) -> bool:
    label = _total_label(cells)
    if label and (label["prefix"] or label["colon"] or _is_totals(cells, layout)):
        return False
    first_two_values = list(islice(filter(None, map(str.strip, cells)), 2))
    if len(first_two_values) == 1:
        return len(layout.header) == 1 or not _NOTE.fullmatch(first_two_values[0])
    # A header repeats where files were joined. Its first cell may then begin with a byte order mark.
    return cells[1:] != layout.header[1:]


def _total_label(cells: list[str]) -> re.Match[str] | None:
    """The match, if the row's first cell that begins with a letter says "Total" or the like."""
    first_word = next((cell for cell in map(str.strip, cells) if cell[:1].isalpha()), "")
    return _TOTAL.fullmatch(first_word)


def _is_totals(cells: list[str], layout: Layout) -> bool:
    """A place or a model may be named Total. Its row is as full as the others, and is not their sum."""
    other_rows = [row for row in layout.sample if len(row) >= len(layout.header) and not _total_label(row)]
    cells_with_columns = list(zip(cells, zip(*other_rows, strict=False), strict=False))
    sample_is_partial = len(layout.sample) >= SAMPLE_ROWS - MAX_TITLE_ROWS
    all_are_sums = True
    for cell, column in cells_with_columns:
        figure, *parts = numbers.to_numbers([cell, *column])
        if figure is None:
            continue
        total = sum(part for part in parts if part is not None)
        fits_total = math.isclose(figure, total, rel_tol=0.01) or (sample_is_partial and figure > total)
        is_sum = len(other_rows) > 1 and fits_total
        # One large sum settles it. A share or a rating may equal a sum by chance.
        if is_sum and figure > 100 and total != 0:
            return True
        all_are_sums = all_are_sums and is_sum
    has_other_words = sum(cell.strip()[:1].isalpha() for cell in cells) > 1
    has_gaps = len(cells) < len(layout.header) or any(
        not cell.strip() and all(column) for cell, column in cells_with_columns
    )
    return not has_other_words and (has_gaps or all_are_sums)


def _wrong_width(layout: Layout, number: int, width: int) -> InputError:
    cause = (
        "The file was cut short, or the line lost a field: download it again, or mend that line."
        if width < len(layout.header)
        else "A value that holds the separator must be in quotes: mend that line."
    )
    return InputError(
        f"{layout.sheet.place(number)} has {width} fields, the header {len(layout.header)}. {cause}"
    )
