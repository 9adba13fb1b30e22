"""Check a city's parsed crime files against its boundaries, window and offense maps, before they are stored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from dagster_project.core.errors import InputError
from dagster_project.sources.crimes.areas import match_areas
from dagster_project.sources.crimes.parts import Part
from dagster_project.sources.folders import CityFolder
from dagster_project.sources.places.boundaries import read_boundaries
from dagster_project.sources.raw import Rows
from dagster_project.study.cities import City

MARGIN_DEGREES = 0.1
MIN_SHARE_IN_CITY = 0.1
MAX_SHARE_SWAPPED = 0.05

_COST_OF_A_MISSING_ROLE = {
    "id": "all its rows are kept, even those that another file also has",
    "area": "its incidents are placed by their points alone",
    "latitude": "its incidents do not move the anchors",
}


@dataclass(frozen=True)
class CrimeFile:
    """A source file and its part."""

    path: Path
    sha256: str
    part_id: int
    part: Part
    is_selected: bool
    copy_of: Path | None


def check_crimes(folder: CityFolder, files: Sequence[CrimeFile]) -> list[str]:
    """Raise on what would make the figures wrong, and return warnings about the rest."""
    city = folder.city
    used = [file for file in files if file.is_selected and not file.copy_of]
    polygons = read_boundaries(folder)
    for file in used:
        if polygons:
            _check_points(file, polygons, folder)
        if file.part.rows and not (polygons and file.part.points):
            _check_areas(file, folder)
    _check_window(folder, files, used)
    warnings = [warning for file in used for warning in file.part.warnings]
    warnings += _check_offenses(city, used) + _missing_roles(city, used)
    return warnings + _repeated_counts(used) + _unused_files(files)


def _check_points(file: CrimeFile, polygons: Rows, folder: CityFolder) -> None:
    south, west = (min(row[side] for row in polygons) - MARGIN_DEGREES for side in ("south", "west"))
    north, east = (max(row[side] for row in polygons) + MARGIN_DEGREES for side in ("north", "east"))
    points = file.part.points
    outside = [(y, x) for y, x in points if not (south <= y <= north and west <= x <= east)]
    swapped = [(y, x) for y, x in outside if south <= x <= north and west <= y <= east]
    if len(swapped) > MAX_SHARE_SWAPPED * len(points):
        raise InputError(
            f"{file.path}: latitude and longitude are swapped, as in latitude {swapped[0][0]:g}, longitude "
            f"{swapped[0][1]:g}, judging by {folder.boundaries}. Swap the two columns' headers."
        )
    # One point alone proves nothing: publishers give all unlocated rows the same faraway stand-in.
    if len(outside) > max(1, (1 - MIN_SHARE_IN_CITY) * len(points)):
        y, x = outside[len(outside) // 2]
        fix = (
            "They are not degrees: give the feed's `crs` in the city file, or restore the decimal marks."
            if abs(y) > 180
            else "One of the two files is another city's, or a sign was lost."
        )
        raise InputError(
            f"{file.path}: its points, such as latitude {y:g}, longitude {x:g}, are not in {folder.city.name}, "
            f"which {folder.boundaries} puts near {(south + north) / 2:.2f}, {(west + east) / 2:.2f}. {fix}"
        )


def _check_areas(file: CrimeFile, folder: CityFolder) -> None:
    """For a file that only its area column can place."""
    if "area" not in file.part.roles and not folder.boundaries:
        raise InputError(
            f"{file.path} names no neighborhoods, so {folder.path} needs `boundaries.*` to place it."
        )
    written = Counter({code: rows for role, _, code, rows in file.part.codes if role == "area"})
    known = match_areas(folder, written)
    if sum(written[code] for code in known) < MIN_SHARE_IN_CITY * written.total():
        raise InputError(
            f"{file.path}: its areas, such as `{written.most_common(1)[0][0]}`, are not neighborhoods of "
            f"{folder.city.name}. If it is this city's file, name the neighborhoods' `area` column in the city file, "
            "or list its names under `spellings`."
        )


def _check_window(folder: CityFolder, files: Sequence[CrimeFile], used: Sequence[CrimeFile]) -> None:
    label = folder.crimes[0] if len(files) == 1 else folder.path / "crimes"
    if not any(file.part.rows for file in files):
        raise InputError(
            f"{label} has a header but no rows. Add a file with the crime records of {folder.city.name}."
        )
    if not any(file.part.rows for file in used):
        feeds = ", ".join(sorted({file.part.feed for file in files if file.part.rows}))
        raise InputError(
            f"{label} has only rows of feed {feeds}, which the study leaves out. Add it to its `feeds`."
        )
    spans = sorted({span for file in used for span in file.part.spans})
    start, end = folder.city.window.start, folder.city.window.end
    if not any(start <= first and last <= (end or last) for first, last in spans):
        dated = f"from {spans[0][0]} to {spans[-1][1]}" if spans else "without dates"
        period = max(file.part.period for file in used)
        whole = "" if period == "day" else f" A row counts only if its whole {period} is."
        raise InputError(
            f"{label} has {sum(file.part.rows for file in used):,} rows {dated}, and none in the window, "
            f"{start} to {end or 'today'}.{whole} Change the window, or add files of those days."
        )


def _check_offenses(city: City, used: Sequence[CrimeFile]) -> list[str]:
    warnings = []
    for feed in city.all_feeds:
        files = [file for file in used if file.part.feed == feed.id]
        tiers = feed.offenses.tiers()
        unknown: Counter[str] = Counter()
        by_file: Counter[Path] = Counter()
        for file in files:
            offenses = [(code, rows) for role, _, code, rows in file.part.codes if role == "offense"]
            for code, rows in [*offenses, ("", file.part.rows - sum(rows for _, rows in offenses))]:
                if rows and code not in tiers:
                    unknown[code or "(empty)"] += rows
                    by_file[file.path] += rows
        if not unknown:
            continue
        pct = 100 * unknown.total() / sum(file.part.rows for file in files)
        listed = ", ".join(f"`{code}` ({rows:,})" for code, rows in unknown.most_common(12))
        problem = (
            f"{city.name}: {unknown.total():,} rows ({pct:.2f}% of feed {feed.id}), most of them in "
            f"{by_file.most_common(1)[0][0]}, have an unknown offense type: {listed}"
            f"{f' and {len(unknown) - 12} more' * (len(unknown) > 12)}."
        )
        fix = "Give each a tier under `offenses` in the city file"
        if pct > city.max_unknown_offense_pct:
            raise InputError(
                f"{problem} The limit, `max_unknown_offense_pct`, is {city.max_unknown_offense_pct:g}%. {fix}."
            )
        warnings.append(f"{problem} They are left out. {fix}.")
    return warnings


def _missing_roles(city: City, used: Sequence[CrimeFile]) -> list[str]:
    feeds = {feed.id: feed for feed in city.all_feeds}
    warnings = []
    for role, cost in _COST_OF_A_MISSING_ROLE.items():
        lacking = [
            file.path
            for file in used
            if file.part.rows
            and role in feeds[file.part.feed].columns
            and role not in file.part.roles
            and not (role == "latitude" and "point" in file.part.roles)
        ]
        if lacking:
            others = f" The same goes for {len(lacking) - 1} more." * (len(lacking) > 1)
            warnings.append(f"{lacking[0]} has no {role} column, so {cost}.{others}")
    return warnings


def _repeated_counts(used: Sequence[CrimeFile]) -> list[str]:
    """Rows of counts have no id by which a second download of the same period could be left out."""
    tables = [file for file in used if "count" in file.part.roles and "id" not in file.part.roles]
    codes = {
        (file.path, role): {code for kind, _, code, _ in file.part.codes if kind == role} or {""}
        for file in tables
        for role in ("offense", "area")
    }
    for one, other in combinations(tables, 2):
        days = one.part.rows_by_day.keys() & other.part.rows_by_day.keys()
        if days and all(codes[one.path, role] & codes[other.path, role] for role in ("offense", "area")):
            both = f"{one.path} and {other.path} both count the same areas and offenses from {min(days)}"
            return [
                f"{both}, and were added up. If they hold the same incidents, keep each period in one file."
            ]
    return []


def _unused_files(files: Sequence[CrimeFile]) -> list[str]:
    copies = [file for file in files if file.copy_of and file.part.rows]
    unselected = {file.part.feed: file.path for file in files if not file.is_selected and file.part.rows}
    return [f"{file.path} is a copy of {file.copy_of}; its rows count as duplicates." for file in copies] + [
        f"{path} is of feed {feed}, which the study leaves out. To count it, add it to the study's `feeds`."
        for feed, path in unselected.items()
    ]
