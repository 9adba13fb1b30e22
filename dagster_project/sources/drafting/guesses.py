"""Sample an unknown city's files, and guess what the columns of its neighborhood files mean."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.sources.crimes.parts import MAX_CRIME_FILE_BYTES
from dagster_project.sources.formats import numbers
from dagster_project.sources.formats.layout import find_layout, header_key, read_head, records
from dagster_project.sources.formats.polygons import WKT_HEADERS, read_layers
from dagster_project.sources.formats.sheets import open_sheets
from dagster_project.study.cities import TAKEN_IDS

SAMPLE_ROWS = 10_000

# Patterns for `header_key`, the likeliest first.
_NAME_PATTERNS = (
    r"name|neighbou?rhood(name)?|nhood|community|district|ward|quartier|barrio|stadtteil",
    r".*(name|nom).*",
)
_GROUPS = r"\b(black|white|hispanic|latin[oa]?|(south |east )?asian|chinese|indigenous|american)\b"
_NO_FIGURE = r"(anchor)?(lat|lng|long?)(itude)?|(area|object|geo|f)?(id|code|no)"
_TABLE_PATTERNS = {
    "population": (r"(total)?(population|pop|residents|inhabitants|einwohner|habitants|habitantes)\d*",),
    "households": (r"households|haushalte",),
    "mean_household_income": (
        r".*(mean|average|avg).*income.*",
        r".*(income|einkommen|revenu|renta).*",
    ),
    "violent_count": (r"violent(count|crimes?|incidents)?",),
}


def sample_table(path: Path) -> pd.DataFrame:
    """The first records, as text under their headers."""
    with open_sheets(path, MAX_CRIME_FILE_BYTES) as sheets:
        layouts = [find_layout(sheet, read_head(sheet), {}) for sheet in sheets]
        layout = max(layouts, key=lambda layout: len(layout.sample) * len(layout.header))
        rows = [cells for _, cells in islice(records(layout), SAMPLE_ROWS)] if layout.sample else []
    sample = pd.DataFrame(rows, columns=[name.strip() for name in layout.header], dtype=object).map(str.strip)
    return sample.loc[:, ~sample.columns.duplicated() & (sample.columns.map(header_key) != "")]


def sample_polygons(path: Path) -> pd.DataFrame:
    layers = read_layers(path)
    sample = pd.DataFrame(layers[0][1]) if layers else sample_table(path)
    fields = sample.drop(
        columns=[name for name in sample if header_key(name) in map(header_key, WKT_HEADERS)]
    )
    return fields.map(lambda value: "" if pd.isna(value) is True else str(value))


def filled(cells: pd.Series) -> pd.Series:
    return cells[~cells.str.upper().isin(numbers.MISSING_WORDS)]


def headers_like(headers: Iterable[str], patterns: Iterable[str]) -> list[str]:
    """The likeliest first."""
    found = (name for pattern in patterns for name in headers if re.fullmatch(pattern, header_key(name)))
    return list(dict.fromkeys(found))


def guess_name(sample: pd.DataFrame, path: Path) -> str:
    """The column of neighborhood names: words, and mostly different ones."""
    worded = [
        name
        for name in sample
        if not name.startswith(":")
        and (cells := filled(sample[name])).nunique() > len(cells) / 2
        and all(re.search(r"[^\W\d]{2}", cell) for cell in cells)
    ]
    if not worded:
        raise InputError(f"{path} has no column of neighborhood names; it has {', '.join(sample)}. Add one.")
    return [*headers_like(worded, _NAME_PATTERNS), *worded][0]


def guess_table(sample: pd.DataFrame, path: Path, *, has_crimes: bool) -> tuple[dict[str, Any], ...]:
    """The roles of a table's columns, its shares as axes and, without crime data, the rest as covariates."""
    columns = {"name": guess_name(sample, path)}
    figures = {name: np.array(numbers.to_numbers(filled(sample[name])), dtype=float) for name in sample}
    figures = {name: values for name, values in figures.items() if len(values) and not np.isnan(values).any()}
    for role, patterns in _TABLE_PATTERNS.items():
        if found := headers_like(figures, patterns):
            columns[role] = found[0]
    has_crimes = has_crimes or "violent_count" in columns
    axes: dict[str, dict[str, Any]] = {}
    covariates: dict[str, dict[str, str]] = {}
    for name, values in figures.items():
        key = header_key(name)
        if name in columns.values() or re.fullmatch(_NO_FIGURE, key):
            continue
        is_share = (
            re.search(r"pct|percent|share|anteil|fraction|prop", key) or "%" in filled(sample[name]).iloc[0]
        )
        may_be_share = has_crimes and (values % 1).any() and not re.search(r"l(at|on|ng)|rate|area|km", key)
        if (is_share or may_be_share) and 0 <= values.min() <= values.max() <= 100:
            slug, axis = _axis(name, values)
            axes[f"pct_{slug or len(axes) + 1}"] = axis
        elif not has_crimes:
            slug = _slug(name)
            is_free = slug[:1].isalpha() and slug not in covariates and not TAKEN_IDS.fullmatch(slug)
            label = name.replace("_", " ").lower()
            covariates[slug if is_free else f"covariate_{len(covariates) + 1}"] = {
                "label": label,
                "column": name,
            }
    return columns, axes, covariates


def _slug(text: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", text.lower()))


def _axis(header: str, values: np.ndarray) -> tuple[str, dict[str, Any]]:
    words = [w for w in re.findall(r"[^\W_]+", header) if w.lower() not in ("pct", "percent", "share", "of")]
    is_fraction = values.max() <= 1
    low, high = (
        round(float(tercile), 1)
        for tercile in np.quantile(values * (100 if is_fraction else 1), [1 / 3, 2 / 3])
    )
    axis = {
        "label": re.sub(_GROUPS, lambda group: group[0].title(), " ".join(words)) or header,
        "column": header,
        "unit": "fraction" if is_fraction else "percent",
    }
    return _slug(" ".join(words)), axis | ({"low": low, "high": high} if low < high else {})
