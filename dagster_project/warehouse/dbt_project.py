"""Parse and run the dbt project, with all that it writes kept inside the workspace."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dagster_project.core.errors import ServiceError
from dagster_project.core.hashing import digest
from dagster_project.core.paths import DBT_DIR
from dagster_project.core.storage import write_atomically
from dagster_project.warehouse.workspace import Workspace

Manifest = dict[str, Any]

_SOURCE_SUFFIXES = (".sql", ".py", ".yml", ".yaml", ".csv", ".md")
# dbt makes millions of objects that live as long as it does, and looking for garbage among them takes seconds.
_START_DBT = """
import atexit, gc
gc.set_threshold(500_000)
atexit.register(gc.freeze)
from dbt.cli.main import cli
cli()
"""
_OUTPUT_FOLDERS = ("target", "logs", "dbt_packages")


class DbtError(ServiceError):
    """dbt itself failed, or a model of the project did."""


@dataclass(frozen=True)
class NodeResult:
    unique_id: str
    status: str
    message: str
    failures: int
    seconds: float


@cache
def project_version() -> str:
    files = sorted(
        path
        for path in DBT_DIR.rglob("[!.]*")
        if path.suffix in _SOURCE_SUFFIXES and path.relative_to(DBT_DIR).parts[0] not in _OUTPUT_FOLDERS
    )
    return digest(version("dbt-core"), *(f"{path}{path.read_text(encoding='utf-8')}" for path in files))


def load_manifest(workspace: Workspace) -> Manifest:
    """Parsing takes seconds, so it is done once per version of the project."""
    kept = _target(workspace).parent / f"manifest-{project_version()}.json"
    if not kept.exists():
        with workspace.lock("database"):
            if not kept.exists():
                process = _invoke(workspace, ["parse"])
                if process.returncode:
                    raise DbtError(f"dbt cannot parse its project:\n{process.stdout}")
                for outdated in kept.parent.glob("manifest-*.json"):
                    outdated.unlink()
                write_atomically(kept, (_target(workspace) / "manifest.json").read_text(encoding="utf-8"))
    manifest: Manifest = json.loads(kept.read_text(encoding="utf-8"))
    return manifest


def build(workspace: Workspace, nodes: Sequence[dict[str, Any]]) -> tuple[list[NodeResult], str]:
    """Build exactly these models and tests. Returns their results, and dbt's output."""
    results_file = _target(workspace) / "run_results.json"
    selection = [f"fqn:{'.'.join(node['fqn'])}" for node in nodes]
    with workspace.lock("database"):
        results_file.unlink(missing_ok=True)
        exactly = ["--indirect-selection", "empty", "--exclude-resource-type", "unit_test"]
        process = _invoke(workspace, ["build", *exactly, "--select", *selection])
        if not results_file.exists():
            raise DbtError(f"dbt stopped before it ran a model:\n{process.stdout}")
        results = json.loads(results_file.read_text(encoding="utf-8"))["results"]
    return [
        NodeResult(r["unique_id"], r["status"], r["message"] or "", r["failures"] or 0, r["execution_time"])
        for r in results
    ], process.stdout


def _target(workspace: Workspace) -> Path:
    return workspace.build / "dbt" / "target"


def _invoke(workspace: Workspace, arguments: list[str]) -> subprocess.CompletedProcess[str]:
    """dagster-dbt's own runner is not used: it calls `dbt --version`, which goes online."""
    environment = os.environ | {
        "PLACEBIAS_RAW_DIR": str(workspace.raw),
        "PLACEBIAS_DATABASE": str(workspace.private_database),
        "DBT_PROJECT_DIR": str(DBT_DIR),
        "DBT_PROFILES_DIR": str(DBT_DIR),
        "DBT_TARGET_PATH": str(_target(workspace)),
        "DBT_LOG_PATH": str(workspace.build / "dbt" / "logs"),
        "DBT_LOG_LEVEL_FILE": "info",
        "DBT_LOG_FILE_MAX_BYTES": "2000000",
        "DBT_USE_COLORS": "false",
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "DO_NOT_TRACK": "1",
    }
    return subprocess.run(
        [sys.executable, "-c", _START_DBT, *arguments],
        env=environment,
        cwd=workspace.build,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
