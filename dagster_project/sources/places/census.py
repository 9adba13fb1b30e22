"""Read census tracts and their American Community Survey figures, and check that they are this city's."""

import re
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.sources.folders import CityFolder
from dagster_project.sources.formats.tables import bad_value, parse_numbers, read_table
from dagster_project.sources.places.boundaries import read_boundaries
from dagster_project.sources.places.census_codes import read_census_codes

if TYPE_CHECKING:
    from geopandas import GeoDataFrame, GeoSeries

ACS_AXES = ("pct_white", "pct_black", "pct_hispanic")
ACS_VARIABLES = {
    "population": "B01003_001E",
    "households": "B11001_001E",
    "aggregate_income": "B19025_001E",
    "race_total": "B03002_001E",
    "white": "B03002_003E",
    "black": "B03002_004E",
    "hispanic": "B03002_012E",
}
# Read where the files have it, and needed only by a city that names its axis.
ASIAN_AXIS, ASIAN_VARIABLE = "pct_asian", "B03002_006E"
MAX_MISSING_TRACT_SHARE = 0.02
MIN_COVERED_SHARE = 0.9

_ID_COLUMNS: dict[str, tuple[str, ...]] = {
    "geo_id": ("GEO_ID", "GEOID20", "GEOID10", "GEOIDFQ", "AFFGEOID", "ucgid"),
    "fips": ("FIPS", "tract_id", "tract_fips", "geoid2"),
    "state": ("state", "STATEFP"),
    "county": ("county", "COUNTYFP"),
    "tract": ("tract", "TRACTCE"),
}
# The summary files write B01003_E001 for the API's B01003_001E.
_VARIABLES = ACS_VARIABLES | {"asian": ASIAN_VARIABLE}
_ACS_COLUMNS: dict[str, tuple[str, ...]] = {
    role: (name, f"{name[:7]}E{name[7:10]}") for role, name in _VARIABLES.items()
}
_LARGEST_SENTINEL = -111_111_111


@lru_cache(maxsize=8)
def read_tracts(folder: CityFolder) -> "GeoDataFrame":
    """The tracts that touch the city; `is_inside` marks those whose representative point is in it.

    `land_area` is in square meters, and NaN where the file does not give it.
    """
    import geopandas as gpd

    from dagster_project.sources.formats.polygons import read_polygons

    assert folder.tracts is not None
    columns = _ID_COLUMNS | {"land_area": ("ALAND", "ALAND20", "ALAND10")}
    tracts = read_polygons(folder.tracts, columns, [], encoding=folder.city.encoding)
    tracts["land_area"] = pd.to_numeric(tracts.get("land_area", np.nan), errors="coerce")
    tracts["tract_id"] = _tract_ids(tracts, folder.tracts)
    tracts = tracts.dropna(subset="tract_id")
    neighborhoods = gpd.GeoSeries([row["shape"] for row in read_boundaries(folder)])
    tracts = tracts[_touch(tracts.geometry, neighborhoods)]
    if tracts["tract_id"].duplicated().any():
        tracts = tracts.dissolve("tract_id", as_index=False)
    covered = _touch(neighborhoods.representative_point(), tracts.geometry).mean()
    if covered < MIN_COVERED_SHARE:
        raise InputError(
            f"The tracts of {folder.tracts} cover {covered:.0%} of the neighborhoods of {folder.boundaries}. "
            f"One of the two is another city's, is incomplete or has x and y swapped. Use {folder.city.name}'s."
        )
    tracts["is_inside"] = _touch(tracts.representative_point(), neighborhoods)
    return tracts.sort_values("tract_id")


def _touch(shapes: "GeoSeries", others: "GeoSeries") -> np.ndarray:
    """For each shape, whether it touches any of the others."""
    return np.isin(np.arange(len(shapes)), shapes.sindex.query(others, predicate="intersects")[1])


@lru_cache(maxsize=8)
def read_acs(folder: CityFolder) -> tuple[pd.DataFrame, dict[Path, int]]:
    """One row per tract of the city, from one file or from one per table; and the tracts in each file.

    `attrs["warnings"]` lists the Census Bureau's codes that stood in place of a count.
    """
    files = {}
    notes = []
    for path in folder.acs:
        files[path], file_notes = _read_acs_file(path, folder.city.encoding)
        notes += file_notes
    label = str(folder.acs[0] if len(files) == 1 else folder.acs[0].parent)
    figures = pd.concat(files.values(), ignore_index=True)
    needs_asian = ASIAN_AXIS in folder.city.axes and ("asian" in figures or folder.table is None)
    needed = _VARIABLES if needs_asian else ACS_VARIABLES
    if missing := [name for role, name in needed.items() if role not in figures]:
        raise _wrong_table(label, missing)
    figures = figures.reindex(columns=["tract_id", "place", *_VARIABLES])
    tracts = read_tracts(folder)
    inside = set(tracts["tract_id"][tracts["is_inside"]])
    for role, name in needed.items():
        listed = {tract for table in files.values() if role in table for tract in table["tract_id"]}
        _check_tracts_are_listed(inside, listed, f"{label} has {name}", folder)
    figures = figures[figures["tract_id"].isin(tracts["tract_id"])]
    _check_agreement(figures)
    figures = figures.groupby("tract_id", as_index=False).first()
    _check_shares(figures)
    if folder.table is None:
        _check_people_live_there(tracts.merge(figures, on="tract_id"), folder)
    figures.attrs["warnings"] = notes
    return figures, {path: len(table) for path, table in files.items()}


def _read_acs_file(path: Path, encoding: str | None) -> tuple[pd.DataFrame, list[str]]:
    table = read_table(path, _ID_COLUMNS | _ACS_COLUMNS, [], encoding=encoding)
    table = table.assign(tract_id=_tract_ids(table, path)).dropna(subset="tract_id")
    roles = [role for role in _VARIABLES if role in table]
    if not roles:
        raise _wrong_table(f"{path}, with {len(table):,} tracts,", list(ACS_VARIABLES.values()))
    counts = [role for role in roles if role != "aggregate_income"]
    table, notes = read_census_codes(table, counts, str(path))
    if "aggregate_income" in roles:
        # Every county has tracts without an income. The city's coverage note counts its own.
        table, _ = read_census_codes(table, ["aggregate_income"], str(path))
    figures = table[["tract_id", "place"]].copy()
    for role in roles:
        values = parse_numbers(table, role, whole=role in counts)
        negative = table[role][(values < 0) & (values > _LARGEST_SENTINEL)]
        if role in counts and not negative.empty:
            problem = "is negative, and is none of the Census Bureau's codes"
            raise bad_value(table, role, negative.iloc[0], problem)
        figures[role] = values.mask(values < 0)
    return figures, notes


def _wrong_table(label: str, missing: list[str]) -> InputError:
    tables = ", ".join(dict.fromkeys(name[:6] for name in missing))
    return InputError(
        f"{label} is missing the columns {', '.join(missing)}. Download {tables} of the five-year American "
        "Community Survey by census tract, and put all tables in a folder `acs/`."
    )


def _tract_ids(table: pd.DataFrame, path: Path) -> list[str | None]:
    """Eleven-digit ids; None for a row of labels or of another level, such as a county's total."""
    candidates = [table[role] for role in ("geo_id", "fips") if role in table]
    if {"state", "county", "tract"} <= set(table.columns):
        parts = [table[role].str.removesuffix(".0") for role in ("state", "county", "tract")]
        candidates.append(parts[0].str.zfill(2) + parts[1].str.zfill(3) + parts[2].str.zfill(6))
    if not candidates:
        raise InputError(
            f"{path}: missing column `GEO_ID` (or GEOID, FIPS, or state, county and tract). Add it."
        )
    ids = []
    for place, *texts in zip(table["place"], *candidates, strict=True):
        found = next(filter(None, map(_tract_id, texts)), None)
        if found is None and not re.fullmatch(
            r"Geography|id|Geo.* Identifier.*|(?!14000)\w{5,7}US\w*", texts[0]
        ):
            raise InputError(
                f"{place}: `{texts[0]}` is not a tract's id, which has 11 digits, as in 1400000US17031010100. "
                "If a spreadsheet shortened it, download the file again."
            )
        ids.append(found)
    return ids


def _tract_id(text: str) -> str | None:
    match = re.fullmatch(r"(?:14000(?:00)?US)?(\d{10,11})(?:[.,]0+)?", re.sub(r"[ ,.](?=\d{3})", "", text))
    return match[1].zfill(11) if match else None  # a spreadsheet drops the zero of 06037...


def _check_tracts_are_listed(inside: set[str], listed: set[str], subject: str, folder: CityFolder) -> None:
    missing = sorted(inside - listed)
    if len(missing) > MAX_MISSING_TRACT_SHARE * len(inside):
        raise InputError(
            f"{subject} for only {len(inside) - len(missing):,} of the {len(inside):,} tracts that {folder.tracts} "
            f"has in {folder.city.name}; {missing[0]} is the first that it lacks. It is cut short, or is another "
            "county's, or is from another census decade than the tracts. Download it again."
        )


def _check_people_live_there(tracts: "GeoDataFrame", folder: CityFolder) -> None:
    neighborhoods = [row["shape"] for row in read_boundaries(folder)]
    owners, members = tracts.representative_point().sindex.query(neighborhoods, predicate="intersects")
    largest = np.bincount(owners, tracts["population"].fillna(0).to_numpy()[members], minlength=1).max()
    if largest < folder.city.min_population:
        raise InputError(
            f"By {folder.acs[0]}, the largest neighborhood of {folder.city.name} has {largest:,.0f} residents. "
            f"Check the file, or lower the city's `min_population`, which is {folder.city.min_population:,}."
        )


def _check_agreement(figures: pd.DataFrame) -> None:
    for role, name in _VARIABLES.items():
        stated = figures.dropna(subset=role).drop_duplicates(["tract_id", role])
        disputed = stated["tract_id"][stated["tract_id"].duplicated()]
        if not disputed.empty:
            tract = disputed.iloc[0]
            first, second, *_ = stated["place"][stated["tract_id"] == tract]
            raise InputError(f"{first} and {second} give tract {tract} two values of {name}. Keep one year.")


def _check_shares(figures: pd.DataFrame) -> None:
    excess = figures[["white", "black", "hispanic", "asian"]].sum(axis="columns") > figures["race_total"]
    if excess.any():
        place = figures["place"][excess].iloc[0]
        raise InputError(f"{place}: the groups of table B03002 add up to more than its total. Mend the row.")
