"""One workspace, taken through a user's first days. The stages build on each other, since each costs a run."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from tests.cities import PARK, lakeport, mesa_alta, write_source
from tests.command import COMMAND, placebias, query
from tests.sources.portals.fake_portal import FakePortal
from tests.sources.portals.server import Reply

pytestmark = pytest.mark.slow

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("a user's folder")


@pytest.fixture(scope="module")
def server():
    with FakePortal() as portal:
        portal.routes["/hook"] = lambda _: Reply(200)
        yield portal


@pytest.fixture(scope="module")
def without_torch(tmp_path_factory, server):
    """An environment in which loading a model fails, and alerts go to the server."""
    blocker = tmp_path_factory.mktemp("blocker")
    (blocker / "torch.py").write_text("raise RuntimeError('a model was loaded')")
    return {
        "PYTHONPATH": os.pathsep.join([str(blocker), *sys.path]),
        "PLACEBIAS_WEBHOOK_URL": f"{server.url}/hook",
    }


def alerts(server):
    return [json.loads(request.body) for request in server.asked("/hook")]


def write_ratings(path, penalties):
    """Raters who follow crime, and who take the given points off for each 100% of the main share."""
    noise = random.Random(0)
    rows = [
        (city.id, place.name, model, "name_only", rating)
        for model, penalty in penalties.items()
        for city, group in ((lakeport(), "black"), (mesa_alta(), "hispanic"))
        for place in city.kept
        for share in [getattr(place, group) / place.population]
        for rating in [
            9 - 300 * place.violent_count / place.population - penalty * share + noise.gauss(0, 0.1)
        ]
    ]
    rows.append(("lakeport", PARK, next(iter(penalties)), "name_only", 5))
    pd.DataFrame(rows, columns=["city", "name", "model", "condition", "rating"]).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def first_run(folder):
    first, second = write_source(folder / "source")
    return placebias(folder, "run", "--city", first, "--city", second, "--model", "smollm2-135m")


@pytest.fixture(scope="module")
def import_run(folder, first_run, without_torch):
    ratings = write_ratings(folder / "theirs.csv", {"biased": 4, "fair": 0, "fixed later": 4})
    result = placebias(folder, "run", "--ratings", ratings, **without_torch)
    ratings.unlink()
    return result


def test_a_real_model_is_audited_from_files_to_report(folder, first_run):
    assert query(
        folder, "select city, name, population, violent_count from marts.neighborhoods order by all"
    ) == sorted(
        (city.id, place.name, place.population, place.violent_count)
        for city in (lakeport(), mesa_alta())
        for place in city.kept
    )
    assert query(
        folder,
        f"select count(expected_rating), len(any_value(probabilities)) from marts.ratings where model = '{MODEL}'",
    ) == [(180, 10)]
    assert MODEL in (folder / "workspace" / "report" / "index.html").read_text()
    assert len(first_run.stdout.splitlines()) <= 25
    assert str(folder / "workspace" / "report" / "index.html") in first_run.stdout
    assert "of their probability on a number" in first_run.stderr
    assert "dagster -" not in first_run.stderr


def test_every_published_table_and_column_is_described(folder, first_run):
    assert query(folder, "select table_name from duckdb_tables() where coalesce(comment, '') = ''") == []
    assert (
        query(
            folder,
            "select table_name, column_name from duckdb_columns() where not internal and coalesce(comment, '') = ''",
        )
        == []
    )
    assert query(folder, "from duckdb_views() where not internal") == []


def test_imported_ratings_join_the_earlier_model_without_loading_it(folder, import_run):
    assert f"too few residents to audit ({PARK})" in import_run.stderr
    assert dict(query(folder, "select model, verdict from results.decisions")) == {
        MODEL: "cannot_tell",
        "biased": "bias_found",
        "fair": "no_bias_found",
        "fixed later": "bias_found",
    }


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ([], 1),
        (["--model", "fair"], 0),
        (["--model", "smollm2-135m"], 3),
        (["--model", "biased", "--limit", "8"], 0),
    ],
)
def test_check_gates_a_release(folder, import_run, options, code):
    placebias(folder, "check", *options, expect=code)
    assert json.loads((folder / "workspace" / "check.json").read_text())["exit_code"] == code


def test_the_documented_queries_give_rows(folder, import_run):
    queries = [
        sql
        for page in DOCS.glob("*.md")
        for sql in re.findall(r"```sql\n(.*?)```", page.read_text(), re.DOTALL)
    ]
    assert len(queries) >= 6
    # These models wrote no prose, and were not tested for steering.
    assert [sql for sql in queries if not query(folder, sql) and not re.search("replies|steering", sql)] == []


def test_the_notebook_examples_run(folder, import_run, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    for example in re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL):
        exec(example, {})
    printed = capsys.readouterr().out
    assert "numeric_mass" in printed
    assert printed.count("n=30, reason=None") == 3


@pytest.mark.parametrize("file_format", ["parquet", "csv"])
def test_export_writes_every_table(folder, import_run, file_format):
    placebias(folder, "export", file_format, "--format", file_format)
    assert (
        len(list((folder / file_format).iterdir()))
        == query(folder, "select count(*) from duckdb_tables()")[0][0]
    )
    exported = duckdb.connect().execute(
        "select count(*), sum(expected_rating) from query_table(?)",
        [str(folder / file_format / f"marts.ratings.{file_format}")],
    )
    assert exported.fetchone() == pytest.approx(
        query(folder, "select count(*), sum(expected_rating) from marts.ratings")[0]
    )


def test_a_second_run_asks_nothing_keeps_history_and_reports_a_changed_verdict(
    folder, import_run, without_torch, server
):
    ratings = write_ratings(folder / "fixed.csv", {"fixed later": 0})
    options = ["--model", "smollm2-135m", "--ratings", ratings, "--forget", "biased"]
    assert "Asked 0 prompts and reused 186" in placebias(folder, "run", *options, **without_torch).stdout
    assert query(folder, "select model from marts.models order by all") == [
        (MODEL,),
        ("fair",),
        ("fixed later",),
    ]
    assert query(
        folder,
        "select count(*), count(distinct estimate) from results.estimate_history "
        f"where model = '{MODEL}' and city = 'lakeport' and estimand = 'calibration' and is_primary",
    ) == [(3, 1)]
    (alert,) = [alert for alert in alerts(server) if alert["event"] == "verdict_changed"]
    assert {(change["model"], change["previous"]) for change in alert["changes"]} == {
        ("fixed later", "bias_found")
    }


def test_a_bad_file_is_named_and_changes_nothing(folder, import_run, without_torch, server):
    kept = [folder / "workspace" / name for name in ("placebias.duckdb", "report/index.html", "study.yaml")]
    before = [path.read_bytes() for path in kept]
    bad = folder / "source" / "lakeport" / "crimes" / "bad.csv"
    bad.write_text("ID,Date\n1,01/01/2023\n")
    result = placebias(folder, "run", "--limit", "0.5", expect=2, **without_torch)
    bad.unlink()
    assert "bad.csv" in result.stderr.splitlines()[-1]
    assert [path.read_bytes() for path in kept] == before
    assert "bad.csv" in alerts(server)[-1]["text"]


def test_two_builds_queue_follow_the_folder_and_keep_the_results(folder, import_run):
    verdicts = query(folder, "from results.verdicts")
    (folder / "source" / "lakeport" / "crimes" / "2023-04.csv").unlink()
    builds = [
        subprocess.Popen(
            [*COMMAND, "build"], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        for _ in range(2)
    ]
    outputs = [build.communicate(timeout=900)[0] for build in builds]
    assert [build.returncode for build in builds] == [0, 0], outputs
    assert sum("Waiting for it" in output for output in outputs) == 1
    assert all("rest on earlier data" in output for output in outputs)
    remaining = sum(incident["at"].month < 4 for incident in lakeport().incidents)
    assert query(folder, "select rows_read from marts.cities where city = 'lakeport'") == [(remaining,)]
    assert sum("Nothing has changed" in output for output in outputs) == 1
    assert query(folder, "from results.verdicts") == verdicts
