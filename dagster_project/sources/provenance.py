"""Where and when each file of a source folder was fetched: the format of `provenance.json`, and its use."""

from pathlib import Path
from typing import Any

from dagster_project.core.storage import DamagedFileError, read_mapping, write_document
from dagster_project.sources.folders import CityFolder

PROVENANCE_FORMAT = 1
_NAME = "provenance.json"
_REMEDY = "Delete it, or fetch the city again."

Record = dict[str, Any]


def read_provenance(folder: Path) -> dict[str, Record]:
    """By each file's path within the folder. Empty unless the folder mirrors a portal."""
    files = read_mapping(folder / _NAME, PROVENANCE_FORMAT, "files", _REMEDY)
    if not all(isinstance(record, dict) for record in files.values()):
        raise DamagedFileError(f"{folder / _NAME} is damaged (`files` holds no records). {_REMEDY}")
    return files


def write_provenance(folder: Path, records: dict[str, Record]) -> None:
    write_document(folder / _NAME, PROVENANCE_FORMAT, {"files": dict(sorted(records.items()))})


def describe(folder: CityFolder, file: Path, digest: str, rows: int, provenance: dict[str, Record]) -> Record:
    """A row of a raw `files` table."""
    entry = provenance.get(folder.name_of(file), {})
    origin = entry if entry.get("sha256") == digest else {}  # an edited file is no longer what was fetched
    return {
        "city": folder.city.id,
        "file": folder.name_of(file),
        "sha256": digest,
        "row_count": rows,
        "url": origin.get("url"),
        "fetched_at": origin.get("fetched_at"),
        "caveat": folder.city.caveats.get(digest),
    }
