"""The one asset graph. The UI, the daemon and the command line all run this."""

import gc
import os
import warnings
from collections.abc import Sequence
from functools import cache

import dagster as dg

from dagster_project.assets.dbt import dbt_stages
from dagster_project.assets.ingest import ingest_assets
from dagster_project.assets.jobs import refresh_data, refresh_schedule, run_audit, run_paper
from dagster_project.assets.publish import publish_asset
from dagster_project.assets.ratings import ratings_assets
from dagster_project.assets.report import report_assets
from dagster_project.assets.resources import sound_alarm, workbench_resource
from dagster_project.assets.results import results_assets
from dagster_project.assets.run import ANALYSIS, CITIES, MODELS, SOURCE_FILES, Run, today
from dagster_project.assets.sensors import change_sensor, staleness_sensor
from dagster_project.study.loading import choose_study
from dagster_project.study.schema import Refresh
from dagster_project.warehouse.dbt import load_manifest
from dagster_project.warehouse.workspace import Workspace

ORIGINS = frozenset(map(dg.AssetKey.from_user_string, (CITIES, MODELS, ANALYSIS, SOURCE_FILES)))

warnings.simplefilter("ignore", dg.BetaWarning)
warnings.simplefilter("ignore", dg.PreviewWarning)


def build_definitions(workspace: Workspace, refresh: Refresh, run: Run | None = None) -> dg.Definitions:
    """The command line brings its own `run`. Any other run is made from the launch form."""
    manifest = load_manifest(workspace, today())
    steps = [*ingest_assets, *dbt_stages(manifest), *ratings_assets, *results_assets, *report_assets]
    steps.append(publish_asset([spec for step in steps for spec in step.specs]))
    return dg.Definitions(
        assets=[step.with_hooks({sound_alarm}) for step in _tied_to_origins(steps)],
        jobs=[refresh_data, run_audit, run_paper],
        schedules=[refresh_schedule(refresh)],
        sensors=[change_sensor(workspace, refresh), staleness_sensor(workspace)],
        resources={"workbench": run or workbench_resource(workspace)},
        executor=dg.in_process_executor,
    )


def _tied_to_origins(steps: Sequence[dg.AssetsDefinition]) -> list[dg.AssetsDefinition]:
    """Dagster marks only the children of a changed asset as stale, so each is made a child of its origins."""
    parents = {spec.key: {dep.asset_key for dep in spec.deps} for step in steps for spec in step.specs}

    @cache
    def origins(key: dg.AssetKey) -> frozenset[dg.AssetKey]:
        return (ORIGINS & parents[key]).union(*map(origins, parents[key]))

    def tied(spec: dg.AssetSpec) -> dg.AssetSpec:
        return spec.merge_attributes(deps=sorted(origins(spec.key) - parents[spec.key]))

    return [step.map_asset_specs(tied) for step in steps]


@dg.definitions
def defs() -> dg.Definitions:
    """For the workspace that PLACEBIAS_WORKSPACE names, else ./workspace."""
    gc.set_threshold(200_000)  # as the command line does, for the same reason
    workspace = Workspace.at(os.environ.get("PLACEBIAS_WORKSPACE", "workspace"))
    return build_definitions(workspace, choose_study(workspace.study_file).refresh)
