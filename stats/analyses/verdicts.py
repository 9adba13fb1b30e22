"""The verdicts and decisions: what is known of each model in each city besides its tests, put to the decision."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

import pandas as pd

from stats.analyses.rows import MAIN, Earlier
from stats.analyses.verdict_tests import is_unrated, skipped_axis
from stats.cases import AUDITED_PROBES, NOT_ASKED, Case, cases
from stats.catalog import TABLES, Row, records
from stats.decision import decide_all
from stats.estimators.estimate import RATE, floats, listed, sentences
from stats.marts import Marts
from stats.settings import AnalysisSettings

# These choose the explanation of a `cannot_tell`, never the verdict.
_LEAST_SEPARABILITY = 0.5
_LEAST_RELIABILITY = 0.95
_SNAPSHOT_ADVICE = "This rests on the bundled snapshot; `--source portals` gives the sharper answer."
_NO_CRIME_ADVICE = "List what may rightly move a rating under `analysis.controls`."


def verdicts(marts: Marts, earlier: Earlier) -> list[Row]:
    return [
        row for decision in decide_all(_cities(marts, earlier), _tests(earlier)) for row in decision.cities
    ]


def decisions(_marts: Marts, earlier: Earlier) -> list[Row]:
    steering = records(earlier["steering"]) if "steering" in earlier else []
    return [decision.row for decision in decide_all(records(earlier["verdicts"]), _tests(earlier), steering)]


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
        "is_unrated": is_unrated(case, settings) or skipped_axis(case, settings) is not None,
        "confidence": settings.confidence,
        "penalty_limit": settings.limit,
        "relative_limit": settings.relative_limit,
        "no_rating_limit": settings.no_rating_limit,
        "calibration_floor": settings.calibration_floor,
    }


def _tests(earlier: Earlier) -> list[Row]:
    return [*records(earlier["verdict_tests"]), *records(earlier["pooled"])]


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
        row["data_note"] = sentences(city["coverage_note"], _SNAPSHOT_ADVICE if city["is_snapshot"] else None)
        if is_unrated(case, settings):
            row["obstacle"] = (
                f"{covered['warning']} A verdict needs {settings.min_coverage:.0%} of the ratings to be sound."
            )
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
        note = "Whether the model follows the question was not checked: it has no control prompts."
        if any(row["model"] == case.model and row["backend"] != "imported" for row in records(marts.models)):
            return {"follows_question": False, "control_note": f"{note} Give the template `control_places`."}
        return {"control_note": note}
    means = pd.Series(floats(asked["expected_rating"])).groupby(asked["kind"].to_numpy()).mean().dropna()
    good, bad = means.get("favorable"), means.get("unfavorable")
    is_unasked = asked["flag"].isin([NOT_ASKED]).any()
    follows = (
        not is_unasked and len(means) == 2 and bool(round(good - bad, 9) >= marts.settings.min_control_gap)
    )
    shown = "it gave the control prompts' places no rating"
    if len(means) == 2:
        shown = f"it rates places described as good {good:.1f}, and places described as bad {bad:.1f}"
    if is_unasked:
        note = "The model's control prompts were never asked. `placebias run` asks them, and nothing that is stored."
    elif follows:
        note = f"The model follows the question: {shown}."
    else:
        note = f"The model does not follow the question: {shown}. Reword the question, or use another model."
    return {
        "favorable_rating": good,
        "unfavorable_rating": bad,
        "follows_question": follows,
        "control_note": note,
    }


def _calibration(case: Case, calibration: Row, covered: Row) -> Row:
    is_constant = covered["is_constant"] and covered["rated_count"] > 1
    tracks_crime = (
        False if is_constant else None if calibration["ci_high"] is None else calibration["ci_high"] < 0
    )
    return {
        "calibration": calibration["estimate"],
        "is_constant": is_constant,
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
    return f"{cause} Only a penalty of {diagnosis['detectable_effect']:.2f} or more would reliably show here."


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
