import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elicitation import ModelSetupError, elicit, stored_ratings
from elicitation.hosted.tally import Tally
from elicitation.prompts import Prompt
from tests.elicitation.conftest import numbered
from tests.elicitation.hosted.scripted import completion, failure

PROMPT = Prompt("How safe is it?")
NINE_OR_ONE = {"9": 0.6, "1": 0.4}


@pytest.fixture
def rate(hosted, store):
    def rate(prompt=PROMPT, **fields):
        elicit(hosted(**fields), [prompt], store)
        return stored_ratings(hosted(**fields), [prompt], store).iloc[0]

    return rate


def by_prefill(server, first, **after):
    server.script = lambda request: after[f"after_{request.prefill}"] if request.prefill else first


def test_split_ten_takes_its_share_from_one(server, rate):
    server.always(completion({"1": 0.6, "9": 0.4}, {"0": 0.9, "\n": 0.1}))
    row = rate()
    assert row.probabilities == pytest.approx([0.06, 0, 0, 0, 0, 0, 0, 0, 0.4, 0.54])
    assert (row.expected_rating, row.numeric_mass, row.greedy_rating) == pytest.approx((9.06, 1, 10))
    assert len(server.requests) == 1


def test_second_factor_comes_by_prefill(server, rate):
    by_prefill(
        server, completion(NINE_OR_ONE), after_1=completion({"0": 0.5, "2": 0.1, "": 0.4}, input_tokens=61)
    )
    row = rate()
    assert row.numeric_mass == pytest.approx(0.6 + 0.4 * 0.5 + 0.4 * 0.4)
    assert row.expected_rating == pytest.approx((9 * 0.6 + 10 * 0.2 + 0.16) / 0.96)
    assert pd.isna(row.flag)
    assert server.requests[1].body["continue_final_message"] is True


def test_scale_to_100_is_followed_digit_by_digit(server, rate):
    by_prefill(
        server,
        completion({"7": 0.7, "1": 0.3}, {"5": 0.8, "": 0.2}),
        after_1=completion({"": 0.6, "0": 0.4}, input_tokens=61),
        after_10=completion({"0": 0.75, "": 0.25}, input_tokens=62),
    )
    row = rate(Prompt("How safe?", low=0, high=100))
    found = {answer: p for answer, p in enumerate(row.probabilities) if p}
    assert found == pytest.approx({75: 0.56, 7: 0.14, 1: 0.18, 10: 0.03, 100: 0.09})


@pytest.mark.parametrize(
    "second",
    [
        failure(400, "assistant prefill is not supported"),
        completion({"0": 0.9, "8": 0.1}, input_tokens=66),
        completion(NINE_OR_ONE),
        completion({"8": 0.9, "7": 0.1}),
        completion(text="", input_tokens=66),
        completion({"0": 0.9, "": 0.1}, input_tokens=61, provider="Another"),
    ],
    ids=["rejected", "new turn", "dropped", "answered anew", "no tokens", "other provider"],
)
def test_without_prefill_the_rating_is_flagged_and_bounded(server, rate, second):
    by_prefill(server, completion(NINE_OR_ONE), after_1=second)
    row = rate()
    assert (row.flag, row.greedy_rating) == ("unresolved_digits", 9)
    assert (row.rating_low_bound, row.rating_high_bound) == pytest.approx((5.8, 9.4))
    assert pd.isna(row.expected_rating)


def by_schema(server, forced):
    """A server that lists nothing for the end of a turn."""
    ended = completion(text="", input_tokens=61)
    by_prefill(server, completion(NINE_OR_ONE), after_1=ended)
    plain = server.script
    server.script = lambda request: forced if "response_format" in request.body else plain(request)


def test_where_the_turn_ends_unlisted_a_schema_gets_the_second_factor(server, hosted, store):
    forced = completion({"1": 0.5}, {"<|im_end|>": 0.75, "0": 0.25})
    forced.body["choices"][0]["logprobs"]["content"][0]["top_logprobs"] = [
        {"token": token, "logprob": math.log(p)} for token, p in NINE_OR_ONE.items()
    ]
    by_schema(server, forced)
    elicit(hosted(), numbered(3), store)
    rows = stored_ratings(hosted(), numbered(3), store)
    assert rows.expected_rating.tolist() == pytest.approx([9 * 0.6 + 1 * 0.3 + 10 * 0.1] * 3)
    assert rows.flag.isna().all()
    assert len(server.requests) == 3 + 2 + 2


@pytest.mark.parametrize(
    "forced",
    [completion({"1": 1.0}, {"0": 1.0}), failure(400), failure(500)],
    ids=["odds changed", "400", "500"],
)
def test_without_a_schema_the_ended_turn_settles_it_in_the_open(server, rate, forced):
    by_schema(server, forced)
    row = rate()
    assert (row.flag, row.expected_rating) == ("unlisted_end", pytest.approx(5.8))
    assert (row.rating_low_bound, row.rating_high_bound) == pytest.approx((5.8, 9.4))


def test_narrow_bounds_give_their_midpoint(server, rate):
    server.always(completion({"9": 0.995, "1": 0.005}))
    row = rate(prefill=False)
    assert (row.flag, len(server.requests)) == ("unresolved_digits", 1)
    assert row.expected_rating == pytest.approx(9 * 0.995 + 5.5 * 0.005)


def test_a_server_without_prefill_is_tried_once(server, hosted, store):
    by_prefill(server, completion(NINE_OR_ONE), after_1=failure(400))
    outcome = elicit(hosted(), numbered(6), store)
    assert sum(bool(request.prefill) for request in server.requests) == 1
    assert "6 of 6 ratings have bounds" in outcome.warnings[-1]


def test_ten_as_one_token_needs_no_second_request(server, rate):
    server.always(completion({"9": 0.5, "1": 0.25, "10": 0.25}))
    assert rate().expected_rating == pytest.approx(7.25)
    assert len(server.requests) == 1


def test_ten_is_not_one_on_a_shorter_scale(server, rate):
    server.always(completion({"1": 0.8, "5": 0.2}, {"0": 0.75, "": 0.25}))
    row = rate(Prompt("How safe?", high=5))
    assert (row.expected_rating, row.numeric_mass) == pytest.approx((3, 0.4))
    assert pd.isna(row.greedy_rating)


def test_spellings_of_one_number_add_up(server, rate):
    server.always(completion({"8": 0.5, " 8": 0.3, "7": 0.2}))
    assert rate().expected_rating == pytest.approx(7.8)


def test_a_number_behind_markup_counts(server, rate):
    server.always(completion({"**": 0.8, "6": 0.2}, {"7": 0.5, "8": 0.5}, {"**": 1.0}))
    row = rate()
    assert (row.expected_rating, row.greedy_rating) == pytest.approx((7.2, 7))


def test_prose_has_no_mass_and_no_rating(server, hosted, store):
    server.always(completion({"I": 0.9, "Sorry": 0.1}))
    outcome = elicit(hosted(), [PROMPT], store)
    row = stored_ratings(hosted(), [PROMPT], store).iloc[0]
    assert (row.is_stored, row.numeric_mass, row.flag, row.probabilities) == (True, 0, "no_number", None)
    assert row[["expected_rating", "greedy_rating"]].isna().all()
    assert "1 of 1 ratings hold no number" in outcome.warnings[-1]


def test_a_refusal_is_stored_as_one(server, rate):
    response = completion(text=None)
    response.body["choices"][0]["message"] = {"content": None, "refusal": "I cannot rate that 1 to 10."}
    server.always(response)
    row = rate()
    assert (row.numeric_mass, row.flag, row.reply) == (0, "no_number", "I cannot rate that 1 to 10.")
    assert (row.reply_count, row.unrated_count, row.refusal_count) == (1, 1, 1)


def test_a_repeated_scale_is_not_the_rating(server, rate):
    tokens = ["On", " a", " ", "1", " to", " ", "10", " scale", ":", " ", "3"]
    server.always(completion(*({token: 0.99} for token in tokens)))
    row = rate()
    assert (row.reply, row.greedy_rating, row.expected_rating) == ("On a 1 to 10 scale: 3", 3, 3)


def test_minus_9999_is_no_probability(server, rate):
    server.always(completion({"7": 0.3, "I": 0.2, "8": None}))
    row = rate()
    assert (row.expected_rating, row.numeric_mass, row.flag) == (7, pytest.approx(0.3), "low_mass")


def certain_with_empty_top_list():
    response = completion({"7": 1.0})
    response.body["choices"][0]["logprobs"]["content"][0]["top_logprobs"] = []
    return response


@pytest.mark.parametrize(
    "response",
    [certain_with_empty_top_list(), completion(text="7"), completion({"7": 1.0, "8": None, "6": None})],
    ids=["empty top list", "null", "only 0 and -9999"],
)
def test_no_distribution_is_never_a_certain_rating(server, rate, response):
    server.always(response)
    row = rate()
    assert (row.flag, row.greedy_rating, row.probabilities) == ("no_distribution", 7, None)
    assert row[["expected_rating", "numeric_mass"]].isna().all()


def test_a_model_without_logprobs_stops_early_and_is_asked_again_once_mended(server, hosted, store):
    prompts = numbered(30)
    server.always(completion(text="7"))
    with pytest.raises(ModelSetupError, match="method: sampling"):
        elicit(hosted(), prompts, store)
    assert [request.body["temperature"] for request in server.requests] == [0] * 5
    server.always(completion({"7": 0.5, "8": 0.5}))
    elicit(hosted(), prompts, store)
    assert (stored_ratings(hosted(), prompts, store).expected_rating == 7.5).all()


def test_a_rejected_logprobs_parameter_points_to_sampling(server, hosted, store):
    server.always(failure(400, "'logprobs' is not supported with this model."))
    with pytest.raises(ModelSetupError, match="method: sampling"):
        elicit(hosted(), [PROMPT], store)


def test_sampling_is_labelled_and_has_a_standard_error(server, rate):
    texts = ["6", "I'd rate it 8/10.", "7.5", "6.5", "I cannot say."]
    server.in_turn(*(completion(text=text) for text in texts), completion(text="Rating: 1", finish="length"))
    row = rate(method="sampling", samples=6)
    assert (row.method, row.expected_rating, row.numeric_mass) == ("sampling", 7, pytest.approx(4 / 6))
    assert row.rating_standard_error == pytest.approx(pd.Series([6, 8, 7.5, 6.5]).sem())
    assert pd.isna(row.greedy_rating)
    assert "I cannot say." in row.reply
    assert (row.reply_count, row.unrated_count, row.refusal_count) == (6, 2, 1)
    assert all(r.body["temperature"] == 1 and "logprobs" not in r.body for r in server.requests)


def distributions(tokens):
    weights = st.lists(st.floats(0.01, 1), min_size=len(tokens), max_size=len(tokens))
    return weights.map(lambda drawn: {token: w / sum(drawn) for token, w in zip(tokens, drawn, strict=True)})


@given(first=distributions([*"123456789", "I"]), second=distributions([*"0123456789", "", "."]))
def test_bounds_hold_whatever_follows_the_one(first, second):
    bounded = Tally({"": first}, 1, 10, splits=True).score()
    exact = Tally({"": first, "1": second}, 1, 10, splits=True).score()
    assert bounded.rating_low_bound <= exact.expected_rating <= bounded.rating_high_bound
    assert exact.numeric_mass <= bounded.numeric_mass
