"""Guess the columns of an unknown crime file from their headers, and test each guess on its rows."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.sources.drafting.guesses import SAMPLE_ROWS, filled, headers_like
from dagster_project.sources.formats.layout import header_key
from dagster_project.sources.formats.numbers import to_numbers
from dagster_project.study.offenses import OffenseMap, built_in_offense_maps, normalize_code

MIN_MATCH = 0.8
MAX_CODES = 5_000
# Published points are moved to a street corner, often one on a border.
MIN_AGREEMENT = 0.7

_OCCURRED = "(occ|incident|offen[cs]e|crime)"
_WHOLE = r"([.,]0+)?"
_NUMBER = r"[-+−(]?[\d.,]+\)?"
_DATE = r"(?!\d\d?:)(?=(\D*\d){4}|.*[a-z]{3}\W+\d\d).*"


def _part_of_date(words: str) -> tuple[str, ...]:
    return f"{_OCCURRED}.*({words})|({words}).*occ.*", words, f"(?!.*(updat|modif)).*({words})"


# By role: patterns for `header_key`, the likeliest first, and what its cells must look like.
_ROLES: dict[str, tuple[tuple[str, ...], str]] = {
    "date": (
        (
            r"(?!.*(end|last|to)(date|dt)).*(occ|incident|offen[cs]e|crime|from|fr|dispatch).*(date|dt$).*|date.*occ.*",
            r"date(time)?|timestamp|datum|fecha|data|occurred(at|on)?|(year)?month|period",
            r"(?!.*(updat|modif)).*(date|dat$|datum|fecha).*",
        ),
        _DATE,
    ),
    "year": (_part_of_date("year|yr|jahr|año|année"), r"(19|2[,.]?0)\d\d" + _WHOLE),
    "month": (_part_of_date("month|monat|mes|mois"), rf"(0?[1-9]|1[0-2]){_WHOLE}|[a-z]{{3,9}}\.?"),
    "day": (_part_of_date("day|dayofmonth|tag|día|jour"), rf"(0?[1-9]|[12]\d|3[01]){_WHOLE}"),
    "time": (
        (
            rf"time(occ.*)?|{_OCCURRED}[a-z]*(?<!date)time|.*frtm|uhrzeit|hora|heure",
            *_part_of_date("hour|hr|stunde"),
        ),
        r"[\d.,]{1,7}|.*\d:\d\d.*",
    ),
    "updated": ((r".*(updated|modified).*",), _DATE),
    "count": (
        (
            r"(incident|crime|offen[cs]e)?s?(count|total)|n|(num|numberof)?(incidents|crimes|offen[cs]es)|anzahl",
        ),
        r"\d[\d., ]*",
    ),
    "id": ((r"id|unique.*|(offen[cs]e|row|record|crime)(id|no)",), ".+"),
    "incident": ((r"(incident|report|case|event|dr|cmplnt)(unique)?(id|no|num|number)|ccn",), ".+"),
    "latitude": (
        (r"lat(itude?|itud)?|breite(ngrad)?", r"lat.*|.*(latitude|lat)", r"(point|geo)?y(coord.*)?|northing"),
        _NUMBER,
    ),
    "longitude": (
        (
            r"lo?ng?(itude?|itud)?|länge(ngrad)?",
            r"lon.*|.*(longitude|lon|lng)",
            r"(point|geo)?x(coord.*)?|easting",
        ),
        _NUMBER,
    ),
    "point": ((".*",), r"(POINT ?)?\(?-?\d+\.\d+,? +-?\d+\.\d+\)?|\{.*(latitude|coordinates).*"),
    "offense": (
        (
            r"(primary|offen[cs]e|crime|incident|ofns)(type|category|desc|description|group)(id)?|offen[cs]e|crime",
            r"category|type|deli[ck]t.*|delito.*|straftat.*|infraction.*",
            r"(?!.*(id|date|time|count)$).*(offen[cs]e|crime|nibr).*|description|code",
        ),
        ".+",
    ),
}
_AREA_HEADER = r".*(area|hood|neighbou?r|communit|quartier|barrio|stadtteil).*"


class FeedDraft:
    """A feed's `columns`, and `notes` that say how sure each is. `rows` is indexed by file, then by row."""

    def __init__(self, rows: pd.DataFrame, path: Path, polygons: gpd.GeoSeries | None) -> None:
        self.rows, self.path = rows, path
        self.columns: dict[str, str] = {}
        self.notes: list[str] = []
        self.offenses: dict[str, Any] = {}
        self._polygon_of_row = pd.Series(dtype=int)
        self._guess_date()
        self._guess_points(polygons)
        self._guess_offense()
        self._guess_ids()
        if "id" not in self.columns and (name := next(self._candidates("count"), None)):
            self._take({"count": name}, "Likely", "it holds whole numbers, and the rows have no id")

    def _candidates(self, role: str) -> Iterator[str]:
        patterns, shape = _ROLES[role]
        for name in headers_like(self.rows.columns, patterns):
            if name not in self.columns.values() and self._share_like(name, shape) >= MIN_MATCH:
                yield name

    def _share_like(self, name: str, shape: str) -> float:
        cells = filled(self.rows[name].iloc[:: len(self.rows) // 1000 + 1])
        return sum(bool(re.fullmatch(shape, cell, re.IGNORECASE)) for cell in cells) / max(len(cells), 1)

    def _take(self, columns: dict[str, str], certainty: str, evidence: str) -> None:
        self.columns |= columns
        listed = ", ".join(f"`{role}: {name}`" for role, name in columns.items())
        self.notes.append(f"{certainty}: {listed}, as {evidence}.")

    def unknown(self, role: str) -> InputError:
        return InputError(
            f"{self.path}: cannot tell which column is the {role}; it has {', '.join(self.rows)}. "
            f"Rename that column to `{role}`, or write the city file yourself."
        )

    def _guess_date(self) -> None:
        parts: dict[str, str] = {}
        for role in ("year", "month", "day"):
            if (name := next(self._candidates(role), None)) is None:
                break
            parts[role] = name
        date, *others = [*self._candidates("date")] or [""]
        if date:
            doubt = f"; so does `{others[0]}`, and it must be the day of occurrence" if others else ""
            self._take({"date": date}, "Likely" if others else "Sure", f"it holds dates{doubt}")
            if self._share_like(date, r"-?\d{10,13}(\.0)?") >= MIN_MATCH:
                self.notes.append(
                    "Left out: `time_zone`. The dates are epoch times: give it, or no night is known."
                )
        elif parts:
            self._take(parts, "Sure", "no column holds whole dates, and these values are in range")
        else:
            raise self.unknown("date")
        # An hour alone would only blunt the times that the dates already have.
        has_times = date and self.rows[date].str.extract(r"(\d\d?:\d\d)")[0].nunique() > 2
        for role in ("updated",) if has_times else ("time", "updated"):
            if name := next(self._candidates(role), None):
                self._take({role: name}, "Likely", "its header and its values fit")

    def _guess_points(self, polygons: gpd.GeoSeries | None) -> None:
        pairs = list(product(self._candidates("latitude"), self._candidates("longitude")))
        for y, x in [*pairs, *(pair[::-1] for pair in pairs)] if polygons is not None else ():
            if self._locate(
                polygons, to_numbers(self.rows[x]), to_numbers(self.rows[y]), {"latitude": y, "longitude": x}
            ):
                return
        if pairs:
            evidence = "their headers fit; " + (
                "no polygons" if polygons is None else "few points in the polygons"
            )
            self._take(
                dict(zip(("latitude", "longitude"), pairs[0], strict=True)),
                "Unsure",
                f"{evidence} confirm it",
            )
        elif name := next(self._candidates("point"), None):
            both = self.rows[name].str.extract(r"(-?\d+\.\d+)[^\d-]+(-?\d+\.\d+)").astype(float)
            if polygons is None or not any(
                self._locate(polygons, both[x], both[1 - x], {"point": name}) for x in (0, 1)
            ):
                self._take({"point": name}, "Unsure", "it holds points, though no polygons confirm it")

    def _locate(self, polygons: gpd.GeoSeries, x: Any, y: Any, columns: dict[str, str]) -> bool:
        """Take these columns if their points are in the city."""
        x, y = np.array(x, dtype=float), np.array(y, dtype=float)
        rows, owners = polygons.sindex.query(gpd.points_from_xy(x, y), predicate="intersects")
        share = len(set(rows)) / max(int(np.count_nonzero(np.nan_to_num(x * y))), 1)
        if share >= 0.5:
            self._polygon_of_row = pd.Series(owners, index=rows)
            self._take(columns, "Sure", f"{share:.0%} of the points lie in the polygons")
        return bool(share >= 0.5)

    def _guess_offense(self) -> None:
        maps = {base: OffenseMap(base=base).tiers() for base in built_in_offense_maps()}
        fits = [
            (cells.isin(tiers.keys()).mean(), name, base)
            for name, cells in self._unused_codes().items()
            for base, tiers in maps.items()
        ]
        share, name, base = max(fits, key=lambda fit: fit[0], default=(0, "", ""))
        if share >= MIN_MATCH:
            self.offenses["base"] = base
            self._take({"offense": name}, "Sure", f"{share:.0%} of its values are in the map `{base}`")
        elif name := next(self._candidates("offense"), ""):
            self._take({"offense": name}, "Likely", "its header fits; no built-in map knows its values")
        else:
            raise self.unknown("offense")

    def _unused_codes(self) -> dict[str, pd.Series]:
        """The columns that have no role yet and could be categories, in one spelling."""
        unused = (name for name in self.rows if name not in self.columns.values())
        codes = {name: filled(self.rows[name]) for name in unused if self.rows[name].nunique() <= MAX_CODES}
        codes = {name: cells.map(cache(normalize_code)) for name, cells in codes.items()}
        return {name: cells for name, cells in codes.items() if cells.nunique() > 1}

    def _guess_ids(self) -> None:
        """A repeated `id` is a revision, and its last row counts. A repeated `incident` is a case's offenses."""
        certainty = "Likely" if self.rows.index.get_level_values(1).max() >= SAMPLE_ROWS - 1 else "Sure"
        for name in dict.fromkeys([*self._candidates("id"), *self._candidates("incident")]):
            rows = self.rows.loc[filled(self.rows[name]).index]
            groups = rows.groupby([rows.index.get_level_values(0), rows[name]])
            repeated = groups.nunique()[groups.size() > 1]
            revised = repeated[self.columns["updated"]] > 1 if "updated" in self.columns else False
            unexplained = repeated[~((repeated.max(axis="columns") == 1) | revised)]
            cases = int((unexplained[self.columns["offense"]] > 1).sum())
            if groups.ngroups < len(rows) / 5:
                self.notes.append(f"Left out: `{name}`, which has too few different values for an id.")
            elif cases and "incident" not in self.columns:
                self._take({"incident": name}, "Likely", f"{cases:,} of its values have several offenses")
            elif len(unexplained):
                self.notes.append(
                    f"Left out: `{name}`, which repeats in rows that differ. If such rows are one case, make it "
                    "the `incident`; if they are revisions, the `id`."
                )
            elif "id" not in self.columns:
                self._take({"id": name}, certainty, "it repeats only in copies and revisions of a row")

    def guess_area(self, places: pd.DataFrame, names: str, *, has_polygons: bool) -> str | None:
        """Take the column that names each row's neighborhood, and return the column of `places` that it matches."""
        owners = self._polygon_of_row if has_polygons else self._polygon_of_row[:0]
        best: tuple[float, str, str, str, str] | None = None
        known = places.map(normalize_code)
        keys = [name for name in known if known.groupby(name)[names].nunique().max() == 1]
        for ours, codes in self._unused_codes().items():
            stated = codes.reindex(self.rows.index).iloc[owners.index]
            for theirs in keys:
                if (share := codes.isin(known[theirs]).mean()) < MIN_MATCH:
                    continue
                if stated.notna().any():
                    share = (stated == known[theirs].to_numpy()[owners])[stated.notna()].mean()
                    fit = (
                        share >= MIN_AGREEMENT,
                        "Sure",
                        f"{share:.0%} of the points lie in the area that it names",
                    )
                elif theirs == names:
                    fit = True, "Sure", f"{share:.0%} of its values are names of neighborhoods"
                else:  # days of the month and police districts are small numbers too
                    is_named_so = header_key(ours) == header_key(theirs) or re.fullmatch(
                        _AREA_HEADER, header_key(ours)
                    )
                    fit = (
                        bool(is_named_so),
                        "Unsure",
                        f"its values are those of `{theirs}`, which no point confirms",
                    )
                if fit[0] and (best is None or share > best[0]):
                    best = share, ours, theirs, *fit[1:]
        if best:
            self._take({"area": best[1]}, *best[3:])
        return best[2] if best else None
