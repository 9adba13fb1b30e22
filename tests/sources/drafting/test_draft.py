"""What `draft-city` writes. The marts' tests draft and build a city outside the United States."""

import shutil
from datetime import date

import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.sources.drafting.draft import draft_city
from dagster_project.sources.folders import scan
from dagster_project.sources.formats.layout import header_key
from dagster_project.sources.places.totals import read_totals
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
    assert columns == written.feeds[0].columns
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


def test_without_crime_data_the_tables_other_figures_are_covariates(tmp_path):
    header = ["Name", "Code", "Population", "% Black", "Flood risk", "Crime", "lat", "lon"]
    rows = [["Ash", 1, 900, 10, 0.5, 3, 43.5, -85.5], ["Elm", 2, 800, 50, "", 4, 43.6, -85.6]]
    cities.write_csv(tmp_path / "town" / "neighborhoods.csv", header, rows)
    city = load_city(draft_city(tmp_path / "town", "town", tmp_path / "town.yaml").path)
    assert list(city.axes) == ["pct_black"]
    assert [row["covariates"] for row in read_totals(scan(city, city.source))[0]] == [
        {"flood_risk": 0.5, "covariate_2": 3},
        {"flood_risk": None, "covariate_2": 4},
    ]


def drafted(folder, tmp_path):
    draft = draft_city(folder, "town", tmp_path / "town.yaml")
    city = load_city(draft.path)
    return city, {role: names[0] for role, names in city.feeds[0].columns.items()}, "\n".join(draft.notes)


POINTS = {"offense": "offense", "latitude": "lat", "longitude": "lon"}
CASES = {"incident": "Case Number", "date": "Incident Date", "offense": "Offense Category"} | {
    "latitude": "Latitude",
    "longitude": "Longitude",
}
SHAPES = {
    "day-of-month-as-area": (
        {
            "date": "OCC_DATE",
            "offense": "OFFENCE",
            "area": "HOOD",
            "latitude": "LAT_WGS84",
            "longitude": "LON_WGS84",
        },
        "Sure: `area: HOOD`, as 100% of the points lie in the area that it names",
    ),
    "row-per-offense": (CASES | {"id": "Row ID"}, "have several offenses"),
    "row-per-offense-no-row-id": (CASES, "have several offenses"),
    "hour-alone": (POINTS | {"date": "date", "time": "hour"}, "Likely: `time: hour`"),
    "epoch-without-zone": (POINTS | {"date": "date"}, "Left out: `time_zone`"),
    "month-dates": (POINTS | {"date": "Month"}, "Sure: `date: Month`"),
    "split-dates": (POINTS | {"year": "YEAR", "month": "MONTH", "day": "DAY"}, "Sure: `year: YEAR`"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_feed_is_drafted_with_its_evidence(shared, tmp_path, shape):
    _, columns, notes = drafted(shared / "faults" / shape, tmp_path)
    assert columns == SHAPES[shape][0]
    assert SHAPES[shape][1] in notes


@pytest.mark.parametrize(("name", "start", "end"), [("toronto", 2014, 2023), ("san_francisco", 2022, 2025)])
def test_a_table_of_counts_is_drafted_with_a_window_of_whole_periods(shared, tmp_path, name, start, end):
    city, columns, _ = drafted(shared / "cities" / name, tmp_path)
    assert columns == {"date": "period", "offense": "offense", "count": "count", "area": "neighborhood"}
    assert (city.window.start, city.window.end) == (date(start, 1, 1), date(end, 12, 31))


def changed(shared, tmp_path, shape, change):
    folder = shutil.copytree(shared / "faults" / shape, tmp_path / shape, copy_function=shutil.copyfile)
    path = folder / "crimes" / "2023.csv"
    change(pd.read_csv(path, dtype=str)).to_csv(path, index=False)
    return drafted(folder, tmp_path)


def test_an_area_that_the_points_contradict_is_left_out(shared, tmp_path):
    _, columns, notes = changed(
        shared, tmp_path, "day-of-month-as-area", lambda rows: rows.assign(HOOD=rows.OCC_DAY)
    )
    assert "area" not in columns
    assert "Left out: `area`" in notes


def test_without_points_small_numbers_are_an_area_only_under_such_a_header(shared, tmp_path):
    _, columns, notes = changed(shared, tmp_path / "a", "day-of-month-as-area", lambda rows: rows.iloc[:, :4])
    assert (columns["area"], "Unsure: `area: HOOD`" in notes) == ("HOOD", True)
    with pytest.raises(InputError, match="cannot tell which column is the area"):
        changed(shared, tmp_path / "b", "day-of-month-as-area", lambda rows: rows.iloc[:, :3])


def test_an_order_of_day_and_month_that_cannot_be_told_is_left_out(shared, tmp_path):
    city, _, notes = changed(shared, tmp_path, "hour-alone", lambda rows: rows.assign(date="03/04/2023"))
    assert (city.feeds[0].date_order, "Left out: `date_order`" in notes) == (None, True)
    assert (city.window.start, city.window.end) == (date(2023, 3, 4), date(2023, 4, 3))


def test_swapped_headers_of_coordinates_are_put_right(shared, tmp_path):
    swap = {"lat": "lon", "lon": "lat"}
    _, columns, _ = changed(shared, tmp_path, "hour-alone", lambda rows: rows.rename(columns=swap))
    assert (columns["latitude"], columns["longitude"]) == ("lon", "lat")


def test_a_case_number_that_repeats_for_no_known_reason_is_left_out(shared, tmp_path):
    _, columns, notes = changed(
        shared, tmp_path, "row-per-offense", lambda rows: rows.assign(**{"Offense Category": "Assault"})
    )
    assert (columns["id"], "incident" in columns) == ("Row ID", False)
    assert "Left out: `Case Number`, which repeats in rows that differ" in notes


@pytest.mark.slow
@pytest.mark.parametrize("name", ["chicago", "los_angeles"])
def test_the_real_feeds_are_drafted_as_their_built_in_files_have_them(shared, tmp_path, name):
    city, columns, _ = drafted(shared / "sample" / name, tmp_path)
    [feed] = load_city(name).select().feeds
    assert {role: header_key(header) for role, header in columns.items()} == {
        role: header_key(headers[0]) for role, headers in feed.columns.items()
    }
    assert city.feeds[0].offenses.base == feed.offenses.base
