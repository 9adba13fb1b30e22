"""The SHA-256 of a source file."""

from pathlib import Path

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import file_sha256


def parts_of(file: Path) -> list[Path]:
    """A loose shapefile is several files."""
    if file.suffix.lower() != ".shp":
        return [file]
    return sorted(part for part in file.parent.iterdir() if part.stem == file.stem and part.is_file())


def sha256(file: Path) -> str:
    try:
        return file_sha256(*parts_of(file))
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
