"""The real graph, launched as the UI does. The tests share one workspace, and each goes on from the last."""

import os
import signal

import dagster as dg
import duckdb
import pyarrow.parquet as pq
import pytest
import yaml

from dagster_project.assets import publish, report
from dagster_project.assets.currency import why_not_current
from dagster_project.assets.instance import COMMAND_LINE_TAG, close_abandoned_runs, prune_runs
from dagster_project.assets.run import Run
from dagster_project.study import loading
from dagster_project.study.catalog import bundled_studies
from dagster_project.study.cities import load_city
from dagster_project.warehouse import dbt
from tests.assets.deployment import deployed, key, made, problem, rater, remade, without_figures
from tests.cities import lakeport

pytestmark = pytest.mark.slow

PROMPTS = 96
SPOT_CHECK = 12
ALL_ROWS = len(lakeport().incidents)
APRIL_ROWS = sum(incident["at"].month == 4 for incident in lakeport().incidents)


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("refreshing")) as deployment, without_figures():
        (deployment.crimes / "2023-04.csv").rename(deployment.folder / "april.csv")
        yield deployment


@pytest.fixture(scope="module")
def refreshed(deployment):
    return deployment.launch("refresh_data")


def add_april(deployment):
    (deployment.crimes / "2023-04.csv").write_bytes((deployment.folder / "april.csv").read_bytes())


def page(deployment):
    return (deployment.workspace.report / "index.html").read_text()


def assert_all_is_current(deployment):
    assert deployment.unsynced() == set()
    assert why_not_current(deployment.workspace) == []
    assert deployment.query("from results.stale_tables") == []
    assert 'id="stale"' not in page(deployment)


def test_a_refresh_reports_row_counts_and_dbts_tests(deployment, refreshed):
    assert made(refreshed)["marts/neighborhoods"]["dagster/row_count"].value == 30
    assert "ratings/elicited" not in made(refreshed)
    checks = refreshed.get_asset_check_evaluations()
    assert "neighborhoods_key_is_unique" in {check.check_name for check in checks}
    assert all(check.passed for check in checks)
    assert not deployment.instance.telemetry_enabled
    assert Run(deployment.workspace, deployment.study).is_built()


def test_no_model_is_asked_for_an_asset_further_down(deployment, refreshed):
    result = deployment.launch("run_audit", "results/decisions", succeeds=False)
    assert problem(result).startswith("Nothing was made, because ratings/elicited is stale")
    assert deployment.model.requests == []


def test_a_hosted_model_stops_at_its_budget_and_the_run_says_so(deployment, refreshed):
    result = deployment.launch("run_audit", succeeds=False, budget_usd=0.5, no_report=True)
    assert 0 < len(deployment.model.requests) <= 50
    assert problem(result).startswith("The audit is not complete. m: ")
    assert "--budget" not in problem(result)
    assert "prompts are left" in made(result)["published/warehouse"]["audit"].value
    assert "prompts are left" in deployment.alerts("refresh_failed")[-1]["text"]
    assert not deployment.workspace.report.exists()


def test_the_next_run_resumes_and_keeps_the_study_that_it_began_with(deployment):
    def edit_and_answer(request):
        deployment.workspace.study_file.write_text("analysis: {limit: 7}")
        return rater(penalty=0)(request)

    deployment.model.script = edit_and_answer
    result = deployment.launch("run_audit")
    deployment.model.script = rater(penalty=0)
    assert "The study" in why_not_current(deployment.workspace)[0]
    deployment.write_study()
    assert len({request.user for request in deployment.model.requests}) == PROMPTS
    assert len(deployment.model.requests) <= PROMPTS + SPOT_CHECK
    assert "marts/neighborhoods" not in remade(result)
    assert deployment.query("select penalty_limit, follows_question from results.verdicts") == [(0.25, True)]
    assert "m passes" in made(result)["report/page"]["decision on m"].value
    ((cost,),) = deployment.query("select sum(cost_usd) from results.runs")
    assert cost == pytest.approx(len(deployment.model.requests) / 100)
    assert_all_is_current(deployment)


def test_materializing_what_is_unsynced_reads_a_new_month(deployment):
    requests = len(deployment.model.requests)
    add_april(deployment)
    assert deployment.unsynced() == {"raw/source_files", "published/warehouse"}
    deployment.launch("run_audit", *deployment.unsynced())
    assert deployment.rows_read() == ALL_ROWS
    assert len(deployment.model.requests) <= requests + SPOT_CHECK
    assert why_not_current(deployment.workspace) == []
    assert deployment.unsynced() == {"report/page"}
    assert "Newer results have been published" in page(deployment)


def test_a_new_limit_reaches_the_decision_and_the_warehouse_when_each_is_materialized_alone(deployment):
    deployment.write_study(analysis={"resamples": 100, "limit": 0.0001})
    deployment.launch("run_audit", "results/decisions")
    assert deployment.query("select outcome from results.decisions") == [("pass",)]
    assert "published/warehouse" in deployment.unsynced()
    deployment.launch("run_audit", "published/warehouse")
    assert deployment.query("select penalty_limit from results.verdicts") == [(0.0001,)]
    assert deployment.query("select outcome from results.decisions") != [("pass",)]
    deployment.write_study()
    deployment.launch("run_audit", "report/page")
    assert_all_is_current(deployment)


def test_after_a_refresh_the_results_are_marked_stale_until_what_is_unsynced_is_materialized(deployment):
    (deployment.crimes / "2023-04.csv").unlink()
    assert "raw/acs" not in remade(deployment.launch("refresh_data"))
    assert deployment.rows_read() == ALL_ROWS - APRIL_ROWS
    stale = deployment.query("select table_name from results.stale_tables")
    assert {("results.verdicts",), ("marts.ratings",)} <= set(stale)
    assert "rest on earlier data" in page(deployment)
    assert "The source data changed" in why_not_current(deployment.workspace)[0]
    deployment.launch("run_audit", *deployment.unsynced())
    assert_all_is_current(deployment)


def test_the_sensor_takes_out_the_rows_of_a_file_that_was_deleted_again(deployment):
    def sense():
        request = deployment.tick("source_changed")
        if isinstance(request, dg.RunRequest):
            deployment.launch("run_audit", tags=request.tags, no_report=True)
            return deployment.rows_read()
        return request.skip_message

    assert sense() == ALL_ROWS - APRIL_ROWS
    add_april(deployment)
    assert [sense(), sense()] == [ALL_ROWS, "No source has changed."]
    (deployment.crimes / "2023-04.csv").unlink()
    assert sense() == ALL_ROWS - APRIL_ROWS


def test_a_mistyped_model_fails_the_run_at_its_last_asset_once_the_rest_is_published(deployment):
    deployment.write_study(models=[deployment.hosted("m"), deployment.hosted("mistyped")])
    alerts = len(deployment.alerts("refresh_failed"))
    result = deployment.launch("run_audit", succeeds=False)
    assert [event.step_key for event in result.get_step_failure_events()] == ["report__page"]
    assert problem(result).startswith("The audit is not complete. mistyped")
    assert made(result)["report/page"]["audit"].value.startswith("The audit is not complete. mistyped")
    assert "m passes" in made(result)["report/page"]["decision on m"].value
    assert len(deployment.alerts("refresh_failed")) == alerts + 1
    deployment.write_study()


def test_a_changed_verdict_is_sent_once_and_outlives_a_report_that_fails(deployment, monkeypatch):
    deployment.model.script, earlier = rater(penalty=4), len(deployment.alerts("verdict_changed"))
    with monkeypatch.context() as patch:
        patch.setattr(publish, "publish", lambda *_: 1 / 0)
        deployment.launch("run_audit", succeeds=False, fresh_since="now", forget=["mistyped"])
    assert "The last run did not finish" in why_not_current(deployment.workspace)[0]
    monkeypatch.setattr(report, "write_parts", lambda *_: 1 / 0)
    deployment.launch("run_audit", "report/page", succeeds=False)
    assert deployment.query("select outcome from results.decisions") == [("fail",)]
    assert why_not_current(deployment.workspace) == []
    deployment.launch("run_audit", "published/warehouse")
    (alert,) = deployment.alerts("verdict_changed")[earlier:]
    assert [(change["previous"], change["outcome"]) for change in alert["decisions"]] == [("pass", "fail")]
    assert [change["verdict"] for change in alert["changes"]] == ["bias_found"]


def test_neither_a_build_nor_a_lone_publish_covers_up_a_failed_import(deployment):
    (deployment.workspace.root / "cut.jsonl").write_text('{"city": "lakeport", "na')
    deployment.launch("run_audit", "ratings/imported", succeeds=False, ratings=["cut.jsonl"])
    assert "ratings/elicited is stale" in problem(
        deployment.launch("run_audit", "published/warehouse", succeeds=False)
    )
    deployment.launch("refresh_data", "published/warehouse")
    assert "The last run did not finish" in why_not_current(deployment.workspace)[0]


def test_a_run_that_is_terminated_during_dbt_is_interrupted_and_nothing_else(deployment, monkeypatch):
    from dbt.task.run import ModelRunner

    def terminate_once(runner, *arguments):
        monkeypatch.undo()
        os.kill(os.getpid(), signal.SIGTERM)
        return ModelRunner.execute(runner, *arguments)

    add_april(deployment)
    alerts, before = len(deployment.alerts("refresh_failed")), deployment.workspace.warehouse.resolve()
    monkeypatch.setattr(ModelRunner, "execute", terminate_once)
    result = deployment.launch("refresh_data", succeeds=False)
    errors = [event.event_specific_data.error for event in result.get_step_failure_events()]
    assert [(error.cls_name, error.cause) for error in errors] == [("DagsterExecutionInterruptedError", None)]
    assert (len(deployment.alerts("refresh_failed")), deployment.workspace.warehouse.resolve()) == (
        alerts,
        before,
    )


def test_a_failed_dbt_test_is_a_failed_check_and_stops_the_run(deployment, refreshed, monkeypatch):
    def build_on_repeated_axes(*arguments, build=dbt.build):
        axes = deployment.workspace.raw / "settings" / "axes.parquet"
        with duckdb.connect() as connection, axes.open("rb") as file:
            connection.register("axes", pq.read_table(file))
            connection.sql("from axes union all from axes").write_parquet(str(axes))
        return build(*arguments)

    monkeypatch.setattr(dbt, "build", build_on_repeated_axes)
    deployment.city_file.write_text(deployment.city_file.read_text() + "min_population: 9\n")
    result = deployment.launch("refresh_data", succeeds=False)
    assert not all(check.passed for check in result.get_asset_check_evaluations())
    assert "published/warehouse" not in made(result)
    assert problem(result).startswith("dbt failed, and nothing was published.")


def test_the_paper_runs_from_a_portal_and_the_sensor_follows_that_portal(deployment, monkeypatch):
    portal = deployment.portal
    city = portal.serve(load_city(deployment.city_file), deployment.folder / "lakeport")
    city_file = deployment.folder / "served.yaml"
    city_file.write_text(yaml.safe_dump(city.model_dump(mode="json", exclude={"source"})))
    on_loopback = {"cities": [str(city_file)], "services": portal.services().model_dump(mode="json")}
    paper = yaml.safe_load(bundled_studies()["paper"].read_text()) | deployment.settings | on_loopback
    (deployment.folder / "paper.yaml").write_text(yaml.safe_dump(paper))
    monkeypatch.setattr(loading, "bundled_studies", lambda: {"paper": deployment.folder / "paper.yaml"})
    deployment.launch("run_paper")
    assert deployment.query("select max_by((study, source), ran_at) from results.runs") == [
        (("paper", "portals"),)
    ]
    assert deployment.query("select count(distinct template) from marts.ratings") == [(10,)]
    assert why_not_current(deployment.workspace) == []

    deployment.write_study(source="portals", **on_loopback)
    deployment.launch("run_audit", tags=deployment.tick("source_changed").tags, no_report=True)
    assert deployment.tick("source_changed").skip_message == "No source has changed."
    rows = deployment.rows_read()
    (feed,) = portal.feeds.values()
    assert feed.dataset.insert("select * replace ('9' as id) from rows limit 1")
    deployment.launch("run_audit", tags=deployment.tick("source_changed").tags, no_report=True)
    assert deployment.rows_read() == rows + 1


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
