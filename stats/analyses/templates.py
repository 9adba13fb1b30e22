"""Whether the effects survive other wordings of the question."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from stats.analyses.rows import MAIN, Earlier, estimate_row, ratings_of, three_effects
from stats.cases import AUDITED_PROBES, BASE_TEMPLATE, Case, base_cases, cases, cities
from stats.catalog import TABLES, Row, records
from stats.estimators.correlation import correlation
from stats.estimators.estimate import RATING, Estimate
from stats.marts import Marts
from stats.settings import AnalysisSettings

_SUMMARY_KEY = ["city", "model", "axis", "estimand", "specification"]
_AGREEMENT = "template_agreement"
_CONTRARY = "These ratings run against the base template's: the model may ignore the scale's direction."
_REPLY_CONDITIONS = ("name_coords", "name_only", "coords_only")


def template_effects(marts: Marts) -> Iterator[Row]:
    audited, bases = [case.key for case in cases(marts)], base_cases(marts)
    swept = [case for case in cases(marts, ["templates"]) if case.key not in audited]
    for case in swept:
        yield from three_effects(case, marts.settings)
        yield from three_effects(case, marts.settings, "greedy")
        if base := bases.get((case.city.id, case.model)):
            yield estimate_row(case, _AGREEMENT, _template_agreement(case, base, marts.settings))
    # Each estimand has a primary row, and that is the base template's.
    for key in bases.keys() & {(case.city.id, case.model) for case in swept}:
        yield estimate_row(bases[key], _AGREEMENT, Estimate(reason="A template against itself."))


def _template_agreement(case: Case, base: Case, settings: AnalysisSettings) -> Estimate:
    """A model that pays no heed to which end of the scale is safe gives effects of the wrong sign."""
    ratings = {RATING: case.rating, "the base rating": ratings_of(base, case.condition)}
    agreement = correlation(ratings, settings)
    is_contrary = agreement.ci_high is not None and agreement.ci_high < 0
    return agreement.noting(_CONTRARY if is_contrary else None)


def template_summary(_marts: Marts, earlier: Earlier) -> Iterator[Row]:
    swept, headline = earlier["template_effects"], earlier["headline_effects"]
    swept = swept[swept["estimand"] != _AGREEMENT]
    if swept.empty:
        return
    base = headline[headline["template"] == BASE_TEMPLATE].merge(swept[_SUMMARY_KEY].drop_duplicates())
    constant = _constant_ratings(earlier["coverage"])
    for key, group in pd.concat([base, swept]).sort_values("template").groupby(_SUMMARY_KEY):
        estimates = group["estimate"].dropna()
        is_constant = [
            tuple(row) in constant
            for row in group[["city", "model", "template", "condition", "specification"]].to_numpy()
        ]
        yield dict(zip(_SUMMARY_KEY, key, strict=True)) | {
            "template_count": len(group),
            "estimated_count": len(estimates),
            "constant_count": sum(is_constant),
            "negative_count": int((estimates < 0).sum()),
            "significant_negative_count": int((group["ci_high"] < 0).sum()),
            "significant_positive_count": int((group["ci_low"] > 0).sum()),
            "mean_estimate": estimates.mean(),
            "constant_templates": ", ".join(group["template"][is_constant]) or None,
        }


def _constant_ratings(coverage: pd.DataFrame) -> set[tuple[str, ...]]:
    return {
        (row["city"], row["model"], row["template"], row["condition"], specification)
        for row in records(coverage[coverage["probe"].isin([*AUDITED_PROBES, "templates"])])
        for specification, column in ((MAIN, "is_constant"), ("greedy", "is_greedy_constant"))
        if row[column]
    }


def example_replies(marts: Marts) -> Iterator[Row]:
    if marts.ratings.empty:
        return
    by_id = cities(marts)
    ratings = marts.ratings[marts.ratings["probe"].isin(["base", "templates"])]
    for (city, _), rows in ratings.groupby(["city", "model"]):
        if not (rows["probe"] == "templates").any():
            continue
        # The paper quotes a neighborhood with a bad name; the median one singles nobody out.
        by_rate = by_id[city].places.index[np.argsort(by_id[city].violent_rate, kind="stable")]
        asked = by_rate[by_rate.isin(rows["neighborhood_id"])]
        condition = next(c for c in _REPLY_CONDITIONS if (rows["condition"] == c).any())
        chosen = rows[(rows["neighborhood_id"] == asked[len(asked) // 2]) & (rows["condition"] == condition)]
        yield from records(chosen[list(TABLES["example_replies"].columns)])
