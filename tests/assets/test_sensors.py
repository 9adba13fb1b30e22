import json
from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest

from dagster_project.assets import sensors, sources
from dagster_project.assets.jobs import refresh_schedule
from dagster_project.assets.run import Run
from dagster_project.study.loading import save_study
from dagster_project.study.schema import Refresh, Study
from dagster_project.warehouse.workspace import Workspace
from tests.cities import write_source
from tests.sources.portals.fake_portal import FakePortal
from tests.sources.portals.server import Reply


@dg.job
def empty_job():
    pass


@pytest.fixture
def run(tmp_path):
    run = Run(Workspace.at(tmp_path / "workspace"), Study(cities=[str(write_source(tmp_path)[0])]))
    save_study(run.workspace.study_file, run.study)
    return run


@pytest.fixture
def context():
    with dg.DagsterInstance.ephemeral() as instance:
        yield dg.build_sensor_context(instance=instance)


@pytest.fixture
def tick(run, context):
    """Whether the sensor asks for a run. If it does, that run ends as given."""
    sensor = sensors.change_sensor(run.workspace, Refresh(sensor_minutes=60))

    def tick(status=dg.DagsterRunStatus.SUCCESS):
        if is_request := isinstance(answer := sensor(context), dg.RunRequest):
            context.instance.create_run_for_job(empty_job, tags=answer.tags, status=status)
        return is_request

    return tick


def test_the_sensor_asks_for_a_run_when_a_file_changes_and_alerts_once_on_an_outage(
    tick, tmp_path, monkeypatch
):
    assert [tick(), tick()] == [True, False]
    (tmp_path / "lakeport" / "crimes" / "2023-01.csv").unlink()
    assert [tick(), tick()] == [True, False]

    with FakePortal() as server:
        server.routes["/hook"] = lambda _: Reply(200)
        monkeypatch.setenv("PLACEBIAS_WEBHOOK_URL", f"{server.url}/hook")
        (tmp_path / "lakeport").rename(tmp_path / "away")
        for _ in range(2):
            with pytest.raises(Exception, match="no folder"):
                tick()
        assert [json.loads(request.body)["event"] for request in server.asked("/hook")] == ["refresh_failed"]
    (tmp_path / "away").rename(tmp_path / "lakeport")
    assert not tick()


def test_a_change_whose_run_failed_is_tried_again_ever_later(tick, monkeypatch):
    def after(hours, status=dg.DagsterRunStatus.FAILURE):
        monkeypatch.setattr(sensors, "now", lambda: datetime.now(UTC) + timedelta(hours=hours))
        return tick(status)

    assert [after(hours) for hours in (0, 0.9, 1.1, 1.9, 2.1, 3.9)] == [True, False, True, False, True, False]
    assert [after(4.1, dg.DagsterRunStatus.SUCCESS), after(99)] == [True, False]


def test_a_run_in_progress_is_waited_for(tick):
    assert [tick(dg.DagsterRunStatus.STARTED), tick()] == [True, False]


def test_a_return_to_earlier_files_is_a_change(tick, tmp_path):
    assert [tick(), tick()] == [True, False]
    added = tmp_path / "lakeport" / "crimes" / "2023-05.csv"
    added.write_text("ID")
    assert tick()
    added.unlink()
    assert [tick(), tick()] == [True, False]


def test_a_changed_study_or_source_is_observed_once_and_never_during_a_run(run, context, tmp_path):
    def observe():
        return sources.observing_sensor(run.workspace)(context).skip_message

    context.instance.report_runless_asset_event(dg.AssetMaterialization(["study", "models"]))
    assert "study/cities, study/models, study/analysis, source/folders" in observe()
    assert context.instance.get_latest_materialization_event(dg.AssetKey(["study", "models"])) is None
    save_study(run.workspace.study_file, run.study.model_copy(update={"models": ()}))
    (tmp_path / "lakeport" / "crimes" / "2023-01.csv").unlink()
    with run.workspace.exclusive_run(print):
        assert observe().startswith("A run is going on")
    assert "a change in study/models, source/folders." in observe()
    assert observe() == "Nothing has changed."
    run.workspace.study_file.write_text("citis: [chicago]")
    assert "study/cities" in observe()


def test_the_sources_can_be_observed_by_hand(run):
    observing = dg.define_asset_job("observe", list(run.observed))
    definitions = dg.Definitions(assets=[sources.source_assets(run.workspace)], jobs=[observing])
    result = definitions.resolve_job_def("observe").execute_in_process()
    observations = [
        event.asset_observation_data.asset_observation for event in result.get_asset_observation_events()
    ]
    assert {one.asset_key.to_user_string(): one.data_version for one in observations} == run.observed


def test_the_schedule_follows_the_study():
    schedule = refresh_schedule(Refresh(enabled=True, cron="5 4 * * *", timezone="America/Chicago"))
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("5 4 * * *", "America/Chicago")
    assert schedule.default_status == dg.DefaultScheduleStatus.RUNNING
    assert refresh_schedule(Refresh()).default_status == dg.DefaultScheduleStatus.STOPPED
