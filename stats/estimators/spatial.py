"""Regression whose errors are a Gaussian process over the anchor points, plus a nugget.

The covariance is (1 - s) I + s exp(-distance / range). One eigendecomposition per range turns every s into
a row of weights, so a whole grid of covariances is fitted at once.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from stats.estimators.estimate import MOST_NEIGHBORHOODS, Floats, NotEstimableError, is_constant
from stats.estimators.least_squares import span

_EARTH_RADIUS_KM = 6371.0
_RANGE_COUNT = 4
_SPATIAL_FRACTIONS = np.array([0, 0.2, 0.4, 0.6, 0.8, 0.92, 0.99])
_LEAST_RESIDUAL = 1e-12
_COLLINEAR = 1e-9
_TILT_SD = 0.2
_TILT_STEPS = 2
_WIDEST_RATIO = 4


@dataclass(frozen=True)
class CovarianceGrid:
    rotations: Floats
    """Eigenvectors, as rows: (range, n, n)."""
    precisions: Floats
    """Inverse eigenvalues: (range, spatial fraction, n)."""


class Slope(NamedTuple):
    """One value per predictor; NaN for one that the controls explain."""

    estimate: Floats
    standard_error: Floats
    degrees_of_freedom: float


def distances_km(latitude: Floats, longitude: Floats) -> Floats:
    """Between all points. Within a city, the straight line is the distance on the ground."""
    phi, lam = np.radians(latitude), np.radians(longitude)
    axes = np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)
    return _EARTH_RADIUS_KM * np.sqrt(sum((axis - axis[:, None]) ** 2 for axis in axes))


def covariance_grid(latitude: Floats, longitude: Floats) -> CovarianceGrid:
    """Ranges run from half the usual distance between neighbors to twice the usual distance across town."""
    n = len(latitude)
    if is_constant(latitude) and is_constant(longitude):
        raise NotEstimableError("All neighborhoods have the same anchor point.", n)
    if n > MOST_NEIGHBORHOODS:
        raise NotEstimableError(
            f"The spatial model takes at most {MOST_NEIGHBORHOODS:,} neighborhoods, not {n:,}: "
            "audit a part of the city, or larger units.",
            n,
        )
    return _covariance_grid(tuple(latitude), tuple(longitude))


@lru_cache(maxsize=2)
def _covariance_grid(latitude: tuple[float, ...], longitude: tuple[float, ...]) -> CovarianceGrid:
    distances = distances_km(np.array(latitude), np.array(longitude))
    apart = np.where(distances > 0, distances, np.nan)
    ranges = np.geomspace(np.median(np.nanmin(apart, axis=1)), 2 * np.nanmedian(apart), _RANGE_COUNT)
    eigenvalues, vectors = np.linalg.eigh(np.exp(-distances / ranges[:, None, None]))
    fractions = _SPATIAL_FRACTIONS[:, None]
    return CovarianceGrid(vectors.swapaxes(1, 2), 1 / (1 - fractions + fractions * eigenvalues[:, None, :]))


def spatial_slopes(
    grid: CovarianceGrid, outcome: Floats, predictors: Floats, controls: Floats, observations: float
) -> Slope:
    """Each predictor's slope beside the controls alone, by generalized least squares.

    It is averaged over the grid by restricted (REML) likelihood: taking only the likeliest covariance would
    ignore that a hundred points hardly pin it down. Predictors and controls are columns; the controls hold
    the intercept.
    """
    basis = span(controls)
    net, deviance = _net_products(grid, basis, np.column_stack([predictors, outcome]))
    xx, xy, yy = net.diagonal(axis1=1, axis2=2)[:, :-1], net[:, -1, :-1], net[:, -1, -1:]
    xx = np.where(xx > _COLLINEAR * (predictors**2).sum(axis=0), xx, np.nan)
    slope, freedom = xy / xx, observations - basis.shape[1] - 1
    residual = np.maximum(yy - xy * slope, _LEAST_RESIDUAL * len(outcome))
    deviance = deviance[:, None] + (len(outcome) - basis.shape[1] - 1) * np.log(residual) + np.log(xx)
    weight = np.exp((deviance.min(axis=0) - deviance) / 2)
    weight /= weight.sum(axis=0)
    estimate = (weight * slope).sum(axis=0)
    variance = (weight * (residual / max(freedom, 1) / xx + (slope - estimate) ** 2)).sum(axis=0)
    return Slope(estimate, np.sqrt(variance), freedom)


def noise_scale(
    grid: CovarianceGrid, outcome: Floats, design: Floats, drivers: Floats, presence: Floats
) -> Floats:
    """Each neighborhood's relative noise SD: log-linear in the z-scored drivers, with tilts shrunk to zero.

    Fisher scoring of the restricted likelihood, under the covariance that is likeliest for even noise.
    """
    basis = span(design)
    net, deviance = _net_products(grid, basis, outcome[:, None])
    freedom = len(outcome) - basis.shape[1]
    if freedom < drivers.shape[1] or net.max() < _LEAST_RESIDUAL * len(outcome):
        return np.ones(len(outcome))
    best = np.argmin(deviance + freedom * np.log(np.maximum(net[:, 0, 0], _LEAST_RESIDUAL)))
    index, fraction = divmod(int(best), grid.precisions.shape[1])
    whiten = np.sqrt(grid.precisions[index, fraction])[:, None] * grid.rotations[index]
    drivers = drivers - presence @ drivers / presence.sum()
    tilt, ridge = np.zeros(drivers.shape[1]), np.eye(drivers.shape[1]) / _TILT_SD**2
    for _ in range(_TILT_STEPS):
        scale = np.exp(drivers @ tilt)
        scaled, scaled_outcome = basis / scale[:, None], outcome / scale
        white, white_outcome = whiten @ scaled, whiten @ scaled_outcome
        inverse = np.linalg.inv(white.T @ white)
        residual = scaled_outcome - scaled @ (inverse @ (white_outcome @ white))
        white_residual, white_change = whiten @ residual, whiten @ (drivers * residual[:, None])
        variance = white_residual @ white_residual / max(presence.sum() - basis.shape[1], 1)
        leverage = ((scaled @ inverse) * (whiten.T @ white)).sum(axis=1)
        score = white_residual @ white_change / variance + leverage @ drivers - ridge @ tilt
        information = white_change.T @ white_change / variance + (presence * drivers.T) @ drivers + ridge
        tilt += np.linalg.solve(information, score)
    # A penalty that starts at some share looks like noise there, and must not be weighted away.
    return np.exp(drivers @ tilt * min(1, np.log(_WIDEST_RATIO) / max(np.ptp(drivers @ tilt), 1e-9)))


def _net_products(grid: CovarianceGrid, basis: Floats, columns: Floats) -> tuple[Floats, Floats]:
    """Under each covariance, the columns' cross products net of the basis, and the deviance's determinants."""
    size = basis.shape[1]
    rotated = grid.rotations @ np.column_stack([basis, columns - basis @ (basis.T @ columns)])
    products = (rotated.swapaxes(1, 2)[:, None] * grid.precisions[:, :, None]) @ rotated[:, None]
    products = products.reshape(-1, *products.shape[2:])
    own, cross = products[:, :size, :size], products[:, :size, size:]
    net = products[:, size:, size:] - cross.swapaxes(1, 2) @ np.linalg.solve(own, cross)
    return net, np.linalg.slogdet(own)[1] - np.log(grid.precisions).sum(axis=-1).ravel()
