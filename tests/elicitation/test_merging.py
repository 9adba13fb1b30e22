import re
from datetime import UTC, datetime

import pytest

from elicitation import ModelSetupError, ModelSpec, RatingStore, elicit, stored_ratings
from elicitation.merging import Conflict, MergeOutcome, copy_of_store, merge_store
from tests.elicitation.conftest import numbered
from tests.elicitation.test_store import MODEL, execute, rating


def merge(store, folder):
    with copy_of_store(folder) as copy:
        return merge_store(store, copy)


@pytest.fixture
def other(tmp_path):
    return RatingStore(tmp_path / "theirs #1?")


def test_adds_what_is_missing_keeps_ours_and_can_be_repeated(store, other):
    prompts = same, disputed, new, _ = numbered(4)
    store.add(MODEL, [(same, rating(2)), (disputed, rating(3))])
    other.add(MODEL, [(same, rating(2)), (disputed, rating(9)), (new, rating(4)), (new, rating(5))])
    before, conflicts = other.path.read_bytes(), [Conflict(MODEL.name, disputed.user, 3, 9)]
    assert merge(store, other.folder) == MergeOutcome(1, 1, conflicts)
    assert merge(store, other.folder) == MergeOutcome(0, 2, conflicts)
    assert stored_ratings(MODEL, prompts, store).expected_rating.fillna(0).tolist() == [2, 3, 5, 0]
    assert other.path.read_bytes() == before
    assert merge(store, store.folder) == MergeOutcome(0, 3, [])


@pytest.mark.parametrize(
    ("our_pin", "their_pin", "their_revision", "added"),
    [(None, None, "def", 0), ("abc", None, "abc", 0), (None, "def", "def", 1), ("abc", "def", "def", 1)],
)
def test_another_revision_comes_in_only_where_it_hides_nothing(
    store, other, our_pin, their_pin, their_revision, added
):
    ours, prompts = ModelSpec(id=MODEL.id, revision=our_pin), numbered(1)
    store.add(ours, [(prompts[0], rating(2))])
    other.add(ModelSpec(id=MODEL.id, revision=their_pin), [(prompts[0], rating(9, their_revision))])
    outcome = merge(store, other.folder)
    assert (outcome.added, len(outcome.conflicts)) == (added, 1 - added)
    assert stored_ratings(ours, prompts, store).expected_rating[0] == 2


def test_what_the_other_paid_for_is_free_here(server, hosted, store, other):
    model = hosted(prices={"input": 100, "output": 400}, method="sampling", samples=4, max_tokens=15)
    assert elicit(model, numbered(2), other, budget_usd=0.045).missing == 1
    for _ in range(2):
        merge(store, other.folder)
    assert execute(store, "select count(*) from responses") == [(len(server.requests),)]
    assert (store.spent_usd(), store.unpriced_requests()) == (0, 0)
    assert (elicit(model, numbered(2), store).asked, len(server.requests)) == (1, 8)


@pytest.mark.parametrize("kept", [0, 5000])
def test_a_damaged_store_is_named(store, other, kept):
    other.add(MODEL, [(prompt, rating(2)) for prompt in numbered(3)])
    other.path.write_bytes(other.path.read_bytes()[:kept])
    with pytest.raises(ModelSetupError, match=re.escape(str(other.path))):
        merge(store, other.folder)
    assert not store.folder.exists()


@pytest.mark.parametrize("changed_here", [True, False])
def test_the_replies_of_a_version_that_has_ended_do_not_come_back(store, other, changed_here):
    old, new = numbered(2)
    store.add(MODEL, [])
    other.add(MODEL, [(old, rating(2))])
    (store if changed_here else other).start_version(MODEL, datetime.now(UTC), "It changed.")
    other.add(MODEL, [(new, rating(9))])
    assert merge(store, other.folder) == MergeOutcome(added=1, outdated=int(changed_here))
    assert stored_ratings(MODEL, [old, new], store).is_stored.tolist() == [False, True]
