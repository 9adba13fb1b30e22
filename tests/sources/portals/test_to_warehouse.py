"""From a portal through the mirror and dbt to the marts. All cities share one build, which is slow."""

from collections import Counter

import duckdb
import pandas as pd
import pytest

from dagster_project.sources.ingest import ingest
from dagster_project.sources.portals import fetch_city
from dagster_project.study.cities import load_city
from dagster_project.warehouse import dbt_project
from dagster_project.warehouse.workspace import Workspace
from tests.cities import lakeport, mesa_alta, write_city
from tests.conftest import SHARED
from tests.sources.portals.fake_portal import FakePortal


def ingest_mirrors(cities, workspace):
    ingest([(city, workspace.downloads / city.id) for city in cities], workspace.raw)


def edit_lakeport(rows):
    """Area 1 loses its property crime to homicide, area 2 loses all, and area 3 gains a late robbery."""
    assert rows.update("offense = '09A'", "area = '1' and offense = '220'", touch=False)
    assert rows.delete("area = '2'")
    assert rows.insert("select * replace ('9' as id, '120' as offense) from rows where area = '3' limit 1")
    assert rows.update("date = timestamp '2023-04-15'", "area = '4' and month(date) = 1", touch=False)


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
        samples = sorted(path.parent for path in SHARED.glob("sample/*/crimes"))
        cities += [fetch(portal.serve(load_city(sample.name).select(), sample)) for sample in samples]
    ingest_mirrors(cities, workspace)
    workspace.build.mkdir(parents=True, exist_ok=True)
    run = dbt_project._invoke(workspace, ["run", "--select", "+path:models/marts"])
    assert run.returncode == 0, run.stdout
    with duckdb.connect(workspace.private_database, read_only=True) as connection:
        yield lambda table: connection.table(f"marts.{table}").df()


def test_the_sample_through_a_portal_gives_the_independently_computed_figures(shared, marts):
    expected = pd.read_csv(shared / "expected/neighborhoods.csv").set_index(["city", "name"]).sort_index()
    built = marts("neighborhoods").set_index(["city", "name"]).sort_index().loc[["chicago", "los_angeles"]]
    pd.testing.assert_frame_equal(built[expected.columns], expected, check_dtype=False, rtol=0, atol=1e-5)


@pytest.mark.parametrize("table", ["neighborhoods", "incidents_by_month", "incident_accounting"])
def test_a_refresh_after_edits_equals_a_fresh_build(marts, table):
    rows = marts(table)
    refreshed, fresh = (
        rows[rows["city"] == city].drop(columns="city").replace(f"^{city}", "", regex=True)
        for city in ("lakeport", "fresh")
    )
    assert len(fresh)
    order = list(fresh.columns)
    pd.testing.assert_frame_equal(*(one.sort_values(order, ignore_index=True) for one in (refreshed, fresh)))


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
