"""Watch the sources and the study: launch the audit when a source changes, and show the UI what is stale."""

import json
from datetime import UTC, datetime, timedelta

import dagster as dg

from dagster_project.assets.jobs import run_audit
from dagster_project.assets.run import SOURCE_FILES, Run
from dagster_project.core.errors import InputError, ServiceError
from dagster_project.core.hashing import digest
from dagster_project.sources.folders import folder_stamp
from dagster_project.study.loading import choose_study, is_mirrored
from dagster_project.study.schema import Refresh
from dagster_project.warehouse.alerts import alert_failure
from dagster_project.warehouse.workspace import Workspace

STAMP_TAG = "placebias/source_stamp"
VERSION_TAG = "dagster/data_version"
LONGEST_BACK_OFF = timedelta(days=1)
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
            stamp = _source_stamp(Run(workspace, choose_study(workspace.study_file)))
        except (InputError, ServiceError) as error:
            # One alert for an outage, not one for each tick of it.
            if context.cursor != audited + _UNREACHABLE:
                alert_failure(workspace, str(error))
                context.update_cursor(audited + _UNREACHABLE)
            raise
        attempts = context.instance.get_run_records(dg.RunsFilter(tags={STAMP_TAG: stamp}))
        is_done = stamp == audited or any(attempt.dagster_run.is_success for attempt in attempts)
        context.update_cursor(stamp if is_done else audited)
        if is_done:
            return dg.SkipReason("No source has changed.")
        if attempts and not attempts[0].dagster_run.is_finished:
            return dg.SkipReason("The run for this change has not ended.")
        if attempts:
            pause = min(
                timedelta(minutes=refresh.sensor_minutes * 2 ** min(len(attempts) - 1, 11)), LONGEST_BACK_OFF
            )
            if (due := attempts[0].update_timestamp + pause) > now():
                return dg.SkipReason(
                    f"The run for this change failed. It is tried again after {due:%Y-%m-%d %H:%M} UTC."
                )
        return dg.RunRequest(tags={STAMP_TAG: stamp})

    return source_changed


def staleness_sensor(workspace: Workspace) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
    def mark_stale(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Report a changed study or source folder, so that what rests on it shows as unsynced. Launches nothing."""
        try:
            run = Run(workspace, choose_study(workspace.study_file))
            versions = run.study_versions | {SOURCE_FILES: run.sources_version()}
        except InputError as error:
            return dg.SensorResult(skip_reason=str(error))
        seen, events = json.loads(context.cursor or "{}"), []
        for asset, version in versions.items():
            last = context.instance.get_latest_materialization_event(dg.AssetKey.from_user_string(asset))
            made = last and last.asset_materialization
            if made and version not in (seen.get(asset), (made.tags or {}).get(VERSION_TAG)):
                tags = {VERSION_TAG: version, f"{VERSION_TAG}_is_user_provided": "true"}
                events.append(
                    dg.AssetMaterialization(made.asset_key, "Changed since the last run.", tags=tags)
                )
        return dg.SensorResult(asset_events=events, cursor=json.dumps(versions))

    return mark_stale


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
