"""Run the statistics on the marts, and write the `results` tables."""

from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd

from dagster_project.audits.catalog import installed_audits
from dagster_project.core.paths import DATA_DIR
from dagster_project.core.progress import Progress
from dagster_project.warehouse.database import Connection, read_table, write_table
from stats import AnalysisSettings
from stats.catalog import TABLES
from stats.marts import Marts
from stats.registry import ANALYSES, Analysis

# The fields of `Marts` that are looked up in a mart.
_LOOKED_UP_IN = {"paper_names": "models", "template_controls": "templates"}


def marts_read_by(analysis: Analysis) -> list[str]:
    return [*_frames(analysis), *(mart for field, mart in _LOOKED_UP_IN.items() if field in analysis.uses)]


def _frames(analysis: Analysis) -> list[str]:
    """The marts that it takes whole. An audit from another package names its own."""
    audits = installed_audits().values() if "estimators" in analysis.uses else ()
    return list(dict.fromkeys([*analysis.marts, *(mart for audit in audits for mart in audit.marts)]))


def write_results(
    connection: Connection, names: Collection[str], settings: AnalysisSettings, on_progress: Progress
) -> None:
    """Earlier results that these need, and that are not among `names`, are read as they stand."""
    analyses = [analysis for analysis in ANALYSES if analysis.name in names]
    marts = load_marts(connection, analyses, settings)
    standing = {name for analysis in analyses for name in analysis.results if name not in names}
    results = {name: read_table(connection, f"results.{name}") for name in standing}
    for done, analysis in enumerate(analyses, start=1):
        results[analysis.name] = analysis.compute(marts, results)
        write_table(connection, f"results.{analysis.name}", results[analysis.name], TABLES[analysis.name])
        on_progress("Statistics", done, len(analyses))


def load_marts(connection: Connection, analyses: Sequence[Analysis], settings: AnalysisSettings) -> Marts:
    """Only what these analyses read, as other marts may not be built."""
    names = {name for analysis in analyses for name in _frames(analysis)}
    fields: dict[str, Any] = {name: read_table(connection, f"marts.{name}") for name in names}
    used = {field for analysis in analyses for field in analysis.uses}
    if "paper_names" in used:
        rows = connection.execute("select model, paper_name from marts.models where paper_name is not null")
        fields["paper_names"] = dict(rows.fetchall())
    if "template_controls" in used:
        rows = connection.execute("select template, controls from marts.templates where controls is not null")
        fields["template_controls"] = {template: tuple(controls) for template, controls in rows.fetchall()}
    if "estimators" in used:
        fields["estimators"] = {name: audit.findings for name, audit in installed_audits().items()}
    return Marts(**fields, paper=pd.read_csv(DATA_DIR / "paper" / "figures.csv"), settings=settings)
