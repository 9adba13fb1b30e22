"""One crime file to typed rows."""

import gzip
import re
from datetime import date, datetime

import duckdb
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dagster_project.core.errors import InputError
from dagster_project.sources.crimes import incidents
from dagster_project.sources.crimes.parts import parse_part
from dagster_project.study.cities import Feed, load_city

COLUMNS = {role: role for role in ("id", "date", "time", "offense", "latitude", "longitude", "point")}
ROW = {"id": "7", "date": "2023-01-02", "offense": "13A", "latitude": "43.5", "longitude": "-85.5"}
CONNECTION = duckdb.connect()


@pytest.fixture
def parse(tmp_path):
    def parse(content, city=None, name="crimes.csv", **feed):
        if isinstance(content, list):
            content = (
                pd.DataFrame([ROW | row for row in content]).dropna(axis=1, how="all").to_csv(index=False)
            )
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        city = city or load_city("chicago").model_copy(
            update={
                "time_zone": feed.pop("time_zone", None),
                "feeds": (Feed(**{"columns": COLUMNS, "offenses": "nibrs"} | feed),),
            }
        )
        parse.part = parse_part(CONNECTION, path, city, list(city.all_feeds), 1, tmp_path / "part.parquet")
        return pd.read_parquet(tmp_path / "part.parquet")

    return parse


def dates(parse, *texts, **feed):
    return [str(moment) for moment in parse([{"date": text} for text in texts], **feed)["occurred_at"]]


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.datetimes(datetime(1970, 1, 1), datetime(2060, 1, 1)), min_size=1, max_size=4),  # noqa: DTZ001
    st.lists(
        st.sampled_from(
            [
                "%m/%d/%Y %I:%M:%S %p",
                "%m/%d/%y %H:%M",
                "%m-%d-%Y %H:%M:%S",
                "%Y-%m-%dT%H:%M:%S.000",
                "%Y-%m-%d %H:%M:%S-06:00",
                "%Y/%m/%d %H:%M",
                "%Y %b %d %I:%M:%S %p",
                "%B %d, %Y %I:%M %p",
            ]
        ),
        min_size=4,
        max_size=4,
    ),
)
def test_any_moment_reads_back_from_any_mix_of_formats(parse, moments, forms):
    moments = [moment.replace(second=0, microsecond=0, fold=0) for moment in moments]
    texts = [moment.strftime(form) for moment, form in zip(moments, forms, strict=False)]
    assert dates(parse, *texts, date_order="month_first") == list(map(str, moments))


def test_doubtful_dates_follow_the_feed_and_are_never_guessed(parse):
    doubtful = ("01/02/2020", "03/04/2020")
    assert dates(parse, *doubtful, date_order="month_first") == ["2020-01-02 00:00:00", "2020-03-04 00:00:00"]
    assert dates(parse, *doubtful, date_order="day_first")[0] == "2020-02-01 00:00:00"
    with pytest.raises(InputError, match="date_order: day_first"):
        dates(parse, *doubtful)


@pytest.mark.parametrize("order", [None, "month_first"])
def test_one_late_date_settles_the_order(parse, order):
    assert dates(parse, *["01.02.2020"] * 400, "13.02.2020", date_order=order)[0] == "2020-02-01 00:00:00"
    assert bool(parse.part.warnings) == bool(order)


def test_the_dates_of_revision_settle_the_order_where_the_others_do_not(parse):
    rows = [{"date": "04/01/2020", "updated": "19/09/2022"}, {"date": "05/01/2020", "updated": "01/02/2022"}]
    table = parse(rows, columns=COLUMNS | {"updated": "updated"}, date_order="month_first")
    assert list(table["occurred_at"].dt.strftime("%Y-%m-%d")) == ["2020-01-04", "2020-01-05"]
    assert "has its dates day first" in parse.part.warnings[0]


def test_numbers_that_are_dates(parse):
    assert dates(parse, "44119.5", "20201015", "1602763200000", "NA") == [
        "2020-10-15 12:00:00",
        "2020-10-15 00:00:00",
        "2020-10-15 12:00:00",
        "NaT",
    ]


def test_instants_are_converted_to_the_citys_time_zone(parse):
    texts = ("2020-01-01 03:00:00", "2020-01-01T03:00:00Z", "1577847600000")
    assert (
        dates(parse, *texts, time_zone="America/Chicago")
        == ["2020-01-01 03:00:00"] + ["2019-12-31 21:00:00"] * 2
    )


def test_times_of_day(parse):
    times = {"2130": "21:30", "735": "07:35", "1": "00:01", "15.0": "00:15", "9:30 pm": "21:30", "": "00:00"}
    moments = parse([{"time": text} for text in times])["occurred_at"]
    assert list(moments.dt.strftime("%H:%M")) == list(times.values())
    assert parse.part.has_times
    parse([{}])
    assert not parse.part.has_times


def test_a_column_of_hours_is_told_by_all_its_values(parse):
    hours = parse([{"time": text} for text in ("0", "07", "15.0", "23", "24")])["occurred_at"]
    assert list(hours.dt.hour) == [0, 7, 15, 23, 0]
    late = parse([{"time": text} for text in ["15"] * 300 + ["130", "2130"]])["occurred_at"]
    assert list(late.dt.strftime("%H:%M")[-3:]) == ["00:15", "01:30", "21:30"]
    with pytest.raises(InputError, match="line 26: `99` in column `time`"):
        parse([{"time": str(hour)} for hour in [*range(24), 99]])


def test_epoch_times_need_a_zone_and_epoch_days_do_not(parse):
    dates(parse, "1672777800000")
    assert (parse.part.has_times, "`time_zone`" in parse.part.warnings[0]) == (False, True)
    days = [str(1672531200000 + 86_400_000 * day) for day in range(3)]
    assert dates(parse, *days, time_zone="America/Chicago")[0] == "2023-01-01 00:00:00"
    assert (parse.part.has_times, parse.part.warnings) == (False, [])


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.dates(date(1990, 1, 1), date(2060, 1, 1)), min_size=1, max_size=3),
    st.sampled_from(["%Y-%m", "%Y/%m", "%Y%m", "%YM%m", "%m/%Y", "%m.%Y", "%b-%y", "%B %Y", "%Y", "%Y.0"]),
)
def test_any_month_or_year_reads_back(parse, days, form):
    period = "year" if form in ("%Y", "%Y.0") else "month"
    firsts = [f"{day:%Y-%m-01}" if period == "month" else f"{day:%Y-01-01}" for day in days]
    assert [text[:10] for text in dates(parse, *(day.strftime(form) for day in days))] == firsts
    assert parse.part.period == period


def as_feed(*roles):
    return {"columns": {role: role for role in (*roles, "offense", "point")}}


def test_a_date_over_several_columns(parse):
    text = (
        "year,month,day,time,offense,point\n2024,2,29,21,13A,\n2023.0,December,05,3,13A,\n2023,jan,,3,13A,\n"
    )
    moments = parse(text, **as_feed("year", "month", "day", "time"))["occurred_at"]
    assert list(map(str, moments)) == ["2024-02-29 21:00:00", "2023-12-05 03:00:00", "NaT"]
    for roles, last_day in ((["year"], "2024-12-31"), (["year", "month"], "2024-02-29")):
        parse(text, **as_feed(*roles))
        assert (parse.part.period, str(parse.part.last_day)) == (roles[-1], last_day)
    for old, new in (("2024,2,", "2023,2,"), (",29,", ",32,"), (",2,", ",13,"), ("2024", "24")):
        with pytest.raises(InputError, match=r"line 2: `\d+` in column `(day|month|year)` is not a"):
            parse(text.replace(old, new), **as_feed("year", "month", "day"))


COUNTS = "date,offense,point,count\n2023-01,13A,,1234\n2023-02,13A,,0\n"


@pytest.mark.parametrize(
    "text",
    [
        COUNTS.replace("1234", '"1,234"'),
        COUNTS.replace(",", ";").replace("1234", "1.234"),
        COUNTS.replace("1234", "1\xa0234"),
        COUNTS.replace("1234", "1234.000").replace(",0", ",0.000"),
        COUNTS.replace("1234", "1.234e+03"),
        COUNTS.replace("2023-01", "Jan-23").replace("2023-02", "Feb-23"),
        COUNTS.replace(",13A", "-01,13A"),
        COUNTS + "Total,,,1234\n",
    ],
)
def test_counts_read_the_same_however_they_were_saved(parse, text):
    expected = parse(COUNTS, **as_feed("date", "count"))
    assert parse(text, **as_feed("date", "count")).equals(expected)
    assert (parse.part.rows, parse.part.incidents, parse.part.period) == (2, 1234, "month")


@pytest.mark.parametrize("text", ["", "<5", "-3", "2.5", "1.234", "1.25e+01", "n/a"])
def test_what_is_no_count_is_refused(parse, text):
    with pytest.raises(InputError, match=f"line 2: `{re.escape(text)}` in column `count` is not a count"):
        parse(COUNTS.replace("1234", text), **as_feed("date", "count"))


def test_an_id_has_one_spelling(parse):
    ids = ["10304468", "010304468", "10304468.0", "10,304,468", " 10304468 ", "1.0304468E+07", "NA", "ja_1"]
    assert list(parse([{"id": text} for text in ids])["row_id"].fillna("")) == ["10304468"] * 6 + ["", "JA_1"]


def test_points_in_one_column_or_another_system(parse):
    texts = ["(43.5, -85.5)", "POINT (-85.5 43.5)", "{'latitude': '43.5', 'longitude': '-85.5'}"]
    rows = parse([{"point": text, "latitude": None, "longitude": None} for text in texts])
    assert set(zip(rows["latitude"], rows["longitude"], strict=True)) == {(43.5, -85.5)}
    rows = parse(
        [{"latitude": "0", "longitude": "500000"}, {"latitude": "0", "longitude": "0"}], crs="EPSG:32632"
    )
    assert list(rows["longitude"].fillna(-1)) == pytest.approx([9, -1])


TEXT = "ID,Date,Offense,Latitude,Longitude,Block\n1,01/13/2023,13A,43.5,-85.5,Côte\n2,01/02/2023,220,,,\n"
FRAME = pd.DataFrame(
    {"id": [1.0, 2.0], "date": pd.to_datetime(["2023-01-13", "2023-01-02"]), "offense": ["13A", "220"]}
).assign(latitude=[43.5, None], longitude=[-85.5, None])


def excel(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as writer:
        for index in (0, 1):
            FRAME.iloc[[index]].to_excel(writer, sheet_name=f"Year {index}", index=False)
    return (tmp_path / "book.xlsx").read_bytes()


SAVED = {
    "gzip": gzip.compress(TEXT.encode()),
    "utf-16": TEXT.encode("utf-16"),
    "cp1252": TEXT.encode("cp1252"),
    "decimal comma": TEXT.replace(",", ";").replace(".", ",").replace("-", "−"),
    "title and total": "Crimes\n\n" + TEXT + "Total,,233,43.5,-85.5,\n",
    "total": TEXT + "Total,,233,43.5,-85.5,\n",
    "mixed line ends": TEXT.replace("\n", "\r\n", 1) + ",,,,,\n  \n",
    "joined with cat": TEXT.replace("\n2,", "\n" + TEXT.splitlines()[0] + "\n2,"),
    "words for missing": TEXT.replace(",,,", ",REDACTED,(null),"),
    "parquet": FRAME.to_parquet(),
    "parquet with a zone": FRAME.assign(date=FRAME["date"].dt.tz_localize("Asia/Tokyo")).to_parquet(),
    "json": FRAME.to_json(orient="records", date_format="iso"),
    "a sheet per year": excel,
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_crime_file_reads_the_same_however_it_was_saved(parse, tmp_path, content):
    assert parse(content(tmp_path) if callable(content) else content, name="it's [1].csv").equals(parse(TEXT))
    assert parse(content(tmp_path) if callable(content) else content).equals(parse(TEXT))
    assert parse.part.rows == 2


def test_a_late_odd_code_drops_no_row_and_needs_no_slow_reader(parse, monkeypatch):
    monkeypatch.delattr(incidents, "records")
    rows = parse("date,offense,point\n" + "2023-01-02,1310,\n" * 200_000 + "2023-01-02,031A,\n")
    assert (len(rows), rows["offense"].iloc[-1]) == (200_001, "031A")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([{}, {"date": "02/30/2023"}], "line 3: `02/30/2023` in column `date` is not a date"),
        ([{"date": "01/13/2023"}, {"date": "13/01/2023"}], "line 3: `13/01/2023`"),
        ([{"time": "1275"}], "line 2: `1275` in column `time` is not a time"),
        ([{"latitude": "41.898.516"}], "line 2: `41.898.516` in column `latitude` is not a number"),
        ([{"id": "2.01E+08"}], "line 2: .* a spreadsheet cut its digits"),
        ([{"longitude": None}], "line 1: missing column `longitude`"),
        ([{"offense": None}], "line 1: missing column `offense`"),
        (TEXT[:-8], "line 3 has 2 fields, the header 6. The file was cut short"),
        (TEXT + "3", "line 4 has 1 fields"),
        (gzip.compress(TEXT.encode())[:-4], "is cut short"),
        (FRAME.to_parquet()[:-4], "is cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_fault_names_file_place_and_cause(parse, content, message):
    with pytest.raises(InputError, match=f"crimes.csv,? {message}"):
        parse(content, date_order="month_first")


@pytest.mark.parametrize(
    ("name", "rows", "violent", "days"),
    [
        ("chicago_excel_blank_rows.csv", 495, 153, ("2025-04-14", "2025-04-15")),
        ("chicago_api_through_pandas.csv.gz", 1000, 360, ("2025-01-01", "2025-01-02")),
        ("chicago_api_homicides_2001.json.gz", 1000, 1000, ("2001", "2002")),
        ("chicago_2001_2024_both_spellings.csv.gz", 8071, 2355, ("2001", "2024")),
        ("chicago_header_only.csv", 0, 0, None),
        ("los_angeles_api.csv", 300, 37, None),
        ("los_angeles_excel_short_dates.csv", 300, 74, None),
        ("los_angeles_excel_repeated_header.csv", 300, 35, None),
        ("los_angeles_nibrs_first_rows.csv", 6, 1, ("2024-06-18", "2024-06-20")),
    ],
)
def test_real_files_as_people_saved_them(parse, shared, name, rows, violent, days):
    city = load_city("chicago" if name.startswith("chicago") else "los_angeles")
    assert len(parse((shared / "as-saved" / name).read_bytes(), city)) == rows
    part = parse.part
    tiers = next(feed for feed in city.feeds if feed.id == part.feed).offenses.tiers()
    counts = [(tiers[code], count) for role, _, code, count in part.codes if role == "offense"]
    assert sum(count for tier, count in counts if tier in ("homicide", "other_violent")) == violent
    assert (sum(part.rows_by_day.values()), part.warnings) == (rows, [])
    if days:
        assert (min(part.rows_by_day)[: len(days[0])], max(part.rows_by_day)[: len(days[1])]) == days
