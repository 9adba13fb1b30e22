"""Keep the raw crime parts in step with the source folders, parsing only the files that changed."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet as pq

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress
from dagster_project.sources import raw
from dagster_project.sources.crimes.checks import CrimeFile, check_crimes
from dagster_project.sources.crimes.parts import Part, parse_part
from dagster_project.sources.folders import CityFolder
from dagster_project.sources.formats.checksum import sha256
from dagster_project.sources.provenance import describe, read_provenance
from dagster_project.study.cities import Feed

MEMORY_LIMIT = "800MB"
MAX_THREADS = 4  # each holds a row group and CSV buffers

_PARSE_SETTINGS = {"id", "columns", "date_order", "crs"}


class CrimeStore:
    """The parts under raw/crimes and their ledger. Nothing stored changes before `commit`."""

    def __init__(self, raw_dir: Path) -> None:
        self._folder = raw_dir / "crimes"
        self._incoming = self._folder / ".incoming"
        ledger = raw.read_state(self._folder / "ledger.json") or {"hashes": {}, "parts": {}}
        self._known_hashes: dict[str, list[Any]] = ledger["hashes"]
        self._known_parts: dict[str, dict[str, Any]] = ledger["parts"]
        self._hashes: dict[str, list[Any]] = {}
        self._parts: dict[str, dict[str, Any]] = {}
        self._connection: duckdb.DuckDBPyConnection | None = None

    def hash_of(self, path: Path) -> str:
        """Hashed again only if the file was touched: no program can set the time of its last change back."""
        try:
            stat = path.stat()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        signature = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]
        known = self._hashes.get(str(path)) or self._known_hashes.get(str(path), [])
        self._hashes[str(path)] = known if known[:-1] == signature else [*signature, sha256(path)]
        return str(self._hashes[str(path)][-1])

    def is_whole(self) -> bool:
        return all(self._path(name).is_file() for name in [*self._known_parts, "empty"])

    def read_city(self, folder: CityFolder, on_progress: Progress) -> list[CrimeFile]:
        files: list[CrimeFile] = []
        originals: dict[int, Path] = {}
        for done, path in enumerate(folder.crimes):
            on_progress(f"Crime files of {folder.city.name}", done, len(folder.crimes))
            named = _feed_named_by_folder(folder, path)
            part_id, part = self._part_of(folder, path, [named] if named else list(folder.city.all_feeds))
            # A file put among the others is meant to count, unless the study names its feeds.
            is_selected = any(feed.id == part.feed for feed in folder.city.feeds) or not (
                named or folder.city.feeds_are_named
            )
            files.append(
                CrimeFile(path, self.hash_of(path), part_id, part, is_selected, originals.get(part_id))
            )
            originals.setdefault(part_id, path)
        on_progress(f"Crime files of {folder.city.name}", len(files), len(files))
        return files

    def _part_of(self, folder: CityFolder, path: Path, feeds: list[Feed]) -> tuple[int, Part]:
        city = folder.city
        if not feeds:
            raise InputError(f"{path} cannot be read: the city file of {city.name} has no `feeds`. Add one.")
        settings = sorted(
            (feed.model_dump(include=_PARSE_SETTINGS) for feed in feeds), key=lambda feed: feed["id"]
        )
        part_id = int(
            digest([raw.reader_version(), city.id, city.time_zone, settings, self.hash_of(path)])[:15], 16
        )
        name = str(part_id)
        if name in self._known_parts and self._path(name).is_file():
            self._parts[name] = self._known_parts[name]
        elif name not in self._parts:
            connection = self._connect()
            self._parts[name] = asdict(
                parse_part(connection, path, city, feeds, part_id, self._incoming / f"{name}.parquet")
            )
        return part_id, Part(**self._parts[name])

    def _connect(self) -> duckdb.DuckDBPyConnection:
        if self._connection is None:
            self._start_incoming()
            config = {"memory_limit": MEMORY_LIMIT, "temp_directory": str(self._incoming / "spill")}
            self._connection = duckdb.connect(config=dict(config))
            self._connection.execute(f"set threads = least({MAX_THREADS}, current_setting('threads'))")
            self._connection.execute("set enable_progress_bar = false")
        return self._connection

    def _start_incoming(self) -> None:
        shutil.rmtree(self._incoming, ignore_errors=True)  # what a killed run left
        self._incoming.mkdir(parents=True)

    def _path(self, name: str) -> Path:
        return self._folder / "parts" / f"{name}.parquet"

    def commit(self, inputs: str, batch: raw.Batch) -> raw.Landed:
        """A part counts only while the `files` table lists it, so a kill at any point leaves a whole set."""
        self._path("empty").parent.mkdir(parents=True, exist_ok=True)
        if self._connection is None:
            self._start_incoming()
        # dbt needs a file to read even where no city has incidents.
        pq.write_table(raw.INCIDENTS.empty_table(), self._incoming / "empty.parquet")
        for part in list(self._incoming.iterdir()):
            if part.suffix == ".parquet":
                part.replace(self._path(part.stem))
        raw.write_state(self._folder / "ledger.json", {"hashes": self._hashes, "parts": self._parts})
        landed = raw.store(self._folder.parent, "crimes", inputs, batch)
        for part in self._path("empty").parent.iterdir():
            if part.stem not in self._parts and part.stem != "empty":
                part.unlink()
        return landed

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
        shutil.rmtree(self._incoming, ignore_errors=True)


def _feed_named_by_folder(folder: CityFolder, path: Path) -> Feed | None:
    inner = path.relative_to(folder.path).parts[1:-1]
    return next((feed for feed in folder.city.all_feeds if inner and inner[0] == feed.id), None)


def collect_crimes(store: CrimeStore, folders: Sequence[CityFolder], on_progress: Progress) -> raw.Batch:
    batch = raw.Batch()
    for folder in (folder for folder in folders if folder.crimes):
        files = store.read_city(folder, on_progress)
        batch.warnings += check_crimes(folder, files)
        provenance = read_provenance(folder.path)
        for file in files:
            part = file.part
            facts = {"feed": part.feed, "part_id": file.part_id, "has_times": part.has_times}
            facts |= {"is_selected": file.is_selected, "is_copy": file.copy_of is not None}
            batch.add("files", [describe(folder, file.path, file.sha256, part.rows, provenance) | facts])
            names = ("part_id", "role", "as_written", "code", "row_count")
            batch.add(
                "codes",
                [
                    dict(zip(names, (file.part_id, *code), strict=True))
                    for code in part.codes
                    if not file.copy_of
                ],
            )
            batch.rows += part.rows
    return batch
