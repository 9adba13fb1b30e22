"""Every edge of the graph is a read, and no table is read without an edge. The reads are watched as they happen."""

import os
import re
import sys
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from dbt.adapters.duckdb.environments.local import DuckDBCursorWrapper

from dagster_project.assets import steps
from dagster_project.assets.run import Run
from dagster_project.study.schema import Study
from dagster_project.warehouse.data_versions import DataVersions
from stats.marts import Marts
from stats.registry import ANALYSES
from tests.assets.deployment import deployed, without_figures
from tests.cities import lakeport
from tests.stats.audits import make_audit

pytestmark = pytest.mark.slow

TABLE = re.compile(r"\b(staging|intermediate|marts|results)\"?\.\"?(\w+)")
ASSET_OF_FIELD = {
    "settings": "study/analysis",
    "template_controls": "marts/templates",
    "paper_names": "marts/models",
}
QUESTIONS = ("models", "templates", "variants", "probes", "ratings", "prominence_file")
ASSETS_OF_ATTRIBUTE = {
    **{(Study, name): ["study/models"] for name in QUESTIONS},
    (Study, "model_dump"): ["study/cities", "study/models", "study/analysis"],
    (Run, "kept_study_digest"): ["study/cities", "study/models", "study/analysis"],
    (Run, "folders"): ["study/cities"],
}


@dataclass
class Activity:
    """What one step did."""

    made: set = field(default_factory=set)
    tables: set = field(default_factory=set)
    settings: set = field(default_factory=set)
    opened: set = field(default_factory=set)
    written: set = field(default_factory=set)


class Watcher:
    def __init__(self, workspace):
        self.workspace, self.steps, self.now = workspace, [], None
        self.dbt_statements = defaultdict(str)

    @contextmanager
    def step(self):
        before, activity = self._files(), Activity()
        self.now = activity
        try:
            yield
        finally:
            self.now = None
        activity.written = {path for path, _ in self._files() - before}
        self.steps.append(activity)

    def on_audit_event(self, event, arguments):
        is_opening = event in ("open", "os.listdir", "os.scandir", "sqlite3.connect")
        if self.now and is_opening and isinstance(arguments[0], str | os.PathLike):
            self.now.opened.add(Path(os.path.realpath(arguments[0])))

    def on_sql(self, sql):
        if self.now and not sql.startswith("comment on"):
            self.now.tables |= {"/".join(table) for table in TABLE.findall(sql)}

    def on_dbt_sql(self, sql):
        if model := re.search(r'"node_id": "model.placebias.(\w+)"', sql):
            self.dbt_statements[model[1]] += re.sub(r"--.*", "", sql)

    def _files(self):
        folders = (self.workspace.ratings, self.workspace.warehouse_versions)
        return {
            (path, path.stat().st_mtime_ns) for one in folders for path in one.rglob("*") if path.is_file()
        }


class WatchedConnection:
    def __init__(self, connection, watcher):
        self._connection, self._watcher = connection, watcher

    def __getattr__(self, name):
        return getattr(self._connection, name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._connection.close()

    def execute(self, sql, *arguments):
        self._watcher.on_sql(sql)
        return self._connection.execute(sql, *arguments)


@contextmanager
def watching(workspace):
    watcher, connect, record = Watcher(workspace), duckdb.connect, DataVersions.record

    def watched_attribute(owner):
        def get(instance, name):
            if watcher.now:
                watcher.now.settings.update(ASSETS_OF_ATTRIBUTE.get((owner, name), ()))
            return object.__getattribute__(instance, name)

        return get

    def watched_record(versions, made, reads):
        watcher.now.made.update(made)
        record(versions, made, reads)

    def watched_execute(cursor, sql, *arguments, execute=DuckDBCursorWrapper.execute):
        watcher.on_dbt_sql(sql)
        return execute(cursor, sql, *arguments)

    sys.addaudithook(watcher.on_audit_event)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(steps, "interruptible", watcher.step)
        patch.setattr(DuckDBCursorWrapper, "execute", watched_execute)
        patch.setattr(DataVersions, "record", watched_record)
        patch.setattr(duckdb, "connect", lambda *a, **k: WatchedConnection(connect(*a, **k), watcher))
        for owner in (Study, Run):
            patch.setattr(owner, "__getattribute__", watched_attribute(owner))
        yield watcher


def reads_of_steps(deployment, watcher):
    """A step reads a table that its SQL names, and an asset whose files it opens."""
    reads = {}
    for activity in watcher.steps:
        found = (activity.tables | activity.settings) - activity.made
        for other in watcher.steps:
            if other is not activity and other.written & activity.opened:
                found |= other.made
        if deployment.crimes in activity.opened:
            found |= {"source/folders", "raw/source_files"}
        reads |= dict.fromkeys(activity.made, found)
    return reads


def reads_of_dbt_models(workspace, watcher):
    """From the statements that dbt ran for each model, and from the code of those that are Python."""
    code = defaultdict(str, watcher.dbt_statements)
    for path in (workspace.dbt / "target" / "compiled").glob("placebias/models/*/*.py"):
        code[path.stem] += path.read_text().replace("\\", "")
    reads = {}
    for model, text in code.items():
        reads[model] = {
            "/".join(table) for table in TABLE.findall(text) if table[1].partition("__dbt_")[0] != model
        }
        for folder, file in re.findall(r"/raw/(\w+)/(\w+)", text):
            answers = "prominence" if file == "prominence" else "ratings"
            reads[model].add(f"raw/{answers if folder == 'answers' else folder}")
    return reads


def reads_of_analyses():
    """On marts that have every probe and a covariate, since a table with nothing to show reads less."""
    marts = make_audit(1, cities=("los_angeles",), variants=())
    values = marts.neighborhoods[["city", "neighborhood_id"]].assign(covariate="flood", value=1.0)
    covariates = pd.DataFrame([{"city": "los_angeles", "covariate": "flood", "label": "flood risk"}])
    marts = replace(marts, covariates=covariates, neighborhood_covariates=values)
    reads, results = defaultdict(set), {}

    class WatchedMarts(Marts):
        def __getattribute__(self, name):
            if name in vars(marts) and name not in ("paper", "estimators"):
                reads[asset].add(ASSET_OF_FIELD.get(name, f"marts/{name}"))
            return super().__getattribute__(name)

    class WatchedResults(dict):
        def __getitem__(self, name):
            reads[asset].add(f"results/{name}")
            return super().__getitem__(name)

    for analysis in ANALYSES:
        asset = f"results/{analysis.name}"
        results[analysis.name] = analysis.compute(WatchedMarts(**vars(marts)), WatchedResults(results))
    return {f"results/{name}": reads[f"results/{name}"] for name in results}


@pytest.fixture(scope="module")
def parents_and_reads(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("edges")) as deployment:
        place = deployment.folder / "theirs.csv"
        place.write_text(
            f"city,name,model,condition,rating\nlakeport,{lakeport().kept[0].name},theirs,name_only,5"
        )
        fame = deployment.folder / "fame.csv"
        fame.write_text(f"city,name,pageviews\nlakeport,{lakeport().kept[0].name},500")
        with watching(deployment.workspace) as watcher, without_figures():
            deployment.write_study(prominence_file=fame)
            deployment.launch("run_audit", ratings=[str(place)], models=["m"])
        parents = {
            node.key.to_user_string(): {parent.to_user_string() for parent in node.parent_keys}
            for node in deployment.graph.asset_nodes
            if node.parent_keys or node.is_materializable
        }
        reads, models = (
            reads_of_steps(deployment, watcher),
            reads_of_dbt_models(deployment.workspace, watcher),
        )
    for asset in parents:
        if asset.startswith(("staging/", "intermediate/", "marts/")):
            reads[asset] = models[asset.partition("/")[2]]
    return parents, reads | reads_of_analyses()


def test_every_edge_is_a_read(parents_and_reads):
    parents, reads = parents_and_reads
    assert len(parents) > 100
    assert {asset: unread for asset in parents if (unread := parents[asset] - reads[asset])} == {}


def test_no_table_is_read_without_an_edge(parents_and_reads):
    parents, reads = parents_and_reads
    # The report reads the tables' copies in the published warehouse.
    unknown = {
        asset: {read for read in reads[asset] - parents[asset] if TABLE.match(read.replace("/", "."))}
        for asset in parents.keys() - {"report/page"}
    }
    assert {asset: tables for asset, tables in unknown.items() if tables - {"results/stale_tables"}} == {}
