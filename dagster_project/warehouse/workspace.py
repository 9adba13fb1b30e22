"""The folder that holds all that placebias writes, and the lock that makes its runs queue."""

import errno
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from dagster_project.core.errors import InputError

DATABASE_NAME = "placebias.duckdb"
_NO_ROOM_BYTES = 1 << 20


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def at(cls, folder: Path | str) -> Self:
        root = Path(folder).expanduser().resolve()
        if "?" in str(root):
            raise InputError(
                f"DuckDB cannot write under {root}, as it has a `?`. Choose another --workspace."
            )
        return cls(root)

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

    @property
    def dbt(self) -> Path:
        return self.build / "dbt"

    @property
    def dagster_home(self) -> Path:
        return self.root / "dagster"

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
        except Exception as error:
            # SQLite, for one, may call a full disk an I/O error.
            if not isinstance(error, InputError) and shutil.disk_usage(self.build).free < _NO_ROOM_BYTES:
                raise OSError(errno.ENOSPC, "No space left on device") from error
            raise
        finally:
            lock.release()
