"""Open CSV, Excel, JSON and Parquet files alike, as numbered rows of text cells."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from dagster_project.core.errors import InputError
from dagster_project.sources.formats.json_records import json_rows, looks_like_json
from dagster_project.sources.formats.rows import MAX_RECORD_CHARACTERS, Row, cell_text, over_limit
from dagster_project.sources.formats.unpack import PlainFile, unpacked

SEPARATORS = ",;\t|"
MAX_COLUMNS = 20_000
MAX_BLANK_ROWS = 2_000_000  # in a row; Excel can write a million


@dataclass(frozen=True)
class Sheet:
    """One table of a file: a CSV, a worksheet, a member of a zip."""

    file: PlainFile
    label: str
    unit: str  # what the number of a row counts
    read: Callable[[], Iterator[Row]]
    separator: str | None = None

    def place(self, number: int) -> str:
        return f"{self.label}, {self.unit} {number}"

    def rows(self) -> Iterator[Row]:
        """The rows that are not blank."""
        last_filled = 0
        for number, cells in self.read():
            if len(cells) > MAX_COLUMNS:
                raise over_limit(self.place(number), MAX_COLUMNS, "columns")
            if any(map(str.strip, cells)):
                last_filled = number
                yield number, cells
            elif number - last_filled > MAX_BLANK_ROWS:
                raise over_limit(self.label, MAX_BLANK_ROWS, "blank rows in a row")


@contextmanager
def open_sheets(path: Path, max_bytes: int, encoding: str | None = None) -> Iterator[list[Sheet]]:
    with unpacked(path, max_bytes, encoding) as files:
        sheets = [sheet for file in files for sheet in _sheets_of(file)]
        if not sheets:
            raise InputError(
                f"{path} is not a table that can be read. Save it as CSV, .xlsx, JSON or Parquet."
            )
        yield sheets


def _sheets_of(file: PlainFile) -> list[Sheet]:
    if file.format == "parquet":
        return [Sheet(file, file.label, "record", partial(_parquet_rows, file))]
    if file.format == "xlsx":
        return _worksheets(file)
    if file.format != "text":
        return []
    if looks_like_json(file):
        return [Sheet(file, file.label, "record", partial(json_rows, file))]
    separator = _likeliest_separator(file.start)
    return [Sheet(file, file.label, "line", partial(_csv_rows, file, separator), separator)]


def _worksheets(file: PlainFile) -> list[Sheet]:
    from dagster_project.sources.formats.excel import worksheet_names, worksheet_rows

    names = worksheet_names(file)
    sheets = []
    for name in names:
        label = f"{file.label} (sheet {name})" if len(names) > 1 else file.label
        sheets.append(Sheet(file, label, "row", partial(worksheet_rows, file, name)))
    return sheets


def _likeliest_separator(text: str) -> str:
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    return max(SEPARATORS, key=lambda separator: pattern_score(text, SimpleDialect(separator, '"', "")))


def _csv_rows(file: PlainFile, separator: str) -> Iterator[Row]:
    """Each row has the number of its first line, since a quoted cell may span several."""
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    first_line = 1
    characters_in_row = 0

    def lines_within_limit() -> Iterator[str]:
        nonlocal characters_in_row
        for line in file.lines(MAX_RECORD_CHARACTERS + 1):
            characters_in_row += len(line)
            if characters_in_row > MAX_RECORD_CHARACTERS:
                what = "characters in one row (is a quote never closed?)"
                raise over_limit(f"{file.label}, line {first_line}", MAX_RECORD_CHARACTERS, what)
            yield line

    reader = csv.reader(lines_within_limit(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield first_line, cells
            first_line = reader.line_num + 1
            characters_in_row = 0
    except csv.Error as error:
        raise InputError(
            f"{file.label}, line {first_line}: a quote is never closed or is out of place ({error}). "
            "If the file was cut short, download it again; otherwise mend that line."
        ) from error


def _parquet_rows(file: PlainFile) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(file.path) as table:
            yield 0, table.schema_arrow.names
            number = 0
            for batch in table.iter_batches(batch_size=10_000):
                for values in zip(*map(_values_of, batch.columns), strict=True):
                    number += 1
                    yield number, [cell_text(value) for value in values]
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"{file.label} is cut short or damaged ({error}). Download it again.") from error


def _values_of(column: Any) -> list[Any]:
    """Text is decoded here, because Arrow refuses half an emoji."""
    import pyarrow as pa

    if column.type not in (pa.string(), pa.large_string()):
        return list(column.to_pylist())
    contents = column.cast(pa.large_binary()).to_pylist()
    return [None if content is None else content.decode("utf-8", "surrogatepass") for content in contents]
