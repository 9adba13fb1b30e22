"""Boundaries, tracts, ACS figures and a city's own table."""

import json
import re
import shutil
import zipfile

import geopandas as gpd
import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.core.paths import DATA_DIR
from dagster_project.sources.folders import scan
from dagster_project.sources.ingest import ingest
from dagster_project.sources.places.boundaries import boundary_warnings, read_boundaries
from dagster_project.sources.places.census import read_acs
from dagster_project.sources.places.coverage import read_coverage
from dagster_project.sources.places.names import neighborhood_id, spell
from dagster_project.sources.places.totals import read_totals
from dagster_project.study.cities import Axis, Boundaries, City, load_city
from tests import cities
from tests.sources.raw_layer import contents


def as_zip(frame, folder):
    (folder / "parts").mkdir()
    frame.to_crs(3435).to_file(folder / "parts" / "areas.shp")
    with zipfile.ZipFile(folder / "boundaries.zip", "w") as archive:
        for part in (folder / "parts").iterdir():
            archive.write(part, f"export/{part.name}")


def as_wkt(frame, folder, prefix=""):
    table = frame.to_wkt(rounding_precision=-1).rename(columns=str.upper)
    table.assign(GEOMETRY=prefix + table["GEOMETRY"]).to_csv(
        folder / "boundaries.csv.gz", index=False, sep=";"
    )


POLYGON_FORMATS = {
    "zipped shapefile in feet": as_zip,
    "loose shapefile": lambda frame, folder: frame.to_file(folder / "boundaries.shp"),
    "geopackage": lambda frame, folder: frame.to_crs(32616).to_file(folder / "boundaries.gpkg"),
    "projected geojson": lambda frame, folder: frame.to_crs(3857).to_file(folder / "Boundaries.GEOJSON"),
    "geoparquet": lambda frame, folder: frame.to_parquet(folder / "boundaries.parquet"),
    "utf-16 geojson": lambda frame, folder: (folder / "boundaries.json").write_text(
        frame.to_json(), "utf-16"
    ),
    "wkt": as_wkt,
    "wkt with srid": lambda frame, folder: as_wkt(frame.to_crs(3857), folder, "SRID=3857;"),
}


def take_polygons(folder):
    frame = gpd.read_file(folder / "boundaries.geojson")
    (folder / "boundaries.geojson").unlink()
    return frame


def assert_same_polygons(rows, expected):
    assert [(row["name"], row["area_codes"]) for row in rows] == [
        (r["name"], r["area_codes"]) for r in expected
    ]
    for row, other in zip(rows, expected, strict=True):
        assert row["shape"].symmetric_difference(other["shape"]).area < 1e-3 * other["shape"].area


@pytest.mark.parametrize("write", POLYGON_FORMATS.values(), ids=POLYGON_FORMATS)
def test_boundaries_read_the_same_in_every_format(lakeport, write):
    expected = read_boundaries(scan(*lakeport))
    write(take_polygons(lakeport[1]), lakeport[1])
    assert_same_polygons(read_boundaries(scan(*lakeport)), expected)
    assert len(expected) == 31


def test_an_undeclared_system_is_asked_for(lakeport):
    city, folder = lakeport
    expected = read_boundaries(scan(*lakeport))
    as_wkt(take_polygons(folder).to_crs(3857), folder)
    with pytest.raises(InputError, match=r"give `boundaries\.crs`"):
        read_boundaries(scan(*lakeport))
    told = city.model_copy(
        update={"boundaries": Boundaries(columns=city.boundaries.columns, crs="EPSG:3857")}
    )
    assert_same_polygons(read_boundaries(scan(told, folder)), expected)


def test_features_of_one_name_merge_and_an_invalid_one_is_repaired(lakeport):
    bow_tie = {"type": "Polygon", "coordinates": [[[0, 0], [2, 2], [2, 0], [0, 2], [0, 0]]]}
    features = [
        ({"name": "TWO", "code": 1}, bow_tie),
        ({"name": "TWO", "code": 2}, cities.square(5, 5, 1, 1)),
    ]
    cities.write_geojson(lakeport[1] / "boundaries.geojson", features)
    [row] = read_boundaries(scan(*lakeport))
    assert (row["name"], row["area_codes"], row["shape"].area) == ("Two", ["1", "2", "TWO"], 3)


def test_places_that_share_a_name_far_apart_are_named_but_not_one_that_a_river_cuts(lakeport):
    wests = [("Church End", 0), ("Church End", 0.18), *(("Two Banks", 1 + n * 0.022) for n in (0, 3, 1, 2))]
    features = [({"name": name, "code": name}, cities.square(west, 0, 0.02, 0.02)) for name, west in wests]
    cities.write_geojson(lakeport[1] / "boundaries.geojson", features)
    [warning] = boundary_warnings(scan(*lakeport))
    assert re.search("Church End lie 18 km apart.*give each its own name", warning)


@pytest.mark.parametrize(
    ("names", "saved_as", "stated", "is_guess"),
    [
        (["Peña Alta", "Côte-Fleurie", "Mühlgrün"], "utf-8", None, False),
        (["Peña Alta", "Côte-Fleurie", "Mühlgrün"], "cp1252", None, True),
        (["Kőbánya", "Újpest", "Csepel"], "cp1250", "cp1250", False),
    ],
)
def test_a_shapefile_that_declares_no_encoding(lakeport, names, saved_as, stated, is_guess):
    city, folder = lakeport[0].model_copy(update={"encoding": stated}), lakeport[1]
    take_polygons(folder)[:3].assign(name=names).to_file(folder / "boundaries.shp", encoding=saved_as)
    (folder / "boundaries.cpg").unlink()
    assert {row["name"] for row in read_boundaries(scan(city, folder))} == set(names)
    assert bool(boundary_warnings(scan(city, folder))) == is_guess
    if stated:
        assert "`encoding: cp1250`" in boundary_warnings(scan(*lakeport))[0]
        with pytest.raises(InputError, match=r"feature 1: `K.b.nya` in column `name` is not valid utf-8"):
            read_boundaries(scan(city.model_copy(update={"encoding": "utf-8"}), folder))


def test_a_shapefile_in_utf8_may_have_a_letter_cut_in_half_in_another_column(lakeport):
    folder = lakeport[1]
    take_polygons(folder)[:1].assign(name="Peña Alta", note="café").to_file(folder / "boundaries.shp")
    (folder / "boundaries.cpg").unlink()
    table = folder / "boundaries.dbf"
    table.write_bytes(table.read_bytes().replace("é".encode(), b"\xc3 "))
    assert [row["name"] for row in read_boundaries(scan(*lakeport))] == ["Peña Alta"]


def test_half_an_emoji_in_geojson_is_replaced(lakeport):
    features = [({"name": "Sunny \ud83d", "code": 1}, cities.square(5, 5, 1, 1))]
    cities.write_geojson(lakeport[1] / "boundaries.geojson", features)
    assert [row["name"] for row in read_boundaries(scan(*lakeport))] == ["Sunny \ufffd"]


def test_the_asian_count_is_needed_only_by_a_city_that_names_its_axis(lakeport):
    city, folder = lakeport
    named = city.model_copy(update={"axes": city.axes | {"pct_asian": Axis(label="Asian")}})
    figures = pd.read_csv(folder / "acs.csv", dtype=str).drop(columns="B03002_006E", errors="ignore")
    figures.to_csv(folder / "acs.csv", index=False)
    assert read_acs(scan(city, folder))[0]["asian"].isna().all()
    with pytest.raises(InputError, match=r"missing the columns B03002_006E\. Download B03002"):
        read_acs(scan(named, folder))
    figures.assign(B03002_003E="0", B03002_006E=figures["B03002_003E"]).to_csv(
        folder / "acs.csv", index=False
    )
    assert read_acs(scan(named, folder))[0]["asian"].sum() == figures["B03002_003E"].astype(int).sum() > 0


def test_names_are_spelled_as_people_write_them():
    city = load_city("chicago")
    names = ["OHARE", "ST JOHN'S WOOD", "BACK OF THE YARDS", "MCLEAN", "5TH WARD"]
    assert spell(city, names) == ["O'Hare", "St John's Wood", "Back of the Yards", "McLean", "5th Ward"]
    assert spell(city, ["UCLA", "Del Rey"]) == ["UCLA", "Del Rey"]
    assert neighborhood_id(city, "OHARE") == neighborhood_id(city, "O’Hare") == "chicago:ohare"


def per_table(figures, folder):
    (folder / "acs").mkdir()
    (folder / "acs" / "B01003-Table-Notes.txt").write_text("Notes")
    for table in {name[:6] for name in figures.columns[1:]}:
        part = figures.filter(regex=f"GEO_ID|{table}").rename(columns=lambda name: name.replace("_0", "_E0"))
        part = part.rename(columns=lambda name: name.removesuffix("E"))
        county = pd.DataFrame([["0500000US04999"] + [1] * (part.shape[1] - 1)], columns=part.columns)
        pd.concat([county, part]).to_csv(folder / "acs" / f"{table}.dat", sep="|", index=False)


def download(figures, folder):
    labels = pd.DataFrame([["Geography"] + ["Estimate!!Total"] * 7], columns=figures.columns)
    table = pd.concat([labels, figures.replace("-666666666", "-")]).assign(**{"": ""})
    table.to_csv(folder / "acs.csv", index=False, encoding="utf-8-sig", quoting=1)


def api_reply(figures, folder):
    ids = figures.pop("GEO_ID").str[9:]
    table = figures.assign(state=ids.str[:2], county=ids.str[2:5], tract=ids.str[5:])
    (folder / "acs.json").write_text(json.dumps([list(table.columns), *table.to_numpy().tolist()]))


def lost_zero(figures, folder):
    fips = figures["GEO_ID"].str[9:].astype(int)
    figures.assign(FIPS=fips, GEO_ID="1400000U").to_excel(folder / "acs.xlsx", index=False)


@pytest.mark.parametrize("write", [per_table, download, api_reply, lost_zero])
def test_acs_figures_read_the_same_in_every_shape(tmp_path, write):
    city = load_city(cities.write_city(cities.mesa_alta(), tmp_path))
    expected = read_acs(scan(city, city.source))[0].drop(columns="place")
    assert (len(expected), expected["aggregate_income"].isna().sum()) == (62, 2)
    figures = pd.read_csv(city.source / "acs.csv", dtype=str)
    (city.source / "acs.csv").unlink()
    write(figures, city.source)
    assert read_acs(scan(city, city.source))[0][expected.columns].equals(expected)


def rewrite(name, change):
    return lambda folder: (folder / name).write_text(change((folder / name).read_text()))


FAULTS = {
    "boundaries.geojson is cut short": rewrite("boundaries.geojson", lambda text: text[:-300]),
    "boundaries.geojson, feature 1: missing column `name`": rewrite(
        "boundaries.geojson", lambda text: text.replace('"name"', '"label"')
    ),
    "1 of its features lack": rewrite(
        "boundaries.geojson", lambda text: text.replace('"Feature"', '"feature."', 1)
    ),
    "boundaries.geojson is cut short or damaged": rewrite(
        "boundaries.geojson", lambda text: text.replace('"Fairview"', "[" * 5000 + "]" * 5000)
    ),
    "feature 1 has no name": rewrite("boundaries.geojson", lambda text: text.replace("Fairview", "")),
    "both have the code `1`": rewrite(
        "boundaries.geojson", lambda text: text.replace('"code": 2}', '"code": 1}')
    ),
    "holds both boundaries.geojson and": lambda folder: (folder / "boundaries.gpkg").touch(),
    "has no `tracts": lambda folder: (folder / "tracts.geojson").unlink(),
    "tracts.geojson cover 0%": rewrite("tracts.geojson", lambda text: text.replace("-85.", "-95.")),
    "acs.csv has B01003_001E for only 0 of the 62": rewrite(
        "acs.csv", lambda text: text.replace("US26", "US27")
    ),
    "for only 29 of the 62": rewrite("acs.csv", lambda text: "".join(text.splitlines(True)[:30])),
    "missing the columns B19025_001E": rewrite("acs.csv", lambda text: text.replace("B19025", "B19013")),
    "line 2: `2.7E.10` is not a tract's id": rewrite(
        "acs.csv", lambda text: text.replace("1400000US26999000100", "2.7E+10")
    ),
    "two values of B01003_001E": rewrite("acs.csv", lambda text: text + "26999000100,1,1,1,1,1,0,0\n"),
    "has 0 residents": rewrite("acs.csv", lambda text: re.sub(r"(US\d+),\d+", r"\1,0", text)),
    "provenance.json is damaged": lambda folder: (folder / "provenance.json").write_text("{"),
}


@pytest.mark.parametrize(("message", "spoil"), FAULTS.items(), ids=FAULTS)
def test_a_refused_place_file_changes_nothing_stored(lakeport, raw_dir, ingested, message, spoil):
    spoil(lakeport[1])
    with pytest.raises(InputError, match=message):
        ingest([lakeport], raw_dir)
    assert contents(raw_dir) == ingested


def test_a_version_changes_only_with_its_own_content(lakeport, raw_dir):
    first = ingest([lakeport], raw_dir)
    rewrite("acs.csv", lambda text: text.replace("-666666666", "0"))(lakeport[1])
    second = ingest([lakeport], raw_dir)
    assert [asset for asset in first if first[asset] != second[asset]] == ["acs"]


TABLE = (
    "name,population,pct_black,pct_hispanic,violent_count,homicide_count,latitude,longitude\n"
    "Fairview,1000,10,20,5,1,43.5,-95.5\nAlder Heights,2000,30,40,6,0,43.6,-95.6\nThe Park,0,,,,,,\n"
)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Alder Heights", "FAIRVIEW", "line 3 repeats `FAIRVIEW`"),
        (",30,", ",,", "line 3: `` in column `pct_black` is no figure"),
        (",30,", ",130,", "line 3: `130` .* above 100%"),
        (
            "10,20,5,1,43.5,-95.5\nAlder Heights,2000,30",
            ".1,20,5,1,43.5,-95.5\nAlder Heights,2000,.3",
            "fractions",
        ),
        (",6,0,", ",6,7,", "line 3: homicide_count is more than violent_count"),
        (",6,0,", ",-6,0,", "line 3: `-6` .* below 0"),
        ("latitude,longitude", "longitude,latitude", "swapped"),
        ("violent_count", "violence", "missing column `violent_count`"),
        ("000,", ",", "fewer than 500 residents"),
    ],
)
def test_a_wrong_table_of_totals_is_refused(lakeport, tmp_path, old, new, message):
    (tmp_path / "neighborhoods.csv").write_text(TABLE)
    assert len(read_totals(scan(lakeport[0], tmp_path))[0]) == 3
    (tmp_path / "neighborhoods.csv").write_text(TABLE.replace(old, new))
    with pytest.raises(InputError, match=f"neighborhoods.csv.*{message}"):
        read_totals(scan(lakeport[0], tmp_path))


def test_a_table_must_name_the_neighborhoods_of_the_boundaries(lakeport):
    (lakeport[1] / "neighborhoods.csv").write_text("name,population\nFairveiw,900\n")
    with pytest.raises(InputError, match=r"line 2: .* no neighborhood `Fairveiw`\. Did you mean `Fairview`"):
        read_totals(scan(*lakeport))


def test_the_citys_own_table_adds_covariates_to_a_snapshot(tmp_path):
    path = tmp_path / "rents.csv"
    path.write_text("Area;Rent\nOHARE;1.250,5\nHYDE PARK;n/a\nLOOP;2000\nGRANT PARK;1\n")
    own = {
        "covariates": {"rent": {"label": "rent", "column": "Rent"}},
        "table": {"path": path, "columns": {"name": "Area"}},
    }
    city = City.model_validate(load_city("chicago").model_dump() | own)
    rows, [warning] = read_totals(scan(city, DATA_DIR / "snapshot" / "chicago"))
    rents = {row["name"]: row["covariates"]["rent"] for row in rows if row["covariates"]["rent"] is not None}
    assert (len(rows), rents) == (77, {"O'Hare": 1250.5, "Loop": 2000})
    assert "name no neighborhood of the snapshot: GRANT PARK" in warning
    path.write_text("Area,Rent\nLoop,1\nLOOP,2\n")
    with pytest.raises(InputError, match="line 3 repeats `LOOP`"):
        read_totals(scan(city, DATA_DIR / "snapshot" / "chicago"))


@pytest.mark.parametrize(("count", "message"), [(10**5, "not valid JSON"), (6 * 10**6, "the limit")])
def test_an_outsize_coverage_file_is_refused(tmp_path, count, message):
    (tmp_path / "coverage.json").write_text("[" * count)
    with pytest.raises(InputError, match=message):
        read_coverage(tmp_path / "coverage.json")


def test_a_newer_snapshot_is_refused(lakeport, tmp_path, raw_dir):
    (tmp_path / "neighborhoods.csv").write_text(TABLE)
    (tmp_path / "coverage.json").write_text('{"format_version": 2, "window_start": "2023-01-01"}')
    with pytest.raises(InputError, match="newer placebias"):
        ingest([(lakeport[0], tmp_path)], raw_dir)


def test_the_real_wkt_export_has_the_same_areas(shared, tmp_path):
    city, sample = load_city("chicago"), shared / "sample" / "chicago"
    shutil.copy(shared / "as-saved" / "chicago_boundaries_wkt.csv.gz", tmp_path / "boundaries.csv.gz")
    (tmp_path / "neighborhoods.csv").touch()
    rows = read_boundaries(scan(city, tmp_path))
    assert_same_polygons(rows, read_boundaries(scan(city, sample)))
    assert len(rows) == 77


@pytest.mark.parametrize("name", ["census_download_with_label_row.csv", "census_fips_lost_zero.csv"])
def test_real_census_downloads_of_the_wrong_table(lakeport, shared, name):
    shutil.copy(shared / "as-saved" / name, lakeport[1] / "acs.csv")
    with pytest.raises(
        InputError, match=r"with [1-9]\d* tracts, is missing the columns B01003_001E, B11001_001E"
    ):
        read_acs(scan(*lakeport))
