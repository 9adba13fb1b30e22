import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagster_project.core.errors import InputError
from dagster_project.warehouse.data_versions import CODE, TODAY, DataVersions, Materialization
from dagster_project.warehouse.workspace import Workspace

GIVEN = {CODE: "1", TODAY: "Monday"}
CHAIN = {"raw": [], "view": ["raw"], "mart": ["view", TODAY]}


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace.at(tmp_path)
    (tmp_path / "raw").write_text("rows")
    made = {
        "raw": Materialization("a", files=[tmp_path / "raw"]),
        "view": Materialization(),
        "mart": Materialization("m"),
    }
    DataVersions(workspace, GIVEN).record(made, CHAIN)
    return workspace


@settings(max_examples=15)
@given(st.lists(st.sets(st.integers(0, 6)), min_size=7, max_size=7), st.integers(0, 6))
def test_a_change_makes_stale_exactly_what_rests_on_it(tmp_path_factory, parents, changed):
    reads = {
        str(node): [str(parent) for parent in mine if parent < node] for node, mine in enumerate(parents)
    }
    versions = DataVersions(Workspace.at(tmp_path_factory.mktemp("graph")), GIVEN)
    versions.record({asset: Materialization(asset) for asset in reads}, reads)
    versions.record({str(changed): Materialization("new")}, reads)
    below = {str(changed)}
    for asset, inputs in reads.items():
        below |= {asset} if below.intersection(inputs) else set()
    assert set(versions.stale(reads)) == below - {str(changed)}


def test_an_input_made_again_with_the_same_content_changes_nothing(workspace):
    versions = DataVersions(workspace, GIVEN)
    versions.forget(["raw"])
    assert DataVersions(workspace, GIVEN).stale(CHAIN) == ["raw", "view", "mart"]
    versions.record({"raw": Materialization("a")}, CHAIN)
    assert DataVersions(workspace, GIVEN).stale(CHAIN) == []


@pytest.mark.parametrize(("change", "stale"), [({TODAY: "Tuesday"}, ["mart"]), ({CODE: "2"}, list(CHAIN))])
def test_the_date_and_the_code_are_inputs(workspace, change, stale):
    versions = DataVersions(workspace, GIVEN | change)
    assert versions.stale(CHAIN) == stale
    assert versions.stale(CHAIN, ignoring=change) == []


def test_a_file_that_was_touched_makes_its_asset_stale(workspace):
    (workspace.root / "raw").write_text("other rows")
    assert DataVersions(workspace, GIVEN).stale(CHAIN) == list(CHAIN)


def test_the_versions_go_with_the_private_database(workspace):
    workspace.private_database.write_text("damaged")
    with pytest.raises(InputError, match=r"delete .*build"):
        DataVersions(workspace, GIVEN)
    workspace.private_database.unlink()
    assert DataVersions(workspace, GIVEN).stale(CHAIN) == list(CHAIN)
