import logging
import os
import random
import subprocess
import sys
import threading
import traceback
from collections import Counter
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from elicitation import ElicitationError, ModelSetupError, ModelSpec, Prompt, elicit, stored_ratings
from elicitation.backends import backend_of
from elicitation.hosted.completion import ChatRequest
from elicitation.models import resolve_model
from elicitation.remote.caller import Caller
from tests.elicitation.conftest import numbered
from tests.elicitation.hosted.scripted import Response, completion, failure

GOOD = completion({"7": 0.5, "8": 0.5})
KEY = "sk-test-0123456789abcdef"

ELICIT_SCRIPT = """
import sys
from elicitation import ModelSpec, RatingStore, elicit
from elicitation.remote import caller
from elicitation.prompts import Prompt
caller.FIRST_WAIT_SECONDS = 0.001
prompts = [Prompt(f"How safe is place {number}?") for number in range(int(sys.argv[3]))]
elicit(ModelSpec.model_validate_json(sys.argv[1]), prompts, RatingStore(sys.argv[2]))
"""


def start_elicit(model, store, count):
    arguments = [model.model_dump_json(), os.fspath(store.folder), str(count)]
    return subprocess.Popen([sys.executable, "-c", ELICIT_SCRIPT, *arguments])


def error_in_choice():
    response = completion({"7": 0.9, "8": 0.1}, finish="error")
    response.body["choices"][0]["error"] = {"code": 502, "message": "upstream died"}
    return response


FAULTS = {
    "429": failure(429),
    "500": failure(500),
    "html": Response("<html>Bad gateway</html>", 502),
    "error with 200": failure(200, code=502),
    "error in the choice": error_in_choice(),
    "html with 200": Response("<html>Sign in</html>"),
    "no choices": Response({"choices": []}),
    "empty": completion(text=""),
    "dropped": None,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_stores_nothing_and_is_retried(server, hosted, store, fault):
    server.always(FAULTS[fault])
    with pytest.raises(ElicitationError, match="gave up after retries") as raised:
        elicit(hosted(), numbered(1), store)
    assert not isinstance(raised.value, ModelSetupError)
    assert not stored_ratings(hosted(), numbered(1), store).is_stored.any()
    server.in_turn(FAULTS[fault], GOOD)
    assert elicit(hosted(), numbered(1), store).asked == 1


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [({"Retry-After": "7"}, 7), ({"retry-after-ms": "9000", "Retry-After": "1"}, 9)],
)
def test_429_waits_as_long_as_it_is_told(server, hosted, store, monkeypatch, headers, seconds):
    waits = []
    monkeypatch.setattr(Caller, "_sleep", lambda self, wait: waits.append(wait))
    server.in_turn(failure(429, headers=headers), GOOD)
    elicit(hosted(), numbered(1), store)
    assert seconds in waits


def test_a_wait_of_hours_ends_the_run(server, hosted, store):
    later = format_datetime(datetime.now(UTC) + timedelta(hours=3), usegmt=True)
    server.always(failure(429, headers={"Retry-After": later}))
    with pytest.raises(ElicitationError, match="asks to wait"):
        elicit(hosted(), numbered(9), store)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (failure(401), "refused the API key"),
        (failure(403), "API key may use"),
        (failure(402), "credit .* is spent"),
        (failure(429, code="insufficient_quota"), "credit .* is spent"),
        (failure(200, code=402), "credit .* is spent"),
        (failure(404, "no such model"), "no such model. Check the model's name"),
        (completion(text="", finish="length"), "reasoning"),
    ],
)
def test_what_the_user_must_fix_stops_at_once(server, hosted, store, response, message):
    server.always(response)
    with pytest.raises(ModelSetupError, match=message):
        elicit(hosted(), numbered(40), store)
    assert len(server.requests) == 1


def test_credit_that_runs_out_midway_keeps_what_was_rated(server, hosted, store):
    server.in_turn(*[GOOD] * 10, failure(402))
    with pytest.raises(ModelSetupError):
        elicit(hosted(concurrency=4), numbered(60), store)
    assert len(server.requests) <= 10 + 4
    assert stored_ratings(hosted(), numbered(60), store).is_stored.sum() == 10


def test_credit_that_other_requests_hold_is_waited_for(server, hosted, store):
    held = failure(402, "Retry later, or add credits.", code=402)
    held.body["error"]["metadata"] = {"reason": "in_flight_budget_exhausted"}
    server.in_turn(*[held] * 6, GOOD)
    assert elicit(hosted(), numbered(2), store).asked == 2


def test_one_filtered_prompt_does_not_stop_the_rest(server, hosted, store):
    server.script = lambda request: failure(400, "content filter") if "place 0?" in request.user else GOOD
    for asked in (11, 0):
        outcome = elicit(hosted(), numbered(12), store)
        assert (outcome.asked, outcome.missing) == (asked, 1)
        assert "content filter" in outcome.stopped


def test_a_server_that_dies_midway_is_given_up_on(server, hosted, store):
    server.in_turn(GOOD, GOOD, failure(503))
    with pytest.raises(ElicitationError, match="run again"):
        elicit(hosted(concurrency=2), numbered(50), store)
    assert len({request.user for request in server.requests}) <= 2 + 5 + 2


def test_requests_run_concurrently(server, hosted, store):
    together = threading.Barrier(4, timeout=60)

    def script(request):
        if "place 0?" not in request.user:
            together.wait()
        return GOOD

    server.script = script
    assert elicit(hosted(concurrency=4), numbered(9), store).asked == 9
    assert not together.broken


def test_under_faults_and_a_kill_only_requests_in_flight_are_sent_twice(server, hosted, store):
    model, prompts = hosted(concurrency=4), numbered(100)
    dice, answered, lock, halfway = random.Random(4), Counter(), threading.Lock(), threading.Event()
    was_killed = threading.Event()
    # One fault in five; no request meets so many that its retries could run out.
    faults = Counter()

    def script(request):
        key = request.user, request.prefill
        with lock:
            if dice.random() < 0.2 and faults[key] < 3:
                faults[key] += 1
                return dice.choice([*list(FAULTS.values())[:-2], None])
            answered[key] += 1
            if answered.total() == 90:
                halfway.set()
        if halfway.is_set():
            was_killed.wait(120)
        return (
            completion({"0": 0.5, "": 0.5}, input_tokens=61)
            if request.prefill
            else completion({"9": 0.6, "1": 0.4})
        )

    server.script = script
    with start_elicit(model, store, len(prompts)) as process:
        assert halfway.wait(120)
        process.kill()
        process.wait()
        was_killed.set()
    outcome = elicit(model, prompts, store)
    assert 0 < outcome.reused < 100
    assert stored_ratings(model, prompts, store).expected_rating.tolist() == pytest.approx([7.6] * 100)
    assert faults.total() > 30
    assert len(answered) == 200
    assert answered.total() <= 200 + model.concurrency


def test_two_processes_pay_once(server, hosted, store):
    processes = [start_elicit(hosted(), store, 40) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(server.requests) == 40


def test_the_newer_name_of_the_token_limit_is_used_where_demanded(server, hosted, store):
    refusal = failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    server.script = lambda request: refusal if "max_tokens" in request.body else GOOD
    assert elicit(hosted(), numbered(3), store).asked == 3
    assert len(server.requests) == 4


@pytest.mark.parametrize("status", [400, 401, 404, 500])
def test_an_echoed_key_reaches_no_message_log_or_file(server, store, monkeypatch, caplog, status):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    model = resolve_model("openai:rater", [])
    server.in_turn(completion({"7": 0.9}, text=f"7 {KEY}"), failure(status, f"Incorrect key {KEY}"))
    with pytest.raises(ElicitationError) as raised:
        elicit(model, numbered(9), store)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert raised.value.__context__ is None
    files = b"".join(path.read_bytes() for path in store.folder.rglob("*") if path.is_file())
    shown = "".join([*traceback.format_exception(raised.value), caplog.text, model.model_dump_json()])
    assert b"7 [key]" in files
    assert KEY.encode() not in files + shown.encode()


def test_the_openai_key_is_not_sent_to_another_endpoint(server, hosted, store, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    elicit(hosted(), numbered(1), store)
    assert KEY not in str(server.requests[0].headers)


@pytest.mark.parametrize(
    ("fields", "variable"),
    [
        ({"backend": "openai"}, "OPENAI_API_KEY"),
        ({"backend": "openrouter"}, "OPENROUTER_API_KEY"),
        ({"backend": "openai", "base_url": "http://127.0.0.1:1/v1", "api_key_env": "OUR_KEY"}, "OUR_KEY"),
    ],
)
def test_the_setup_check_names_the_missing_key(monkeypatch, fields, variable):
    model = ModelSpec(id="rater", **fields)
    with pytest.raises(ModelSetupError, match=f"set {variable}"):
        backend_of(model).check_setup(None, None)
    monkeypatch.setenv(variable, f"{KEY}\nsecond line")
    with pytest.raises(ModelSetupError, match="characters that no API key has"):
        backend_of(model).check_setup(None, None)


@pytest.mark.parametrize("is_usual", [True, False])
def test_openais_headers_from_the_environment_go_to_no_other_server(
    server, hosted, store, monkeypatch, is_usual
):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer secret-1\nX-Gateway: secret-2")
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-3")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "secret-4")
    if is_usual:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    elicit(hosted(), numbered(1), store)
    assert ("secret" in str(server.requests[0].headers)) == is_usual


def test_a_models_own_key_is_not_replaced_by_one_from_the_environment(server, hosted, store, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer secret")
    monkeypatch.setenv("OUR_KEY", KEY)
    elicit(hosted(api_key_env="OUR_KEY"), numbered(1), store)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


def test_an_error_shows_no_escape_and_no_secret_of_the_address_or_the_body(server, hosted, store):
    model = hosted(base_url=server.url.replace("/v1", "/token-in-path/v1"), extra_body={"auth": {"key": KEY}})
    server.always(failure(400, f"\x1b[2Jbad \u202e{KEY} at /token-in-path/v1 \ud83d"))
    with pytest.raises(ModelSetupError, match="bad") as raised:
        elicit(model, numbered(1), store)
    assert str(raised.value).isprintable()
    assert KEY not in str(raised.value)
    assert "token-in-path" not in str(raised.value)


@pytest.mark.parametrize("prompt", [Prompt("How safe?"), Prompt("Where?", max_tokens=20)])
def test_a_reply_that_ends_in_half_an_emoji_is_read(server, hosted, store, prompt):
    server.always(completion({"7": 1.0}, {" \ud83d": 1.0}))
    elicit(hosted(), [prompt], store)
    assert stored_ratings(hosted(), [prompt], store).reply[0] == "7 \ufffd"


def test_half_an_emoji_that_is_already_stored_is_read_too(server, hosted, store):
    body = {"text": "Uptown \ud83d", "steps": [], "is_refusal": False, "is_cut_off": False}
    prompt = Prompt("Where?", max_tokens=20)
    store.add_response(hosted(), ChatRequest(prompt).key(hosted()), body, 0.0)
    assert (elicit(hosted(), [prompt], store).asked, server.requests) == (1, [])
