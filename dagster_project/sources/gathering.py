"""Bring each city's source folder up to date, and tell cheaply whether a source has changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import files_stamp
from dagster_project.core.progress import Progress, no_progress
from dagster_project.sources.folders import scan
from dagster_project.sources.formats.checksum import parts_of
from dagster_project.study.cities import City
from dagster_project.study.portals import Services


@dataclass(frozen=True)
class Mirrored:
    months_fetched: int
    warnings: list[str]


def fetch_portals(
    mirrored: Sequence[tuple[City, Path]],
    services: Services,
    *,
    reconcile: bool = False,
    on_progress: Progress = no_progress,
) -> Mirrored:
    months, warnings = 0, []
    for city, folder in mirrored:
        from dagster_project.sources.portals import fetch_city  # slow to import

        fetched = fetch_city(city, folder, services, reconcile=reconcile, on_progress=on_progress)
        months += fetched.months_fetched
        warnings += fetched.warnings
    return Mirrored(months, warnings)


def portal_stamp(city: City, services: Services) -> str:
    """Changes when one of the city's feeds does. It fetches no rows."""
    from dagster_project.sources.portals import feed_stamp  # slow to import

    return feed_stamp(city, services)


def folder_stamp(city: City, path: Path) -> str:
    """Changes with the files that a build reads, which may lie behind a link or outside the folder. It reads none."""
    folder = scan(city, path)
    files = (*folder.crimes, *folder.small_files, *path.glob("provenance.json"))
    try:
        return files_stamp(part for file in files for part in parts_of(file))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
