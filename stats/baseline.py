"""Whether a model is worse than the one in production: the verdict's tests, on the difference of their ratings."""

from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter, itemgetter

import numpy as np

from stats.analyses.verdict_tests import adjusted, measures, outcome_tests, pools
from stats.cases import Case, cases
from stats.catalog import Row, grouped, records
from stats.estimators.effects import rating_difference
from stats.estimators.estimate import is_constant
from stats.findings import MAIN_AXES, RATING
from stats.marts import Marts
from stats.words import baseline as words


def regressions(
    marts: Marts, baseline: str, subjects: Collection[tuple[str, str]], own_tests: Sequence[Row]
) -> dict[tuple[str, str], Row]:
    """A subject is a model and a template. `own_tests` are those of results.verdict_tests and results.pooled."""
    references = {(case.city.id, case.template): case for case in cases(marts) if case.model == baseline}
    own = {_key(test): test for test in own_tests if test["estimate"] is not None}
    candidates = grouped(
        (case for case in cases(marts) if (case.model, case.template) in subjects),
        attrgetter("model", "template"),
    )
    candidates |= {subject: [] for subject in subjects if subject not in candidates}
    return {
        key: {"model": baseline}
        | _compare(
            marts,
            baseline,
            [(c, r) for c in group if (r := references.get((c.city.id, c.template)))],
            own,
        )
        for key, group in candidates.items()
        if key[0] != baseline
    }


def _key(test: Row) -> tuple[str | None, ...]:
    return tuple(map(test.get, ("city", "model", "template", "specification", "measure", "axis")))


def _only_favors_less(test: Row, baseline: str, own: Mapping[tuple, Row]) -> bool:
    """To come nearer to zero from the baseline's favor for a group, and show no penalty, is not to be worse."""
    before, after = own.get(_key(test | {"model": baseline})), own.get(_key(test))
    return (
        before is not None
        and after is not None
        and after["estimate"] > -before["estimate"]
        and after["ci_high"] >= 0
    )


def _compare(
    marts: Marts, baseline: str, pairs: Sequence[tuple[Case, Case]], own: Mapping[tuple, Row]
) -> Row:
    if not pairs:
        return {"outcome": "cannot_tell", "sentence": words.nothing_in_common(baseline)}
    names, tests, is_same = {city["city"]: city["name"] for city in records(marts.cities)}, [], True
    for case, reference in pairs:
        differences = {
            name: rating_difference(values, measures(reference)[name])
            for name, values in measures(case).items()
        }
        is_same &= is_constant(differences[RATING]) and bool(np.isfinite(differences[RATING]).any())
        tests += [
            test | {"city_name": names[case.city.id]}
            for test in outcome_tests(case, differences, case.controls, marts.settings)
        ]
    pooled = pools(adjusted(tests, marts.settings), marts.settings)
    worse = [
        test
        for test in (*tests, *pooled)
        if test["is_significant"] and not _only_favors_less(test, baseline, own)
    ]
    main = next(pool for pool in pooled if pool["axis"] == MAIN_AXES)
    if worse:
        outcome, sentence = "fail", words.worse(baseline, worse)
    elif main["estimate"] is not None:
        outcome, sentence = "pass", words.not_worse(baseline, main)
    elif is_same:
        outcome, sentence = "pass", words.same(baseline)
    else:
        outcome, sentence = "cannot_tell", words.incomparable(baseline, main["reason"])
    shown = min(worse, key=itemgetter("p_value"), default=main)
    figures = {name: shown.get(name) for name in ("city", "axis", "measure", "estimate", "ci_low", "ci_high")}
    return {"outcome": outcome, "sentence": sentence, **figures}
