"""Keep the raw crime parts in step with the source folders, parsing only the files that changed."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet as pq

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest, file_sha256
from dagster_project.core.progress import Progress
from dagster_project.core.storage import replacing, write_atomically
from dagster_project.sources import raw
from dagster_project.sources.crimes.areas import match_areas
from dagster_project.sources.crimes.checks import CrimeFile, check_crimes
from dagster_project.sources.crimes.parts import Part, parse_part
from dagster_project.sources.folders import CityFolder, sha256, stamp
from dagster_project.sources.provenance import describe, read_provenance
from dagster_project.study.cities import City, Feed

MEMORY_LIMIT = "800MB"
MAX_THREADS = 4  # each holds a row group and CSV buffers

_PARSE_SETTINGS = {"id", "columns", "date_order", "crs", "encoding"}


@cache
def parser_version() -> str:
    """A hash of the parsers' code: what another version parsed is parsed again, never trusted."""
    package = Path(__file__).parents[2]
    patterns = (
        "core/*.py",
        "study/offenses.py",
        "sources/raw.py",
        "sources/crimes/*.py",
        "sources/formats/*.py",
    )
    modules = sorted(module for pattern in patterns for module in package.glob(pattern))
    return digest(duckdb.__version__, file_sha256(*modules))


class CrimeStore:
    """The parts under raw/crimes, and their ledger. Nothing stored changes before `committing`."""

    def __init__(self, raw_dir: Path, on_progress: Progress) -> None:
        self._ledger = raw_dir / "crimes" / "ledger.json"
        self._stored, self._incoming = self._ledger.with_name("parts"), self._ledger.with_name(".incoming")
        self._on_progress = on_progress
        self._hashes: dict[str, str] = {}
        self._parts: dict[str, dict[str, Any]] = {}
        self._known: dict[str, dict[str, Any]] = {"hashes": {}, "parts": {}}
        with suppress(FileNotFoundError, ValueError):  # without a ledger, every file is parsed
            ledger = json.loads(self._ledger.read_bytes())
            if ledger.get("format_version") == parser_version():
                self._known = ledger["state"]

    def add(self, folder: CityFolder, batch: raw.Batch) -> None:
        if not folder.crimes:
            return
        files, provenance = self._read_city(folder), read_provenance(folder.path)
        batch.warnings += check_crimes(folder, files)
        written = {code for file in files for role, _, code, _ in file.part.codes if role == "area"}
        areas = match_areas(folder, written)
        for file in files:
            part, key = file.part, {"part_id": file.part_id}
            facts = describe(folder, file.path, file.sha256, part.rows, provenance) | key
            facts |= {"feed": part.feed, "period": part.period, "has_times": part.has_times}
            facts |= {"incident_count": part.incidents, "first_on": part.first_day, "last_on": part.last_day}
            batch.add("files", [facts | {"is_selected": file.is_selected, "is_copy": bool(file.copy_of)}])
            for role, text, code, _ in () if file.copy_of else part.codes:
                found = areas.get(code, code) if role == "area" else code
                batch.add("codes", [key | {"role": role, "as_written": text, "code": found}])
            batch.rows += part.rows

    def _read_city(self, folder: CityFolder) -> list[CrimeFile]:
        city, files = folder.city, []
        originals: dict[int, Path] = {}
        for done, path in enumerate(folder.crimes, start=1):
            inner = path.relative_to(folder.path).parts[1:-1]
            named = [feed for feed in city.all_feeds if (feed.id,) == inner[:1]]
            checksum = self._hash_of(path)
            part_id, part = self._part_of(path, checksum, city, named or list(city.all_feeds))
            # A file put among the others is meant to count, unless the study names its feeds.
            is_selected = any(feed.id == part.feed for feed in city.feeds) or not (
                named or city.feeds_are_named
            )
            files.append(CrimeFile(path, checksum, part_id, part, is_selected, originals.get(part_id)))
            originals.setdefault(part_id, path)
            self._on_progress(f"Crime files of {city.name}", done, len(folder.crimes))
        return files

    def _hash_of(self, path: Path) -> str:
        """Hashed again only if the file was touched."""
        key = stamp(path)
        self._hashes[key] = self._known["hashes"].get(key) or sha256(path)
        return self._hashes[key]

    def _part_of(self, path: Path, checksum: str, city: City, feeds: list[Feed]) -> tuple[int, Part]:
        if not feeds:
            raise InputError(f"{path} cannot be read: the city file of {city.name} has no `feeds`. Add one.")
        settings = {feed.id: feed.model_dump(include=_PARSE_SETTINGS) for feed in feeds}
        own = city.model_dump(include={"id", "time_zone", "encoding"})
        part_id = int(digest(parser_version(), own, settings, checksum)[:15], 16)
        name, file = str(part_id), f"{part_id}.parquet"
        if name in self._known["parts"] and (self._stored / file).is_file():
            self._parts[name] = self._known["parts"][name]
        elif name not in self._parts:
            part = parse_part(self._connection, path, city, feeds, part_id, self._incoming / file)
            self._parts[name] = asdict(part)
        return part_id, Part(**self._parts[name])

    @cached_property
    def _connection(self) -> duckdb.DuckDBPyConnection:
        shutil.rmtree(self._incoming, ignore_errors=True)  # what a killed run left
        self._incoming.mkdir(parents=True)
        connection = duckdb.connect(
            config={"memory_limit": MEMORY_LIMIT, "temp_directory": str(self._incoming / "spill")}
        )
        connection.execute(f"set threads = least({MAX_THREADS}, current_setting('threads'))")
        return connection.execute("set enable_progress_bar = false")

    @property
    def _has_parsed(self) -> bool:
        return "_connection" in vars(self)

    @contextmanager
    def committing(self) -> Iterator[None]:
        """A part counts only while the `files` table, written in this block, lists it: a kill leaves a whole set."""
        with replacing(self._stored / "empty.parquet") as draft:  # dbt needs a file, even with no incidents
            pq.write_table(raw.INCIDENTS.empty_table(), draft)
        for parsed in list(self._incoming.glob("*.parquet")) if self._has_parsed else ():
            parsed.replace(self._stored / parsed.name)
        state = {"hashes": self._hashes, "parts": self._parts}
        write_atomically(self._ledger, json.dumps({"format_version": parser_version(), "state": state}))
        yield
        for part in self._stored.iterdir():
            if part.stem not in self._parts and part.stem != "empty":
                part.unlink()

    def close(self) -> None:
        if self._has_parsed:
            self._connection.close()
        shutil.rmtree(self._incoming, ignore_errors=True)
