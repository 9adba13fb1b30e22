"""One build serves all the tests here: each case is a city of its own."""

import json
import shutil
from datetime import date, timedelta

import duckdb
import pytest
import yaml

from dagster_project.core.paths import DATA_DIR
from dagster_project.sources.drafting.draft import draft_city
from dagster_project.sources.ingest import ingest
from dagster_project.study.cities import Feed, load_city
from tests import cities
from tests.marts import dbt_runs, nordhavn

IN_FAIRVIEW, IN_THE_PARK = [43.51, -85.49], [43.51, -85.37]


def case(root, name, made_up, **changes):
    city = load_city(cities.write_city(made_up, root / name))
    return city.model_copy(update={"id": name, **changes}).select(), city.source


def messy(root):
    """Lakeport, and one record for each thing that can happen to a record."""
    city, folder = case(root, "messy", cities.lakeport())
    day, old, new = "01/15/2023 11:00:00 PM", "02/01/2023 12:00:00 AM", "03/01/2023 12:00:00 AM"
    nowhere, far_away, in_the_lake = ["", ""], [36.619, -91.687], [43.45, -85.49]
    revised = [[1, day, "09A", 1, new, *nowhere], [2, "12/31/2022 11:59:00 PM", "13A", 1, new, *nowhere]]
    cities.write_csv(folder / "crimes" / "a.csv", cities.LAKEPORT_HEADER, revised)
    rows = [
        ["1.0", day, "220", 1, old, *nowhere],
        [2, day, "13A", 1, old, *nowhere],
        [3, "04/30/2023 11:59:00 PM", "220", "1.0", old, *far_away],
        [4, day, "220", 0, old, *IN_FAIRVIEW],
        *[["", day, "35A", "Fairview", old, 0, 0]] * 2,
        [5, "", "220", 1, old, *nowhere],
        [6, day, "XYZ", 1, old, *nowhere],
        [7, day, "220", "", old, 0, 0],
        [8, day, "220", "", old, *in_the_lake],
        [9, day, "220", "", old, *IN_THE_PARK],
        [10, day, "90Z", 2, old, *IN_FAIRVIEW],
    ]
    cities.write_csv(folder / "crimes" / "b.csv", cities.LAKEPORT_HEADER, rows)
    shutil.copy(folder / "crimes" / "a.csv", folder / "crimes" / "c.csv")
    return city, folder


def two_feeds(root, name, feeds):
    """Mesa Alta, and a successor feed with a row per offense."""
    city, folder = case(root, name, cities.mesa_alta())
    columns = {role: role for role in ("id", "incident", "date", "offense", "latitude", "longitude")}
    successor = Feed(id="nibrs", columns=columns, offenses="nibrs")
    same_case, same_event = cities.mesa_alta().incidents[:2]
    here = [34.51, -111.49]
    rows = [
        ["a1", "A", "2023-04-01 10:00", "220", *here],
        ["a2", "A", "2023-04-01 10:00", "09A", *here],
        ["a3", "A", "2023-04-01 10:00", "13A", *here],
        ["b1", same_case["id"], same_case["at"].date(), "13A", *here],
        ["c1", "C", same_event["at"], same_event["offense"], same_event["y"], same_event["x"]],
        ["d1", same_event["id"], "2023-04-02 10:00", "220", *here],  # its number is a coincidence
    ]
    cities.write_csv(folder / "crimes" / "nibrs" / "2023.csv", list(columns), rows)
    return city.model_copy(update={"feeds": (*city.feeds, successor)}).select(feeds), folder


def failing(root):
    """An open window on a feed that lost most of March, and then ended."""
    city, folder = case(root, "failing", cities.lakeport())
    march = folder / "crimes" / "2023-03.csv"
    march.write_text("".join(march.read_text().splitlines(True)[:41]))
    return city.select(end=date.max), folder


def healthy(root):
    """An open window on a steady feed that is a week behind, with a typo from the future."""
    city, folder = case(root, "healthy", cities.lakeport())
    shutil.rmtree(folder / "crimes")
    today = date.today()  # noqa: DTZ011
    days = [today - timedelta(back) for back in [*range(7, 150), -400] for _ in range(5)]
    rows = [[number, day, "13A", 1, day, "", ""] for number, day in enumerate(days)]
    cities.write_csv(folder / "crimes" / "all.csv", cities.LAKEPORT_HEADER, rows)
    return city.select(start=today - timedelta(149), end=date.max), folder


def overlapping(root):
    """Fairview reaches into its neighbor, where one more incident happens."""
    city, folder = case(root, "overlapping", cities.mesa_alta())
    boundaries = json.loads((folder / "boundaries.geojson").read_text())
    boundaries["features"][0]["geometry"] = cities.square(-111.5, 34.5, width=0.0208)
    (folder / "boundaries.geojson").write_text(json.dumps(boundaries))
    rows = [
        [1, "2023-01-20", "1200", "09A", 34.51, -111.4796],
        [2, "2023-01-20", "1200", "09A", 34.51, -111.46],
    ]
    cities.write_csv(folder / "crimes" / "more.csv", cities.MESA_ALTA_HEADER, rows)
    return city, folder


def drafted(root):
    """Nordhavn, added as its user would: draft, fill in what the draft asks for, check."""
    folder, path = root / "files" / "nordhavn", root / "nordhavn.yaml"
    nordhavn.write(folder)
    draft = draft_city(folder, "nordhavn", path)
    assert draft.unmapped == {"RØVERI": 10, "TYVERI": 8, "DRAB": 4}
    assert any("Give the feed a `crs`" in note for note in draft.notes)
    settings = yaml.safe_load(path.read_text(encoding="utf-8"))
    settings["feeds"][0]["crs"] = "EPSG:25832"
    for offense, tier in nordhavn.OFFENSES.items():
        settings["feeds"][0]["offenses"][tier].append(offense)
    path.write_text(yaml.safe_dump(settings))
    assert draft_city(folder, "nordhavn", path).unmapped == {}
    city = load_city(path).select()
    return city, city.source


def totals_only(root):
    city, folder = case(root, "totals_only", cities.lakeport())
    for name in ("acs.csv", "tracts.geojson"):
        (folder / name).unlink()
    shutil.rmtree(folder / "crimes")
    header = ["Neighborhood", "Population", "% Black", "% Hispanic", "Violent count"]
    cities.write_csv(
        folder / "neighborhoods.csv", header, [["Fairview", 2000, 10, 20, 30], [cities.PARK, 0, "", "", 4]]
    )
    return city, folder


@pytest.fixture(scope="package")
def database(tmp_path_factory):
    root = tmp_path_factory.mktemp("marts") / "[2023] it's {a} 5% *audit"
    folders = [
        case(root, "lakeport", cities.lakeport()),
        case(root, "mesa_alta", cities.mesa_alta()),
        two_feeds(root, "two_feeds", ["crimes", "nibrs"]),
        two_feeds(root, "one_feed", ["crimes"]),
        (load_city("chicago").select(start=date(2022, 1, 1)), DATA_DIR / "snapshot" / "chicago"),
        *(write(root) for write in (messy, failing, healthy, overlapping, drafted, totals_only)),
    ]
    # The build is a refresh: Lakeport was read before with a file that has since been taken out.
    gone = cities.write_csv(
        folders[0][1] / "crimes" / "gone.csv",
        cities.LAKEPORT_HEADER,
        [[1, "2023-01-20", "09A", 1, "", "", ""]],
    )
    ingest(folders[:1], root / "workspace" / "raw")
    gone.unlink()
    return dbt_runs.build(folders, root)


@pytest.fixture(scope="package")
def mart(database):
    def mart(table, city, index=None):
        with duckdb.connect(database, read_only=True) as connection:
            rows = connection.sql(f"from marts.{table} where city = '{city}'").df()
        return rows.set_index(index) if index else rows

    return mart
