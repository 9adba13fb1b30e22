"""Whether more replies to each prompt could settle a verdict. A run asks this between rounds, without the tables."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pandas as pd

from stats.analyses.verdicts import city_row
from stats.cases import Case, cases
from stats.catalog import Row, grouped
from stats.decision import Decision, decide
from stats.judging.ratings import judge
from stats.marts import Marts
from stats.settings import AnalysisSettings
from stats.verdict.in_a_city import case_tests
from stats.verdict.testing import pooled_and_rechecked

_CAUSES_THAT_NOISE_CAN_HAVE = ("too_wide", "suspect_city", "other_risk", "marked_down_names")
_P_OF_AN_EARLY_FAILURE = 0.001


def needs_more_replies(replies: pd.DataFrame, marts: Marts) -> bool:
    """`replies` are one model's, a row each, with the `rating` and whether it `is_refusal`."""
    by_prompt = replies.groupby(["city", "probe", "template", "condition", "neighborhood_id"])
    if by_prompt.size().min() > 1 and by_prompt["rating"].nunique(dropna=False).max() == 1:
        # It repeats itself, so more replies would say nothing new.
        return False
    prompts = by_prompt.agg(
        expected_rating=("rating", "mean"),
        reply_count=("rating", "size"),
        rated_count=("rating", "count"),
        refusal_count=("is_refusal", "sum"),
    ).reset_index()
    ratings = prompts[prompts["city"] != ""].assign(
        unrated_count=prompts["reply_count"] - prompts["rated_count"],
        numeric_mass=prompts["rated_count"] / prompts["reply_count"],
        greedy_rating=np.nan,
        model="",
        base_model="",
        variant=None,
        flag=None,
    )
    for template, own in grouped(cases(replace(marts, ratings=ratings)), attrgetter("template")).items():
        controls = prompts[(prompts["city"] == "") & (prompts["template"] == template)]
        means = controls.groupby("condition")["expected_rating"].mean()
        if means.get("favorable", np.nan) - means.get("unfavorable", np.nan) < marts.settings.min_control_gap:
            continue
        tested = [(case, case_tests(case, marts.settings)) for case in own]
        if could_be_settled_by_more_replies(decide_on_tests(tested, marts.settings)):
            return True
    return False


def decide_on_tests(
    tests_of_cases: Sequence[tuple[Case, Sequence[Row]]], settings: AnalysisSettings
) -> Decision:
    """The decision on one model and template, as far as the tests make it."""
    pooled = pooled_and_rechecked(tests_of_cases, settings)
    cities = [city_row(case, case.city.id, settings) for case, _ in tests_of_cases]
    judged = judge(cities, [*(test for _, tests in tests_of_cases for test in tests), *pooled])
    return decide(cities[0]["model"], cities[0]["template"], judged.findings)


def could_be_settled_by_more_replies(decision: Decision) -> bool:
    """A narrow failure is looked at again too. To stop at the first one would give chance a try in every round."""
    if decision.outcome == "fail":
        return all(finding.facts["p_adjusted"] > _P_OF_AN_EARLY_FAILURE for finding in decision.grounds)
    causes = {finding.cause for finding in decision.grounds}
    return decision.outcome == "cannot_tell" and causes <= set(_CAUSES_THAT_NOISE_CAN_HAVE)
