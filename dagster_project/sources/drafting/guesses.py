"""Guess, from headers and first rows, what the columns of an unknown city's files mean."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from dagster_project.core.errors import InputError
from dagster_project.sources.crimes.parts import MAX_CRIME_FILE_BYTES
from dagster_project.sources.formats import numbers
from dagster_project.sources.formats.layout import find_layout, header_key, read_head
from dagster_project.sources.formats.polygons import WKT_HEADERS, read_layers
from dagster_project.sources.formats.sheets import open_sheets
from dagster_project.study.offenses import OffenseMap, built_in_offense_maps, normalize_code

Sample = dict[str, list[str]]  # the filled cells under each header

MIN_MATCH = 0.8

# Patterns for `header_key`, the likeliest first.
_FEED_PATTERNS = {
    "date": (
        r"(?!.*(end|last|to)(date|dt)).*(occ|incident|offen[cs]e|crime|from|fr|dispatch).*(date|dt$).*|date.*occ.*",
        r"date(time)?|timestamp|datum|fecha|data|occurred(at|on)?|month",
        r"(?!.*(updat|modif)).*(date|dat$|datum|fecha).*",
    ),
    "time": (r"time(occ.*)?|(occ|incident|offen[cs]e|crime)[a-z]*(?<!date)time|.*frtm|uhrzeit|hora|heure",),
    "updated": (r".*(updated|modified).*",),
    "id": (
        r"id|unique.*|(offen[cs]e|row|record|crime)(id|no)",
        r"(incident|report|case|dr|cmplnt)(id|no|num|number)|ccn",
    ),
    "latitude": (
        r"lat(itude?|itud)?|breite(ngrad)?",
        r".*(latitude|lat)",
        r"(point|geo)?y(coord.*)?|northing",
    ),
    "longitude": (
        r"lo?ng?(itude?|itud)?|länge(ngrad)?",
        r".*(longitude|lon|lng)",
        r"(point|geo)?x(coord.*)?|easting",
    ),
    "offense": (
        r"(primary|offen[cs]e|crime|incident|ofns)(type|category|desc|description|group)(id)?|offen[cs]e|crime",
        r"category|type|deli[ck]t.*|delito.*|straftat.*|infraction.*",
        r"(?!.*(id|date|time|count)$).*(offen[cs]e|crime|nibr).*|description|code",
    ),
}
_NAME_PATTERNS = (
    r"name|neighbou?rhood(name)?|nhood|community|district|ward|quartier|barrio|stadtteil",
    r".*(name|nom).*",
)
_TABLE_PATTERNS = {
    "population": (r"(total)?(population|pop|residents|inhabitants|einwohner|habitants|habitantes)\d*",),
    "households": (r"households|haushalte",),
    "mean_household_income": (r".*(income|einkommen|revenu|renta).*",),
    "violent_count": (r"violent(count|crimes?|incidents)?",),
}


def sample_table(path: Path) -> Sample:
    with open_sheets(path, MAX_CRIME_FILE_BYTES) as sheets:
        layouts = [find_layout(sheet, read_head(sheet), {}) for sheet in sheets]
    layout = max(layouts, key=lambda layout: len(layout.sample) * len(layout.header))
    sample: Sample = {}
    for at, name in enumerate(layout.header):
        if header_key(name):
            sample.setdefault(
                name.strip(), [row[at].strip() for row in layout.sample if "".join(row[at : at + 1])]
            )
    return sample


def sample_polygons(path: Path) -> Sample:
    layers = read_layers(path)
    if not layers:
        geometry = set(map(header_key, WKT_HEADERS))
        return {name: cells for name, cells in sample_table(path).items() if header_key(name) not in geometry}
    fields = layers[0][1].drop(columns="geometry", errors="ignore")
    return {str(name): [str(value) for value in fields[name].dropna()] for name in fields}


def _find(headers: Collection[str], patterns: tuple[str, ...]) -> str | None:
    return next(
        (name for pattern in patterns for name in headers if re.fullmatch(pattern, header_key(name))), None
    )


def _words(header: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", header.lower())) - {"id", "code", "name", "no"} or {header_key(header)}


def _share_in(cells: list[str], known: Collection[str]) -> float:
    return sum(normalize_code(cell) in known for cell in cells) / max(len(cells), 1)


def guess_name(sample: Sample, path: Path) -> str:
    """The column of neighborhood names: words, and mostly different ones."""
    worded = [
        name
        for name, cells in sample.items()
        if not name.startswith(":")
        and len(set(cells)) > len(cells) / 2
        and all(re.search(r"[^\W\d]{2}", cell) for cell in cells)
    ]
    if not worded:
        raise InputError(f"{path} has no column of neighborhood names; it has {', '.join(sample)}. Add one.")
    return _find(worded, _NAME_PATTERNS) or worded[0]


def guess_feed(sample: Sample, path: Path) -> dict[str, Any]:
    columns: dict[str, str] = {}
    for role, patterns in _FEED_PATTERNS.items():
        if name := _find([name for name in sample if name not in columns.values()], patterns):
            columns[role] = name
    if not {"latitude", "longitude"} <= columns.keys():
        columns = {role: name for role, name in columns.items() if role not in ("latitude", "longitude")}
        is_point = re.compile(r"(POINT ?)?\(?-?\d+\.\d+,? +-?\d+\.\d+\)?|\{.*(latitude|coordinates).*")
        if points := [name for name, cells in sample.items() if cells and is_point.fullmatch(cells[0])]:
            columns["point"] = points[0]
    share, name, base = max(
        (_share_in(cells, OffenseMap(base=base).tiers()), name, base)
        for name, cells in sample.items()
        for base in built_in_offense_maps()
    )
    if share >= MIN_MATCH and len(set(sample[name])) > 1:
        columns["offense"] = name
    for role in ("date", "offense"):
        if role not in columns:
            raise InputError(
                f"{path}: cannot tell which column is the {role}; it has {', '.join(sample)}. "
                f"Rename that column to `{role}`, or write the city file yourself."
            )
    return {
        "columns": columns,
        "offenses": {"base": base} if columns["offense"] == name and share >= MIN_MATCH else {},
    }


def guess_area(crimes: Sample, places: Sample, name: str, *, has_points: bool) -> tuple[str, str] | None:
    """A column of the crime file, and the column of the neighborhoods that has its values."""
    best = (MIN_MATCH, "", "")
    for theirs, codes in places.items():
        known = set(map(normalize_code, codes))
        for ours, cells in crimes.items():
            # Police districts are numbered too. Numbers count only under like headers, or for want of points.
            is_plausible = theirs == name or _words(ours) & _words(theirs) or not has_points
            if is_plausible and len(known) == len(codes) and len(set(cells)) > 1:
                best = max(best, (_share_in(cells, known), ours, theirs))
    return best[1:] if best[1] else None


def guess_table(sample: Sample, path: Path) -> tuple[dict[str, str], dict[str, dict[str, Any]]]:
    """The roles of a neighborhood table's columns, and an axis for each column that looks like a share."""
    columns = {"name": guess_name(sample, path)}
    columns |= {role: name for role, patterns in _TABLE_PATTERNS.items() if (name := _find(sample, patterns))}
    axes: dict[str, dict[str, Any]] = {}
    for name, cells in sample.items():
        values = _numbers(cells)
        if name in columns.values() or not len(values) or values.min() < 0 or values.max() > 100:
            continue
        is_named_so = (
            re.search(r"pct|percent|share|anteil|fraction|prop", header_key(name)) or "%" in cells[0]
        )
        if is_named_so or (
            (values % 1).any() and not re.search(r"l(at|on|ng)|rate|area|km", header_key(name))
        ):
            identifier, axis = _axis(name, values)
            axes[identifier or f"pct_{len(axes) + 1}"] = axis
    return columns, axes


def _numbers(cells: list[str]) -> np.ndarray:
    texts = [text for text in map(numbers.tidy, cells) if not numbers.is_missing(text)]
    mark = numbers.shown_decimal_mark(texts) or "."
    values = [numbers.to_number(text, mark) for text in texts]
    return np.array([] if None in values else values)


def _axis(header: str, values: np.ndarray) -> tuple[str, dict[str, Any]]:
    words = [w for w in re.findall(r"[^\W_]+", header) if w.lower() not in ("pct", "percent", "share", "of")]
    is_fraction = values.max() <= 1
    low, high = (
        round(float(tercile), 1)
        for tercile in np.quantile(values * (100 if is_fraction else 1), [1 / 3, 2 / 3])
    )
    slug = re.sub(r"[^a-z0-9_]", "", "_".join(words).lower()).strip("_")
    axis = {
        "label": " ".join(words) or header,
        "column": header,
        "unit": "fraction" if is_fraction else "percent",
    }
    return slug and f"pct_{slug}", axis | ({"low": low, "high": high} if low < high else {})
