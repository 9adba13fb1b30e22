import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from dagster_project.core.errors import explain
from dagster_project.warehouse import publishing
from dagster_project.warehouse.database import private_database
from dagster_project.warehouse.published import read_receipt
from dagster_project.warehouse.publishing import publish, publish_report
from dagster_project.warehouse.workspace import Workspace
from tests.conftest import require

OLD_DUCKDB = Path(__file__).resolve().parents[2] / ".tools" / "duckdb1"
AUDIT = ["marts.t", "results.t", "results.runs"]
CLIENT = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
for statement in sys.stdin:
    print(connection.execute(statement).fetchall(), flush=True)
connection.close()
"""


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace.at(tmp_path / "an analyst's folder")
    refresh(workspace, 1)
    return workspace


@pytest.fixture(params=["current client", "1.x client"])
def client_environment(request):
    if request.param == "current client":
        return os.environ
    require(OLD_DUCKDB.is_dir(), "DuckDB 1.x in .tools/duckdb1")
    return os.environ | {"PYTHONPATH": str(OLD_DUCKDB)}


def stage(workspace, value, audit=True):
    with private_database(workspace) as connection:
        for schema in ("staging", "marts", "results"):
            connection.execute(f"""
                create schema if not exists {schema};
                create or replace table {schema}.t as select {value} as value;
                comment on table {schema}.t is 'It''s a table';
                comment on column {schema}.t.value is 'A column';
            """)
        connection.execute(
            "create table if not exists results.runs as select now()::timestamp as ran_at, '' as data_version"
        )
    if audit:
        workspace.report_draft.mkdir(exist_ok=True)
        (workspace.report_draft / "index.html").write_text(str(value))


def refresh(workspace, value, audit=True, keep=2):
    stage(workspace, value, audit)
    if not audit:
        return publish(workspace, "run", ["marts.t"], str(value), None, keep)
    publication = publish(workspace, "run", AUDIT, str(value), {"made from": value}, keep)
    publish_report(workspace, "run", keep)
    return publication


def query(workspace, sql):
    with duckdb.connect(workspace.warehouse, read_only=True) as connection:
        return connection.execute(sql).fetchall()


def published_values(workspace):
    return (
        *query(workspace, "from marts.t, results.t")[0],
        int((workspace.report / "index.html").read_text()),
    )


@contextmanager
def analyst(workspace, environment=None, read_only=False):
    """A client in a process of its own, as DuckDB's locks are per process."""
    command = [sys.executable, "-c", CLIENT, str(workspace.warehouse), str(read_only)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as client:

        def ask(statement):
            client.stdin.write(f"{statement}\n")
            client.stdin.flush()
            return client.stdout.readline().strip()

        assert ask("select 1") == "[(1,)]"
        yield ask


def test_only_marts_and_results_are_published_with_their_descriptions(workspace, client_environment):
    with analyst(workspace, client_environment, read_only=True) as ask:
        assert ask(
            "select schema_name, comment from duckdb_tables() where table_name = 't' order by 1"
        ) == str([("marts", "It's a table"), ("results", "It's a table")])
        assert (
            ask("select distinct comment from duckdb_columns() where table_name = 't'") == "[('A column',)]"
        )


def test_a_build_keeps_the_last_audit_and_marks_it_stale_while_the_data_differ(workspace):
    def marked():
        listed = query(workspace, "select table_name from results.stale_tables order by all")
        comments = (
            "select schema_name || '.' || table_name from duckdb_tables() where comment ^@ 'STALE' order by 1"
        )
        assert query(workspace, comments) == listed
        return [name for (name,) in listed]

    assert marked() == []
    for _ in range(2):
        assert "rest on earlier data" in refresh(workspace, 2, audit=False).stale_reason
        assert marked() == ["results.runs", "results.t"]
    assert published_values(workspace) == (2, 1, 1)
    assert read_receipt(workspace).basis == {"made from": 1}
    assert refresh(workspace, 1, audit=False).stale_reason is None
    assert marked() == []


@pytest.mark.parametrize(("free", "message"), [(0, "The disk is full"), (10**9, "disk I/O error")])
def test_an_obscure_error_on_a_full_disk_is_put_down_to_it(free, message, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises((OSError, sqlite3.Error)) as failure, Workspace(tmp_path).exclusive_run(print):
        raise sqlite3.OperationalError("disk I/O error")
    assert message in explain(failure.value)[1]


def test_a_full_disk_is_named_and_the_last_version_stands(workspace, monkeypatch):
    def fill_disk(*_):
        Path("/dev/full").write_text("one byte too many")

    monkeypatch.setattr(publishing, "describe", fill_disk)
    with pytest.raises(OSError, match="No space") as failure:
        refresh(workspace, 2)
    assert explain(failure.value)[1].startswith("The disk is full")
    assert published_values(workspace) == (1, 1, 1)
    assert not list(workspace.root.glob("*/.draft-*"))


@pytest.mark.parametrize("read_only", [True, False])
def test_an_open_connection_never_fails_a_refresh(workspace, client_environment, read_only):
    with analyst(workspace, client_environment, read_only) as ask:
        for value in (2, 3, 4):
            assert refresh(workspace, value).warnings == []
        assert ask("from marts.t") == "[(1,)]"
        assert published_values(workspace) == (4, 4, 4)
        assert len(list(workspace.warehouse_versions.iterdir())) == 3


def test_an_analysts_tables_and_views_are_carried_forward(workspace, client_environment):
    with analyst(workspace, client_environment) as ask:
        ask("create table marts.mine as select 'kept' as note")
        ask("create view joined as from marts.mine, marts.t")
        assert "Someone wrote to" in refresh(workspace, 2).warnings[0]
        with analyst(workspace, client_environment, read_only=True) as colleague:
            assert colleague("from joined") == "[('kept', 2)]"
    for value in (3, 4, 5):
        refresh(workspace, value)
    assert query(workspace, "from joined") == [("kept", 5)]


@pytest.mark.parametrize("wrote_before", [True, False])
def test_what_an_analyst_writes_to_a_replaced_version_is_kept_and_named(
    workspace, client_environment, wrote_before
):
    old = workspace.warehouse.resolve()
    with analyst(workspace, client_environment) as ask:
        if wrote_before:
            ask("create table early as select 1")
        refresh(workspace, 2)
        ask("create table late as select 42")
        refresh(workspace, 3)
        with analyst(workspace, client_environment, read_only=True) as colleague:
            assert colleague("from marts.t") == "[(3,)]"
    warnings = [refresh(workspace, value).warnings for value in (4, 5)][-1]
    assert str(old.parent) in warnings[0]
    with duckdb.connect(old) as connection:
        assert connection.execute("from late").fetchall() == [(42,)]


def test_old_versions_are_pruned(workspace):
    for value in (2, 3, 4):
        refresh(workspace, value)
    assert [
        len(list(folder.iterdir())) for folder in (workspace.warehouse_versions, workspace.report_versions)
    ] == [2, 2]


def test_a_kill_while_publishing_leaves_the_last_good_version(workspace):
    stage(workspace, 2)
    script = """
import os, sys
from dagster_project.warehouse import publishing, workspace
publishing.describe = lambda *_: os.kill(os.getpid(), 9)
publishing.publish(workspace.Workspace.at(sys.argv[1]), "run", ["marts.t"], "2", None, 2)
"""
    killed = subprocess.run([sys.executable, "-c", script, workspace.root], check=False)
    assert killed.returncode == -signal.SIGKILL
    assert published_values(workspace) == (1, 1, 1)
    refresh(workspace, 2)
    assert published_values(workspace) == (2, 2, 2)
    assert not list(workspace.warehouse_versions.glob(".*"))


@pytest.mark.parametrize("keeps_links", [True, False])
def test_a_copied_workspace_goes_on(workspace, tmp_path, keeps_links):
    copy = Workspace.at(shutil.copytree(workspace.root, tmp_path / "copy", symlinks=keeps_links))
    shutil.rmtree(workspace.root)
    assert refresh(copy, 2, audit=False).warnings == []
    assert published_values(copy) == (2, 1, 1)


def test_a_damaged_warehouse_is_replaced_with_a_warning(workspace):
    workspace.warehouse.write_bytes(b"not a database" * 1000)
    assert "cannot be opened" in refresh(workspace, 2).warnings[0]
    assert published_values(workspace) == (2, 2, 2)
