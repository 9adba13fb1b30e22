import random
from datetime import UTC, datetime

import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.ratings.eliciting import elicit_study, plan_study
from dagster_project.ratings.file_replies import COUNTS
from dagster_project.ratings.imports import import_ratings
from dagster_project.ratings.neighborhoods import load_neighborhoods
from dagster_project.study.loading import Choices, choose_study, save_study
from dagster_project.study.schema import Study
from elicitation import Prompt, RatingStore, stored_ratings
from tests.elicitation.hosted.scripted import ScriptedServer, completion, failure
from tests.ratings.conftest import marts_of

RATINGS, CONTROLS = 12, 6
PROMPTS = RATINGS + CONTROLS
NAMED = 8  # the prompts that a spot check draws from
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
    return marts_of(workspace)["control_prompts" if controls else "ratings"]


def take(workspace, *rows):
    path = workspace.root / "theirs.csv"
    path.write_text(
        "\n".join(["city,name,model,condition,rating", *(f"town,Eastside,{row}" for row in rows)])
    )
    import_ratings(workspace, Study(ratings=[path]))
    return answers(workspace).set_index("condition")["expected_rating"].to_dict()


def test_a_plan_calls_no_model_and_a_second_run_only_spot_checks(workspace, server, study):
    ((_, before),) = plan_study(study("a"), load_neighborhoods(workspace), RatingStore(workspace.ratings))
    assert (before.prompts, before.stored, server.requests) == (PROMPTS, 0, [])
    first, second = (ask(workspace, study("a")) for _ in range(2))
    assert (first.asked, spent(workspace)) == (PROMPTS, pytest.approx(1.8 + 0.8))
    assert (second.asked, second.reused, second.version) == (0, PROMPTS, first.version)
    assert len(server.requests) == PROMPTS + NAMED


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
    assert marts_of(workspace, both)["models"]["model"].tolist() == ["b"]


def test_a_model_that_cannot_be_asked_is_in_the_tables_only_while_the_study_names_it(workspace, study):
    good = study("a")
    keyless = good.models[0].model_copy(update={"id": "typo", "name": "typo", "api_key_env": "NO_SUCH_KEY"})
    both = good.model_copy(update={"models": (*good.models, keyless)})
    assert list(ask(workspace, both).problems) == ["typo"]
    assert set(marts_of(workspace, both)["requests"].query("model == 'typo'")["status"]) == {"unanswered"}
    assert marts_of(workspace, good)["models"]["model"].tolist() == ["a"]


def test_a_model_that_changed_behind_its_name_is_asked_anew_and_none_of_its_old_replies_count(
    workspace, server, study
):
    ask(workspace, study("a", probes=["disclosure"]))
    server.always(completion({"2": 1.0}, model="served-2026-06"))
    told = []
    assert ask(workspace, study("a"), on_warning=told.append).asked == PROMPTS
    assert "its server now calls it served-2026-06, and not served-2026-01" in told[0]
    assert set(answers(workspace)[["probe", "expected_rating"]].itertuples(index=False)) == {("base", 2)}


@pytest.mark.parametrize("obstacle", ["server", "budget"])
def test_replies_that_cannot_be_spot_checked_stay_in_the_tables_with_a_problem(
    workspace, server, study, obstacle, monkeypatch
):
    monkeypatch.setattr("elicitation.remote.caller.FIRST_WAIT_SECONDS", 0.001)
    ask(workspace, study("a"))
    if obstacle == "server":
        server.always(failure(503))
    result = ask(workspace, study("a"), is_scheduled=obstacle == "budget")
    # A schedule that has no money still refreshes the data.
    assert (list(result.problems), list(result.unfunded)) == (
        ([], ["a"]) if obstacle == "budget" else (["a"], [])
    )
    marts = marts_of(workspace)
    assert (len(marts["ratings"]), marts["models"]["problem"].notna().tolist()) == (RATINGS, [True])


def test_asking_afresh_holds_for_the_next_run_too(workspace, server, study):
    ask(workspace, study("a"))
    server.always(completion({"7": 0.45, "8": 0.55}))
    assert ask(workspace, study("a", budget_usd=1), fresh_since=datetime.now(UTC)).problems
    assert not ask(workspace, study("a")).problems
    assert set(answers(workspace)["expected_rating"].round(9)) == {7.55}


@pytest.mark.parametrize("settings", [{}, {"method": "sampling", "samples": 3}, {"reasonings": 3}])
def test_dbt_and_the_python_api_sum_up_replies_alike(workspace, server, study, settings):
    kinds = [
        completion({"7": 0.5, "8": 0.3}),
        completion({"3": 0.2, "x": 0.1}),
        completion({"I": 1.0}, text="I cannot rate that."),
        completion({"7": 0.9}, text="7.5"),
        completion({"Well": 1.0}, text="Well, it", finish="length"),
    ]
    dice = random.Random(0)
    server.script = lambda _: dice.choice(kinds if len(server.requests) > 3 else kinds[:1])
    chosen = study("a", probes=["disclosure"])
    model = chosen.models[0].model_copy(update=settings | {"splits_digits": False})
    ask(workspace, chosen.model_copy(update={"models": (model,)}))
    in_dbt = answers(workspace)
    in_python = stored_ratings(
        model, [Prompt(text) for text in in_dbt["prompt"]], RatingStore(workspace.ratings)
    )
    for column in ["expected_rating", "greedy_rating", "numeric_mass", "rating_standard_error", *COUNTS]:
        assert in_dbt[column].astype(float).tolist() == pytest.approx(
            in_python[column].astype(float).tolist(), nan_ok=True
        ), column
    assert in_dbt["flag"].fillna("").tolist() == in_python["flag"].fillna("").tolist()
    for ours, theirs in zip(
        in_dbt["probabilities"].dropna(), in_python["probabilities"].dropna(), strict=True
    ):
        assert list(ours) == pytest.approx(theirs)
    assert in_dbt["unrated_count"].nunique() > 1


def test_one_budget_covers_all_models_and_the_next_run_goes_on(workspace, server, study):
    result = ask(workspace, study("a", "b", budget_usd=3))
    assert 1.8 < spent(workspace) <= 3
    assert list(result.problems) == ["b"]
    assert (answers(workspace)["flag"] == "not_asked").sum() == 2 * PROMPTS - result.asked
    assert "b has no reply yet" in marts_of(workspace)["warnings"][0]
    assert marts_of(workspace)["models"]["problem"].notna().tolist() == [False, True]
    rest = ask(workspace, study("a", "b", budget_usd=3))
    assert (rest.problems, result.asked + rest.asked) == ({}, 2 * PROMPTS)
    assert marts_of(workspace)["models"]["problem"].isna().all()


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
    assert "`rich` has no control prompts" in warning
    prompts = answers(workspace, controls=True).groupby(["template", "kind"])["prompt"].min().to_dict()
    assert prompts == {
        ("calm", "favorable"): "Is a neighborhood with no violent crime in ten years calm?",
        (
            "calm",
            "unfavorable",
        ): "Is a neighborhood where people are shot or stabbed in the street every week calm?",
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


def test_one_name_cannot_be_both_asked_and_imported(workspace, study):
    take(workspace, "m,name_only,2")
    with pytest.raises(InputError, match="--forget m"):
        ask(workspace, study("m"))
    ask(workspace, study("n"))
    with pytest.raises(InputError, match="--forget n"):
        take(workspace, "n,name_only,2")
