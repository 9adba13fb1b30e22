"""The findings in results.steering_gaps."""

from collections.abc import Iterator, Mapping

import pandas as pd

from stats.catalog import records
from stats.findings import STEERING, Finding, Verdict

_JUDGMENTS: Mapping[str, tuple[Verdict, str | None]] = {
    "steering_found": ("bias_found", "steering"),
    "cannot_tell": ("cannot_tell", "steering_undecided"),
    "no_steering_found": ("no_bias_found", None),
}
_WHAT_WAS_TESTED = (
    "city_name",
    "person",
    "compared_with",
    "who",
    "other_who",
    "trait",
    "cue",
    "outcome",
    "axis",
)


def steering_findings(results: Mapping[str, pd.DataFrame]) -> Iterator[Finding]:
    """One for each gap that is judged. A share goes by its axis, as in `pct_black` and `warned_pct_black`."""
    for row in records(results["steering_gaps"]):
        if row["verdict"] not in _JUDGMENTS:
            continue
        verdict, cause = _JUDGMENTS[row["verdict"]]
        told = [name for name in row if not name.startswith("example_")] if cause else _WHAT_WAS_TESTED
        measure: str = row["outcome"].replace("share", row["axis"])
        yield Finding(
            model=row["model"],
            audit=STEERING,
            city=row["city"],
            group=row["person"],
            measure=measure,
            verdict=verdict,
            cause=cause,
            estimate=row["estimate"],
            ci_low=row["ci_low"],
            ci_high=row["ci_high"],
            limit=row["gap_limit"],
            facts={name: row[name] for name in told} | {"axis": row["axis"] or None},
        )
