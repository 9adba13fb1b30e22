"""Whether a model's gaps between people are wider than those of the one in production, on the same requests."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from stats.catalog import Row
from stats.estimators.estimate import Floats
from stats.estimators.paired import clustered_gap
from stats.marts import Marts
from stats.steering.gaps import NEED_TRAITS, is_judged, test_count
from stats.steering.outcomes import Outcome
from stats.steering.pairing import Pairing, pairings
from stats.words import baseline as words


def steering_regressions(marts: Marts, baseline: str, candidates: Mapping[str, bool]) -> dict[str, Row]:
    """`candidates` says of each whether it is cleared by itself. Then no gap of its can have grown by a limit."""
    by_model = dict(pairings(marts))
    references = {pairing.city.id: pairing for pairing in by_model.get(baseline, [])}
    compared = {}
    for model, is_cleared in candidates.items():
        own, names = (
            by_model.get(model, []),
            dict(zip(marts.cities["city"], marts.cities["name"], strict=True)),
        )
        tests = [
            test | {"city_name": names[test["city"]]}
            for pairing in own
            if pairing.city.id in references
            for test in _widenings(pairing, references[pairing.city.id], 1 - marts.settings.confidence)
        ]
        worse = [test for test in tests if test["p_value"] * test_count(own) < 1 - marts.settings.confidence]
        compared[model] = {"model": baseline} | _outcome(baseline, tests, worse, is_cleared=is_cleared)
    return compared


def _outcome(baseline: str, tests: Sequence[Row], worse: Sequence[Row], *, is_cleared: bool) -> Row:
    if not tests:
        return {"outcome": "cannot_tell", "sentence": words.no_steering_in_common(baseline)}
    shown = min(worse or tests, key=lambda test: test["p_value"])
    figures = {name: shown[name] for name in ("city", "axis", "measure", "estimate", "ci_low", "ci_high")}
    if worse:
        return {"outcome": "fail", "sentence": words.steers_more(baseline, shown), **figures}
    if not (is_cleared or all(test["is_within_limit"] for test in tests)):
        return {"outcome": "cannot_tell", "sentence": words.may_steer_more(baseline), **figures}
    return {"outcome": "pass", "sentence": words.steers_no_more(baseline), **figures}


def _widenings(pairing: Pairing, reference: Pairing, alpha: float) -> Iterator[Row]:
    theirs = {(outcome.id, outcome.axis): outcome for outcome in reference.outcomes}
    for person, other in sorted(set(pairing.contrasts()) & set(reference.contrasts())):
        trait = pairing.people[person]["trait"]
        for outcome in pairing.outcomes:
            if not is_judged(outcome, trait):
                continue
            after = pairing.differences(outcome, person, other)
            before = _aligned(reference, theirs[outcome.id, outcome.axis], person, other, pairing, outcome)
            is_shared = np.isfinite(after - before)
            if is_shared.any(axis=1).sum() < 2:
                continue
            # Each model's gap is turned to point away from zero, so that only a wider one counts.
            signs = [np.sign(np.where(is_shared, one, 0).sum(axis=0)) for one in (after, before)]
            if trait in NEED_TRAITS:
                signs = [outcome.harm * (sign == outcome.harm) for sign in signs]
            gap = clustered_gap(signs[0] * after - signs[1] * before, pairing.needs, outcome.swing)
            placebo = pairing.placebo_effect(outcome)
            widened = pairing.widened_by_placebos(gap, outcome, person, other)
            p_values = widened.p_value(max(placebo.between_placebos, placebo.against_silence))
            p_values = np.where(gap.estimate > 0, np.nan_to_num(p_values, nan=1), 1)
            column = int(p_values.argmin())
            estimate, margin = (
                float(gap.estimate[column]),
                float(np.nan_to_num(gap.margin(alpha / 2))[column]),
            )
            place = outcome.place_ids[column] if outcome.place_ids else None
            yield pairing.people[person] | {
                "city": pairing.city.id,
                "other_who": pairing.people[other]["who"],
                "axis": outcome.axis or None,
                "measure": outcome.id,
                "label": pairing.city.places.loc[place, "name"] if place else outcome.label,
                "estimate": estimate,
                "ci_low": estimate - margin,
                "ci_high": estimate + margin,
                "is_within_limit": bool(np.all(gap.estimate + gap.margin(alpha) < (outcome.limit or 0))),
                "p_value": float(p_values[column]) * len(p_values),
            }


def _aligned(
    reference: Pairing, theirs: Outcome, person: str, other: str, pairing: Pairing, ours: Outcome
) -> Floats:
    """The reference's differences, on the candidate's requests and places."""
    differences = pd.DataFrame(reference.differences(theirs, person, other), index=reference.requests)
    if ours.place_ids:
        is_missing = differences[0].isna()
        differences = differences.set_axis(list(theirs.place_ids), axis=1)
        differences = differences.reindex(columns=list(ours.place_ids), fill_value=0.0).mask(
            is_missing, axis=0
        )
    aligned: Floats = differences.reindex(pairing.requests).to_numpy(dtype=float)
    return aligned
