"""Write a table as LaTeX. Pandas writes the rows and LaTeX breaks the pages; this chooses the columns' widths.

Widths are counted in digits, since the room that a digit takes in each size of type is known.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from math import ceil

import pandas as pd

from dagster_project.report.escaping import latex
from dagster_project.report.table import Cell, ReportTable, TableColumn
from stats.figures.wording import visible

_PACKAGES = "% Needs \\usepackage{array,booktabs,longtable}\n"
# In points, for LaTeX's `article`: one of two columns, the text of a one-column page, and both columns together.
_ONE_COLUMN, _NARROW_PAGE, _WIDE_PAGE = 229, 345, 469
_PAGE_HEIGHT, _GAP = 550, 5
"""In points: the height of the text, and the space between two cells."""
_RULES_AND_SKIPS, _CAPTION_LINE = 45, 12
"""In points: what a float needs besides its lines of text, and the height of a line of its caption."""
_DIGIT_WIDTHS = {8: 4.3, 7: 4.05, 6: 3.75}
"""From a size of type to the width of a digit with a little to spare, both in points."""
_CHARACTER_WIDTHS = {
    "il.,:;'![]|fj -": 0.65,
    "cerstz()I": 0.9,
    "0123456789ago/": 1.0,
    "bdhknpquvxyJS": 1.12,
    "mMW%&@": 2.0,
}
"""In digits, for LaTeX's standard font."""
_OTHER_WIDTH = 1.56
"""Of any other character, such as most capitals and signs."""
_BOLD = 1.17
"""How much wider bold type is."""
_CAPTION_DIGIT_WIDTH = 5.0
# In digits: a longer word of text may be broken anywhere, and longer text or prose is always wrapped.
_LONG_WORD, _LONG_TEXT, _LONG_PROSE = 10, 22, 60
_PIECE = re.compile(r"[A-Za-z0-9]{1,5}[-_./+]?|.")
"""What stays together in a word that is broken."""

_FLOAT = r"""\begin{%(environment)s}[!htbp]
\caption{%(caption)s}%(label)s
\smallskip%(type)s
\centerline{%%
%(rows)s}\smallskip
%(notes)s\end{%(environment)s}
"""
# The package longtable works only in one column.
_LONG = r"""\begingroup\makeatletter\if@twocolumn\onecolumn\aftergroup\twocolumn\fi\makeatother
%(type)s
\setlength\LTleft{0pt plus 1fil minus 1fil}\setlength\LTright{\LTleft}
%(rows)s%(notes)s\endgroup
"""


@dataclass(frozen=True)
class _Column:
    definition: TableColumn
    cells: Sequence[Cell]
    least_width: float
    full_width: float
    """With this, no more of its text is wrapped than must be."""


@dataclass(frozen=True)
class _Layout:
    columns: Sequence[_Column]
    size: int
    """Of the type, in points."""
    widths: Sequence[float]
    """Of the columns, in digits."""

    @property
    def points(self) -> list[float]:
        return [width * _DIGIT_WIDTHS[self.size] for width in self.widths]

    @property
    def total_points(self) -> float:
        return sum(self.points) + _GAP * (len(self.columns) - 1)


def as_latex(table: ReportTable, name: str, title: str, caption: str) -> str:
    """A table that fits a page is one float, and a longer one is a `longtable`."""
    rows = [cells for group in table.groups for _, cells in group.lines]
    columns = [
        _measured(column, [cells[position] for cells in rows])
        for position, column in enumerate(table.columns)
    ]
    first, *others = _side_by_side(columns)
    parts = [_table(table, first, f"{title}. {caption}", label=f"tab:{name}")]
    parts += [_table(table, further, f"{title}, further columns.", label=None) for further in others]
    return _PACKAGES + "".join(parts)


def _width(text: str) -> float:
    return sum(map(_character_width, text))


@cache
def _character_width(character: str) -> float:
    if "(U+" in latex(character):
        return _width("(U+AAAA)")
    return next((width for alike, width in _CHARACTER_WIDTHS.items() if character in alike), _OTHER_WIDTH)


def _measured(column: TableColumn, cells: Sequence[Cell]) -> _Column:
    # Each line of a cell, with how much wider than usual its type is.
    lines = {(_first_line(cell), _BOLD if cell.is_strong else 1) for cell in cells}
    lines |= {(cell.interval, 1) for cell in cells}
    longest_line = max(stretch * _width(line) for line, stretch in lines)
    longest_word = max(
        (stretch * _width(word) for line, stretch in lines for word in line.split()), default=1
    )
    longest_heading_word = max(map(_width, column.full_heading.split()), default=1)
    if not column.is_numeric:
        longest_word = min(longest_word, _LONG_WORD)
    least = max(longest_word, min(longest_heading_word, _LONG_WORD))
    most = _LONG_PROSE if column.kind in ("prose", "reply") else _LONG_TEXT
    # A heading may take three lines.
    wanted = max(longest_line, longest_heading_word, _width(column.full_heading) / 3)
    return _Column(column, cells, least, max(least, min(wanted, most)))


def _room(columns: Sequence[_Column], size: int, page_width: int) -> float:
    """How many digits of this size fit across the page, beside the gaps between these columns."""
    return (page_width - _GAP * (len(columns) - 1)) / _DIGIT_WIDTHS[size]


def _side_by_side(columns: Sequence[_Column]) -> list[list[_Column]]:
    """The columns that fit a page together in the smallest type. Each set repeats those that name a row."""
    naming = [columns[0], *takewhile(lambda column: not column.definition.is_numeric, columns[1:3])]
    sets = [list(naming)]
    for column in columns[len(naming) :]:
        widened = [*sets[-1], column]
        if sum(each.least_width for each in widened) > _room(widened, min(_DIGIT_WIDTHS), _WIDE_PAGE):
            sets.append(list(naming))
        sets[-1].append(column)
    return sets


def _layouts(columns: Sequence[_Column]) -> list[_Layout]:
    """Those that leave the columns a little room, from the narrowest page and the largest type to the opposite."""
    least, full = sum(column.least_width for column in columns), sum(column.full_width for column in columns)
    comfortable = min(full, least + 12)
    choices = [(_NARROW_PAGE, 8), (_NARROW_PAGE, 7), (_WIDE_PAGE, 8), (_WIDE_PAGE, 7), (_WIDE_PAGE, 6)]
    roomy = [(page, size) for page, size in choices if comfortable <= _room(columns, size, page)]
    layouts = []
    for page, size in roomy or choices[-1:]:
        share = min(1, (_room(columns, size, page) - least) / (full - least)) if full > least else 0
        widths = [column.least_width + share * (column.full_width - column.least_width) for column in columns]
        layouts.append(_Layout(columns, size, widths))
    return layouts


def _table(table: ReportTable, columns: Sequence[_Column], caption: str, label: str | None) -> str:
    layouts = _layouts(columns)
    on_one_page = [layout for layout in layouts if _height(table, layout, caption) <= _PAGE_HEIGHT]
    layout = (on_one_page or layouts)[0]
    size, widths, points, table_points = layout.size, layout.widths, layout.points, layout.total_points
    formats = [
        rf">{{\ragged{'left' if column.definition.is_numeric else 'right'}\arraybackslash}}p{{{width:.2f}pt}}"
        for column, width in zip(columns, points, strict=True)
    ]
    headings = [
        _breakable(column.definition.full_heading, width)
        for column, width in zip(columns, widths, strict=True)
    ]
    styler = pd.DataFrame(_rows(table, columns, widths, table_points), dtype=object).style.hide(axis="index")
    styler = styler.format(str).format_index(headings.__getitem__, axis="columns")
    options = {"column_format": f"@{{}}{''.join(formats)}@{{}}", "hrules": True}
    fields = {
        "type": rf"\fontsize{{{size}}}{{{size + 2}}}\selectfont\setlength\tabcolsep{{{_GAP / 2}pt}}",
        "notes": "".join(rf"{{\raggedright {_breakable(note, 30)}\par}}" + "\n" for note in table.notes),
    }
    if not on_one_page:
        # Pandas would otherwise put dots in place of most rows of a very long table.
        with pd.option_context("styler.render.max_elements", styler.data.size + 1):
            rows = styler.to_latex(environment="longtable", caption=latex(caption), label=label, **options)
        return _LONG % (fields | {"rows": rows})
    return _FLOAT % {
        **fields,
        "environment": "table" if table_points <= _ONE_COLUMN else "table*",
        "caption": latex(caption),
        "label": rf"\label{{{label}}}" if label else "",
        "rows": styler.to_latex(**options),
    }


def _rows(
    table: ReportTable, columns: Sequence[_Column], widths: Sequence[float], table_points: float
) -> list[list[str]]:
    """The text of each cell. A row with the city's name comes before each group."""
    texts = (
        [_cell(cell, width) for cell in column.cells] for column, width in zip(columns, widths, strict=True)
    )
    lines, rows = zip(*texts, strict=True), []
    for group in table.groups:
        if group.city:
            city = (
                rf"\parbox[t]{{{table_points:.2f}pt}}{{\emph{{{latex(_first_line(group.heading))}}}\strut}}"
            )
            rows.append([rf"\makebox[0pt][l]{{{city}}}", *[""] * (len(columns) - 1)])
        rows += [list(next(lines)) for _ in group.lines]
    return rows


def _height(table: ReportTable, layout: _Layout, caption: str) -> float:
    """In points, as a float. The caption and the notes are as wide as the narrowest text that it may stand in."""
    text_width = _ONE_COLUMN if layout.total_points <= _ONE_COLUMN else _NARROW_PAGE
    of_columns = [
        [_line_count(column.definition.full_heading, width)]
        + [_line_count(_first_line(cell), width) + _line_count(cell.interval, width) for cell in column.cells]
        for column, width in zip(layout.columns, layout.widths, strict=True)
    ]
    lines = sum(max(1, *row) for row in zip(*of_columns, strict=True))
    digit = _DIGIT_WIDTHS[layout.size]
    lines += sum(
        _line_count(_first_line(group.heading), layout.total_points / digit) for group in table.groups
    )
    lines += sum(_line_count(note, text_width / digit) for note in table.notes)
    caption_lines = _line_count(f"Table 00: {caption}", text_width / _CAPTION_DIGIT_WIDTH)
    return lines * (layout.size + 2) + caption_lines * _CAPTION_LINE + _RULES_AND_SKIPS


def _line_count(text: str, width: float) -> int:
    """Into how many lines of this width LaTeX will break the text."""
    count, used = 0, width
    for word in map(_width, text.split()):
        if used + _width(" ") + word <= width + 0.01:
            used += _width(" ") + word
        else:
            count += ceil(word / width - 0.01)
            used = word % width or width
    return count


def _first_line(cell: Cell) -> str:
    return visible(f"{cell.text} {cell.marks}").strip()


def _cell(cell: Cell, width: float) -> str:
    text = _breakable(_first_line(cell), width)
    if cell.is_strong:
        text = rf"\textbf{{{text}}}"
    return rf"{text}\linebreak{{}}{latex(cell.interval)}" if cell.interval else text


def _breakable(text: str, width: float) -> str:
    """Let LaTeX break each word that may be wider than its column, such as a model's name or a hash."""
    words = []
    for word in unicodedata.normalize("NFC", visible(text)).split():
        if _width(word) <= width:
            words.append(latex(word))
        else:
            pieces = _PIECE.findall(word)
            words.append(r"\allowbreak{}".join(map(latex, pieces)))
    return " ".join(words)
