"""The named jobs, and the sensor and schedule that launch the audit."""

import dagster as dg

from dagster_project.alerts import alert_failure
from dagster_project.assets.publish import WAREHOUSE
from dagster_project.core.errors import InputError, ServiceError
from dagster_project.sources.gathering import source_stamp
from dagster_project.study.loading import Choices, choose_study
from dagster_project.study.schema import Refresh
from dagster_project.warehouse.workspace import Workspace
from dagster_project.workbench import Workbench

_UNREACHABLE = " (unreachable)"

DATA = dg.AssetSelection.groups("ingest", "staging", "intermediate", "marts")

refresh_data = dg.define_asset_job(
    "refresh_data",
    DATA | dg.AssetSelection.assets(WAREHOUSE),
    description="From the sources to the neighborhood marts, published. Loads no model.",
)
run_audit = dg.define_asset_job(
    "run_audit",
    description="Refresh the data, ask the models, analyze, and publish the warehouse and the report.",
)
run_paper = dg.define_asset_job(
    "run_paper",
    description="The whole paper: the portals, its seven models and every probe. Three of the models cost money.",
    config={"resources": {"workbench": {"config": {"study": "paper"}}}},
)


def refresh_schedule(refresh: Refresh) -> dg.ScheduleDefinition:
    return dg.ScheduleDefinition(
        name="regular_refresh",
        description="Run the audit at the times of the study's `refresh.cron`.",
        job=run_audit,
        cron_schedule=refresh.cron,
        execution_timezone=refresh.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING
        if refresh.enabled
        else dg.DefaultScheduleStatus.STOPPED,
    )


def change_sensor(workspace: Workspace, refresh: Refresh) -> dg.SensorDefinition:
    @dg.sensor(
        job=run_audit,
        minimum_interval_seconds=60 * refresh.sensor_minutes,
        default_status=dg.DefaultSensorStatus.RUNNING if refresh.enabled else dg.DefaultSensorStatus.STOPPED,
    )
    def source_changed(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Run the audit when a feed or a source folder has changed."""
        try:
            stamp = source_stamp(Workbench(workspace, choose_study(workspace, Choices())))
        except (InputError, ServiceError) as error:
            # One alert for an outage, not one for each tick of it.
            if not (context.cursor or "").endswith(_UNREACHABLE):
                alert_failure(workspace, str(error))
                context.update_cursor(f"{context.cursor or ''}{_UNREACHABLE}")
            raise
        known = (context.cursor or "").removesuffix(_UNREACHABLE)
        context.update_cursor(stamp)
        return dg.SkipReason("No source has changed.") if stamp == known else dg.RunRequest()

    return source_changed
