import os
from datetime import date

import pytest

from dagster_project.assets.keys import CITIES, FOLDERS, PUBLISHED_DATA, SOURCE_FILES
from dagster_project.assets.run import Run
from dagster_project.core.errors import InputError
from dagster_project.study.schema import Study, StudyWindow
from dagster_project.warehouse.data_versions import Materialization
from dagster_project.warehouse.workspace import Workspace
from tests.cities import write_source


def record_build(run):
    raw = run.workspace.raw / "acs" / "acs.parquet"
    for path in (run.workspace.warehouse, raw):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("built")
    made = {
        SOURCE_FILES: Materialization("files"),
        "raw/acs": Materialization("1", files=[raw]),
        PUBLISHED_DATA: Materialization(files=[run.workspace.warehouse]),
    }
    run.versions.record(
        made, {SOURCE_FILES: [CITIES, FOLDERS], "raw/acs": [SOURCE_FILES], PUBLISHED_DATA: ["raw/acs"]}
    )
    return run


@pytest.fixture
def run(tmp_path):
    """A recorded build of a city whose crime files lie behind a link."""
    study = Study(cities=[str(write_source(tmp_path)[0])])
    (tmp_path / "lakeport" / "crimes").rename(tmp_path / "elsewhere")
    (tmp_path / "lakeport" / "crimes").symlink_to(tmp_path / "elsewhere")
    return record_build(Run(Workspace.at(tmp_path / "workspace"), study))


def stands(run, **changes):
    return Run(run.workspace, run.study.model_copy(update=changes)).is_built()


def replace_keeping_size_and_time(path):
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(path.read_bytes()[::-1])
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "a crime file is swapped": lambda folder: replace_keeping_size_and_time(folder / "elsewhere/2023-01.csv"),
    "a crime file is removed": lambda folder: (folder / "elsewhere/2023-01.csv").unlink(),
    "the ACS file is written": lambda folder: (folder / "lakeport/acs.csv").write_text("new"),
    "the provenance is written": lambda folder: (folder / "lakeport/provenance.json").write_text("{}"),
    "the warehouse is deleted": lambda folder: (folder / "workspace/placebias.duckdb").unlink(),
    "the private database is deleted": lambda folder: (folder / "workspace/build/placebias.duckdb").unlink(),
    "a raw file is deleted": lambda folder: (folder / "workspace/raw/acs/acs.parquet").unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_build_stands_until_something_changes(run, tmp_path, change):
    assert stands(run)
    CHANGES[change](tmp_path)
    assert not stands(run)


def test_another_window_needs_a_build_and_another_model_does_not(run):
    assert stands(run, models=())
    assert not stands(run, window=StudyWindow(start=date(2023, 2, 1)))


def test_portals_are_always_asked(tmp_path):
    assert not stands(record_build(Run(Workspace.at(tmp_path), Study(source="portals"))))


@pytest.mark.parametrize(
    "settings",
    [
        {"analysis": {"controls": ["flood"]}},
        {"templates": [{"id": "own", "question": "{location}?", "controls": ["flood"]}]},
    ],
)
def test_an_unknown_control_is_refused_with_the_known_ones(tmp_path, settings):
    with pytest.raises(InputError, match=r"`flood`.*Choose from: crime, income"):
        Run(Workspace.at(tmp_path), Study(**settings))
