"""Read the records of a JSON or JSON Lines file as rows of text cells."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from dagster_project.core.errors import InputError
from dagster_project.sources.formats.rows import MAX_RECORD_CHARACTERS, Row, cell_text, over_limit
from dagster_project.sources.formats.unpack import GB, PlainFile, check_size

MAX_JSON_BYTES = GB // 2  # JSON is parsed in memory
MAX_JSON_VALUES = 30 * 10**6
MAX_JSON_DEPTH = 100

_NOT_SPACE = re.compile(r"\S")
# A line that was copied along from a chat or from source code: a code fence or a comment.
_PREAMBLE = re.compile(r"((?:```|//).*)\s+(?=[\[{])")


def looks_like_json(file: PlainFile) -> bool:
    return file.start.startswith(("[", "{")) or bool(_PREAMBLE.match(file.start))


def json_rows(file: PlainFile) -> Iterator[Row]:
    """The header as row 0, and then the records."""
    records: Any = _json_records(_load_json(file), file.label)
    # A list of lists, as the Census API gives, already begins with its header.
    if not all(isinstance(record, list) for record in records):
        objects = [
            _flatten(record, f"{file.label}, record {number}") for number, record in enumerate(records, 1)
        ]
        # Portals leave out the keys of empty fields, so no single record gives the header.
        header = list(dict.fromkeys(key for record in objects for key in record))
        records = chain([header], (map(record.get, header) for record in objects))
    for number, record in enumerate(records):
        cells = [cell_text(value) for value in record]
        if sum(map(len, cells)) > MAX_RECORD_CHARACTERS:
            raise over_limit(f"{file.label}, record {number}", MAX_RECORD_CHARACTERS, "characters")
        yield number, cells


def _load_json(file: PlainFile) -> Any:
    """The file's one document or, if it has several as JSON Lines does, a list of them."""
    check_size(file.label, file.path.stat().st_size, MAX_JSON_BYTES)
    preamble = _PREAMBLE.match(file.start)
    if preamble:
        raise InputError(
            f"{file.label} begins with {preamble[1][:40]}, which JSON does not allow. "
            "Remove any code fences and comments."
        )
    text = file.read()
    if sum(text.count(mark) for mark in ",[{") > MAX_JSON_VALUES:
        raise over_limit(file.label, MAX_JSON_VALUES, "values")
    decoder = json.JSONDecoder()
    documents = []
    position = 0
    try:
        while next_document := _NOT_SPACE.search(text, position):
            document, position = decoder.raw_decode(text, next_document.start())
            documents.append(document)
    except ValueError as error:
        raise InputError(f"{file.label} is cut short or is not valid JSON: {error}.") from error
    except RecursionError:
        raise over_limit(file.label, MAX_JSON_DEPTH, "levels of nesting") from None
    if _nests_too_deeply(documents):
        raise over_limit(file.label, MAX_JSON_DEPTH, "levels of nesting")
    return documents[0] if len(documents) == 1 else documents


def _nests_too_deeply(documents: list[Any]) -> bool:
    containers = [document for document in documents if isinstance(document, (dict, list))]
    for _ in range(MAX_JSON_DEPTH):
        members = chain.from_iterable(
            container.values() if isinstance(container, dict) else container for container in containers
        )
        containers = [member for member in members if isinstance(member, (dict, list))]
    return bool(containers)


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
