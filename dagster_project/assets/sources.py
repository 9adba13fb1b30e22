"""The observed sources: the study and the source folders. Dagster flags what reads one whose version has changed."""

from collections.abc import Iterator, Mapping

import dagster as dg
from filelock import Timeout

from dagster_project.assets.keys import ANALYSIS, CITIES, FOLDERS, MODELS, OBSERVED
from dagster_project.assets.run import Run
from dagster_project.core.errors import InputError
from dagster_project.study.loading import choose_study
from dagster_project.warehouse.workspace import Workspace

VERSION_TAG = "dagster/data_version"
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
        with workspace.exclusive_run(context.log.info):
            versions = _present_versions(workspace)
            for key in context.selected_asset_keys:
                yield dg.ObserveResult(key, data_version=dg.DataVersion(versions[key.to_user_string()]))

    return observe_sources


def observing_sensor(workspace: Workspace) -> dg.SensorDefinition:
    @dg.sensor(minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
    def mark_stale(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        """Observe the study and the source folders, so that what reads a changed one shows as unsynced."""
        versions = _present_versions(workspace)
        if not _changed(context.instance, versions):
            return dg.SkipReason("Nothing has changed.")
        try:
            # A run works from what it saw at its start. Dagster would credit its steps with a later observation.
            with workspace.lock("run").acquire(timeout=0):
                changed = report_observations(context.instance, versions)
        except Timeout:
            return dg.SkipReason("A run is going on. The change is observed once it has ended.")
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


def _changed(instance: dg.DagsterInstance, versions: Mapping[str, str]) -> list[str]:
    def last_version(asset: str) -> str | None:
        records = instance.fetch_observations(dg.AssetKey.from_user_string(asset), limit=1).records
        observation = records[0].asset_observation if records else None
        return observation.tags.get(VERSION_TAG) if observation else None

    return [asset for asset, version in versions.items() if version != last_version(asset)]


def _present_versions(workspace: Workspace) -> dict[str, str]:
    try:
        return Run(workspace, choose_study(workspace.study_file)).observed
    except InputError:
        # Nothing is in sync with a study or a folder that cannot be read. A run says what is wrong with it.
        return dict.fromkeys(OBSERVED, "unreadable")
