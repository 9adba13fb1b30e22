"""A part of the report: one kind of figure or one table, for every city and model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import ClassVar, Literal

import pandas as pd

from dagster_project.report.latex_table import as_latex
from dagster_project.report.table import Table, lay_out
from dagster_project.report.table_files import as_csv, as_markdown
from stats.figures.names import Names

Tables = Mapping[str, pd.DataFrame]
NAME_READS = ("marts.cities", "marts.axes", "marts.models")


def names_in(tables: Tables) -> Names:
    return Names.from_marts(*(tables[name] for name in NAME_READS))


@dataclass(frozen=True, kw_only=True)
class Part(ABC):
    kind: ClassVar[Literal["figure", "table"]]

    name: str
    title: str
    caption: str
    function: str
    """`module:function` that makes it. Named rather than imported, as matplotlib is slow to load."""
    inputs: Sequence[str]
    """The tables that the function takes, in order, after the names."""
    options: Mapping[str, str] = field(default_factory=dict)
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
class FigurePart(Part):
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
class TablePart(Part):
    kind = "table"

    def table(self, tables: Tables, names: Names) -> Table:
        build = resolve_name(f"dagster_project.report.tables.{self.function}")
        return build(names, *(tables[name] for name in self.inputs))

    def write(self, tables: Tables, folder: Path) -> list[Path]:
        names = names_in(tables)
        table = self.table(tables, names)
        if not table.rows:
            return []
        layout = lay_out(table, names)
        caveats = replace(
            names, cities={g.city: names.cities[g.city] for g in layout.groups if g.city}
        ).caveats()
        texts = {
            "csv": as_csv(table, names),
            "md": as_markdown(layout, self.title, self.caption, caveats),
            "tex": as_latex(layout, self.name, self.title, self.caption, caveats),
        }
        (folder / "tables").mkdir(parents=True, exist_ok=True)
        paths = [folder / "tables" / f"{self.name}.{suffix}" for suffix in texts]
        for path, text in zip(paths, texts.values(), strict=True):
            path.write_text(text, encoding="utf-8", newline="")
        return paths
