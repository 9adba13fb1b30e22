"""What makes published results count as no longer current, and what does not."""

import shutil
import subprocess
import sys

import pytest

from dagster_project.assets import currency, publish
from dagster_project.assets.currency import why_not_current
from dagster_project.assets.keys import ELICITED, IMPORTED, SOURCE_FILES
from dagster_project.assets.run import Run
from dagster_project.ratings.neighborhoods import merge_pins
from dagster_project.ratings.stamp import replies_stamp
from dagster_project.study.loading import Choices, choose_study
from dagster_project.warehouse import publishing
from dagster_project.warehouse.attempts import begin_attempt, note_merge
from dagster_project.warehouse.data_versions import Materialization
from dagster_project.warehouse.database import private_database
from dagster_project.warehouse.workspace import Workspace
from tests.cities import write_source

STUDY = "cities: [../files/lakeport.yaml]\nmodels: []\nratings: [theirs.csv]\n"


def publish_audit(workspace, **choices):
    """As a run would, but with no table to speak of."""
    study = choose_study(workspace.study_file, Choices(**choices))
    run = Run(
        workspace, study, kept_study=choose_study(workspace.study_file), attempt=begin_attempt(workspace)
    )
    files = {str(path): content for path, content in currency.file_hashes(study.ratings).items()}
    made = {
        SOURCE_FILES: Materialization(currency.source_stamp(run.folders)),
        IMPORTED: Materialization("1", {"files": files}),
        ELICITED: Materialization("1", {"replies": replies_stamp(workspace)}),
    }
    run.versions.record(made, dict.fromkeys(made, ()))
    with private_database(workspace) as connection:
        connection.execute("create schema if not exists results")
        connection.execute("create or replace table results.runs as select now()::timestamp as ran_at")
    publishing.publish(workspace, "run", ["results.runs"], "marts", publish.basis_of(run), 5)


@pytest.fixture
def project(tmp_path):
    write_source(tmp_path / "project" / "files")
    workspace = Workspace.at(tmp_path / "project" / "workspace")
    workspace.create()
    workspace.study_file.write_text(STUDY)
    (workspace.root / "theirs.csv").write_text("rating\n5\n")
    publish_audit(workspace)
    return workspace.root.parent


def reasons(project):
    return why_not_current(Workspace.at(project / "workspace"))


def append(path, text):
    path.write_text(path.read_text() + text)


def build(project, data):
    publishing.publish(Workspace.at(project / "workspace"), "run", [], data, None, 5)


CHANGES = {
    "a run began": (lambda p: begin_attempt(Workspace.at(p / "workspace")), "The last run did not finish"),
    "a limit": (lambda p: append(p / "workspace/study.yaml", "analysis: {limit: 0.1}"), "The study in"),
    "a probe": (lambda p: append(p / "workspace/study.yaml", "probes: [steering]"), "The study in"),
    "a typo": (lambda p: append(p / "workspace/study.yaml", "probs: [steering]"), "Did you mean `probes`"),
    "a ratings file": (lambda p: append(p / "workspace/theirs.csv", "6\n"), "a file that it names"),
    "a city file": (lambda p: append(p / "files/lakeport.yaml", "min_population: 9"), "A city's settings"),
    "a crime file": (lambda p: append(p / "files/lakeport/crimes/2023-01.csv", "1"), "The source data"),
    "a file gone": (lambda p: (p / "files/lakeport/crimes/2023-01.csv").unlink(), "The source data"),
    "a folder gone": (lambda p: shutil.rmtree(p / "files/lakeport"), "There is no folder"),
    "other marts": (lambda p: build(p, "other marts"), "The source data"),
    "a merge": (lambda p: note_merge(Workspace.at(p / "workspace")), "The stored replies"),
    "the pins": (
        lambda p: merge_pins(Workspace.at(p / "workspace"), {"c": {"n": {"anchor": [1, 2]}}}),
        "The stored replies",
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_named_and_a_build_does_not_clear_it(project, change):
    make, words = CHANGES[change]
    assert reasons(project) == []
    make(project)
    (reason,) = reasons(project)
    assert words in reason
    build(project, "other marts" if change == "other marts" else "marts")
    assert reasons(project) == [reason]


def test_other_code_is_a_change(project, monkeypatch):
    monkeypatch.setattr(currency, "code_version", lambda: "other")
    assert reasons(project)[0].startswith("placebias or a library")


def test_results_with_no_basis_are_not_current(project):
    (receipt,) = project.glob("workspace/warehouse/*/published.json")
    receipt.write_text('{"format_version": 2, "tables": [["results", "runs"]], "audited_data": "marts"}')
    assert reasons(project) == [
        "Nothing shows that this version of placebias made the results. Run `placebias run`."
    ]


def test_comments_budgets_and_schedules_are_no_change(project):
    append(
        project / "workspace/study.yaml", "# Ours.\nbudget_usd: 3\ncluster: local\nrefresh: {enabled: true}"
    )
    assert reasons(project) == []


@pytest.mark.parametrize("keeps_links", [True, False])
def test_a_copy_without_its_build_folder_is_current(project, tmp_path, keeps_links):
    copy = shutil.copytree(project, tmp_path / "copy", symlinks=keeps_links)
    shutil.rmtree(project)
    shutil.rmtree(copy / "workspace" / "build")
    assert reasons(copy) == []


def test_the_data_and_the_file_that_a_launch_form_chose_are_the_ones_compared(project):
    (project / "once.csv").write_text("rating\n7\n")
    choices = {"cities": [str(project / "files/mesa_alta.yaml")], "ratings": [project / "once.csv"]}
    publish_audit(Workspace.at(project / "workspace"), **choices)
    (project / "files/lakeport/crimes/2023-01.csv").unlink()
    assert reasons(project) == []
    append(project / "once.csv", "8\n")
    assert "once.csv changed after it was imported" in reasons(project)[0]
    (project / "once.csv").unlink()
    assert reasons(project) == []
    (project / "files/mesa_alta/crimes/2023-01.csv").unlink()
    assert "The source data" in reasons(project)[0]


def test_asking_loads_no_dagster():
    script = "import sys, dagster_project.assets.currency; print('dagster' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
