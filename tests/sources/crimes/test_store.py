"""The raw crime table follows the folder, and a refused folder changes nothing."""

import os
import shutil
from datetime import date

import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.sources.crimes import store
from dagster_project.sources.folders import folder_stamp, places_stamp
from dagster_project.sources.ingest import ingest
from dagster_project.study.cities import Feed, Window, load_city
from tests import cities
from tests.sources.raw_layer import contents, ingest_crimes, raw_incidents


def edit(path, change):
    change(pd.read_csv(path, dtype=str)).to_csv(path, index=False)


@pytest.fixture
def parsed(monkeypatch):
    names, parse_part = [], store.parse_part

    def spy(connection, path, *rest):
        names.append(path.name)
        return parse_part(connection, path, *rest)

    monkeypatch.setattr(store, "parse_part", spy)
    return names


def test_only_changed_files_are_parsed_and_the_result_equals_a_fresh_one(lakeport, raw_dir, tmp_path, parsed):
    city, folder = lakeport
    first = ingest_crimes([lakeport], raw_dir)
    assert first.rows == len(cities.lakeport().incidents)
    parsed.clear()
    (folder / "crimes" / "2023-01.csv").touch()
    assert ingest_crimes([(city.select(start=date(2023, 2, 1)), folder)], raw_dir) == first
    assert parsed == []

    edit(folder / "crimes" / "2023-02.csv", lambda rows: rows.iloc[1:].assign(Offense="09A"))
    (folder / "crimes" / "2023-03.csv").unlink()
    (folder / "crimes" / "2023-04.csv").rename(folder / "crimes" / "april.csv")
    refreshed = ingest_crimes([lakeport], raw_dir)
    assert parsed == ["2023-02.csv"]
    assert refreshed == ingest_crimes([lakeport], tmp_path / "fresh")
    assert refreshed.data_version != first.data_version
    assert raw_incidents(raw_dir).equals(raw_incidents(tmp_path / "fresh"))
    assert contents(raw_dir).keys() == contents(tmp_path / "fresh").keys()


def test_the_stamp_of_the_places_changes_with_all_but_what_the_crime_files_hold(lakeport):
    whole, places = folder_stamp(*lakeport), places_stamp(*lakeport)
    (lakeport[1] / "crimes" / "2023-01.csv").unlink()
    assert (folder_stamp(*lakeport) == whole, places_stamp(*lakeport) == places) == (False, True)
    edit(lakeport[1] / "acs.csv", lambda rows: rows.iloc[1:])
    assert places_stamp(*lakeport) != places


def test_an_edit_that_keeps_size_and_time_is_noticed(lakeport, raw_dir):
    first, path = ingest_crimes([lakeport], raw_dir), lakeport[1] / "crimes" / "2023-01.csv"
    stat = path.stat()
    path.write_text(path.read_text().replace("13A", "09A"))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert ingest_crimes([lakeport], raw_dir).data_version != first.data_version


def test_a_lost_part_is_parsed_again_and_a_dropped_city_leaves(lakeport, raw_dir):
    first = ingest_crimes([lakeport], raw_dir)
    min((raw_dir / "crimes" / "parts").iterdir()).unlink()
    assert ingest_crimes([lakeport], raw_dir) == first
    assert len(raw_incidents(raw_dir)) == first.rows
    assert ingest_crimes([], raw_dir).rows == len(raw_incidents(raw_dir)) == 0


FAULTS = {
    "latitude and longitude are swapped": lambda rows: rows.rename(
        columns={"Latitude": "Longitude", "Longitude": "Latitude"}
    ),
    "are not in Lakeport.*another city's": lambda rows: rows.assign(
        Latitude=rows["Latitude"].astype(float) - 9
    ),
    "not degrees": lambda rows: rows.assign(Latitude=rows["Latitude"].astype(float) * 1e5),
    "looks like a file of Chicago": lambda rows: rows.rename(columns={"Offense": "Primary Type"}),
    "its areas, such as `ELSEWHERE`": lambda rows: rows.iloc[:, :5].assign(Area="Elsewhere"),
    "unknown offense type: `JAYWALKING`.*limit": lambda rows: rows.assign(Offense="Jaywalking"),
    r"unknown offense type: `\(empty\)`": lambda rows: rows.assign(Offense=""),
    "line 2: `soon`": lambda rows: rows.assign(Date="soon"),
}


@pytest.mark.parametrize(("message", "change"), FAULTS.items(), ids=FAULTS)
def test_a_refused_file_changes_nothing_stored(lakeport, raw_dir, ingested, message, change):
    folder = lakeport[1] / "crimes"
    edit(lakeport[1] / "acs.csv", lambda rows: rows.assign(B11001_001E="7"))
    edit(folder / "2023-01.csv", lambda rows: rows.iloc[1:])
    edit(folder / "2023-02.csv", change)
    with pytest.raises(InputError, match=rf"2023-02\.csv.*{message}"):
        ingest([lakeport], raw_dir)
    assert contents(raw_dir) == ingested


def test_what_does_little_harm_is_a_warning(lakeport, raw_dir):
    folder = lakeport[1] / "crimes"
    edit(folder / "2023-01.csv", lambda rows: rows.assign(Offense=["Jaywalking", *rows["Offense"][1:]]))
    edit(folder / "2023-02.csv", lambda rows: rows.drop(columns=["ID"]))
    shutil.copy(folder / "2023-02.csv", folder / "copy.csv")
    for litter in (".DS_Store", "~$2023-01.xlsx", "README.md"):
        (folder / litter).write_text("not data")
    (folder / "none.json").write_text("[]")
    unknown, no_id, copy = ingest_crimes([lakeport], raw_dir).warnings
    assert "`JAYWALKING` (1)" in unknown
    assert "2023-02.csv has no id column" in no_id
    assert "copy.csv is a copy of" in copy


def test_counts_that_overlap_or_fill_no_whole_period_are_not_passed_over(lakeport, raw_dir):
    columns = {role: role for role in ("area", "date", "offense", "count")}
    city = lakeport[0].model_copy(update={"feeds": (Feed(columns=columns, offenses="nibrs"),)})
    folder = lakeport[1]
    shutil.rmtree(folder / "crimes")
    for name, offense in (("assault", "13A"), ("burglary", "220")):
        cities.write_csv(
            folder / "counts" / f"{name}.csv", list(columns), [["Fairview", "2023-01", offense, 3]]
        )
    assert ingest_crimes([(city, folder)], raw_dir).warnings == []
    cities.write_csv(folder / "counts" / "again.csv", list(columns), [["Fairview", "2023-01", "220", 4]])
    [warning] = ingest_crimes([(city, folder)], raw_dir).warnings
    assert "burglary.csv both count the same areas and offenses from 2023-01-01" in warning
    city = city.model_copy(update={"window": Window(start="2023-01-02")})
    with pytest.raises(InputError, match="only if its whole month is"):
        ingest_crimes([(city, folder)], raw_dir)


def test_a_folder_with_nothing_to_count_is_refused(lakeport, raw_dir):
    city, folder = lakeport
    with pytest.raises(InputError, match="from 2023-01-01 to 2023-04-30, and none in the window"):
        ingest_crimes([(city.select(None, date(2024, 1, 1), date.max), folder)], raw_dir)
    with pytest.raises(InputError, match="which the study leaves out"):
        ingest_crimes([(city.select([]), folder)], raw_dir)
    shutil.rmtree(folder / "crimes")
    with pytest.raises(InputError, match="has no crime files"):
        ingest_crimes([lakeport], raw_dir)
    cities.write_csv(folder / "crimes" / "only.csv", cities.LAKEPORT_HEADER, [])
    with pytest.raises(InputError, match=r"only\.csv has a header but no rows"):
        ingest_crimes([lakeport], raw_dir)


@pytest.mark.parametrize(
    ("place", "feeds", "is_counted"),
    [("crimes", None, True), ("crimes", ["crimes"], False), ("crimes/nibrs", None, False)],
)
def test_an_optional_feed_counts_if_the_user_put_it_there(
    shared, tmp_path, raw_dir, place, feeds, is_counted
):
    (tmp_path / place).mkdir(parents=True)
    for name in ("acs.csv", "tracts.geojson", "boundaries.geojson"):
        shutil.copy(shared / "sample" / "los_angeles" / name, tmp_path)
    shutil.copy(shared / "as-saved" / "los_angeles_api.csv", tmp_path / "crimes")
    shutil.copy(shared / "as-saved" / "los_angeles_nibrs_first_rows.csv", tmp_path / place)
    crimes = ingest_crimes([(load_city("los_angeles").select(feeds), tmp_path)], raw_dir)
    files = pd.read_parquet(raw_dir / "crimes" / "files.parquet").set_index("feed")
    assert (crimes.rows, files.loc["nibrs", "is_selected"], not crimes.warnings) == (
        306,
        is_counted,
        is_counted,
    )
