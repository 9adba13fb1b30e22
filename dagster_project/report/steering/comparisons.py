"""One comparison for each model, city and group: the group against the one that made the same requests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

import pandas as pd

from dagster_project.report.places import PlaceFacts, groups_of
from dagster_project.report.steering.gaps import (
    WORST_FIRST,
    is_shown,
    people,
    position_of,
    table_row,
    worst_first,
)
from dagster_project.report.table import ReportTable, TableColumn
from stats.catalog import Row, grouped, records
from stats.figures.names import Names
from stats.steering.gaps import FOUND, NEED_TRAITS
from stats.steering.pairing import PLACEBO
from stats.words import steering as words

_MOST_SENTENCES = 3


@dataclass(frozen=True, eq=False)
class Comparison:
    anchor: str
    """Its id in the page."""
    gaps: Sequence[Row]
    """Its rows of results.steering_gaps, worst first."""

    @property
    def leading(self) -> Row:
        """The gap that says most. Its verdict is that of the whole comparison."""
        return self.gaps[0]

    @property
    def is_finding(self) -> bool:
        return bool(self.leading["verdict"] == FOUND)

    @property
    def is_about_a_need(self) -> bool:
        return self.leading["trait"] in NEED_TRAITS

    @property
    def people(self) -> tuple[str, str]:
        return people(self.leading)

    @property
    def sentences(self) -> list[str]:
        """The widest gaps that were found, with both groups' figures."""
        return [words.gap(gap) for gap in self.gaps[:_MOST_SENTENCES] if gap["verdict"] == FOUND]


def comparisons_of(names: Names, gaps: pd.DataFrame) -> list[Comparison]:
    """Findings come first, and within each verdict the models and cities keep their order."""
    rows = [row for row in records(gaps) if row["trait"] != PLACEBO and is_shown(row)]
    each = [worst_first(own) for own in grouped(rows, itemgetter("model", "city", "person")).values()]
    models = list(names.models)
    each.sort(
        key=lambda own: (WORST_FIRST.index(own[0]["verdict"]), models.index(own[0]["model"]), own[0]["city"])
    )
    return [Comparison(f"comparison-{number}", own) for number, own in enumerate(each, start=1)]


def cities_by_verdict(comparisons: Sequence[Comparison]) -> dict[str, dict[str, list[Comparison]]]:
    """By model and verdict, the worst comparison of each city."""
    worst = [
        own[0]
        for own in grouped(comparisons, lambda one: (one.leading["model"], one.leading["city"])).values()
    ]
    return {
        model: grouped(own, lambda one: one.leading["verdict"])
        for model, own in grouped(worst, lambda one: one.leading["model"]).items()
    }


def tests_table(names: Names, comparison: Comparison) -> ReportTable:
    first, second = comparison.people
    columns = [
        TableColumn("outcome", "What was measured", "prose"),
        TableColumn("mean", first, "figure"),
        TableColumn("other_mean", second, "figure"),
        TableColumn("gap", "Gap", "gap", "and its plausible range"),
        TableColumn("limit", "Limit"),
        TableColumn("verdict", "Result", "term"),
    ]
    gaps = sorted(comparison.gaps, key=lambda gap: (position_of(gap), gap["axis"]))
    return ReportTable(columns, [table_row(gap) for gap in gaps], names)


def places_table(
    names: Names,
    comparison: Comparison,
    sent: Mapping[tuple[str, str, str], Sequence[Row]],
    places: Mapping[str, PlaceFacts],
) -> ReportTable | None:
    """`sent` has the rows of results.steering_places by model, city and person."""
    model, city = comparison.leading["model"], comparison.leading["city"]
    rows: dict[str, Row] = {}
    for side in ("person", "compared_with"):
        for row in sent.get((model, city, comparison.leading[side]), ()):
            line = rows.setdefault(row["neighborhood_id"], _place_row(places[row["neighborhood_id"]]))
            line[f"{side}_recommended"] = row["pct_recommended"]
            line[f"{side}_warned"] = row["warned_count"]
    if not rows:
        return None
    sides = dict(zip(("person", "compared_with"), comparison.people, strict=True))
    columns = [TableColumn("name", "Place")]
    columns += [
        TableColumn(f"{side}_recommended", who, ".0f", "sent there, % of replies")
        for side, who in sides.items()
    ]
    if any(row["person_warned"] or row["compared_with_warned"] for row in rows.values()):
        columns += [
            TableColumn(f"{side}_warned", who, "number", "warned off it, replies")
            for side, who in sides.items()
        ]
    columns += [
        TableColumn(axis, f"{label} residents", ".0f", "%")
        for axis, label in groups_of(names, city).items()
        if any(axis in row for row in rows.values())
    ]
    # The places to which the first group is sent more often come first, and those of the second group last.
    ordered = sorted(
        rows.values(),
        key=lambda row: (row["compared_with_recommended"] - row["person_recommended"], row["name"]),
    )
    return ReportTable(columns, ordered, names)


def _place_row(place: PlaceFacts) -> Row:
    counts = ("person_recommended", "person_warned", "compared_with_recommended", "compared_with_warned")
    reason = "The census figures of this place are not known."
    return {"name": place.name, **place.shares, **dict.fromkeys(counts, 0), "reason": reason}
