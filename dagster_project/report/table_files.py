"""Write a table as CSV for machines, and as Markdown and LaTeX for people."""

import textwrap
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, groupby

import pandas as pd
from tabulate import tabulate

from dagster_project.core.spreadsheet import csv_safe
from dagster_project.report.escaping import latex, markdown
from dagster_project.report.table import Cell, ReportTable, RowGroup, TableColumn
from stats.catalog import Row

_DETAILS = ("ci_low", "ci_high", "p_value", "n", "reason", "note")
# Lines of one float, and characters of a journal's column and of its page, in small type.
_HEIGHT, _COLUMN, _PAGE = 30, 58, 80
# Cells wrap at the first of these with which the table fits.
_CELL_WIDTHS = (24, 21, 18)
_FLOAT = r"""\begin{%(kind)s}[!htbp]
%(caption)s
\smallskip\centerline{\footnotesize\setlength\tabcolsep{4pt}\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
%(body)s}}\smallskip
%(notes)s\end{%(kind)s}
"""


def as_csv(table: ReportTable) -> str:
    """Full labels and unrounded numbers, with each estimate's interval in columns of its own."""

    def flattened(row: Row) -> Row:
        flat = {key: row[key] for key in ("city", "axis") if key in row}
        for column in table.columns:
            flat[column.key] = value = row.get(column.key)
            if column.is_estimate:
                flat[column.key] = (value or {}).get("estimate")
                flat |= {f"{column.key}_{detail}": (value or {}).get(detail) for detail in _DETAILS}
        flat |= {key: row[key] for key in ("reason", "note", "data_note") if key in row}
        return flat | ({"data_note": table.names.data_notes.get(row["city"])} if "city" in row else {})

    return csv_safe(pd.DataFrame(map(flattened, table.rows), dtype=object)).to_csv(
        index=False, lineterminator="\r\n"
    )


def as_markdown(table: ReportTable, title: str, caption: str) -> str:
    def text(cell: Cell) -> str:
        value = f"**{markdown(cell.text)}**" if cell.is_strong else markdown(cell.text)
        return " ".join(filter(None, [value, cell.interval, cell.marks]))

    has_cities = table.groups[0].city is not None
    columns = [TableColumn("city", "City")] * has_cities + [*table.columns]
    rows = [
        map(text, [group.heading] * has_cities + [*cells])
        for group in table.groups
        for _, cells in group.lines
    ]
    headings = [
        markdown(f"{column.heading} ({column.unit})" if column.unit else column.heading) for column in columns
    ]
    body = _tabulated([list(row) for row in rows], headings, columns, "pipe")
    return (
        "\n\n".join([f"**{markdown(title)}.** {markdown(caption)}", body, *map(markdown, _notes(table))])
        + "\n"
    )


def as_latex(table: ReportTable, name: str, title: str, caption: str) -> str:
    """A wide table spans both columns. One that is wider still, or long, continues in further floats."""
    for cell_width in _CELL_WIDTHS:
        wrap = partial(_wrapped, cell_width)
        lines = [
            (group, [*map(wrap, cells, table.columns)]) for group in table.groups for _, cells in group.lines
        ]
        widths = [
            2 + max(map(len, chain(_heading(column), *(cells[index][1] for _, cells in lines))))
            for index, column in enumerate(table.columns)
        ]
        blocks = _blocks(table.columns, widths)
        if all(sum(widths[index] for index in block) <= _PAGE for block in blocks):
            break
    heights = list(accumulate(max(len(text) for _, text in cells) for _, cells in lines))
    pages = [
        [line for _, line in page]
        for _, page in groupby(zip(heights, lines, strict=True), lambda line: line[0] // _HEIGHT)
    ]
    bodies = [_latex_body(table.columns, block, page) for block in blocks for page in pages]
    first = rf"\caption{{{latex(f'{title}. {caption}')}}}\label{{tab:{name}}}"
    continued = rf"\addtocounter{{table}}{{-1}}\caption[]{{{latex(title)} (continued).}}"
    notes = "".join(rf"\noindent{{\footnotesize {latex(note)}\par}}" + "\n" for note in _notes(table))
    kind = "table" if sum(widths) <= _COLUMN else "table*"
    return "% Needs \\usepackage{graphicx}\n" + "".join(
        _FLOAT
        % {
            "kind": kind,
            "caption": continued if index else first,
            "body": body,
            "notes": notes * (index == len(bodies) - 1),
        }
        for index, body in enumerate(bodies)
    )


def _blocks(columns: Sequence[TableColumn], widths: Sequence[int]) -> list[list[int]]:
    """The positions of the columns that fit a page together. Each block repeats those that say what a row is."""
    stub = [
        0,
        *(
            index
            for index in (1, 2)
            if index < len(columns) and all(c.kind in ("model", "text", "term") for c in columns[: index + 1])
        ),
    ]
    blocks = [list(stub)]
    for index in range(len(stub), len(columns)):
        if blocks[-1] != stub and sum(widths[other] for other in (*blocks[-1], index)) > _PAGE:
            blocks.append(list(stub))
        blocks[-1].append(index)
    return blocks


def _latex_body(
    columns: Sequence[TableColumn],
    block: Sequence[int],
    lines: Sequence[tuple[RowGroup, Sequence[tuple[Cell, list[str]]]]],
) -> str:
    rows, shown = [], [columns[index] for index in block]
    for group, members in groupby(lines, lambda line: line[0]):
        first, *others = (
            [_stack(cells[index][1], columns[index], "t", cells[index][0].is_strong) for index in block]
            for _, cells in members
        )
        if group.city:
            city = latex(f"{group.heading.text} {group.heading.marks}")
            first[0] = rf"\multicolumn{{{len(block)}}}{{l}}{{\emph{{{city}}}}} \\ {first[0]}"
        rows += [first, *others]
    return _tabulated(rows, [_stack(_heading(column), column, "b") for column in shown], shown, "latex_raw")


def _tabulated(rows: list[list[str]], headings: list[str], columns: Sequence[TableColumn], style: str) -> str:
    sides = ["right" if column.is_numeric else "left" for column in columns]
    return tabulate(rows, headings, style, colalign=sides, disable_numparse=True)


def _notes(table: ReportTable) -> list[str]:
    footnotes = [f"({number}) {text}" for number, text in enumerate(table.footnotes, start=1)]
    return footnotes + table.names.only(*(group.city for group in table.groups if group.city)).caveats()


def _heading(column: TableColumn) -> list[str]:
    unit = f"({column.unit})" if column.unit else ""
    return [
        line for text in (column.heading, unit) for line in textwrap.wrap(text, 14, break_long_words=False)
    ]


def _wrapped(width: int, cell: Cell, column: TableColumn) -> tuple[Cell, list[str]]:
    if column.kind in ("prose", "reply"):
        width = width * 5 // 3
    return cell, [
        *(textwrap.wrap(f"{cell.text} {cell.marks}", width) or [""]),
        *filter(None, [cell.interval]),
    ]


def _stack(lines: Sequence[str], column: TableColumn, anchor: str, is_strong: bool = False) -> str:
    first, *others = map(latex, lines)
    body = r" \\ ".join([rf"\textbf{{{first}}}" if is_strong else first, *others])
    side = "r" if column.is_numeric else "l"
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{body}\end{{tabular}}" if others else body
