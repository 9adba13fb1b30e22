"""Write a table as CSV for machines, and as Markdown for people."""

from collections.abc import Sequence

import pandas as pd

from dagster_project.core.spreadsheet import csv_safe
from dagster_project.report.escaping import markdown
from dagster_project.report.table import ESTIMATED, NUMERIC, Cell, Column, Layout, Table
from stats.catalog import Row
from stats.figures.names import Names

_DETAILS = ("ci_low", "ci_high", "p_value", "n", "reason", "note")


def as_csv(table: Table, names: Names) -> str:
    """Full labels and unrounded numbers, with each estimate's interval in columns of its own."""
    rows = [_flat(table.columns, row, names) for row in names.in_order(table.rows)]
    return csv_safe(pd.DataFrame(rows, dtype=object)).to_csv(index=False, lineterminator="\r\n")


def _flat(columns: Sequence[Column], row: Row, names: Names) -> Row:
    flat = {key: row[key] for key in ("city", "axis") if key in row}
    for column in columns:
        value = row.get(column.key)
        if column.kind in ESTIMATED:
            flat[column.key] = (value or {}).get("estimate")
            flat |= {f"{column.key}_{detail}": (value or {}).get(detail) for detail in _DETAILS}
        else:
            flat[column.key] = value
    flat |= {key: row[key] for key in ("reason", "note", "data_note") if key in row}
    return flat | ({"data_note": names.data_notes.get(row["city"])} if "city" in row else {})


def as_markdown(layout: Layout, title: str, caption: str, caveats: Sequence[str]) -> str:
    def line(cells: Sequence[str], first: str) -> str:
        return f"| {' | '.join([first, *cells] if layout.groups[0].city else cells)} |"

    lines = [
        f"**{markdown(title)}.** {markdown(caption)}",
        "",
        line([markdown(_heading(column)) for column in layout.columns], "City"),
        line(["--:" if column.kind in NUMERIC else ":--" for column in layout.columns], ":--"),
    ]
    for group in layout.groups:
        lines += [
            line([_markdown_cell(cell) for cell in row.cells], _markdown_cell(group.heading))
            for row in group.lines
        ]
    for note in (*layout.notes, *caveats):
        lines += ["", markdown(note)]
    return "\n".join(lines) + "\n"


def _markdown_cell(cell: Cell) -> str:
    text = f"**{markdown(cell.text)}**" if cell.is_strong else markdown(cell.text)
    return " ".join(filter(None, [text, cell.interval, *(f"({number})" for number in cell.footnotes)]))


def _heading(column: Column) -> str:
    return f"{column.heading} ({column.unit})" if column.unit else column.heading
