"""Read any small table that a person saved into text columns named by role, and parse its numbers."""

import math
import unicodedata
from collections.abc import Collection
from functools import cache
from itertools import chain
from pathlib import Path

import pandas as pd

from dagster_project.core.encodings import guess_warnings
from dagster_project.core.errors import InputError
from dagster_project.sources.formats import numbers
from dagster_project.sources.formats.layout import (
    Columns,
    Layout,
    choose_layouts,
    find_layout,
    header_key,
    read_head,
    records,
)
from dagster_project.sources.formats.sheets import open_sheets
from dagster_project.sources.formats.unpack import GB

MAX_TABLE_BYTES = GB // 2
MAX_TABLE_ROWS = 2_000_000

_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b"))


def read_table(
    path: Path,
    columns: Columns,
    required: Collection[str],
    *,
    encoding: str | None = None,
    verbatim: Collection[str] = (),
) -> pd.DataFrame:
    """The records of a file, as text ("" where empty), with a column for each role that it has.

    Text is tidied, except in the roles `verbatim`. Two more columns say where each record is: `line` (a number)
    and `place` (file and line, for messages). `attrs["warnings"]` says if text rests on a guessed encoding,
    and `attrs["unused"]` has the headers that fit no role.
    """
    with open_sheets(path, MAX_TABLE_BYTES, encoding) as sheets:
        layouts = [find_layout(sheet, read_head(sheet), columns) for sheet in sheets]
        layouts = choose_layouts(layouts, columns, required)
        parts = []
        warnings = []
        for layout in layouts:
            part = _read_sheet(layout, verbatim)
            parts.append(part)
            texts = chain.from_iterable(part[role] for role in layout.positions)
            warnings += guess_warnings(layout.sheet.label, layout.sheet.file.encoding, encoding, texts)
    table = pd.concat(parts, ignore_index=True).fillna("")
    headers: dict[str, str] = {}
    for layout in layouts:
        for role, position in layout.positions.items():
            headers.setdefault(role, layout.header[position].strip())
    unused = [
        name.strip()
        for layout in layouts
        for position, name in enumerate(layout.header)
        if name.strip() and position not in layout.positions.values()
    ]
    table.attrs = {
        "headers": headers,
        "separator": layouts[0].sheet.separator,
        "warnings": warnings,
        "unused": list(dict.fromkeys(unused)),
    }
    return table


def _read_sheet(layout: Layout, verbatim: Collection[str]) -> pd.DataFrame:
    repeated_columns = _repeated_columns(layout)
    tidy = cache(clean_text)
    readers = [(str if role in verbatim else tidy, position) for role, position in layout.positions.items()]
    rows, lines = [], []
    for line, cells in records(layout):
        for position, other in repeated_columns:
            if cells[position].strip() != cells[other].strip():
                raise InputError(
                    f"{layout.sheet.place(line)}: two columns are named `{layout.header[position]}`, and they "
                    "differ. Remove or rename one."
                )
        rows.append([read(cells[position]) for read, position in readers])
        lines.append(line)
        if len(rows) > MAX_TABLE_ROWS:
            raise InputError(
                f"{layout.sheet.label} has more than {MAX_TABLE_ROWS:,} rows, the limit. Split it."
            )
    table = pd.DataFrame(rows, columns=list(layout.positions), dtype=str)
    return table.assign(
        line=pd.array(lines, dtype="int64"), place=[layout.sheet.place(line) for line in lines]
    )


def _repeated_columns(layout: Layout) -> list[tuple[int, int]]:
    """The positions of a column that is used and of a later one with the same header, for each such pair."""
    keys = [header_key(name) for name in layout.header]
    return [
        (position, other)
        for position in layout.positions.values()
        for other in range(position + 1, len(keys))
        if keys[other] == keys[position]
    ]


def clean_text(text: str) -> str:
    """Trimmed, with single plain spaces and composed accents, so that equal names compare equal."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def parse_numbers(
    table: pd.DataFrame,
    role: str,
    *,
    whole: bool = False,
    low: float = -math.inf,
    high: float = math.inf,
    decimal: str | None = None,
) -> pd.Series:
    """A column of `read_table` as floats, NaN where it is empty or says "n/a". Anything else is an error."""
    tidied = {text: numbers.tidy(text) for text in table[role].unique()}
    present = {text: tidy for text, tidy in tidied.items() if tidy.upper() not in numbers.MISSING_WORDS}
    mark = decimal or _decimal_mark(table, role, present, whole)
    values = {}
    for text, tidy in present.items():
        value = numbers.to_number(tidy, mark)
        if value is None:
            if numbers.shown_decimal_mark([tidy]):
                raise bad_value(table, role, text, f"has another decimal mark than `{mark}`")
            raise bad_value(table, role, text, "is not a number")
        if whole and not value.is_integer():
            raise bad_value(table, role, text, "is not a whole number")
        if not low <= value <= high:
            raise bad_value(table, role, text, f"is below {low:g}" if value < low else f"is above {high:g}")
        values[text] = value
    return table[role].map(values).astype("float64")


def _decimal_mark(table: pd.DataFrame, role: str, present: dict[str, str], whole: bool) -> str:
    """Told from the column itself if possible, then from the other columns, and last from the kind of file.

    `present` maps each filled cell of the column to its tidied text.
    """
    mark_in_column = numbers.shown_decimal_mark(present.values())
    if mark_in_column:
        return mark_in_column
    ambiguous = [text for text, tidy in present.items() if numbers.ambiguous_mark(tidy)]
    if not ambiguous:
        return "."
    example = ambiguous[0]
    mark = numbers.ambiguous_mark(present[example])
    # In a column of whole numbers, the mark of 1.234 can only be for thousands. That of 1.000 can be either.
    if whole and not all(present[text].endswith("000") for text in ambiguous):
        return "," if mark == "." else "."
    cells = table.drop(columns=["line", "place"]).head(1000).to_numpy().ravel()
    mark_in_table = numbers.shown_decimal_mark(numbers.tidy(text) for text in cells if isinstance(text, str))
    if mark_in_table:
        return mark_in_table
    if table.attrs.get("separator") in (",", None):
        return "."
    raise bad_value(
        table,
        role,
        example,
        f"is ambiguous: `{mark}` may mark decimals or thousands",
        "Save it without thousands marks",
    )


def bad_value(table: pd.DataFrame, role: str, text: str, problem: str, fix: str = "Mend it") -> InputError:
    """An error about the first record that has `text` in the column of `role`."""
    place = table.loc[table[role] == text, "place"].iloc[0]
    header = table.attrs.get("headers", {}).get(role, role)
    return InputError(f"{place}: `{text[:60]}` in column `{header}` {problem}. {fix}.")
