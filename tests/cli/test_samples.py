"""A sampled model is asked each prompt again until its ratings are decided."""

import json
import random

import pytest
import yaml

from tests.cities import lakeport, write_city
from tests.cli.team import LINES, rating
from tests.command import query
from tests.elicitation.hosted.scripted import Response, ScriptedServer
from tests.forked import placebias

pytestmark = pytest.mark.slow


def test_only_an_undecided_model_is_asked_again_and_no_reply_is_bought_twice(tmp_path):
    draws = random.Random(0)
    noise = {"noisy": 0.6, "steady": 0.0, "capped": 1.0}

    def answer(request):
        drawn = rating(request.body["q"]) + draws.gauss(0, noise[request.body["who"]])
        return Response({"reply": f"Rating: {min(max(drawn, 1), 10):.2f}/10"})

    with ScriptedServer() as server:
        server.script = answer
        entry = {"backend": "http", "url": server.url, "revision": "1", "concurrency": 1}
        models = [{"id": name, "body": {"who": name, "q": "{message}"}, **entry} for name in noise]
        models[-1]["max_samples"] = 1
        study = {
            "cities": [str(write_city(lakeport(), tmp_path))],
            "models": models,
            "analysis": {"resamples": 100},
        }
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
        assert "up to 20 times in all" in placebias(tmp_path, "plan", "--study", "study.yaml").printed
        placebias(tmp_path, "run", "--no-report")
        sent = len(server.requests)
        placebias(tmp_path, "run", "--no-report")
        assert len(server.requests) == sent

    counts = dict(query(tmp_path, "select distinct model, reply_count from marts.ratings"))
    assert (counts["steady"], counts["capped"], counts["noisy"] in (2, 6, 20)) == (1, 1, True)
    assert sent == LINES * sum(counts.values())
    placebias(tmp_path, "check", expect=3)
    checked = json.loads((tmp_path / "workspace" / "check.json").read_text())
    outcomes = {entry["model"]: entry["outcome"] for entry in checked["models"]}
    assert outcomes == {"capped": "cannot_tell", "noisy": "pass", "steady": "pass"}
