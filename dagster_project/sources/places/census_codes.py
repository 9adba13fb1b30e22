"""Read the Census Bureau's codes for a figure that is missing, or that lies beyond the range it publishes."""

import re
from collections.abc import Iterable

import pandas as pd

from dagster_project.sources.formats import numbers
from dagster_project.sources.formats.tables import bad_value

# What data.census.gov and QuickFacts show in place of a figure. A lone dash is missing in any table.
_ANNOTATIONS = {
    *("N", "(N)", "X", "(X)", "D", "(D)", "S", "(S)", "F", "FN", "(NA)"),
    *("*", "**", "***", "*****", "median-", "median+"),
}
# What the API and the summary files hold in place of a figure.
_SENTINELS = (-222222222, -333333333, -555555555, -666666666, -888888888, -999999999)
# A spreadsheet saves a number as a narrow column shows it, such as -6.67E+08.
_SENTINEL_VALUES = {float(f"{code:.{decimals}e}") for code in _SENTINELS for decimals in range(1, 9)}
_ROUNDS_TO_ZERO = ("Z", "(Z)")
# A median in the lowest or the highest interval, such as `100-` or `3,500+`.
_OPEN_ENDED = re.compile(r"\$?(?P<bound>\d[\d.,]*) ?(?P<side>[-+])")
_US_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")


def read_census_codes(
    table: pd.DataFrame, roles: Iterable[str], label: str
) -> tuple[pd.DataFrame, list[str]]:
    """A table of `read_table` with plain figures for the codes in `roles`, and a note on each such column."""
    plain = table.copy()
    notes = []
    for role in roles:
        meanings = {text: _meaning(text) for text in table[role].unique()}
        codes = {text: meaning for text, meaning in meanings.items() if meaning is not None}
        if not codes:
            continue
        _check_one_lower_bound(table, role, codes)
        plain[role] = table[role].replace(codes)
        counts = table[role].value_counts()
        readings = [
            f"`{text}` as {meaning or 'missing'} ({counts[text]:,} of {len(table):,} rows)"
            for text, meaning in codes.items()
        ]
        notes.append(
            f"{label}: column `{table.attrs['headers'][role]}` holds the Census Bureau's codes. "
            f"They were read as follows: {', '.join(readings)}."
        )
    return plain, notes


def _meaning(text: str) -> str | None:
    """The figure that a code stands for, or "" for a missing one. None if `text` is not a code."""
    if text in _ANNOTATIONS:
        return ""
    if text in _ROUNDS_TO_ZERO:
        return "0"
    tidied = numbers.tidy(text)
    if tidied.startswith("-") and any(numbers.to_number(tidied, mark) in _SENTINEL_VALUES for mark in ".,"):
        return ""
    open_ended = _OPEN_ENDED.fullmatch(text)
    if open_ended is None:
        return None
    bound = open_ended["bound"]
    # The Bureau's commas mark thousands, even if the rest of the table has decimal commas.
    return bound.replace(",", "") if _US_THOUSANDS.fullmatch(bound) else bound


def _check_one_lower_bound(table: pd.DataFrame, role: str, codes: dict[str, str]) -> None:
    """The Bureau has one lower bound for a column. Several may be an accountant's negative numbers."""
    lower_bounds = {bound: text for text, bound in codes.items() if bound and text.endswith("-")}
    if len(lower_bounds) > 1:
        raise bad_value(
            table,
            role,
            next(iter(lower_bounds.values())),
            'is ambiguous: it may be negative, or the Census Bureau\'s way to write "or less"',
            "Put each minus sign in front of its number, or remove it",
        )
