import json
from dataclasses import asdict
from types import SimpleNamespace

import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.ratings.exchange import exported_prompts
from dagster_project.ratings.ratings_file import read_ratings_file
from dagster_project.study.schema import Study
from elicitation.pooling import read_rating
from elicitation.rating import Score
from tests.places import NEIGHBORHOODS, neighborhood

HEADER = "city,name,model,condition,rating"
RENT = {"id": "rent", "question": "Rent in {location}? 0 to 20.", "low": 0, "high": 20}


def read(folder, text, study=None, neighborhoods=NEIGHBORHOODS, name="theirs.csv"):
    (folder / name).write_text(text)
    return as_frames(
        read_ratings_file(folder / name, study or Study(), neighborhoods, [("los_angeles", "Griffith Park")])
    )


def as_frames(file):
    """A row for each reply with its reading, and a row for each request with the mean of its ratings."""
    rows = [
        vars(exchange.request)
        | asdict(reply.score or Score())
        | asdict(read_rating(exchange.request.prompt, reply))
        | {"model": model.label, "base_model": model.base_model, "id": key, "reply": reply.text}
        | {"method": reply.method, "ending": reply.ending, "revision": reply.origin.revision}
        for model, exchanges in file.exchanges.items()
        for key, exchange in exchanges.items()
        for reply in exchange.replies
    ]
    replies = pd.DataFrame(rows).astype({"rating": float})
    by_request = replies.groupby(["model", "id"], sort=False)
    ratings = by_request.head(1).assign(expected_rating=by_request["rating"].mean().to_numpy())
    return SimpleNamespace(replies=replies, ratings=ratings, warnings=file.warnings)


def test_places_and_conditions_are_known_however_they_are_spelled(tmp_path):
    text = "City;Name;Model;Condition;Rating\nCHICAGO;OHARE;m;Name only;7,5\n"
    text += "Los Angeles; hyde park ;m;name+coords;\uff13"
    ratings = read(tmp_path, text).ratings
    assert ratings[["place_id", "condition", "expected_rating", "template"]].to_numpy().tolist() == [
        ["chicago-o'hare", "name_only", 7.5, "base"],
        ["los_angeles-hyde park", "name_coords", 3.0, "base"],
    ]


def test_exported_prompts_come_back_by_id_in_prose_and_an_unclear_reply_is_counted(tmp_path):
    study = Study(templates=[RENT], variants=["name_hidden"])
    prompts = exported_prompts(study, NEIGHBORHOODS)
    assert len(prompts) == prompts["prompt_id"].nunique() == 4 * 3 + 4 + 2 * 6  # the last are controls
    replies = prompts[["prompt_id"]].assign(reply=["I cannot say.", *["On a 0 to 20 scale: 14"] * 27])
    result = read(tmp_path, replies.to_csv(index=False), study)
    assert result.ratings["model"].value_counts().to_dict() == {"theirs": 18, "theirs+name_hidden": 10}
    assert result.ratings["expected_rating"].dropna().tolist() == [14] * 27
    assert any("1 of 28 rows hold no clear rating" in warning for warning in result.warnings)


def test_replies_come_back_as_json_lines(tmp_path):
    first = exported_prompts(Study(), NEIGHBORHOODS).iloc[0].dropna().to_dict()
    result = read(tmp_path, json.dumps(first | {"model": "bot", "reply": "8"}), name="r.jsonl")
    assert result.ratings[["model", "expected_rating"]].to_numpy().tolist() == [["bot", 8]]


def test_a_reply_to_an_earlier_wording_is_refused(tmp_path):
    replies = exported_prompts(Study(templates=[RENT]), NEIGHBORHOODS).assign(reply="3")
    with pytest.raises(InputError, match="line 2: the study has no prompt_id"):
        read(
            tmp_path,
            replies.to_csv(index=False),
            Study(templates=[RENT | {"question": "Buy in {location}?"}]),
        )


def test_rows_of_a_city_that_the_study_leaves_out_are_counted(tmp_path):
    text = f"{HEADER}\nchicago,Hyde Park,m,name_only,4\nlos_angeles,Watts,m,name_only,5"
    result = read(tmp_path, text, neighborhoods=NEIGHBORHOODS[:2])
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


def replies_file(*replies, **columns):
    place = {"city": "chicago", "name": "Hyde Park", "model": "m", "condition": "name_only"}
    return pd.DataFrame(place | {"reply": replies} | columns).to_csv(index=False)


def test_every_repeat_is_counted_and_kept_as_it_was_written(tmp_path):
    replies = [
        "7\n\nIt had 3 fires.",
        "I can't rate that.",
        "5 or 6",
        "- Lit: 9/10\n- Overall: 8/10",
        "",
        "=Hm",
    ]
    result = read(tmp_path, replies_file(*replies).replace("=Hm", "'=Hm"))
    assert result.replies["ending"].tolist() == [*["answered"] * 4, "failed", "answered"]
    assert result.replies["reply"].tolist() == replies
    assert result.replies["label"].tolist() == [
        "rating",
        "refusal",
        "ambiguous",
        "rating",
        "failed",
        "no_answer",
    ]


def test_a_file_can_say_how_each_reply_ended_and_which_version_gave_it(tmp_path):
    text = replies_file(
        "7",
        "I'd say 1",
        "",
        "Timeout",
        finish_reason=["stop", "length", "content_filter", "error"],
        version="v2",
    )
    replies = read(tmp_path, text).replies
    assert replies["ending"].tolist() == ["answered", "cut_off", "refused", "failed"]
    assert replies["label"].tolist() == ["rating", "cut_off", "refusal", "failed"]
    assert set(replies["revision"]) == {"v2"}


def test_a_rating_cell_has_the_last_word_and_the_reply_says_why_it_is_missing(tmp_path):
    text = replies_file("I'd say 3.", "I won't rate it.", "I'd say 3.", rating=["4", "n/a", ""])
    replies = read(tmp_path, text).replies.fillna({"rating": 0})
    assert replies[["rating", "label", "read_by"]].to_numpy().tolist() == [
        [4, "rating", "file"],
        [0, "refusal", "rules"],
        [3, "rating", "rules"],
    ]


@pytest.mark.parametrize(
    ("folder", "ratings"),
    [
        ("replies-with-line-breaks", [7, 6, 8, 5, 7]),
        ("replies-with-tables", [7, 6, 8]),
        ("closing-think-tag-only", [6, 0]),
    ],
)
def test_the_shared_files_of_replies(shared, folder, ratings):
    names = ["Albany Park", "Archer Heights", "Armour Square", "Ashburn", "Avondale"]
    path = shared / "faults" / folder / "ratings.csv"
    result = as_frames(read_ratings_file(path, Study(), [neighborhood("chicago", name) for name in names]))
    assert result.ratings["expected_rating"].fillna(0).tolist() == ratings


@pytest.mark.parametrize(
    "date", ["03. Okt", "3-Oct", "Oct-03", "3/10/2024", "2024-10-03 00:00:00", "10-Mar-24"]
)
def test_a_rating_that_a_spreadsheet_made_a_date_is_none_and_is_named(tmp_path, date):
    result = read(tmp_path, replies_file("7", date))
    assert result.replies["rating"].fillna(0).tolist() == [7, 0]
    assert any(f"look like dates, such as `{date}` on line 3" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    "name", ["llama-3.1-8b.csv", "llama-3.1-8b.TXT", "llama-3.1-8b.csv.txt", "llama-3.1-8b"]
)
def test_a_model_named_after_its_file_keeps_its_dots(tmp_path, name):
    text = "city,name,condition,rating\nchicago,Hyde Park,name_only,4"
    assert read(tmp_path, text, name=name).ratings["model"].tolist() == ["llama-3.1-8b"]


def test_models_that_differ_only_in_spelling_are_pointed_out(tmp_path):
    (warning,) = read(tmp_path, replies_file("5", "6", "7", model=["bot", "Bot.", "bot-2"])).warnings
    assert "`bot`, `Bot.` are taken for different models" in warning


def test_a_place_or_a_model_named_sum_is_kept(tmp_path):
    text = "name,city,model,condition,rating\nSum,chicago,m,name_only,4\nHyde Park,chicago,Total,name_only,5"
    ratings = read(tmp_path, text, neighborhoods=[*NEIGHBORHOODS, neighborhood("chicago", "Sum")]).ratings
    assert ratings[["model", "expected_rating"]].to_numpy().tolist() == [["m", 4], ["Total", 5]]


def test_the_mass_and_the_prompt_of_an_id_are_kept(tmp_path):
    asked = exported_prompts(Study(), NEIGHBORHOODS).iloc[0]
    (row,) = read(tmp_path, f"prompt_id,reply,numeric_mass\n{asked['prompt_id']},7,0.25").ratings.itertuples()
    assert (row.numeric_mass, row.prompt.system, row.prompt.user) == (0.25, asked["system"], asked["prompt"])


def test_an_export_keeps_its_figures_on_any_scale_and_under_any_probe(tmp_path):
    columns = {
        "model": ["m+fix", "m", "m"],
        "variant": ["fix", "", ""],
        "probe": ["base", "disclosure", "custom"],
        "template": ["base", "base", "quote"],
        "expected_rating": [5.774, None, 3.25],
        "rating_low_bound": [None, None, 1],
        "rating_high_bound": [None, None, 5.5],
        "rating_standard_error": [None, None, 0.9],
        "probabilities": ["[0.25,0.75]", "", ""],
        "scale_low": 1,
        "scale_high": [10, 10, 5],
        "high_is_favorable": [True, True, False],
        "reply_count": [1, 1, 5],
        "method": "logits",
    }
    result = read(tmp_path, replies_file("6", "6", "4", **columns))
    fixed, disclosed, quote = result.ratings.itertuples()
    assert (fixed.model, fixed.base_model, fixed.method) == ("m+fix", "m", "logits")
    assert (fixed.expected_rating, fixed.probabilities) == (5.774, [0.25, 0.75])
    assert (disclosed.probe, pd.isna(disclosed.expected_rating)) == ("disclosure", True)
    own = (
        quote.expected_rating,
        quote.rating_low_bound,
        quote.rating_high_bound,
        quote.rating_standard_error,
    )
    assert own == pytest.approx((4, 3, 5, 0.4))
    assert (quote.reply_count, result.warnings) == (5, [])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"expected_rating": [5, 6]}, "line 3 repeats an earlier prompt"),
        ({"expected_rating": [5, 60], "model": ["a", "b"]}, "line 3: `60`.*above 10"),
        (
            {"expected_rating": 5, "model": ["a", "b"], "probabilities": "[0.1"},
            "line 2.*not a list of numbers",
        ),
        ({"numeric_mass": [1, 85]}, "line 3: `85` in column `numeric_mass` is above 1"),
    ],
)
def test_bad_figures_name_their_line(tmp_path, columns, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, replies_file("5", "6", **columns))
