"""The steps, put together as one graph."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import dagster as dg

from dagster_project.assets.dbt import dbt_stages
from dagster_project.assets.ingest import ingest_assets
from dagster_project.assets.jobs import DATA_GROUPS, JOBS, refresh_data
from dagster_project.assets.keys import OBSERVED, WAREHOUSE
from dagster_project.assets.publish import publish_asset
from dagster_project.assets.ratings import ratings_assets
from dagster_project.assets.report import page_asset
from dagster_project.assets.results import results_assets
from dagster_project.assets.run import Run, today
from dagster_project.assets.selection import Lineage
from dagster_project.assets.sources import source_assets
from dagster_project.assets.steps import sound_alarm
from dagster_project.warehouse.dbt import load_manifest
from dagster_project.warehouse.workspace import Workspace

warnings.simplefilter("ignore", dg.BetaWarning)
warnings.simplefilter("ignore", dg.PreviewWarning)


@dataclass(frozen=True)
class Graph:
    sources: dg.AssetsDefinition
    steps: Sequence[dg.AssetsDefinition]

    @cached_property
    def specs(self) -> dict[str, dg.AssetSpec]:
        """Of the assets that a step makes."""
        return {spec.key.to_user_string(): spec for step in self.steps for spec in step.specs}

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(
            {
                asset: {dep.asset_key.to_user_string() for dep in spec.deps} - set(OBSERVED)
                for asset, spec in self.specs.items()
            }
        )

    def assets_of(self, job: str) -> set[str]:
        if job != refresh_data.name:
            return set(self.specs)
        return {WAREHOUSE, *(asset for asset, spec in self.specs.items() if spec.group_name in DATA_GROUPS)}

    def definitions(self, workbench: Run | dg.ResourceDefinition) -> dg.Definitions:
        return dg.Definitions(
            assets=[self.sources, *self.steps],
            jobs=JOBS,
            resources={"workbench": workbench},
            executor=dg.in_process_executor,
        )

    def execute(
        self,
        job: str,
        run: Run,
        assets: Collection[str],
        instance: dg.DagsterInstance,
        tags: Mapping[str, str],
        *,
        verbose: bool = False,
    ) -> None:
        """Make these assets in a Dagster run of their own, in this process. The caller holds the run lock."""
        self.definitions(run).resolve_job_def(job).execute_in_process(
            {"loggers": {"console": {"config": {"log_level": "INFO" if verbose else "CRITICAL"}}}},
            instance,
            asset_selection=[dg.AssetKey.from_user_string(asset) for asset in assets],
            tags=tags,
        )


def build_graph(workspace: Workspace) -> Graph:
    steps = [*ingest_assets, *dbt_stages(load_manifest(workspace, today())), *ratings_assets, *results_assets]
    steps += [publish_asset([spec for step in steps for spec in step.specs]), page_asset()]
    return Graph(source_assets(workspace), [step.with_hooks({sound_alarm}) for step in steps])
