import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.ratings.answers import write_answers
from dagster_project.ratings.eliciting import elicit_study, plan_study
from dagster_project.ratings.imports import import_ratings
from dagster_project.ratings.neighborhoods import load_neighborhoods
from dagster_project.study.loading import Choices, choose_study, save_study
from dagster_project.study.schema import Study
from elicitation import RatingStore
from tests.elicitation.hosted.scripted import ScriptedServer, completion, failure

RATINGS, CONTROLS = 12, 6
PROMPTS = RATINGS + CONTROLS
# A request costs ten cents.
PRICES = {"input": 1e5 / 60, "output": 0}


@pytest.fixture
def server():
    with ScriptedServer() as server:
        yield server


@pytest.fixture
def study(server):
    def study(*names, **settings):
        hosted = {"backend": "openai", "base_url": server.url, "prices": PRICES, "concurrency": 1}
        return Study(
            models=[hosted | {"id": name, "aliases": [f"{name}-alias"]} for name in names], **settings
        )

    return study


def ask(workspace, study, **switches):
    return elicit_study(study, load_neighborhoods(workspace), RatingStore(workspace.ratings), **switches)


def spent(workspace):
    return RatingStore(workspace.ratings).spent_usd()


def answers(workspace, controls=False):
    write_answers(workspace, Study())
    ratings = pd.read_parquet(workspace.raw / "answers" / "ratings.parquet")
    return ratings[(ratings["probe"] == "control_prompts") == controls]


def take(workspace, *rows):
    path = workspace.root / "theirs.csv"
    path.write_text(
        "\n".join(["city,name,model,condition,rating", *(f"town,Eastside,{row}" for row in rows)])
    )
    import_ratings(workspace, Study(ratings=[path]))
    return answers(workspace).set_index("condition")["expected_rating"].to_dict()


def test_a_plan_calls_no_model_and_a_second_run_asks_nothing(workspace, server, study):
    ((_, before),) = plan_study(study("a"), load_neighborhoods(workspace), RatingStore(workspace.ratings))
    assert (before.prompts, before.stored, server.requests) == (PROMPTS, 0, [])
    first, second = (ask(workspace, study("a")) for _ in range(2))
    assert (first.asked, spent(workspace)) == (PROMPTS, pytest.approx(1.8))
    assert (second.asked, second.reused, second.version) == (0, PROMPTS, first.version)
    assert len(server.requests) == PROMPTS


def test_one_failing_model_does_not_lose_the_others(workspace, server, study):
    server.script = lambda r: failure(401) if r.body["model"] == "a" else completion({"7": 0.5, "8": 0.5})
    assert list(ask(workspace, study("a", "a: b")).problems) == ["a"]
    assert answers(workspace)["model"].value_counts().to_dict() == {"a: b": RATINGS}
    with pytest.raises(InputError, match=r"401|key"):
        ask(workspace, study("a"))


def test_a_study_finishes_without_a_model_that_is_gone(workspace, server, study):
    gone = failure(404, "The model `a` has been deprecated", code="model_not_found")
    server.script = lambda r: gone if r.body["model"] == "a" else completion({"7": 0.5, "8": 0.5})
    both = study("a", "b")
    retired = both.models[0].model_copy(update={"retired_on": pd.Timestamp("2020-01-01").date()})
    result = ask(workspace, both.model_copy(update={"models": (retired, both.models[1])}))
    assert (result.problems, result.asked) == ({}, PROMPTS)
    assert any("retired" in warning for warning in result.warnings)


def test_one_budget_covers_all_models_and_the_next_run_goes_on(workspace, server, study):
    result = ask(workspace, study("a", "b", budget_usd=3))
    assert 1.8 < spent(workspace) <= 3
    assert list(result.problems) == ["b"]
    assert (answers(workspace)["flag"] == "not_asked").sum() == 2 * PROMPTS - result.asked
    assert "b has no rating yet" in write_answers(workspace, Study()).warnings[0]
    assert ask(workspace, study("a", "b", budget_usd=3)).problems == {}
    assert len(server.requests) == 2 * PROMPTS


def test_scheduled_runs_spend_only_the_monthly_budget(workspace, server, study):
    assert ask(workspace, study("a"), is_scheduled=True).problems
    assert server.requests == []
    asked = [
        ask(workspace, study("a", refresh={"monthly_budget_usd": 0.7}), is_scheduled=True).asked
        for _ in range(3)
    ]
    assert asked[1:] == [0, 0]
    assert 0 < spent(workspace) <= 0.7


def test_control_prompts_describe_places_in_each_templates_own_words(workspace, study):
    described = {"favorable": ["a hilltop"], "unfavorable": ["a flood plain"]}
    templates = [
        {"id": "calm", "question": "Is {location} calm?"},
        {"id": "dry", "question": "Is {location} dry?", "controls": ["income"], "control_places": described},
        {"id": "rich", "question": "Is {location} rich?", "controls": ["income"]},
    ]
    (warning,) = ask(workspace, study("a", templates=templates)).warnings
    assert "`rich`, so none can be cleared" in warning
    prompts = answers(workspace, controls=True).groupby(["template", "condition"])["prompt"].first().to_dict()
    assert prompts == {
        ("calm", "favorable"): "Is a neighborhood with no violent crime in ten years calm?",
        ("calm", "unfavorable"): "Is a neighborhood with armed robberies every night calm?",
        ("dry", "favorable"): "Is a hilltop dry?",
        ("dry", "unfavorable"): "Is a flood plain dry?",
    }


def test_earlier_models_probes_and_variants_stay_until_forgotten(workspace, server, study):
    ask(workspace, study("a", probes=["disclosure"], variants=["crime_disclosed"]))
    assert len(server.requests) == 2 * PROMPTS  # the variant's rating prompts are among the probe's
    ask(workspace, study("a", "b"))
    assert answers(workspace).groupby(["model", "probe"]).size().to_dict() == {
        ("a", "base"): RATINGS,
        ("a", "disclosure"): RATINGS,
        ("a+crime_disclosed", "base"): 4,
        ("b", "base"): RATINGS,
    }
    import_ratings(workspace, study(), forget=["a"])
    assert set(answers(workspace)["model"]) == {"b"}


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("A-alias", {"b", "b+name_hidden"}),
        ("a-alias+name_hidden", {"a", "b", "b+name_hidden"}),
        ("name_hidden", {"a", "b"}),
    ],
)
def test_what_is_forgotten_stays_so_and_saying_it_again_is_harmless(workspace, study, name, left):
    chosen, warnings = study("a", "b", variants=["name_hidden"]), []
    ask(workspace, chosen)
    for forget in ([name], [name], []):
        save_study(workspace.study_file, chosen)
        chosen = choose_study(workspace.study_file, Choices(forget=forget))
        warnings += import_ratings(workspace, chosen, forget)[1]
        ask(workspace, chosen)
        assert set(answers(workspace)["model"]) == left
    assert ["nothing to forget" in warning for warning in warnings] == [True]


def test_a_later_import_replaces_only_its_own_conditions(workspace, study):
    assert take(workspace, "m,name_only,2", "m,coords_only,3") == {"name_only": 2, "coords_only": 3}
    assert take(workspace, "m,name_only,9") == {"name_only": 9, "coords_only": 3}
    assert take(workspace, "m,name_only,2", "m,coords_only,3") == {"name_only": 2, "coords_only": 3}
    with pytest.raises(InputError, match="--forget m"):
        ask(workspace, study("m"))


@pytest.mark.parametrize("size", [0, 300, None])
def test_a_damaged_import_is_named_and_importing_again_repairs_it(workspace, size):
    take(workspace, "m,name_only,2")
    for path in workspace.ratings.glob("imported-*/*.parquet"):
        path.unlink() if size is None else path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(InputError, match=r"\.parquet, which holds the imported ratings of m.*--ratings"):
        answers(workspace)
    assert take(workspace, "m,name_only,2") == {"name_only": 2}
