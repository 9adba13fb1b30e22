"""Open CSV, Excel, JSON and Parquet files alike, as numbered rows of text cells."""

import csv
import json
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import pyarrow as pa
import pyarrow.parquet as pq

from dagster_project.core.errors import InputError
from dagster_project.sources.formats.encodings import detect_encoding
from dagster_project.sources.formats.unpack import GB, PlainFile, check_size, unpacked

SEPARATORS = ",;\t|"
MAX_LINE_CHARACTERS = 50 * 10**6  # a polygon as WKT is one cell
MAX_JSON_BYTES = GB // 2  # JSON is parsed in memory

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    """One table of a file: a CSV, a worksheet, a member of a zip."""

    file: PlainFile
    label: str
    unit: str  # what the number of a row counts
    rows: Callable[[], Iterator[Row]]
    separator: str | None = None

    def place(self, number: int) -> str:
        return f"{self.label}, {self.unit} {number}"


@contextmanager
def open_sheets(path: Path, max_bytes: int) -> Iterator[list[Sheet]]:
    with unpacked(path, max_bytes) as files:
        sheets = [sheet for file in files for sheet in sheets_of(file)]
        if not sheets:
            raise InputError(
                f"{path} is not a table that can be read. Save it as CSV, .xlsx, JSON or Parquet."
            )
        yield sheets


def sheets_of(file: PlainFile) -> list[Sheet]:
    if file.format == "parquet":
        return [Sheet(file, file.label, "record", partial(_parquet_rows, file))]
    if file.format == "xlsx":
        with _workbook(file) as workbook:
            names = [sheet.title for sheet in workbook.worksheets]
        labels = {name: f"{file.label} (sheet {name})" if len(names) > 1 else file.label for name in names}
        return [Sheet(file, labels[name], "row", partial(_xlsx_rows, file, name)) for name in names]
    if file.format != "text":
        return []
    start = text_start(file)
    if start.startswith(("[", "{")):
        return [Sheet(file, file.label, "record", partial(_json_rows, file))]
    separator = _separator(start)
    return [Sheet(file, file.label, "line", partial(_csv_rows, file, separator), separator)]


def text_start(file: PlainFile) -> str:
    with file.path.open(encoding=detect_encoding(file.path, whole_file=False), errors="replace") as text:
        return text.read(200_000).lstrip()


def _separator(start: str) -> str:
    """The separator under which the most lines are equally wide. Decimal commas are not in the header."""
    lines = start.split("\n")[:60]

    def evenness(separator: str) -> tuple[int, int]:
        widths = [len(next(csv.reader([line[:100_000]], delimiter=separator), [])) for line in lines]
        return max(((widths.count(width), width) for width in widths if width > 1), default=(0, 0))

    return max(SEPARATORS, key=evenness)


def _csv_rows(file: PlainFile, separator: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    line = 1
    with file.path.open(encoding=detect_encoding(file.path), errors="replace", newline="") as text:
        lines = iter(partial(text.readline, MAX_LINE_CHARACTERS + 1), "")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{file.label}, line {line}: a quote is never closed or is out of place, or the line is too "
                f"long ({error}). If the file was cut short, download it again; otherwise mend that line."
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
    records = _json_records(_load_json(file), file.label)
    if all(isinstance(record, list) for record in records):  # the Census API: the header comes first
        yield from ((number, [_text(value) for value in record]) for number, record in enumerate(records))
        return
    objects = [_flatten(record, f"{file.label}, record {number}") for number, record in enumerate(records, 1)]
    # Portals leave out the keys of empty fields, so no single record gives the header.
    header = list(dict.fromkeys(key for record in objects for key in record))
    yield 0, header
    for number, record in enumerate(objects, start=1):
        yield number, [_text(record.get(key)) for key in header]


def _load_json(file: PlainFile) -> Any:
    check_size(file.label, file.path.stat().st_size, MAX_JSON_BYTES)
    text = file.path.read_text(encoding=detect_encoding(file.path), errors="replace").rstrip()
    decoder, documents, position = json.JSONDecoder(), [], 0
    try:
        while position < len(text):  # one document, or one per line
            while text[position].isspace():
                position += 1
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.label} is cut short or is not valid JSON: {error}.") from error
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
