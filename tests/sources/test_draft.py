"""Drafting for a city in the United States. The marts' tests draft and build one outside."""

import pytest

from dagster_project.core.errors import InputError
from dagster_project.sources.drafting.draft import draft_city
from dagster_project.study.cities import load_city
from tests import cities


@pytest.mark.parametrize("made_up", [cities.lakeport(), cities.mesa_alta()], ids=lambda city: city.id)
def test_the_draft_is_the_file_that_a_person_would_write(tmp_path, made_up):
    written = load_city(cities.write_city(made_up, tmp_path))
    draft = draft_city(written.source, made_up.id, tmp_path / "drafts" / "city.yaml")
    drafted = load_city(draft.path)
    for field in ("name", "source", "window", "census", "axes"):
        assert getattr(drafted, field) == getattr(written, field)
    columns = {
        role: (names[0].lower().replace(" ", "_"),) for role, names in drafted.feeds[0].columns.items()
    }
    assert columns == {role: names for role, names in written.feeds[0].columns.items() if role != "area"}
    assert (drafted.feeds[0].offenses.base, draft.unmapped) == ("nibrs", {})


def test_an_existing_file_is_checked_and_left_alone(lakeport):
    folder = lakeport[1]
    cities.write_csv(
        folder / "crimes" / "new.csv", cities.LAKEPORT_HEADER, [[1, "2023-01-20", "99z", 1, "", "", ""]]
    )
    path = folder.with_suffix(".yaml")
    before = path.read_text()
    assert draft_city(folder, "lakeport", path).unmapped == {"99Z": 1}
    assert path.read_text() == before


def test_a_column_that_cannot_be_guessed_is_asked_for(lakeport, tmp_path):
    for path in (lakeport[1] / "crimes").iterdir():
        path.write_text(path.read_text().replace("Date", "When", 1))
    with pytest.raises(InputError, match="cannot tell which column is the date"):
        draft_city(lakeport[1], "lakeport", tmp_path / "city.yaml")
    assert not (tmp_path / "city.yaml").exists()
