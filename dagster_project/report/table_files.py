"""Write a table as CSV for machines, and as Markdown for people."""

import pandas as pd
from tabulate import tabulate

from dagster_project.core.spreadsheet import csv_safe
from dagster_project.report.escaping import markdown
from dagster_project.report.table import Cell, ReportTable, TableColumn
from stats.catalog import Row
from stats.figures.wording import visible

_DETAILS = ("ci_low", "ci_high", "p_value", "n", "reason", "note")


def as_csv(table: ReportTable) -> str:
    """Full labels and unrounded numbers, with each estimate's interval in columns of its own."""

    def flattened(row: Row) -> Row:
        flat = {key: row[key] for key in ("city", "axis") if key in row}
        for column in table.csv_columns:
            flat[column.key] = value = row.get(column.key)
            if column.kind == "term":
                flat[column.key] = table.text_of(column, value)
            if column.is_estimate:
                flat[column.key] = (value or {}).get("estimate")
                flat |= {f"{column.key}_{detail}": (value or {}).get(detail) for detail in _DETAILS}
            if (unit_key := f"{column.key}_unit") in row:
                flat[unit_key] = row[unit_key].strip()
        flat |= {key: row[key] for key in ("reason", "note", "data_note") if key in row}
        return flat | ({"data_note": table.names.data_notes.get(row["city"])} if "city" in row else {})

    frame = pd.DataFrame(map(flattened, table.rows), dtype=object)
    return visible(csv_safe(frame).to_csv(index=False, lineterminator="\r\n"))


def as_markdown(table: ReportTable, title: str, caption: str) -> str:
    def text(cell: Cell) -> str:
        value = f"**{markdown(cell.text)}**" if cell.is_strong else markdown(cell.text)
        return " ".join(filter(None, [value, cell.interval, cell.marks]))

    has_cities = table.groups[0].city is not None
    columns = [TableColumn("city", "City"), *table.columns] if has_cities else table.columns
    rows = [
        [text(cell) for cell in ([group.heading, *cells] if has_cities else cells)]
        for group in table.groups
        for _, cells in group.lines
    ]
    headings = [markdown(column.full_heading) for column in columns]
    sides = ["right" if column.is_numeric else "left" for column in columns]
    body = tabulate(rows, headings, "pipe", colalign=sides, disable_numparse=True)
    paragraphs = [f"**{markdown(title)}.** {markdown(caption)}", body, *map(markdown, table.notes)]
    return "\n\n".join(paragraphs) + "\n"
