"""The named jobs, and the schedule that launches the audit."""

import dagster as dg

from dagster_project.assets.keys import WAREHOUSE
from dagster_project.study.schema import Refresh

DATA_GROUPS = ("ingest", "staging", "intermediate", "marts")

refresh_data = dg.define_asset_job(
    "refresh_data",
    dg.AssetSelection.groups(*DATA_GROUPS) | dg.AssetSelection.assets(WAREHOUSE),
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
JOBS = (refresh_data, run_audit, run_paper)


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
