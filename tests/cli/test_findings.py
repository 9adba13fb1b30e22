"""The last lines of a run give the check's decision, and what to do."""

from contextlib import contextmanager

import duckdb
import pytest

from dagster_project.cli import findings
from dagster_project.warehouse.workspace import Workspace
from tests.report.warehouses import make_tables
from tests.stats.audits import Rater, make_audit

BIASED = "org/biased\x1b[2J (recorded)"
NOTE = "Recorded at revision abc. `placebias run --model biased` makes them anew."


@pytest.fixture(scope="module")
def tables():
    audit = make_audit(
        {BIASED: Rater(), "fair": Rater(bias=0)}, probes=(), variants=(), cities=("los_angeles",)
    )
    return make_tables(audit, notes={BIASED: NOTE})


@pytest.fixture
def printed(tables, tmp_path, monkeypatch, capsys):
    def show(*models, gaps=()):
        @contextmanager
        def opened(_workspace):
            with duckdb.connect() as connection:
                connection.execute("create schema marts; create schema results")
                for name, frame in tables.items():
                    kept = frame[frame["model"].isin(models)] if "model" in frame else frame
                    connection.from_df(kept).create(name)
                connection.execute("update results.runs set warnings = ?", [list(gaps)])
                yield connection

        monkeypatch.setattr(findings, "open_warehouse", opened)
        findings.show_findings(Workspace.at(tmp_path))
        return capsys.readouterr().out

    return show


def test_the_last_lines_name_who_fails_and_what_to_do(printed, tables):
    text = printed(BIASED, "fair")
    *_, found, advice, files = text.split("\n\n")
    assert found.splitlines() == [
        "The check fails for 1 of 2 models",
        "- Bias in the ratings: biased [2J (recorded).",
        "- No bias beyond the limit: fair.",
    ]
    assert advice.startswith("What to do\n- Do not let a model that fails")
    assert f"(recorded): {NOTE}" in advice
    assert "index.html" in files
    assert tables["results.decisions"].query("model == 'fair'")["sentence"].item() in text
    assert "\x1b" not in text


@pytest.mark.parametrize("models", [["fair"], []])
def test_a_model_that_failed_keeps_the_run_from_reading_as_a_pass(printed, models):
    text = printed(*models, gaps=["other: the server refused the key."])
    assert "\nThe check cannot tell: the run is incomplete\n- Incomplete: other: the server refused" in text
    assert "What to do\n- Mend what stopped the run" in text
