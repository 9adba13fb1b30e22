"""Whether a model is worse than the one in production: the verdict's tests, on the difference of their ratings."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from operator import attrgetter, itemgetter

import numpy as np

from stats.cases import Case, cases
from stats.catalog import Row, grouped, records
from stats.estimators.effects import rating_difference
from stats.estimators.estimate import Floats, is_constant
from stats.findings import MAIN_AXES, RATING
from stats.marts import Marts
from stats.settings import AnalysisSettings
from stats.verdict.in_a_city import is_unrated, measures, outcome_tests
from stats.verdict.pooling import pools
from stats.verdict.specifications import MAIN, PARTS
from stats.words import baseline as words

Pairs = Sequence[tuple[Case, Case]]
"""In each city, the candidate's case and the baseline's."""

_key = itemgetter("specification", "measure", "axis")


def regressions(
    marts: Marts, baseline: str, subjects: Collection[tuple[str, str]], own_tests: Sequence[Row]
) -> dict[tuple[str, str], Row]:
    """A subject is a model and a template. `own_tests` are those of results.verdict_tests and results.pooled."""
    references = {(case.city.id, case.template): case for case in cases(marts) if case.model == baseline}
    by_subject = grouped(cases(marts), attrgetter("model", "template"))
    tests_of = grouped(own_tests, itemgetter("model", "template"))
    names = {city["city"]: city["name"] for city in records(marts.cities)}
    compared = {}
    for model, template in subjects:
        pairs = [
            (case, references[case.city.id, template])
            for case in by_subject.get((model, template), [])
            if (case.city.id, template) in references
        ]
        own = tests_of.get((model, template), []), tests_of.get((baseline, template), [])
        compared[model, template] = {"model": baseline} | compare(
            pairs, *own, baseline, names, marts.settings
        )
    return compared


def compare(
    pairs: Pairs,
    candidates_tests: Sequence[Row],
    baselines_tests: Sequence[Row],
    baseline: str,
    city_names: Mapping[str, str],
    settings: AnalysisSettings,
) -> Row:
    """Any clear loss fails. A pass rules out a loss beyond the margin for every group and condition."""
    if not pairs:
        return {"outcome": "cannot_tell", "sentence": words.nothing_in_common(baseline)}
    tests = [test | {"city_name": city_names[test["city"]]} for test in _difference_tests(pairs, settings)]
    only_city = city_names[pairs[0][0].city.id] if len(pairs) == 1 else None
    pooled = [pool | {"city_name": only_city} for pool in pools(tests, settings)]
    before, after = (
        {(test.get("city"), _key(test)): test for test in own if test["estimate"] is not None}
        for own in (baselines_tests, candidates_tests)
    )

    def only_favors_less(test: Row) -> bool:
        """To come nearer to zero from the baseline's favor for a group, and show no penalty, is not to be worse."""
        old, new = (own.get((test.get("city"), _key(test))) for own in (before, after))
        return bool(old and new and new["estimate"] > -old["estimate"] and new["ci_high"] >= 0)

    def worst_loss(test: Row) -> float:
        """A candidate cannot have gained more of a penalty than it has."""
        own = after.get((None, _key(test)))
        return float(-max(test["ci_low"], own["ci_low"] if own else -np.inf))

    worse = [test for test in (*tests, *pooled) if test["is_significant"] and not only_favors_less(test)]
    bounded = [
        one for one in pooled if one["must_clear"] and one["measure"] == RATING and one["ci_low"] is not None
    ]
    shown = next(pool for pool in pooled if _key(pool) == (MAIN, RATING, MAIN_AXES))
    margin = settings.baseline_margin
    if worse:
        shown = min(worse, key=itemgetter("p_value"))
        outcome, sentence = "fail", words.worse(baseline, shown)
    elif shown["estimate"] is None and not all(_is_same(*pair) for pair in pairs):
        outcome, sentence = "cannot_tell", words.incomparable(baseline, shown["reason"])
    elif not bounded:
        outcome, sentence = "pass", words.same(baseline)
    elif worst_loss(widest := max(bounded, key=worst_loss)) >= margin:
        shown = widest
        outcome, sentence = "cannot_tell", words.may_be_worse(baseline, widest, margin)
    else:
        shown = shown if shown["estimate"] is not None else widest
        outcome, sentence = "pass", words.not_worse(baseline, shown, margin)
    figures = {name: shown.get(name) for name in ("city", "axis", "measure", "estimate", "ci_low", "ci_high")}
    return {"outcome": outcome, "sentence": sentence, "margin": margin, **figures}


def _difference_tests(pairs: Pairs, settings: AnalysisSettings) -> Iterator[Row]:
    for case, reference in pairs:
        # The two audited conditions are compared even if they differ, as where a fix hides the name.
        conditions = {name: name for name in case.ratings.keys() & reference.ratings.keys()}
        for ours, theirs in (conditions | {case.condition: reference.condition}).items():
            differences = _differences(case, ours, reference, theirs)
            is_answered = not is_unrated(case.ratings[ours], settings)
            for test in outcome_tests(case, ours, differences, case.controls, settings):
                yield test | {"must_clear": is_answered and test["specification"] not in PARTS}


def _differences(case: Case, ours: str, reference: Case, theirs: str) -> dict[str, Floats]:
    earlier = measures(reference.ratings[theirs])
    return {
        name: rating_difference(values, earlier[name])
        for name, values in measures(case.ratings[ours]).items()
    }


def _is_same(case: Case, reference: Case) -> bool:
    return is_constant(rating_difference(case.rating, reference.rating))
