"""What a release offered is still offered, and what it stored opens whole."""

import shutil
import tarfile
from collections import Counter
from pathlib import Path

import pytest

from dagster_project.core.errors import InputError
from dagster_project.ratings.merging import merge_workspace
from dagster_project.ratings.registry import load_registry
from dagster_project.ratings.upgrade import upgrade_workspace
from dagster_project.warehouse.workspace import Workspace
from tests.command import placebias, query
from tests.elicitation.hosted.scripted import ScriptedServer
from tests.released.record import FOLDER, PORT, answer
from tests.released.surface import surface

pytestmark = pytest.mark.slow

RECORDS = sorted(Path(__file__).parent.glob("*.tar.xz"))
STORED = {
    "ratings": """
        select city, neighborhood_id, model, probe, template, condition, round(expected_rating, 9), greedy_rating,
            numeric_mass, probabilities, rated_at, if(method = 'sampling', null, reply)
        from marts.ratings""",
    "knowledge answers": "select city, model, task, name, answer from marts.knowledge_answers",
    "neighborhoods": "select neighborhood_id, name, population, violent_count from marts.neighborhoods",
    "runs": "select run_id, ran_at, data_version, cost_usd, prompts_asked, study_yaml from results.runs",
    "estimates": "select run_id, city, model, estimand, specification, estimate from results.estimate_history",
    "verdicts": "select run_id, city, model, template, verdict from results.verdict_history",
}
# What only some releases stored.
STORED_SINCE_B4A8178 = {
    "replies": """
        select model, city, probe, template, condition, name, person, need, wording, reply_number, system_prompt,
            prompt, reply, label, rating, read_by
        from marts.replies""",
    "steering": "select model, city, person, need, wording, reply, recommended, warned from marts.steering_replies",
    "controls": "select model, template, place, expected_rating, reply_count from marts.control_prompts",
    "today's estimates": """
        select city, model, template, axis, estimand, specification, round(estimate, 9) from results.estimates""",
}
# Each of these has its step in docs/upgrading.md.
WITHDRAWN = ("asset figures/", "asset tables/", "asset staging/stg_answers__")
CHECKED = {"213eae9": [], "b4a8178": ["--baseline", "theirs"]}


def rows(folder, sql):
    return set(map(repr, query(folder, sql)))


@pytest.fixture(scope="module", params=RECORDS, ids=lambda path: path.name.partition(".")[0])
def upgraded(request, tmp_path_factory):
    """A release's workspace, moved to another folder, checked, and audited again from what it downloaded."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(request.param) as archive:
        archive.extractall(folder, filter="tar")
    study = folder / "workspace" / "study.yaml"
    study.write_text(study.read_text().replace(str(FOLDER), str(folder)))
    shutil.copytree(folder / "workspace" / "ratings", folder / "ratings before")
    before = {name: rows(folder, sql) for name, sql in STORED.items()}
    before["prompts"] = {prompt for (prompt,) in query(folder, "select prompt from marts.ratings")}
    if (folder / "package").exists():
        before["prompts"] |= {
            prompt for (prompt,) in query(folder, "select prompt from marts.steering_replies")
        }
        before |= {name: rows(folder, sql) for name, sql in STORED_SINCE_B4A8178.items()}
    assert "Run `placebias run`" in placebias(folder, "check", "--model", "hosted", expect=3).stdout
    with ScriptedServer(PORT) as server:
        server.script = answer
        placebias(folder, "run", "--source", folder / "workspace" / "downloads")
    # The recorded models do not follow the question, so none is cleared.
    placebias(folder, "check", *CHECKED[request.param.name.partition(".")[0]], expect=3)
    return folder, before, server.requests, request.param


def test_what_was_stored_opens_whole(upgraded):
    folder, before, *_ = upgraded
    for kind, sql in (STORED | STORED_SINCE_B4A8178).items():
        if kind in STORED or kind in before:
            assert before[kind], kind
            assert before[kind] - rows(folder, sql) == set(), kind


def test_nothing_stored_is_asked_for_again_beyond_the_spot_check(upgraded):
    _, before, requests, _ = upgraded
    assert len(before["prompts"]) > 200
    again = Counter(r.body["model"] for r in requests if r.user in before["prompts"])
    assert set(again) == {"hosted", "sampled"}
    assert max(again.values()) <= 12


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.name.partition(".")[0])
def test_a_workspace_can_be_merged_from_and_is_left_as_it_was(record, tmp_path):
    with tarfile.open(record) as archive:
        archive.extractall(tmp_path, filter="tar")
    theirs, ours = Workspace.at(tmp_path / "workspace"), Workspace.at(tmp_path / "ours")
    before = {path: path.read_bytes() for path in theirs.ratings.rglob("*") if path.is_file()}
    merged = merge_workspace(ours, theirs)
    assert {"hosted", "sampled", "theirs"} <= set(merged.new_models)
    assert {path: path.read_bytes() for path in theirs.ratings.rglob("*") if path.is_file()} == before
    # An upgraded workspace holds just what was merged from it.
    upgrade_workspace(theirs)
    again = merge_workspace(ours, theirs)
    assert (again.added, again.already_here, again.conflicts) == (0, merged.added, [])


def test_a_lost_import_is_named_and_can_be_left_behind(tmp_path):
    with tarfile.open(RECORDS[0]) as archive:
        archive.extractall(tmp_path, filter="tar")
    workspace = Workspace.at(tmp_path / "workspace")
    shutil.rmtree(workspace.ratings / "imported-v1")
    with pytest.raises(
        InputError, match=r"imported ratings of theirs, is damaged or missing.*--forget theirs"
    ):
        upgrade_workspace(workspace)
    upgrade_workspace(workspace, ["theirs"])
    assert "hosted" in load_registry(workspace.ratings).labels


def test_a_released_package_reproduces(tmp_path):
    with tarfile.open(Path(__file__).with_name("b4a8178.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="tar")
    assert (
        "tables are the same as the package's"
        in placebias(tmp_path, "reproduce", "package", "--workspace", "again").stdout
    )


def test_pins_and_imports_are_left_as_they_were(upgraded):
    folder = upgraded[0]
    kept = [folder / "ratings before" / "pins.json", *(folder / "ratings before").glob("imported-*/*")]
    assert len(kept) > 1
    for path in kept:
        now = folder / "workspace" / "ratings" / path.relative_to(folder / "ratings before")
        assert now.read_bytes() == path.read_bytes()


def test_all_that_was_offered_still_is(upgraded):
    folder, *_, record = upgraded
    offered = record.with_name(record.name.replace(".tar.xz", ".txt")).read_text().splitlines()
    gone = set(offered) - surface(folder / "workspace")
    assert sorted(line for line in gone if not line.startswith(WITHDRAWN)) == []
