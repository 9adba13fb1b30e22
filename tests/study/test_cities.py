from collections import Counter
from datetime import date

import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from dagster_project.core.errors import InputError
from dagster_project.study.cities import City, built_in_cities, load_city
from dagster_project.study.offenses import normalize_code
from tests.cities import lakeport


def load(tmp_path, **changes):
    path = tmp_path / "city.yaml"
    path.write_text(yaml.safe_dump(lakeport().settings | changes))
    return load_city(path)


def feed(**changes):
    return {"feeds": [lakeport().settings["feeds"][0] | changes]}


@pytest.mark.parametrize("name", built_in_cities())
def test_a_selected_city_survives_being_stored(name):
    city = load_city(name).select()
    assert City.model_validate(city.model_dump(mode="json")) == city


def test_paths_are_relative_to_the_city_file(tmp_path):
    city = load(tmp_path, table={"path": "people.csv"})
    assert (city.source, city.table.path) == (tmp_path / "lakeport", tmp_path / "people.csv")


def test_a_study_chooses_feeds_and_window():
    city = load_city("los_angeles")
    assert [feed.id for feed in city.select().feeds] == ["crimes"]
    current = city.select().select(["nibrs", "crimes"], date(2022, 1, 1), date.max)
    assert [feed.id for feed in current.feeds] == ["crimes", "nibrs"]
    assert (current.window.start, current.window.end) == (date(2022, 1, 1), None)
    with pytest.raises(InputError, match="Did you mean `nibrs`"):
        city.select(["nibr"])
    with pytest.raises(InputError, match="before it starts"):
        city.select(start=date(2030, 1, 1))


def test_own_codes_override_a_built_in_map(tmp_path):
    tiers = (
        load(tmp_path, **feed(offenses={"base": "nibrs", "other": ["13c", 999]})).feeds[0].offenses.tiers()
    )
    assert (tiers["13C"], tiers["999"], tiers["13A"]) == ("other", "other", "other_violent")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": 2}, "newer placebias"),
        ({"main_axis": "pct_blak"}, "Did you mean `pct_black`"),
        ({"min_populaton": 5}, "Did you mean `min_population`"),
        ({"time_zone": "Mars/Olympus"}, "not a time zone"),
        ({"axes": {"pct_black": {"label": "Black", "low": 50, "high": 40}}}, "`low` must be below"),
        (feed(offenses="nibr"), "Did you mean `nibrs`"),
        (feed(offenses={"homicide": ["x"], "other": ["X"]}), "in two tiers"),
        (feed(columns={"date": "d", "offense": "o"}), "so that incidents can be placed"),
    ],
)
def test_a_wrong_city_file_names_the_fault(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, **changes)


@given(st.integers(0, 999_999), st.sampled_from(["{}", "0{}", "{}.0", "{},00", " {} ", "{:e}"]))
def test_a_number_has_one_code(number, spelling):
    assert normalize_code(spelling.format(number)) == str(number)


def test_the_lapd_map_covers_the_whole_feed_and_meets_the_published_totals(shared):
    totals = pd.read_csv(shared / "expected" / "los_angeles_offense_totals.csv", dtype={"Crm Cd": str})
    tiers = load_city("los_angeles").feeds[0].offenses.tiers()
    incidents = Counter()
    for code, count, is_violent in totals[["Crm Cd", "incidents", "is_violent"]].itertuples(index=False):
        assert (tiers[code] in ("homicide", "other_violent")) == is_violent
        incidents[tiers[code]] += count
    assert round(incidents["discretionary"], -3) == 22_000
    assert incidents["discretionary"] / (incidents.total() - incidents["other"]) == pytest.approx(
        0.023, abs=0.002
    )
