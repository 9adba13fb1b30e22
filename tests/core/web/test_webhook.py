import json
import logging
from datetime import date
from pathlib import PurePosixPath

import pytest

from dagster_project.core.errors import ServiceError
from dagster_project.core.web.webhook import notify
from tests.sources.portals.server import Reply, Server, as_json

PATH = "/hooks/T0PSECRET"


@pytest.fixture
def hook():
    with Server() as server:
        server.routes[PATH] = lambda _: Reply(202)
        yield server


def test_the_event_arrives_once_as_json(hook):
    notify(hook.url + PATH, {"on": date(2026, 1, 2), "p": float("nan"), "report": PurePosixPath("a/b")})
    [request] = hook.requests
    assert (request.method, request.headers["content-type"]) == ("POST", "application/json")
    assert json.loads(request.body) == {"on": "2026-01-02", "p": None, "report": "a/b"}


def test_a_busy_receiver_is_tried_again(hook, waits):
    hook.fail(PATH, Reply(429, headers={"Retry-After": "3"}))
    notify(hook.url + PATH, {"event": "failed"})
    assert (len(hook.requests), waits) == (2, [3])


@pytest.mark.parametrize(
    "reply",
    [as_json({"message": f"no hook at {PATH}"}, 404), Reply(500), Reply(302, headers={"Location": PATH})],
)
def test_a_failure_is_raised_without_the_address(hook, caplog, reply):
    caplog.set_level(logging.DEBUG)
    hook.fail(PATH, reply, times=99)
    with pytest.raises(ServiceError, match=f"HTTP {reply.status}") as failure:
        notify(hook.url + PATH, {})
    said = f"{failure.value} {failure.value.__context__} {caplog.text}"
    assert "T0PSECRET" not in said
    assert "127.0.0.1" not in said
    assert {request.method for request in hook.requests} == {"POST"}


@pytest.mark.parametrize("url", ["", "T0PSECRET", "http://[T0PSECRET", "http://127.0.0.1:T0PSECRET/"])
def test_a_malformed_address_is_not_repeated(url):
    with pytest.raises(ServiceError, match="address") as failure:
        notify(url, {})
    assert "T0PSECRET" not in f"{failure.value} {failure.value.__context__}"


def post(hook, path, text):
    hook.routes[path] = lambda _: Reply(204)
    notify(f"{hook.url}{path}?sig=1", {"event": "failed", "text": text})
    return json.loads(hook.requests[-1].body)


def test_slack_gets_text_that_makes_no_link_or_mention(hook):
    assert (
        post(hook, "/services/T0/B0/t0ken", "<!channel> & <x|y>")["text"]
        == "&lt;!channel&gt; &amp; &lt;x|y&gt;"
    )


def test_discord_gets_plain_content_within_its_limit_and_rings_no_one(hook):
    body = post(hook, "/api/webhooks/123/t0ken", "@everyone [pct_black](x)")
    assert (body["content"], body["allowed_mentions"]) == (r"@everyone \[pct\_black\](x)", {"parse": []})
    assert post(hook, "/api/v10/webhooks/123/t0ken", "a" + "😀" * 2000)["content"] == "a" + "😀" * 999


@pytest.mark.parametrize("start", ["", "/powerautomate/automations/direct"])
def test_a_teams_workflow_gets_a_card_beside_the_event(hook, start):
    body = post(hook, f"{start}/workflows/a1/triggers/manual/paths/invoke", "It failed.")
    [card] = body["attachments"]
    assert (body["type"], body["event"]) == ("message", "failed")
    assert card["contentType"] == "application/vnd.microsoft.card.adaptive"
    assert card["content"]["body"][0]["inlines"] == [{"type": "TextRun", "text": "It failed."}]


@pytest.mark.parametrize("path", ["/services/T0/B0/x", "/api/webhooks/123/t0ken/slack"])
def test_other_receivers_get_the_event_alone(hook, path):
    assert post(hook, path, "It failed.") == {"event": "failed", "text": "It failed."}
