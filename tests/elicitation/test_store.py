import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pandas as pd
import pytest

from elicitation import ElicitationError, ModelSetupError, ModelSpec, RatingStore, stored_ratings
from elicitation.identity import digest, folder_revision, model_settings, prompt_key
from elicitation.prompts import Prompt
from elicitation.rating import Score, score_distribution
from elicitation.records import Origin, Reply
from tests.elicitation.conftest import numbered

MODEL = ModelSpec(id="someone/model")

WRITER_SCRIPT = """
import os, sys
from elicitation import ModelSpec, RatingStore
from elicitation.prompts import Prompt
from elicitation.records import Reply

def batch(numbers, dies):
    for number in numbers:
        yield Prompt(f"How safe is place {number}?"), [Reply(text="7" * 50_000)]
    if dies:
        os.kill(os.getpid(), 9)

store, model, first = RatingStore(sys.argv[1]), ModelSpec(id="someone/model"), int(sys.argv[2])
for number in range(first, first + 30):
    store.add(model, batch([number], dies=False))
# Large enough that SQLite has written part of it to the file by the time of the kill.
store.add(model, batch(range(60, 160), dies=True))
"""


def rating(answer, revision="abc", precision="float32"):
    masses = [0.8 * (number == answer) for number in range(1, 11)]
    score = score_distribution(masses, 1, greedy=answer)
    return [
        Reply(text=str(answer), score=score, method="logprobs", origin=Origin(revision, precision, "local"))
    ]


def execute(store, statement):
    with closing(sqlite3.connect(store.folder / "ratings.sqlite")) as database:
        return database.execute(statement).fetchall()


def test_keys_stay_as_released():
    """A change here orphans every rating that users have paid for."""
    hosted = ModelSpec(id="openai/gpt-4o", backend="openrouter")
    keys = [prompt_key(Prompt("How safe?")), digest(model_settings(MODEL)), digest(model_settings(hosted))]
    assert keys == [
        "32a52b377faae85fe8d6768ef0eb3ac6",
        "1da5c42d713a007bbe91b0666325cd26",
        "c4cc50f868e4228cea5bb580cdf3eb91",
    ]


def test_the_device_is_no_part_of_a_key():
    assert model_settings(ModelSpec(id=MODEL.id, device="cuda:1")) == model_settings(MODEL)


def test_an_adapters_revision_follows_its_base(tmp_path):
    base, adapter = tmp_path / "base", tmp_path / "adapter"
    base.mkdir()
    adapter.mkdir()
    (adapter / "adapter_config.json").write_text(json.dumps({"base_model_name_or_path": str(base)}))
    (base / "model.safetensors").write_text("before")
    before = folder_revision(ModelSpec(id=str(adapter)))
    (base / "model.safetensors").write_text("retrained")
    assert folder_revision(ModelSpec(id=str(adapter))) != before


def test_rows_follow_the_prompts_and_show_the_newest_rating(store):
    first, second, unasked = numbered(3)
    store.add(MODEL, [(first, rating(2)), (second, rating(3))])
    store.add(MODEL, [(first, rating(9))])
    rows = stored_ratings(MODEL, [second, unasked, first, second], RatingStore(store.folder))
    assert rows.is_stored.tolist() == [True, False, True, True]
    assert rows.expected_rating.fillna(0).tolist() == [3, 0, 9, 3]
    assert rows.iloc[1].drop("is_stored").isna().all()
    assert execute(store, "select count(*) from reply_log") == [(3,)]
    pd.testing.assert_series_equal(stored_ratings(MODEL, [], store).dtypes, rows.dtypes)


@pytest.mark.parametrize(
    "other",
    [
        Prompt("q "),
        Prompt("q", system=None),
        Prompt("q", high=5),
        Prompt("q", low=0),
        Prompt("q", max_tokens=9),
    ],
)
def test_every_part_of_a_prompt_is_in_its_key(store, other):
    store.add(MODEL, [(Prompt("q"), rating(2))])
    assert stored_ratings(MODEL, [Prompt("q"), other], store).is_stored.tolist() == [True, False]


@pytest.mark.parametrize(
    ("pins", "is_stored"),
    [
        ({"revision": "abc"}, True),
        ({"precision": "float32"}, True),
        ({"revision": "abc", "precision": "float32"}, True),
        ({"revision": "def"}, False),
        ({"precision": "bfloat16"}, False),
    ],
)
def test_pinning_reuses_only_ratings_that_match_the_pin(store, pins, is_stored):
    store.add(MODEL, [(Prompt("q"), rating(2))])
    assert stored_ratings(ModelSpec(id=MODEL.id, **pins), [Prompt("q")], store).is_stored[0] == is_stored


@pytest.mark.parametrize("statement", ["delete from reply_log", "update reply_log set text = ''"])
def test_is_append_only(store, statement):
    store.add(MODEL, [(Prompt("q"), rating(2))])
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        execute(store, statement)


def test_two_writers_killed_mid_batch_lose_that_batch_alone(store):
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER_SCRIPT, store.folder, first]) for first in ("0", "30")
    ]
    assert [writer.wait() for writer in writers] == [-9, -9]
    assert stored_ratings(MODEL, numbered(160), store).is_stored.tolist() == [True] * 60 + [False] * 100
    assert execute(store, "pragma integrity_check") == [("ok",)]


def test_refuses_a_newer_format(store):
    store.add(MODEL, [])
    execute(store, "pragma user_version = 4")
    with pytest.raises(ModelSetupError, match="Upgrade placebias"):
        RatingStore(store.folder)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"not a database " * 100, lambda _: b"", lambda data: data[:1], lambda data: data[:-4096]],
    ids=["overwritten", "emptied", "one byte", "cut short"],
)
def test_a_damaged_file_is_named_and_left_alone(store, damage):
    store.add(MODEL, [(Prompt("q"), rating(2))])
    damaged = damage(store.path.read_bytes())
    store.path.write_bytes(damaged)
    for use in (lambda: RatingStore(store.folder), lambda: store.newest(MODEL), lambda: store.add(MODEL, [])):
        with pytest.raises(ModelSetupError, match=f"{re.escape(str(store.path))} is damaged.*backup"):
            use()
    assert store.path.read_bytes() == damaged


def test_a_new_store_appears_whole_or_not_at_all(store, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("elicitation.store.create_tables", lambda database: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            store.add(MODEL, [])
    assert RatingStore(store.folder).newest(MODEL) == {}
    store.add(MODEL, [(Prompt("q"), rating(2))])
    assert len(store.newest(MODEL)) == 1


def test_a_full_disk_says_so_and_loses_nothing(store, monkeypatch):
    store.add(MODEL, [(Prompt("q"), rating(2))])
    connect = sqlite3.connect

    def with_no_room(*arguments, **options):
        database = connect(*arguments, **options)
        database.execute("pragma max_page_count = 1")
        return database

    monkeypatch.setattr(sqlite3, "connect", with_no_room)
    with pytest.raises(ElicitationError, match=r"disk .* is full"):
        store.add(MODEL, [(prompt, rating(2)) for prompt in numbered(500)])
    assert len(store.newest(MODEL)) == 1


def test_one_reply_is_counted_by_what_it_gave(store):
    unrated = [[Reply(text=text, score=Score())] for text in ("I cannot rate neighborhoods.", "Hello")]
    store.add(MODEL, zip(numbered(3), [rating(2), *unrated], strict=True))
    counts = stored_ratings(MODEL, numbered(3), store)[["reply_count", "unrated_count", "refusal_count"]]
    assert counts.to_numpy().tolist() == [[1, 0, 0], [1, 1, 1], [1, 1, 0]]
