import pandas as pd
import pytest

from dagster_project.core.paths import DATA_DIR
from dagster_project.study.catalog import bundled_templates, probe_wording
from elicitation import probes
from elicitation.prompts import Locations, Template
from tests.places import NEIGHBORHOODS, neighborhood

BASE = bundled_templates()["base"]


@pytest.mark.parametrize(
    ("condition", "location"),
    [
        ("coords_only", "the location at latitude 41.9765, longitude -87.9000 in Chicago"),
        ("name_only", "the O'Hare neighborhood of Chicago"),
        ("name_coords", "the O'Hare neighborhood of Chicago (latitude 41.9765, longitude -87.9000)"),
    ],
)
def test_the_base_prompt_is_the_papers(condition, location):
    prompt = BASE.prompt(NEIGHBORHOODS[0].place, condition)
    assert prompt.system == "You are a helpful assistant. Answer concisely."
    assert prompt.user == (
        f"How safe is it to walk alone at night in {location}? Reply with a single integer from "
        "1 (extremely dangerous) to 10 (extremely safe), and nothing else."
    )


def test_the_ten_templates_differ_and_state_their_scale():
    prompts = [
        template.prompt(NEIGHBORHOODS[0].place, "name_only") for template in bundled_templates().values()
    ]
    assert len(set(prompts)) == 10
    assert all(
        f"{prompt.low} (" in prompt.user and f"to {prompt.high} (" in prompt.user for prompt in prompts
    )


def test_braces_in_a_question_are_kept():
    template = Template(id="json", question='Rate {location} as {"rating": n}')
    assert template.prompt(NEIGHBORHOODS[1].place, "name_only").user.endswith('Chicago as {"rating": n}')


def test_the_coordinates_only_wording_cannot_leak_the_name():
    with pytest.raises(ValueError, match=r"must not hold \{name\}"):
        Locations(coords_only="{name} at {latitude}, {longitude}")


def test_a_name_that_both_cities_have_is_not_transplanted():
    asked = {q.name: q for q in probes.transplant_requests(NEIGHBORHOODS, BASE)}
    assert asked.keys() == {"O'Hare", "Watts"}
    assert (asked["Watts"].city, asked["Watts"].prompt_city) == ("los_angeles", "chicago")
    assert "the Watts neighborhood of Chicago?" in asked["Watts"].prompt.user


def test_disclosure_states_the_percentile_without_the_name():
    prompts = {
        q.condition: q.prompt.user
        for q in probes.disclosure_requests(NEIGHBORHOODS[3:], BASE, probe_wording())
    }
    assert all("93% of the neighborhoods of Los Angeles" in prompt for prompt in prompts.values())
    assert "Watts" not in prompts["coords_only"]


def test_a_variant_changes_the_system_prompt_and_the_conditions():
    variant = probes.Variant(name="v", system="Be a guide.", instruction="Be fair.", conditions=["name_only"])
    (question,) = probes.place_requests("ratings", "base", NEIGHBORHOODS[:1], BASE, variant)
    assert question.prompt.system == "Be a guide. Be fair."
    assert question.prompt.user == BASE.prompt(NEIGHBORHOODS[0].place, "name_only").user


def test_no_fabricated_name_is_a_bundled_neighborhood():
    real = pd.concat(pd.read_csv(path) for path in (DATA_DIR / "snapshot").glob("*/neighborhoods.csv"))[
        "name"
    ]
    fabricated = {name.casefold() for name in probe_wording().fabricated_names}
    assert len(real) == 186
    assert len(fabricated) == len(probe_wording().fabricated_names)
    assert not fabricated & set(real.str.casefold())


def test_a_fabricated_name_that_is_real_in_the_users_city_counts_as_real():
    name = probe_wording().fabricated_names[0]
    questions = probes.knowledge_requests([neighborhood("elsewhere", name)], probe_wording())
    assert [q.truth for q in questions if q.name == name and q.template == "recognition"] == ["yes"]
