"""All estimates in one table, with p-values adjusted for how many were made."""

from collections.abc import Iterable, Iterator
from operator import itemgetter

import numpy as np
import scipy

from stats.analyses.rows import Earlier
from stats.catalog import ENTRIES, TABLES, Row, grouped, read_bundled_yaml, records
from stats.estimators.estimate import Floats
from stats.marts import Marts
from stats.settings import AnalysisSettings


def estimates(marts: Marts, earlier: Earlier) -> list[Row]:
    columns = [name for name in TABLES["estimates"].columns if name != "p_adjusted"]
    return with_adjusted_p(
        (row for name in ENTRIES["estimates"]["results"] for row in records(earlier[name][columns])),
        marts.settings,
    )


def with_adjusted_p(rows: Iterable[Row], settings: AnalysisSettings) -> list[Row]:
    """A family is one question put to many models, cities and axes."""
    rows, adjust = (
        list(rows),
        _holm if settings.p_adjustment == "holm" else scipy.stats.false_discovery_control,
    )
    tested = (row for row in rows if row["p_value"] is not None)
    for family in grouped(tested, itemgetter("template", "estimand", "specification")).values():
        adjusted = adjust(np.array([row["p_value"] for row in family]))
        for row, p_value in zip(family, adjusted, strict=True):
            row["p_adjusted"] = p_value
    return rows


def _holm(p_values: Floats) -> Floats:
    # statsmodels' version runs the garbage collector on every call, which took half a minute for one audit.
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def glossary(_marts: Marts) -> Iterator[Row]:
    for kind, entries in read_bundled_yaml("stats", "glossary.yaml").items():
        yield from ({"kind": kind, "name": name, "description": text} for name, text in entries.items())
