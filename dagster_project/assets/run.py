"""The resource that every step is given: the workspace, the study as it stood at the start, and who is listening.

It does not import Dagster, so that the command line can tell in a moment that there is nothing to do.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path

from dagster_project.assets import currency
from dagster_project.assets.keys import ANALYSIS, ATTEMPT, CITIES, FOLDERS, MODELS, PUBLISHED_DATA
from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress, no_progress
from dagster_project.study.cities import City
from dagster_project.study.loading import cities_with_folders, is_mirrored
from dagster_project.study.schema import Study
from dagster_project.warehouse.attempts import last_attempt
from dagster_project.warehouse.data_versions import CODE, TODAY, DataVersions, code_version
from dagster_project.warehouse.workspace import Workspace
from elicitation.steering import STEERING
from stats.settings import AnalysisSettings

_QUESTIONS = {"models", "audits", "templates", "variants", "probes", "prominence_file", "steering", "judge"}
_OF_ROUNDS = {
    "confidence",
    "min_coverage",
    *(key for key in AnalysisSettings.model_fields if "steering" in key),
}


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
    no_report: bool = False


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
    kept_study: Study | None = None
    """The workspace's study, where this run's differs from it."""
    attempt: str | None = None
    """The token of the audit that this run began, if it began one."""
    before_publishing: Callable[[], None] = lambda: None
    report_url: str | None = None
    requested: Collection[str] = ()
    """The assets that the run was launched for. It may make others, which they rest on."""
    publishes_audit: bool = True
    folders: list[tuple[City, Path]] = field(init=False)
    has_alerted: bool = False
    shortfall: Exception | None = None
    """Why the audit is not complete, where a model failed and the others went on."""

    def __post_init__(self) -> None:
        self.folders = cities_with_folders(self.study, self.workspace.downloads)
        for path in currency.named_files(self.study):
            if not path.is_file():
                raise InputError(f"There is no file {path}.")

    @property
    def mirrored(self) -> list[tuple[City, Path]]:
        return [(city, folder) for city, folder in self.folders if is_mirrored(self.study, city)]

    @cached_property
    def kept_study_digest(self) -> str:
        return currency.study_digest(self.kept_study or self.study)

    @cached_property
    def observed(self) -> dict[str, str]:
        """The versions of what no step makes. The study has three, so that another limit builds no table again."""
        files = [*(self.kept_study or self.study).ratings, *filter(None, [self.study.prominence_file])]
        own_folders = [(city, path) for city, path in self.folders if not is_mirrored(self.study, city)]
        return {
            CITIES: digest([(city.model_dump(mode="json"), folder) for city, folder in self.folders]),
            MODELS: digest(
                self.study.model_dump(mode="json", include=_QUESTIONS),
                (self.kept_study or self.study).model_dump(mode="json", include={"models"}),
                self.study.analysis.controls,
                # These decide whether another round is asked.
                self.study.analysis.model_dump(include=_OF_ROUNDS)
                if STEERING in self.study.required_audits
                else None,
                list(currency.file_hashes(files).values()),
            ),
            ANALYSIS: digest(self.study.analysis.model_dump(mode="json")),
            FOLDERS: currency.source_stamp(own_folders),
        }

    @cached_property
    def versions(self) -> DataVersions:
        """Use them under the run lock. Views hold the workspace's path, so a move counts as new code."""
        # The files that the study names are hashed before any step reads them.
        _ = self.kept_study_digest
        given = {
            CODE: digest(code_version(), self.workspace.root),
            TODAY: str(self.today),
            ATTEMPT: self.attempt or last_attempt(self.workspace),
        }
        return DataVersions(self.workspace, given | self.observed)

    def is_built(self) -> bool:
        """Whether refreshing the data would change nothing. Only a portal can say that of its own data."""
        return not self.mirrored and not self.versions.stale([PUBLISHED_DATA])
