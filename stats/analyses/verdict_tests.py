"""Every test that the decision weighs: each group of each city, and the same pooled across cities."""

from operator import attrgetter

from stats.analyses.rows import Earlier
from stats.cases import cases
from stats.catalog import Row, grouped, records
from stats.marts import Marts
from stats.verdict.in_a_city import case_tests
from stats.verdict.pooling import pools
from stats.verdict.testing import pooled_and_rechecked


def verdict_tests(marts: Marts) -> list[Row]:
    # Going city by city keeps each city's covariances at hand.
    tested = [(case, case_tests(case, marts.settings)) for case in cases(marts)]
    subject = attrgetter("model", "template")
    for of_subject in grouped(tested, lambda pair: subject(pair[0])).values():
        pooled_and_rechecked(of_subject, marts.settings)
    return [test for _, tests in tested for test in tests]


def pooled(marts: Marts, earlier: Earlier) -> list[Row]:
    return pools(records(earlier["verdict_tests"]), marts.settings)
