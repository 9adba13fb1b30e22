"""The one rule for what to skip: an asset is current while all that it read has the version that it had then."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dagster_project.core.hashing import digest, file_sha256, files_stamp
from dagster_project.core.paths import DATA_DIR, DBT_DIR, PACKAGE_DIR
from dagster_project.warehouse.database import private_database
from dagster_project.warehouse.workspace import Workspace

CODE, TODAY = "code", "today"
LIBRARIES = ("dagster", "dbt-core", "duckdb", "numpy", "scipy", "matplotlib")
_OUTPUT_FOLDERS = {"__pycache__", "target", "logs"}


@dataclass(frozen=True)
class Materialization:
    version: str | None = None
    """Changes exactly when the content does. Without one, the version follows from those of the inputs."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    files: Sequence[Path] = ()
    """The asset is stale once anything else touches one of these."""


@cache
def code_version() -> str:
    """A hash of the content of placebias's files, so that the same code has it wherever it is installed."""
    folders = (
        PACKAGE_DIR,
        PACKAGE_DIR.with_name("stats"),
        PACKAGE_DIR.with_name("elicitation"),
        DBT_DIR,
        DATA_DIR,
    )
    hashes = [
        (path.relative_to(folder).as_posix(), file_sha256(path))
        for folder in folders
        for path in sorted(folder.rglob("[!.]*.*"))
        if _OUTPUT_FOLDERS.isdisjoint(path.relative_to(folder).parts) and path.is_file()
    ]
    return digest(hashes, *map(version, LIBRARIES))


class DataVersions:
    """What was last made of each asset, and from what. It is kept in the private database, and goes with it.

    `given` are the versions of what no step makes: the code, the date, the study and the source files.
    """

    def __init__(self, workspace: Workspace, given: Mapping[str, str]) -> None:
        self._workspace, self._given = workspace, dict(given)
        self.remade: set[str] = set()
        with private_database(workspace) as connection:
            connection.execute(
                "create table if not exists data_versions (asset varchar primary key, record json)"
            )
            rows = connection.execute("from data_versions").fetchall()
        self._records: dict[str, dict[str, Any]] = {asset: json.loads(record) for asset, record in rows}

    def version(self, asset: str) -> str | None:
        return self._given.get(asset) or self._records.get(asset, {}).get("version")

    def made(self, asset: str) -> Materialization:
        record = self._records.get(asset, {})
        return Materialization(
            self.version(asset), record.get("metadata", {}), [*map(Path, record.get("files", ()))]
        )

    def changed_inputs(self, asset: str) -> list[str]:
        """Those that it read, and that have another version now."""
        inputs = self._records.get(asset, {}).get("inputs", {})
        return [name for name, then in inputs.items() if self.version(name) != then]

    def stale(self, assets: Iterable[str], ignoring: Collection[str] = ()) -> list[str]:
        """Those that were never made, or that rest, however far up, on something that has changed."""

        @cache
        def is_current(asset: str) -> bool:
            record = self._records.get(asset)
            if asset in self._given or record is None:
                return asset in self._given
            return record["stamp"] == _stamp(map(Path, record["files"])) and all(
                name in ignoring or (self.version(name) == then and is_current(name))
                for name, then in record["inputs"].items()
            )

        return [asset for asset in assets if not is_current(asset)]

    def forget(self, assets: Collection[str]) -> None:
        """Call this before remaking them, so that a step which is killed leaves nothing that looks current."""
        with private_database(self._workspace) as connection:
            connection.execute("delete from data_versions where asset in (select unnest(?))", [list(assets)])
        self._records = {asset: record for asset, record in self._records.items() if asset not in assets}

    def record(self, made: Mapping[str, Materialization], reads: Mapping[str, Collection[str]]) -> None:
        """`made` has each asset after those that it reads."""
        self.remade.update(made)
        for asset, result in made.items():
            inputs = {name: self.version(name) for name in (CODE, *reads[asset])}
            self._records[asset] = {
                "version": result.version or digest(inputs),
                "inputs": inputs,
                "metadata": dict(result.metadata),
                "files": [str(path) for path in result.files],
                "stamp": _stamp(result.files),
            }
        with private_database(self._workspace) as connection:
            connection.execute(
                "insert or replace into data_versions select unnest(?), unnest(?)",
                [list(made), [json.dumps(self._records[asset]) for asset in made]],
            )


def _stamp(files: Iterable[Path]) -> str:
    return files_stamp(filter(Path.exists, files))
