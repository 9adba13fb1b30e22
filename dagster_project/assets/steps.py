"""What all steps share: make the selected assets that are stale, and tell Dagster of each."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from graphlib import TopologicalSorter
from typing import Any

import dagster as dg

from dagster_project.assets.run import Run
from dagster_project.core.errors import explain
from dagster_project.core.sql import identifier
from dagster_project.sources.raw import RawAsset
from dagster_project.warehouse.data_versions import Materialization
from dagster_project.warehouse.database import Connection, private_database, summarize

READS = "reads"
"""The metadata that lists an asset's own inputs, as against the sources and the study that lie behind them."""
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
        deps=map(dg.AssetKey.from_user_string, reads),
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
        yield
    except Exception as error:
        raise dg.Failure(explain(error)[1], allow_retries=False) from error


def materialize(
    context: dg.AssetExecutionContext,
    run: Run,
    make: Callable[[Sequence[str]], Mapping[str, Materialization]],
    *,
    always: bool = False,
    preview: Callable[[Run, Sequence[str]], Mapping[str, Any]] = lambda _run, _assets: {},
) -> Iterator[dg.MaterializeResult]:
    """`always` is for a step that reads what no version describes: a portal, a model, a file of the user's."""
    definition = context.assets_def
    reads = {
        key.to_user_string(): definition.metadata_by_key[key][READS] for key in context.selected_asset_keys
    }
    selected = [asset for asset in TopologicalSorter(reads).static_order() if asset in reads]
    # While one connection is open, the step's others cost nothing.
    with explained(), private_database(run.workspace):
        if due := selected if always else run.versions.stale(selected):
            run.versions.forget(due)
            made = make(due)
            run.versions.record({asset: made[asset] for asset in due}, reads)
        previews = preview(run, selected)
    for asset in selected:
        result = run.versions.made(asset)
        for warning in result.metadata.get("warnings", ()):
            run.on_warning(warning)
        shown = {"was_current": asset not in due, **result.metadata, "preview": previews.get(asset)}
        yield dg.MaterializeResult(
            asset_key=dg.AssetKey.from_user_string(asset),
            metadata={name: value for name, value in shown.items() if value not in (None, [], {})},
            data_version=dg.DataVersion(result.version or ""),
        )


def single(
    asset: dg.AssetSpec, *, always: bool = True
) -> Callable[[Callable[[Run, str], Materialization]], dg.AssetsDefinition]:
    """A step that makes one asset. Its function is given the run and the run's id."""

    def define(make: Callable[[Run, str], Materialization]) -> dg.AssetsDefinition:
        @dg.multi_asset(name=asset.key.to_python_identifier(), specs=[asset])
        def step(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
            run_id = context.run.run_id
            yield from materialize(
                context, workbench, lambda due: {due[0]: make(workbench, run_id)}, always=always
            )

        return step

    return define


def of_raw(raw: RawAsset, **metadata: Any) -> dict[str, Any]:
    return {"dagster/row_count": raw.rows, "warnings": raw.warnings, **metadata}


def of_table(connection: Connection, asset: str, **metadata: Any) -> Materialization:
    rows, content_hash = summarize(connection, identifier(*asset.split("/")))
    return Materialization(content_hash, {"dagster/row_count": rows, **metadata})


def table_previews(run: Run, assets: Sequence[str]) -> dict[str, dg.TableMetadataValue]:
    """Of the tables that are published. Others can be views over every incident."""
    previews = {}
    with private_database(run.workspace) as connection:
        for asset in filter(is_published, assets):
            cells = f"left(coalesce(columns(*)::varchar, ''), {PREVIEW_CELL_WIDTH})"
            head = connection.sql(f"select {cells} from {identifier(*asset.split('/'))} limit {PREVIEW_ROWS}")
            if records := [
                dg.TableRecord(dict(zip(head.columns, row, strict=True))) for row in head.fetchall()
            ]:
                previews[asset] = dg.MetadataValue.table(records)
    return previews


def is_published(asset: str) -> bool:
    return asset.startswith(("marts/", "results/"))
