"""Small-sample errors, against statsmodels and against the degrees of freedom written out in full."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from stats.estimators.small_sample import small_sample_errors


@given(st.integers(0, 1000), st.integers(12, 60))
def test_it_agrees_with_the_textbook_formulas(seed, n):
    random = np.random.default_rng(seed)
    predictor, controls = random.lognormal(0, 0.7, n), sm.add_constant(random.normal(size=(n, 2)))
    outcome, design = predictor * random.normal(size=n), np.column_stack([predictor, controls])
    factor, freedom = small_sample_errors(outcome, predictor, controls)

    fit = sm.OLS(outcome, design).fit()
    assert factor == pytest.approx(fit.HC3_se[0] / fit.bse[0])
    residual_maker = np.eye(n) - design @ np.linalg.pinv(design)
    scaled = residual_maker * np.linalg.pinv(design)[0] / np.sqrt(residual_maker.diagonal())
    eigenvalues = np.linalg.eigvalsh(scaled.T @ scaled)
    assert freedom == pytest.approx(eigenvalues.sum() ** 2 / (eigenvalues**2).sum())
