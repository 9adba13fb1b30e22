"""Parse and run the dbt project in this process, with all that it writes kept inside the workspace."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from datetime import date
from functools import lru_cache
from typing import Any

from dagster_project.core.errors import ServiceError
from dagster_project.core.paths import DBT_DIR
from dagster_project.core.sql import identifier
from dagster_project.warehouse.data_versions import code_version
from dagster_project.warehouse.database import Connection, describe
from dagster_project.warehouse.workspace import Workspace

Manifest = dict[str, Any]
Node = dict[str, Any]


class DbtError(ServiceError):
    """dbt itself failed, or a model of the project did."""


def table_name(node: Node) -> str:
    return f"{node['schema']}.{node['alias']}"


def load_manifest(workspace: Workspace, today: date) -> Manifest:
    """Parsing takes seconds, so it is done once per version of the code."""
    kept = workspace.dbt / f"manifest-{code_version()}.json"
    with workspace.lock("manifest"):
        if not kept.exists():
            for outdated in workspace.dbt.glob("manifest-*.json"):
                outdated.unlink()
            _parsed(workspace, today).write(f"{kept}.part")
            kept.with_name(f"{kept.name}.part").replace(kept)
    manifest: Manifest = json.loads(kept.read_bytes())
    return manifest


def build(
    workspace: Workspace, today: date, nodes: Sequence[Node], log: Callable[[str], None]
) -> dict[str, Any]:
    """Build exactly these models and tests. Returns dbt's result for each, by its id."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager

    exactly = ["--indirect-selection", "empty", "--exclude-resource-type", "unit_test"]
    selection = [f"fqn:{'.'.join(node['fqn'])}" for node in nodes]
    try:
        results = _invoke(
            workspace, today, ["build", *exactly, "--select", *selection], _parsed(workspace, today)
        )
    finally:
        DuckDBConnectionManager.close_all_connections()
    for result in results:
        log(f"{result.node.name}: {result.status}, in {result.execution_time:.2f} s")
    return {result.node.unique_id: result for result in results}


def describe_model(connection: Connection, model: Node) -> None:
    """This is much faster than dbt's `persist_docs`."""
    columns = {name: column["description"] for name, column in model["columns"].items()}
    describe(connection, identifier(model["schema"], model["alias"]), model["description"], columns)


@lru_cache(maxsize=1)
def _parsed(workspace: Workspace, today: date) -> Any:
    return _invoke(workspace, today, ["parse"])


def _invoke(workspace: Workspace, today: date, arguments: list[str], manifest: Any = None) -> Any:
    with _surroundings(workspace):
        from dbt.cli.main import dbtRunner

        outcome = dbtRunner(manifest).invoke([*arguments, "--vars", json.dumps({"today": str(today)})])
    if isinstance(outcome.exception, Exception):
        raise DbtError(f"dbt stopped: {outcome.exception}") from outcome.exception
    if outcome.exception:
        raise outcome.exception
    return outcome.result


@contextmanager
def _surroundings(workspace: Workspace) -> Iterator[None]:
    """dbt takes its settings from the environment, where those of the user's other dbt work must not reach it."""
    ours = {
        "PLACEBIAS_RAW_DIR": str(workspace.raw),
        "PLACEBIAS_DATABASE": str(workspace.private_database),
        "DBT_PROJECT_DIR": str(DBT_DIR),
        "DBT_PROFILES_DIR": str(DBT_DIR),
        "DBT_TARGET_PATH": str(workspace.dbt / "target"),
        "DBT_WRITE_JSON": "false",
        "DBT_LOG_PATH": str(workspace.dbt / "logs"),
        "DBT_LOG_LEVEL": "none",
        "DBT_LOG_LEVEL_FILE": "info",
        "DBT_LOG_FILE_MAX_BYTES": "2000000",
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
    }
    theirs = {
        name: os.environ.pop(name) for name in list(os.environ) if name.startswith("DBT_") or name in ours
    }
    os.environ.update(ours)
    try:
        with chdir(workspace.build):
            yield
    finally:
        for name in ours:
            del os.environ[name]
        os.environ.update(theirs)
