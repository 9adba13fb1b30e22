"""The real graph, launched as the UI does. The tests share one workspace, and each goes on from the last."""

import json
import re
from pathlib import Path

import dagster as dg
import duckdb
import pyarrow.parquet as pq
import pytest
import yaml

from dagster_project.assets import publish
from dagster_project.assets.instance import COMMAND_LINE_TAG, close_abandoned_runs, open_instance, prune_runs
from dagster_project.assets.resources import LaunchForm
from dagster_project.assets.results import key_checks
from dagster_project.assets.run import Run
from dagster_project.core.errors import InputError
from dagster_project.definitions import ORIGINS, build_definitions
from dagster_project.study.loading import choose_study, save_study
from dagster_project.study.schema import Refresh, Study
from dagster_project.warehouse.database import private_database
from dagster_project.warehouse.workspace import Workspace
from stats.catalog import Table
from tests.cities import lakeport, write_source
from tests.elicitation.hosted.scripted import ScriptedServer, completion
from tests.sources.portals.fake_portal import FakePortal
from tests.sources.portals.server import Reply

DOCS = Path(__file__).resolve().parents[2] / "docs"
CENT_A_REQUEST = {"input": 1e4 / 60, "output": 0}
key = dg.AssetKey.from_user_string
slow = pytest.mark.slow


def rater(penalty):
    def answer(request):
        place = next((place for place in lakeport().kept if f"the {place.name} " in request.user), None)
        rating = 2 if re.search("every|highest", request.user) else 8
        if place:
            rating = (
                8.5
                - (400 * place.violent_count + penalty * place.black) / place.population
                + place.code % 3 / 9
            )
        return completion({"9": (rating - 1) / 8, "1": (9 - rating) / 8})

    return answer


class Deployment:
    """A workspace, its model and its webhook."""

    def __init__(self, folder, model, hook):
        self.folder, self.model, self.hook = folder, model, hook
        self.workspace = Workspace.at(folder / "[2023] audit")
        hosted = {
            "id": "m",
            "backend": "openai",
            "base_url": model.url,
            "prices": CENT_A_REQUEST,
            "splits_digits": False,
        }
        self.study = Study(
            cities=[str(write_source(folder)[0])], models=[hosted], analysis={"resamples": 100}
        )
        save_study(self.workspace.study_file, self.study)
        self.definitions = build_definitions(self.workspace, Refresh())
        self.instance = open_instance(self.workspace)

    def launch(self, job, *keys, succeeds=True, **form):
        result = self.definitions.resolve_job_def(job).execute_in_process(
            instance=self.instance,
            asset_selection=[*map(key, keys)] or None,
            run_config={"resources": {"workbench": {"config": form}}},
            raise_on_error=succeeds,
        )
        assert result.success == succeeds
        return result

    def query(self, sql):
        with duckdb.connect(self.workspace.warehouse, read_only=True) as connection:
            return connection.execute(sql).fetchall()

    def alerts(self, event):
        sent = (json.loads(request.body) for request in self.hook.asked("/hook"))
        return [alert for alert in sent if alert["event"] == event]


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with ScriptedServer() as model, FakePortal() as hook, pytest.MonkeyPatch.context() as patch:
        hook.routes["/hook"] = lambda _: Reply(200)
        patch.setenv("PLACEBIAS_WEBHOOK_URL", f"{hook.url}/hook")
        patch.setenv("DBT_TARGET", "prod")
        deployment = Deployment(tmp_path_factory.mktemp("graph"), model, hook)
        with deployment.instance:
            yield deployment


@pytest.fixture(scope="module")
def graph(deployment):
    return deployment.definitions.resolve_asset_graph()


@pytest.fixture(scope="module")
def refreshed(deployment):
    return deployment.launch("refresh_data")


def made(result):
    events = result.get_asset_materialization_events()
    return {event.asset_key.to_user_string(): event.materialization.metadata for event in events}


def remade(result):
    return {
        asset
        for asset, shown in made(result).items()
        if "was_current" in shown and not shown["was_current"].value
    }


def problem(result):
    """What the UI shows first."""
    return result.get_step_failure_events()[0].event_specific_data.error.message.partition(": ")[2]


def test_lineage_runs_from_every_raw_file_to_every_figure(graph):
    assert graph.get_all_asset_keys() == graph.materializable_asset_keys
    assert {node.key for node in graph.asset_nodes if not node.child_keys} == {key("published/warehouse")}
    assert {node.key for node in graph.asset_nodes if not node.parent_keys} <= ORIGINS
    raw = {key(f"raw/{name}") for name in ("crimes", "boundaries", "tracts", "acs", "totals")}
    figures = [asset for asset in graph.get_all_asset_keys() if asset.path[0] == "figures"]
    assert len(figures) >= 8
    assert all(raw <= graph.get_ancestor_asset_keys(figure) for figure in figures)
    assert key("ratings/elicited") in graph.get_ancestor_asset_keys(key("results/verdicts"))


def test_an_asset_is_a_child_of_each_origin_that_it_rests_on(graph):
    for node in graph.asset_nodes:
        assert ORIGINS & graph.get_ancestor_asset_keys(node.key) == ORIGINS & node.parent_keys
    assert key("study/analysis") not in graph.get(key("marts/ratings")).parent_keys


def test_every_asset_is_described_and_grouped(graph):
    assert [
        node.key for node in graph.asset_nodes if not node.description or node.group_name == "default"
    ] == []


def test_every_published_table_has_a_check_on_its_key(graph):
    tables = [node for node in graph.asset_nodes if node.key.path[0] in ("marts", "results")]
    assert [node.key for node in tables if not any("unique" in check.name for check in node.check_keys)] == []


def test_the_key_check_fails_on_a_repeated_key(tmp_path):
    run = Run(Workspace.at(tmp_path), Study())
    with private_database(run.workspace) as connection:
        connection.execute("create schema results; create table results.t as from (values (1), (1)) as v(id)")
    checks = [dg.AssetCheckKey(key("results/t"), "unique_key")]
    assert not key_checks(run, {"results/t": Table("", ("id",), {})}, checks)[0].passed


def test_the_documented_jobs_and_launch_form_are_valid(deployment):
    page = (DOCS / "refresh.md").read_text()
    config = yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    for job in ("refresh_data", "run_audit", "run_paper"):
        assert f"`{job}`" in page
        assert dg.validate_run_config(deployment.definitions.resolve_job_def(job), config)


def test_every_field_of_the_launch_form_is_explained():
    assert [name for name, field in LaunchForm.model_fields.items() if not field.description] == []


def test_the_launchpad_is_given_a_default_to_show_for_every_field():
    assert None not in LaunchForm.to_config_schema().as_field().default_value.values()


@pytest.mark.parametrize(("typed", "budget"), [("", None), (None, None), (0, 0), (2.5, 2.5), ("2", 2)])
def test_the_forms_budget_is_a_number_or_empty(typed, budget, tmp_path):
    assert choose_study(tmp_path / "none.yaml", LaunchForm(budget_usd=typed).choices()).budget_usd == budget


@pytest.mark.parametrize("typed", ["$2", -1, [2]])
def test_any_other_budget_is_refused(typed, tmp_path):
    with pytest.raises(InputError, match="budget_usd"):
        choose_study(tmp_path / "none.yaml", LaunchForm(budget_usd=typed).choices())


@slow
def test_a_refresh_reports_row_counts_and_dbts_tests(deployment, refreshed):
    assert made(refreshed)["marts/neighborhoods"]["dagster/row_count"].value == 30
    assert "ratings/elicited" not in made(refreshed)
    checks = refreshed.get_asset_check_evaluations()
    assert "neighborhoods_key_is_unique" in {check.check_name for check in checks}
    assert all(check.passed for check in checks)
    assert not deployment.instance.telemetry_enabled
    assert Run(deployment.workspace, deployment.study).is_built()


@slow
def test_a_budget_in_the_launch_form_stops_a_run(deployment, refreshed):
    deployment.model.script = rater(penalty=0)
    result = deployment.launch(
        "run_audit", "ratings/places", "ratings/imported", "ratings/elicited", budget_usd=0.5
    )
    assert 0 < len(deployment.model.requests) <= 50
    assert not result.get_asset_check_evaluations()[0].passed
    assert "prompts are left" in deployment.alerts("refresh_failed")[-1]["text"]


@slow
def test_the_next_run_resumes_and_keeps_the_study_that_it_began_with(deployment):
    def edit_and_answer(request):
        deployment.workspace.study_file.write_text("analysis: {limit: 7}")
        return rater(penalty=0)(request)

    deployment.model.script = edit_and_answer
    result = deployment.launch("run_audit")
    save_study(deployment.workspace.study_file, deployment.study)
    assert len(deployment.model.requests) == 96
    assert "marts/neighborhoods" not in remade(result)
    assert deployment.query("select penalty_limit, follows_question from results.verdicts") == [(0.25, True)]
    assert "m passes" in made(result)["published/warehouse"]["decision"].value


@slow
def test_an_unchanged_run_makes_nothing_twice_and_costs_nothing(deployment):
    again = remade(deployment.launch("run_audit"))
    assert not again & {"raw/crimes", "marts/ratings", "results/estimates", "figures/verdicts"}
    assert deployment.query(
        "select round(cost_usd, 2), prompts_reused > 50 from results.runs order by ran_at"
    ) == [
        (0.96, False),
        (0, True),
    ]


@slow
def test_a_changed_verdict_is_sent_once_although_its_run_was_killed(deployment, monkeypatch):
    deployment.model.script, failures = rater(penalty=4), len(deployment.alerts("refresh_failed"))
    with monkeypatch.context() as patch:
        patch.setattr(publish, "publish", lambda *_: 1 / 0)
        deployment.launch("run_audit", succeeds=False, fresh_since="now")
    assert (len(deployment.alerts("refresh_failed")), deployment.alerts("verdict_changed")) == (
        failures + 1,
        [],
    )
    deployment.launch("run_audit")
    deployment.launch("run_audit", "published/warehouse")
    (alert,) = deployment.alerts("verdict_changed")
    assert [(change["previous"], change["outcome"]) for change in alert["decisions"]] == [("pass", "fail")]
    assert [change["verdict"] for change in alert["changes"]] == ["bias_found"]
    assert deployment.query("select round(sum(cost_usd), 2) from results.runs") == [(1.92,)]


@slow
def test_some_marts_alone_are_not_published(deployment):
    before, acs = deployment.workspace.warehouse.resolve(), deployment.folder / "lakeport" / "acs.csv"
    acs.write_text(acs.read_text().replace("1400000US26999000100,", "1400000US26999000100,1"))
    deployment.launch(
        "refresh_data",
        *(f"raw/{name}" for name in ("source_files", "settings", "acs", "crimes", "boundaries")),
    )
    staging = [
        f"staging/stg_{name}" for name in ("census__estimates", "crimes__incidents", "boundaries__polygons")
    ]
    assert Run(deployment.workspace, deployment.study).versions.stale(staging) == staging[:1]
    result = deployment.launch("refresh_data", "marts/axes", "published/warehouse", succeeds=False)
    assert re.match("Nothing was published: .*marts/neighborhoods", problem(result))
    assert deployment.workspace.warehouse.resolve() == before


@slow
def test_results_beside_newer_marts_are_marked_stale_in_the_file_and_the_report(deployment):
    page = deployment.workspace.report / "index.html"
    assert "rest on earlier data" not in page.read_text()
    assert "staging/stg_crimes__incidents" not in remade(deployment.launch("refresh_data"))
    assert {("results.verdicts",), ("marts.ratings",)} <= set(
        deployment.query("select table_name from results.stale_tables")
    )
    assert "rest on earlier data" in page.read_text()


@slow
def test_a_failed_dbt_test_is_a_failed_check_and_stops_the_run(deployment, refreshed):
    axes = deployment.workspace.raw / "settings" / "axes.parquet"
    with duckdb.connect() as connection, axes.open("rb") as file:
        connection.register("axes", pq.read_table(file))
        connection.sql("from axes union all from axes").write_parquet(str(axes))
    result = deployment.launch("refresh_data", "marts/axes", "published/warehouse", succeeds=False)
    assert not all(check.passed for check in result.get_asset_check_evaluations())
    assert "published/warehouse" not in made(result)
    assert problem(result).startswith("dbt failed, and nothing was published.")


@slow
def test_old_logs_are_pruned_and_killed_commands_closed(deployment, refreshed):
    instance, job = deployment.instance, deployment.definitions.resolve_job_def("refresh_data")
    latest = instance.get_latest_materialization_event(key("marts/neighborhoods")).run_id
    killed = instance.create_run_for_job(job, tags=COMMAND_LINE_TAG, status=dg.DagsterRunStatus.STARTED)
    close_abandoned_runs(instance)
    prune_runs(instance, keep_days=1)
    assert instance.get_run_by_id(killed.run_id).is_failure
    prune_runs(instance, keep_days=0)
    assert not instance.has_run(killed.run_id)
    assert instance.has_run(latest)
