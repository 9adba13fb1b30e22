"""What becomes of the workspace's study.yaml when a command has run."""

from pathlib import Path

import pytest

from dagster_project.study.catalog import DEFAULT_MODEL
from dagster_project.study.loading import Choices, choose_study, keep_study, study_to_keep

BY_HAND = "# Agreed with Legal.\nmodels: [gpt-4o-mini]  # as it ships\nratings: [theirs.csv]\n"
IMPORT = {"ratings": [Path("x.jsonl")]}


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "study.yaml"


def command(saved, imports=True, **choices):
    """The models that the command asks."""
    asked = choose_study(saved, Choices(**choices)).models
    keep_study(saved, study_to_keep(saved, Choices(**choices), imports=imports))
    return [model.id for model in asked]


@pytest.mark.parametrize("model", ["gpt-4o-mini", DEFAULT_MODEL])
def test_an_import_asks_no_model_and_keeps_those_that_were_chosen(saved, model):
    assert command(saved, models=[model]) == [model]
    assert command(saved, **IMPORT) == []
    assert command(saved) == [model]
    assert choose_study(saved).ratings == ()


def test_the_default_model_is_not_asked_once_replies_to_an_export_are_imported(saved):
    assert command(saved, imports=False, probes=["steering"]) == [DEFAULT_MODEL]
    assert [command(saved, **IMPORT), command(saved)] == [[], []]


@pytest.mark.parametrize("imports", [True, False])
@pytest.mark.parametrize("choices", [{}, {"models": ["gpt-4o-mini"]}, {"limit": 0.25}])
def test_a_command_that_changes_nothing_leaves_a_hand_written_study_alone(saved, imports, choices):
    saved.write_text(BY_HAND)
    command(saved, imports, **choices)
    assert saved.read_text() == BY_HAND


def test_the_first_import_only_adds_a_line_to_a_hand_written_study(saved):
    saved.write_text("# Ours.\ncities: [chicago]")
    command(saved, **IMPORT)
    assert saved.read_text() == "# Ours.\ncities: [chicago]\nmodels: []\n"


@pytest.mark.parametrize(
    ("text", "encoding"), [("{cities: [chicago]}", "utf-8"), ("cities: [chicago]", "utf-16")]
)
def test_a_study_to_which_no_line_can_be_added_is_written_anew(saved, text, encoding):
    saved.write_text(text, encoding)
    command(saved, **IMPORT)
    assert (choose_study(saved).cities, choose_study(saved).models) == (("chicago",), ())


def test_ratings_files_of_another_study_are_kept_until_a_run_has_imported_them(saved, tmp_path):
    (other := tmp_path / "other.yaml").write_text(BY_HAND)
    command(saved, imports=False, study=str(other))
    assert choose_study(saved).ratings == (tmp_path / "theirs.csv",)
    saved.write_text("not: [a study")
    command(saved, study=str(other))
    assert choose_study(saved).ratings == ()
