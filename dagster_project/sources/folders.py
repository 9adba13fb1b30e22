"""Find a city's files in its source folder, and tell when they change."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest, file_sha256, files_stamp
from dagster_project.sources.formats.unpack import is_litter, parts_of
from dagster_project.study.atlas import ATLAS_DIR
from dagster_project.study.cities import City

MAX_FILES = 20_000

_SHAPEFILE_COMPANIONS = (".shx", ".dbf", ".prj", ".cpg", ".sbn", ".sbx", ".qix", ".qmd", ".qpj", ".xml")
_DOCUMENTS = (".md", ".pdf", ".docx", ".gpkg-wal", ".gpkg-shm")


@dataclass(frozen=True, eq=False)
class CityFolder:
    """A city and the files that its folder holds. Readers may cache by it: each scan is a new key."""

    city: City
    path: Path
    crimes: tuple[Path, ...]
    acs: tuple[Path, ...]
    boundaries: Path | None
    tracts: Path | None
    table: Path | None
    coverage: Path | None

    @property
    def is_atlas(self) -> bool:
        """Whether the city has no files, and takes its neighborhoods from the atlas."""
        return self.path == ATLAS_DIR

    @property
    def covariates(self) -> Path | None:
        """A snapshot's table holds totals, and the city's own table may add covariates to them."""
        return self.city.table.path if self.coverage and self.city.covariates else None

    @property
    def small_files(self) -> list[Path]:
        """All but the crime files."""
        files = (self.boundaries, self.tracts, self.table, self.coverage, self.covariates, *self.acs)
        return list(filter(None, files))

    def name_of(self, file: Path) -> str:
        return file.relative_to(self.path).as_posix() if file.is_relative_to(self.path) else file.name


def scan(city: City, path: Path) -> CityFolder:
    """List the folder, and refuse one from which no neighborhoods could be built."""
    if not path.is_dir():
        raise InputError(f"There is no folder {path} with the files of {city.name}.")
    if city.table.path and not city.table.path.is_file():
        raise InputError(f"There is no file {city.table.path}, which is the `table.path` of {city.name}.")
    has_counts = any("count" in feed.columns for feed in city.all_feeds)
    with _reading():
        coverage = _one(path, "coverage")
        folder = CityFolder(
            city,
            path,
            crimes=_all(path, "crimes") + (_all(path, "counts") if has_counts else ()),
            acs=_all(path, "acs"),
            boundaries=_one(path, "boundaries"),
            tracts=_one(path, "tracts"),
            table=(None if coverage else city.table.path) or _one(path, "neighborhoods"),
            coverage=coverage,
        )
    if lack := _what_is_lacking(folder):
        raise InputError(f"{path} has no {lack}.")
    return folder


def folder_stamp(city: City, path: Path) -> str:
    """Changes with the files that a build reads, which may lie behind a link or outside the folder. It reads none."""
    folder = scan(city, path)
    return stamp(*folder.crimes, *folder.small_files, *path.glob("provenance.json"))


def places_stamp(city: City, path: Path) -> str:
    """The same, but for what the crime files hold."""
    folder = scan(city, path)
    return digest(bool(folder.crimes), stamp(*folder.small_files, *path.glob("provenance.json")))


def stamp(*files: Path) -> str:
    with _reading():
        return files_stamp(part for file in files for part in parts_of(file))


def sha256(file: Path) -> str:
    with _reading():
        return file_sha256(*parts_of(file))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error


def _what_is_lacking(folder: CityFolder) -> str | None:
    table = "or else a table `neighborhoods.csv` with"
    if folder.is_atlas:
        return None
    if folder.city.all_feeds and not folder.crimes and not folder.table:
        return f"crime files. Put them in `crimes/`, {table} the counts"
    if not folder.boundaries and (folder.acs or not folder.table):
        return "`boundaries.*`. Add the neighborhoods' polygons as GeoJSON, shapefile, GeoPackage or WKT"
    if not folder.acs and not folder.table:
        return (
            f"demographics. Add `acs.csv` (or a folder `acs/`) and `tracts.*`, {table} population and shares"
        )
    if folder.acs and not folder.tracts:
        return (
            "`tracts.*`, without which the ACS figures cannot be placed. Add the Census Bureau's tract file"
        )
    return None


def _all(folder: Path, stem: str) -> tuple[Path, ...]:
    found = []
    for entry in folder.iterdir():
        if entry.name.lower().split(".")[0] == stem:
            found += _walk(entry) if entry.is_dir() else [entry] * _is_data(entry)
    if len(found) > MAX_FILES:
        raise InputError(f"{folder / stem} holds more than {MAX_FILES:,} files, the limit. Merge them.")
    return tuple(sorted(found))


def _walk(folder: Path) -> list[Path]:
    entries = [entry for entry in folder.iterdir() if not is_litter(entry.name)]
    files = [entry for entry in entries if not entry.is_dir() and _is_data(entry)]
    return files + [file for entry in entries if entry.is_dir() for file in _walk(entry)]


def _is_data(file: Path) -> bool:
    name = file.name.lower()
    if name.endswith(_SHAPEFILE_COMPANIONS) and any(file.parent.glob("*.[sS][hH][pP]")):
        return False
    # A download from data.census.gov unpacks to its data and these two.
    is_census_note = name.endswith(("-column-metadata.csv", "-table-notes.txt"))
    return not (
        name.startswith(("readme", "license", "_success")) or name.endswith(_DOCUMENTS) or is_census_note
    )


def _one(folder: Path, stem: str) -> Path | None:
    files = _all(folder, stem)
    if len(files) > 1:
        raise InputError(f"{folder} holds both {files[0].name} and {files[1].name}. Keep one `{stem}.*`.")
    return files[0] if files else None
