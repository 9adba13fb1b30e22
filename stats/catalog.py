"""The shape and meaning of each table of results, read from the YAML file beside the module that computes it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from importlib.resources import files
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import yaml

Row = dict[str, Any]
_Item = TypeVar("_Item")

_DTYPES = {
    "VARCHAR": "string",
    "DOUBLE": "float64",
    "INTEGER": "Int32",
    "BIGINT": "Int64",
    "BOOLEAN": "boolean",
    "TIMESTAMP": "datetime64[us]",
}


@dataclass(frozen=True)
class Column:
    type: str
    description: str


@dataclass(frozen=True)
class Table:
    description: str
    key: tuple[str, ...]
    columns: Mapping[str, Column]

    def frame(self, rows: Iterable[Row]) -> pd.DataFrame:
        """The rows in this table's types and key order. A column that a row leaves out is null."""
        rows = list(rows)
        if unknown := {name for row in rows for name in row} - set(self.columns):
            raise KeyError(f"Columns missing from the table's YAML file: {sorted(unknown)}")
        frame = pd.DataFrame(
            {
                name: pd.Series([row.get(name) for row in rows], dtype=_DTYPES[column.type])
                for name, column in self.columns.items()
            }
        )
        return frame.sort_values(list(self.key), ignore_index=True)


def records(frame: pd.DataFrame) -> list[Row]:
    """Rows of plain Python values, with None for each of pandas' kinds of null."""
    columns = [
        np.where(column.isna(), np.array(None), column.to_numpy(dtype=object)) for _, column in frame.items()
    ]
    names = list(frame.columns)
    return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]


def grouped(rows: Iterable[_Item], key: Callable[[_Item], Any]) -> dict[Any, list[_Item]]:
    groups: dict[Any, list[_Item]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def read_bundled_yaml(package: str, name: str, preamble: str = "") -> Any:
    # Every command reads these long files, which PyYAML's own parser takes half a second over.
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return yaml.load(preamble + files(package).joinpath(name).read_text(encoding="utf-8"), loader)


def _entries() -> Iterator[tuple[str, Row]]:
    anchors = files("stats").joinpath("columns.yaml").read_text(encoding="utf-8")
    for file in sorted(entry.name for entry in files("stats.analyses").iterdir()):
        if file.endswith(".yaml"):
            for name, entry in read_bundled_yaml("stats.analyses", file, anchors).items():
                if name != "shared":
                    yield name, {"module": file.removesuffix(".yaml"), "marts": [], "results": []} | entry


ENTRIES: Mapping[str, Row] = dict(_entries())
TABLES: Mapping[str, Table] = {
    name: Table(
        ENTRIES[name]["description"],
        tuple(ENTRIES[name]["key"]),
        {column: Column(*entry) for column, entry in ENTRIES[name]["columns"].items()},
    )
    for name in TopologicalSorter({name: entry["results"] for name, entry in ENTRIES.items()}).static_order()
}
"""Each comes after those that it reads."""
