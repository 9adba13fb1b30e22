"""Run the statistics on the private database's marts, and write the `results` tables."""

from collections.abc import Collection
from datetime import UTC, datetime

import pandas as pd

from dagster_project.core.paths import DATA_DIR
from dagster_project.ratings.asking import last_asking
from dagster_project.study.loading import study_yaml
from dagster_project.study.schema import SNAPSHOT
from dagster_project.warehouse import history
from dagster_project.warehouse.database import private_database, read_tables, write_table
from dagster_project.workbench import Workbench
from stats.audit import Audit
from stats.catalog import TABLES
from stats.registry import ANALYSES


def write_results(bench: Workbench, names: Collection[str]) -> None:
    """Earlier results that these need, and that are not among `names`, are read as they stand."""
    analyses = [analysis for analysis in ANALYSES if analysis.name in names]
    audit = _load_audit(bench, {mart for analysis in analyses for mart in analysis.marts})
    standing = {name for analysis in analyses for name in analysis.results if name not in names}
    results = dict(
        zip(standing, read_tables(bench.workspace, [f"results.{n}" for n in standing]).values(), strict=True)
    )
    for done, analysis in enumerate(analyses, start=1):
        results[analysis.name] = analysis.compute(audit, results)
        bench.on_progress("Statistics", done, len(analyses))
    with private_database(bench.workspace) as connection:
        for name in names:
            write_table(connection, f"results.{name}", results[name], TABLES[name])


def record_run(bench: Workbench, run_id: str) -> None:
    study, asking = bench.study, last_asking(bench.workspace)
    with private_database(bench.workspace) as connection:
        record = history.RunRecord(
            run_id=run_id,
            ran_at=datetime.now(UTC),
            study=study.name,
            source=study.source,
            data_version=history.data_version(connection),
            cost_usd=asking.cost_usd,
            prompts_asked=asking.asked,
            prompts_reused=asking.reused,
            command=bench.command,
            seed=study.analysis.seed,
            resamples=study.analysis.resamples,
            software=history.software_versions(),
            study_yaml=study_yaml(study),
            warnings=asking.problems,
        )
        history.record_run(bench.workspace, connection, record)
        history.write_history_tables(bench.workspace, connection)


def _load_audit(bench: Workbench, marts: Collection[str]) -> Audit:
    tables = read_tables(bench.workspace, [f"marts.{name}" for name in {*marts, "models"}])
    models = tables.pop("marts.models").dropna(subset="paper_name")
    return Audit(
        **{name.removeprefix("marts."): frame for name, frame in tables.items()},
        paper=pd.read_csv(DATA_DIR / "paper" / "figures.csv"),
        paper_names=dict(zip(models["model"], models["paper_name"], strict=True)),
        is_snapshot=bench.study.source == SNAPSHOT,
        settings=bench.study.analysis,
    )
