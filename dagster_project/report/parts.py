"""A part of the report: one kind of figure or one table, for every city and model."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Literal

import pandas as pd

from dagster_project.report.latex_table import as_latex
from dagster_project.report.table import ReportTable, TableColumn
from dagster_project.report.table_files import as_csv, as_markdown
from stats.cases import BASE_TEMPLATE
from stats.catalog import Row
from stats.figures.names import NAME_READS, Names

Tables = Mapping[str, pd.DataFrame]
_ANY_STUDY = {
    "controls": "controls",
    "yardstick": "recorded crime or the study’s first control",
    "level": "confidence",
}


@dataclass(frozen=True, kw_only=True)
class ReportPart(ABC):
    kind: ClassVar[Literal["figure", "table"]]

    name: str
    title: str
    caption: str
    """It, the title and the headings may hold what `Names.worded` fills in."""
    function: str
    """`module:function` that makes it. Named rather than imported, as matplotlib is slow to load."""
    inputs: Sequence[str]
    """The tables that the function takes, in order, after the names."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Its keyword arguments."""
    in_paper: str = ""
    """What the paper calls it."""
    when_empty: str = ""
    """What the page says when there is nothing to show; without it, the page leaves the part out."""
    is_open: bool = False
    """Whether the page shows it unfolded."""
    comes_last: bool = False
    """Whether it follows what its section's own template shows."""
    max_open_lines: int = 20
    """A longer table is folded."""
    opens_for: Sequence[str] = ()
    """The causes of a decision for which it is the evidence, and is then open."""
    needs_crime: bool = False
    """A study in which crime is no control has nothing to show here."""
    needs_ratings: bool = False
    """A study of steering alone leaves it out."""

    @property
    def description(self) -> str:
        text = f"{self.title}{f' (the paper’s {self.in_paper})' if self.in_paper else ''}. {self.caption}"
        return re.sub(r"\[\[|]]", "", text).format_map(_ANY_STUDY)

    def applies(self, names: Names) -> bool:
        if self.needs_ratings and names.is_steering_only:
            return False
        return names.has_crime or not self.needs_crime

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.inputs, *NAME_READS)))

    def write(self, tables: Tables, folder: Path, names: Names | None = None) -> list[Path]:
        """Write into folder/figures or folder/tables. With nothing to show, write nothing.

        A caller that writes many parts can read the names once, and pass them to each.
        """
        names = names or Names.from_tables(tables)
        return self._write(tables, folder / f"{self.kind}s", names) if self.applies(names) else []

    @abstractmethod
    def _write(self, tables: Tables, folder: Path, names: Names) -> list[Path]: ...


@dataclass(frozen=True, kw_only=True)
class FigurePart(ReportPart):
    kind = "figure"

    is_per_city: bool = False
    """One file for each city, as suits a figure with a panel for each model."""

    def stems(self, names: Names) -> dict[str, str | None]:
        """The files' names, each with its city."""
        return (
            {f"{self.name}-{city}": city for city in names.cities} if self.is_per_city else {self.name: None}
        )

    def _write(self, tables: Tables, folder: Path, names: Names) -> list[Path]:
        from dagster_project.report.figure_files import save_figure

        plot = resolve_name(f"stats.figures.{self.function}")
        written = []
        for stem, city in self.stems(names).items():
            shown = names.only(city) if city else names
            panels = plot(shown, *(tables[name] for name in self.inputs), **self.options)
            written += save_figure(shown, panels, folder, stem)
        return written


@dataclass(frozen=True, kw_only=True)
class TablePart(ReportPart):
    kind = "table"

    function: str = "design:stored"
    columns: Mapping[str, Sequence[str]]
    csv_only: Sequence[str] = ()
    """The keys of columns that only the CSV file has."""
    interval_note: str = "In brackets, {level} intervals."
    """What the caption adds where the table has intervals."""

    def table(self, tables: Tables, names: Names) -> ReportTable | None:
        build = resolve_name(f"dagster_project.report.tables.{self.function}")
        rows = build(names, *(tables[name] for name in self.inputs), **self.options)
        columns = list(self._columns(names, rows))
        own = {column.key for column in columns} - {"model", "template"}
        rows = [row for row in rows if row.keys() & own]
        return ReportTable(columns, rows, names) if rows else None

    def caption_of(self, table: ReportTable) -> str:
        has_intervals = any(
            cell.interval for group in table.groups for _, cells in group.lines for cell in cells
        )
        caption = f"{self.caption} {self.interval_note}" if has_intervals else self.caption
        return table.names.worded(caption)

    def _columns(self, names: Names, rows: Sequence[Row]) -> Iterator[TableColumn]:
        if any("model" in row for row in rows):
            yield TableColumn("model", "Model", "model")
        if "template" not in self.columns and any(
            row.get("template", BASE_TEMPLATE) != BASE_TEMPLATE for row in rows
        ):
            yield TableColumn("template", "Template")
        for pattern, (heading, *rest) in self.columns.items():
            for own, label in names.covariates.items() if "{own}" in pattern else [("", "")]:
                key = pattern.format(own=own).removesuffix("?")
                worded = heading.format(own=label, **names.words)
                column = TableColumn(key, worded, *rest, is_csv_only=key in self.csv_only)
                # Without crime data, the measures that need them are not missing: they do not apply.
                is_optional = pattern.endswith("?") or (column.is_numeric and not names.has_crime)
                if not is_optional or any(column.has_value(row) for row in rows):
                    yield column

    def _write(self, tables: Tables, folder: Path, names: Names) -> list[Path]:
        if not (table := self.table(tables, names)):
            return []
        title, caption = names.worded(self.title), self.caption_of(table)
        texts = {
            folder / f"{self.name}.csv": as_csv(table),
            folder / f"{self.name}.md": as_markdown(table, title, caption),
            folder / f"{self.name}.tex": as_latex(table, self.name, title, caption),
        }
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in texts.items():
            path.write_text(text, encoding="utf-8", newline="")
        return list(texts)
