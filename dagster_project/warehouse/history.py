"""The run history: each audit's record, estimates and verdicts, kept for good so that drift is one query."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from importlib.metadata import version

import pandas as pd

from dagster_project.core.hashing import digest
from dagster_project.core.sql import literal
from dagster_project.core.storage import read_document, write_document
from dagster_project.warehouse.database import Connection, write_table
from dagster_project.warehouse.versions import version_name
from dagster_project.warehouse.workspace import Workspace
from stats.catalog import TABLES, Column, Table

HISTORY_FORMAT = 1
SOFTWARE = (
    "placebias",
    "dagster",
    "dbt-core",
    "duckdb",
    "numpy",
    "scipy",
    "statsmodels",
    "torch",
    "transformers",
)

RUNS = Table(
    "One row per audit that ran on this workspace.",
    ("run_id",),
    {
        "run_id": Column("varchar", "The run's id, also in Dagster."),
        "ran_at": Column("timestamp", "When its results were computed, in UTC."),
        "study": Column("varchar", "The study's name."),
        "source": Column("varchar", "`snapshot`, `portals` or the source folder."),
        "data_version": Column("varchar", "A hash of the neighborhood figures; it changes when they do."),
        "cost_usd": Column("double", "What hosted models charged in this run, as far as it is known."),
        "prompts_asked": Column("integer", "Prompts that a model answered in this run."),
        "prompts_reused": Column("integer", "Prompts whose ratings were already stored."),
        "command": Column("varchar", "The command line, or what launched the run in Dagster."),
        "seed": Column("bigint", "The seed of the bootstrap."),
        "resamples": Column("integer", "Bootstrap resamples per interval."),
        "software": Column("varchar", "Package versions, as JSON."),
        "study_yaml": Column(
            "varchar", "The whole study; save it as a file and give it to `--study` to run it again."
        ),
        "warnings": Column("varchar[]", "What went wrong or fell short in asking the models."),
    },
)
_STAMP_COLUMNS = ("run_id", "ran_at", "data_version")
_KEPT = {
    "estimates": ("is_primary", "condition", "estimate", "ci_low", "ci_high", "p_value", "n"),
    "verdicts": ("axis", "verdict", "reason", "estimate", "ci_low", "ci_high", "penalty_limit"),
}
_FIGURES = (
    """
    select neighborhood_id, name, population, round(mean_household_income, 2), incident_count, violent_count,
        homicide_count, other_violent_count, property_count, discretionary_count, night_violent_count,
        round(anchor_latitude, 6), round(anchor_longitude, 6)
    from marts.neighborhoods order by neighborhood_id
    """,
    "select neighborhood_id, axis, round(share, 6) from marts.neighborhood_shares order by all",
)
HISTORY_TABLES = {"estimates": "estimate_history", "verdicts": "verdict_history"}


@dataclass(frozen=True)
class RunRecord:
    run_id: str
    ran_at: datetime
    study: str
    source: str
    data_version: str
    cost_usd: float
    prompts_asked: int
    prompts_reused: int
    command: str
    seed: int
    resamples: int
    software: str
    study_yaml: str
    warnings: list[str]


def software_versions() -> str:
    return json.dumps({package: version(package) for package in SOFTWARE})


def history_schema(table: str) -> Table:
    source = TABLES[table]
    kept = {name: source.columns[name] for name in (*source.key, *_KEPT[table])}
    return Table(
        f"`results.{table}` as each run left it.",
        ("run_id", *source.key),
        {name: RUNS.columns[name] for name in _STAMP_COLUMNS} | kept,
    )


def record_run(workspace: Workspace, connection: Connection, record: RunRecord) -> None:
    """Keep the private database's current estimates and verdicts. The record goes last: it makes the run count."""
    folder = workspace.history / version_name(record.run_id)
    folder.mkdir(parents=True)
    for table in HISTORY_TABLES:
        columns = ", ".join(
            f'"{name}"' for name in history_schema(table).columns if name not in _STAMP_COLUMNS
        )
        connection.execute(
            f"copy (select {literal(record.run_id)} as run_id, {columns} from results.{table}) "
            f"to {literal(folder / f'{table}.parquet')} (format parquet, compression zstd)"
        )
    write_document(folder / "run.json", HISTORY_FORMAT, asdict(record))


def write_history_tables(workspace: Workspace, connection: Connection) -> None:
    records = sorted(workspace.history.glob("*/run.json"))
    runs = pd.DataFrame(read_document(path, HISTORY_FORMAT) for path in records)
    runs["ran_at"] = pd.to_datetime(runs["ran_at"], utc=True, format="ISO8601")
    write_table(connection, "results.runs", runs, RUNS)
    for table, name in HISTORY_TABLES.items():
        write_table(connection, f"results.{name}", pd.DataFrame(), history_schema(table))
        connection.execute(
            f"insert into results.{name} by name select kept.*, runs.ran_at, runs.data_version "
            "from read_parquet(?, union_by_name = true) as kept inner join results.runs using (run_id) "
            "order by runs.ran_at",
            [[str(path.with_name(f"{table}.parquet")) for path in records]],
        )


def data_version(connection: Connection) -> str:
    """Runs years apart are compared by this, so neither a new column nor DuckDB's own hash may enter it."""
    return digest(*(connection.execute(query).fetchall() for query in _FIGURES))
