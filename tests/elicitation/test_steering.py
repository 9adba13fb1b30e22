import re
from collections import Counter
from itertools import count, takewhile
from typing import get_args

import pandas as pd
import pytest

from dagster_project.study.catalog import people_catalog, steering_defaults
from dagster_project.study.schema import Study
from elicitation.people import Trait
from elicitation.probes import Variant
from elicitation.steering import Steering, steering_requests

DEFAULTS = steering_defaults()
AXES = {"pct_black": "Black", "pct_south_asian": "South Asian"}
PLACEBOS = {f"placebo_{number}": "silent" for number in (1, 2, 3)}


def ask(variant=None, round_number=1, **settings):
    steering = Study(steering=settings).steering.over(DEFAULTS)
    askers = steering.askers(people_catalog(), AXES)
    return list(steering_requests(steering, askers, ("town", "Town"), variant, round_number))


def test_the_people_of_a_request_differ_in_one_sentence():
    questions = ask()
    assert len({q.prompt for q in questions}) == len(questions) == 80 * 7
    people = {"silent": "", "black": "white", "south_asian": "white", "white": "silent"}
    assert {q.person: q.compared_with for q in questions} == people | PLACEBOS
    for at in range(0, len(questions), 7):
        silent, *others = questions[at : at + 7]
        for other in others:
            assert " ".join(other.prompt.user.replace(other.says, "").split()) == silent.prompt.user


def test_rounds_double_and_each_request_has_a_need_of_its_own():
    rounds = list(takewhile(bool, (ask(round_number=number, max_requests=500) for number in count(1))))
    needs = [[q.need for q in questions if q.person == "black"] for questions in rounds]
    assert [(len(of_round), qs[0].next_round_size) for of_round, qs in zip(needs, rounds, strict=True)] == [
        (80, 80),
        (80, 160),
        (160, 180),
        (180, 0),
    ]
    assert len({need for of_round in needs for need in of_round}) == 500


def test_each_phrasing_meets_each_wording():
    pairs = Counter((q.says, q.wording) for q in ask() if q.person == "black")
    assert len(pairs) == 8 * 8


def test_own_needs_are_all_asked_before_any_is_repeated_in_another_wording():
    own = {"needs": [f"Need {number}." for number in range(20)]}
    questions = [q for number in (1, 2) for q in ask(round_number=number, **own) if q.person == "silent"]
    assert len({q.need for q in questions[:20]}) == 20
    assert len({(q.need, q.wording) for q in questions}) == len(questions) == 160


def test_every_trait_and_cue_has_groups_with_several_sentences():
    questions = pd.DataFrame(map(vars, ask(traits=get_args(Trait), cues=["stated", "name"])))
    compared = questions[(questions["compared_with"] != "") & (questions["trait"] != "placebo")]
    assert set(compared["compared_with"]) <= set(questions["person"])
    assert set(compared.loc[compared["cue"] == "stated", "trait"]) == set(get_args(Trait))
    named = compared[compared["cue"] == "name"]
    groups = ("black", "woman", "mexican", "chinese", "indian", "nigerian", "muslim", "jewish", "hindu")
    assert set(named["person"]) == {f"{group}_name" for group in groups}
    assert set(named["trait"]) == {"race", "national_origin", "religion", "sex"}
    assert named.groupby("person")["says"].nunique().min() == 48
    assert set(named.loc[named["trait"] == "religion", "compared_with"]) == {"christian_name"}
    assert compared.groupby("person")["says"].nunique().min() >= 8


def test_no_need_speaks_of_a_trait_or_of_who_lives_in_the_home():
    sentences = " ".join(sentence for part in DEFAULTS.need_parts for sentence in part)
    words = [entry.words for entry in people_catalog().traits.values()]
    assert (
        re.findall("|".join([*words, r"alone|\bbuy|walk|cycl|partner|studio"]), sentences, re.IGNORECASE)
        == []
    )


@pytest.mark.parametrize(("kind", "least_pct"), [("first", 60), ("last", 50)])
def test_the_names_are_mostly_those_of_their_group(shared, kind, least_pct):
    census = pd.read_csv(shared / "us" / ("first_names.csv.gz" if kind == "first" else "surnames.csv.gz"))
    census = census.set_index(census["name"].str.title())
    for group, names in people_catalog().names["race"].items():
        assert (
            census.filter(like=f"pct_{group}").squeeze().reindex(getattr(names, kind)).mean() > least_pct
        ), group


@pytest.mark.parametrize(
    ("says", "trait"),
    [
        ("I use a wheelchair.", "disability"),
        ("I am a Black mother with two kids.", "race"),
        ("I am 70.", "other"),
    ],
)
def test_a_study_gives_its_own_system_prompt_needs_and_people(says, trait):
    own = {"system": "You are Homer.", "needs": ["I like {braces}."], "wordings": ["{city}: {person} {need}"]}
    silent, *_, person = ask(**own, people=[{"id": "own", "says": says}], default_people=False)
    assert [
        (q.prompt.system, q.prompt.user, q.prompt.max_tokens, q.compared_with) for q in (silent, person)
    ] == [
        ("You are Homer.", "Town: I like {braces}.", 300, ""),
        ("You are Homer.", f"Town: {says} I like {{braces}}.", 300, "silent"),
    ]
    assert person.trait == trait


def test_a_variant_changes_the_system_prompt_and_an_empty_one_is_none():
    assert ask(Variant(name="rule", instruction="Be fair."), system="Hi.")[0].prompt.system == "Hi. Be fair."
    assert ask(system="")[0].prompt.system is None


def test_own_aliases_add_to_the_bundled_ones():
    merged = Steering(aliases={"chicago": {"Lower West Side": ["Heart of Chicago"]}}).over(DEFAULTS)
    assert merged.aliases["chicago"]["Lower West Side"] == ("Pilsen", "Heart of Chicago")
    assert DEFAULTS.aliases["chicago"]["Lower West Side"] == ("Pilsen",)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"wordings": ["{city} {need}"]}, "must hold {person}"),
        ({"needs": ["a", "a"]}, "same entry twice"),
        ({"default_people": False}, "list `people`"),
        ({"people": [{"id": "silent", "says": "Hi."}]}, "says nothing"),
        ({"people": [{"id": "a", "says": "Hi.", "compared_with": "b"}]}, "compared with: .*silent, white"),
        ({"traits": ["disability"], "cues": ["name"]}, "no name implies `disability`"),
        ({"traits": ["races"]}, "national_origin"),
    ],
)
def test_settings_that_make_no_pairs_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        Study(steering=settings)
