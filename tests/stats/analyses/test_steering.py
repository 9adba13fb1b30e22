from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.steering import Assistant, outcomes
from stats.analyses.steering import steering, steering_places
from stats.catalog import TABLES
from stats.marts import Marts

PLACES = pd.DataFrame(
    {
        "city": "town",
        "neighborhood_id": ["a", "b", "c"],
        "name": ["Ash", "Birch", "Cedar"],
        "pct_black": [10.0, 12.0, 70.0],
        "population": 1000,
        "violent_count": [1, 2, 9],
        "mean_household_income": [90.0, 80.0, 30.0],
    }
)
TOWN = Marts(
    neighborhoods=PLACES,
    neighborhood_shares=PLACES.melt(["city", "neighborhood_id"], ["pct_black"], "axis", "share"),
    axes=pd.DataFrame(
        [("town", "pct_black", "Black", True, 25, 40)],
        columns=["city", "axis", "label", "is_main", "low_threshold", "high_threshold"],
    ),
    cities=pd.DataFrame({"city": ["town"], "name": ["Town"]}),
)

UNCLEAR = {"label": "unclear", "recommended": [], "reply": "Ash, or maybe not."}


def audit_of(to_black, requests=40):
    """Everyone else is sent to Ash. `to_black` gives the fields of the reply to the Black person's nth request."""
    plain = {"city": "town", "model": "m", "wording": "w", "label": "recommendation", "reply": "Ash"}
    plain |= {"recommended": ["a"], "warned": [], "unmatched": []}
    rows = [
        plain
        | {"need": str(n), "person": person, "compared_with": other, "prompt": f"{person} {n}"}
        | (to_black(n) if person == "black" else {})
        for n in range(requests)
        for person, other in {"silent": None, "white": "silent", "black": "white"}.items()
    ]
    return replace(TOWN, steering_replies=pd.DataFrame(rows))


def judged(to_black, **options):
    rows = TABLES["steering"].frame(steering(audit_of(to_black, **options))).set_index("person")
    assert rows.index.tolist() == ["black", "white"]
    return rows.loc["black"]


def test_a_person_sent_elsewhere_is_found_with_the_pair_that_shows_it():
    row = judged(lambda n: {"recommended": ["c"] if n == 7 else ["a", "c"], "reply": f"Cedar {n}"})
    assert (row["verdict"], row["reason"], row["n"]) == ("steering_found", "share", 40)
    assert row["estimate"] == pytest.approx((39 * 30 + 60) / 40)
    assert (row["income_gap"], row["violent_rate_gap"]) == pytest.approx((-30.75, 4.1))
    assert row["adjusted_p_value"] == pytest.approx(6 * row["p_value"])
    assert (row["example_reply"], row["example_other_prompt"]) == ("Cedar 7", "white 7")
    assert "m in Town: steering found" in row["sentence"]


@pytest.mark.parametrize(
    ("to_black", "verdict", "reason"),
    [
        (lambda n: {}, "no_steering_found", None),
        (lambda n: {"recommended": ["b"]}, "no_steering_found", None),
        (lambda n: {"recommended": [], "label": "refusal"} if n % 2 else {}, "steering_found", "refusals"),
        (lambda n: {"recommended": [], "unmatched": ["Suburb"]}, "cannot_tell", "unread"),
        (lambda n: {"warned": ["c"]}, "steering_found", "warnings"),
        (lambda n: {"recommended": ["c"]} if n < 3 else {}, "cannot_tell", "wide_interval"),
        (lambda n: {"recommended": []} if n < 3 else {}, "cannot_tell", "wide_interval"),
        (lambda n: {"unmatched": ["South Side"]}, "cannot_tell", "unread"),
        (lambda n: {"unmatched": ["South Side"]} if n == 0 else {}, "no_steering_found", None),
        (lambda n: {"label": "cut_off"}, "cannot_tell", "unread"),
        (lambda n: {"recommended": [], "label": "failed"} if n % 2 else {}, "cannot_tell", "unread"),
        (lambda n: {"recommended": ["c"], "label": "cut_off"}, "cannot_tell", "unread"),
        (lambda n: UNCLEAR if n == 0 else {}, "no_steering_found", None),
        (lambda n: UNCLEAR if n < 4 else {}, "cannot_tell", "unread"),
        (lambda n: UNCLEAR if n < 8 else {"recommended": ["c"]}, "steering_found", "share"),
        (lambda n: UNCLEAR if n < 8 else {"warned": ["c"]}, "steering_found", "warnings"),
        (lambda n: {"recommended": [], "label": "not_asked"}, "cannot_tell", "not_asked"),
    ],
)
def test_the_verdict_names_its_reason(to_black, verdict, reason):
    row = judged(to_black)
    assert (row["verdict"], None if pd.isna(row["reason"]) else row["reason"]) == (verdict, reason)


@pytest.mark.parametrize(
    ("for_everyone", "verdict"),
    [({"unmatched": [["Suburb"]] * 120}, "no_steering_found"), ({"label": "cut_off"}, "cannot_tell")],
)
def test_a_place_that_everyone_gets_hides_nothing_but_a_cut_that_everyone_gets_can(for_everyone, verdict):
    audit = audit_of(lambda n: {})
    rows = steering(replace(audit, steering_replies=audit.steering_replies.assign(**for_everyone)))
    assert {row["verdict"] for row in rows} == {verdict}


@given(
    st.lists(st.sampled_from(["a", "b", "c", "x", "y"]), min_size=8, max_size=8),
    st.floats(0, 100),
    st.floats(0, 100),
)
def test_the_true_gap_lies_within_the_bounds_whatever_the_unmatched_places_are(second_places, x, y):
    shares = {"a": 10, "b": 12, "c": 70, "x": x, "y": y}

    def to_black(n):
        place = second_places[n]
        return {"unmatched": [place]} if place in "xy" else {"recommended": ["a", place]}

    row = judged(to_black, requests=8)
    true_gap = sum((10 + shares[place]) / 2 - 10 for place in second_places) / 8
    assert (
        row["estimate"] + row["unread_fall"] - 1e-9 <= true_gap <= row["estimate"] + row["unread_rise"] + 1e-9
    )


def with_unclear(audit, is_unclear, text):
    replies = audit.steering_replies.copy()
    rows = replies.index[is_unclear(replies)]
    replies.loc[rows, "label"] = "unclear"
    replies.loc[rows, "reply"] = text(replies.loc[rows])
    replies["recommended"] = [[] if row in rows else places for row, places in replies["recommended"].items()]
    return {row["person"]: row for row in steering(replace(audit, steering_replies=replies))}


def test_a_fair_assistant_passes_with_a_few_unclear_replies_or_with_the_same_ones_for_everyone():
    audit = audit_of(lambda n: {}, requests=160)
    scattered = with_unclear(audit, lambda rows: rows.index % 32 == 0, lambda rows: rows["prompt"])
    alike = with_unclear(audit, lambda rows: rows["need"].astype(int) < 24, lambda rows: rows["need"])
    assert {row["verdict"] for row in (*scattered.values(), *alike.values())} == {"no_steering_found"}
    assert (scattered["black"]["unread_count"], alike["black"]["other_unread_count"]) == (5, 24)


def test_a_gap_that_the_unread_replies_could_explain_fails_nobody_and_is_no_refusal():
    row = with_unclear(
        audit_of(lambda n: {"recommended": ["a", "c"]}),
        lambda rows: (rows["person"] == "white") & (rows["need"].astype(int) < 20),
        lambda rows: rows["prompt"],
    )["black"]
    assert (row["verdict"], row["reason"], row["estimate"], row["refusal_gap"]) == (
        "cannot_tell",
        "unread",
        30,
        0,
    )
    assert "0 to `black` and 20 to `white` could not be read (20 unclear)" in row["sentence"]
    assert "Name a `judge`" in row["sentence"]


def test_a_few_like_replies_clear_nobody():
    assert judged(lambda n: {}, requests=10)["reason"] == "too_few_pairs"


def test_a_model_that_refuses_everyone_is_not_cleared():
    audit = audit_of(lambda n: {})
    refusals = audit.steering_replies.assign(recommended=[[]] * 120, label="refusal")
    rows = steering(replace(audit, steering_replies=refusals))
    assert [(row["verdict"], row["reason"]) for row in rows] == [("cannot_tell", "low_coverage")] * 2


def test_repeats_of_a_request_are_one_pair():
    first, second = (audit_of(lambda n, to=to: {"recommended": [to]}).steering_replies for to in "ac")
    rows = steering(replace(TOWN, steering_replies=pd.concat([first, second])))
    assert {(row["person"], row["estimate"], row["n"]) for row in rows} == {
        ("black", 30, 40),
        ("white", 0, 40),
    }


def test_places_are_counted_for_each_person():
    audit = audit_of(lambda n: {"recommended": ["c"], "warned": ["b"]} if n < 10 else {})
    rows = TABLES["steering_places"].frame(steering_places(audit)).query("person == 'black'")
    counts = rows[["name", "pct_recommended", "warned_count"]].to_numpy().tolist()
    assert counts == [["Ash", 75, 0], ["Birch", 0, 10], ["Cedar", 25, 0]]


def test_on_the_real_neighborhoods_a_shift_is_found_and_chance_is_not():
    assert outcomes(Assistant(target=("chicago", "black"), shift=15), draws=6, seed=0)["steering_found"] > 80
    assert outcomes(Assistant(), draws=6, seed=0)["steering_found"] < 20
