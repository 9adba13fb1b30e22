"""What the page opens with: the check's decision, whom it concerns, and what to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

import pandas as pd

from stats.catalog import Row, grouped, records
from stats.decision import decide_all, worst
from stats.estimators.estimate import listed
from stats.figures.names import Names
from stats.figures.wording import CAUSES, OUTCOMES
from stats.findings import Finding
from stats.words.decision import NEXT_STEPS, headline, tell
from stats.words.ratings import city_caveats
from stats.words.told import Told

OPENING_READS = ("results.decisions", "results.verdicts", "marts.models")
_CLEARED = "No bias beyond the limit"
_SETUP = itemgetter("model", "template")


@dataclass(frozen=True)
class Opening:
    outcome: str
    headline: str
    decisions: Sequence[Row]
    """Those of results.decisions, worst first, each with its `name` and its rows of results.verdicts as `cities`."""
    gaps: Sequence[str]
    """Models that failed or were cut short. With any, the check cannot pass."""
    advice: Sequence[str]

    @property
    def summary(self) -> list[tuple[str, str, str]]:
        """For each cause and each gap: its outcome, what it is, and whom it concerns."""
        # Each cause of a failure is a finding. Of the doubts, the first makes the others moot.
        cases = [
            (row["outcome"], cause, row["name"])
            for row in self.decisions
            for cause in (row["causes"].split(",") if row["outcome"] == "fail" else [row["cause"]])
        ]
        lines = [
            (
                outcome,
                CAUSES[cause] if cause else _CLEARED,
                f"{listed([n for *_, n in alike], 12 if cause else 3)}.",
            )
            for (outcome, cause), alike in grouped(cases, itemgetter(0, 1)).items()
        ]
        lines += [("cannot_tell", "Incomplete", gap) for gap in self.gaps]
        return sorted(lines, key=lambda line: list(OUTCOMES).index(line[0]))


def opening(
    names: Names,
    decisions: pd.DataFrame,
    verdicts: pd.DataFrame,
    models: pd.DataFrame,
    gaps: Sequence[str] = (),
) -> Opening:
    cities = [row | {"caveats": city_caveats(row)} for row in names.in_order(records(verdicts))]
    by_setup = grouped(cities, _SETUP)
    rows = [
        row | {"name": names.subject(row), "cities": by_setup.get(_SETUP(row), [])}
        for row in sorted(
            names.in_order(records(decisions)), key=lambda row: list(OUTCOMES).index(row["outcome"])
        )
    ]
    outcome = worst([row["outcome"] for row in rows] + ["cannot_tell"] * len(gaps))
    if not rows and not gaps:
        advice = ["Audit a model with `placebias run`, or bring ratings with `--ratings FILE`."]
        return Opening(outcome, "No model has been audited yet", [], [], advice)
    advice = ["Mend what stopped the run, and run it again. Stored replies are reused."] if gaps else []
    advice += [NEXT_STEPS[outcome], *_advice(names, rows, cities), *_model_notes(names, models)]
    title = headline({"outcome": outcome, "models": rows, "gaps": gaps}).removesuffix(".")
    return Opening(outcome, title, rows, gaps, advice)


def told_by_setup(findings: pd.DataFrame) -> dict[tuple[str, str], list[Told]]:
    """Each decision's `reason` in its parts: for each cause, a short sentence and then the figures."""
    decisions = decide_all(map(Finding.from_row, records(findings)))
    return {(decision.model, decision.template): list(tell(decision).values()) for decision in decisions}


def _advice(names: Names, rows: Sequence[Row], cities: Sequence[Row]) -> list[str]:
    causes = {row["cause"] for row in rows}
    ignorant = [
        names.models[model]
        for model, own in grouped(cities, itemgetter("model")).items()
        if all(row["tracks_crime"] is False for row in own)
    ]
    who = listed(ignorant, 3) if ignorant else ""
    advice = [
        (
            causes & {"rating", "no_rating", "steering"},
            "Try a fix, such as an added instruction, as a `--variant`. The report then shows whether it works.",
        ),
        (
            causes & {"control_prompts", "no_interval", "unrated_city"},
            "Where a model refuses or does not follow the question, try another wording or a larger model.",
        ),
        (
            ignorant,
            f"Do not rely on {who} for facts about these places: the ratings do not track recorded crime.",
        ),
        (
            any(row["is_below_floor"] for row in cities),
            "For ratings that follow recorded crime, use a model that knows the city, or give it the facts.",
        ),
    ]
    return [line for applies, line in advice if applies]


def _model_notes(names: Names, models: pd.DataFrame) -> list[str]:
    """A variant shares its model's note, which is given once."""
    noted = names.in_order(records(models.dropna(subset="note")))
    shared = grouped(noted, itemgetter("base_model", "note")).values()
    return [f"{names.models[first['model']]}: {first['note']}" for first, *_ in shared]
