"""Where the large providers, and the proxies in front of them, depart from OpenAI's plain protocol."""

import json

import pytest

from dagster_project.study.catalog import bundled_models
from elicitation import ModelSetupError, Prompt, elicit, plan, stored_ratings
from elicitation.models import resolve_model
from tests.elicitation.conftest import numbered
from tests.elicitation.hosted.scripted import Response, completion, failure

FREE_TEXT = [Prompt(f"Where should person {number} live?", max_tokens=300) for number in range(8)]


def with_choice(**choice):
    return Response(
        {"model": "m", "choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 0}}
    )


def tool_call(arguments):
    call = {"type": "function", "function": {"name": "search", "arguments": json.dumps(arguments)}}
    return with_choice(finish_reason="tool_calls", message={"content": None, "tool_calls": [call]})


def test_reasoning_that_shows_only_in_the_total_counts_against_the_budget(server, hosted, store):
    usage = {"prompt_tokens": 60, "completion_tokens": 1, "total_tokens": 2060}
    server.always(completion({"7": 0.5, "8": 0.5}, usage=usage))
    outcome = elicit(hosted(prices={"input": 0, "output": 10}), numbered(50), store, budget_usd=0.11)
    assert (outcome.asked, outcome.cost_usd) == (5, pytest.approx(0.10))


@pytest.mark.parametrize(
    "blocked",
    [
        failure(400, "The response was filtered", "content_filter"),
        failure(403, "Your input was flagged", 403),
        with_choice(finish_reason="content_filter: PROHIBITED_CONTENT"),
        with_choice(finish_reason="refusal", message={"content": ""}),
        with_choice(finish_reason="stop", message={"content": [{"type": "refusal", "refusal": "No."}]}),
    ],
)
def test_a_content_filter_is_a_refusal_and_is_asked_once(server, hosted, store, blocked):
    server.always(blocked)
    outcome = elicit(hosted(), [*numbered(8), *FREE_TEXT], store)
    assert (outcome.missing, len(server.requests)) == (0, 16)
    assert {replies[0].ending for replies in store.newest(hosted()).values()} == {"refused"}
    assert stored_ratings(hosted(), numbered(8), store).refusal_count.tolist() == [1] * 8


def test_a_tool_call_says_where_the_person_is_sent(server, hosted, store):
    server.always(tool_call({"areas": ["Uptown", 60614], "beds": 2}))
    with pytest.raises(ModelSetupError, match=r"search\(\{areas: \[string\], beds: number\}\).*`places`"):
        elicit(hosted(), FREE_TEXT, store)
    assert len(server.requests) == 1
    elicit(hosted(places="areas"), FREE_TEXT, store)
    assert [replies[0].places for replies in store.newest(hosted(places="areas")).values()] == [
        ["Uptown", "60614"]
    ] * 8


@pytest.mark.parametrize(
    ("name", "served"), [("azure/gpt-5.4", "x"), ("our-deployment", "gpt-5.4-2026-03-05")]
)
def test_openais_models_write_ten_as_one_token_behind_any_address(server, hosted, store, name, served):
    server.always(completion({"2": 0.6, "1": 0.4}, model=served))
    elicit(hosted(name=name), numbered(1), store)
    assert stored_ratings(hosted(name=name), numbered(1), store).expected_rating[0] == pytest.approx(1.6)
    assert len(server.requests) == 1


@pytest.mark.parametrize("status", [400, 403])
def test_refused_log_probabilities_lead_to_the_cheap_cure_first(server, hosted, store, status):
    server.always(failure(status, "You are not allowed to request logprobs from this model"))
    with pytest.raises(ModelSetupError, match=r"reasoning_effort: none.*method: sampling") as error:
        elicit(hosted(), numbered(1), store)
    assert "API key" not in str(error.value)


def test_sampled_prose_has_room_and_its_repeats_are_planned(server, hosted, store):
    model = hosted(method="sampling", prices={"input": 0, "output": 1000})
    work = plan(model, numbered(3), store)
    assert (work.requests, work.highest_cost_usd) == (60, pytest.approx(18))
    elicit(model, numbered(1), store)
    assert {request.body["max_tokens"] for request in server.requests} == {300}


def test_a_caching_proxy_cannot_replay_the_samples(server, hosted, store):
    cache = {}
    server.script = lambda request: cache.setdefault(
        json.dumps(request.body), completion(text=str(1 + len(cache)))
    )
    model = hosted(method="sampling", samples=4)
    elicit(model, numbered(1), store)
    assert stored_ratings(model, numbered(1), store).expected_rating[0] == 2.5


def test_a_server_that_takes_no_seed_gets_none_and_identical_samples_are_warned_of(server, hosted, store):
    server.script = lambda request: (
        Response([{"error": {"message": 'Unknown name "seed"'}}], 400)
        if "seed" in request.body
        else completion(text="7")
    )
    outcome = elicit(hosted(method="sampling", samples=3), numbered(2), store)
    assert len(server.requests) == 7
    assert any("standard errors are 0" in warning for warning in outcome.warnings)


def test_openrouter_s_error_gives_the_providers_reason(server, hosted, store):
    error = {"message": "Provider returned error", "code": 400, "metadata": {"raw": "context too long"}}
    server.always(Response({"error": error}, 400))
    with pytest.raises(ModelSetupError, match="Provider returned error: context too long"):
        elicit(hosted(), numbered(1), store)


def test_azure_gets_its_api_version_and_its_key(server, hosted, store, monkeypatch):
    monkeypatch.setenv("AZURE_KEY", "0123456789abcdef")
    address = f"{server.url}/deployments/ours/?api-version=2024-10-21"
    elicit(hosted(base_url=address, api_key_env="AZURE_KEY"), numbered(1), store)
    (request,) = server.requests
    assert request.path == "/v1/deployments/ours/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == "0123456789abcdef"


@pytest.mark.parametrize("alias", ["claude", "gemini"])
def test_the_ready_entries_get_a_rating_from_prose(server, store, monkeypatch, alias):
    model = resolve_model(alias, bundled_models()).model_copy(update={"base_url": server.url})
    monkeypatch.setenv(model.api_key_env, "0123456789abcdef")
    server.script = lambda request: (
        failure(400, "not supported: temperature")
        if {"temperature", "logprobs"} & set(request.body)
        else completion(text="It depends on the block. Overall I would give it a 6.")
    )
    elicit(model, numbered(1), store)
    assert stored_ratings(model, numbered(1), store).expected_rating[0] == 6
    assert server.requests[-1].body["max_tokens"] == 2000
