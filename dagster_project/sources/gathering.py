"""Bring each city's source folder up to date, and tell cheaply whether a source has changed."""

from dataclasses import dataclass
from pathlib import Path

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest, files_stamp
from dagster_project.sources.folders import scan
from dagster_project.sources.formats.checksum import parts_of
from dagster_project.sources.portals import feed_stamp, fetch_city
from dagster_project.study.cities import City
from dagster_project.study.loading import is_mirrored
from dagster_project.workbench import Workbench


@dataclass(frozen=True)
class Gathered:
    version: str
    months_fetched: int
    warnings: list[str]


def gather_sources(bench: Workbench) -> Gathered:
    fetched = [
        fetch_city(
            city,
            folder,
            bench.study.services,
            reconcile=bench.switches.reconcile,
            on_progress=bench.on_progress,
        )
        for city, folder in bench.folders
        if is_mirrored(bench.study, city)
    ]
    return Gathered(
        version=digest(
            *(city.model_dump_json() + _folder_stamp(city, folder) for city, folder in bench.folders)
        ),
        months_fetched=sum(city.months_fetched for city in fetched),
        warnings=[warning for city in fetched for warning in city.warnings],
    )


def source_stamp(bench: Workbench) -> str:
    """Changes when a feed or a file does. It fetches no rows and reads no file."""
    return digest(
        *(
            feed_stamp(city, bench.study.services)
            if is_mirrored(bench.study, city)
            else _folder_stamp(city, folder)
            for city, folder in bench.folders
        )
    )


def _folder_stamp(city: City, path: Path) -> str:
    """Of the files that a build reads, which may lie behind a link or outside the folder."""
    folder = scan(city, path)
    try:
        return files_stamp(part for file in (*folder.crimes, *folder.small_files) for part in parts_of(file))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
