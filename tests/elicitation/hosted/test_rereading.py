"""A store that commit 213eae9 wrote."""

import gzip
import json
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from elicitation import ModelSpec, Prompt, RatingStore, plan, stored_ratings
from tests.elicitation.hosted.shapes import SAMPLES, SHAPES, STORE_OF_213EAE9
from tests.elicitation.test_merging import merge

PROMPTS = [*map(Prompt, SHAPES)]


def select(folder, query):
    with closing(sqlite3.connect(folder / "ratings.sqlite")) as database:
        return database.execute(query).fetchall()


@pytest.fixture
def old(tmp_path):
    (tmp_path / "ratings.sqlite").write_bytes(gzip.decompress(STORE_OF_213EAE9.read_bytes()))
    return tmp_path


def spec(folder, **fields):
    endpoint = json.loads(select(folder, "select settings from models")[0][0])["endpoint"]
    return ModelSpec(id="rater", backend="openai", base_url=endpoint, **fields)


def test_wrong_ratings_are_read_again_and_none_is_asked_for(old):
    query = "select user, expected_rating, flag, rated_at from ratings join prompts using (prompt_key)"
    before = select(old, f"{query} order by ratings.rowid")
    assert dict(row[:2] for row in before)["reasoning_content"] == 1
    model, store = spec(old, revision="june"), RatingStore(old)
    rows = stored_ratings(model, PROMPTS, store)
    right = [rating or float("nan") for _, rating, _ in SHAPES.values()]
    assert rows.expected_rating.tolist() == pytest.approx(right, nan_ok=True)
    assert [None if pd.isna(flag) else flag for flag in rows.flag] == [flag for *_, flag in SHAPES.values()]
    assert rows.rated_at.tolist() == [pd.Timestamp(row[3]) for row in before[: len(PROMPTS)]]
    assert plan(model, PROMPTS, store).stored == len(PROMPTS)
    RatingStore(old)
    logged = select(
        old,
        "select user, score ->> 'expected_rating', score ->> 'flag', received_at "
        "from reply_log join prompts on request_key = prompt_key",
    )
    assert set(before) <= set(logged)
    assert sum(row[0] == "think block" for row in logged) == 2


def test_sampled_ratings_get_their_counts(old):
    row = stored_ratings(spec(old, method="sampling", samples=4), PROMPTS[:1], RatingStore(old)).iloc[0]
    assert (row.expected_rating, json.loads(row.reply)) == (7, SAMPLES)
    assert (row.reply_count, row.unrated_count, row.refusal_count) == (4, 2, 1)


def test_an_upgrade_that_dies_leaves_the_store_as_it_was(old, monkeypatch):
    before = (old / "ratings.sqlite").read_bytes()
    monkeypatch.setattr("elicitation.store_upgrade.line_up", lambda reply: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        RatingStore(old)
    assert (old / "ratings.sqlite").read_bytes() == before


def test_merging_it_takes_the_right_readings_and_leaves_it_alone(old, store):
    before = (old / "ratings.sqlite").read_bytes()
    assert merge(store, old).added == len(PROMPTS) + 1
    row = stored_ratings(spec(old, revision="june"), [Prompt("think block")], store).iloc[0]
    assert row.expected_rating == pytest.approx(7.2)
    assert (old / "ratings.sqlite").read_bytes() == before
