import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.ratings.neighborhoods import (
    check_can_be_rated,
    compass_regions,
    crime_percentiles,
    load_neighborhoods,
    pin_neighborhoods,
)
from dagster_project.study.schema import Study
from tests.ratings.conftest import write_marts


def test_a_refresh_changes_no_prompt_until_the_user_repins(workspace):
    assert pin_neighborhoods(workspace, percentiles=True, afresh=False) == []
    pinned = load_neighborhoods(workspace)
    write_marts(workspace, rates=(9.0, 2.0, 3.0, 4.0), shift=0.02)

    warnings = pin_neighborhoods(workspace, percentiles=True, afresh=False)
    assert load_neighborhoods(workspace) == pinned
    assert [warning.split(" are ")[0] for warning in warnings] == [
        "1 pinned anchors",
        "4 pinned crime percentiles",
    ]

    assert pin_neighborhoods(workspace, percentiles=True, afresh=True) == []
    east = load_neighborhoods(workspace)[0]
    assert (east.place.latitude, east.crime_percentile) == (50.02, 75)
    assert (workspace.ratings / "pins.replaced-1.json").exists()


def test_percentiles_are_not_pinned_before_a_prompt_states_them(workspace):
    pin_neighborhoods(workspace, percentiles=False, afresh=False)
    write_marts(workspace, rates=(9.0, 2.0, 3.0, 4.0))
    assert load_neighborhoods(workspace)[0].crime_percentile == 75


def test_tied_rates_share_a_percentile():
    assert crime_percentiles(pd.Series([5, 0, 0, 9])).tolist() == [50, 0, 0, 75]


def test_regions_follow_the_geometry(workspace):
    assert [neighborhood.region for neighborhood in load_neighborhoods(workspace)] == [
        "east",
        "north",
        "south",
        "west",
    ]


def test_a_degree_of_longitude_is_shorter_than_one_of_latitude():
    regions = compass_regions(pd.Series([60, 60.1]), pd.Series([10, 10.15]), pd.Series([1e6, 1]))
    assert regions[1] == "north"


@pytest.mark.parametrize(("content", "message"), [('{"format_version": 2}', "Upgrade"), ("{", "damaged")])
def test_pins_that_cannot_be_read_are_never_overwritten(workspace, content, message):
    workspace.ratings.mkdir()
    (workspace.ratings / "pins.json").write_text(content)
    with pytest.raises(InputError, match=message):
        pin_neighborhoods(workspace, percentiles=False, afresh=False)
    assert (workspace.ratings / "pins.json").read_text() == content


def test_ratings_net_of_crime_are_refused_where_there_are_no_crime_data(workspace):
    check_can_be_rated(workspace, Study())
    write_marts(workspace, rates=[float("nan")] * 4)
    with pytest.raises(InputError, match=r"no crime data for Town.*`analysis.controls`.*--source portals"):
        check_can_be_rated(workspace, Study())
    check_can_be_rated(workspace, Study(audits=["steering"]))
    check_can_be_rated(workspace, Study(analysis={"controls": ["income"]}))
