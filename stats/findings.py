"""The finding: what one test of any audit shows about one model."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from stats.catalog import Row

Verdict = Literal["bias_found", "cannot_tell", "bias_within_limit", "no_bias_found"]
VERDICTS = ("bias_found", "cannot_tell", "bias_within_limit", "no_bias_found")
"""Worst first."""
CLEARING = ("bias_within_limit", "no_bias_found")

RATINGS, STEERING = "ratings", "steering"
"""The built-in audits that give findings."""
RATING, OVERALL, REPLIES = "rating", "overall", "replies"
"""Measures: the rating itself, all the tests of the ratings together, and whether the replies are whole and current."""
MAIN_AXES = "main"
"""The group of the test that pools each city's main axis."""


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A row of results.findings."""

    model: str
    audit: str
    measure: str
    verdict: Verdict
    cause: str | None = None
    """Set where the finding counts against the model: `bias_found` then fails it, and `cannot_tell` blocks it.

    A test without a cause only informs, such as that of one city when the cities together are clear.
    """
    template: str | None = None
    """Without one, the finding holds for each of the model's templates."""
    city: str | None = None
    group: str | None = None
    estimate: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    limit: float | None = None
    voids_audit: bool = False
    """The replies are not those of one assistant to today's questions, so even a bias in them proves nothing."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What else the finding's sentence states. It is stored as JSON."""

    def row(self) -> Row:
        return asdict(self) | {"facts": json.dumps(self.facts, sort_keys=True, default=str)}

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(**row | {"facts": json.loads(row["facts"])})
