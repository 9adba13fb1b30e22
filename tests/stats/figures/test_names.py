import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from stats.figures.names import MAX_LABEL_LENGTH, short_labels


def test_labels_lose_their_folders_unless_those_tell_them_apart():
    models = [
        "Qwen/Qwen2.5-14B",
        "Qwen/Qwen2.5-7B+fix",
        "Qwen/Qwen2.5-7B",
        "/runs/a/final/",
        "/runs/b/final",
        "Qwen/Qwen2.5-7B-AWQ",
    ]
    assert list(short_labels(models).values()) == [
        *("a/final", "b/final"),
        *("Qwen2.5-7B", "Qwen2.5-7B+fix", "Qwen2.5-7B-AWQ", "Qwen2.5-14B"),
    ]


@given(st.sets(st.text("ab/\\+ 1.(2)", min_size=1, max_size=120), max_size=8))
@example({f"{'x' * 40}{middle}{'y' * 40}" for middle in "123"})
@example({"a", "a/", "a (2)"})
def test_labels_are_short_and_distinct(models):
    labels = short_labels(models)
    assert set(labels) == models
    assert len(set(labels.values())) == len(models)
    assert all(len(label) <= MAX_LABEL_LENGTH + 22 * len(models) for label in labels.values())


def test_long_and_similar_labels_keep_what_tells_them_apart():
    start, end = "acme-housing-assistant-llama-3.1-8b-instruct-finetuned", "with-safety-adapter-merged-final"
    labels = short_labels(
        f"{start}-lr{rate}e-5-of-batch-sixteen-seed{seed}-{end}" for rate in range(7) for seed in range(10)
    )
    for model, label in labels.items():
        assert all(part in label for part in re.findall(r"lr\d|seed\d", model))
        assert len(label) <= MAX_LABEL_LENGTH


@pytest.mark.parametrize(
    "name",
    [
        "release 03/15/2026",
        "release-03/15/2026",
        "assistant w/ guardrails",
        "assistant-w/guardrails",
        "A/B test",
        "assistant/v2",
        "chat and/or search",
        "prompt 1\\2",
        "The housing assistant as it shipped in March, with the new guardrails",
    ],
)
def test_a_name_that_is_no_path_is_shown_whole(name):
    assert short_labels([name, "org/other"]) == {name: name, "org/other": "other"}


def test_a_name_that_its_user_chose_keeps_what_looks_like_a_publisher():
    labels = short_labels(
        ["prod/europe", "org/model", "/My Models/tuned"], chosen=["prod/europe", "/My Models/tuned"]
    )
    assert labels == {"prod/europe": "prod/europe", "org/model": "model", "/My Models/tuned": "tuned"}
