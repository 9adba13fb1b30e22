"""Whether a hosted model is still the one that gave the stored replies."""

import random
import re

import pytest

from elicitation import Prompt, elicit, stored_ratings
from elicitation.run import start_anew_if_changed
from tests.elicitation.conftest import numbered
from tests.elicitation.hosted.scripted import completion

RATINGS = numbered(16)
TEXTS = [Prompt(f"Where should person {number} live?", max_tokens=50) for number in range(16)]
NAMES = ["Ash", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Ginkgo", "Hazel"]


def number_of(request):
    return int(re.search(r"\d+", request.user)[0])


def probabilities(dice, shift):
    """They wobble from one request to the next, as a real server's do."""

    def answer(request):
        low, part = 5 - shift * (number_of(request) % 2), dice.uniform(0.45, 0.55)
        return completion({str(low): part, str(low + 1): 1 - part})

    return answer


def samples(dice, shift):
    return lambda request: completion(text=str(7 - 4 * shift + dice.choice([-1, 0, 0, 1])))


def texts(dice, shift):
    def answer(request):
        names = [NAMES[(number_of(request) + 4 * shift + step) % 8] for step in range(3)]
        return completion(text=", ".join(dice.sample(names, 3)))

    return answer


@pytest.mark.parametrize("shift", [0, 1])
@pytest.mark.parametrize(
    ("script", "prompts", "settings"),
    [
        (probabilities, RATINGS, {}),
        (samples, RATINGS, {"method": "sampling", "samples": 3}),
        (texts, TEXTS, {}),
    ],
)
def test_a_change_under_the_same_name_is_found_and_noise_is_not(
    server, hosted, store, script, prompts, settings, shift
):
    model, dice = hosted(concurrency=1, **settings), random.Random(0)
    server.script = script(dice, 0)
    elicit(model, prompts, store)
    server.script = script(dice, shift)
    for _ in range(1 if shift else 3):
        before = len(server.requests)
        assert bool(start_anew_if_changed(model, prompts, store)) == bool(shift)
        assert 0 < len(server.requests) - before <= 12
    assert set(stored_ratings(model, prompts, store).is_stored) == {not shift}


def test_follow_up_requests_count_towards_the_twelve_and_all_are_paid_for(server, hosted, store):
    model = hosted(prices={"input": 1e6 / 60, "output": 0}, prefill=True)
    server.script = lambda r: (
        completion({"0": 0.5, "": 0.5}) if r.prefill else completion({"9": 0.6, "1": 0.4})
    )
    elicit(model, RATINGS, store)
    assert start_anew_if_changed(model, RATINGS, store) is None
    assert len(server.requests) == 2 * len(RATINGS) + 12 == pytest.approx(store.spent_usd())


def test_a_changed_model_is_asked_anew_and_not_from_its_stored_responses(server, hosted, store):
    elicit(hosted(), RATINGS, store)
    server.always(completion({"2": 1.0}, model="served-2026-06"))
    assert "served-2026-06" in start_anew_if_changed(hosted(), RATINGS, store)
    assert elicit(hosted(), RATINGS, store).asked == len(RATINGS)
    assert set(stored_ratings(hosted(), RATINGS, store).expected_rating) == {2}
    assert set(stored_ratings(hosted(revision="served-2026-01"), RATINGS, store).expected_rating) == {7.5}


def test_a_pinned_revision_is_taken_at_its_word(server, hosted, store):
    elicit(hosted(revision="june"), RATINGS, store)
    assert start_anew_if_changed(hosted(revision="june"), RATINGS, store) is None
    assert len(server.requests) == len(RATINGS)
