"""What every step of a run is given: the workspace, the study, this run's switches, and who is listening."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from dagster_project.core.errors import InputError
from dagster_project.core.progress import Progress, no_progress
from dagster_project.study.cities import City
from dagster_project.study.loading import source_folder, study_cities
from dagster_project.study.schema import Study
from dagster_project.warehouse.workspace import Workspace


def _ignore(_warning: str) -> None:
    pass


@dataclass(frozen=True)
class Switches:
    """Choices that hold for one run, and that the workspace does not keep."""

    repin: bool = False
    reconcile: bool = False
    fresh_since: datetime | None = None
    forget: tuple[str, ...] = ()
    is_scheduled: bool = False


def parse_fresh_since(text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        return datetime.now(UTC) if text == "now" else datetime.fromisoformat(text).astimezone(UTC)
    except ValueError as error:
        raise InputError(
            f"--fresh-since takes `now` or a time such as 2026-03-01T14:00, not `{text}`."
        ) from error


@dataclass(frozen=True)
class Workbench:
    workspace: Workspace
    study: Study
    switches: Switches = Switches()
    command: str = "Dagster"
    on_progress: Progress = no_progress
    on_warning: Callable[[str], None] = _ignore

    @cached_property
    def cities(self) -> list[City]:
        return study_cities(self.study)

    @cached_property
    def folders(self) -> list[tuple[City, Path]]:
        return [(city, source_folder(self.study, city, self.workspace)) for city in self.cities]
