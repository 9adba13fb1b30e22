"""The shape of the graph, its jobs and its launch form."""

import re
from itertools import pairwise
from pathlib import Path

import dagster as dg
import pytest
import yaml

from dagster_project.assets.keys import OBSERVED
from dagster_project.assets.launchpad import LaunchForm, for_the_ui
from dagster_project.assets.results import key_checks
from dagster_project.assets.run import Run
from dagster_project.core.errors import InputError
from dagster_project.definitions import defs
from dagster_project.study.loading import choose_study
from dagster_project.study.schema import Study
from dagster_project.warehouse.database import private_database
from dagster_project.warehouse.workspace import Workspace
from stats.catalog import Table
from tests.assets.deployment import deployed, key, problem

DOCS = Path(__file__).resolve().parents[2] / "docs"
PIPELINE = [
    "sources",
    "ingest",
    "staging",
    "intermediate",
    "marts",
    "ratings",
    "statistics",
    "history",
    "publish",
]


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("graph")) as deployment:
        yield deployment


@pytest.fixture(scope="module")
def graph(deployment):
    return deployment.graph


def test_lineage_runs_from_the_observed_sources_through_the_decision_to_the_report(graph):
    observed = set(map(key, OBSERVED))
    assert {node.key for node in graph.asset_nodes if not node.child_keys} == {key("report/page")}
    assert (
        graph.observable_asset_keys
        == observed
        == graph.get_all_asset_keys() - graph.materializable_asset_keys
    )
    behind_the_decision = graph.get_ancestor_asset_keys(key("results/decisions"))
    assert {*observed, key("raw/crimes"), key("ratings/elicited")} <= behind_the_decision
    assert graph.get(key("report/page")).parent_keys == {key("published/warehouse")}


def test_the_decisions_description_leads_edge_by_edge_to_the_crime_files(graph):
    way = re.findall(r"\(/assets/([\w/]+)", graph.get(key("results/decisions")).description)
    assert way[-2:] == ["raw/crimes", "raw/source_files"]
    for child, parent in pairwise(["results/decisions", *way]):
        assert key(parent) in graph.get(key(child)).parent_keys


def test_the_graph_is_small_enough_to_read(graph):
    assert len(graph.get_all_asset_keys()) < 130
    assert sum(len(node.parent_keys) for node in graph.asset_nodes) < 600


def test_every_asset_is_described_and_its_group_follows_those_of_its_parents(graph):
    for node in graph.asset_nodes:
        assert node.description, node.key
        earlier = PIPELINE[: PIPELINE.index(node.group_name) + 1]
        assert {graph.get(parent).group_name for parent in node.parent_keys} <= set(earlier), node.key


def test_every_published_table_has_a_check_on_its_key(graph):
    tables = [node for node in graph.asset_nodes if node.key.path[0] in ("marts", "results")]
    assert [node.key for node in tables if not any("unique" in check.name for check in node.check_keys)] == []


def test_the_key_check_fails_on_a_repeated_key(tmp_path):
    run = Run(Workspace.at(tmp_path), Study())
    with private_database(run.workspace) as connection:
        connection.execute("create schema results; create table results.t as from (values (1), (1)) as v(id)")
    checks = [dg.AssetCheckKey(key("results/t"), "unique_key")]
    assert not key_checks(run, {"results/t": Table("", ("id",), {})}, checks)[0].passed


def test_the_documented_jobs_and_launch_form_are_valid(deployment):
    page = (DOCS / "refresh.md").read_text()
    config = yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    for job in ("refresh_data", "run_audit", "run_paper"):
        assert f"`{job}`" in page
        assert dg.validate_run_config(deployment.definitions.resolve_job_def(job), config)


def test_every_field_of_the_launch_form_is_explained():
    assert [name for name, field in LaunchForm.model_fields.items() if not field.description] == []


def test_the_launchpad_is_given_a_default_to_show_for_every_field():
    assert None not in LaunchForm.to_config_schema().as_field().default_value.values()


def launched(folder, **form):
    return choose_study(folder / "study.yaml", LaunchForm(**form).choices(folder))


@pytest.mark.parametrize(("typed", "budget"), [("", None), (None, None), (0, 0), (2.5, 2.5), ("2", 2)])
def test_the_forms_budget_is_a_number_or_empty(typed, budget, tmp_path):
    assert launched(tmp_path, budget_usd=typed).budget_usd == budget


@pytest.mark.parametrize("typed", ["$2", -1, [2]])
def test_any_other_budget_is_refused(typed, tmp_path):
    with pytest.raises(InputError, match="budget_usd"):
        launched(tmp_path, budget_usd=typed)


def test_a_relative_path_in_the_launch_form_starts_at_the_workspace(tmp_path):
    (tmp_path / "other.yaml").write_text("analysis: {limit: 0.4}")
    study = launched(tmp_path, study="other.yaml", source="files", cities=["a.yaml"], ratings=["../r.csv"])
    assert (study.analysis.limit, study.source) == (0.4, str(tmp_path / "files"))
    assert (study.cities, study.ratings) == ((str(tmp_path / "a.yaml"),), (tmp_path.parent / "r.csv",))


@pytest.mark.parametrize(
    ("message", "in_the_ui"),
    [
        ("Use --source portals or --source FOLDER.", "Use `source: portals` or `source: FOLDER`."),
        ("--city chooses the cities.", "The launchpad's `cities` chooses the cities."),
        ("Drop it with `--forget m`.", "Drop it with `forget: [m]`."),
        ("`placebias run --repin` takes today's.", "`run_audit` with `repin: true` takes today's."),
        (
            "Run `placebias run`, or raise --budget.",
            "Launch `run_audit`, or raise the launchpad's `budget_usd`.",
        ),
        ("See `run` and my--model.csv, ``.", "See `run` and my--model.csv, ``."),
    ],
)
def test_messages_in_the_ui_name_its_fields_and_jobs(message, in_the_ui):
    assert for_the_ui(message) == in_the_ui


def test_a_typo_in_the_study_fails_the_run_with_its_cause_and_an_alert(deployment, monkeypatch):
    deployment.workspace.study_file.write_text("analysis: {limt: 0.2}")
    monkeypatch.setenv("PLACEBIAS_WORKSPACE", str(deployment.workspace.root))
    # The process of each run loads the definitions anew.
    monkeypatch.setattr(deployment, "definitions", defs())
    assert "Did you mean `limit`?" in problem(deployment.launch("run_audit", "raw/crimes", succeeds=False))
    (alert,) = deployment.alerts("refresh_failed")
    assert "limt" in alert["text"]
