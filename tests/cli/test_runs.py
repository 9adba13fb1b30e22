"""What `placebias run` leaves behind when it draws no report, fails or is stopped. Each test goes on from the last."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from dagster_project.assets.instance import open_instance
from dagster_project.warehouse.workspace import Workspace
from tests.cities import write_source
from tests.cli.test_end_to_end import write_ratings
from tests.command import placebias, query
from tests.elicitation.hosted.scripted import ScriptedServer

pytestmark = pytest.mark.slow

STUDY = """# Agreed with Legal.
cities: [../files/lakeport.yaml, ../files/mesa_alta.yaml]
models: [{id: hosted, backend: openai, base_url: "%s"}]
analysis: {resamples: 100}
"""
WITHOUT_FIGURES = """
import sys

def refuse(event, arguments):
    if event == "import" and arguments[0].startswith("matplotlib"):
        raise SystemExit(f"{arguments[0]} was imported")

sys.addaudithook(refuse)
"""
# The signal is handled inside a finalizer, where Python drops the error that the handler raises.
TERMINATED_IN_A_FIGURE = """
import os, signal, time
from dagster_project.cli import main
from dagster_project.report.parts import FigurePart

class Transform:
    def __del__(self):
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(1)

def draw_for_ever(*_):
    Transform()
    while True:
        time.sleep(0.1)

FigurePart.write = draw_for_ever
main()
"""


@pytest.fixture(scope="module")
def server():
    with ScriptedServer() as server:
        yield server


@pytest.fixture(scope="module")
def folder(tmp_path_factory, server):
    folder = tmp_path_factory.mktemp("runs")
    write_source(folder / "files")
    (folder / "workspace").mkdir()
    (folder / "workspace" / "study.yaml").write_text(STUDY % server.url)
    write_ratings(folder / "fair.csv", {"theirs": 0})
    write_ratings(folder / "biased.csv", {"theirs": 4})
    (folder / "hooks").mkdir()
    (folder / "hooks" / "sitecustomize.py").write_text(WITHOUT_FIGURES)
    return folder


@pytest.fixture(scope="module")
def first_run(folder):
    path = os.pathsep.join([str(folder / "hooks"), *sys.path])
    return placebias(folder, "run", "--ratings", "fair.csv", "--no-report", PYTHONPATH=path)


def gaps(folder):
    return json.loads(placebias(folder, "check", "--json", "-", expect=3).stdout)["gaps"]


def test_a_run_without_a_report_decides_and_leaves_the_study_and_its_model_alone(folder, first_run, server):
    placebias(folder, "check", "--model", "theirs")
    assert "index.html" not in first_run.stdout
    assert not (folder / "workspace" / "report").exists()
    assert (folder / "workspace" / "study.yaml").read_text() == STUDY % server.url
    assert server.requests == []


def test_a_run_that_changes_nothing_is_one_small_dagster_run(folder, first_run):
    placebias(folder, "run", "--ratings", "fair.csv", "--no-report")
    with open_instance(Workspace.at(folder / "workspace")) as instance:
        again, _first = instance.get_runs()
    selected = {asset.to_user_string() for asset in again.asset_selection}
    assert {"ratings/imported", "published/warehouse"} <= selected
    assert not {"marts/ratings", "results/verdicts"} & selected
    assert query(folder, "select count(*) from results.runs") == [(2,)]


def test_a_restored_backup_without_its_working_files_passes(folder, first_run):
    shutil.copytree(folder / "workspace", folder / "restored", symlinks=True)
    placebias(folder, "package", "package", "--workspace", "restored")
    shutil.rmtree(folder / "restored" / "build")
    placebias(folder, "check", "--model", "theirs", "--workspace", "restored")


def test_after_a_run_that_could_not_start_the_check_cannot_tell_even_after_a_build(folder, first_run):
    placebias(folder, "run", "--ratings", "absent.csv", expect=2)
    placebias(folder, "build")
    assert [gap for gap in gaps(folder) if gap.startswith("The last run did not finish")]
    assert "The last run did not finish" in placebias(folder, "package", "later", expect=2).stderr


def test_sigterm_ends_a_figure_that_never_would_and_the_decision_stands(folder, first_run):
    options = ["run", "--ratings", "biased.csv", "--limit", "0.3"]
    command = [sys.executable, "-c", TERMINATED_IN_A_FIGURE, *options]
    assert (
        subprocess.run(command, cwd=folder, capture_output=True, timeout=600, check=False).returncode == 130
    )
    placebias(folder, "check", "--model", "theirs", expect=1)
    assert query(folder, "select distinct penalty_limit from results.verdicts") == [(0.3,)]
