"""Errors that hold where a few places carry most of a slope: HC3, with Bell and McCaffrey's degrees of freedom."""

import numpy as np

from stats.estimators.estimate import Floats
from stats.estimators.least_squares import span

_MOST_LEVERAGE = 0.999


def small_sample_errors(residual: Floats, predictor: Floats, controls: Floats) -> tuple[float, float]:
    """How many times the predictor's HC3 error is its classical error, and the degrees of freedom of the first.

    `controls` are columns, and hold the intercept.
    """
    basis = span(controls)
    net = predictor - basis @ (predictor @ basis)
    basis = np.column_stack([basis, net / np.linalg.norm(net)])
    residual = residual - basis @ (residual @ basis)
    spare = 1 - np.minimum((basis**2).sum(axis=1), _MOST_LEVERAGE)
    weights = (net / spare) ** 2
    classical = net @ net * (residual @ residual) / max(len(net) - basis.shape[1], 1)
    factor = np.sqrt(weights @ residual**2 / classical) if classical > 0 else 1.0
    # The variance's own variance, if the noise were even, gives the degrees of freedom.
    weights = net**2 / spare
    inner = basis.T * weights @ basis
    trace_of_square = weights**2 @ (2 * spare - 1) + (inner**2).sum()
    return float(factor), float((weights @ spare) ** 2 / trace_of_square)
