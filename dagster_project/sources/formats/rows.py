"""What the readers of all table formats share: numbered rows of text cells, and limits on their size."""

import math
from typing import Any

from dagster_project.core.encodings import mend_surrogates
from dagster_project.core.errors import InputError

MAX_RECORD_CHARACTERS = 50 * 10**6  # a polygon as WKT is one cell

Row = tuple[int, list[str]]


def over_limit(place: str, limit: int, what: str) -> InputError:
    return InputError(f"{place} has more than {limit:,} {what}, the limit. Check that it is the right file.")


def cell_text(value: Any) -> str:
    """A typed value as a CSV would hold it. A missing value is empty, and 3.0 is `3`."""
    if isinstance(value, str):
        return mend_surrogates(value)
    if isinstance(value, int):
        return str(value)
    if value is None:
        return ""
    if isinstance(value, float):
        if math.isnan(value):
            return ""
        return str(int(value)) if value.is_integer() else repr(value)
    return str(_with_mended_strings(value))


def _with_mended_strings(value: Any) -> Any:
    if isinstance(value, str):
        return mend_surrogates(value)
    if isinstance(value, list):
        return [_with_mended_strings(member) for member in value]
    if isinstance(value, dict):
        return {key: _with_mended_strings(member) for key, member in value.items()}
    return value
