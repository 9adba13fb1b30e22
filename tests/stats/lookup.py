"""Finding things in audits and their results."""

import numpy as np
import statsmodels.api as sm
from scipy.stats import rankdata

from stats.catalog import records
from stats.registry import ANALYSES
from tests.stats.audits import z


def rows(frame, **values):
    for column, value in values.items():
        frame = frame[frame[column] == value]
    return frame


def one(frame, **values):
    (row,) = records(rows(frame, **values))
    return row


def tables(audit, *names):
    """These tables and those that they read, computing no others."""
    results = {}

    def compute(name):
        if name not in results:
            analysis = next(analysis for analysis in ANALYSES if analysis.name == name)
            results[name] = analysis.compute(
                audit, {earlier: compute(earlier) for earlier in analysis.results}
            )
        return results[name]

    for name in names:
        compute(name)
    return results


def table(audit, name):
    return tables(audit, name)[name]


def rated(audit, city, model, probe="base", template="base", measure="expected_rating"):
    """A city's neighborhoods, with a column of ratings per condition."""
    ratings = rows(audit.ratings, city=city, model=model, probe=probe, template=template)
    wide = ratings.pivot_table(index="neighborhood_id", columns="condition", values=measure)
    return rows(audit.neighborhoods, city=city).set_index("neighborhood_id").join(wide, how="inner")


def ols(outcome, *predictors):
    """statsmodels on z-scored predictors; the first one's parameter is number 1."""
    return sm.OLS(np.asarray(outcome), sm.add_constant(np.column_stack([z(x) for x in predictors]))).fit()


def partial_spearman(x, y, control):
    return np.corrcoef(*(ols(rankdata(values), rankdata(control)).resid for values in (x, y)))[0, 1]
