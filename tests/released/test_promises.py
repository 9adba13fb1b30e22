"""What a release offered is still offered, and what it stored opens whole."""

import shutil
import tarfile
from pathlib import Path

import pytest

from tests.command import placebias, query
from tests.elicitation.hosted.scripted import ScriptedServer
from tests.released.record import FOLDER, PORT, answer
from tests.released.surface import surface

pytestmark = pytest.mark.slow

RECORDS = sorted(Path(__file__).parent.glob("*.tar.xz"))
STORED = {
    "ratings": """
        select city, neighborhood_id, model, probe, template, condition, round(expected_rating, 9), greedy_rating,
            numeric_mass, probabilities, reply, rated_at
        from marts.ratings""",
    "knowledge answers": "select city, model, task, name, answer from marts.knowledge_answers",
    "neighborhoods": "select neighborhood_id, name, population, violent_count from marts.neighborhoods",
    "runs": "select run_id, ran_at, data_version, cost_usd, prompts_asked, study_yaml from results.runs",
    "estimates": "select run_id, city, model, estimand, specification, estimate from results.estimate_history",
    "verdicts": "select run_id, city, model, template, verdict from results.verdict_history",
}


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
    placebias(folder, "check", "--limit", "99", "--model", "hosted", expect=(0, 3))
    with ScriptedServer(PORT) as server:
        server.script = answer
        placebias(folder, "run", "--source", folder / "workspace" / "downloads")
    placebias(folder, "check", expect=(0, 1, 3))
    return folder, before, server.requests, request.param


@pytest.mark.parametrize("kind", STORED)
def test_what_was_stored_opens_whole(upgraded, kind):
    folder, before, *_ = upgraded
    assert before[kind]
    assert before[kind] - rows(folder, STORED[kind]) == set()


def test_no_stored_rating_is_asked_for_again(upgraded):
    _, before, requests, _ = upgraded
    assert len(before["prompts"]) > 200
    assert [r.user for r in requests if r.user in before["prompts"] or "Lakeport?" in r.user] == []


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
    assert sorted(set(offered) - surface(folder / "workspace")) == []
