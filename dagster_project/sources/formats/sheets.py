"""Open CSV, Excel, JSON and Parquet files alike, as numbered rows of text cells."""

import csv
import json
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from dagster_project.core.errors import InputError
from dagster_project.sources.formats.unpack import GB, PlainFile, check_size, unpacked

SEPARATORS = ",;\t|"
MAX_RECORD_CHARACTERS = 50 * 10**6  # a polygon as WKT is one cell
MAX_COLUMNS = 20_000
MAX_BLANK_ROWS = 2_000_000  # in a row; Excel can write a million
MAX_JSON_BYTES = GB // 2  # JSON is parsed in memory
MAX_JSON_VALUES = 30 * 10**6
MAX_JSON_DEPTH = 100

_FILLED = re.compile(r"\S")

Row = tuple[int, list[str]]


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
        """Those that are not blank."""
        last = 0
        for number, cells in self.read():
            if len(cells) > MAX_COLUMNS:
                raise _over_limit(self.place(number), MAX_COLUMNS, "columns")
            if any(map(str.strip, cells)):
                last = number
                yield number, cells
            elif number - last > MAX_BLANK_ROWS:
                raise _over_limit(self.label, MAX_BLANK_ROWS, "blank rows in a row")


def _over_limit(place: str, limit: int, what: str) -> InputError:
    return InputError(f"{place} has more than {limit:,} {what}, the limit. Check that it is the right file.")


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
        with _workbook(file) as workbook:
            names = [sheet.title for sheet in workbook.worksheets]
        labels = {name: f"{file.label} (sheet {name})" if len(names) > 1 else file.label for name in names}
        return [Sheet(file, labels[name], "row", partial(_xlsx_rows, file, name)) for name in names]
    if file.format != "text":
        return []
    if file.start.startswith(("[", "{")):
        return [Sheet(file, file.label, "record", partial(_json_rows, file))]
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    separator = max(SEPARATORS, key=lambda mark: pattern_score(file.start, SimpleDialect(mark, '"', "")))
    return [Sheet(file, file.label, "line", partial(_csv_rows, file, separator), separator)]


def _csv_rows(file: PlainFile, separator: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    line, size = 1, 0

    def lines() -> Iterator[str]:
        nonlocal size
        for part in file.lines(MAX_RECORD_CHARACTERS + 1):
            if (size := size + len(part)) > MAX_RECORD_CHARACTERS:
                what = "characters in one row (is a quote never closed?)"
                raise _over_limit(f"{file.label}, line {line}", MAX_RECORD_CHARACTERS, what)
            yield part

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield line, cells
            line, size = reader.line_num + 1, 0
    except csv.Error as error:
        raise InputError(
            f"{file.label}, line {line}: a quote is never closed or is out of place ({error}). "
            "If the file was cut short, download it again; otherwise mend that line."
        ) from error


@contextmanager
def _workbook(file: PlainFile) -> Iterator[Any]:
    import openpyxl

    try:
        with file.path.open("rb") as content, warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about styles and extensions, which are not read
            yield openpyxl.load_workbook(content, read_only=True, data_only=True)
    except (zipfile.BadZipFile, ParseError, KeyError, ValueError, OSError) as error:
        raise InputError(f"{file.label} is a damaged workbook ({error}). Save it again.") from error


def _xlsx_rows(file: PlainFile, name: str) -> Iterator[Row]:
    with _workbook(file) as workbook:
        sheet = workbook[name]
        sheet.reset_dimensions()  # some writers declare a smaller range than they fill
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            yield number, [_xlsx_text(cell) for cell in cells]


def _xlsx_text(cell: Any) -> str:
    if isinstance(cell.value, int | float) and "%" in (cell.number_format or ""):
        return f"{cell.value * 100:.12g}%"
    return _text(cell.value)


def _parquet_rows(file: PlainFile) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(file.path) as table:
            yield 0, table.schema_arrow.names
            number = 0
            for batch in table.iter_batches(batch_size=10_000):
                for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    number += 1
                    yield number, [_text(value) for value in values]
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file.label} is cut short or damaged ({error}). Download it again.") from error


def _json_rows(file: PlainFile) -> Iterator[Row]:
    records: Any = _json_records(_load_json(file), file.label)
    if not all(isinstance(record, list) for record in records):  # in the Census API's, the header comes first
        objects = [_flatten(one, f"{file.label}, record {number}") for number, one in enumerate(records, 1)]
        # Portals leave out the keys of empty fields, so no single record gives the header.
        header = list(dict.fromkeys(key for record in objects for key in record))
        records = chain([header], (map(record.get, header) for record in objects))
    for number, record in enumerate(records):
        cells = list(map(_text, record))
        if sum(map(len, cells)) > MAX_RECORD_CHARACTERS:
            raise _over_limit(f"{file.label}, record {number}", MAX_RECORD_CHARACTERS, "characters")
        yield number, cells


def _load_json(file: PlainFile) -> Any:
    check_size(file.label, file.path.stat().st_size, MAX_JSON_BYTES)
    text = file.read()
    if sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise _over_limit(file.label, MAX_JSON_VALUES, "values")
    decoder, documents, position = json.JSONDecoder(), [], 0
    try:
        while start := _FILLED.search(text, position):  # one document, or one per line
            document, position = decoder.raw_decode(text, start.start())
            documents.append(document)
    except ValueError as error:
        raise InputError(f"{file.label} is cut short or is not valid JSON: {error}.") from error
    except RecursionError:
        raise _over_limit(file.label, MAX_JSON_DEPTH, "levels of nesting") from None
    level = documents
    for _ in range(MAX_JSON_DEPTH):
        members = (
            one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list)
        )
        level = [member for member in chain.from_iterable(members) if isinstance(member, (dict, list))]
    if level:
        raise _over_limit(file.label, MAX_JSON_DEPTH, "levels of nesting")
    return documents[0] if len(documents) == 1 else documents


def _json_records(document: Any, label: str) -> list[Any]:
    if isinstance(document, list):
        return document
    if document.get("error"):
        raise InputError(f"{label} holds a service's error, not data: {json.dumps(document)[:200]}")
    if document.get("exceededTransferLimit"):
        raise InputError(f"{label} is only the first page of an ArcGIS query. Export the whole layer.")
    match document:
        case {"meta": {"view": {"columns": list(columns)}}, "data": list(rows)}:  # Socrata's bulk export
            return [[column.get("fieldName") for column in columns], *rows]
        case {"columns": list(columns), "data": list(rows)}:  # pandas, orient="split"
            return [columns, *rows]
        case {"features": list(features)}:
            return features
    lists = [value for value in document.values() if isinstance(value, list)]
    return lists[0] if len(lists) == 1 else [document]


def _flatten(record: Any, place: str) -> dict[str, Any]:
    """A record's fields. A feature's point becomes `longitude` and `latitude`, unless it has such fields."""
    match record:
        case {"properties": dict(fields), "geometry": {"type": "Point", "coordinates": [x, y, *_]}}:
            return {"longitude": x, "latitude": y} | fields
        case {"attributes": dict(fields), "geometry": {"x": x, "y": y}}:
            return {"longitude": x, "latitude": y} | fields
        case {"properties": dict(fields)} | {"attributes": dict(fields)} | dict(fields):
            return fields
    raise InputError(f"{place} is not an object with named fields.")


def _text(value: Any) -> str:
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else repr(value)
    return "" if value is None else str(value)
