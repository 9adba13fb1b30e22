"""Write a table as CSV for machines, and as Markdown and LaTeX for people."""

import textwrap
from collections.abc import Sequence
from itertools import accumulate, groupby

import pandas as pd
from tabulate import tabulate

from dagster_project.core.spreadsheet import csv_safe
from dagster_project.report.escaping import latex, markdown
from dagster_project.report.table import Cell, ReportTable, TableColumn
from stats.catalog import Row

_DETAILS = ("ci_low", "ci_high", "p_value", "n", "reason", "note")
_LINES_IN_FLOAT = 32
_FLOAT = r"""\begin{table}[!htbp]
%s
\smallskip\centerline{\small\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
%s}}\smallskip
%s\end{table}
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
        return " ".join(filter(None, [value, cell.interval, *(f"({number})" for number in cell.footnotes)]))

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
    """A wide table is shrunk to the line, and a long one continues in further floats under the same number."""
    columns = table.columns
    headings = [_stack([latex(line) for line in _heading(column)], column, "b") for column in columns]
    lines = [
        (group, [_latex_lines(cell) for cell in cells]) for group in table.groups for _, cells in group.lines
    ]
    heights = accumulate(max(map(len, cells)) for _, cells in lines)
    floats = []
    for _, page in groupby(zip(heights, lines, strict=True), lambda line: line[0] // _LINES_IN_FLOAT):
        rows = []
        for group, members in groupby((line for _, line in page), lambda line: line[0]):
            first, *others = ([*map(_stack, cells, columns)] for _, cells in members)
            if group.city:
                city = " ".join(_latex_lines(group.heading))
                first[0] = rf"\multicolumn{{{len(columns)}}}{{l}}{{\emph{{{city}}}}} \\ {first[0]}"
            rows += [first, *others]
        floats.append(_tabulated(rows, headings, columns, "latex_raw"))
    captions = [rf"\caption{{{latex(f'{title}. {caption}')}}}\label{{tab:{name}}}"]
    captions += [rf"\addtocounter{{table}}{{-1}}\caption[]{{{latex(title)} (continued).}}"] * (
        len(floats) - 1
    )
    notes = [""] * (len(floats) - 1) + [
        "".join(rf"\noindent{{\footnotesize {latex(note)}\par}}" + "\n" for note in _notes(table))
    ]
    return "% Needs \\usepackage{graphicx}\n" + "".join(
        _FLOAT % parts for parts in zip(captions, floats, notes, strict=True)
    )


def _tabulated(rows: list[list[str]], headings: list[str], columns: Sequence[TableColumn], style: str) -> str:
    sides = ["right" if column.is_numeric else "left" for column in columns]
    return tabulate(rows, headings, style, colalign=sides, disable_numparse=True)


def _notes(table: ReportTable) -> list[str]:
    footnotes = [f"({number}) {text}" for number, text in enumerate(table.footnotes, start=1)]
    return footnotes + table.names.only(*(group.city for group in table.groups if group.city)).caveats()


def _heading(column: TableColumn) -> list[str]:
    return textwrap.wrap(column.heading, 14, break_long_words=False) + [f"({column.unit})"] * bool(
        column.unit
    )


def _latex_lines(cell: Cell) -> list[str]:
    lines = [
        (r"\textbf{%s}" if cell.is_strong else "%s") % latex(line)
        for line in textwrap.wrap(cell.text, 40) or [""]
    ]
    lines[-1] += f"$^{{{','.join(map(str, cell.footnotes))}}}$" * bool(cell.footnotes)
    return lines + [rf"{{\footnotesize {latex(cell.interval)}}}"] * bool(cell.interval)


def _stack(lines: Sequence[str], column: TableColumn, anchor: str = "t") -> str:
    start = rf"\begin{{tabular}}[{anchor}]{{@{{}}{'r' if column.is_numeric else 'l'}@{{}}}}"
    return lines[0] if len(lines) == 1 else start + r" \\ ".join(lines) + r"\end{tabular}"
