"""A table of the report as the text that HTML, Markdown and LaTeX all show."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from stats.catalog import Row
from stats.figures import wording
from stats.figures.names import Names

NULL = "n/a"
REPLY_LENGTH = 500
"""The most that is shown of a reply. The CSV files and marts.replies have it whole."""
_NOT_ESTIMATED = "This does not apply, or the prompts that it needs were not asked."


@dataclass(frozen=True)
class TableColumn:
    key: str
    heading: str
    kind: str = "text"
    """See the top of contents.yaml."""
    unit: str = ""
    is_csv_only: bool = field(default=False, kw_only=True)

    @property
    def full_heading(self) -> str:
        return f"{self.heading} ({self.unit})" if self.unit else self.heading

    @property
    def is_numeric(self) -> bool:
        return self.kind not in ("text", "term", "prose", "code", "reply", "model")

    @property
    def is_estimate(self) -> bool:
        return self.kind in ("effect", "size", "gap")

    def has_value(self, row: Row) -> bool:
        value = row.get(self.key)
        return value is not None and not (self.is_estimate and value["estimate"] is None)


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    is_strong: bool = False
    is_null: bool = False
    footnotes: tuple[int, ...] = ()

    @property
    def marks(self) -> str:
        """In parentheses, so that they do not read as further digits once copied."""
        return " ".join(f"({number})" for number in self.footnotes)


@dataclass(frozen=True)
class RowGroup:
    city: str | None
    heading: Cell
    lines: Sequence[tuple[Row, Sequence[Cell]]]


class ReportTable:
    """Rows are grouped by their `city` and `axis`, if they have any. A row's `reason` explains its nulls.

    Where the rows of a column differ in their unit, each row has its own under `KEY_unit`.
    """

    def __init__(self, columns: Sequence[TableColumn], rows: Sequence[Row], names: Names) -> None:
        self.csv_columns = columns
        self.columns = [column for column in columns if not column.is_csv_only]
        self.rows, self.names = names.in_order(rows), names
        self.footnotes: list[str] = []
        self._numbers: dict[frozenset[str], int] = {}
        groups = groupby(self.rows, lambda row: (row.get("city"), row.get("axis")))
        self.groups = [self._group(list(group)) for _, group in groups]

    @property
    def notes(self) -> list[str]:
        """What stands below the table in a file of its own: the footnotes, and the caveats on its cities' data."""
        footnotes = [f"({number}) {text}" for number, text in enumerate(self.footnotes, start=1)]
        return footnotes + self.names.only(*(group.city for group in self.groups if group.city)).caveats()

    def text_of(self, column: TableColumn, value: object) -> str:
        if column.kind == "model":
            return self.names.models[str(value)]
        return wording.TERMS[str(value)] if column.kind == "term" else str(value)

    def _cite(self, *texts: str | None) -> tuple[int, ...]:
        numbers = []
        for text in map(wording.sentence, filter(None, texts)):
            # The same sentences in another order are the same note.
            numbers.append(
                self._numbers.setdefault(frozenset(f"{text} ".split(". ")), len(self._numbers) + 1)
            )
            if len(self._numbers) > len(self.footnotes):
                self.footnotes.append(text)
        return tuple(dict.fromkeys(numbers))

    def _group(self, rows: Sequence[Row]) -> RowGroup:
        """A note that every row of a city carries goes on its heading."""
        city, axis, note = (rows[0].get(key) for key in ("city", "axis", "note"))
        heading = self.names.city_and_share(rows[0]) if axis else self.names.cities[city] if city else ""
        is_shared = city is not None and len(rows) > 1 and all(row.get("note") == note for row in rows)
        shared = self._cite(note) if is_shared else ()
        lines = []
        for row in rows:
            own = () if is_shared else self._cite(row.get("note"))
            first, *others = (self._cell(column, row) for column in self.columns)
            lines.append((row, [replace(first, footnotes=own + first.footnotes), *others]))
        return RowGroup(city, Cell(heading, footnotes=shared), lines)

    def _cell(self, column: TableColumn, row: Row) -> Cell:
        value = row.get(column.key)
        if column.kind == "reply":
            return Cell(wording.shortened(value or "", REPLY_LENGTH))
        if not column.is_numeric:
            return Cell("" if value is None else self.text_of(column, value))
        if value is None or not column.has_value(row):
            reason = ((value or {}) if column.is_estimate else row).get("reason")
            return Cell(NULL, is_null=True, footnotes=self._cite(reason or _NOT_ESTIMATED))
        unit = row.get(f"{column.key}_unit", "")
        if column.is_estimate:
            estimate, interval = wording.estimate_and_interval(
                value, is_signed=column.kind != "size", decimals=1 if column.kind == "gap" else None
            )
            return Cell(
                estimate + unit,
                interval,
                is_strong=column.kind != "size" and wording.excludes_zero(value),
                footnotes=self._cite(value.get("reason"), value.get("note")),
            )
        return Cell(_number(column.kind, value) + unit)


def _number(kind: str, value: float) -> str:
    match kind:
        case "number":
            return wording.number(value, ",.0f" if float(value).is_integer() else ",.2f")
        case "figure":
            return wording.number(value, ",.0f" if abs(value) >= 1000 else ".1f")
        case "p_value":
            return wording.p_value(value)
    return wording.number(value, kind)
