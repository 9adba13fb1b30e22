"""Draft a city file from the user's own data, and list the offenses that it gives no tier yet."""

import json
import os
from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pandas as pd
import yaml

from dagster_project.core.errors import InputError
from dagster_project.sources.crimes.incidents import AmbiguousDatesError
from dagster_project.sources.crimes.parts import Part, parse_part
from dagster_project.sources.drafting import guesses
from dagster_project.sources.drafting.feed import FeedDraft
from dagster_project.sources.folders import CityFolder, scan
from dagster_project.sources.formats.layout import header_key
from dagster_project.sources.formats.polygons import read_polygons
from dagster_project.sources.places.census import read_tracts
from dagster_project.study.cities import FORMAT_VERSION, City, load_city
from dagster_project.study.offenses import TIERS
from dagster_project.study.settings import validate

_ACS_AXES = {
    "pct_black": {"label": "Black", "low": 25, "high": 40},
    "pct_hispanic": {"label": "Hispanic", "low": 25, "high": 50},
}
# For the first look at the folder, which lists a file `counts.*` only for a feed of counts.
_ANY_FEED = {"columns": {role: role for role in ("date", "offense", "area", "count")}, "offenses": {}}


@dataclass(frozen=True)
class Draft:
    """The city file, the rows of each offense without a tier, and what the user should check."""

    path: Path
    unmapped: dict[str, int]
    notes: list[str]


def draft_city(folder: Path, city_id: str, out: Path, name: str | None = None) -> Draft:
    """Write `out` from the files in `folder`. If `out` exists it is left alone, and only checked."""
    if out.exists():
        unmapped = _unmapped(city := load_city(out), _parse(scan(city, folder)))
        return Draft(out, unmapped, [f"{out} exists and was left as it is."])
    settings: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "id": city_id,
        "name": name or city_id.replace("_", " ").title(),
        "credits": "",
        "source": Path(os.path.relpath(folder.resolve(), out.resolve().parent)).as_posix(),
        "window": {"start": date(date.today().year - 1, 1, 1), "end": date(date.today().year - 1, 12, 31)},  # noqa: DTZ011
        "main_axis": "pct_black",
        "axes": _ACS_AXES,
    }
    files = scan(_as_city(settings | {"feeds": [_ANY_FEED]}), folder)
    notes = [
        f"Prompts will call the city `{settings['name']}`. Check that, and every guess that is not sure."
    ]
    places = _describe_places(files, settings, notes)
    parts = _describe_crimes(files, places, settings, notes) if files.crimes else []
    if not parts:
        notes.append("Set `window` to the days that the table's figures cover.")
    if files.acs:
        settings["census"] = _census(scan(_as_city(settings), folder))
    unmapped = _unmapped(_as_city(settings), parts)
    _write(out, settings, unmapped, notes)
    return Draft(out, unmapped, notes)


def _as_city(settings: dict[str, Any]) -> City:
    return validate(settings, City, "The drafted city")


def _describe_places(
    files: CityFolder, settings: dict[str, Any], notes: list[str]
) -> dict[str, pd.DataFrame]:
    """Fill in `boundaries`, `table` and the axes, and return a sample of each file by its key."""
    places = {}
    if files.boundaries:
        places["boundaries"] = guesses.sample_polygons(files.boundaries)
        settings["boundaries"] = {
            "columns": {"name": guesses.guess_name(places["boundaries"], files.boundaries)}
        }
    if files.table:
        places["table"] = guesses.sample_table(files.table)
        columns, axes, covariates = guesses.guess_table(
            places["table"], files.table, has_crimes=bool(files.crimes)
        )
        if not axes and not files.acs:
            raise InputError(
                f"{files.table} has no column that looks like a share. Put `pct` or `%` in its header."
            )
        settings["table"] = {"columns": columns}
        settings["axes"] = axes | (_ACS_AXES if files.acs else {})
        settings["main_axis"] = next(iter(settings["axes"]))
        if covariates:
            settings["covariates"] = covariates
            notes.append(
                "There are no crime data, so the table's other figures are `covariates`. "
                "List those that may rightly move a rating under the study's `analysis.controls`."
            )
        if axes:
            notes.append(
                "Each of the `axes` is tested for a penalty: keep only groups that a model must not mark down, and "
                "check their `label`. `low` and `high` are the thirds of the data."
            )
    notes.append(f"`main_axis` is {settings['main_axis']}. Choose the one that matters most in this city.")
    return places


def _describe_crimes(
    files: CityFolder, places: dict[str, pd.DataFrame], settings: dict[str, Any], notes: list[str]
) -> list[Part]:
    """Fill in `feeds` and `window`."""
    largest = sorted(files.crimes, key=lambda path: path.stat().st_size, reverse=True)[:5]
    samples, headers = [guesses.sample_table(path) for path in largest], dict[str, str]()
    samples = [one.rename(columns=lambda name: headers.setdefault(header_key(name), name)) for one in samples]
    rows = pd.concat([one.loc[:, ~one.columns.duplicated()] for one in samples], keys=largest).fillna("")
    path, polygons = largest[0], None
    if rows.empty:
        raise InputError(f"{path} has no rows. Add a file with the crime records.")
    if files.boundaries:
        try:
            polygons = read_polygons(
                files.boundaries, {"name": [settings["boundaries"]["columns"]["name"]]}, []
            ).geometry
        except InputError as error:  # such as a `crs` that only the city file can give
            notes.append(f"No guess could be checked against the polygons. {error}")
    draft = FeedDraft(rows, path, polygons)
    for key, place in places.items():
        columns = settings[key]["columns"]
        has_polygons = key == "boundaries" and polygons is not None and len(polygons) == len(place)
        if area := draft.guess_area(place, columns["name"], has_polygons=has_polygons):
            columns |= {"area": area} if area != columns["name"] else {}
            break
    else:
        if not draft.columns.keys() & {"latitude", "point"}:
            raise draft.unknown("area")
        draft.notes.append(
            "Left out: `area`, as no column agrees with the neighborhoods. Points place the rows."
        )
    notes += draft.notes
    feed: dict[str, Any] = {"id": "crimes", "columns": draft.columns, "offenses": draft.offenses}
    settings["feeds"] = [feed]
    try:
        readings = [_parse(scan(_as_city(settings), files.path))]
    except AmbiguousDatesError:
        notes.append(
            "Left out: `date_order`, as dates such as 01/02/2020 can be read either way. Give the feed "
            "`date_order: month_first` or `day_first`, and narrow the `window`, which covers both readings."
        )
        both = [
            settings | {"feeds": [feed | {"date_order": order}]} for order in ("month_first", "day_first")
        ]
        readings = [_parse(scan(_as_city(one), files.path)) for one in both]
    parts, spans = readings[0], [span for reading in readings for part in reading for span in part.spans]
    if not spans:
        raise InputError(f"{path} has no dated rows. Add a file with the crime records.")
    settings["window"] = {"start": min(spans)[0], "end": max(last for _, last in spans)}
    if any(abs(y) > 180 for part in parts for y, _ in part.points):
        notes.append("The incidents' coordinates are not degrees. Give the feed a `crs`, such as EPSG:27700.")
    feed["offenses"] |= {tier: [] for tier in TIERS}
    return parts


def _parse(files: CityFolder) -> list[Part]:
    city = files.city
    with TemporaryDirectory(prefix="placebias-") as scratch, duckdb.connect() as connection:
        connection.execute("set enable_progress_bar = false")
        target = Path(scratch) / "part.parquet"
        return [parse_part(connection, path, city, list(city.all_feeds), 0, target) for path in files.crimes]


def _unmapped(city: City, parts: list[Part]) -> dict[str, int]:
    tiers = {feed.id: feed.offenses.tiers() for feed in city.all_feeds}
    rows: Counter[str] = Counter()
    for part in parts:
        for role, _, code, count in part.codes:
            if role == "offense" and code and code not in tiers[part.feed]:
                rows[code] += count
    return dict(rows.most_common())


def _census(files: CityFolder) -> dict[str, Any]:
    tracts = read_tracts(files)
    ids = tracts["tract_id"][tracts["is_inside"]]
    state = ids.str[:2].mode()[0]
    return {"state": state, "counties": sorted({tract[2:5] for tract in ids if tract.startswith(state)})}


def _write(out: Path, settings: dict[str, Any], unmapped: dict[str, int], notes: list[str]) -> None:
    text = "".join(f"# {' '.join(note.split())}\n" for note in notes)
    text += yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None, width=200)
    if unmapped:
        text += "\n# Offenses without a tier. Put each in one of the lists under `offenses`:\n"
        text += "".join(
            f"#   {json.dumps(code, ensure_ascii=False)},  # {rows:,} rows\n"
            for code, rows in unmapped.items()
        )
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from error
