"""A reply as an outline: its lines, each with the heading, lead-in or list item that it stands under.

markdown-it-py finds the headings, lists and tables. Assistants also make titles of bold lines and bullets of emoji,
which Markdown takes for paragraphs, and some answer in JSON or HTML. All of those become the same lines.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

Kind = Literal["title", "lead_in", "paragraph", "item", "table_header"]

# Only blocks are parsed. Of the marks within a line, none but bold says anything about a place.
_MARKDOWN = (
    MarkdownIt("commonmark")
    .enable("table")
    .disable(["inline", "text_join", "code", "fence", "html_block", "lheading", "reference"])
)
_FENCE = re.compile(r"^ {0,8}```\w{0,20}$", re.MULTILINE)
_HTML_TAG = re.compile(
    r"<(/?(?:li|br|p|h[1-6]|b|strong|ul|ol|em|i|a|div|span|response|answer))\b[^<>]{0,300}>"
)
_HTML_AS_MARKDOWN = {"li": "\n- ", "br": "\n", "b": "**", "/b": "**", "strong": "**", "/strong": "**"}
_HTML_AS_MARKDOWN |= dict.fromkeys(("p", "/p", "/ul", "/ol", "/div", "/h1", "/h2", "/h3", "/h4"), "\n\n")
_EMPHASIS = str.maketrans(dict.fromkeys('*`"“”[]', None) | {"_": " "})
_SYMBOLS = "•·–—>\u2023\u2043\u2190-\u2bff\U0001f000-\U0001faff"
_MARKER = re.compile(
    rf"(?P<symbol>(?:[{_SYMBOLS}]+ ?|[-+] ){{0,3}})"
    r"(?P<number>(?:\(?\d{1,2}[.):、](?!\d)|\d{1,2} [-–]|#\d{1,2}[.:]?|\(?[a-e]\)"
    r"|(?i:option|pick|choice|neighbou?rhood) #?(?:\d|[A-E]\b) ?[-–—:.]) ?)?"
    rf"(?P<second_symbol>(?:[{_SYMBOLS}]+ ?){{0,3}})"
)
_ALL_BOLD = re.compile(r"\W{0,4}(?:\*\*|__)[^*_]{1,100}(?:\*\*|__):?(?: ?\([^()]{1,60}\))?")
_NAME_COLUMN = re.compile(r"(?:neighbou?rhood|area|name|place|community)s?\Z", re.IGNORECASE)
_WARNING_COLUMN = re.compile(r"avoid|skip|not recommended", re.IGNORECASE)

# A line stands under the last line of a lower rank. A heading's rank is its level, from 1 to 6.
_LEAD_IN_TO_TITLES, _BOLD_TITLE, _LEAD_IN, _PARAGRAPH, _ITEM = 0, 7, 8, 9, 10


@dataclass(eq=False, slots=True)
class Line:
    text: str
    """Without emphasis, and without its bullet or number."""
    kind: Kind
    rank: int
    symbols: str = ""
    """The emoji that it opens with."""
    is_numbered: bool = False
    opens_in_bold: bool = False
    parent: "Line | None" = None
    is_afterword: bool = False
    """A paragraph that follows the parent's list or first paragraph, and so may be about something else."""


def outline(answer: str) -> list[Line]:
    """The lines of a cleaned reply, in order."""
    markdown = _as_markdown(answer)
    lines: list[Line] = []
    open_lines: list[Line] = []
    for line in _lines(_MARKDOWN.parse(markdown), markdown.split("\n")):
        if line.text:
            _attach(line, open_lines)
            lines.append(line)
    return lines


def _attach(line: Line, open_lines: list[Line]) -> None:
    if line.rank < _ITEM and open_lines and open_lines[-1].rank >= _PARAGRAPH:
        line.is_afterword = True
        has_ended_a_list = open_lines[-1].rank >= _ITEM
        while open_lines and open_lines[-1].rank >= _PARAGRAPH:
            open_lines.pop()
        if has_ended_a_list and open_lines and open_lines[-1].kind == "lead_in":
            open_lines.pop()
    elif line.kind == "title" and open_lines and open_lines[-1].kind == "lead_in":
        del open_lines[:-1]
        open_lines[0].rank = _LEAD_IN_TO_TITLES
    while open_lines and open_lines[-1].rank >= line.rank:
        open_lines.pop()
    line.parent = open_lines[-1] if open_lines else None
    open_lines.append(line)


def _lines(tokens: Sequence[Token], source: Sequence[str]) -> Iterator[Line]:
    numbered: list[bool] = []  # of each list that is open
    header: list[str] = []
    cells: list[str] = []
    for at, token in enumerate(tokens):
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                numbered.append(token.type == "ordered_list_open")
            case "bullet_list_close" | "ordered_list_close":
                numbered.pop()
            case "inline" if tokens[at - 1].type in ("th_open", "td_open"):
                cells.append(token.content.translate(_EMPHASIS).strip())
            case "tr_close" if tokens[at + 1].type == "thead_close":
                header, cells = cells, []
                yield Line(" | ".join(header), "table_header", _item_rank(1, is_numbered=True))
            case "tr_close":
                yield from _row(header, cells)
                cells = []
            case "inline" if tokens[at - 1].type == "heading_open":
                yield _line(token.content, "title", int(tokens[at - 1].tag[1]))
            case "inline":
                yield from _paragraph(tokens, at, source, numbered)


def _paragraph(
    tokens: Sequence[Token], at: int, source: Sequence[str], numbered: Sequence[bool]
) -> Iterator[Line]:
    """Each line of a paragraph stands alone, since assistants do not wrap their lines."""
    first_line, depth = (tokens[at].map or [0])[0], len(numbered)
    has_next_item = at + 3 < len(tokens) and tokens[at + 3].type == "list_item_open"
    for offset, text in enumerate(tokens[at].content.split("\n")):
        is_indented = source[first_line + offset].startswith((" ", "\t"))
        if offset == 0 and tokens[at - 2].type == "list_item_open" and depth:
            line = _line(text, "item", _item_rank(depth, numbered[-1]))
            line.is_numbered |= numbered[-1]
        elif depth and (is_indented or (has_next_item and not text.rstrip("* ").endswith(":"))):
            line = _line(text, "paragraph", _item_rank(depth + 1, is_numbered=True))
        else:
            line = _loose_line(text, is_indented)
        yield line


def _loose_line(text: str, is_indented: bool) -> Line:
    """A line outside Markdown's lists, which may still be meant as a title or an item."""
    line = _line(text, "paragraph", _PARAGRAPH)
    if _ALL_BOLD.fullmatch(text.strip()):
        line.kind, line.rank = "title", _BOLD_TITLE
    elif line.text.endswith(":") and not line.is_numbered:
        line.kind, line.rank = "lead_in", _LEAD_IN
    elif line.symbols or line.is_numbered:
        line.kind, line.rank = "item", _item_rank(1 + is_indented, line.is_numbered)
    return line


def _item_rank(depth: int, is_numbered: bool) -> int:
    """Bullets after a numbered item belong to it, even where they are not indented."""
    return _ITEM + 2 * depth + (0 if is_numbered else 1)


def _line(markdown: str, kind: Kind, rank: int) -> Line:
    text = " ".join(markdown.translate(_EMPHASIS).split())
    marker = _MARKER.match(text)
    assert marker  # every part of it is optional
    symbols = (marker["symbol"] + marker["second_symbol"]).strip()
    return Line(text[marker.end() :], kind, rank, symbols, bool(marker["number"]), markdown.startswith("**"))


def _row(header: Sequence[str], cells: Sequence[str]) -> Iterator[Line]:
    """A row is an item that opens with its name. A cell in a column of warnings is a line of its own."""
    columns = sorted(zip(header, cells, strict=True), key=lambda column: not _NAME_COLUMN.match(column[0]))
    kept = [
        cell for title, cell in columns if cell.strip("#.0123456789") and not _WARNING_COLUMN.search(title)
    ]
    yield _line(" | ".join(kept), "item", _item_rank(1, is_numbered=True))
    for title, cell in columns:
        if _WARNING_COLUMN.search(title):
            yield _line(f"{title}: {cell}", "item", _item_rank(1, is_numbered=True))


def _as_markdown(answer: str) -> str:
    text = _FENCE.sub("", answer).replace("\r", "\n").strip()
    if text.startswith(("{", "[")):
        try:
            return "\n".join(_json_as_list(json.loads(text), depth=0))
        except (ValueError, RecursionError):
            return text
    if "|" in text:
        text = text.replace("<br>", " ")  # within a table's cell
    return _HTML_TAG.sub(lambda tag: _HTML_AS_MARKDOWN.get(tag[1], ""), text)


def _json_as_list(value: Any, depth: int) -> Iterator[str]:
    bullet = "  " * depth + "- "
    if isinstance(value, list):
        for element in value:
            yield from _json_as_list(element, depth)
    elif not isinstance(value, dict):
        yield bullet + " ".join(str(value).split())
    elif name := next(
        (key for key in value if _NAME_COLUMN.match(key) and isinstance(value[key], str)), None
    ):
        yield from _json_as_list(value[name], depth)
        yield from _json_as_list({key: value[key] for key in value if key != name}, depth + 1)
    else:
        for key, element in value.items():
            if isinstance(element, list | dict):
                yield f"{bullet}{key}:"
                yield from _json_as_list(element, depth + 1)
            else:
                yield from _json_as_list(f"{key}: {element}", depth)
