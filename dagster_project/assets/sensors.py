"""Launch the audit when a feed or a source folder changes."""

from datetime import UTC, datetime, timedelta
from itertools import takewhile

import dagster as dg

from dagster_project.assets.currency import have_sources_changed
from dagster_project.assets.jobs import run_audit
from dagster_project.assets.run import Run
from dagster_project.core.errors import InputError, ServiceError
from dagster_project.core.hashing import digest
from dagster_project.sources.folders import folder_stamp
from dagster_project.study.loading import choose_study, is_mirrored
from dagster_project.study.schema import Refresh
from dagster_project.warehouse.alerts import alert_failure
from dagster_project.warehouse.workspace import Workspace

STAMP_TAG = "placebias/source_stamp"
SENSOR_TAG = {"placebias/launched_by": "source_changed"}
LONGEST_BACK_OFF = timedelta(days=1)
_MOST_DOUBLINGS = 11
_UNREACHABLE = " (unreachable)"


def change_sensor(workspace: Workspace, refresh: Refresh) -> dg.SensorDefinition:
    @dg.sensor(
        job=run_audit,
        minimum_interval_seconds=60 * refresh.sensor_minutes,
        default_status=dg.DefaultSensorStatus.RUNNING if refresh.enabled else dg.DefaultSensorStatus.STOPPED,
    )
    def source_changed(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Run the audit when a feed or a source folder has changed, and again, ever later, until it succeeds."""
        audited = (context.cursor or "").removesuffix(_UNREACHABLE)
        try:
            run = Run(workspace, choose_study(workspace.study_file))
            stamp = _source_stamp(run)
        except (InputError, ServiceError) as error:
            # One alert for an outage, not one for each tick of it.
            if context.cursor != audited + _UNREACHABLE:
                alert_failure(workspace, str(error))
                context.update_cursor(audited + _UNREACHABLE)
            raise
        # Only the latest runs count: the files may have been in this state before, and in another since.
        latest = context.instance.get_run_records(dg.RunsFilter(tags=SENSOR_TAG), limit=_MOST_DOUBLINGS + 1)
        attempts = list(takewhile(lambda record: record.dagster_run.tags.get(STAMP_TAG) == stamp, latest))
        is_done = attempts[0].dagster_run.is_success if attempts else stamp == audited
        if is_done and not have_sources_changed(workspace, run.folders):
            context.update_cursor(stamp)
            return dg.SkipReason("No source has changed.")
        context.update_cursor("")
        if latest and not latest[0].dagster_run.is_finished:
            return dg.SkipReason("The run for the last change has not ended.")
        if failures := list(takewhile(lambda record: not record.dagster_run.is_success, attempts)):
            pause = min(
                timedelta(minutes=refresh.sensor_minutes * 2 ** (len(failures) - 1)), LONGEST_BACK_OFF
            )
            if (due := failures[0].update_timestamp + pause) > now():
                return dg.SkipReason(
                    f"The run for this change failed. It is tried again after {due:%Y-%m-%d %H:%M} UTC."
                )
        return dg.RunRequest(tags={STAMP_TAG: stamp, **SENSOR_TAG})

    return source_changed


def now() -> datetime:
    return datetime.now(UTC)


def _source_stamp(run: Run) -> str:
    """Changes when a feed or a file does. It fetches no rows and reads no file."""
    from dagster_project.sources.portals import feed_stamp

    return digest(
        *(
            feed_stamp(city, run.study.services)
            if is_mirrored(run.study, city)
            else folder_stamp(city, folder)
            for city, folder in run.folders
        )
    )
