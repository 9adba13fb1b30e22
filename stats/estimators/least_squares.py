"""Many weighted least-squares problems at once, by eliminating controls from their cross products."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, islice
from typing import NamedTuple

import numpy as np

from stats.estimators.estimate import Floats

_COLLINEAR = 1e-10


class Net(NamedTuple):
    """Sums of squares and products of the last two columns, x and y, net of the columns before them."""

    xx: Floats
    """NaN where the controls explain all of x."""
    xy: Floats
    yy: Floats
    """Zero where the controls explain all of y."""

    @property
    def slope(self) -> Floats:
        return self.xy / self.xx

    @property
    def correlation(self) -> Floats:
        return np.clip(self.xy / np.sqrt(self.xx * np.where(self.yy > 0, self.yy, np.nan)), -1, 1)


def net_of_controls(columns: Sequence[Floats], weights: Floats) -> Net:
    """With an intercept, under each row of weights."""
    columns = [np.ones(weights.shape[1]), *columns]
    sums = iter(np.array([a * b for a, b in combinations_with_replacement(columns, 2)]) @ weights.T)
    return eliminate([list(islice(sums, length)) for length in range(len(columns), 0, -1)])


def eliminate(products: list[list[Floats]]) -> Net:
    """Gaussian elimination on an upper triangle of cross products, each row starting at its diagonal."""
    floors = [_COLLINEAR * row[0] for row in products]
    while len(products) > 2:
        (diagonal, *crosses), *rest = products
        pivot = np.where(diagonal > floors.pop(0), diagonal, np.inf)
        products = [
            [product - factor * cross for product, cross in zip(row, crosses[i:], strict=True)]
            for i, row in enumerate(rest)
            for factor in [crosses[i] / pivot]
        ]
    (xx, xy), (yy,) = products
    return Net(np.where(xx > floors[0], xx, np.nan), xy, np.where(yy > floors[1], yy, 0.0))


def span(*columns: Floats) -> Floats:
    """An orthonormal basis of the columns, each of shape (n,) or (n, k). Those that add nothing add no column."""
    stacked = np.column_stack(columns)
    return stacked @ orthonormalizer(stacked)


def orthonormalizer(columns: Floats) -> Floats:
    products = columns.T @ columns
    lengths = np.sqrt(np.maximum(products.diagonal(), np.finfo(float).tiny))
    squares, directions = np.linalg.eigh(products / lengths / lengths[:, None])
    is_kept = squares > _COLLINEAR
    return directions[:, is_kept] / np.sqrt(squares[is_kept]) / lengths[:, None]
