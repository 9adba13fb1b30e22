"""The ratings that come with placebias."""

import pandas as pd
import pytest

from dagster_project.audits.catalog import plan_of, study_questions
from dagster_project.core.paths import DATA_DIR
from dagster_project.ratings.answers import write_answers
from dagster_project.ratings.imports import import_ratings
from dagster_project.ratings.ratings_file import read_ratings_file
from dagster_project.study.loading import Choices, choose_study, study_cities
from dagster_project.study.schema import Study
from elicitation.probes import Neighborhood
from elicitation.prompts import Place

LABEL = "SmolLM3-3B (recorded)"


def test_the_first_run_adds_answers_to_todays_prompts_to_the_default_study(tmp_path):
    study = choose_study(tmp_path / "absent.yaml", Choices("first-run"))
    assert study.model_copy(update={"name": "default", "ratings": ()}) == Study(models=["smollm2-135m"])
    places = [
        Neighborhood(
            city.id, row.name, Place(row.name, city.name, row.anchor_latitude, row.anchor_longitude), 0, ""
        )
        for city in study_cities(study)
        for row in pd.read_csv(DATA_DIR / "snapshot" / city.id / "neighborhoods.csv").itertuples()
    ]
    file = read_ratings_file(study.ratings[0], study, places)
    ((model, exchanges),) = file.exchanges.items()
    planned = plan_of(study_questions(study), places).first_round
    assert {key: one.request.prompt for key, one in exchanges.items()} == {r.id: r.prompt for r in planned}
    replies = [reply for exchange in exchanges.values() for reply in exchange.replies]
    means = [sum(k * p for k, p in enumerate(reply.score.probabilities, 1)) for reply in replies]
    assert [reply.score.expected_rating for reply in replies] == pytest.approx(means)
    ((method, revision),) = {(reply.method, reply.origin.revision) for reply in replies}
    assert (model.label, method, file.warnings) == (LABEL, "recorded", [])
    assert revision in (DATA_DIR / "recorded" / "README.md").read_text()


def test_the_recorded_steering_replies_answer_the_short_study_and_are_of_the_same_revision():
    ratings, steering = map(pd.read_csv, choose_study(DATA_DIR / "absent.yaml", Choices("first-run")).ratings)
    short = choose_study(
        DATA_DIR / "absent.yaml", Choices(str(DATA_DIR.parent / "docs/examples/steering-short.yaml"))
    )
    assert set(steering["wording"]) == set(short.steering.wordings)
    assert set(steering.groupby(["city", "person"]).size()) == {short.steering.max_requests}
    for column in ("model", "revision", "city"):
        assert set(steering[column]) == set(ratings[column].dropna())


def test_recorded_ratings_name_their_revision_and_the_command_that_makes_them_anew(workspace):
    path = workspace.root / "recorded.csv"
    rows = (
        f"{model},town,Eastside,name_only,7,recorded,2026-01-02 03:04:05,abc" for model in (LABEL, "ours")
    )
    path.write_text("\n".join(["model,city,name,condition,expected_rating,method,rated_at,revision", *rows]))
    import_ratings(workspace, Study(ratings=[path]))
    write_answers(workspace, Study(models=[]))
    notes = pd.read_parquet(workspace.raw / "answers" / "models.parquet").set_index("model")["note"]
    assert pd.isna(notes["ours"])
    assert "at revision abc. `placebias run --model SmolLM3-3B` asks" in notes[LABEL]
    assert Study(models=["SmolLM3-3B"]).models[0].name == "HuggingFaceTB/SmolLM3-3B"
