"""Boundaries, tracts and ACS figures."""

import csv
import json
import logging

import pytest

from dagster_project.core.errors import InputError, ServiceError
from dagster_project.study.cities import Axis, Boundaries
from tests.sources.portals.fake_census import KEY
from tests.sources.portals.server import Reply, as_json, as_page, cut_short
from tests.sources.portals.town import CENSUS, Town, contents, polygons, tract_archive, tract_rows


@pytest.fixture
def town(portal, tmp_path):
    return Town(portal, tmp_path, census=CENSUS)


def acs(town):
    with (town.folder / "acs.csv").open() as file:
        return list(csv.DictReader(file))


def names(town):
    features = json.loads((town.folder / "boundaries.geojson").read_text())["features"]
    return [feature["properties"]["name"] for feature in features]


def test_no_key_is_needed_and_only_the_counties_tracts_are_kept(town):
    town.fetch()
    assert acs(town) == tract_rows()[:3]
    assert (town.folder / "tracts.zip").read_bytes() == tract_archive()
    assert not town.portal.asked("/census/api")
    assert [path.name for path in town.folder.glob(".*")] in ([], [".lock"])


def test_a_city_without_a_crime_feed_needs_only_its_boundaries_on_a_portal(town):
    town.city = town.city.select(feeds=[])
    town.fetch()
    assert contents(town.folder).keys() == {"acs.csv", "boundaries.geojson", "tracts.zip"}
    town.city = town.city.model_copy(update={"boundaries": Boundaries()})
    with pytest.raises(InputError, match="no `portal` for a feed or the boundaries"):
        town.fetch()


def test_the_api_gives_the_same_file_and_its_key_is_kept_secret(town, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("CENSUS_API_KEY", KEY)
    town.fetch()
    assert acs(town) == tract_rows()[:3]
    assert not town.portal.asked("/census/summary")
    town.portal.fail("/census/api", as_json({"message": f"{KEY} is over its limit"}, 429), times=99)
    with pytest.raises(ServiceError, match="over its limit") as failure:
        town.fetch(reconcile=True)
    assert KEY not in f"{town.provenance} {caplog.text} {failure.value}"


@pytest.mark.parametrize("fault", [None, Reply(302, headers={"Location": "missing_key.html"})])
def test_a_redirect_to_a_page_names_the_key_and_saves_nothing(town, monkeypatch, fault):
    monkeypatch.setenv("CENSUS_API_KEY", "wr0ng")
    if fault:
        town.portal.fail("wr0ng", fault)
    with pytest.raises(InputError, match="CENSUS_API_KEY") as failure:
        town.fetch()
    assert "wr0ng" not in str(failure.value)
    assert not list(town.folder.glob("*acs*"))


@pytest.mark.parametrize("key", ["", KEY])
def test_a_county_that_does_not_exist_is_named(portal, tmp_path, monkeypatch, key):
    monkeypatch.setenv("CENSUS_API_KEY", key)
    with pytest.raises(InputError, match="no tracts in county 999 of state 08"):
        Town(portal, tmp_path, census={"state": "08", "counties": ["001", "999"]}).fetch()


def test_a_year_before_the_summary_files_asks_for_a_key(portal, tmp_path):
    with pytest.raises(InputError, match="set CENSUS_API_KEY"):
        Town(portal, tmp_path, census=CENSUS | {"year": 2019}).fetch()


def test_tables_already_downloaded_survive_a_failure_in_a_later_one(town):
    town.portal.fail("b19025", cut_short)
    with pytest.raises(ServiceError, match="ACS table B19025"):
        town.fetch(retries=0)
    town.portal.requests.clear()
    town.fetch()
    assert acs(town) == tract_rows()[:3]
    assert [(one.path[-10:], "range" in one.headers) for one in town.portal.asked(".dat")] == [
        ("b19025.dat", True),
        ("b03002.dat", False),
    ]


@pytest.mark.parametrize(
    ("file", "body", "message"),
    [
        ("b11001", b"GEO_ID|B11001_001E\n", "lacks the columns"),
        ("b11001", b"GEO_ID|B11001_E001|B11001_M001\n1400000US08001000100|5", "cut short"),
        ("b11001", b"GEO_ID|B11001_E001|B11001_M001\n1400000US08001000100|5|1\n", "same tracts"),
        ("500k.zip", tract_archive()[:-30], "not a whole zipped shapefile"),
    ],
    ids=["columns", "row", "tracts", "zip"],
)
def test_a_bad_file_replaces_nothing_and_is_not_kept(town, file, body, message):
    town.fetch()
    before = contents(town.folder)
    town.portal.fail(file, Reply(200, body))
    with pytest.raises(ServiceError, match=message):
        town.fetch(reconcile=True)
    assert contents(town.folder).items() >= before.items()
    town.fetch()
    assert contents(town.folder) == before


def test_geography_is_fetched_once_and_again_when_the_city_changes(town):
    town.fetch()
    town.portal.requests.clear()
    town.fetch()
    assert not town.portal.asked("/census/") + town.portal.asked("geojson")
    census = town.city.census.model_copy(update={"counties": ("005",)})
    town.city = town.city.model_copy(update={"census": census})
    town.fetch()
    assert acs(town) == tract_rows()[3:]
    town.city = town.city.model_copy(update={"census": None})
    town.fetch()
    assert town.is_fresh()


def test_socratas_default_limit_does_not_cut_the_boundaries(town):
    town.portal.boundaries["town"]["features"] = polygons(1001)["features"]
    town.portal.fail("geojson", Reply(202), times=2)
    town.fetch()
    assert len(names(town)) == 1001


@pytest.mark.parametrize("status", [200, 202])
def test_arcgis_hub_is_waited_for_while_it_prepares_the_file(town, status):
    town.portal.fail("geojson", as_json({"status": "ExportingData"}, status), times=12)
    town.fetch()
    assert len(names(town)) == 12


@pytest.mark.parametrize("key", ["", KEY])
def test_the_asian_count_is_fetched_once_a_city_names_its_axis(town, monkeypatch, key):
    monkeypatch.setenv("CENSUS_API_KEY", key)
    for row in town.portal.census.tracts.values():
        row["B03002_006E"] = "9"
    town.fetch()
    assert "B03002_006E" not in acs(town)[0]
    town.city = town.city.model_copy(update={"axes": town.city.axes | {"pct_asian": Axis(label="Asian")}})
    town.fetch()
    assert acs(town) == [row | {"B03002_006E": "9"} for row in tract_rows()[:3]]


def test_an_arcgis_layer_of_polygons_is_paged_and_counted(portal, tmp_path):
    town = Town(portal, tmp_path, "arcgis")
    town.fetch()
    assert names(town) == [f"Ward {number}" for number in range(12)]
    portal.fail("returnCountOnly", as_json({"count": 13}))
    with pytest.raises(ServiceError, match="sent 12 polygons but counts 13"):
        town.fetch(reconcile=True)


@pytest.mark.parametrize(
    ("reply", "error", "message"),
    [
        (as_json({"features": [{"geometry": None, "properties": {}}]}), InputError, "not a map of it"),
        (as_json(polygons(2) | {"properties": {"exceededTransferLimit": True}}), InputError, "kind: arcgis"),
        (as_json({"status": "Failed"}), ServiceError, "could not prepare the file"),
        (as_json({"status": "Completed", "resultUrl": "elsewhere"}), InputError, "redirect=true"),
        (as_page("Sign in"), ServiceError, "text/html"),
    ],
)
def test_bad_boundaries_replace_nothing(town, reply, error, message):
    town.fetch()
    town.portal.fail("geojson", reply, times=99)
    with pytest.raises(error, match=message):
        town.fetch(reconcile=True)
    assert len(names(town)) == 12
