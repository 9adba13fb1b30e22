"""The resource that every step is given: the workspace, the study as it stood at the start, and who is listening.

It does not import Dagster, so that the command line can tell in a moment that there is nothing to do.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress, no_progress
from dagster_project.sources.folders import folder_stamp
from dagster_project.study.cities import City
from dagster_project.study.loading import cities_with_folders, is_mirrored
from dagster_project.study.schema import Study
from dagster_project.warehouse.data_versions import CODE, TODAY, DataVersions, code_version
from dagster_project.warehouse.workspace import Workspace

CITIES, MODELS, ANALYSIS = "study/cities", "study/models", "study/analysis"
SOURCE_FILES, IMPORTED = "raw/source_files", "ratings/imported"
PAGE, WAREHOUSE = "report/page", "published/warehouse"
REPORT_URL = "PLACEBIAS_REPORT_URL"
"""The variable in which `placebias ui` tells the graph where it serves the report."""


def today() -> date:
    return datetime.now(UTC).date()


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


@dataclass
class Run:
    workspace: Workspace
    study: Study
    switches: Switches = field(default_factory=Switches)
    command: str = "Dagster"
    on_progress: Progress = no_progress
    on_warning: Callable[[str], None] = lambda _: None
    today: date = field(default_factory=today)
    folders: list[tuple[City, Path]] = field(init=False)
    has_alerted: bool = False
    shortfall: Exception | None = None
    """Why the audit is not complete, where a model failed and the others went on."""

    def __post_init__(self) -> None:
        self.folders = cities_with_folders(self.study, self.workspace.downloads)
        for path in (*self.study.ratings, self.study.prominence_file):
            if path and not path.is_file():
                raise InputError(f"There is no file {path}.")

    @property
    def mirrored(self) -> list[tuple[City, Path]]:
        return [(city, folder) for city, folder in self.folders if is_mirrored(self.study, city)]

    @cached_property
    def study_versions(self) -> dict[str, str]:
        """In three parts, so that another model or limit builds no table again."""
        questions = {"models", "templates", "variants", "probes", "prominence_file", "steering", "judge"}
        return {
            CITIES: digest([(city.model_dump(mode="json"), folder) for city, folder in self.folders]),
            MODELS: digest(
                self.study.model_dump(mode="json", include=questions), self.study.analysis.controls
            ),
            ANALYSIS: digest(self.study.analysis.model_dump(mode="json")),
        }

    def sources_version(self) -> str:
        """Of the files in the source folders. It reads none of them."""
        return digest(*(folder_stamp(city, folder) for city, folder in self.folders))

    @cached_property
    def versions(self) -> DataVersions:
        """Use them under the run lock. Views hold the workspace's path, so a move counts as new code."""
        given = {CODE: digest(code_version(), self.workspace.root), TODAY: str(self.today)}
        return DataVersions(self.workspace, given | self.study_versions)

    def is_built(self) -> bool:
        """Whether refreshing the data would change nothing. Only a portal can say that of its own data."""
        return (
            not self.mirrored
            and self.versions.version(SOURCE_FILES) == self.sources_version()
            and not self.versions.stale([WAREHOUSE])
        )
