"""What all steps share: make the selected assets that are stale, and tell Dagster of each."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg

from dagster_project.assets.interrupts import interruptible
from dagster_project.assets.keys import ATTEMPT
from dagster_project.assets.launchpad import for_the_ui
from dagster_project.assets.run import Run
from dagster_project.assets.selection import ALWAYS_MADE
from dagster_project.core.errors import InputError, explain
from dagster_project.core.sql import identifier
from dagster_project.sources.raw import RawAsset
from dagster_project.warehouse.alerts import alert_failure
from dagster_project.warehouse.data_versions import Materialization
from dagster_project.warehouse.database import Connection, private_database, summarize

READS = "reads"
"""The metadata that lists what an asset's version rests on: its parents, and any input that is no asset."""
PREVIEW_ROWS = 5
PREVIEW_CELL_WIDTH = 60

Workbench = dg.ResourceParam[Run]
Results = Iterator[dg.MaterializeResult | dg.AssetCheckResult]


def asset_of(table: str) -> str:
    """The asset of the table `schema.table` is `schema/table`."""
    return table.replace(".", "/")


def table_of(asset: str) -> str:
    return asset.replace("/", ".")


def spec(
    asset: str, reads: Iterable[str], group: str, description: str, *kinds: str, **metadata: Any
) -> dg.AssetSpec:
    reads = list(dict.fromkeys(reads))
    return dg.AssetSpec(
        asset.split("/"),
        deps=[dg.AssetKey.from_user_string(read) for read in reads if read != ATTEMPT],
        description=description,
        group_name=group,
        kinds=set(kinds),
        metadata={READS: reads, **metadata},
        skippable=True,
    )


@contextmanager
def explained() -> Iterator[None]:
    """The UI shows a `Failure`'s message first, and any other error under a stack of Dagster's own."""
    try:
        with interruptible():
            yield
    except dg.Failure:
        raise
    except Exception as error:
        raise dg.Failure(for_the_ui(explain(error)[1]), allow_retries=False) from error


@dg.failure_hook(required_resource_keys={"workbench"})
def sound_alarm(context: dg.HookContext) -> None:
    """Send one alert for the run."""
    run, error = context.resources.workbench, context.op_exception or RuntimeError("The step was stopped.")
    if isinstance(error, dg.DagsterExecutionInterruptedError) or run.has_alerted:
        return
    run.has_alerted = True
    cause = error.__cause__ if isinstance(error, dg.Failure) else error
    for warning in alert_failure(run.workspace, explain(cause)[1] if cause else str(error)):
        run.on_warning(warning)


def require_current(run: Run, assets: Iterable[str], refusal: str) -> None:
    if stale := run.versions.stale(assets):
        raise InputError(
            f"{refusal}, because these are older than what they rest on: {', '.join(sorted(stale))}. "
            "Run `placebias run`."
        )


def materialize(
    context: dg.AssetExecutionContext,
    run: Run,
    make: Callable[[Sequence[str]], Mapping[str, Materialization]],
    *,
    show: Callable[[Run, Sequence[str]], Mapping[str, Mapping[str, Any]]] = lambda _run, _assets: {},
) -> Iterator[dg.MaterializeResult]:
    """`make` is given the assets that are due. `show` gives further metadata, which is not kept with the version."""
    specs = {
        key.to_user_string(): context.assets_def.specs_by_key[key] for key in context.selected_asset_keys
    }
    reads = {asset: one.metadata[READS] for asset, one in specs.items()}
    selected = [asset for asset in TopologicalSorter(reads).static_order() if asset in reads]
    parents = {dep.asset_key.to_user_string() for one in specs.values() for dep in one.deps}
    forced = ALWAYS_MADE.intersection(run.requested) - run.versions.remade
    # While one connection is open, the step's others cost nothing.
    with explained(), private_database(run.workspace):
        require_current(run, parents.difference(selected), "Nothing was made")
        stale = run.versions.stale(selected)
        if due := [asset for asset in selected if asset in stale or asset in forced]:
            run.versions.forget(due)
            made = make(due)
            run.versions.record({asset: made[asset] for asset in due}, reads)
        further = show(run, selected)
    for asset in selected:
        result = run.versions.made(asset)
        warnings = result.metadata.get("warnings", [])
        for warning in warnings:
            run.on_warning(warning)
        shown = {**further.get(asset, {}), "was_current": asset not in run.versions.remade, **result.metadata}
        shown["warnings"] = [for_the_ui(warning) for warning in warnings]
        shown["problems"] = {model: for_the_ui(text) for model, text in shown.get("problems", {}).items()}
        yield dg.MaterializeResult(
            asset_key=dg.AssetKey.from_user_string(asset),
            metadata={name: value for name, value in shown.items() if value not in (None, [], {})},
            data_version=dg.DataVersion(result.version or ""),
        )


def single(asset: dg.AssetSpec) -> Callable[[Callable[[Run], Materialization]], dg.AssetsDefinition]:
    """A step that makes one asset."""

    def define(make: Callable[[Run], Materialization]) -> dg.AssetsDefinition:
        @dg.multi_asset(name=asset.key.to_python_identifier(), specs=[asset])
        def step(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
            yield from materialize(context, workbench, lambda due: {due[0]: make(workbench)})

        return step

    return define


def of_raw(raw: RawAsset, **metadata: Any) -> dict[str, Any]:
    return {"dagster/row_count": raw.rows, "warnings": raw.warnings, **metadata}


def of_table(connection: Connection, asset: str, **metadata: Any) -> Materialization:
    rows, content_hash = summarize(connection, identifier(*asset.split("/")))
    return Materialization(content_hash, {"dagster/row_count": rows, **metadata})


def table_previews(run: Run, assets: Sequence[str]) -> dict[str, dict[str, dg.TableMetadataValue]]:
    """Of the tables that are published. Others can be views over every incident."""
    previews = {}
    with private_database(run.workspace) as connection:
        for asset in filter(is_published, assets):
            cells = f"left(coalesce(columns(*)::varchar, ''), {PREVIEW_CELL_WIDTH})"
            head = connection.sql(f"select {cells} from {identifier(*asset.split('/'))} limit {PREVIEW_ROWS}")
            if records := [
                dg.TableRecord(dict(zip(head.columns, row, strict=True))) for row in head.fetchall()
            ]:
                previews[asset] = {"preview": dg.MetadataValue.table(records)}
    return previews


def is_published(asset: str) -> bool:
    return asset.startswith(("marts/", "results/"))
