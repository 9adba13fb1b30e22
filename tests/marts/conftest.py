"""One build serves all the tests here: each case is a city of its own."""

import json
import shutil
from datetime import date, timedelta

import duckdb
import pandas as pd
import pytest
import yaml

from dagster_project.core.paths import DATA_DIR
from dagster_project.sources.drafting.draft import draft_city
from dagster_project.sources.ingest import ingest
from dagster_project.study.cities import Axis, Covariate, Feed, Window, load_city
from scripts.rebuild_snapshot import write_cities
from tests import cities
from tests.conftest import SHARED
from tests.marts import dbt_runs, nordhavn

IN_FAIRVIEW, IN_THE_PARK = [43.51, -85.49], [43.51, -85.37]
FAULTS = (
    "area-name-differs",
    "tracts-with-water",
    "hour-alone",
    "epoch-without-zone",
    "month-dates",
    "split-dates",
    "shapefile-without-cpg",
)
REAL = ("toronto", "new_york", "san_francisco")
DRAFTS = ("day-of-month-as-area", "row-per-offense", "row-per-offense-no-row-id")
EXAMPLES = DATA_DIR.with_name("docs") / "examples"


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
    today = date.fromisoformat(dbt_runs.TODAY)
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


def flooding(root):
    """No crime data, census demographics with the Asian share, and a table of covariates with gaps."""
    covariates = {
        "flood_risk": Covariate(label="flood risk", column="Risk"),
        "order": Covariate(label="rank"),
    }
    axes = {"pct_black": Axis(label="Black"), "pct_asian": Axis(label="Asian")}
    city, folder = case(root, "flooding", cities.lakeport(), feeds=(), covariates=covariates, axes=axes)
    shutil.rmtree(folder / "crimes")
    acs = pd.read_csv(folder / "acs.csv")
    acs.assign(B03002_006E=acs["B03002_003E"], B03002_003E=0).to_csv(folder / "acs.csv", index=False)
    rows = [["Fairview", -1.5, 1], ["Alder Heights", "n/a", 2]]
    cities.write_csv(folder / "neighborhoods.csv", ["name", "Risk", "order"], rows)
    return city, folder


def counted(root, name, rows, start="2023-01-01", end="2023-12-31"):
    """Lakeport's places, with a table of counts in place of its records."""
    columns = {role: role for role in ("area", "date", "offense", "count")}
    feeds, window = (Feed(columns=columns, offenses="nibrs"),), Window(start=start, end=end)
    city, folder = case(root, name, cities.lakeport(), feeds=feeds, window=window)
    shutil.rmtree(folder / "crimes")
    cities.write_csv(folder / "counts.csv", list(columns), rows)
    return city, folder


def by_month(root):
    """The window cuts January and April. Alder Heights has no row, and Alder Square only burglaries."""
    rows = [
        [place.name.upper().replace(" ", "-"), f"2023-{month:02}", offense, 10 * month]
        for place in cities.lakeport().kept
        for month in range(1, 6)
        for offense in {"Alder Heights": [], "Alder Square": ["220"]}.get(place.name, ["13A", "220"])
    ]
    return counted(root, "by_month", rows, "2023-01-15", "2023-04-15")


def by_year(root):
    rows = [
        ["Fairview", year, "13A", count] for year, count in {2020: 1, 2021: 1200, 2022: 120, 2023: 7}.items()
    ]
    return counted(root, "by_year", rows, "2021-01-01", "2023-06-30")


def formula(root):
    city = load_city(cities.write_city(cities.lakeport(), root / "formula")).model_copy(
        update={"id": "formula"}
    )
    header = ["name", "population", "pct_black", "pct_hispanic", "violent_count", "lat", "lon"]
    cities.write_csv(
        root / "formula" / "neighborhoods.csv", header, [["@SUM(1,2) Road", 900, 10, 20, 3, 43, -85]]
    )
    return city.select(), root / "formula"


def refreshed(root):
    """Each city as it was at an earlier build, and a function that changes one thing about each."""
    names = ("revised", "unrevised", "reshaped", "moved_on", "respelled")
    before = {
        name: case(root, name, cities.mesa_alta() if name == "reshaped" else cities.lakeport())
        for name in names
    }
    revision = [[1000, "2023-01-20", "09A", "Elsewhere", "2024-01-01", *IN_FAIRVIEW]]
    for name in ("unrevised", "respelled"):
        cities.write_csv(before[name][1] / "crimes" / "late.csv", cities.LAKEPORT_HEADER, revision)

    def change():
        after = dict(before)
        (before["unrevised"][1] / "crimes" / "late.csv").rename(before["revised"][1] / "crimes" / "late.csv")
        boundaries = before["reshaped"][1] / "boundaries.geojson"
        shapes = json.loads(boundaries.read_text())
        shapes["features"][0]["geometry"] = cities.square(-111.5, 34.5, height=0.012)
        boundaries.write_text(json.dumps(shapes))
        changes = {
            "moved_on": {"window": Window(start="2023-02-10", end="2023-04-30")},
            "respelled": {"spellings": {"Elsewhere": "Elm Park"}},
        }
        for name, update in changes.items():
            after[name] = (before[name][0].model_copy(update=update), before[name][1])
        return [*after.values(), *(renamed(pair, "_fresh") for pair in after.values())]

    return list(before.values()), change


def renamed(pair, suffix):
    return pair[0].model_copy(update={"id": pair[0].id + suffix}), pair[1]


def real_cities(root):
    """The sample, the snapshot and its sources, the other real cities, and the known faults."""
    folders = []
    for name in ("chicago", "los_angeles"):
        city = load_city(name).select()
        folders += [
            (city, SHARED / "sample" / name),
            renamed((city, DATA_DIR / "snapshot" / name), "_snapshot"),
        ]
    for city in map(load_city, write_cities(SHARED / "whole-counts", SHARED / "sample", root / "whole")):
        folders.append(renamed((city.select(), city.source), "_whole"))
    files = [SHARED / "cities" / name / "city.yaml" for name in REAL]
    files += [SHARED / "faults" / name / "city.yaml" for name in FAULTS]
    for city in map(load_city, [*files, SHARED / "faults" / FAULTS[0] / "with-spelling.yaml"]):
        folders.append((city.select(), city.source))
        if city.id == "epoch":
            zoned = city.model_copy(update={"time_zone": "America/Chicago"})
            folders.append(renamed((zoned.select(), city.source), "_zoned"))
    for city in (load_city(EXAMPLES / f"{name}.yaml") for name in REAL):
        folders.append(renamed((city.select(), SHARED / "cities" / city.id), "_example"))
    return folders + [drafted_fault(root, name) for name in DRAFTS]


def drafted_fault(root, name):
    """The draft, with nothing added but the tiers."""
    path = draft_city(SHARED / "faults" / name, name.replace("-", "_"), root / f"{name}.yaml").path
    settings = yaml.safe_load(path.read_text())
    settings["feeds"][0]["offenses"] = {"other_violent": ["Assault", "Robbery"], "property": ["Theft"]}
    path.write_text(yaml.safe_dump(settings))
    return load_city(path).select(), SHARED / "faults" / name


@pytest.fixture(scope="package")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("marts") / "[2023] it's {a} 5% *audit"


@pytest.fixture(scope="package")
def database(root):
    """The build is a refresh. In between, the counts of one file that stays as it was are marked."""
    raw_dir, database = root / "workspace" / "raw", root / "workspace" / "build" / "placebias.duckdb"
    earlier, change = refreshed(root)
    untouched = case(root, "untouched", cities.lakeport())
    ingest([*earlier, untouched], raw_dir)
    dbt_runs.dbt(root, "run", "--select", "+int_incidents__grouped")
    with duckdb.connect(database) as connection:
        connection.execute(
            "update intermediate.int_incidents__grouped set night_count = 0 "
            "where part_id in (select part_id from intermediate.int_parts__in_use where city = 'untouched')"
        )
    writers = (
        messy,
        failing,
        healthy,
        overlapping,
        drafted,
        totals_only,
        flooding,
        by_month,
        by_year,
        formula,
    )
    folders = [
        *change(),
        untouched,
        case(root, "lakeport", cities.lakeport()),
        case(root, "mesa_alta", cities.mesa_alta()),
        two_feeds(root, "two_feeds", ["crimes", "nibrs"]),
        two_feeds(root, "one_feed", ["crimes"]),
        renamed(
            (load_city("chicago").select(start=date(2022, 1, 1)), DATA_DIR / "snapshot" / "chicago"), "_later"
        ),
        *(write(root) for write in writers),
        *(real_cities(root) if SHARED.is_dir() else ()),
    ]
    ingest(folders, raw_dir)
    dbt_runs.dbt(root, "build", "--exclude", "path:models/ratings+")
    return database


@pytest.fixture(scope="package")
def mart(database):
    def mart(table, city, index=None):
        with duckdb.connect(database, read_only=True) as connection:
            rows = connection.sql(f"from marts.{table} where city = '{city}'").df()
        return rows.set_index(index) if index else rows

    return mart
