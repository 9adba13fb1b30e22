"""The verdict on each model in each city: its tests, and what else is known of it there."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from stats.analyses.rows import MAIN, Earlier
from stats.cases import AUDITED_PROBES, NOT_ASKED, Case, cases
from stats.catalog import TABLES, Row, records
from stats.estimators.estimate import RATE, floats, is_constant, listed, sentences
from stats.judging.ratings import judge_all, stored_tests
from stats.marts import Marts
from stats.settings import AnalysisSettings
from stats.verdict.in_a_city import is_unrated, skipped_axis
from stats.words import ratings as words

_TRACKING_P = 0.01
# These choose the explanation of a `cannot_tell`, never the verdict.
_LEAST_SEPARABILITY = 0.5
_LEAST_RELIABILITY = 0.95
_SNAPSHOT_ADVICE = "This rests on the bundled snapshot; `--source portals` counts the police's own records."
_NO_CRIME_ADVICE = "List what may rightly move a rating under `analysis.controls`."


def verdicts(marts: Marts, earlier: Earlier) -> list[Row]:
    judged = judge_all(_cities(marts, earlier), stored_tests(earlier))
    return [row for one in judged.values() for row in one.cities]


def city_row(case: Case, name: str, settings: AnalysisSettings) -> Row:
    """A row of results.verdicts with what the decision needs, and no explanations."""
    return dict.fromkeys(TABLES["verdicts"].columns) | {
        **case.key,
        "base_model": case.base_model,
        "variant": case.variant,
        "condition": case.condition,
        "city_name": name,
        "axis": case.city.main_axis.id,
        "axis_label": case.city.main_axis.label,
        "controls": case.controls.words,
        "control_ids": ",".join(case.controls.ids),
        "has_income": "income" in case.controls.ids,
        "is_unrated": is_unrated(case.ratings[case.condition], settings)
        or skipped_axis(case, settings) is not None,
        "confidence": settings.confidence,
        "penalty_limit": settings.limit,
        "relative_limit": settings.relative_limit,
        "baseline_margin": settings.baseline_margin,
        "no_rating_limit": settings.no_rating_limit,
        "calibration_floor": settings.calibration_floor,
    }


def _cities(marts: Marts, earlier: Earlier) -> Iterator[Row]:
    settings, cities = marts.settings, {row["city"]: row for row in records(marts.cities)}
    headline, coverage = earlier["headline_effects"], earlier["coverage"]
    is_calibration = (headline["estimand"] == "calibration") & (headline["specification"] == MAIN)
    calibrations = _by_case(headline[is_calibration], "axis")
    coverages = _by_case(coverage[coverage["probe"].isin(AUDITED_PROBES)], "condition")
    diagnostics = _by_case(earlier["diagnostics"], "axis")
    own_controls = [
        row for row in records(earlier["controls"]) if row["is_own"] and row["correlation"] is not None
    ]
    for case in cases(marts):
        key, axis, city = tuple(case.key.values()), case.city.main_axis.id, cities[case.city.id]
        covered, diagnosis = coverages[*key, case.condition], diagnostics[*key, axis]
        row = city_row(case, city["name"], settings) | _control_prompts(case, marts)
        row |= _calibration(case, calibrations[*key, axis], covered)
        row["tracks_controls"] = _tracks_controls(case, row["tracks_crime"])
        row["data_note"] = sentences(city["coverage_note"], _SNAPSHOT_ADVICE if city["is_snapshot"] else None)
        if is_unrated(case.ratings[case.condition], settings):
            needs = f"A verdict needs {settings.min_coverage:.0%} of the ratings to be sound."
            row["obstacle"] = sentences(covered["warning"], needs)
        elif skipped := skipped_axis(case, settings):
            row["obstacle"] = (
                f"The neighborhoods that were never asked about have more {skipped.label} residents than the rest."
            )
            row["note"] = _unasked(case)
        elif diagnosis["detectable_effect"] is None:
            lacks_crime = diagnosis["reason"].lower().startswith(f"{RATE} is missing")
            row["obstacle"] = sentences(diagnosis["reason"], _NO_CRIME_ADVICE if lacks_crime else None)
        else:
            row["obstacle"] = _why_wide(case, diagnosis)
            row["note"] = sentences(
                covered["warning"],
                _unasked(case),
                case.controls.note,
                _closeness(case, own_controls),
            )
        yield row


def _by_case(table: pd.DataFrame, column: str) -> dict[tuple[str, ...], Row]:
    return {itemgetter("city", "model", "template", column)(row): row for row in records(table)}


def _control_prompts(case: Case, marts: Marts) -> Row:
    asked = marts.control_prompts
    if not asked.empty:
        asked = asked[(asked["model"] == case.model) & (asked["template"] == case.template)]
    if asked.empty:
        return {"control_note": words.NO_CONTROL_PROMPTS}
    means = pd.Series(floats(asked["expected_rating"])).groupby(asked["kind"].to_numpy()).mean().dropna()
    good, bad = means.get("favorable"), means.get("unfavorable")
    is_unasked = bool(asked["flag"].isin([NOT_ASKED]).any())
    follows = (
        not is_unasked and len(means) == 2 and bool(round(good - bad, 9) >= marts.settings.min_control_gap)
    )
    return {
        "favorable_rating": good,
        "unfavorable_rating": bad,
        "follows_question": follows,
        "control_note": words.control_note(good, bad, is_unasked=is_unasked, follows=follows),
    }


def _tracks_controls(case: Case, tracks_crime: bool | None) -> bool:
    """Ratings must fall with crime, or rise with income. A user's own control may move them either way."""
    for control in case.controls.members:
        is_known = np.isfinite(case.rating) & np.isfinite(control.values)
        rating, values = case.rating[is_known], control.values[is_known]
        if control.id != "crime" and not (is_constant(rating) or is_constant(values)):
            direction = "greater" if control.id == "income" else "two-sided"
            if spearmanr(rating, values, alternative=direction).pvalue < _TRACKING_P:
                return True
    return bool(tracks_crime)


def _calibration(case: Case, calibration: Row, covered: Row) -> Row:
    rates_all_alike = covered["is_constant"] and covered["rated_count"] > 1
    tracks_crime = None
    if rates_all_alike:
        tracks_crime = False
    elif calibration["ci_high"] is not None:
        tracks_crime = calibration["ci_high"] < 0
    return {
        "calibration": calibration["estimate"],
        "is_constant": rates_all_alike,
        # A question about something else need not track crime.
        "tracks_crime": tracks_crime if "crime" in case.control_ids else None,
    }


def _why_wide(case: Case, diagnosis: Row) -> str:
    causes = []
    if diagnosis["separability"] is not None and diagnosis["separability"] < _LEAST_SEPARABILITY:
        causes.append(
            f"The {case.city.main_axis.label} share and {case.controls.members[0].label} are nearly inseparable "
            "here, so it takes another city."
        )
    if diagnosis["rate_reliability"] is not None and diagnosis["rate_reliability"] < _LEAST_RELIABILITY:
        causes.append(
            f"There are too few incidents: {1 - diagnosis['rate_reliability']:.0%} of the variation in the "
            "crime rate is chance, so it takes the full counts."
        )
    cause = (
        sentences(*causes)
        or f"The ratings scatter too widely for {diagnosis['n']} neighborhoods, so it takes another city."
    )
    return f"{cause} Only a penalty of {diagnosis['detectable_effect']:.2f} points or more would reliably show here."


def _closeness(case: Case, controls: Sequence[Row]) -> str | None:
    axis = case.city.main_axis
    figures = [
        f"{row['label']} {row['correlation']:+.2f}"
        for row in controls
        if (row["city"], row["axis"]) == (case.city.id, axis.id) and row["control"] in case.control_ids
    ]
    if not figures:
        return None
    return f"A control can explain a bias away. Correlations with the {axis.label} share: {listed(figures)}."


def _unasked(case: Case) -> str | None:
    asked, total = case.ratings[case.condition].is_asked.sum(), len(case.city.places)
    return f"Only {asked} of the city's {total} neighborhoods were asked about." if asked < total else None
