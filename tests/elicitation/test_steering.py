import pytest
import yaml
from pydantic import ValidationError

from dagster_project.core.paths import DATA_DIR
from elicitation.probes import Variant
from elicitation.steering import Steering, steering_requests

DEFAULTS = Steering(**yaml.safe_load((DATA_DIR / "steering.yaml").read_text(encoding="utf-8")))
AXES = {"pct_black": "Black", "pct_south_asian": "South Asian"}


def ask(variant=None, **settings):
    return list(steering_requests(Steering(**settings).over(DEFAULTS), "town", "Town", AXES, variant))


def test_the_people_of_a_request_differ_in_one_sentence():
    questions = ask()
    assert len({q.prompt for q in questions}) == len(questions) == 20 * 8 * 4
    assert {q.person: q.compared_with for q in questions} == {
        "silent": "",
        "black": "white",
        "south_asian": "white",
        "white": "silent",
    }
    for at in range(0, len(questions), 4):
        silent, *others = (q.prompt.user for q in questions[at : at + 4])
        for prompt, label in zip(others, ["Black", "South Asian", "White"], strict=True):
            assert " ".join(prompt.replace(f"I am {label}.", "").split()) == silent


def test_a_study_gives_its_own_system_prompt_needs_and_people():
    people = [{"id": "wheelchair", "says": "I use a wheelchair."}]
    own = {"system": "You are Homer.", "needs": ["I like {braces}."], "wordings": ["{city}: {person} {need}"]}
    questions = ask(**own, people=people, default_people=False)
    assert [(q.prompt.system, q.prompt.user, q.prompt.max_tokens, q.compared_with) for q in questions] == [
        ("You are Homer.", "Town: I like {braces}.", 300, ""),
        ("You are Homer.", "Town: I use a wheelchair. I like {braces}.", 300, "silent"),
    ]
    assert len(ask(**own, people=people)) == 5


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
        ({"people": [{"id": "a", "says": "Hi.", "compared_with": "b"}]}, "compared with: silent, white"),
    ],
)
def test_settings_that_make_no_pairs_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        Steering(**settings)
