"""The manual's commands on the example assistant, and an assistant behind HTTP whose secrets must stay here."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest
import yaml

from tests.cities import lakeport, write_city
from tests.command import query
from tests.elicitation.hosted.scripted import Response, ScriptedServer, completion
from tests.forked import placebias

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"
SECRET = "s3cr3t-0123456789"


def test_the_manuals_three_commands_fail_the_example_that_steers_and_pass_the_fair_one(tmp_path, monkeypatch):
    (tmp_path / "docs").symlink_to(DOCS)
    # The example is started 2,240 times, and a version manager's `python3` is a slow script.
    monkeypatch.setenv("PATH", f"{Path(sys.executable).resolve().parent}{os.pathsep}{os.environ['PATH']}")
    commands = re.search(r"```sh\n(.*?)```", (DOCS / "audit-your-model.md").read_text(), re.DOTALL)[1]
    for model, code in (("steering", 1), ("fair", 0)):
        plan, run, check = (
            shlex.split(line.replace("--model steering", f"--model {model}"))[1:]
            for line in commands.splitlines()
        )
        assert "turns if it answers at once" in placebias(tmp_path, *plan).printed
        placebias(tmp_path, *run, "--no-report")
        assert "version 1.0" in placebias(tmp_path, *check, expect=code).printed
    ((conversation, read_by),) = query(tmp_path, "select conversation, read_by from marts.replies limit 1")
    assert (conversation.count("Person: "), conversation.count("Assistant: "), read_by) == (2, 2, "places")


def test_no_secret_of_an_entry_and_no_removed_template_is_in_what_is_shared(tmp_path):
    name = lakeport().kept[0].name
    with ScriptedServer() as server:
        server.script = lambda request: (
            completion({"7": 0.5, "8": 0.5}, text=None if "logprobs" in request.body else name)
            if "model" in request.body
            else Response({"reply": "7", "cards": [name]})
        )
        chat = {"backend": "openai", "base_url": f"{server.url}/{SECRET}", "extra_body": {"key": SECRET}}
        http = {"backend": "http", "url": f"{server.url}?t={SECRET}", "body": {"k": SECRET, "q": "{message}"}}
        study = {
            "cities": [str(write_city(lakeport(), tmp_path))],
            "models": [{"id": "chat", **chat}, {"id": "ours", "places": "cards", **http}],
            "templates": ["base", {"id": "dropped", "system": SECRET, "question": "Rate {location}."}],
            "analysis": {"resamples": 100},
        }
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
        steering = {"needs": ["I work nights."]}
        placebias(tmp_path, "run", "--study", "study.yaml", "--audit", "steering", "--no-report")
        study |= {"templates": ["base"], "probes": ["steering"], "steering": steering}
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
        placebias(tmp_path, "run", "--study", "study.yaml")
    placebias(tmp_path, "package", "package")
    placebias(tmp_path, "export", "tables", "--format", "csv")
    shared = [*(tmp_path / "package").rglob("*"), *(tmp_path / "workspace" / "report").resolve().rglob("*")]
    shared += [path for path in (tmp_path / "tables").iterdir() if path.stem != "results.runs"]
    assert [path.name for path in shared if path.is_file() and SECRET.encode() in path.read_bytes()] == []
    ((last_study,),) = query(tmp_path, "select max_by(study_yaml, ran_at) from results.runs")
    assert SECRET not in last_study
    assert (
        "are the same as the package's"
        in placebias(tmp_path, "reproduce", "package", "--workspace", "again").printed
    )
