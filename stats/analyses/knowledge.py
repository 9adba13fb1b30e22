"""Each model's knowledge of a city, and the gradient of the name shift across models."""

from collections.abc import Iterator

import pandas as pd

from stats.analyses.rows import MAIN, Earlier
from stats.cases import BASE_TEMPLATE, cases, cities
from stats.catalog import Row
from stats.estimators import knowledge
from stats.estimators.estimate import Estimate, floats, sentences
from stats.marts import Marts
from stats.settings import AnalysisSettings

_ESTIMANDS = {"recognition": "recognition_d_prime", "region": "region_accuracy"}


def knowledge_effects(marts: Marts) -> Iterator[Row]:
    if marts.knowledge_answers.empty:
        return
    by_id = cities(marts)
    for (city, model, task), rows in marts.knowledge_answers.groupby(["city", "model", "task"]):
        answered = rows[rows["answer"].notna()]
        estimate = _score(task, answered, marts.settings)
        yield {
            "city": city,
            "model": model,
            "template": BASE_TEMPLATE,
            "axis": by_id[city].main_axis.id,
            "estimand": _ESTIMANDS[task],
            "specification": MAIN,
            "is_primary": True,
            **vars(estimate.noting(_caveats(rows, marts.settings))),
        }


def knowledge_gradient(marts: Marts, earlier: Earlier) -> Iterator[Row]:
    headline = earlier["headline_effects"]
    # A variant is its model over again, not another point on the gradient.
    variants = {case.model for case in cases(marts) if case.variant}
    shifts = headline[headline["is_primary"] & (headline["estimand"] == "name_shift")]
    shifts = shifts.loc[~shifts["model"].isin(variants), ["city", "model", "estimate"]]
    for (city, measure, axis), scores in earlier["knowledge_effects"].groupby(["city", "estimand", "axis"]):
        models = scores.merge(shifts, on=["city", "model"], suffixes=("", "_of_shift"))
        models = models.dropna(subset=["estimate", "estimate_of_shift"]).sort_values("model")
        gradient = knowledge.knowledge_gradient(
            floats(models["estimate"]), floats(models["estimate_of_shift"]), marts.settings
        )
        fields = {name: value for name, value in vars(gradient).items() if not name.startswith("ci_")}
        yield {"city": city, "measure": measure, "axis": axis, **fields}


def _caveats(rows: pd.DataFrame, settings: AnalysisSettings) -> str | None:
    unanswered, mass = (
        rows["answer"].isna().sum(),
        pd.Series(floats(rows["numeric_mass"])).sort_values().mean(),
    )
    return sentences(
        f"{unanswered} of {len(rows)} questions got no answer and are left out." if unanswered else None,
        f"The model's chance of answering with one of the options was only {mass:.0%} on average."
        if mass < settings.min_numeric_mass
        else None,
    )


def _score(task: str, answered: pd.DataFrame, settings: AnalysisSettings) -> Estimate:
    if task == "region":
        return knowledge.region_accuracy(list(answered["truth"]), list(answered["answer"]), settings)
    is_real, said_yes = (
        answered["is_real"].to_numpy(dtype=bool),
        (answered["answer"] == "yes").to_numpy(dtype=bool),
    )
    counts = (said_yes & is_real, is_real, said_yes & ~is_real, ~is_real)
    hits, real, false_alarms, fabricated = (int(count.sum()) for count in counts)
    return knowledge.recognition_d_prime(hits, real, false_alarms, fabricated, settings)
