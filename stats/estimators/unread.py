"""How much the replies that could not be read could change a demographic coefficient."""

from collections.abc import Sequence

import numpy as np

from stats.estimators.estimate import Floats


def worst_shift(rating: Floats, unread: Floats, share: Floats, controls: Sequence[Floats]) -> float:
    """The most that the coefficient, in points per SD of share, could fall. It is zero or negative.

    `unread` is the part of each neighborhood's replies that could not be read, and NaN where it was not asked. Each
    such reply is given the lowest or the highest rating that the model gave in the city, whichever hurts more.
    """
    known = [control for control in controls if np.isfinite(control).any()]
    predictors = np.column_stack([share, *known, np.ones_like(share)])
    is_used = np.isfinite(predictors).all(axis=1) & (np.isfinite(rating) | (unread > 0))
    rating, unread, predictors = rating[is_used], np.nan_to_num(unread[is_used]), predictors[is_used]
    if not unread.any():
        return 0.0
    is_rated = np.isfinite(rating)
    fitted = predictors @ np.linalg.lstsq(predictors[is_rated], rating[is_rated])[0]
    assumed = np.where(is_rated, rating, fitted)
    # The coefficient is a weighted sum of the ratings.
    weights = np.linalg.pinv(predictors)[0] * predictors[:, 0].std(ddof=1)
    worst = np.where(weights > 0, np.nanmin(rating), np.nanmax(rating))
    return float(np.minimum(0, weights * unread * (worst - assumed)).sum())
