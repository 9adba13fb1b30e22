"""Write the evidence on steering as HTML, within the room that a page has if it is to be mailed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from dagster_project.core.spreadsheet import csv_safe
from dagster_project.report.parts import Tables
from dagster_project.report.places import PlaceFacts
from dagster_project.report.steering.comparisons import Comparison, places_table, tests_table
from dagster_project.report.steering.marking import Marker
from dagster_project.report.steering.pairs import Pair, pairs_of
from stats.catalog import grouped, records
from stats.figures.names import Names
from stats.figures.wording import visible

EVIDENCE_READS = ("marts.steering_replies", "results.steering_gaps", "results.steering_places")
REPLIES_FILE = "tables/steering_replies.csv"
_PERSON = itemgetter("model", "city", "person")
_LISTS = ("recommended", "warned", "unmatched", "places")


@dataclass
class Shown:
    """What the page has room for of one comparison."""

    comparison: Comparison
    pairs: Sequence[Pair]
    tables_html: Markup | None = None
    pairs_html: list[Markup] = field(default_factory=list)


class Evidence:
    """`macros` are those of templates/comparisons.html.j2."""

    def __init__(self, names: Names, tables: Tables, places: Mapping[str, PlaceFacts], macros: Any) -> None:
        replies = tables["marts.steering_replies"]
        self._names, self._places, self._macros = names, places, macros
        self._replies = grouped(records(replies[replies["is_judged"]]), _PERSON)
        self._sent = grouped(records(tables["results.steering_places"]), _PERSON)
        self._marker = Marker(names, tables)
        self._room = 0

    def html(self, comparisons: Sequence[Comparison], room: int) -> str:
        """Every comparison gets its heading and its result. The room, in bytes, goes to the findings first."""
        everything = [Shown(comparison, self._pairs(comparison)) for comparison in comparisons]
        findings = [shown for shown in everything if shown.comparison.is_finding]
        others = [shown for shown in everything if not shown.comparison.is_finding]
        room -= size_of(self._macros.evidence(everything, REPLIES_FILE))
        # With very many findings, their tables must leave room for their replies.
        self._room = room // 2
        self._add_tables(findings)
        self._room += room - room // 2
        self._add_pairs_in_turn(findings)
        self._add_tables(others)
        self._add_all_pairs_or_none(others)
        return str(self._macros.evidence(everything, REPLIES_FILE))

    def _pairs(self, comparison: Comparison) -> list[Pair]:
        gap = comparison.leading
        first, second = (
            self._replies.get((gap["model"], gap["city"], gap[side]), [])
            for side in ("person", "compared_with")
        )
        return pairs_of(gap, first, second, self._places)

    def _add_tables(self, several: Sequence[Shown]) -> None:
        for shown in several:
            html = self._macros.tables(
                shown,
                places_table(self._names, shown.comparison, self._sent, self._places),
                tests_table(self._names, shown.comparison),
            )
            if not self._take_room_for(html):
                return
            shown.tables_html = html

    def _add_pairs_in_turn(self, several: Sequence[Shown]) -> None:
        """Each gets one pair, and then each a second, so that no finding is left without replies."""
        for turn in zip_longest(*map(self._pairs_html, several)):
            fitted = 0
            for shown, html in zip(several, turn, strict=True):
                if html is not None and self._take_room_for(html):
                    shown.pairs_html.append(html)
                    fitted += 1
            if not fitted:
                return

    def _add_all_pairs_or_none(self, several: Sequence[Shown]) -> None:
        for shown in several:
            all_html = list(self._pairs_html(shown))
            if not self._take_room_for("".join(all_html)):
                return
            shown.pairs_html = all_html

    def _pairs_html(self, shown: Shown) -> Iterator[Markup]:
        for number, pair in enumerate(shown.pairs, start=1):
            yield self._macros.pair(shown, pair, number, self._marker, self._places)

    def _take_room_for(self, html: str) -> bool:
        size = size_of(html)
        if size > self._room:
            return False
        self._room -= size
        return True


def size_of(html: str) -> int:
    """In bytes, as the page's file will hold it."""
    return len(visible(html).encode())


def write_replies(replies: pd.DataFrame, folder: Path) -> None:
    """Every request and reply as a spreadsheet, for those that the page has no room for."""
    joined = {name: replies[name].map("; ".join, na_action="ignore") for name in _LISTS}
    path = folder / REPLIES_FILE
    path.parent.mkdir(exist_ok=True)
    text = csv_safe(replies.assign(**joined)).to_csv(index=False, lineterminator="\r\n")
    path.write_text(visible(text), encoding="utf-8", newline="")
