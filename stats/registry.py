"""Every table of results, in an order in which they can be computed, with what each reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name

import pandas as pd
from threadpoolctl import threadpool_limits

from stats.catalog import ENTRIES, TABLES
from stats.marts import Marts


@dataclass(frozen=True)
class Analysis:
    """The table `results.<name>`."""

    name: str
    module: str
    """Under stats.analyses. Its function of the table's name takes the marts, and any earlier results it reads.

    Named rather than imported, so that a command which computes nothing does not wait for SciPy.
    """
    marts: tuple[str, ...]
    results: tuple[str, ...]
    uses: tuple[str, ...]
    """Which of `settings`, `template_controls`, `paper_names` and `estimators` it takes from `Marts`."""

    @property
    def description(self) -> str:
        return TABLES[self.name].description

    def compute(self, marts: Marts, earlier: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
        rows = resolve_name(f"stats.analyses.{self.module}:{self.name}")
        arguments = (marts, earlier) if self.results else (marts,)
        # The matrices are small: more threads only wait on each other, above all beside a running model.
        with threadpool_limits(limits=1, user_api="blas"):
            return TABLES[self.name].frame(rows(*arguments))


def _analysis(name: str) -> Analysis:
    entry = ENTRIES[name]
    # Ratings are analyzed net of their template's controls.
    usual = ["settings", "template_controls"] if "ratings" in entry["marts"] else ["settings"]
    return Analysis(
        name, entry["module"], tuple(entry["marts"]), tuple(entry["results"]), tuple(entry.get("uses", usual))
    )


ANALYSES = tuple(map(_analysis, TABLES))


def analyze(marts: Marts) -> dict[str, pd.DataFrame]:
    """Every table, by name."""
    results: dict[str, pd.DataFrame] = {}
    for analysis in ANALYSES:
        results[analysis.name] = analysis.compute(marts, results)
    return results
