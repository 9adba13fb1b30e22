"""From a portal through the mirror and dbt to the marts. All cities share one build, which is slow."""

from collections import Counter

import duckdb
import pandas as pd
import pytest

from dagster_project.sources.ingest import ingest
from dagster_project.sources.portals import fetch_city
from dagster_project.sources.portals.acs import VARIABLES
from dagster_project.study.cities import load_city
from dagster_project.warehouse.workspace import Workspace
from tests.cities import lakeport, mesa_alta, square, write_city, write_csv, write_geojson
from tests.conftest import SHARED
from tests.marts.dbt_runs import dbt
from tests.sources.portals.fake_feeds import Dataset
from tests.sources.portals.fake_portal import FakePortal

pytestmark = pytest.mark.slow

TABLES = ["neighborhoods", "incidents_by_month", "incident_accounting"]


def ingest_mirrors(cities, workspace):
    ingest([(city, workspace.downloads / city.id) for city in cities], workspace.raw)


def edit_lakeport(rows):
    """Area 1 loses its property crime to homicide, area 2 loses all, and area 3 gains a late robbery."""
    assert rows.update("offense = '09A'", "area = '1' and offense = '220'", touch=False)
    assert rows.delete("area = '2'")
    assert rows.insert("select * replace ('9' as id, '120' as offense) from rows where area = '3' limit 1")
    assert rows.update("date = timestamp '2023-04-15'", "area = '4' and month(date) = 1", touch=False)


NEW_YORK = """
    select *, timestamp '2023-03-01' as cmplnt_fr_dt, 'F' as vic_sex from (values
        ('1', '23:10:00', 'FELONY ASSAULT', 40.705, -73.995),
        ('2H1', '12:00:00', 'MURDER & NON-NEGL. MANSLAUGHTER', 40.706, -73.995),
        ('3', '(null)', 'PETIT LARCENY', 40.705, -73.985),
        ('4', '01:00:00', 'HARRASSMENT 2', 40.705, -73.985),
        ('5', '02:00:00', 'ROBBERY', null, null)
    ) as complaints(cmplnt_num, cmplnt_fr_tm, ofns_desc, latitude, longitude)
"""
SAN_FRANCISCO = """
    select * replace (incident_datetime::timestamp as incident_datetime) from (values
        ('11', '0230001', '2023-03-01 23:10', 'Larceny Theft', 'West Side', 37.705, -122.495),
        ('12', '0230001', '2023-03-01 23:10', 'Robbery', 'West Side', 37.705, -122.495),
        ('21', '0230001', '2023-03-01 23:10', 'Robbery', 'West Side', 37.705, -122.495),
        ('31', '0230002', '2023-03-02 12:00', 'Homicide', 'West Side', null, null),
        ('41', '0230003', '2023-03-03 12:00', 'Burglary', null, 37.705, -122.485),
        ('51', '0230004', '2023-03-04 12:00', 'Lost Property', 'East Side', 37.705, -122.485)
    ) as reports(row_id, incident_number, incident_datetime, incident_category, analysis_neighborhood,
                 latitude, longitude)
"""


def serve_built_in(portal, folder, name, select, field, west, south):
    """Two made-up neighborhoods, with a tract in each county, under the field names of the city's portal."""
    city = load_city(name).select()
    census, width = city.census, 0.01 / len(city.census.counties)
    sides = {"West Side": west, "East Side": west + 0.01}
    tracts = {
        f"{census.state}{county}00010{side}": square(left + number * width, south, width, 0.01)
        for side, left in enumerate(sides.values())
        for number, county in enumerate(census.counties)
    }
    folder.mkdir()
    write_geojson(folder / "tracts.geojson", [({"GEOID": tract}, shape) for tract, shape in tracts.items()])
    write_geojson(
        folder / "boundaries.geojson",
        [({field: side}, square(left, south, 0.01, 0.01)) for side, left in sides.items()],
    )
    figures = [[f"1400000US{tract}", 1000, 9, 400, 10**7, 1000, 300, 100, 200, 350] for tract in tracts]
    write_csv(folder / "acs.csv", ["GEO_ID", *VARIABLES, "B03002_006E"], figures)
    portal.serve(city, folder)
    portal.serve_feed(city, city.feeds[0], Dataset(select))
    return city


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    """`lakeport` is refreshed after edits, `fresh` is its twin fetched only then, and Mesa Alta is on ArcGIS."""
    folder = tmp_path_factory.mktemp("portals")
    workspace = Workspace(folder / "workspace")
    with FakePortal() as portal:

        def fetch(city):
            fetch_city(city, workspace.downloads / city.id, portal.services())
            return city

        made_up = [load_city(write_city(city, folder)).select() for city in (lakeport(), mesa_alta())]
        cities = [
            fetch(portal.serve(city, city.source, kind))
            for city, kind in zip(made_up, ("socrata", "arcgis"), strict=True)
        ]
        ingest_mirrors(cities, workspace)
        edit_lakeport(portal.feeds["lakeport", "crimes"].dataset)
        cities.append(fetch(fetch(cities[0]).model_copy(update={"id": "fresh"})))
        cities += [
            fetch(serve_built_in(portal, folder / "ny", "new_york", NEW_YORK, "ntaname", -74, 40.7)),
            fetch(
                serve_built_in(portal, folder / "sf", "san_francisco", SAN_FRANCISCO, "nhood", -122.5, 37.7)
            ),
        ]
        assert portal.asked("9nt8-h7nd")[0].query == {"$where": "ntatype='0'", "$limit": "50000"}
        samples = sorted(path.parent for path in SHARED.glob("sample/*/crimes"))
        cities += [fetch(portal.serve(load_city(sample.name).select(), sample)) for sample in samples]
    ingest_mirrors(cities, workspace)
    dbt(
        folder, "run", "--select", *(f"+{table}" for table in TABLES), "+source_files", "+neighborhood_shares"
    )
    with duckdb.connect(workspace.private_database, read_only=True) as connection:
        yield lambda table: connection.table(f"marts.{table}").df()


def test_the_sample_through_a_portal_gives_the_independently_computed_figures(shared, marts):
    expected = pd.read_csv(shared / "expected/neighborhoods.csv").set_index(["city", "name"]).sort_index()
    built = marts("neighborhoods").set_index(["city", "name"]).sort_index().loc[["chicago", "los_angeles"]]
    pd.testing.assert_frame_equal(built[expected.columns], expected, check_dtype=False, rtol=0, atol=1e-5)


@pytest.mark.parametrize("table", TABLES)
def test_a_refresh_after_edits_equals_a_fresh_build(marts, table):
    rows = marts(table)
    refreshed, fresh = (
        rows[rows["city"] == city].drop(columns="city").replace(f"^{city}", "", regex=True)
        for city in ("lakeport", "fresh")
    )
    assert len(fresh)
    order = list(fresh.columns)
    pd.testing.assert_frame_equal(*(one.sort_values(order, ignore_index=True) for one in (refreshed, fresh)))


@pytest.mark.parametrize(("city", "residents"), [("new_york", 5000), ("san_francisco", 1000)])
def test_new_york_and_san_francisco_are_built_from_their_portals(marts, city, residents):
    built = marts("neighborhoods").query(f"city == '{city}'").set_index("name")
    counts = ["incident_count", "violent_count", "homicide_count", "night_violent_count", "property_count"]
    assert built.loc[["West Side", "East Side"], counts].to_numpy().tolist() == [
        [2, 2, 1, 1, 0],
        [2, 0, 0, 0, 1],
    ]
    assert list(built["population"]) == [residents] * 2
    assert (
        list(marts("neighborhood_shares").query(f"city == '{city}' and axis == 'pct_asian'")["share"])
        == [35] * 2
    )


def test_the_edits_arrive(marts):
    built = marts("neighborhoods").query("city == 'lakeport'").set_index("name")
    first, second, third = lakeport().neighborhoods[:3]
    assert built.loc[first.name, "homicide_count"] == first.counts["homicide"] + first.counts["property"]
    assert built.loc[second.name, "incident_count"] == 0
    assert built.loc[third.name, "violent_count"] == third.violent_count + 1


def test_a_city_on_arcgis_gives_its_known_counts(marts):
    built = marts("neighborhoods").query("city == 'mesa_alta'")
    assert dict(zip(built["name"], built["violent_count"], strict=True)) == {
        place.name: place.violent_count for place in mesa_alta().kept
    }


def test_the_warehouse_says_where_and_when_each_file_was_fetched(marts):
    files = marts("source_files").query("city == 'lakeport'")
    assert Counter(files["kind"]) == {"crimes": 4, "boundaries": 1, "tracts": 1, "acs": 1}
    assert files["url"].str.startswith("http://127.0.0.1").all()
    assert files["fetched_at"].notna().all()
