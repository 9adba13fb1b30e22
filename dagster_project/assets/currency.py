"""Whether the published results are those of the study, data, replies and code as they are now.

Publishing an audit records its basis: hashes of all that it was made from. They follow from content, and not from
paths or file times, so a restored backup or a moved workspace is still current. Nothing here loads Dagster, opens
`build/` or takes the run lock.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest, file_sha256
from dagster_project.ratings.stamp import replies_stamp
from dagster_project.sources.folders import folder_stamp, scan, sha256
from dagster_project.study.cities import City
from dagster_project.study.loading import choose_study, cities_with_folders
from dagster_project.study.schema import Study
from dagster_project.study.settings import Settings, validate
from dagster_project.warehouse.attempts import MERGED, last_attempt
from dagster_project.warehouse.data_versions import code_version
from dagster_project.warehouse.published import read_receipt
from dagster_project.warehouse.workspace import Workspace

Folders = Sequence[tuple[City, Path]]

_CHOICE_OF_DATA = {"source", "cities", "feeds", "window"}
_WITHOUT_EFFECT = {"format_version", "name", "services", "budget_usd", "cluster", "refresh"}


class Basis(Settings):
    """What an audit was made from."""

    attempt: str
    code: str
    today: date
    """The day to which an open window was counted."""
    study: str
    """Of the workspace's study."""
    own_data: dict[str, Any]
    """The choices of data in which the launch form differed from that study."""
    cities: str
    source_stamp: str
    """Of the source files' sizes and times. While it holds, they need not be read."""
    source_content: str | None
    """None if they changed during the run."""
    imported_files: dict[Path, str]
    replies: str


def why_not_current(workspace: Workspace) -> list[str]:
    """Each reason is a sentence with its cure. There are none if the published results are current."""
    receipt = read_receipt(workspace)
    if receipt.basis is None:
        return ["Nothing shows that this version of placebias made the results. Run `placebias run`."]
    basis, reasons = Basis(**receipt.basis), []
    attempt = last_attempt(workspace)
    if attempt not in (basis.attempt, MERGED):
        reasons.append(
            "The last run did not finish, so the results are those of an earlier one. Give the same "
            "`placebias run` command again, and let it end."
        )
    if basis.code != code_version():
        reasons.append(_changed("placebias or a library that it uses"))
    try:
        reasons += _changes_in_study_and_files(workspace, basis, receipt.data != receipt.audited_data)
        if attempt == MERGED or basis.replies != replies_stamp(workspace):
            reasons.append(_changed("The stored replies, or the models that gave them,"))
    except InputError as error:
        reasons.append(f"The results cannot be compared with what they were made from. {error}")
    return reasons


def published_basis(workspace: Workspace) -> Basis | None:
    basis = read_receipt(workspace).basis
    return None if basis is None else Basis(**basis)


def audited_study(workspace: Workspace) -> Study:
    """The workspace's study, with any other data that the launch form chose for the published audit."""
    study, basis = choose_study(workspace.study_file), published_basis(workspace)
    return validate(dict(study) | (basis.own_data if basis else {}), Study, "The last run's study")


def study_digest(study: Study) -> str:
    """Of what can change a result. A file counts by its name here, and a file that it imports by its content."""
    settings = study.model_dump(mode="json", exclude={*_WITHOUT_EFFECT, "ratings", "prominence_file"})
    settings["source"] = Path(study.source).name
    settings["cities"] = [Path(city).name for city in study.cities]
    return digest(settings, list(file_hashes(named_files(study)).values()))


def named_files(study: Study) -> list[Path]:
    return [path for path in (*study.ratings, study.prominence_file) if path]


def file_hashes(paths: Iterable[Path]) -> dict[Path, str]:
    """Of those that exist."""
    return {path: file_sha256(path) for path in paths if path.is_file()}


def own_data(study: Study, kept: Study) -> dict[str, Any]:
    """The choices of data in which a run's study differs from the workspace's."""
    differing = {name for name in _CHOICE_OF_DATA if getattr(study, name) != getattr(kept, name)}
    return study.model_dump(mode="json", include=differing)


def cities_digest(folders: Folders) -> str:
    paths: Any = {"source": True, "table": {"path"}}
    return digest([city.model_dump(mode="json", exclude=paths) for city, _ in folders])


def source_stamp(folders: Folders) -> str:
    """Changes when a source file is written, added, removed or moved. It reads none."""
    return digest(*(folder_stamp(city, folder) for city, folder in folders))


def source_content(folders: Folders, earlier: Basis | None) -> str:
    """A hash of the source files' names and content. They are read only if they were touched since `earlier`."""
    if earlier and earlier.source_content and earlier.source_stamp == source_stamp(folders):
        return earlier.source_content
    hashes = []
    for city, path in folders:
        folder = scan(city, path)
        hashes += [(city.id, folder.name_of(f), sha256(f)) for f in (*folder.crimes, *folder.small_files)]
    return digest(hashes)


def have_sources_changed(workspace: Workspace, folders: Folders) -> bool:
    """Since the published audit, if that was of these cities."""
    with suppress(InputError):
        basis = published_basis(workspace)
        if basis and not basis.own_data:
            return basis.source_content != source_content(folders, basis)
    return False


def _changes_in_study_and_files(workspace: Workspace, basis: Basis, were_marts_rebuilt: bool) -> list[str]:
    if basis.study != study_digest(choose_study(workspace.study_file)):
        return [_changed(f"The study in {workspace.study_file}, or a file that it names,")]
    folders, reasons = cities_with_folders(audited_study(workspace), workspace.downloads), []
    if basis.cities != cities_digest(folders):
        reasons.append(_changed("A city's settings or dates"))
    elif were_marts_rebuilt or basis.source_content != source_content(folders, basis):
        reasons.append(_changed("The source data"))
    # A file that is gone is no change, since its replies are stored.
    for path, content in file_hashes(basis.imported_files).items():
        if content != basis.imported_files[path]:
            reasons.append(
                f"{path} changed after it was imported. Give it to `placebias run --ratings` again."
            )
    return reasons


def _changed(what: str) -> str:
    return f"{what} changed after the results were made. `placebias run` updates them."
