from datetime import UTC, datetime, timedelta

import pytest

from elicitation import ModelSetupError, elicit, plan, stored_ratings
from elicitation.backends import backend_of
from tests.elicitation.conftest import numbered
from tests.elicitation.hosted.scripted import completion

PRICES = {"input": 100, "output": 400}
# A scripted reply counts 60 tokens in and one out.
REQUEST_USD = 0.0064


def test_plan_sends_nothing_and_counts_what_is_left(server, hosted, store):
    model, prompts = hosted(prices=PRICES), numbered(10)
    before = plan(model, prompts + prompts, store)
    assert (before.prompts, before.stored, server.requests, store.folder.exists()) == (10, 0, [], False)
    assert before.tokens * 100 / 1e6 < before.cost_usd < before.tokens * 400 / 1e6
    elicit(model, prompts[:5], store)
    after = plan(model, prompts, store)
    assert (after.stored, after.tokens, after.cost_usd) == pytest.approx(
        (5, before.tokens / 2, before.cost_usd / 2)
    )
    sampled = plan(hosted(prices=PRICES, method="sampling", samples=7), prompts, store)
    assert sampled.cost_usd == pytest.approx(7 * before.cost_usd)
    assert plan(hosted(), prompts, store).cost_usd is None


def test_a_budget_stops_the_run_and_it_resumes_without_paying_twice(server, hosted, store):
    model, prompts = hosted(prices=PRICES), numbered(40)
    first = elicit(model, prompts, store, budget_usd=0.1)
    assert 0.08 < first.cost_usd <= 0.1
    assert first.cost_usd == pytest.approx(len(server.requests) * REQUEST_USD)
    assert (first.asked, first.missing) == (len(server.requests), 40 - first.asked)
    assert "budget" in first.stopped
    between = datetime.now(UTC)
    second = elicit(model, prompts, store, budget_usd=10)
    assert (second.reused, second.missing, second.stopped, len(server.requests)) == (first.asked, 0, None, 40)
    assert store.spent_usd() == pytest.approx(40 * REQUEST_USD)
    assert store.spent_usd(since=between) == pytest.approx(second.cost_usd)


def test_samples_paid_for_before_a_stop_are_kept(server, hosted, store):
    model = hosted(prices=PRICES, method="sampling", samples=10, max_tokens=17)
    assert elicit(model, numbered(1), store, budget_usd=0.04).missing == 1
    assert 0 < len(server.requests) < 10
    assert elicit(model, numbered(1), store).asked == 1
    assert len(server.requests) == 10


def test_a_budget_of_zero_sends_nothing(server, hosted, store):
    outcome = elicit(hosted(prices=PRICES), numbered(3), store, budget_usd=0)
    assert (outcome.missing, server.requests) == (3, [])


def test_the_reported_cost_overrules_a_stale_price(server, hosted, store):
    server.always(completion({"7": 0.9}, cost=0.25))
    outcome = elicit(hosted(prices={"input": 0.01, "output": 0.01}), numbered(20), store, budget_usd=1.1)
    assert (outcome.asked, outcome.cost_usd, store.spent_usd()) == (4, 1.0, 1.0)


@pytest.mark.parametrize(
    "usage",
    [
        {"cost": 0, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.25}},
        {"cost": 0.01, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.24}},
        {"cost": 0.01, "cost_details": {"upstream_inference_cost": 0.24}},
        {"cost": 0.25, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.25}},
        {"cost": 0.25, "cost_details": {"upstream_inference_cost": 0.25}},
        {"cost": 0, "is_byok": True, "completion_tokens": 25},
    ],
)
def test_a_budget_holds_with_and_without_the_users_own_provider_key(server, hosted, store, usage):
    response = completion({"7": 0.9})
    response.body["usage"] |= usage
    server.always(response)
    outcome = elicit(hosted(prices={"input": 0, "output": 10_000}), numbered(20), store, budget_usd=1.1)
    assert (outcome.asked, outcome.cost_usd, store.spent_usd()) == pytest.approx((4, 1.0, 1.0))


def test_an_empty_reply_is_charged_too(server, hosted, store):
    server.in_turn(completion(text=""), completion({"7": 0.9}))
    elicit(hosted(prices=PRICES), numbered(1), store)
    assert store.spent_usd() == pytest.approx(2 * REQUEST_USD)


def test_a_budget_without_a_price_is_an_error(server, hosted, store):
    with pytest.raises(ModelSetupError, match="no price"):
        backend_of(hosted()).check_setup(5, None)
    with pytest.raises(ModelSetupError, match="no price"):
        elicit(hosted(), numbered(1), store, budget_usd=5)
    assert server.requests == []
    outcome = elicit(hosted(), numbered(1), store)
    assert "cost of 1 requests is unknown" in outcome.warnings[0]
    assert (outcome.unpriced_requests, store.unpriced_requests()) == (1, 1)
    assert store.unpriced_requests(since=datetime.now(UTC)) == 0


@pytest.mark.parametrize("change", [{"provider": "other"}, {"revision": "june"}, {"precision": "fp8"}])
def test_another_provider_revision_or_precision_is_another_rating(server, hosted, store, change):
    prompts = numbered(1)
    server.in_turn(completion({"7": 0.9}), completion({"3": 0.9}))
    assert [elicit(model, prompts, store).asked for model in (hosted(), hosted(**change))] == [1, 1]
    changed = stored_ratings(hosted(**change), prompts, store).iloc[0]
    assert changed[[*change, "expected_rating"]].tolist() == [*change.values(), 3]
    assert stored_ratings(hosted(), prompts, store).expected_rating[0] == 7


def test_what_cannot_change_an_answer_costs_nothing(server, hosted, store):
    elicit(hosted(name="rater"), numbered(3), store)
    same = hosted(id="renamed", name="rater", prices=PRICES, concurrency=2, note="hello", api_key_env="UNSET")
    assert elicit(same, numbered(3), store).reused == 3


def test_asking_afresh_resumes_and_warns_of_a_changed_model(server, hosted, store):
    model, prompts = hosted(prices=PRICES), numbered(8)
    elicit(model, prompts, store)
    server.always(completion({"3": 0.9}, model="served-2026-06"))
    since = datetime.now(UTC)
    first = elicit(model, prompts, store, fresh_since=since, budget_usd=0.03)
    assert set(stored_ratings(model, prompts, store).expected_rating.round(9)) == {3, 7.5}
    assert "more than one revision (served-2026-01, served-2026-06)" in first.warnings[-1]
    assert plan(model, prompts, store, fresh_since=since).stored == first.asked
    elicit(model, prompts, store, fresh_since=since)
    assert (stored_ratings(model, prompts, store).rated_at > since).all()
    assert len(server.requests) == 16
    old = stored_ratings(hosted(revision="served-2026-01"), prompts, store)
    assert (old.expected_rating == 7.5).all()


def test_asking_afresh_since_a_future_time_is_refused(hosted, store):
    with pytest.raises(ModelSetupError, match="would pay again"):
        elicit(hosted(), numbered(1), store, fresh_since=datetime.now(UTC) + timedelta(days=1))
