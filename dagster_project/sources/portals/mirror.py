"""A folder of fetched files and the record of where each came from, safe against a kill at any moment.

A file is written under a dot name, renamed into place, and only then recorded with its hash. A file
that differs from its record counts as absent.
"""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from dagster_project.core.hashing import file_sha256
from dagster_project.core.storage import DamagedFileError, put_in_place
from dagster_project.sources.provenance import Record, read_provenance, write_provenance

MONTH_FILES = "crimes/*/[0-9][0-9][0-9][0-9]-[0-9][0-9].parquet"


def now() -> datetime:
    return datetime.now(UTC)


class Mirror:
    """Files are named by their path within the folder. `request` is a digest of what was asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.warnings: list[str] = []
        try:
            records = read_provenance(folder)
        except DamagedFileError:
            self.warnings.append(f"The provenance of {folder} was damaged, so every file was fetched again.")
            records = {}
        self.records = {name: record for name, record in records.items() if _is_inside(name)}

    def current(self, name: str, request: str, max_age_days: float | None = None) -> Record | None:
        """The file's record, unless the file has to be fetched whatever the portal says about it."""
        record, path = self.records.get(name), self.folder / name
        if record is None or record.get("request") != request or not record.get("checked_at"):
            return None
        age = now() - datetime.fromisoformat(record["checked_at"])
        if max_age_days is not None and age / timedelta(days=1) >= max_age_days:
            return None
        return record if path.is_file() and file_sha256(path) == record["sha256"] else None

    def draft(self, name: str) -> Path:
        """Where to write the next version of a file. Readers skip it."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.with_name(f".{path.name}.part")

    def commit(self, name: str, *, url: str, request: str, **details: Any) -> None:
        """Put the draft in place. The same bytes as before leave the file and its `fetched_at` alone."""
        draft, path = self.draft(name), self.folder / name
        sha256, moment = file_sha256(draft), now().isoformat(timespec="seconds")
        if path.is_file() and file_sha256(path) == sha256:
            draft.unlink()
        else:
            put_in_place(draft, path)
        before = self.records.get(name, {})
        fetched_at = before["fetched_at"] if before.get("sha256") == sha256 else moment
        record = {"url": url, "fetched_at": fetched_at, "sha256": sha256}
        self.records[name] = record | {"request": request, "checked_at": moment} | details
        self._save()

    def amend(self, changes: Mapping[str, Record]) -> None:
        for name, change in changes.items():
            self.records[name] |= change
        self._save()

    def distrust_all(self) -> None:
        """Start a full reconcile. It is on record, so the next call finishes one that was interrupted."""
        self.amend({name: {"checked_at": None} for name in self.records})

    def keep_only(self, names: Collection[str]) -> None:
        """Remove what this mirror fetched earlier and a fresh fetch would not."""
        months = {path.relative_to(self.folder).as_posix() for path in self.folder.glob(MONTH_FILES)}
        unwanted = (self.records.keys() | months) - set(names)
        for name in unwanted:
            (self.folder / name).unlink(missing_ok=True)
            self.records.pop(name, None)
        for leftover in [*self.folder.glob(".*.part*"), *self.folder.glob("crimes/*/.*.part")]:
            leftover.unlink()
        for feed in self.folder.glob("crimes/*/"):
            if feed.is_dir() and not any(feed.iterdir()):
                feed.rmdir()
        if unwanted:
            self._save()

    def _save(self) -> None:
        write_provenance(self.folder, self.records)


def _is_inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts
