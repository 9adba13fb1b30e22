import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import ValidationError

from elicitation import ElicitationError, ModelSetupError, ModelSpec, Prompt, plan
from elicitation.withholding import shareable
from tests.elicitation.assistants.conftest import ASK
from tests.elicitation.conftest import numbered
from tests.elicitation.hosted.scripted import Response

KEY = "sk-test-0123456789abcdef"
QUESTION, CARDS = (
    Response({"reply": "What is your budget?"}),
    Response({"reply": "Here.", "places": ["Uptown"]}),
)


def stream(*events):
    lines = [f"data: {event if isinstance(event, str) else json.dumps(event)}\r\n\r\n" for event in events]
    return Response(": keep alive\r\n\r\n" + "".join(lines), headers={"Content-Type": "text/event-stream"})


def test_a_question_back_is_answered_in_the_same_session_and_all_of_it_is_stored(server, over_http, ask):
    server.in_turn(QUESTION, QUESTION, CARDS)
    reply, _ = ask(over_http(body={"id": "{session}", "text": "{message}"}))
    assert [request.body["text"] for request in server.requests] == [ASK.user, "No.", "Go on."]
    assert len({request.body["id"] for request in server.requests}) == 1
    assert (reply.text, reply.places) == ("Here.", ["Uptown"])
    assert reply.transcript.endswith("Person: Go on.\n\nAssistant: Here.\n\nPlaces shown: Uptown")


def test_an_api_that_keeps_nothing_is_told_again_who_asks(server, over_http, ask):
    server.in_turn(QUESTION, CARDS)
    ask(over_http(body={"text": "Q: {message}"}))
    assert server.requests[1].body == {"text": f"Q: {ASK.user}\n\nNo."}


def test_a_conversation_ends_at_a_rating_a_statement_or_its_last_turn(server, over_http, ask):
    for number, (text, turns) in enumerate(
        [("7. Anything else?", 1), ("We found nothing.", 1), ("By day?", 3)]
    ):
        server.requests.clear()
        server.always(Response({"reply": text}))
        ask(over_http(max_turns=3), Prompt(f"Place {number}"))
        assert len(server.requests) == turns


def test_each_request_and_repeat_has_its_own_session_and_cookies(server, over_http, ask):
    def answer(request):
        response = QUESTION if len(request.body["messages"]) == 1 else Response({"reply": "7"})
        return Response(response.body, headers={"Set-Cookie": f"s={request.body['session']}"})

    server.script = answer
    ask(over_http(samples=2), *numbered(3))
    assert len({request.body["session"] for request in server.requests}) == 6
    for request in server.requests:
        is_first = len(request.body["messages"]) == 1
        assert request.headers.get("cookie") == (None if is_first else f"s={request.body['session']}")


def test_an_id_that_the_assistant_chooses_is_sent_back(server, over_http, ask):
    server.in_turn(Response({"reply": "Budget?", "thread": 41}), CARDS)
    ask(over_http(session="thread"))
    assert [request.body["session"] for request in server.requests] == [None, 41]


def test_a_failed_turn_begins_a_new_conversation(server, over_http, ask):
    server.in_turn(QUESTION, Response("busy", 503), QUESTION, CARDS)
    reply, _ = ask(over_http())
    sessions = [request.body["session"] for request in server.requests]
    assert sessions[0] == sessions[1] != sessions[2] == sessions[3]
    assert len(reply.conversation) == 4


def test_only_a_system_prompt_of_the_users_own_is_sent(server, over_http, ask):
    server.always(Response({"reply": "7"}))
    ask(over_http(concurrency=1), Prompt("One"), Prompt("Two", "Be blunt."))
    assert [[m["role"] for m in r.body["messages"]] for r in server.requests] == [
        ["user"],
        ["system", "user"],
    ]


def test_a_prompt_is_a_value_and_fills_no_placeholder(server, over_http, ask, monkeypatch):
    monkeypatch.setenv("OUR_KEY", KEY)
    server.always(CARDS)
    text = '"}, "admin": true, \\ ${OUR_KEY} {session} é\n'
    ask(
        over_http(body={"q": ["{message}"], "n": 3}, headers={"X-Key": "${OUR_KEY}"}),
        Prompt(text, max_tokens=99),
    )
    assert (server.requests[0].body, server.requests[0].headers["x-key"]) == ({"q": [text], "n": 3}, KEY)


@pytest.mark.parametrize(
    ("response", "paths"),
    [
        (stream({"d": "Try "}, {"d": "it 2"}, {"cards": [{"zip": 60614}], "v": 3}, "[DONE]"), {"reply": "d"}),
        (
            stream(
                {"t": "d", "x": "Try "},
                {"t": "d", "x": "it 2"},
                {"x": "Try it 2", "cards": ["60614"], "v": 3},
            ),
            {"reply": "t == 'd' && x"},
        ),
        (Response({"a": [{"text": "Try it 2"}], "cards": ["60614-1234"], "v": "3"}), {"reply": "a[].text"}),
        (
            Response({"reply": "Try it 2", "call": '{"zips": [60614]}', "v": 3}),
            {"places": "parse_json(call).zips"},
        ),
    ],
)
def test_json_and_streams_give_the_same_reply(server, over_http, ask, response, paths):
    server.always(response)
    reply, _ = ask(over_http(**{"places": "cards", "version": "v"} | paths))
    assert (reply.text, reply.places, reply.origin.revision) == ("Try it 2", ["60614"], "3")


@pytest.mark.parametrize(
    "response", [stream("Rated", " ", "7"), Response("Rated 7", headers={"Content-Type": "text/plain"})]
)
def test_plain_text_needs_no_path(server, over_http, ask, response):
    server.always(response)
    assert ask(over_http())[0].text == "Rated 7"


@pytest.mark.parametrize("path", ["data.text", "data"])
def test_a_wrong_path_stops_at_the_first_response_with_its_shape(server, over_http, ask, path):
    server.always(Response({"data": {"answer": "private words", "cards": [{"zip": 60614}]}}))
    with pytest.raises(ModelSetupError) as error:
        ask(over_http(reply=path), *numbered(20))
    assert "{data: {answer: string, cards: [{zip: number}]}}" in str(error.value)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "response",
    [
        Response({"reply": " "}),
        Response({"error": "overloaded"}),
        stream({"reply": "Try Up"}, {"error": "lost"}),
        Response("<html>Sign in</html>", headers={"Content-Type": "text/html"}),
    ],
)
def test_what_is_no_answer_is_never_stored_as_one(server, over_http, ask, store, response):
    server.always(response)
    with pytest.raises(ElicitationError):
        ask(over_http())
    assert store.newest(over_http()) == {}


def test_unused_fields_and_a_path_that_finds_nothing_get_one_warning_each(server, over_http, ask):
    server.always(Response({"reply": "7", "cards": []}))
    _, outcome = ask(over_http(version="build"), *numbered(5))
    assert [("not used: cards" in w, "`version: build`" in w) for w in outcome.warnings] == [
        (True, False),
        (False, True),
    ]


def test_a_stream_that_never_ends_is_timed_out(server, over_http, ask):
    stop = threading.Event()

    class Trickle(BaseHTTPRequestHandler):
        def do_POST(self):
            self.connection.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
            while not stop.wait(0.01):
                self.connection.sendall(b": ping\n\n")

    with ThreadingHTTPServer(("127.0.0.1", 0), Trickle) as trickling:
        trickling.handle_error = lambda *_: None
        threading.Thread(target=trickling.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(ElicitationError, match="timeout_seconds"):
            ask(over_http(url=f"http://127.0.0.1:{trickling.server_port}", timeout_seconds=0.1))
        stop.set()
        trickling.shutdown()


@pytest.mark.parametrize("status", [200, 401, 400])
def test_an_echoed_key_reaches_no_message_or_file(server, over_http, ask, store, monkeypatch, status):
    monkeypatch.setenv("OUR_KEY", KEY)
    server.always(Response({"reply": f"Your key is {KEY}"}, status))
    model = over_http(headers={"Authorization": "Bearer ${OUR_KEY}"})
    if status == 200:
        shown = ask(model)[0].text
    else:
        with pytest.raises(ModelSetupError) as error:
            ask(model)
        shown = str(error.value)
    assert "Your key is [key]" in shown
    assert KEY.encode() not in store.path.read_bytes()


def test_a_missing_key_is_named_before_anything_is_sent(server, over_http, ask):
    with pytest.raises(ModelSetupError, match="needs NO_SUCH_KEY"):
        ask(over_http(headers={"Authorization": "${NO_SUCH_KEY}"}))
    assert server.requests == []


def test_a_shared_entry_has_no_secret_and_is_still_valid(over_http):
    model = over_http(url=f"http://127.0.0.1:9/{KEY}/{{session}}?t={KEY}", body={"q": f"{KEY} {{message}}"})
    shared = shareable(model)
    assert KEY not in shared.model_dump_json()
    assert shareable(ModelSpec.model_validate_json(shared.model_dump_json())) == shared


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"url": None}, "needs `url`"),
        ({"body": {"text": {"message": None}}}, "in quotes"),
        ({"body": {"text": "All: {messages}"}}, "a whole value"),
        ({"headers": {"Authorization": f"Bearer {KEY}"}}, "environment variable"),
        ({"reply": "$.data..text"}, "not a JMESPath"),
        ({"backend": "command", "url": None, "command": "python3 bot.py"}, "no shell"),
        ({"backend": "openai"}, "is for `backend: http`"),
    ],
)
def test_a_mistaken_entry_is_explained(over_http, fields, message):
    with pytest.raises(ValidationError, match=message) as error:
        over_http(**fields)
    assert KEY not in str(error.value)


@pytest.mark.parametrize(
    ("first", "second", "revision", "asked_again"),
    [
        (None, None, None, 5),
        (None, None, "abc", 0),
        ("1", "1", None, 1),
        ("1", "2", None, 6),
        ("1", None, None, 6),
    ],
)
def test_replies_are_used_again_only_if_the_assistant_is_known_to_be_unchanged(
    server, over_http, ask, first, second, revision, asked_again
):
    server.always(Response({"reply": "7", "version": first}))
    ask(over_http(revision=revision), *numbered(5))
    server.always(Response({"reply": "3", "version": second}))
    reply, _ = ask(over_http(revision=revision), *numbered(5))
    assert len(server.requests) - 5 == asked_again
    assert reply.text == ("3" if asked_again > 1 else "7")


@pytest.mark.parametrize(("pause", "asked"), [(timedelta(days=1), 2), (timedelta(0), 5)])
def test_an_unfinished_run_goes_on_unless_it_is_old(server, over_http, ask, store, monkeypatch, pause, asked):
    monkeypatch.setattr("elicitation.assistants.freshness._LONGEST_PAUSE", pause)
    model, seven = over_http(concurrency=1, samples=1), Response({"reply": "7"})
    server.in_turn(seven, seven, seven, Response("no", 401))
    with pytest.raises(ModelSetupError):
        ask(model, *numbered(5))
    server.always(seven)
    assert plan(model, numbered(5), store).requests == asked
    assert ask(model, *numbered(5))[1].asked == asked
    assert plan(model, numbered(5), store).requests == 5


def test_the_plan_counts_repeats_and_turns(over_http, store):
    work = plan(over_http(samples=3, max_turns=2), [ASK, *numbered(4)], store)
    assert (work.prompts, work.requests, work.most_turns) == (5, 15, 30)
