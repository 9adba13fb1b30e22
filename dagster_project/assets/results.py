"""The `results` tables: one asset for each."""

from collections.abc import Iterable, Mapping, Sequence

import dagster as dg

from dagster_project.assets import keys
from dagster_project.assets.keys import ANALYSIS, CITIES, ELICITED, MODELS
from dagster_project.assets.run import Run
from dagster_project.assets.steps import (
    Results,
    Workbench,
    asset_of,
    materialize,
    of_table,
    spec,
    table_of,
    table_previews,
)
from dagster_project.warehouse.data_versions import Materialization
from dagster_project.warehouse.database import private_database, repeated_keys
from dagster_project.warehouse.history import (
    FIGURES,
    HISTORY_TABLES,
    RUNS,
    history_schema,
    record_run,
    write_history,
)
from dagster_project.warehouse.results import marts_read_by, write_results
from stats.catalog import TABLES, Table
from stats.registry import ANALYSES, Analysis

WAY_TO_THE_CRIME_FILES = (
    "results/findings",
    "results/verdict_tests",
    "marts/neighborhoods",
    "intermediate/int_incidents__tallied",
    "intermediate/int_incidents__grouped",
    "staging/stg_crimes__incidents",
    "raw/crimes",
    "raw/source_files",
)
"""From the decision, parent by parent. Its description links to each, as a guide through the lineage."""
_RESULTS = {f"results/{analysis.name}": TABLES[analysis.name] for analysis in ANALYSES}
_RUNS = {keys.RUNS: RUNS}
_HISTORY_OF = {f"results/{name}": table for table, name in HISTORY_TABLES.items()}
_HISTORY = {asset: history_schema(table) for asset, table in _HISTORY_OF.items()}


def _table_spec(asset: str, schema: Table, reads: Iterable[str], group: str) -> dg.AssetSpec:
    columns = [
        dg.TableColumn(name, column.type, column.description) for name, column in schema.columns.items()
    ]
    metadata = {"dagster/column_schema": dg.TableSchema(columns), "dagster/table_name": table_of(asset)}
    return spec(asset, reads, group, schema.description, "python", "duckdb", **metadata)


def _key_check_specs(tables: Mapping[str, Table]) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(
            "unique_key",
            asset=asset.split("/"),
            description=f"One row per {', '.join(table.key)}.",
            blocking=True,
        )
        for asset, table in tables.items()
    ]


def _analysis_spec(analysis: Analysis) -> dg.AssetSpec:
    reads = [f"marts/{name}" for name in marts_read_by(analysis)]
    reads += [f"results/{name}" for name in analysis.results]
    if "settings" in analysis.uses:
        reads.append(ANALYSIS)
    table = _table_spec(f"results/{analysis.name}", TABLES[analysis.name], reads, "statistics")
    if analysis.name != "decisions":
        return table
    links = [
        f"[{asset}](/assets/{asset}?view=lineage&lineageScope=upstream)" for asset in WAY_TO_THE_CRIME_FILES
    ]
    way = f"Back to the crime files: it reads {', which reads '.join(links)}."
    return table.replace_attributes(description=f"{table.description}\n\n{way}")


@dg.multi_asset(
    specs=[_analysis_spec(analysis) for analysis in ANALYSES],
    check_specs=_key_check_specs(_RESULTS),
    can_subset=True,
)
def statistics(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
    def make(due: Sequence[str]) -> dict[str, Materialization]:
        names = [asset.removeprefix("results/") for asset in due]
        with private_database(workbench.workspace) as connection:
            write_results(connection, names, workbench.study.analysis, workbench.on_progress)
            return {asset: of_table(connection, asset) for asset in due}

    yield from materialize(context, workbench, make, show=table_previews)
    yield from key_checks(workbench, _RESULTS, context.selected_asset_check_keys)


_RUNS_READS = [
    *(f"results/{table}" for table in HISTORY_TABLES),
    *map(asset_of, FIGURES),
    *(ELICITED, CITIES, MODELS, ANALYSIS),
]


@dg.multi_asset(
    specs=[_table_spec(keys.RUNS, RUNS, _RUNS_READS, "history")],
    check_specs=_key_check_specs(_RUNS),
    can_subset=True,
)
def run_record(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
    run = workbench

    def make(_due: Sequence[str]) -> dict[str, Materialization]:
        elicited = dict(run.versions.made(ELICITED).metadata)
        if ELICITED not in run.versions.remade:
            elicited["prompts_reused"] += elicited["prompts_asked"]
            elicited["prompts_asked"] = 0
        with private_database(run.workspace) as connection:
            record_run(run.workspace, connection, context.run.run_id, run.study, run.command, elicited)
            return {keys.RUNS: of_table(connection, keys.RUNS)}

    yield from materialize(context, run, make, show=table_previews)
    yield from key_checks(run, _RUNS, context.selected_asset_check_keys)


@dg.multi_asset(
    specs=[_table_spec(asset, schema, [keys.RUNS], "history") for asset, schema in _HISTORY.items()],
    check_specs=_key_check_specs(_HISTORY),
    can_subset=True,
)
def run_history(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
    def make(due: Sequence[str]) -> dict[str, Materialization]:
        with private_database(workbench.workspace) as connection:
            for asset in due:
                write_history(workbench.workspace, connection, _HISTORY_OF[asset])
            return {asset: of_table(connection, asset) for asset in due}

    yield from materialize(context, workbench, make, show=table_previews)
    yield from key_checks(workbench, _HISTORY, context.selected_asset_check_keys)


def key_checks(
    run: Run, tables: Mapping[str, Table], checks: Iterable[dg.AssetCheckKey]
) -> list[dg.AssetCheckResult]:
    """A table that fails is forgotten, so that no later run can publish it."""
    assets = [check.asset_key.to_user_string() for check in checks]
    with private_database(run.workspace) as connection:
        repeated = {asset: repeated_keys(connection, table_of(asset), tables[asset].key) for asset in assets}
    if failed := [asset for asset in assets if repeated[asset]]:
        run.versions.forget(failed)
    return [
        dg.AssetCheckResult(
            asset_key=asset.split("/"),
            check_name="unique_key",
            passed=not count,
            metadata={"repeated_keys": count},
        )
        for asset, count in repeated.items()
    ]


results_assets = [statistics, run_record, run_history]
