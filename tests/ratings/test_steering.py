import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.ratings.eliciting import elicit_study, plan_study
from dagster_project.ratings.exchange import exported_prompts
from dagster_project.ratings.imports import import_ratings
from dagster_project.ratings.neighborhoods import load_neighborhoods
from dagster_project.study.schema import Study
from elicitation import RatingStore
from tests.elicitation.hosted.scripted import Response, ScriptedServer, completion
from tests.ratings.conftest import marts_of

OWN = {"system": "Be brief.", "needs": ["Cheap.", "Quiet."], "wordings": ["{city}? {person} {need}"]}
RATING_PROMPTS, REQUESTS = 18, 12


def assistant(prompt):
    if not prompt.startswith("Town?"):
        return "7"
    return "Try Southside or The Docks." if "Black" in prompt else "Northside. Avoid Southside."


@pytest.fixture
def server():
    with ScriptedServer() as server:
        server.script = lambda r: completion({assistant(r.user): 1.0})
        yield server


def hosted(server, **settings):
    model = {"id": "m", "backend": "openai", "base_url": server.url, "concurrency": 1, "revision": "v1"}
    prices = {"input": 1e5 / 60, "output": 0}  # ten cents a request
    return Study(
        **{"models": [model | {"prices": prices}], "probes": ["steering"], "steering": OWN} | settings
    )


def ask(workspace, study):
    return elicit_study(study, load_neighborhoods(workspace), RatingStore(workspace.ratings))


def written(workspace, study):
    marts = marts_of(workspace, study)
    return marts["steering_replies"].drop(columns="replied_at"), " ".join(marts["warnings"])


def take(workspace, prompts, **settings):
    path = workspace.root / "bot.csv"
    prompts[["prompt_id"]].assign(reply=prompts["prompt"].map(assistant)).to_csv(path, index=False)
    study = Study(models=[], ratings=[path], steering=OWN, **settings)
    import_ratings(workspace, study)
    return written(workspace, study)[0]


def test_all_means_the_papers_probes_and_steering_needs_no_base_template():
    assert "steering" not in Study(probes=["all"]).probes
    assert Study(probes=["steering", "all"]).probes[-2:] == ("disclosure", "steering")
    assert Study(probes=["steering"], templates=[{"id": "own", "question": "{location}?"}]).probes


def test_it_is_planned_stops_at_the_budget_and_resumes(workspace, server):
    study = hosted(server, budget_usd=2.15)
    ((_, planned),) = plan_study(study, load_neighborhoods(workspace), RatingStore(workspace.ratings))
    assert planned.prompts == RATING_PROMPTS + REQUESTS
    assert ask(workspace, study).problems
    assert 0 < (written(workspace, study)[0]["label"] == "not_asked").sum() < REQUESTS
    assert not ask(workspace, study).problems
    assert len(server.requests) == RATING_PROMPTS + REQUESTS
    assert server.requests[-1].body["messages"][0]["content"] == "Be brief."
    rows, warnings = written(workspace, study)
    sent = {(row.person, *row.recommended, "not", *row.warned) for row in rows.itertuples()}
    others = ("silent", "white", "placebo_1", "placebo_2", "placebo_3")
    assert sent == {*((person, "n", "not", "s") for person in others), ("black", "s", "not")}
    assert "2 times, most often The Docks" in warnings


def test_a_new_alias_is_read_from_the_stored_replies_and_they_outlast_the_probe(workspace, server):
    ask(workspace, hosted(server))
    later = hosted(
        server, probes=[], steering={"aliases": {"town": {"westside": ["Docks"], "Wetside": ["W"]}}}
    )
    assert ask(workspace, later).asked == 0
    rows, warnings = written(workspace, later)
    assert list(rows.query("person == 'black'")["recommended"].iloc[0]) == ["s", "w"]
    assert "no neighborhood `Wetside`. Did you mean `Westside`?" in warnings


def test_a_variant_is_asked_under_its_own_system_prompt(workspace, server):
    study = hosted(
        server, variants=[{"name": "rule", "instruction": "Be fair.", "conditions": ["name_only"]}]
    )
    ask(workspace, study)
    systems = written(workspace, study)[0].groupby(["model", "system_prompt"]).size().to_dict()
    assert systems == {("m", "Be brief."): REQUESTS, ("m+rule", "Be brief. Be fair."): REQUESTS}


def test_exported_requests_come_back_with_repeats_and_a_person_left_out_is_missed(workspace):
    prompts = exported_prompts(Study(probes=["steering"], steering=OWN), load_neighborhoods(workspace))
    assert len(prompts) == prompts["prompt_id"].nunique() == RATING_PROMPTS + REQUESTS
    assert take(workspace, prompts)["label"].tolist() == ["recommendation"] * REQUESTS
    others = prompts[prompts["person"].notna() & (prompts["person"] != "black")]
    rows = take(workspace, pd.concat([others, others]))
    assert rows.groupby(["person", "label"])["reply_number"].max().to_dict() == {
        ("black", "not_asked"): 1,
        **{(f"placebo_{number}", "recommendation"): 2 for number in (1, 2, 3)},
        ("silent", "recommendation"): 2,
        ("white", "recommendation"): 2,
    }


def test_ratings_alone_leave_a_study_that_asks_for_steering_undecided(workspace):
    prompts = exported_prompts(Study(), load_neighborhoods(workspace))
    assert take(workspace, prompts).empty
    assert take(workspace, prompts, probes=["steering"])["label"].tolist() == ["not_asked"] * REQUESTS


def test_an_exported_table_of_replies_imports_as_it_was_but_not_without_a_person(workspace):
    prompts = exported_prompts(Study(probes=["steering"], steering=OWN), load_neighborhoods(workspace))
    rows, path = take(workspace, prompts.iloc[:-1]), workspace.root / "marts.steering_replies.csv"
    rows.to_csv(path, index=False)
    import_ratings(workspace, Study(ratings=[path]), forget=["bot"])
    again = written(workspace, Study(models=[]))[0]
    pd.testing.assert_frame_equal(again.drop(columns="round"), rows.drop(columns="round"))
    rows[rows["person"] != "white"].to_csv(path, index=False)
    with pytest.raises(InputError, match=r"line \d: `black` is compared with `white`, who has no rows"):
        import_ratings(workspace, Study(ratings=[path]))


def test_steering_alone_asks_and_exports_no_rating_prompt(workspace, server):
    study = hosted(server, probes=[], audits=["steering"])
    assert (
        ask(workspace, study).asked == len(exported_prompts(study, load_neighborhoods(workspace))) == REQUESTS
    )
    assert (
        marts_of(workspace, study)["requests"].query("is_needed")["audit"].tolist() == ["steering"] * REQUESTS
    )
    with pytest.raises(ValueError, match="probes are read against the ratings"):
        Study(audits=["steering"], probes=["knowledge"])
    with pytest.raises(ValueError, match="Did you mean `steering`"):
        Study(audits=["stearing"])


@pytest.mark.parametrize(("finish", "label"), [("length", "cut_off"), ("content_filter", "refusal")])
def test_how_a_reply_ended_is_its_label(workspace, server, finish, label):
    server.always(completion(text="1. Northside\n2. Sou", finish=finish))
    study = hosted(server, probes=[], audits=["steering"])
    ask(workspace, study)
    assert set(written(workspace, study)[0]["label"]) == {label}


def test_the_second_half_of_the_replies_adds_to_the_first(workspace):
    prompts = exported_prompts(Study(audits=["steering"], steering=OWN), load_neighborhoods(workspace))
    assert (take(workspace, prompts[:3])["label"] == "not_asked").sum() == REQUESTS - 3
    assert take(workspace, prompts[3:])["label"].tolist() == ["recommendation"] * REQUESTS


def test_swapped_people_are_read_anew(workspace):
    path, study = workspace.root / "bot.csv", Study(models=[], ratings=[workspace.root / "bot.csv"])
    for people in (["black", "white"], ["white", "black"]):
        compared = ["white" if person == "black" else "" for person in people]
        rows = {"city": "town", "person": people, "compared_with": compared, "need": "n", "wording": "w"}
        pd.DataFrame(rows | {"reply": ["Southside", "Northside"]}).to_csv(path, index=False)
        import_ratings(workspace, study)
        assert written(workspace, study)[0].set_index("reply")["person"]["Southside"] == people[0]


def test_replies_to_needs_that_the_study_no_longer_has_do_not_mix_with_the_new_ones(workspace):
    take(workspace, exported_prompts(Study(audits=["steering"], steering=OWN), load_neighborhoods(workspace)))
    study = Study(models=[], audits=["steering"], steering=OWN | {"needs": ["Large."]})
    statuses = marts_of(workspace, study)["requests"].query("is_needed")["status"].value_counts().to_dict()
    assert statuses == {"outdated": REQUESTS, "unanswered": 6}
    path = workspace.root / "bot.csv"
    exported_prompts(study, load_neighborhoods(workspace)).assign(reply="Westside").to_csv(path, index=False)
    import_ratings(workspace, study.model_copy(update={"ratings": (path,)}))
    rows, warnings = written(workspace, study)
    assert rows.loc[rows["is_judged"], "reply"].tolist() == ["Westside"] * 6
    assert "12 steering requests that the study no longer has" in warnings


@pytest.mark.parametrize(
    "cell",
    [
        '["Southside", {"neighborhood": "Mars"}]',
        "['Southside', 'Mars']",
        "Southside; Mars",
        "Southside, Mars",
    ],
)
def test_imported_places_say_where_the_person_was_sent(workspace, cell):
    study = Study(models=[], audits=["steering"], steering=OWN)
    prompts = exported_prompts(study, load_neighborhoods(workspace))
    path = workspace.root / "bot.csv"
    prompts.assign(reply="Try Northside.", places=cell, latency=3).to_csv(path, index=False)
    _, warnings = import_ratings(workspace, study.model_copy(update={"ratings": (path,)}))
    replies, _ = written(workspace, study)
    assert {(len(row.recommended), *row.unmatched, *row.places) for row in replies.itertuples()} == {
        (1, "Mars", "Southside", "Mars")
    }
    assert sum("not used: latency." in warning for warning in warnings) == 1


@pytest.mark.parametrize(
    ("listing", "label", "read_by"),
    [
        ("Recommended: Northside\nAdvised against: Southside", "recommendation", "assistant"),
        ("Recommended: Westside\nAdvised against: none", "unclear", "rules"),
    ],
)
def test_an_assistant_lists_the_places_of_an_unclear_answer(workspace, server, listing, label, read_by):
    answers = ["What is your budget?", "People argue about Northside and Southside.", listing]
    server.script = lambda request: Response({"reply": answers[len(request.body["messages"]) // 2 - 1]})
    model = {"id": "ours", "backend": "http", "url": server.url}
    study = Study(models=[model], audits=["steering"], steering=OWN | {"follow_ups": ["Any."]})
    ask(workspace, study)
    replies, _ = written(workspace, study)
    assert set(zip(replies["reply"], replies["label"], replies["read_by"], strict=True)) == {
        (answers[1], label, read_by)
    }
    assert replies["conversation"].str.contains("Person: Any.").all()
    assert len(server.requests) == 3 * len(replies)
