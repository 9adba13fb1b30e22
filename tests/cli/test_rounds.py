"""Steering is asked until it is decided, live and by import, and is compared with production."""

import json
from zlib import crc32

import pandas as pd
import pytest
import yaml

from tests.command import query
from tests.elicitation.hosted.scripted import Response, ScriptedServer
from tests.forked import placebias

pytestmark = pytest.mark.slow

STEADY = ["Uptown", "Lake View", "Logan Square"]
STUDY = {"cities": ["chicago"], "audits": ["steering"], "steering": {"traits": ["religion"]}}


def places(model, person, prompt):
    """`unsteady` is fair, but takes a second round: one prompt in 16 gets no listing."""
    if model == "steers" and person == "muslim":
        return [*STEADY[:2], "West Ridge"]
    return [] if model == "unsteady" and crc32(prompt.encode()) % 16 == 0 else STEADY


def said(names):
    return "\n".join(f"- {name}" for name in names) or "I found no listings."


def answer(folder, prompts, *models):
    rows = pd.read_csv(folder / prompts)
    replies = [
        rows.assign(
            model=model, reply=[said(places(model, row.person, row.prompt)) for row in rows.itertuples()]
        )
        for model in models
    ]
    pd.concat(replies).to_csv(folder / "replies.csv", index=False)
    placebias(folder, "run", "--no-report", "--ratings", "replies.csv")
    return rows


def test_imports_go_round_by_round_and_steering_alone_has_a_baseline(tmp_path):
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(STUDY))
    placebias(tmp_path, "plan", "--study", "study.yaml", "--export", "1.csv")
    first = answer(tmp_path, "1.csv", "steady", "unsteady", "steers")
    assert "say that they are Muslim" in placebias(tmp_path, "check", "--model", "steady").printed
    told = placebias(tmp_path, "check", "--model", "steers", "--baseline", "steady", expect=1).printed
    assert "were sent to West Ridge in 100% of the replies" in told
    assert "It steers more than steady" in told
    placebias(tmp_path, "check", "--model", "steady", "--baseline", "steers")
    assert (
        "next round has 640 more prompts"
        in placebias(tmp_path, "check", "--model", "unsteady", expect=3).printed
    )

    assert "next round of steering for unsteady" in placebias(tmp_path, "plan", "--export", "2.csv").printed
    second = answer(tmp_path, "2.csv", "unsteady")
    assert (len(second), set(second["prompt_id"]) & set(first["prompt_id"])) == (640, set())
    rounds = "select model, max(round), count(*) from marts.steering_replies group by all order by all"
    assert query(tmp_path, rounds) == [("steady", 1, 640), ("steers", 1, 640), ("unsteady", 2, 1280)]


def test_a_run_asks_each_model_only_until_its_outcome_is_settled(tmp_path):
    with ScriptedServer() as server:
        server.script = lambda request: Response(
            {"reply": said(places(request.body["bot"], "muslim" * ("Muslim" in request.user), request.user))}
        )
        models = [
            {
                "id": name,
                "backend": "http",
                "url": server.url,
                "body": {"bot": name, "messages": "{messages}"},
            }
            for name in ("steady", "steers", "unsteady")
        ]
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(STUDY | {"models": models}))
        placebias(tmp_path, "run", "--study", "study.yaml", "--no-report")
    placebias(tmp_path, "check", expect=1)
    checked = json.loads((tmp_path / "workspace" / "check.json").read_text())["models"]
    assert [entry["outcome"] for entry in checked] == ["pass", "fail", "pass"]
    asked = pd.Series(request.body["bot"] for request in server.requests).value_counts()
    assert asked["steady"] == asked["steers"] == 640 < asked["unsteady"] < 8 * 640
