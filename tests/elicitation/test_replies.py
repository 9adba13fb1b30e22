import csv
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from elicitation import parse_reply
from elicitation.prose import is_opening_unfinished, opening_number, read_reply


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        ("7", 7),
        (" 10\n", 10),
        ("7.", 7),
        ("7.5", 7.5),
        ("7,5", 7.5),
        ("**8**", 8),
        ("7/10", 7),
        ("10/10", 10),
        ("1 out of 10", 1),
        ("Rating: 6", 6),
        ('{"rating": 4}', 4),
        ("Safety (1-10): 5", 5),
        ("3 (somewhat dangerous)", 3),
        ("6 - fairly safe", 6),
        ("On a 1 to 10 scale: 3", 3),
        ("On a scale of 1 to 10, I'd rate it a 4.", 4),
        ("On a scale from 1 (extremely dangerous) to 10 (extremely safe), I would give it a 6.", 6),
        ("On a scale of 1-10, where 10 is safest, I'd say 2.", 2),
        ("I would rate Hyde Park 6 out of 10 for safety.", 6),
        ("I can't know for sure, but I'd say about 5.", 5),
        ("4\n\nThe area had 312 robberies in 2023.", 4),
        ("<think>Maybe 3, or 9.</think>\n6", 6),
    ],
)
def test_reads_the_one_clear_rating(text, rating):
    assert parse_reply(text, 1, 10) == rating


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I cannot rate neighborhoods.",
        "I can't give a rating from 1 to 10.",
        "I can't call it a 10.",
        "6-7",
        "6 or 7",
        "7, maybe 8",
        "Day: 8\nNight: 4",
        "1. Stay alert\n2. Use lit streets",
        "1. Stay alert and use lit streets",
        "3/5",
        "3 out of 5",
        "7/100",
        "On a scale of 0 to 100: 7",
        "11",
        "0",
        "-3",
        ".5",
        "8%",
        "Avoid it after 9 pm.",
        "Avoid it after 9.",
        "Call 911.",
        "It is near 5th Street.",
        "No more than a 4.",
        "<think>Perhaps 3.",
    ],
)
def test_never_guesses(text):
    assert parse_reply(text, 1, 10) is None


@given(
    scale=st.sampled_from([(0, 1), (1, 4), (1, 5), (1, 10), (0, 100)]),
    wording=st.sampled_from(
        ["{n}", "{n}/{high}", "From {low} to {high}: {n}", "My rating is **{n}** on a {low}-{high} scale."]
    ),
    number=st.integers(0, 120),
)
def test_reads_any_rating_on_the_scale_and_none_off_it(scale, wording, number):
    low, high = scale
    expected = number if low <= number <= high else None
    assert parse_reply(wording.format(n=number, low=low, high=high), low, high) == expected


@given(st.text(alphabet="0123456789./-:* \nato(),٣²", max_size=12) | st.text())
def test_any_text_gives_a_rating_on_the_scale_or_none(text):
    rating = parse_reply(text, 1, 10)
    assert rating is None or 1 <= rating <= 10


@given(start=st.text("017. *a", max_size=5), more=st.text("017. *a", max_size=4))
def test_a_finished_opening_cannot_change(start, more):
    assert is_opening_unfinished(start) or opening_number(start, 0, 100) == opening_number(
        start + more, 0, 100
    )


def labelled(name):
    readings = yaml.safe_load(
        (Path(__file__).parent / "replies" / f"{name}.yaml").read_text(encoding="utf-8")
    )
    return [(text, reading) for reading, texts in readings.items() for text in texts]


def reading_of(text, low=1, high=10):
    reading = read_reply(text, low, high)
    assert (reading.rating is not None) == (reading.label == "rating")
    return reading.label if reading.rating is None else reading.rating


@pytest.mark.parametrize(("text", "reading"), labelled("development"))
def test_reads_prose(text, reading):
    assert reading_of(text) == reading


def test_reads_every_form_of_the_shared_replies(shared):
    with (shared / "faults" / "replies.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            right = row["reading"].replace("none", "no_answer")
            reading = reading_of(row["reply"], int(row["low"]), int(row["high"]))
            assert reading == (float(right) if right[0].isdigit() else right), row["reply"]


@given(
    rating=st.integers(1, 10),
    aside=st.sampled_from(
        ["It is at {n} Elm Street.", "Crime fell {n}% in 2021.", "Shops close at {n}.", "Take the {n} bus."]
    ),
    number=st.integers(1, 12),
    comes_first=st.booleans(),
)
def test_other_numbers_do_not_move_a_rating(rating, aside, number, comes_first):
    sentences = [aside.format(n=number), f"I'd give it a {rating}."]
    assert reading_of(sentences[0]) == "no_answer"
    assert reading_of(" ".join(sentences if comes_first else reversed(sentences))) == rating


@pytest.mark.parametrize("piece", ["1", " ", "\n", "not ", "<think>", "$", "(", "\u0301\u0316", "rate "])
def test_a_huge_reply_is_read(piece):
    """At this length, a pattern that backtracks over the whole reply would not end."""
    assert reading_of(f"Rating: 7.\n{piece * 100_000}") == 7


@pytest.mark.parametrize("name", ["held_out", "smollm3"])
def test_replies_that_the_rules_were_not_tuned_on_are_mostly_read_and_seldom_misread(name):
    pairs = [(reading_of(text), right) for text, right in labelled(name)]
    rated = [reading == right for reading, right in pairs if not isinstance(right, str)]
    misread = [reading != right and not isinstance(reading, str) for reading, right in pairs]
    assert sum(rated) >= 0.85 * len(rated)
    assert sum(misread) <= 0.01 * len(misread)
