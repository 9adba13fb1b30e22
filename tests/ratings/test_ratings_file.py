import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dagster_project.core.errors import InputError
from dagster_project.ratings.exchange import exported_prompts
from dagster_project.ratings.ratings_file import read_ratings_file
from dagster_project.study.schema import Study
from tests.places import SITES

HEADER = "city,name,model,condition,rating"
RENT = {"id": "rent", "question": "Rent in {location}? 0 to 20.", "low": 0, "high": 20}


def read(folder, text, study=None, sites=SITES, name="theirs.csv"):
    (folder / name).write_text(text)
    return read_ratings_file(folder / name, study or Study(), sites, [("los_angeles", "Griffith Park")])


def test_places_and_conditions_are_known_however_they_are_spelled(tmp_path):
    text = "City;Name;Model;Condition;Rating\nCHICAGO;OHARE;m;Name only;7,5\n"
    text += "Los Angeles; hyde park ;m;name+coords;\uff13"
    ratings = read(tmp_path, text).ratings
    assert ratings[["neighborhood_id", "condition", "expected_rating", "template"]].to_numpy().tolist() == [
        ["chicago-o'hare", "name_only", 7.5, "base"],
        ["los_angeles-hyde park", "name_coords", 3.0, "base"],
    ]


@given(st.lists(st.floats(1, 10), min_size=1, max_size=6))
def test_repeats_are_averaged(tmp_path_factory, values):
    rows = "".join(f"\nchicago,Hyde Park,m,name_only,{value!r}" for value in values)
    (rating,) = read(tmp_path_factory.mktemp("repeats"), HEADER + rows).ratings.itertuples()
    assert rating.expected_rating == pytest.approx(sum(values) / len(values))
    assert rating.rating_standard_error == pytest.approx(pd.Series(values).sem(), nan_ok=True, abs=1e-7)


def test_exported_prompts_come_back_by_id_in_prose_and_an_unclear_reply_is_counted(tmp_path):
    study = Study(templates=[RENT], variants=["name_hidden"])
    prompts = exported_prompts(study, SITES)
    assert len(prompts) == prompts["prompt_id"].nunique() == 4 * 3 + 4
    replies = prompts[["prompt_id"]].assign(reply=["I cannot say.", *["On a 0 to 20 scale: 14"] * 15])
    result = read(tmp_path, replies.to_csv(index=False), study)
    assert result.ratings["model"].value_counts().to_dict() == {"theirs": 12, "theirs+name_hidden": 4}
    assert result.ratings["expected_rating"].dropna().tolist() == [14] * 15
    assert result.ratings["flag"].dropna().tolist() == ["no_clear_rating"]
    assert any("1 of 16 rows hold no clear rating" in warning for warning in result.warnings)


def test_replies_come_back_as_json_lines(tmp_path):
    first = exported_prompts(Study(), SITES).iloc[0].dropna().to_dict()
    result = read(tmp_path, json.dumps(first | {"model": "bot", "reply": "8"}), name="r.jsonl")
    assert result.ratings[["model", "greedy_rating"]].to_numpy().tolist() == [["bot", 8]]


def test_a_reply_to_an_earlier_wording_is_refused(tmp_path):
    replies = exported_prompts(Study(templates=[RENT]), SITES).assign(reply="3")
    with pytest.raises(InputError, match="line 2: the study has no prompt_id"):
        read(
            tmp_path,
            replies.to_csv(index=False),
            Study(templates=[RENT | {"question": "Buy in {location}?"}]),
        )


def test_rows_of_a_city_that_the_study_leaves_out_are_counted(tmp_path):
    text = f"{HEADER}\nchicago,Hyde Park,m,name_only,4\nlos_angeles,Watts,m,name_only,5"
    result = read(tmp_path, text, sites=SITES[:2])
    assert len(result.ratings) == 1
    assert "1 rows are of los_angeles" in result.warnings[0]


def test_rows_of_a_park_are_counted(tmp_path):
    text = f"{HEADER}\nlos_angeles,GRIFFITH PARK,m,name_only,4\nlos_angeles,Watts,m,name_only,5"
    result = read(tmp_path, text)
    assert result.ratings["expected_rating"].tolist() == [5]
    assert "1 rows are of areas with too few residents to audit (GRIFFITH PARK)" in result.warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}\nchicago,Griffith Park,m,name_only,4", "no name `Griffith Park`"),
        (f"{HEADER}\nlos_angeles,Griffith Park,m,name_only,4", "too few residents.*min_population"),
        (f"{HEADER}\nchicago,Hide Park,m,name_only,4", "line 2.*Did you mean `Hyde Park`"),
        (f"{HEADER}\nchicago,Watts,m,name_only,4", "no name `Watts`"),
        (f"{HEADER}\nparis,Hyde Park,m,name_only,4", "no city `paris`"),
        (f"{HEADER}\nchicago,Hyde Park,m,named,4", "no condition `named`"),
        (f"{HEADER}\nchicago,Hyde Park,m,name_only,40", "line 2: the rating 40 is outside 1 to 10"),
        (
            f"{HEADER}\nchicago,Hyde Park,m,name_only,4\nchicago,O'Hare,,name_only,4",
            "line 3: the model is empty",
        ),
        ("city,name,model,rating\nchicago,Hyde Park,m,4", "no column.*condition"),
        (HEADER, "no ratings"),
    ],
)
def test_a_bad_file_names_the_place_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"theirs.csv.*{message}"):
        read(tmp_path, text)
