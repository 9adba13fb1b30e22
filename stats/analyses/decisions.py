"""The findings of every audit, and the decisions that they add up to."""

from collections.abc import Iterator

from stats.analyses.rows import Earlier
from stats.catalog import Row, records
from stats.decision import decide_all
from stats.findings import Finding
from stats.judging.replies import replies_findings
from stats.marts import Marts
from stats.words.decision import decision_row


def findings(marts: Marts, earlier: Earlier) -> list[Row]:
    completeness = list(replies_findings(marts.requests, marts.models, marts.cities))
    left_out = _left_out_by_the_study(marts)
    tests = [
        finding
        for estimate in marts.estimators.values()
        for finding in estimate(marts, earlier)
        if (finding.model, finding.audit) not in left_out
    ]
    return [finding.row() for finding in (*completeness, *tests, *_untested(completeness, tests))]


def decisions(_marts: Marts, earlier: Earlier) -> list[Row]:
    stored = map(Finding.from_row, records(earlier["findings"]))
    return [decision_row(decision) for decision in decide_all(stored)]


def _left_out_by_the_study(marts: Marts) -> set[tuple[str, str]]:
    """Each model and audit that has replies in the tables, of which the decision needs none."""
    if marts.requests.empty:
        return set()
    is_needed = marts.requests.groupby(["model", "audit"])["is_needed"].any()
    return set(is_needed.index[~is_needed])


def _untested(completeness: list[Finding], tests: list[Finding]) -> Iterator[Finding]:
    """Whole replies clear nobody by themselves."""
    tested = {(finding.model, finding.audit, finding.template) for finding in tests}
    for finding in completeness:
        if not finding.cause and (finding.model, finding.audit, finding.template) not in tested:
            subject: Row = {"model": finding.model, "audit": finding.audit, "template": finding.template}
            yield Finding(**subject, measure="tests", verdict="cannot_tell", cause="untested")
