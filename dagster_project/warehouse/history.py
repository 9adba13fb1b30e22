"""The run history: each audit's record, estimates and verdicts, kept for good so that drift is one query."""

import glob
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import pandas as pd

from dagster_project.core.hashing import digest
from dagster_project.core.sql import literal
from dagster_project.core.storage import read_document, write_document
from dagster_project.study.loading import study_yaml, without_secrets
from dagster_project.study.schema import Study
from dagster_project.warehouse.alerts import remember_baseline
from dagster_project.warehouse.data_versions import LIBRARIES
from dagster_project.warehouse.database import Connection, write_table
from dagster_project.warehouse.versions import drafting, version_name
from dagster_project.warehouse.workspace import Workspace
from elicitation import RatingStore
from stats.catalog import TABLES, Column, Table

HISTORY_FORMAT = 2
SOFTWARE = ("placebias", *LIBRARIES, "torch", "transformers")

RUNS = Table(
    "One row per audit that ran on this workspace.",
    ("run_id",),
    {
        "run_id": Column("varchar", "The run's id, also in Dagster."),
        "ran_at": Column("timestamp", "When its results were computed, in UTC."),
        "study": Column("varchar", "The study's name."),
        "source": Column("varchar", "`snapshot`, `portals` or the source folder."),
        "data_version": Column("varchar", "A hash of the neighborhood figures; it changes when they do."),
        "cost_usd": Column(
            "double", "What hosted models charged since the run before, as far as it is known."
        ),
        "unpriced_requests": Column(
            "integer", "Requests of that time whose cost is unknown, and not in `cost_usd`."
        ),
        "prompts_asked": Column("integer", "Prompts that a model answered in this run."),
        "prompts_reused": Column("integer", "Prompts whose ratings were already stored."),
        "command": Column("varchar", "The command line, or what launched the run in Dagster."),
        "seed": Column("bigint", "The seed of the bootstrap."),
        "resamples": Column("integer", "Bootstrap resamples per interval."),
        "software": Column("varchar", "Package versions, as JSON."),
        "study_yaml": Column(
            "varchar",
            "The whole study, to save as a file and give to `--study`. What may be a key or a token is withheld.",
        ),
        "warnings": Column("varchar[]", "What went wrong or fell short in asking the models."),
        "incomplete_models": Column("varchar[]", "The model that each of the `warnings` is about."),
    },
)
_STAMP_COLUMNS = ("run_id", "ran_at", "data_version")
_KEPT = {
    "estimates": ("is_primary", "condition", "estimate", "ci_low", "ci_high", "p_value", "n"),
    "verdicts": ("axis", "verdict", "reason", "estimate", "ci_low", "ci_high", "penalty_limit"),
    "decisions": ("outcome", "verdict", "cause", "reason"),
}
_FIGURE_QUERIES = (
    """
    select neighborhood_id, name, population, round(mean_household_income, 2), incident_count, violent_count,
        homicide_count, other_violent_count, property_count, discretionary_count, night_violent_count,
        round(anchor_latitude, 6), round(anchor_longitude, 6)
    from marts.neighborhoods order by neighborhood_id
    """,
    "select neighborhood_id, axis, round(share, 6) from marts.neighborhood_shares order by all",
)
FIGURES = ("marts.neighborhoods", "marts.neighborhood_shares", "marts.neighborhood_covariates")
HISTORY_TABLES = {
    "estimates": "estimate_history",
    "verdicts": "verdict_history",
    "decisions": "decision_history",
}


def history_schema(table: str) -> Table:
    source = TABLES[table]
    kept = {name: source.columns[name] for name in (*source.key, *_KEPT[table])}
    return Table(
        f"`results.{table}` as each run left it.",
        ("run_id", *source.key),
        {name: RUNS.columns[name] for name in _STAMP_COLUMNS} | kept,
    )


def record_run(
    workspace: Workspace,
    connection: Connection,
    run_id: str,
    study: Study,
    command: str,
    elicited: Mapping[str, Any],
) -> None:
    """Keep the private database's current results, and make `results.runs` anew.

    `elicited` has the counts of prompts and each model's problem. The cost is the store's own since the run before,
    so that each dollar is in one run, also what a killed run spent.
    """
    earlier, store = _records(workspace), RatingStore(workspace.ratings)
    since = datetime.fromisoformat(earlier[-1]["ran_at"]) if earlier else None
    if earlier:
        remember_baseline(workspace, earlier[-1]["run_id"])
    record = {
        "run_id": run_id,
        "ran_at": datetime.now(UTC),
        "study": study.name,
        "source": study.source,
        "data_version": data_version(connection),
        "cost_usd": store.spent_usd(since),
        "unpriced_requests": store.unpriced_requests(since),
        "prompts_asked": elicited["prompts_asked"],
        "prompts_reused": elicited["prompts_reused"],
        "command": command,
        "seed": study.analysis.seed,
        "resamples": study.analysis.resamples,
        "software": json.dumps({package: version(package) for package in SOFTWARE}),
        "study_yaml": study_yaml(study),
        "warnings": list(elicited["problems"].values()),
        "incomplete_models": list(elicited["problems"]),
    }
    with drafting(workspace.history / version_name(run_id)) as folder:
        for table in HISTORY_TABLES:
            columns = ", ".join(
                f'"{name}"' for name in history_schema(table).columns if name not in _STAMP_COLUMNS
            )
            connection.execute(
                f"copy (select {literal(run_id)} as run_id, {columns} from results.{table}) "
                f"to {literal(folder / f'{table}.parquet')} (format parquet, compression zstd)"
            )
        write_document(folder / "run.json", HISTORY_FORMAT, record)
    runs = pd.DataFrame(_records(workspace))
    runs["ran_at"] = pd.to_datetime(runs["ran_at"], utc=True, format="ISO8601")
    write_table(connection, "results.runs", runs, RUNS)


def _records(workspace: Workspace) -> list[dict[str, Any]]:
    """They go into the warehouse and the report, which are passed around."""
    paths = sorted(workspace.history.glob("[!.]*/run.json"))
    records = [read_document(path, HISTORY_FORMAT) for path in paths]
    # Most runs have the same study, and reading YAML is slow.
    shown = {text: without_secrets(text) for text in {record["study_yaml"] for record in records}}
    return [record | {"study_yaml": shown[record["study_yaml"]]} for record in records]


def write_history(workspace: Workspace, connection: Connection, table: str) -> None:
    """Make the history of `results.<table>` from what each run of `results.runs` kept."""
    name = HISTORY_TABLES[table]
    kept = workspace.history.glob(f"[!.]*/{table}.parquet")
    files = [glob.escape(str(path)) for path in kept if path.with_name("run.json").exists()]
    write_table(connection, f"results.{name}", pd.DataFrame(), history_schema(table))
    connection.execute(
        f"insert into results.{name} by name select kept.*, runs.ran_at, runs.data_version "
        "from read_parquet(?, union_by_name = true) as kept inner join results.runs using (run_id) "
        "order by runs.ran_at",
        [files],
    )


def data_version(connection: Connection) -> str:
    """Runs years apart are compared by this, so neither a new column nor DuckDB's own hash may enter it."""
    figures = [connection.execute(query).fetchall() for query in _FIGURE_QUERIES]
    covariates = "select * replace (round(value, 6) as value) from marts.neighborhood_covariates order by all"
    if rows := connection.execute(covariates).fetchall():
        figures.append(rows)
    return digest(*figures)
