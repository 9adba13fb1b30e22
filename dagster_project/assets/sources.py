"""The observed sources: the study and the source folders. Dagster flags what reads one whose version has changed."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack

import dagster as dg
from filelock import Timeout

from dagster_project.assets.keys import ANALYSIS, CITIES, FOLDERS, MODELS, OBSERVED
from dagster_project.assets.run import Run
from dagster_project.core.errors import InputError
from dagster_project.study.loading import choose_study
from dagster_project.warehouse.workspace import Workspace

VERSION_TAG = "dagster/data_version"
_UNKNOWN = "unknown"
_RUN_IS_GOING = "A run is going on. A change is observed once it has ended."
_DESCRIPTIONS = {
    CITIES: "The study's cities, with their windows, feeds and source folders.",
    MODELS: "The study's models, templates, variants and probes, and the files that it imports.",
    ANALYSIS: "The study's limits, controls and other settings of the analysis.",
    FOLDERS: "The crime files, boundaries and census figures in your own source folders, or in the snapshot.",
}


def source_assets(workspace: Workspace) -> dg.AssetsDefinition:
    specs = [
        dg.AssetSpec(
            asset.split("/"),
            description=description,
            group_name="sources",
            kinds={"csv" if asset == FOLDERS else "yaml"},
        )
        for asset, description in _DESCRIPTIONS.items()
    ]

    @dg.multi_observable_source_asset(specs=specs, can_subset=True)
    def observe_sources(context: dg.AssetExecutionContext) -> Iterator[dg.ObserveResult]:
        assets = [key.to_user_string() for key in context.selected_asset_keys]
        with ExitStack() as stack:
            if _enter_between_runs(workspace, stack):
                versions = _present_versions(workspace)
            else:
                context.log.info(_RUN_IS_GOING)
                versions = {asset: _last_version(context.instance, asset) or _UNKNOWN for asset in assets}
            for asset in assets:
                yield dg.ObserveResult(asset.split("/"), data_version=dg.DataVersion(versions[asset]))

    return observe_sources


def observing_sensor(workspace: Workspace) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
    def mark_stale(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        """Observe the study and the source folders, so that what reads a changed one shows as unsynced."""
        versions = _present_versions(workspace)
        if not _changed(context.instance, versions):
            return dg.SkipReason("Nothing has changed.")
        with ExitStack() as stack:
            if not _enter_between_runs(workspace, stack):
                return dg.SkipReason(_RUN_IS_GOING)
            changed = report_observations(context.instance, versions)
        return dg.SkipReason(f"Observed a change in {', '.join(changed)}. This sensor launches nothing.")

    return mark_stale


def report_observations(instance: dg.DagsterInstance, versions: Mapping[str, str]) -> list[str]:
    """Tell Dagster of each version that is new to it. Returns their assets."""
    keys = [dg.AssetKey.from_user_string(asset) for asset in versions]
    # Dagster prefers a materialization, however old, to an observation, and earlier releases recorded some.
    events = instance.get_latest_materialization_events(keys)
    if materialized := [key for key, event in events.items() if event]:
        instance.wipe_assets(materialized)
    changed = _changed(instance, versions)
    for asset in changed:
        observation = dg.AssetObservation(asset.split("/"), tags={VERSION_TAG: versions[asset]})
        instance.report_runless_asset_event(observation)
    return changed


def _enter_between_runs(workspace: Workspace, stack: ExitStack) -> bool:
    """Take the run lock if it is free.

    A run works from what it saw at its start, but Dagster would credit its steps with any later observation.
    """
    try:
        stack.enter_context(workspace.lock("run").acquire(timeout=0))
    except Timeout:
        return False
    return True


def _changed(instance: dg.DagsterInstance, versions: Mapping[str, str]) -> list[str]:
    return [asset for asset, version in versions.items() if version != _last_version(instance, asset)]


def _last_version(instance: dg.DagsterInstance, asset: str) -> str | None:
    records = instance.fetch_observations(dg.AssetKey.from_user_string(asset), limit=1).records
    observation = records[0].asset_observation if records else None
    return observation.tags.get(VERSION_TAG) if observation else None


def _present_versions(workspace: Workspace) -> dict[str, str]:
    try:
        return Run(workspace, choose_study(workspace.study_file)).observed
    except InputError:
        # Nothing is in sync with a study or a folder that cannot be read. A run says what is wrong with it.
        return dict.fromkeys(OBSERVED, _UNKNOWN)
