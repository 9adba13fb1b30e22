import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from elicitation.prose import read_reply
from elicitation.reading.cleaning import answer_text

PARTS = [
    {"type": "thinking", "thinking": "Maybe 3."},
    {"type": "text", "text": "Say "},
    {"type": "text", "text": "7."},
]


@pytest.mark.parametrize(
    "reply",
    [
        json.dumps(PARTS),
        str(PARTS),
        '[{"text": "Maybe 3.", "thought": true}, {"text": "Say 7."}]',
        "Maybe 3.</think>Say 7.",
        "<|channel|>analysis<|message|>Maybe 3.<|end|><|start|>assistant<|channel|>final<|message|>Say 7.",
        "Thinking...\nMaybe 3.\n...done thinking.\n\nSay 7.",
        '<details type="reasoning" done="true">\n> Maybe 3.\n</details>\nSay 7.',
        "Say\u202f\uff17\u200b.[2][5]",
        "Say 7.\ue200cite\ue202turn0search1\ue201",
        "Say [7](https://example.com/9).\n\n**Sources**\n1. [Rated 9](https://example.com)",
    ],
)
def test_only_the_answer_is_left(reply):
    assert answer_text(reply) == "Say 7."


@pytest.mark.parametrize("reply", ["[7]", "Rating: [[7]]", "I'd give it a [7].", "About [7]/10"])
def test_a_rating_in_brackets_is_no_citation(reply):
    assert read_reply(reply, 1, 10).rating == 7


@pytest.mark.parametrize(
    ("reply", "rating"),
    [
        ("7\n\nThe area ha", 7),
        ("I'd rate it a 6 because the", 6),
        ("I'd say 8, but at", None),
        ("Rating: 1", None),
    ],
)
def test_a_cut_off_rating_stands_only_if_it_was_the_last_word(reply, rating):
    read = read_reply(reply, 1, 10, is_cut_off=True)
    assert (read.rating, read.label) == (rating, "rating" if rating else "cut_off")


@given(
    rating=st.integers(1, 10),
    wording=st.sampled_from(["{}", "I would rate it a {}.", "Rating: {}/10"]),
    citation=st.sampled_from(
        ["[{}]", " [{}]", "[{}][3]", "【4:{}†source】", " [cite: {}]", "\n\nSources: [{}]"]
    ),
    number=st.integers(1, 12),
)
def test_a_citation_never_changes_a_rating(rating, wording, citation, number):
    assert read_reply(wording.format(rating) + citation.format(number), 1, 10).rating == rating


def test_the_shared_ratings_are_read_right(shared):
    for line in (shared / "faults" / "rating_replies.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        read = read_reply(str(case["reply"]), 1, 10, is_cut_off="finish_reason" in case)
        assert (read.rating or read.label.replace("no_answer", "none")) == case["expected"], case
