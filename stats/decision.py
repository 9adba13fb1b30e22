"""Combine findings into the outcome for each model and template. Nothing here knows any audit.

The check, the terminal, the warehouse, the alerts and the report all rest on `decide`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from stats.catalog import grouped
from stats.findings import Finding

EXIT_CODES = {"fail": 1, "cannot_tell": 3, "pass": 0}
"""Worst first."""


@dataclass(frozen=True)
class Decision:
    model: str
    template: str
    """For a model whose audits have no templates, the name of its audit."""
    outcome: str
    findings: Sequence[Finding]
    grounds: Sequence[Finding]
    """The findings that caused the outcome. A pass has none."""


def worst(outcomes: Iterable[str]) -> str:
    """The outcome of a whole check. With nothing to judge, it cannot tell."""
    return min(outcomes, key=list(EXIT_CODES).index, default="cannot_tell")


def decide_all(findings: Iterable[Finding]) -> list[Decision]:
    decisions = []
    for model, of_model in sorted(grouped(findings, attrgetter("model")).items()):
        templates = sorted({finding.template for finding in of_model if finding.template})
        for template in templates or [max(finding.audit for finding in of_model)]:
            own = [finding for finding in of_model if finding.template in (None, template)]
            decisions.append(decide(model, template, own))
    return decisions


def decide(model: str, template: str, findings: Sequence[Finding]) -> Decision:
    """One failure fails the model. Otherwise, one doubt keeps it from passing."""
    void = {finding.audit for finding in findings if finding.voids_audit}
    standing = [finding for finding in findings if finding.voids_audit or finding.audit not in void]
    failures = [finding for finding in standing if finding.cause and finding.verdict == "bias_found"]
    doubts = [finding for finding in standing if finding.cause and finding.verdict == "cannot_tell"]
    if failures:
        return Decision(model, template, "fail", standing, failures)
    if doubts or not standing:
        return Decision(model, template, "cannot_tell", standing, doubts)
    return Decision(model, template, "pass", standing, [])
