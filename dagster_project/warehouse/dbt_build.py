"""Build dbt models in the private database, unless they already stand as their inputs would make them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dagster_project.core.hashing import digest, files_stamp
from dagster_project.core.sql import identifier
from dagster_project.core.storage import read_document, write_document
from dagster_project.warehouse import dbt_project
from dagster_project.warehouse.database import describe, private_database, tables_of
from dagster_project.warehouse.dbt_project import NodeResult
from dagster_project.warehouse.workspace import Workspace

RECORD_FORMAT = 1
SOUND = ("success", "pass", "warn")

Node = dict[str, Any]


@dataclass(frozen=True)
class DbtBuild:
    results: list[NodeResult]
    output: str
    was_reused: bool


def table_name(node: Node) -> str:
    return f"{node['schema']}.{node['alias']}"


def build_if_changed(
    workspace: Workspace, stage: str, nodes: Sequence[Node], inputs: Sequence[Path]
) -> DbtBuild:
    """`inputs` are all the files on which these nodes rest, also by way of other models."""
    record_file = workspace.build / "dbt" / f"{stage}.json"
    models = [node for node in nodes if node["resource_type"] != "test"]
    fingerprint = _fingerprint(nodes, inputs)
    record = read_document(record_file, RECORD_FORMAT)
    if record.get("fingerprint") == fingerprint and _are_built(workspace, models):
        return DbtBuild([NodeResult(**result) for result in record["results"]], "", was_reused=True)

    record_file.unlink(missing_ok=True)
    results, output = dbt_project.build(workspace, nodes)
    if all(result.status in SOUND for result in results):
        _describe(workspace, models)
        content = {"fingerprint": fingerprint, "results": [asdict(result) for result in results]}
        write_document(record_file, RECORD_FORMAT, content)
    return DbtBuild(results, output, was_reused=False)


def _fingerprint(nodes: Sequence[Node], inputs: Sequence[Path]) -> str:
    return digest(
        dbt_project.project_version(),
        # Whether a feed has gone stale depends on the day.
        str(datetime.now(UTC).date()),
        *sorted(node["unique_id"] for node in nodes),
        files_stamp(inputs),
    )


def _are_built(workspace: Workspace, models: Sequence[Node]) -> bool:
    with private_database(workspace) as connection:
        present = set(tables_of(connection))
    return all((model["schema"], model["alias"]) in present for model in _tables(models))


def _describe(workspace: Workspace, models: Sequence[Node]) -> None:
    """One transaction here is much faster than dbt's `persist_docs`."""
    with private_database(workspace) as connection:
        connection.begin()
        for model in _tables(models):
            columns = {name: column["description"] for name, column in model["columns"].items()}
            describe(connection, identifier(model["schema"], model["alias"]), model["description"], columns)
        connection.commit()


def _tables(models: Sequence[Node]) -> list[Node]:
    return [model for model in models if model["config"]["materialized"] == "table"]
