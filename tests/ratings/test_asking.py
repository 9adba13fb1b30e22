import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.ratings.asking import ask_models, plan_study
from dagster_project.ratings.imports import import_ratings
from dagster_project.ratings.landing import land_ratings
from dagster_project.study.schema import Study
from dagster_project.workbench import Switches, Workbench
from tests.elicitation.hosted.scripted import ScriptedServer, completion, failure

PROMPTS = 12
# A request costs ten cents.
PRICES = {"input": 1e5 / 60, "output": 0}


@pytest.fixture
def server():
    with ScriptedServer() as server:
        yield server


def bench(workspace, server, *names, switches=Switches(), **settings):  # noqa: B008
    models = [
        {"id": name, "backend": "openai", "base_url": server.url, "prices": PRICES, "concurrency": 1}
        for name in names
    ]
    return Workbench(workspace, Study(models=models, **settings), switches)


def landed(workspace):
    warnings = land_ratings(workspace).warnings
    return pd.read_parquet(workspace.raw / "answers" / "ratings.parquet"), warnings


def test_a_plan_calls_no_model_and_a_second_run_asks_nothing(workspace, server):
    ((_, before),) = plan_study(bench(workspace, server, "a"))
    assert (before.prompts, before.stored, server.requests) == (PROMPTS, 0, [])
    first, second = (ask_models(bench(workspace, server, "a")) for _ in range(2))
    assert (first.asked, first.cost_usd) == (PROMPTS, pytest.approx(1.2))
    assert (second.asked, second.reused, second.cost_usd, second.version) == (0, PROMPTS, 0, first.version)
    assert len(server.requests) == PROMPTS


def test_one_failing_model_does_not_lose_the_others(workspace, server):
    server.script = lambda r: failure(401) if r.body["model"] == "a" else completion({"7": 0.5, "8": 0.5})
    asking = ask_models(bench(workspace, server, "a", "b"))
    assert len(asking.problems) == 1
    assert landed(workspace)[0]["model"].value_counts().to_dict() == {"b": PROMPTS}
    with pytest.raises(InputError, match="401|key"):  # noqa: RUF043
        ask_models(bench(workspace, server, "a"))


def test_one_budget_covers_all_models_and_the_next_run_goes_on(workspace, server):
    asking = ask_models(bench(workspace, server, "a", "b", budget_usd=1.8))
    assert 1.2 < asking.cost_usd <= 1.8
    assert [stop.split(":")[0] for stop in asking.stops] == ["b"]
    ratings, warnings = landed(workspace)
    assert (ratings["flag"] == "not_asked").sum() == 2 * PROMPTS - asking.asked
    assert "b has no rating yet" in warnings[0]
    assert ask_models(bench(workspace, server, "a", "b", budget_usd=1.8)).problems == []
    assert len(server.requests) == 2 * PROMPTS


def test_scheduled_runs_spend_only_the_monthly_budget(workspace, server):
    scheduled = Switches(is_scheduled=True)
    assert ask_models(bench(workspace, server, "a", switches=scheduled)).stops
    assert server.requests == []
    runs = [
        ask_models(bench(workspace, server, "a", switches=scheduled, refresh={"monthly_budget_usd": 0.7}))
        for _ in range(3)
    ]
    assert 0 < runs[0].cost_usd == sum(run.cost_usd for run in runs) <= 0.7


def test_earlier_models_probes_and_variants_stay_until_forgotten(workspace, server):
    ask_models(bench(workspace, server, "a", probes=["disclosure"], variants=["crime_disclosed"]))
    assert len(server.requests) == 2 * PROMPTS  # the variant's prompts are among the probe's
    ask_models(bench(workspace, server, "a", "b"))
    assert landed(workspace)[0].groupby(["model", "probe"]).size().to_dict() == {
        ("a", "base"): PROMPTS,
        ("a", "disclosure"): PROMPTS,
        ("a+crime_disclosed", "base"): 4,
        ("b", "base"): PROMPTS,
    }
    import_ratings(bench(workspace, server, switches=Switches(forget=("a",))))
    assert set(landed(workspace)[0]["model"]) == {"b"}


def test_a_later_import_replaces_only_its_own_conditions(workspace, server, tmp_path):
    def take(*rows):
        path = tmp_path / "theirs.csv"
        path.write_text(
            "\n".join(["city,name,model,condition,rating", *(f"town,Eastside,{row}" for row in rows)])
        )
        import_ratings(bench(workspace, server, ratings=[path]))
        return landed(workspace)[0].set_index("condition")["expected_rating"].to_dict()

    assert take("m,name_only,2", "m,coords_only,3") == {"name_only": 2, "coords_only": 3}
    assert take("m,name_only,9") == {"name_only": 9, "coords_only": 3}
    assert take("m,name_only,2", "m,coords_only,3") == {"name_only": 2, "coords_only": 3}
    with pytest.raises(InputError, match="--forget m"):
        ask_models(bench(workspace, server, "m"))
