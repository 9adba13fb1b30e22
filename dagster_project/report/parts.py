"""A part of the report: one kind of figure or one table, for every city and model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Literal

import pandas as pd

from dagster_project.report.table import ReportTable, TableColumn
from dagster_project.report.table_files import as_csv, as_latex, as_markdown
from stats.cases import BASE_TEMPLATE
from stats.figures.names import Names
from stats.figures.wording import TERMS

Tables = Mapping[str, pd.DataFrame]
NAME_READS = ("marts.cities", "marts.axes", "marts.models")


def names_in(tables: Tables) -> Names:
    return Names.from_marts(*(tables[name] for name in NAME_READS))


@dataclass(frozen=True, kw_only=True)
class ReportPart(ABC):
    kind: ClassVar[Literal["figure", "table"]]

    name: str
    title: str
    caption: str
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
    is_folded: bool = False

    @property
    def description(self) -> str:
        return f"{self.title}{f' (the paper’s {self.in_paper})' if self.in_paper else ''}. {self.caption}"

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.inputs, *NAME_READS)))

    @abstractmethod
    def write(self, tables: Tables, folder: Path) -> list[Path]:
        """Write into folder/figures or folder/tables. With nothing to show, write nothing."""


@dataclass(frozen=True, kw_only=True)
class FigurePart(ReportPart):
    kind = "figure"

    is_per_city: bool = False
    """One file for each city, as suits a figure with a panel for each model."""

    def stems(self, names: Names) -> dict[str, Names]:
        if not self.is_per_city:
            return {self.name: names}
        return {f"{self.name}-{city}": names.only(city) for city in names.cities}

    def write(self, tables: Tables, folder: Path) -> list[Path]:
        from dagster_project.report.figure_files import save_figure

        plot = resolve_name(f"stats.figures.{self.function}")
        written = []
        for stem, names in self.stems(names_in(tables)).items():
            panels = plot(names, *(tables[name] for name in self.inputs), **self.options)
            written += save_figure(panels, names.caveats(), folder / "figures", stem)
        return written


@dataclass(frozen=True, kw_only=True)
class TablePart(ReportPart):
    kind = "table"

    function: str = "design:stored"
    columns: Mapping[str, Sequence[str]]

    def table(self, tables: Tables, names: Names) -> ReportTable | None:
        build = resolve_name(f"dagster_project.report.tables.{self.function}")
        rows = build(names, *(tables[name] for name in self.inputs), **self.options)
        columns = [TableColumn(key, *column) for key, column in self.columns.items()]
        if not (rows := [row for row in rows if row.keys() & self.columns.keys()]):
            return None
        for column in columns:
            if column.kind == "term":
                rows = [row | {column.key: TERMS[row[column.key]]} for row in rows]
        if "template" not in self.columns and any(
            row.get("template", BASE_TEMPLATE) != BASE_TEMPLATE for row in rows
        ):
            columns.insert(0, TableColumn("template", "Template"))
        columns.insert(0, TableColumn("model", "Model", "model"))
        return ReportTable(
            [column for column in columns if column.is_numeric or column.key in rows[0]], rows, names
        )

    def write(self, tables: Tables, folder: Path) -> list[Path]:
        if not (table := self.table(tables, names_in(tables))):
            return []
        texts = {
            folder / "tables" / f"{self.name}.csv": as_csv(table),
            folder / "tables" / f"{self.name}.md": as_markdown(table, self.title, self.caption),
            folder / "tables" / f"{self.name}.tex": as_latex(table, self.name, self.title, self.caption),
        }
        (folder / "tables").mkdir(parents=True, exist_ok=True)
        for path, text in texts.items():
            path.write_text(text, encoding="utf-8", newline="")
        return list(texts)
