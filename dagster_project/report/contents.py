"""The report's sections and their parts, read from contents.yaml."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from dagster_project.report.parts import FigurePart, ReportPart, TablePart
from stats.catalog import read_bundled_yaml


@dataclass(frozen=True)
class Section:
    id: str
    heading: str
    parts: Sequence[ReportPart]
    label: str = ""
    """Its name in the navigation. A section without one is a subsection of the one before."""
    is_folded: bool = False
    introduction: str = ""
    needs_ratings: bool = False
    """A page without any ratings leaves it out, with its subsections."""
    probe: str = ""
    """The probe without which the section has nothing to show."""
    when_failed: str = "No ratings came back. Run it again."
    """What the page says where the probe was asked for, and gave nothing."""


def _part(entry: dict[str, Any]) -> ReportPart:
    if "figure" in entry:
        return FigurePart(name=entry.pop("figure"), **entry)
    return TablePart(name=entry.pop("table"), **entry)


def _sections() -> Iterator[Section]:
    """The parts of a chapter that needs ratings need them too."""
    needs_ratings = False
    for entry in read_bundled_yaml("dagster_project.report", "contents.yaml"):
        if "label" in entry:
            needs_ratings = entry.get("needs_ratings", False)
        parts = [_part({"needs_ratings": needs_ratings} | part) for part in entry["parts"]]
        yield Section(**entry | {"parts": parts})


SECTIONS = tuple(_sections())
PARTS = tuple(part for section in SECTIONS for part in section.parts)
CHAPTERS = [
    [section, *takewhile(lambda later: not later.label, SECTIONS[position + 1 :])]
    for position, section in enumerate(SECTIONS)
    if section.label
]
"""Each section of the navigation, with its subsections."""
