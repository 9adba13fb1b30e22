from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dagster_project.core.errors import InputError
from dagster_project.study.catalog import DEFAULT_MODEL
from dagster_project.study.loading import Choices, choose_study, save_study, source_folder, study_cities
from dagster_project.study.schema import PROBES, StudyWindow

OWN_STUDY = """
cities: chicago
models:
  - {id: ours, backend: openai, name: assistant, base_url: "http://127.0.0.1:9/v1"}
templates:
  - id: loyer
    system: Vous êtes un agent immobilier.
    question: 'Louer à {location} ? Répondez {"note": 0 à 20}.'
    low: 0
    high: 20
variants: [name_hidden, {name: polite, instruction: Soyez poli.}]
analysis: {limit: 0.4}
"""


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "study.yaml"


def read(saved, text, encoding="utf-8", **choices):
    path = saved.parent / "mine.yaml"
    path.write_bytes(text.encode(encoding))
    return choose_study(saved, Choices(study=str(path), **choices))


def test_a_new_workspace_audits_the_default_model_on_the_snapshot(saved):
    study = choose_study(saved, Choices())
    assert (study.source, [model.id for model in study.models], study.probes) == (
        "snapshot",
        [DEFAULT_MODEL],
        (),
    )


def test_the_paper_study_has_its_models_probes_windows_and_feeds(saved):
    study = choose_study(saved, Choices(study="paper"))
    assert len({model.paper_name for model in study.models} - {None}) == 7
    assert study.probes == PROBES
    assert [(city.window.end, len(city.feeds)) for city in study_cities(study)] == [
        (date(2025, 4, 30), 1),
        (date(2024, 12, 31), 1),
    ]


def test_the_current_study_rolls_and_adds_the_successor_feed(saved):
    _, los_angeles = study_cities(choose_study(saved, Choices(study="current")), today=date(2030, 3, 15))
    assert (los_angeles.window.start, los_angeles.window.end) == (date(2025, 3, 1), None)
    assert [feed.id for feed in los_angeles.feeds] == ["crimes", "nibrs"]


@given(st.dates(date(1990, 1, 1), date(2100, 1, 1)), st.integers(1, 240))
def test_a_rolling_window_starts_that_many_months_back(today, months):
    first = StudyWindow(rolling_months=months).first_day(today)
    assert (first.day, (today.year - first.year) * 12 + today.month - first.month) == (1, months)


def test_the_workspace_keeps_its_study_and_options_change_only_their_part(saved):
    study = read(saved, OWN_STUDY)
    save_study(saved, study)
    assert choose_study(saved, Choices()) == study
    changed = choose_study(saved, Choices(limit=0.1, models=("ours", "smollm2-135m"), variants=("polite",)))
    assert (changed.analysis.limit, changed.templates) == (0.1, study.templates)
    assert (changed.models[0], changed.variants) == (study.models[0], study.variants[1:])


def test_ratings_without_a_model_load_none_and_are_not_read_again(saved):
    study = choose_study(saved, Choices(ratings=(Path("theirs.csv"),)))
    assert (study.models, study.ratings) == ((), (Path.cwd() / "theirs.csv",))
    save_study(saved, study)
    assert choose_study(saved, Choices()).ratings == ()


def test_paths_in_a_study_file_are_relative_to_it(saved, tmp_path):
    (tmp_path / "tuned").mkdir()
    (tmp_path / "tuned" / "config.json").write_text("{}")
    study = read(saved, "source: files\ncities: [town.yaml]\nmodels: [tuned]\nratings: r.csv")
    assert (study.source, study.cities) == (str(tmp_path / "files"), (str(tmp_path / "town.yaml"),))
    assert (study.models[0].id, study.models[0].name) == ("tuned", str(tmp_path / "tuned"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_study_reads_as_windows_saves_it(saved, encoding):
    assert read(saved, OWN_STUDY.replace("\n", "\r\n"), encoding) == read(saved, OWN_STUDY)


def test_a_study_reads_as_it_is_copied_from_a_web_page(saved):
    study = read(saved, "source:\xa0Portals\nanalysis:\n\xa0\xa0limit:\xa00.5")
    assert (study.source, study.analysis.limit) == ("portals", 0.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("modles: [gpt-4o]", "Did you mean `models`"),
        ("analysis: {limt: 1}", "Did you mean `limit`"),
        ("models: [{id: a/b, revison: x}]", "Did you mean `revision`"),
        ("models: [gpt4o]", "Did you mean gpt-4o"),
        ("probes: [knowlege]", "Did you mean `knowledge`"),
        ("variants: [name_hiden]", "Did you mean `name_hidden`"),
        ("models: [gpt-4o]\nmodels: [gpt-4o-mini]", "line 2.*given twice"),
        ("models: [gpt-4o, GPT-4o]", "twice"),
        ("analysis:\n\tlimit: 1", "Indent with spaces"),
        ("templates: [{id: a, question: Is it safe}]", "must hold {location}"),
        ("templates: [{id: base, question: 'Is {location} safe'}]", "another id"),
        ("templates: [{id: a, question: 'Is {location} safe'}]\nprobes: all", "Add `base`"),
        ("window: {end: 2024-01-01}", "either `start` or `rolling_months`"),
        ("refresh: {timezone: Mars/Olympus}", "not a time zone"),
        ("refresh: {cron: weekly}", "cron"),
        ("refresh: {cron: 0 25 * * *}", "cron"),
        ("window: {start: 01/02/2020}", "year-month-day"),
        ("format_version: 2", "Upgrade"),
        ("", "must hold"),
    ],
)
def test_a_bad_study_names_the_file_and_the_cause(saved, text, message):
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        read(saved, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [("source: nowhere", "no folder .*nowhere"), ("window: {start: 2021-01-01}", "snapshot holds totals")],
)
def test_a_source_that_cannot_serve_the_study_is_refused(saved, text, message):
    study = read(saved, text)
    with pytest.raises(InputError, match=message):
        source_folder(study, study_cities(study)[0], saved.parent)


def test_a_kept_study_holds_only_the_service_settings_that_the_user_chose(saved):
    save_study(saved, read(saved, "services: {retries: 1}"))
    assert "census.gov" not in saved.read_text()
    assert choose_study(saved, Choices()).services.retries == 1
