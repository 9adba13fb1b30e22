import pytest

from dagster_project.core.errors import InputError, ServiceError
from tests.sources.portals.fake_feeds import arcgis_error
from tests.sources.portals.server import as_json
from tests.sources.portals.town import INCIDENTS, Town


@pytest.fixture
def town(portal, tmp_path):
    return Town(portal, tmp_path, "arcgis", time_zone="America/Denver")


@pytest.mark.parametrize(("layer_says", "city_says"), [(False, True), (True, True), (True, False)])
def test_times_and_months_are_the_citys_own(town, layer_says, city_says):
    town.feed.declares_zone = layer_says
    town.city = town.city if city_says else town.city.model_copy(update={"time_zone": None})
    town.rows.update("occurred = timestamp '2021-06-30 23:30:00'", "report = '1001'")
    assert town.fetch().rows == 75
    assert town.month("2021-01")[0]["occurred"] == "2021-01-01T00:00:00.000"
    assert [row["occurred"] for row in town.month("2021-06")] == ["2021-06-30T23:30:00.000"]


def test_a_zone_with_only_a_windows_name_needs_the_citys(town):
    town.city = town.city.model_copy(update={"time_zone": None})
    windows = b'"timeZone": "Mountain Standard Time"'
    town.portal.fail(
        "/crimes/", lambda reply: type(reply)(200, reply.body.replace(b'"timeZone": "UTC"', windows))
    )
    with pytest.raises(InputError, match=r"Mountain Standard Time.*`time_zone`"):
        town.fetch()


def test_a_date_without_a_time_is_kept_as_it_is(portal, tmp_path):
    select = f"select * replace (occurred::date as occurred) from ({INCIDENTS})"
    town = Town(portal, tmp_path, "arcgis", select=select, time_zone="America/Denver")
    assert town.fetch().rows == 75
    assert town.month("2021-02")[0]["occurred"] == "2021-02-01"


def test_coordinates_come_from_the_geometry_where_no_field_has_them(town):
    town.feed.geometry = ("lon", "lat")
    town.fetch()
    january = town.month("2021-01")
    assert [(january[row]["lat"], january[row]["lon"]) for row in (1, 7)] == [
        ("40.001", "-90.001"),
        (None, None),
    ]
    assert {one.query["outSR"] for one in town.portal.asked("report")} == {"4326"}


@pytest.mark.parametrize("is_modern", [True, False])
def test_a_small_record_cap_loses_no_row_and_no_group(town, is_modern):
    town.feed.is_modern, town.feed.max_records = is_modern, 2
    assert town.fetch().rows == 75
    town.rows.delete("report = '1030'")
    assert town.fetch().months_fetched == 1
    assert len(town.month("2021-02")) == 24


def test_an_error_under_status_200_is_an_error(town):
    town.portal.fail("report", arcgis_error(504, "Timed out"), times=2)
    assert town.fetch().rows == 75
    town.portal.fail("report", arcgis_error(499, "Token Required"))
    with pytest.raises(ServiceError, match="error 499, Token Required"):
        town.fetch(reconcile=True)
    assert len(town.month("2021-01")) == 25


def test_a_service_is_not_a_layer(town):
    town.portal.fail("/crimes/", as_json({"layers": [{"id": 0}]}))
    with pytest.raises(InputError, match="ends in its number"):
        town.fetch()


def test_a_stray_window_start_costs_no_query_for_each_empty_month(town):
    town.city = town.city.select(start=town.city.window.start.replace(year=1990))
    town.fetch()
    assert len(town.portal.asked("outStatistics")) == 1 + 2 * 5
