"""Read prominence figures that the user gathered, in place of asking the services."""

from pathlib import Path

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.sources.formats.tables import parse_numbers, read_table
from dagster_project.sources.places.names import fold
from dagster_project.sources.prominence.frame import Prominence, missing, prominence_frame, some

MEASURES = ("pageviews", "corpus_count")
COLUMNS = {
    "city": ("city",),
    "name": ("name", "neighborhood"),
    "wikipedia_title": ("wikipedia_title",),
    "pageviews": ("pageviews", "views"),
    "corpus_count": ("corpus_count", "dolma_count"),
}
LARGEST_COUNT = 2**53


def read_prominence(path: Path, places: pd.DataFrame) -> Prominence:
    """`places` is as for `fetch_prominence`. The file may name a city by its id or by its name."""
    table = read_table(path, COLUMNS, required=("city", "name"))
    guessed_encoding = table.attrs["warnings"]
    measures = [measure for measure in MEASURES if measure in table]
    if not measures:
        raise InputError(f"{path} has neither a `pageviews` nor a `corpus_count` column. Add one or both.")
    figures = {one: parse_numbers(table, one, whole=True, low=0, high=LARGEST_COUNT) for one in measures}
    table = table.assign(**figures, position=_positions(table, places))
    matched, unmatched = table[table["position"].notna()], table[table["position"].isna()]
    if matched.empty:
        example = "".join(f", such as `{one.city}`, `{one.name}`" for one in places.head(1).itertuples())
        raise InputError(f"No row of {path} names a city and neighborhood of this study{example}.")
    matched = matched.drop_duplicates(["position", *measures])
    for again in matched[matched["position"].duplicated()].itertuples():
        raise InputError(f"{again.place}: {again.name} is listed again with other figures. Keep one row.")
    rows = matched.set_index("position").reindex(range(len(places)))
    values = {
        name: [None if pd.isna(value) or value == "" else value for value in rows[name]] for name in rows
    }
    warnings = [warning for one in measures for warning in missing(f"`{one}` in {path}", places, values[one])]
    warnings += guessed_encoding
    if len(unmatched):
        names = some(unmatched["name"] + ", " + unmatched["city"])
        warnings.insert(0, f"{len(unmatched)} of {len(table)} rows of {path} match no neighborhood: {names}.")
    return Prominence(prominence_frame(places, *map(values.get, ("wikipedia_title", *MEASURES))), warnings)


def _positions(table: pd.DataFrame, places: pd.DataFrame) -> pd.Series:
    """The row of `places` that each record names. An exact name wins over one that is spelled alike."""
    known = {}
    for position, place in enumerate(places.itertuples()):
        for city in (place.city, place.city_name):
            known[fold(city), place.name] = position
            known.setdefault((fold(city), fold(place.name)), position)
    found = [
        known.get((fold(city), name), known.get((fold(city), fold(name))))
        for city, name in zip(table["city"], table["name"], strict=True)
    ]
    return pd.Series(found, index=table.index, dtype="Int64")
