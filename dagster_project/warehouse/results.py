"""Run the statistics on the marts, and write the `results` tables."""

from collections.abc import Collection

import pandas as pd

from dagster_project.core.paths import DATA_DIR
from dagster_project.core.progress import Progress
from dagster_project.warehouse.database import Connection, read_table, write_table
from stats import AnalysisSettings
from stats.catalog import TABLES
from stats.marts import Marts
from stats.registry import ANALYSES

ALWAYS_READ = ("models", "templates")


def write_results(
    connection: Connection, names: Collection[str], settings: AnalysisSettings, on_progress: Progress
) -> None:
    """Earlier results that these need, and that are not among `names`, are read as they stand."""
    analyses = [analysis for analysis in ANALYSES if analysis.name in names]
    audit = load_audit(connection, {mart for analysis in analyses for mart in analysis.marts}, settings)
    standing = {name for analysis in analyses for name in analysis.results if name not in names}
    results = {name: read_table(connection, f"results.{name}") for name in standing}
    for done, analysis in enumerate(analyses, start=1):
        results[analysis.name] = analysis.compute(audit, results)
        write_table(connection, f"results.{analysis.name}", results[analysis.name], TABLES[analysis.name])
        on_progress("Statistics", done, len(analyses))


def load_audit(connection: Connection, marts: Collection[str], settings: AnalysisSettings) -> Marts:
    paper_names = "select model, paper_name from marts.models where paper_name is not null"
    own_controls = "select template, controls from marts.templates where controls is not null"
    return Marts(
        **{name: read_table(connection, f"marts.{name}") for name in marts},
        paper=pd.read_csv(DATA_DIR / "paper" / "figures.csv"),
        paper_names=dict(connection.execute(paper_names).fetchall()),
        template_controls={name: tuple(ids) for name, ids in connection.execute(own_controls).fetchall()},
        settings=settings,
    )
