"""What an import adds to, what it replaces, and what the study then still lacks."""

from datetime import UTC, datetime

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dagster_project.ratings.exchange import exported_prompts
from dagster_project.ratings.imports import import_ratings
from dagster_project.ratings.neighborhoods import load_neighborhoods
from dagster_project.study.schema import Study
from tests.ratings.conftest import marts_of

RENT = {"id": "rent", "system": "You advise renters.", "question": "Rent in {location}? 1 to 10."}
# The rows of an export, for the four neighborhoods.
COORDS, NAMES, BOTH, CONTROLS, ALL = range(4), range(4, 8), range(8, 12), range(12, 18), range(18)


def take(
    workspace, lines, reply="7", *, columns=("prompt_id",), forget=(), fresh_since=None, settings=None, **more
):
    """Import these lines of the export, and return what the user is told."""
    study = Study(models=[], **settings or {})
    prompts = exported_prompts(study, load_neighborhoods(workspace)).iloc[list(lines)]
    path = workspace.root / "bot.csv"
    prompts[list(columns)].assign(model="bot", reply=reply, **more).to_csv(path, index=False)
    return " ".join(
        import_ratings(workspace, study.model_copy(update={"ratings": (path,)}), forget, fresh_since)[1]
    )


def state(workspace, **settings):
    """The ratings in the tables, and the needed requests that keep the model from passing."""
    marts = marts_of(workspace, Study(models=[], **settings))
    lacking = marts["requests"].query("is_needed and status != 'answered'")
    return marts["int_ratings__scaled"]["expected_rating"].value_counts().to_dict(), lacking.groupby(
        ["status", "condition"]
    ).size().to_dict()


@pytest.mark.parametrize(
    ("lines", "lacking"),
    [
        (ALL, {}),
        (NAMES, {}),
        (BOTH, {}),
        (COORDS, {"name_only": 4}),
        (CONTROLS, {"name_only": 4}),
        (range(6), {"name_only": 2}),
        (range(9), {"name_coords": 3}),
        (range(15), {"unfavorable": 3}),
    ],
)
def test_a_file_that_stops_early_or_gives_no_name_lacks_replies(workspace, lines, lacking):
    take(workspace, lines)
    assert state(workspace)[1] == {("unanswered", condition): count for condition, count in lacking.items()}


def test_a_template_of_the_study_that_a_file_leaves_out_lacks_replies(workspace):
    take(workspace, ALL)
    assert state(workspace, templates=["base", RENT])[1] == {("unanswered", "name_only"): 4}


@pytest.mark.parametrize("rest", [range(6, 18), range(4, 18), ALL])
def test_the_rest_of_the_replies_adds_to_them(workspace, rest):
    assert take(workspace, range(6)) == ""
    assert "the replies to 12 more requests are added to the 6" in take(workspace, rest)
    assert state(workspace) == ({7: 18}, {})
    assert take(workspace, ALL) == ""


def test_empty_replies_are_missing_and_filling_them_in_adds_them(workspace):
    assert "12 of 18 rows hold no reply" in take(workspace, ALL, ["7"] * 6 + [" "] * 12)
    assert state(workspace) == ({7: 6}, {("unanswered", "name_only"): 2})
    take(workspace, ALL, [""] * 6 + ["8"] * 12)
    assert state(workspace) == ({7: 6, 8: 12}, {})


@pytest.mark.parametrize(
    ("replies", "reason"),
    [
        (["7"] * 5 + ["2"], "1 of its requests had other replies before"),
        (["7"] * 6, "it brings no new request"),
    ],
)
def test_a_new_version_borrows_nothing(workspace, replies, reason):
    take(workspace, ALL)
    assert f"`bot` is taken for a new version, as {reason}" in take(workspace, range(6), replies)
    ratings, lacking = state(workspace)
    assert (sum(ratings.values()), lacking) == (6, {("unanswered", "name_only"): 2})


@pytest.mark.parametrize("sign", ["version", "fresh_since", "forget"])
def test_a_new_version_with_other_requests_is_known_by_what_the_user_says(workspace, sign):
    take(workspace, range(6), version="1")
    told = {"version": "2", "fresh_since": datetime.now(UTC), "forget": ["bot"]}
    take(workspace, range(6, 18), "2", **{sign: told[sign]})
    assert state(workspace)[0] == {2: 12}


def test_a_new_version_of_a_model_sets_aside_its_variants_too(workspace):
    take(workspace, range(28), settings={"variants": ["name_hidden"]})
    take(workspace, ALL, "2")
    assert marts_of(workspace)["models"]["model"].tolist() == ["bot"]


@pytest.mark.parametrize(
    "columns",
    [
        ["prompt_id"],
        ["city", "name", "condition", "template"],
        ["city", "name", "condition", "template", "prompt"],
    ],
)
@pytest.mark.parametrize(
    "change", [{"question": "Buy in {location}? 1 to 10."}, {"system": "Be brief."}, {"system": None}]
)
def test_replies_to_an_earlier_wording_stay_shown_and_are_outdated(workspace, columns, change):
    take(workspace, NAMES, columns=columns, settings={"templates": [RENT]})
    assert state(workspace, templates=[RENT | {"controls": ["crime"]}]) == ({7: 4}, {})
    assert state(workspace, templates=[RENT | change]) == ({7: 4}, {("outdated", "name_only"): 4})


def test_importing_the_same_file_again_does_not_make_it_current(workspace):
    columns, changed = ["city", "name", "condition", "template"], RENT | {"system": "Be brief."}
    for template in (RENT, changed):
        take(workspace, NAMES, columns=columns, settings={"templates": [template]})
    assert state(workspace, templates=[changed])[1] == {("outdated", "name_only"): 4}
    take(workspace, NAMES, settings={"templates": [changed]})
    assert state(workspace, templates=[changed])[1] == {}


def test_a_file_that_states_another_prompt_is_outdated(workspace):
    take(workspace, NAMES, columns=["city", "name", "condition"], prompt="Is it nice?")
    assert state(workspace)[1] == {("outdated", "name_only"): 4}


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.floats(1, 10), min_size=1, max_size=6))
def test_repeats_are_averaged_and_counted(workspace, values):
    replies = [*map(repr, values), "I can't rate that.", "5 or 6"]
    take(workspace, [4] * len(replies), replies, rating=[*map(repr, values), "", ""])
    (rating,) = marts_of(workspace)["ratings"].itertuples()
    assert rating.expected_rating == pytest.approx(sum(values) / len(values))
    assert rating.rating_standard_error == pytest.approx(pd.Series(values).sem(), nan_ok=True, abs=1e-7)
    counts = (rating.reply_count, rating.unrated_count, rating.refusal_count, rating.flag)
    assert counts == (len(replies), 2, 1, "some_replies_unclear")
