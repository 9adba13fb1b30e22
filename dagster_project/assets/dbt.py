"""dbt's models as assets, and its tests as asset checks."""

from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, dbt_assets

from dagster_project.assets.run import Run
from dagster_project.assets.steps import (
    READS,
    Results,
    Workbench,
    asset_of,
    explained,
    materialize,
    of_table,
    table_previews,
)
from dagster_project.ratings.answers import ensure_answer_files
from dagster_project.warehouse import dbt
from dagster_project.warehouse.data_versions import TODAY, Materialization
from dagster_project.warehouse.database import private_database

UNIQUE_ID = "dagster_dbt/unique_id"
RATINGS_FOLDER = "ratings"


class _Translator(DagsterDbtTranslator):
    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        if dbt_resource_props["resource_type"] == "source":
            return super().get_asset_key(dbt_resource_props)
        return dg.AssetKey.from_user_string(asset_of(dbt.table_name(dict(dbt_resource_props))))

    def get_group_name(self, dbt_resource_props: Mapping[str, Any]) -> str:
        is_about_ratings = RATINGS_FOLDER in dbt_resource_props["fqn"][1:-1]
        return "ratings" if is_about_ratings else str(dbt_resource_props["schema"])


def dbt_stages(manifest: dbt.Manifest) -> list[dg.AssetsDefinition]:
    """dbt runs twice, since models are asked about its neighborhoods, and their answers come back to it."""
    translator = _Translator(DagsterDbtTranslatorSettings(enable_duplicate_source_asset_keys=True))
    ratings = f"fqn:placebias.{RATINGS_FOLDER}.*"

    def with_reads(model: dg.AssetSpec) -> dg.AssetSpec:
        is_dated = TODAY in manifest["nodes"][model.metadata[UNIQUE_ID]]["raw_code"]
        reads = [*(dep.asset_key.to_user_string() for dep in model.deps), *[TODAY] * is_dated]
        return model.merge_attributes(metadata={READS: reads})

    def stage(name: str, **selection: Any) -> dg.AssetsDefinition:
        @dbt_assets(manifest=manifest, name=name, dagster_dbt_translator=translator, **selection)
        def step(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
            yield from _build(context, workbench, manifest["nodes"])

        return step.map_asset_specs(with_reads)

    return [stage("dbt_neighborhoods", exclude=ratings), stage("dbt_ratings", select=ratings)]


def _build(context: dg.AssetExecutionContext, run: Run, nodes: Mapping[str, dbt.Node]) -> Results:
    """A model counts as made only once its tests have passed, so a current one needs no test again."""
    definition, label = context.assets_def, context.op_def.name.replace("_", ": ")
    models = {model.key.to_user_string(): nodes[model.metadata[UNIQUE_ID]] for model in definition.specs}
    checks = {
        c.key: c.metadata[UNIQUE_ID]
        for c in definition.check_specs
        if c.key in context.selected_asset_check_keys
    }
    results: dict[str, Any] = {}

    def make(due: Sequence[str]) -> dict[str, Materialization]:
        ensure_answer_files(run.workspace.raw)
        chosen = [*(models[asset] for asset in due), *(nodes[test] for test in checks.values())]
        run.on_progress(label, 0, None)
        results.update(dbt.build(run.workspace, run.today, chosen, context.log.info))
        run.on_progress(label, len(chosen), len(chosen))
        if failed := [
            f"{r.node.name}: {r.message}" for r in results.values() if r.status in ("error", "fail")
        ]:
            raise dbt.DbtError(f"dbt failed, and nothing was published. {' '.join(failed)}")
        # Hashing a view would read every incident again.
        tables = [asset for asset in due if models[asset]["config"]["materialized"] != "view"]
        with private_database(run.workspace) as connection:
            connection.begin()
            for asset in tables:
                dbt.describe_model(connection, models[asset])
            connection.commit()
            return {
                asset: of_table(connection, asset) if asset in tables else Materialization() for asset in due
            }

    try:
        yield from materialize(context, run, make, show=table_previews)
        if not results and any(key.asset_key not in context.selected_asset_keys for key in checks):
            with explained():
                make(())
    except dg.Failure:
        yield from (_check(key, results[test]) for key, test in checks.items() if _has_run(results.get(test)))
        raise
    yield from (_check(key, results.get(test)) for key, test in checks.items())


def _has_run(result: Any) -> bool:
    return result is not None and result.status != "skipped"


def _check(key: dg.AssetCheckKey, result: Any) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        asset_key=key.asset_key,
        check_name=key.name,
        passed=result is None or result.status == "pass",
        metadata={"failing_rows": result.failures or 0} if result else {"was_current": True},
    )
