import pytest

from dagster_project.core.errors import InputError, ServiceError
from tests.sources.portals.server import Reply, cut_short
from tests.sources.portals.town import COLUMNS, INCIDENTS, Town


def test_throttling_computing_and_cut_replies_change_nothing(portal, tmp_path, waits):
    town = Town(portal, tmp_path)
    portal.fail("$group", Reply(202), times=2)
    portal.fail("report", Reply(429, headers={"Retry-After": "7"}), after=1)
    portal.fail("report", cut_short, after=4)
    assert town.fetch().rows == 75
    assert 7 in waits
    assert town.is_fresh()


def test_a_site_that_caps_the_limit_is_paged_to_the_end(portal, tmp_path):
    town = Town(portal, tmp_path)
    town.feed.max_limit = 4
    assert town.fetch(page_size=50_000).rows == 75
    assert len(town.month("2021-03")) == 25


def test_a_site_that_ignores_the_offset_is_an_error_and_no_endless_loop(portal, tmp_path):
    town = Town(portal, tmp_path)
    path = f"/resource/{town.city.feeds[0].portal.dataset}.json"

    def from_the_top(request):
        request.target = request.target.replace("offset=", "ignored=")
        return town.feed.resource(request)

    portal.routes[path] = from_the_top
    with pytest.raises(ServiceError, match="same page"):
        town.fetch()


def test_the_token_is_optional_sent_as_a_header_and_never_recorded(portal, tmp_path, monkeypatch):
    town = Town(portal, tmp_path, census={"state": "08", "counties": ["001"]})
    monkeypatch.setenv("SOCRATA_APP_TOKEN", f"{town.feed.token}\n")
    town.fetch()
    for request in portal.requests:
        assert request.headers.get("x-app-token") == (None if "/census/" in request.path else town.feed.token)
    assert town.feed.token not in str(town.provenance)


def test_a_bad_token_is_named_but_not_shown(portal, tmp_path, monkeypatch):
    monkeypatch.setenv("SOCRATA_APP_TOKEN", "wr0ng")
    with pytest.raises(InputError, match="SOCRATA_APP_TOKEN") as failure:
        Town(portal, tmp_path).fetch()
    assert "wr0ng" not in str(failure.value)


def test_without_metadata_the_portals_own_error_is_shown(portal, tmp_path):
    town = Town(portal, tmp_path, columns=COLUMNS | {"offense": "kinds"})
    town.feed.describes_itself = False
    with pytest.raises(ServiceError, match=r"HTTP 400.*kinds"):
        town.fetch()


def test_coordinates_kept_as_text_are_fetched_as_they_are(portal, tmp_path):
    select = f"select * replace (coalesce(lat::varchar, 'REDACTED') as lat) from ({INCIDENTS})"
    town = Town(portal, tmp_path, select=select)
    town.fetch()
    assert town.month("2021-01")[7]["lat"] == "REDACTED"


@pytest.mark.parametrize(
    "place",
    [
        "{type: 'Point', coordinates: [lon, lat]}",
        "{latitude: lat::varchar, longitude: lon::varchar, human_address: ''}",
    ],
)
def test_a_point_becomes_well_known_text(portal, tmp_path, place):
    columns = {"date": "occurred", "offense": "kind", "point": "place"}
    town = Town(portal, tmp_path, columns=columns, select=f"select *, {place} as place from ({INCIDENTS})")
    town.fetch()
    assert town.month("2021-01")[1]["place"] == "POINT (-90.001 40.001)"
