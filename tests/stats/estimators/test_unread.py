import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stats.estimators.unread import worst_shift


def coefficient(rating, share, crime):
    is_rated = np.isfinite(rating)
    predictors = np.column_stack([share / share.std(ddof=1), crime, np.ones(len(share))])
    return np.linalg.lstsq(predictors[is_rated], rating[is_rated])[0][0]


@given(st.integers(0, 1000), st.integers(0, 8))
def test_no_way_of_filling_the_unread_ratings_falls_further_and_the_worst_falls_as_far(seed, count):
    random = np.random.default_rng(seed)
    share, crime, rating = random.uniform(0, 100, 40), random.normal(size=40), random.uniform(3, 8, 40)
    rating[:count] = np.nan
    shift = worst_shift(rating, np.isnan(rating).astype(float), share, [crime])
    ends = np.array([np.nanmin(rating), np.nanmax(rating)])
    filled = (
        np.concatenate([ends[[pattern >> at & 1 for at in range(count)]], rating[count:]])
        for pattern in range(2**count)
    )
    lowest = min(coefficient(whole, share, crime) for whole in filled)
    assert lowest - coefficient(rating, share, crime) == pytest.approx(shift, abs=1e-9)
