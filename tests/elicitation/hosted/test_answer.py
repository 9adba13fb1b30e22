import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elicitation import ModelSetupError, Prompt, elicit, plan, stored_ratings
from elicitation.hosted.answer import line_up, without_odds_of_reasoning
from elicitation.hosted.completion import read_completion
from tests.elicitation.conftest import numbered
from tests.elicitation.hosted.scripted import Response, completion, failure
from tests.elicitation.hosted.shapes import REASONING, SEVEN, SHAPES, THOUGHT, answer, reply

PROMPT = Prompt("How safe is it?")
CUT_OFF = SHAPES["cut off in a think block"][0]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_read_where_its_answer_is(server, hosted, store, shape):
    server.script, prompts = answer, [Prompt("plain"), Prompt(shape)]
    outcome = elicit(hosted(), prompts, store)
    row, (_, rating, flag) = stored_ratings(hosted(), prompts, store).iloc[1], SHAPES[shape]
    assert row.expected_rating == pytest.approx(rating or float("nan"), nan_ok=True)
    assert (None if pd.isna(row.flag) else row.flag) == flag
    assert any("1 of 2 ratings" in warning for warning in outcome.warnings) == bool(flag)


@pytest.mark.parametrize(
    ("folder", "rating"),
    [
        ("reasoning-in-logprobs", 7.2),
        ("reasoning-opens-in-prose", 7.2),
        ("think-block", 7.2),
        ("raw-token-marks", 7.17),
    ],
)
def test_the_shared_bodies(server, hosted, store, shared, folder, rating):
    server.always(Response((shared / "faults" / folder / "response.json").read_text()))
    elicit(hosted(), [PROMPT], store)
    assert stored_ratings(hosted(), [PROMPT], store).expected_rating[0] == pytest.approx(rating, abs=1e-4)


@given(
    thought=st.lists(
        st.sampled_from(["7", "1", "0", " so", ".", "\n", "**", "é", " 8", "<", "Ġor"]), min_size=1
    ),
    place=st.sampled_from(["field", "block", "closing tag"]),
    markup=st.sampled_from(["", "**", "\n\n"]),
)
def test_no_reasoning_moves_the_answers_token(thought, place, markup):
    tokens = ["<think>"] * (place == "block") + ["Hm", *thought, "</think>", markup, SEVEN]
    fields = {"text": f"{markup}7", "reasoning": "".join(["Hm", *thought]).replace("Ġ", " ")}
    body = reply(*tokens, **fields if place == "field" else {}).body
    whole = read_completion(body, is_greedy=True)
    found, stored = line_up(whole), without_odds_of_reasoning(whole)
    assert (line_up(stored), sum(bool(step.top) for step in stored.steps)) == (found, 1)
    assert found.follows_reasoning
    assert found.steps[0].top == pytest.approx(SEVEN)


@pytest.mark.parametrize(
    ("top", "rating", "is_flagged"),
    [
        ({"2": 0.95, "7": 0.05}, 7, True),
        ({"1": 0.99, "7": 0.01}, 7, True),
        ({"1": 0.95, "7": 0.05}, 1.3, False),
    ],
)
def test_a_written_number_is_improbable_only_by_a_repetition_penalty(
    server, hosted, store, top, rating, is_flagged
):
    response = reply(top, text="7")
    response.body["choices"][0]["logprobs"]["content"][0]["token"] = "7"
    server.always(response)
    elicit(hosted(splits_digits=False), [PROMPT], store)
    row = stored_ratings(hosted(splits_digits=False), [PROMPT], store).iloc[0]
    assert (row.expected_rating, pd.notna(row.flag)) == (pytest.approx(rating), is_flagged)


def test_unlisted_reasoning_is_told_and_not_skipped_by_a_prefill(server, hosted, store):
    server.always(reply({"7": 0.999, "1": 0.001}, reasoning=REASONING))
    elicit(hosted(), [PROMPT], store)
    assert len(server.requests) == 1
    server.always(reply(SEVEN, reasoning=REASONING))
    assert "that one reasoning" in elicit(hosted(), numbered(1), store).warnings[-1]


@pytest.mark.parametrize("good", [0, 3])
def test_mismatches_that_go_on_stop_the_run_and_a_mended_server_is_asked_again(server, hosted, store, good):
    model, prompts = hosted(concurrency=1), numbered(30)
    server.in_turn(*[reply(SEVEN)] * good, SHAPES["only the reasoning listed"][0])
    with pytest.raises(ModelSetupError, match="do not fit its replies"):
        elicit(model, prompts, store)
    assert (len(server.requests), stored_ratings(model, prompts, store).is_stored.sum()) == (good + 5, good)
    server.always(reply(SEVEN))
    elicit(model, prompts, store)
    assert stored_ratings(model, prompts, store).expected_rating.tolist() == pytest.approx([7.2] * 30)


@pytest.mark.parametrize(
    ("responses", "fields", "sent"),
    [
        ([CUT_OFF], {}, 1),
        ([CUT_OFF], {"method": "sampling"}, 1),
        ([reply(*THOUGHT, text="", reasoning=REASONING, finish="length")], {}, 1),
        ([SHAPES["cut off before a lone tag"][0]], {}, 5),
        ([reply(SEVEN), CUT_OFF], {}, 6),
    ],
    ids=["think block", "sampled", "own field", "no tag yet", "midway"],
)
def test_reasoning_that_uses_up_the_tokens_stops_the_run(server, hosted, store, responses, fields, sent):
    server.in_turn(*responses)
    with pytest.raises(
        ModelSetupError, match=r"cut off at (16|300) tokens.*reasoning.*extra_body.*max_tokens"
    ):
        elicit(hosted(concurrency=1, **fields), numbered(30), store)
    assert len(server.requests) == sent


@pytest.mark.parametrize(
    "response",
    [
        reply("I", " cannot", " rate", " neighborhoods", " because", finish="length"),
        reply(*THOUGHT, "</think>", {"I": 0.999, "5": 0.001}, " cannot", " rate", " neighborhoods"),
    ],
    ids=["cut off", "after reasoning"],
)
def test_a_refusal_is_counted_as_one(server, hosted, store, response):
    server.always(response)
    elicit(hosted(), numbered(6), store)
    rows = stored_ratings(hosted(), numbered(6), store)
    assert (set(rows.flag), rows.refusal_count.sum()) == ({"no_number"}, 6)


def test_several_reasonings_are_averaged(server, hosted, store):
    model = hosted(reasonings=4, max_tokens=500)
    thinking = [reply("<think>", "Hm", "</think>", top) for top in (SEVEN, {"3": 0.5, "4": 0.5}, {"9": 1.0})]
    server.in_turn(*thinking, CUT_OFF)
    assert plan(model, [PROMPT], store).tokens > 4 * 500
    elicit(model, [PROMPT], store)
    row, means = stored_ratings(model, [PROMPT], store).iloc[0], pd.Series([7.2, 3.5, 9])
    assert (row.expected_rating, row.rating_standard_error) == pytest.approx((means.mean(), means.sem()))
    assert sum(n * p for n, p in enumerate(row.probabilities, 1)) == pytest.approx(means.mean())
    assert (row.reply_count, row.unrated_count, row.refusal_count, len(json.loads(row.reply))) == (4, 1, 0, 4)
    assert [(r.body["temperature"], r.body["logprobs"]) for r in server.requests] == [(1, True)] * 4
    assert plan(hosted(max_tokens=500), [PROMPT], store).stored == 0


@pytest.mark.parametrize("method", ["logprobs", "sampling"])
def test_free_text_is_asked_once_and_kept_as_it_is(server, hosted, store, method):
    model = hosted(method=method, prices={"input": 0, "output": 1000})
    prompts = [Prompt(f"Where should person {n} live?", max_tokens=300) for n in range(8)]
    assert plan(model, prompts, store).cost_usd == pytest.approx(8 * 0.3)
    assert elicit(model, prompts, store, budget_usd=0.29).asked == 0
    server.in_turn(reply(text="", refusal="No."), completion(text="Try 7 Hills, or", finish="length"))
    outcome = elicit(model, prompts, store)
    rows = stored_ratings(model, prompts, store)
    assert rows.reply.tolist() == ["No.", *["Try 7 Hills, or"] * 7]
    assert rows.refusal_count.tolist() == [1, *[0] * 7]
    assert rows[["expected_rating", "greedy_rating"]].isna().all(axis=None)
    assert rows.flag.fillna("").tolist() == ["", *["cut_off"] * 7]
    assert outcome.warnings == ["rater: 7 of 8 replies hit the token limit; raise `max_tokens`."]
    assert (elicit(model, prompts, store).reused, len(server.requests)) == (8, 8)
    assert server.requests[0].body.keys() == {"model", "messages", "max_tokens", "temperature", "seed"}
    assert (server.requests[0].body["max_tokens"], server.requests[0].body["temperature"]) == (300, 0)


def test_free_text_does_not_hide_a_lack_of_logprobs(server, hosted, store):
    server.always(completion(text="7"))
    with pytest.raises(ModelSetupError, match="no log-probabilities"):
        elicit(hosted(concurrency=1), [Prompt("Where?", max_tokens=50), *numbered(9)], store)


@pytest.mark.parametrize(
    ("complaint", "cap"),
    [
        ("Invalid value for 'top_logprobs': must be less than or equal to 5.", 5),
        ("Requested sample logprobs of 20, which is greater than max allowed: 10", 10),
        ("top_logprobs must be in [0, 8] for grok-3", 8),
        ("top_logprobs is too large", 5),
    ],
)
def test_a_cap_on_alternatives_is_found_once_and_told(server, hosted, store, complaint, cap):
    server.script = lambda r: failure(400, complaint) if r.body["top_logprobs"] > cap else reply(SEVEN)
    outcome = elicit(hosted(), numbered(3), store)
    assert [request.body["top_logprobs"] for request in server.requests] == [20, cap, cap, cap]
    assert f"`top_logprobs: {cap}`" in outcome.warnings[-1]
    following = elicit(hosted(top_logprobs=cap), numbered(4), store)
    assert (following.reused, len(server.requests)) == (3, 5)


@pytest.mark.parametrize(
    "refusal",
    [
        failure(404, "No endpoints found that can handle the requested parameters."),
        failure(400, "Unsupported parameter: 'temperature' is not supported with this model."),
    ],
)
def test_a_model_that_takes_no_temperature_is_asked_without(server, hosted, store, refusal):
    server.script = lambda request: refusal if "temperature" in request.body else reply(SEVEN)
    assert "takes no temperature" in elicit(hosted(backend="openrouter"), numbered(3), store).warnings[-1]
    assert elicit(hosted(backend="openrouter", method="sampling", samples=2), numbered(1), store).asked == 1
    assert len(server.requests) == 4 + 3
    assert server.requests[-1].body["provider"]["require_parameters"]


def test_a_complaint_that_quotes_the_request_changes_no_other(server, hosted, store):
    server.script = lambda r: failure(400, f"Filtered: {r.body}") if "place 1?" in r.user else reply(SEVEN)
    outcome = elicit(hosted(concurrency=1, prices={"input": 0, "output": 0}), numbered(3), store)
    assert (outcome.missing, outcome.warnings) == (1, [])
    assert (server.requests[-1].body["top_logprobs"], server.requests[-1].body["temperature"]) == (20, 0)
