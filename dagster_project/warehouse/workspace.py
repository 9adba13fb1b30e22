"""The folder that holds all that placebias writes, and the lock that makes its runs queue."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from dagster_project.core.errors import InputError
from dagster_project.core.storage import write_atomically

WORKSPACE_VARIABLE = "PLACEBIAS_WORKSPACE"
DATABASE_NAME = "placebias.duckdb"

_DAGSTER_SETTINGS = """\
telemetry:
  enabled: false
retention:
  schedule:
    purge_after_days: 90
  sensor:
    purge_after_days: 7
"""


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def at(cls, folder: Path | str) -> Self:
        return cls(Path(folder).expanduser().resolve())

    @classmethod
    def from_environment(cls) -> Self:
        return cls.at(os.environ.get(WORKSPACE_VARIABLE, "workspace"))

    # Durable: these cannot be rebuilt.

    @property
    def study_file(self) -> Path:
        return self.root / "study.yaml"

    @property
    def ratings(self) -> Path:
        return self.root / "ratings"

    @property
    def history(self) -> Path:
        return self.root / "history"

    # Published: links to the newest of their versions.

    @property
    def warehouse(self) -> Path:
        return self.root / DATABASE_NAME

    @property
    def report(self) -> Path:
        return self.root / "report"

    @property
    def warehouse_versions(self) -> Path:
        return self.root / "warehouse"

    @property
    def report_versions(self) -> Path:
        return self.root / "reports"

    # Working files.

    @property
    def downloads(self) -> Path:
        return self.root / "downloads"

    @property
    def raw(self) -> Path:
        return self.root / "raw"

    @property
    def build(self) -> Path:
        return self.root / "build"

    @property
    def private_database(self) -> Path:
        return self.build / DATABASE_NAME

    @property
    def report_draft(self) -> Path:
        return self.build / "report"

    def prepare_dagster_home(self) -> Path:
        """The settings are written once, and are the user's to change from then on."""
        settings = self.root / "dagster" / "dagster.yaml"
        if not settings.exists():
            write_atomically(settings, _DAGSTER_SETTINGS)
        return settings.parent

    def create(self) -> None:
        try:
            self.build.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot make the workspace {self.root}: {error.strerror}. Choose another with --workspace."
            ) from error

    def lock(self, name: str) -> FileLock:
        self.create()
        return FileLock(self.build / f"{name}.lock")

    @contextmanager
    def exclusive_run(self, on_wait: Callable[[str], None]) -> Iterator[None]:
        """Wait for any other run on this workspace. The system frees the lock of a killed process."""
        lock = self.lock("run")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            on_wait("Another run is using this workspace. Waiting for it to end.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
