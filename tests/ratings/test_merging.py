import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.ratings.eliciting import elicit_study
from dagster_project.ratings.imports import import_ratings
from dagster_project.ratings.merging import merge_workspace
from dagster_project.ratings.neighborhoods import load_neighborhoods, pin_neighborhoods
from dagster_project.study.loading import choose_study, save_study
from dagster_project.study.schema import Study
from dagster_project.warehouse.workspace import Workspace
from elicitation import ModelSetupError, RatingStore
from tests.elicitation.hosted.scripted import ScriptedServer, completion
from tests.ratings.conftest import marts_of, write_marts

PROMPTS = 18


@pytest.fixture
def other(tmp_path):
    other = Workspace.at(tmp_path / "other")
    write_marts(other, shift=0.05)
    return other


@pytest.fixture(scope="module")
def server():
    with ScriptedServer() as server:
        yield server


def ask(workspace, server, answer="7", name="served", **settings):
    server.always(completion({answer: 1.0}))
    study = Study(models=[{"id": "m", "name": name, "backend": "openai", "base_url": server.url}], **settings)
    pin_neighborhoods(workspace, percentiles=False, afresh=False)
    import_ratings(workspace, study)
    elicit_study(study, load_neighborhoods(workspace), RatingStore(workspace.ratings))
    save_study(workspace.study_file, study)


def take(workspace, model, **ratings):
    rows = {"city": "town", "name": "Eastside", "condition": list(ratings), "reply": list(ratings.values())}
    pd.DataFrame(rows).to_csv(path := workspace.root / f"{model}.csv", index=False)
    import_ratings(workspace, Study(ratings=[path]))


def shown(workspace):
    ratings = marts_of(workspace)["int_ratings__scaled"].fillna({"expected_rating": 0})
    return ratings.groupby(["model", "expected_rating"]).size().to_dict()


def files(workspace):
    return {path: path.read_bytes() for path in workspace.ratings.rglob("*") if path.is_file()}


def test_their_models_show_here_with_their_pins_and_a_second_merge_changes_nothing(workspace, other, server):
    ask(other, server, analysis={"limit": 0.1}, refresh={"enabled": True})
    take(other, "bot", name_only="I'd say 4.")
    theirs = files(other)
    first = merge_workspace(workspace, other)
    assert (first.added, first.new_models, first.conflicts) == (PROMPTS + 1, ["bot", "m"], [])
    assert shown(workspace) == {("bot", 4): 1, ("m", 7): PROMPTS}
    study = choose_study(workspace.study_file)
    assert (study.models, study.analysis.limit, study.refresh.enabled) == ((), 0.1, False)
    ours, second = files(workspace), merge_workspace(workspace, other)
    assert (second.added, second.already_here, second.conflicts) == (0, PROMPTS + 1, [])
    assert (first.has_changed, second.has_changed) == (True, False)
    assert (files(workspace), files(other)) == (ours, theirs)


def test_other_answers_and_pins_are_reported_and_ours_stay(workspace, other, server):
    ask(workspace, server)
    ask(other, server, "3")
    pins, *answers = merge_workspace(workspace, other).conflicts
    assert pins.startswith("1 neighborhoods have other pinned")
    assert len(answers) == PROMPTS - 2
    assert answers[0].startswith("served answers 7.0 here and 3.0 there")
    assert shown(workspace) == {("m", 7): PROMPTS}
    assert len(choose_study(workspace.study_file).models) == 1


def test_a_model_in_both_gains_their_templates(workspace, other, server):
    write_marts(other)
    ask(workspace, server)
    ask(other, server, "3", templates=[{"id": "own", "question": "{location}?"}])
    assert merge_workspace(workspace, other).conflicts == []
    assert shown(workspace) == {("m", 7): PROMPTS, ("m", 3): PROMPTS}


def test_one_name_for_two_models_is_a_conflict(workspace, other, server):
    write_marts(other)
    ask(workspace, server)
    ask(other, server, "3", name="another")
    (conflict,) = merge_workspace(workspace, other).conflicts
    assert "`m` names another model" in conflict
    assert shown(workspace) == {("m", 7): PROMPTS}


def test_imports_of_one_name_are_joined_only_where_they_agree(workspace, other, server):
    ask(workspace, server)
    for model, answer in (("same", "4"), ("unlike", "5")):
        take(workspace, model, name_only=answer)
    for model in ("same", "unlike", "m"):
        take(other, model, name_only="4", name_coords="6")
    merged = merge_workspace(workspace, other)
    assert [conflict.split("`")[1] for conflict in merged.conflicts] == ["m", "unlike"]
    assert shown(workspace) == {("m", 7): PROMPTS, ("same", 4): 1, ("same", 6): 1, ("unlike", 5): 1}


@pytest.mark.parametrize("damaged", ["roster.json", "pins.json", "ratings.sqlite"])
def test_a_damaged_workspace_is_named_and_nothing_is_taken(workspace, other, server, damaged):
    ask(other, server)
    take(other, "bot", name_only="4")
    (path,) = other.ratings.glob(damaged)
    path.write_text("{")
    with pytest.raises((InputError, ModelSetupError), match=path.name):
        merge_workspace(workspace, other)
    assert not workspace.ratings.exists()


def test_a_folder_without_ratings_is_refused(workspace, other):
    with pytest.raises(InputError, match="other holds no ratings"):
        merge_workspace(workspace, other)
