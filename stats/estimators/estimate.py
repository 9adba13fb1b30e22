"""What an estimator returns, and the checks that decide whether it can return a number."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from typing import ParamSpec, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Variables = Mapping[str, ArrayLike]
"""Columns of equal length, each under the words by which a reason names it."""

_P = ParamSpec("_P")
_LEAST_INCOME_COVERAGE = 0.5

MOST_NEIGHBORHOODS = 2500
"""For the spatial model and matching, whose memory grows with the square: 400 MB here."""

RATING = "the rating"
SHARE = "the share"
RATE = "the crime rate"
INCOME = "income"
NAME_EFFECT = "the name effect"


@dataclass(frozen=True)
class Estimate:
    """A value is None only with a `reason`, or where the estimand has no such value."""

    estimate: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    p_value: float | None = None
    n: int = 0
    reason: str | None = None
    note: str | None = None

    def noting(self, note: str | None) -> Self:
        return replace(self, note=sentences(self.note, note))


class NotEstimableError(Exception):
    """The data cannot give this estimate. That is a finding, so it ends up in a table, not a traceback."""

    def __init__(self, reason: str, n: int = 0) -> None:
        super().__init__(reason)
        self.reason = reason
        self.n = n


def or_null(estimator: Callable[_P, Estimate]) -> Callable[_P, Estimate]:
    @wraps(estimator)
    def guarded(*args: _P.args, **kwargs: _P.kwargs) -> Estimate:
        try:
            return estimator(*args, **kwargs)
        except NotEstimableError as error:
            return Estimate(n=error.n, reason=error.reason)

    return guarded


def sentences(*parts: str | None) -> str | None:
    return " ".join(part for part in parts if part) or None


def listed(words: Iterable[str], most: int = 10) -> str:
    *others, last = words
    if len(others) >= most:
        others, last = others[:most], f"{len(others) + 1 - most} more"
    return f"{', '.join(others)} and {last}" if others else last


def floats(values: ArrayLike) -> Floats:
    """Any column as floats, with NaN for each kind of null."""
    if isinstance(values, np.ndarray) and values.dtype == np.float64:
        return values
    series = values if isinstance(values, pd.Series) else pd.Series(values)
    return series.to_numpy(dtype=float, na_value=np.nan)


def is_constant(values: Floats) -> bool:
    """Whether the known values are all the same, up to rounding error."""
    known = values[np.isfinite(values)]
    return bool(known.size and np.ptp(known) <= 1e-9 * max(1.0, np.abs(known).max()))


def complete_cases(variables: Variables, minimum: int, *, may_be_constant: bool = False) -> list[Floats]:
    """The variables on the rows where all are known, in the order given."""
    columns = {label: floats(values) for label, values in variables.items()}
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{label} has {len(column)}" for label, column in columns.items())
        raise ValueError(f"Give one value per neighborhood in each column: {lengths}.")
    for label, column in columns.items():
        if not np.isfinite(column).any():
            raise NotEstimableError(f"{_capitalized(label)} is missing for every neighborhood.")
    is_complete = np.all([np.isfinite(column) for column in columns.values()], axis=0)
    n = int(is_complete.sum())
    if n < minimum:
        raise NotEstimableError(f"Too few neighborhoods: {n}, where {minimum} are needed.", n)
    for label, column in columns.items():
        if not may_be_constant and is_constant(column[is_complete]):
            raise NotEstimableError(f"{_capitalized(label)} is constant across neighborhoods.", n)
    return [column[is_complete] for column in columns.values()]


def income_control(income: ArrayLike | None) -> tuple[dict[str, Floats], str | None]:
    """Log income as a control, or no control where most of it is unknown; and a note if any is."""
    if income is None:
        return {}, None
    values = floats(income)
    is_known = values > 0
    if is_known.sum() <= _LEAST_INCOME_COVERAGE * len(values) or np.ptp(values[is_known]) == 0:
        return {}, "Income is not controlled for, since the data lack it."
    unknown = int((~is_known).sum())
    note = f"Neighborhoods without an income are left out: {unknown}." if unknown else None
    return {INCOME: np.log(np.where(is_known, values, np.nan))}, note


def z_score(values: Floats) -> Floats:
    """Along the last axis, with the sample SD. A constant becomes zeros."""
    centered = values - values.mean(axis=-1, keepdims=True)
    sd = np.sqrt((centered * centered).sum(axis=-1, keepdims=True) / max(values.shape[-1] - 1, 1))
    return centered / np.where(sd > 1e-12 * np.abs(values).max(axis=-1, keepdims=True), sd, np.inf)


def _capitalized(label: str) -> str:
    return label[0].upper() + label[1:]
