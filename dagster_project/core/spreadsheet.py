"""Keep users' text from running as a formula in a spreadsheet."""

import re
from typing import Any

import pandas as pd

# Spreadsheets skip leading white space, and those for East Asia also take the full-width signs.
_FORMULA = re.compile("[\t\r\n]|[\\s\ufeff]*[-=+@\uff0d\uff1d\uff0b\uff20]")


def csv_safe(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy with an apostrophe before any text that a spreadsheet would run as a formula. Numbers stay as they are."""
    safe = frame.rename(columns=_defused)
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype.kind in "OU":
            values = column.astype(object)
            defused = pd.Series([_defused(value) for value in values], index=frame.index, dtype=object)
            if any(new is not old for new, old in zip(defused, values, strict=True)):
                safe.isetitem(position, defused)
    return safe


def _defused(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
