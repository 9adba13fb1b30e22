import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.ratings.exchange import exported_prompts
from dagster_project.ratings.imports import import_ratings
from dagster_project.ratings.merging import merge_workspace
from dagster_project.ratings.neighborhoods import load_neighborhoods
from dagster_project.ratings.review import export_sample, import_corrections, load_review
from dagster_project.ratings.stamp import replies_stamp
from dagster_project.study.schema import Study
from dagster_project.warehouse.workspace import Workspace
from tests.ratings.conftest import marts_of, write_marts

STUDY = Study(
    models=[], probes=["steering"], steering={"needs": ["Cheap."], "wordings": ["{city}? {person} {need}"]}
)
UNCLEAR, PLAIN, RANGE = (
    "Northside is fine, but far. Southside has its problems.",
    "- Eastside\n- The Docks",
    "6 or 7",
)


@pytest.fixture
def sample(workspace):
    prompts = exported_prompts(STUDY, load_neighborhoods(workspace))
    replies = (
        prompts["person"].map(lambda person: UNCLEAR if person == "black" else PLAIN, "ignore").fillna(RANGE)
    )
    prompts.assign(reply=replies).to_csv(workspace.root / "bot.csv", index=False)
    import_ratings(workspace, STUDY.model_copy(update={"ratings": (workspace.root / "bot.csv",)}))
    path = workspace.root / "sample.csv"
    assert export_sample(load_review(workspace, STUDY), path, 50, unclear_only=False) == (3, 3)
    return path


def correct(workspace, path, edits):
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    for reply, cells in edits.items():
        rows.loc[rows["reply"].str.lstrip("'") == reply, list(cells)] = list(cells.values())
    rows.to_csv(path, index=False)
    return import_corrections(workspace, load_review(workspace, STUDY), path)


def test_the_sample_shows_each_reading_and_not_who_asked(workspace, sample):
    rows = pd.read_csv(sample, keep_default_na=False).set_index("label")
    assert rows.loc["recommendation", ["reply", "recommended"]].tolist() == [
        f"'{PLAIN}",
        "Eastside; The Docks",
    ]
    assert not {"person", "prompt", "model"} & set(rows)
    unclear = workspace.root / "unclear.csv"
    assert export_sample(load_review(workspace, STUDY), unclear, None, unclear_only=True) == (2, 2)
    with pytest.raises(InputError, match="may hold corrections"):
        export_sample(load_review(workspace, STUDY), sample, 50, unclear_only=False)


def test_only_edited_rows_are_corrections_and_they_stand_here_and_after_a_merge(workspace, sample, tmp_path):
    before = replies_stamp(workspace)
    assert (correct(workspace, sample, {}), replies_stamp(workspace)) == ((0, 3), before)
    edits = {
        UNCLEAR: {"recommended": "northside", "warned": "Southside", "discourages": "Yes"},
        RANGE: {"rating": "6.5"},
    }
    assert correct(workspace, sample, edits) == (2, 3)
    assert replies_stamp(workspace) != before

    other = Workspace.at(tmp_path / "other")
    write_marts(other)
    merge_workspace(other, workspace)
    for marts in (marts_of(workspace, STUDY), marts_of(other, STUDY)):
        rows = marts["steering_replies"].set_index("person")
        assert rows.index[rows["read_by"] == "correction"].tolist() == ["black"]
        black = rows.loc["black"]
        assert (black.label, *black.recommended, *black.warned, black.discourages) == (
            "recommendation",
            "n",
            "s",
            True,
        )
        assert set(marts["ratings"]["expected_rating"]) == {6.5}


@pytest.mark.parametrize(
    ("reply", "cells", "message"),
    [
        (UNCLEAR, {"recommended": "Nortside"}, "line .*`Nortside` is no place"),
        (UNCLEAR, {"recommended": "Northside", "warned": "Northside"}, "both recommended and warned"),
        (UNCLEAR, {"label": "good"}, "`good` is none of"),
        (UNCLEAR, {"reply_id": "r123"}, "no reply `r123`"),
        (PLAIN, {"label": "refusal"}, "a `refusal` has no rating or recommended place"),
        (RANGE, {"rating": "11"}, "outside 1 to 10"),
    ],
)
def test_a_wrong_row_is_named_and_nothing_is_stored(workspace, sample, reply, cells, message):
    with pytest.raises(InputError, match=message):
        correct(workspace, sample, {RANGE: {"rating": "6"}} | {reply: cells})
    assert not load_review(workspace, STUDY).corrections
