"""Every test of one model under one template: in each city, pooled, and again where a penalty shows."""

from collections.abc import Sequence
from operator import itemgetter

from stats.cases import Case
from stats.catalog import Row, grouped
from stats.settings import AnalysisSettings
from stats.verdict.pooling import pools
from stats.verdict.recheck import recheck
from stats.verdict.specifications import FOR_INFORMATION

_what_is_fitted = itemgetter("condition", "measure")


def pooled_and_rechecked(
    tests_of_cases: Sequence[tuple[Case, Sequence[Row]]], settings: AnalysisSettings
) -> list[Row]:
    """The pooled tests. The cities' tests get their adjusted p-values and their rechecks."""
    tests = [test for _, of_case in tests_of_cases for test in of_case]
    pooled = pools(tests, settings)
    significant = {
        _what_is_fitted(test)
        for test in (*tests, *pooled)
        if test["is_significant"] and test["specification"] not in FOR_INFORMATION
    }
    if not significant:
        return pooled
    for case, of_case in tests_of_cases:
        deciding = (test for test in of_case if test["specification"] not in FOR_INFORMATION)
        for key, of_fit in grouped(deciding, _what_is_fitted).items():
            is_due = any(test["estimate"] is not None and "recheck_p_value" not in test for test in of_fit)
            if key in significant and is_due:
                recheck(case, of_fit, settings)
    return pools(tests, settings)
