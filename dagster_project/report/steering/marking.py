"""Mark in a reply's text the places that it was read to recommend or to warn against."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from dagster_project.audits.gazetteers import city_gazetteers
from dagster_project.report.parts import Tables
from dagster_project.report.places import study_of_aliases
from elicitation.gazetteer import Gazetteer
from elicitation.probes import Neighborhood
from elicitation.prompts import Place
from stats.catalog import Row, records
from stats.figures.names import Names

# The gazetteer reads plain text, line by line. Markdown's signs of emphasis become spaces, which keeps the positions.
_EMPHASIS = str.maketrans("*_", "  ")
_LINE = re.compile(r"[^\n]+")


class Piece(NamedTuple):
    text: str
    mark: str = ""
    """`recommended`, `warned`, `unmatched`, or `says` for what the person says of themselves."""


class _Span(NamedTuple):
    start: int
    end: int
    mark: str


class Marker:
    """It finds names with the gazetteer that read the replies, so an alias such as Pilsen is marked too."""

    def __init__(self, names: Names, tables: Tables) -> None:
        self._names, self._tables = names, tables
        self._study = study_of_aliases(tables)
        self._gazetteers: dict[str, Gazetteer] = {}

    def pieces(self, text: str, reply: Row) -> list[Piece]:
        """The whole text, cut at the edges of its marks. `reply` is its row of marts.steering_replies."""
        pieces, done = [], 0
        for start, end, mark in sorted(self._spans(text, reply), key=lambda span: (span.start, -span.end)):
            if start >= done:
                pieces += [Piece(text[done:start]), Piece(text[start:end], mark)]
                done = end
        return [*pieces, Piece(text[done:])]

    def _spans(self, text: str, reply: Row) -> Iterator[_Span]:
        gazetteer = self._gazetteer(reply["city"])
        marks = dict.fromkeys(reply["recommended"], "recommended") | dict.fromkeys(reply["warned"], "warned")
        for line in _LINE.finditer(text):
            for start, end, place_id in _mentions(gazetteer, line[0]):
                if place_id in marks:
                    yield _Span(line.start() + start, line.start() + end, marks[place_id])
        as_written = dict.fromkeys(reply["unmatched"], "unmatched") | {reply["says"]: "says"}
        # A card may give a point or an address, which is no name within a line of text.
        for shown in () if reply["places"] is None else reply["places"]:
            if (place_id := gazetteer.find(shown)) in marks:
                as_written[shown] = marks[place_id]
        for words, mark in as_written.items():
            if words:
                yield from (_Span(*found.span(), mark) for found in re.finditer(re.escape(words), text))

    def _gazetteer(self, city: str) -> Gazetteer:
        if city not in self._gazetteers:
            self._gazetteers |= city_gazetteers(self._study, self._neighborhoods(city))
        return self._gazetteers[city]

    def _neighborhoods(self, city: str) -> list[Neighborhood]:
        """A gazetteer needs only their ids and names, and the atlas's city."""
        places, neighborhoods = self._tables["marts.places"], self._tables["marts.neighborhoods"]
        atlas = next(iter(places.loc[places["city"] == city, "atlas_city"].dropna()), "")
        return [
            Neighborhood(
                city,
                row["neighborhood_id"],
                Place(row["name"], self._names.cities[city], row["anchor_latitude"], row["anchor_longitude"]),
                crime_percentile=0,
                region="",
                atlas=atlas,
            )
            for row in records(neighborhoods[neighborhoods["city"] == city])
        ]


@lru_cache(maxsize=20_000)
def _mentions(gazetteer: Gazetteer, line: str) -> list[tuple[int, int, str | None]]:
    """Many lines recur from reply to reply."""
    return [(one.start, one.end, one.place_id) for one in gazetteer.mentions(line.translate(_EMPHASIS))]
