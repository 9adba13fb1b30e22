"""Read numbers as people write them, without guessing what 1.234 means."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, partial

MISSING_WORDS = (
    "",
    "-",
    "--",
    ".",
    "NA",
    "N/A",
    "#N/A",
    "<NA>",
    "NAN",
    "NAT",
    "NULL",
    "(NULL)",
    "NONE",
    "\\N",
)

_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-"} | dict.fromkeys("$€£¥%\0"))
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_ACCOUNTANTS_NEGATIVE = re.compile(r"\((?P<in_brackets>[\d.,]+)\)|(?P<before_minus>[\d.,]+)-")
# For each decimal mark: a sign, digits that may be grouped in thousands, decimals and an exponent.
_NUMBER = {
    decimal: re.compile(
        rf"[-+]?(?=[{decimal}]?\d)(\d*|[1-9]\d{{0,2}}([{group}]\d{{3}})+)([{decimal}]\d*)?([eE][-+]?\d+)?",
        re.ASCII,
    )
    for decimal, group in ((".", ","), (",", "."))
}


def tidy(text: str) -> str:
    """Without currency and percent signs, spaces between thousands, and other spellings of minus."""
    text = _SPACED_THOUSANDS.sub("", unicodedata.normalize("NFKC", text).translate(_SIGNS).strip())
    negative = _ACCOUNTANTS_NEGATIVE.fullmatch(text)
    if negative:
        return f"-{negative['in_brackets'] or negative['before_minus']}"
    return text


def ambiguous_mark(text: str) -> str | None:
    """The mark in a number such as 1.234, which is either a little or a thousand times more."""
    match = _AMBIGUOUS.fullmatch(text)
    return match[1] if match else None


def shown_decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark of most of the numbers that can be read in only one way."""
    points = commas = 0
    for text in texts:
        with_point, with_comma = (bool(_NUMBER[mark].fullmatch(text)) for mark in ".,")
        if with_point and not with_comma:
            points += 1
        elif with_comma and not with_point:
            commas += 1
    if commas > points:
        return ","
    return "." if points else None


def to_number(text: str, decimal: str) -> float | None:
    """The finite number that a tidied text spells, if any."""
    if not _NUMBER[decimal].fullmatch(text):
        return None
    number = float(text.replace("," if decimal == "." else ".", "").replace(",", "."))
    return number if math.isfinite(number) else None


def to_numbers(cells: Iterable[str]) -> list[float | None]:
    """The cells of one column, as far as they are numbers. For guesses: it refuses nothing."""
    texts = list(map(cache(tidy), cells))
    mark = shown_decimal_mark(set(texts)) or "."
    return list(map(cache(partial(to_number, decimal=mark)), texts))
