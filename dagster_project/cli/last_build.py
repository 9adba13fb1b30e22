"""Tell that a build would change nothing, without the seconds that loading Dagster takes."""

from datetime import UTC, datetime
from pathlib import Path

from dagster_project.core.hashing import digest, files_stamp
from dagster_project.core.paths import DATA_DIR, PACKAGE_DIR
from dagster_project.core.storage import write_atomically
from dagster_project.sources.gathering import source_stamp
from dagster_project.study.loading import is_mirrored
from dagster_project.warehouse.dbt_project import project_version
from dagster_project.warehouse.workspace import Workspace
from dagster_project.workbench import Workbench


def inputs_stamp(bench: Workbench) -> str | None:
    """Of all that a build rests on. None where only a portal can say."""
    if any(is_mirrored(bench.study, city) for city in bench.cities):
        return None
    return digest(
        source_stamp(bench),
        [city.model_dump(mode="json") for city in bench.cities],
        files_stamp([*PACKAGE_DIR.rglob("*.py"), *DATA_DIR.rglob("*.yaml")]),
        project_version(),
        # Whether a feed has gone stale depends on the day.
        datetime.now(UTC).date(),
    )


def is_built(workspace: Workspace, inputs: str | None) -> bool:
    """Whether these inputs were the last to be built, and nothing has touched the result since."""
    record = _record(workspace)
    return inputs is not None and record.exists() and record.read_text() == _stamp(workspace, inputs)


def record_build(workspace: Workspace, inputs: str | None) -> None:
    """`inputs` must date from before the build, so that a file which changed meanwhile shows next time."""
    if inputs is not None:
        write_atomically(_record(workspace), _stamp(workspace, inputs))


def _stamp(workspace: Workspace, inputs: str) -> str:
    outputs = [workspace.warehouse, workspace.private_database, *workspace.raw.rglob("*.parquet")]
    return digest(inputs, files_stamp(filter(Path.exists, outputs)))


def _record(workspace: Workspace) -> Path:
    return workspace.build / "last-build.txt"
