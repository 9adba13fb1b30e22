"""Read a city's own table with one row per neighborhood: its demographics, counts and covariates."""

import difflib
from functools import lru_cache
from pathlib import Path
from typing import get_args

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.sources.folders import CityFolder
from dagster_project.sources.formats.tables import bad_value, parse_numbers, read_table
from dagster_project.sources.places.boundaries import (
    MAX_NEIGHBORHOODS,
    NAME_HEADERS,
    area_codes,
    check_codes_differ,
    read_boundaries,
)
from dagster_project.sources.places.census import ACS_AXES, read_acs
from dagster_project.sources.places.census_codes import read_census_codes
from dagster_project.sources.places.names import neighborhood_id, spell
from dagster_project.sources.raw import COUNTS, Rows, rows_of
from dagster_project.study.cities import Axis, City, Covariate, NeighborhoodTable, TableRole

_USUAL_HEADERS: dict[str, tuple[str, ...]] = {role: (role,) for role in get_args(TableRole)} | {
    "name": NAME_HEADERS,
    "area": ("area_code",),
    "anchor_method": ("anchor_method",),
    "anchor_latitude": ("anchor_latitude", "latitude", "lat"),
    "anchor_longitude": ("anchor_longitude", "longitude", "lon", "lng"),
}
_RANGES = {"anchor_latitude": (-90, 90), "anchor_longitude": (-180, 180), "mean_household_income": (1, 1e12)}
_ANCHOR = ("anchor_latitude", "anchor_longitude")
_DEFUSED = r"^'(?=[-=+@\uff0d\uff1d\uff0b\uff20])"  # how a snapshot keeps a name from being a formula


@lru_cache(maxsize=8)
def read_totals(folder: CityFolder) -> tuple[Rows, list[str]]:
    """A row per neighborhood, with its `shares` in percent by axis; and any warnings."""
    if folder.table is None:
        return [], []
    city = _as_written_in(folder)
    axes = {axis: Axis(label=axis) for axis in ACS_AXES} | city.axes
    columns = _USUAL_HEADERS | {str(role): names for role, names in city.table.columns.items()}
    columns |= {_share_role(axis): settings.column or (axis,) for axis, settings in axes.items()}
    covariates = {} if folder.covariates else _covariate_columns(city)
    needed = _needed_roles(folder, city)
    required = ["name", *needed, *city.table.columns, *covariates]
    table = read_table(folder.table, columns | covariates, required, encoding=city.encoding)
    if not 0 < len(table) <= MAX_NEIGHBORHOODS:
        raise InputError(f"{folder.table} has {len(table):,} rows; it may have 1 to {MAX_NEIGHBORHOODS:,}.")
    if "violent_count" in table and not folder.crimes and any(table["violent_count"]):
        needed.append("violent_count")
    if folder.coverage:
        table["name"] = table["name"].str.replace(_DEFUSED, "", regex=True)
    as_written = table
    table, code_notes = read_census_codes(as_written, _statistics_in(table), str(folder.table))
    figures = _figures(table, city)
    shares = {axis: _share_role(axis) for axis in axes if _share_role(axis) in table}
    for axis, role in shares.items():
        figures[role] = _shares(table, figures, axis, axes[axis], city)
    _check_is_filled(as_written, figures, needed, city)
    _check_counts_nest(table, figures)
    rows = rows_of(figures)
    names = spell(city, list(table["name"]))
    for row, record, name in zip(rows, table.to_dict("records"), names, strict=True):
        row |= {
            "city": city.id,
            "name": name,
            "neighborhood_id": neighborhood_id(city, name),
            "place": record["place"],
            "area_codes": area_codes(record.get("area", ""), record["name"], name),
            "anchor_method": record.get("anchor_method") or None,
            "shares": {axis: row[role] for axis, role in shares.items() if row[role] is not None},
        }
    warnings = _match_boundaries(rows, folder, is_needed=bool(needed)) + table.attrs["warnings"] + code_notes
    if folder.covariates:
        warnings += _join_covariates(rows, folder.covariates, folder.city)
    else:
        _add_covariates(rows, table, city)
    if folder.crimes and "violent_count" in table:
        warnings.append(f"The counts in {folder.table} are not used, since the folder has crime files.")
    _check_names_differ(rows, str(folder.table))
    return sorted(rows, key=lambda row: row["neighborhood_id"]), warnings


def _statistics_in(table: pd.DataFrame) -> list[str]:
    """The roles whose figures may come from the Census Bureau: all numbers but the coordinates."""
    others = ("name", "area", "anchor_method", *_ANCHOR)
    return [role for role in table.attrs["headers"] if role not in others]


def _as_written_in(folder: CityFolder) -> City:
    """A snapshot has the usual headers and units, whatever those of the city's own table were."""
    city = folder.city
    if folder.coverage is None:
        return city
    axes = {name: Axis(label=axis.label, low=axis.low, high=axis.high) for name, axis in city.axes.items()}
    covariates = {
        name: Covariate(label=one.label, column=(name, *one.column)) for name, one in city.covariates.items()
    }
    return city.model_copy(update={"table": NeighborhoodTable(), "axes": axes, "covariates": covariates})


def _covariate_columns(city: City) -> dict[str, tuple[str, ...]]:
    return {f"covariate {name}": covariate.column or (name,) for name, covariate in city.covariates.items()}


def _add_covariates(rows: Rows, table: pd.DataFrame, city: City) -> None:
    """`table` has a record for each of the rows."""
    values = {
        name: list(parse_numbers(table, f"covariate {name}", decimal=city.table.decimal))
        for name in city.covariates
    }
    for at, row in enumerate(rows):
        row["covariates"] = {name: None if pd.isna(one[at]) else one[at] for name, one in values.items()}


def _join_covariates(rows: Rows, path: Path, city: City) -> list[str]:
    """By name, as a snapshot has no codes. Nor has it the parks, so a row that matches nothing is no error."""
    columns = {"name": city.table.columns.get("name", NAME_HEADERS)} | _covariate_columns(city)
    table = read_table(path, columns, list(columns), encoding=city.encoding)
    table, code_notes = read_census_codes(table, _statistics_in(table), str(path))
    warnings: list[str] = table.attrs["warnings"] + code_notes
    keys = pd.Index([neighborhood_id(city, name) for name in spell(city, list(table["name"]))])
    if keys.has_duplicates:
        repeat = table[keys.duplicated()].iloc[0]
        raise InputError(f"{repeat['place']} repeats `{repeat['name']}`. Keep one.")
    ids = [row["neighborhood_id"] for row in rows]
    _add_covariates(rows, table.astype(object).set_axis(keys).reindex(ids, fill_value=""), city)
    unknown = list(table["name"][~keys.isin(ids)])
    if unknown:
        warnings.append(
            f"{len(unknown)} rows of {path} name no neighborhood of the snapshot: {', '.join(unknown[:10])}. "
            "Spell them as marts.neighborhoods does."
        )
    return warnings


def _share_role(axis: str) -> str:
    return f"share of {axis}"


def _needed_roles(folder: CityFolder, city: City) -> list[str]:
    """What no other file of the folder supplies. A city with no feed can do without crime."""
    from_acs = list(ACS_AXES) if folder.acs else []
    if folder.acs and "pct_asian" in city.axes and read_acs(folder)[0]["asian"].notna().any():
        from_acs.append("pct_asian")
    roles = [_share_role(axis) for axis in city.axes if axis not in from_acs]
    if not folder.acs or any(axis.unit == "residents" for axis in city.axes.values()):
        roles.append("population")
    if not folder.crimes and city.feeds:
        roles.append("violent_count")
    if not folder.boundaries:
        roles += _ANCHOR
    return roles


def _figures(table: pd.DataFrame, city: City) -> pd.DataFrame:
    figures = pd.DataFrame(index=table.index)
    for role in ("population", "households", *COUNTS):
        if role in table:
            values = parse_numbers(table, role, whole=True, low=0, high=1e12, decimal=city.table.decimal)
            figures[role] = values.astype("Int64")
    if all(role in table for role in _ANCHOR):
        latitudes, longitudes = (
            parse_numbers(table, role, decimal=city.table.decimal).abs() for role in _ANCHOR
        )
        if latitudes.min() > 90 >= longitudes.max():
            raise InputError(
                f"{table['place'].iloc[0]}: latitude and longitude are swapped. Swap the headers."
            )
    for role, (low, high) in _RANGES.items():
        if role in table:
            figures[role] = parse_numbers(table, role, low=low, high=high, decimal=city.table.decimal)
    return figures


def _shares(table: pd.DataFrame, figures: pd.DataFrame, name: str, axis: Axis, city: City) -> pd.Series:
    role = _share_role(name)
    values = parse_numbers(table, role, whole=axis.unit == "residents", low=0, decimal=city.table.decimal)
    if axis.unit == "residents":
        values = 100 * values / figures["population"].astype(float).where(lambda people: people > 0)
    elif axis.unit == "fraction":
        values = values.where(table[role].str.contains("%"), 100 * values)
    fix = f"Mend it, or give the right `unit` (percent, fraction or residents) of the axis {name}"
    if (values > 100).any():
        raise bad_value(table, role, table[role][values > 100].iloc[0], "makes a share above 100%", fix)
    if axis.unit == "percent" and name in city.axes and 0 < values.max() <= 1 < axis.high:
        raise bad_value(
            table, role, table[role][values.idxmax()], "is the largest, so these look like fractions", fix
        )
    return values


def _check_is_filled(table: pd.DataFrame, figures: pd.DataFrame, needed: list[str], city: City) -> None:
    """A park may lack figures. A neighborhood that will be rated may not."""
    people = figures.get("population", pd.Series(pd.NA, index=figures.index, dtype="Int64"))
    is_kept = (people >= city.min_population).fillna(True).astype(bool)
    for role in needed:
        gaps = table[is_kept & figures[role].isna()]
        if not gaps.empty:
            raise bad_value(gaps, role, gaps[role].iloc[0], "is no figure", "Fill it in, or take the row out")
    unnamed = table["place"][table["name"] == ""]
    if not unnamed.empty:
        raise InputError(f"{unnamed.iloc[0]} has no name. Name the neighborhood, or take the row out.")
    if not is_kept.any():
        raise InputError(
            f"{table['place'].iloc[0]} and all other rows have fewer than {city.min_population:,} residents. "
            "Give `population` in persons, or lower the city's `min_population`."
        )


def _check_counts_nest(table: pd.DataFrame, figures: pd.DataFrame) -> None:
    wholes_and_parts = [
        ("violent_count", ["homicide_count", "other_violent_count"]),
        ("violent_count", ["night_violent_count"]),
        ("incident_count", ["violent_count", "property_count", "discretionary_count"]),
    ]
    for whole, possible_parts in wholes_and_parts:
        if whole not in figures:
            continue
        parts = [part for part in possible_parts if part in figures]
        is_excessive = (figures[parts].sum(axis="columns") > figures[whole]).fillna(False).astype(bool)
        if is_excessive.any():
            place = table["place"][is_excessive].iloc[0]
            raise InputError(
                f"{place}: {' + '.join(parts)} is more than {whole}, which includes it. Mend the row."
            )


def _match_boundaries(rows: Rows, folder: CityFolder, *, is_needed: bool) -> list[str]:
    """Give each row the id of its polygon, found by name or else by code."""
    polygons = {row["neighborhood_id"]: row for row in read_boundaries(folder)}
    if not polygons:
        return []
    by_code = {code: identifier for identifier, row in polygons.items() for code in row["area_codes"]}
    for row in rows:
        if row["neighborhood_id"] in polygons:
            continue
        match = next((by_code[code] for code in row["area_codes"] if code in by_code), None)
        if match is None:
            close = difflib.get_close_matches(
                row["name"], [other["name"] for other in polygons.values()], n=1
            )
            fix = f"Did you mean `{close[0]}`?" if close else "Spell it as there, or take the row out."
            raise InputError(
                f"{row['place']}: {folder.boundaries} has no neighborhood `{row['name']}`. {fix}"
            )
        row["neighborhood_id"] = match
    unlisted = sorted(
        polygons[key]["name"] for key in polygons.keys() - {row["neighborhood_id"] for row in rows}
    )
    if not unlisted:
        return []
    problem = f"{folder.table} has no row for {len(unlisted)} of the polygons: {', '.join(unlisted[:10])}"
    if folder.acs and is_needed:
        raise InputError(f"{problem}. Add them; a row may give a population of 0.")
    return [] if folder.acs else [f"{problem}. They are left out."]


def _check_names_differ(rows: Rows, label: str) -> None:
    seen: dict[str, str] = {}
    for row in rows:
        if seen.setdefault(row["neighborhood_id"], row["place"]) != row["place"]:
            raise InputError(
                f"{row['place']} repeats `{row['name']}` of {seen[row['neighborhood_id']]}. Keep one."
            )
    check_codes_differ(rows, label)
