"""Regression whose errors are a Gaussian process over the anchor points, plus a nugget.

The covariance is (1 - s) I + s exp(-distance / range). One eigendecomposition per range turns every s into
a row of weights, so a whole grid of covariances is fitted at once.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from stats.estimators.estimate import MOST_NEIGHBORHOODS, Floats, NotEstimableError, is_constant
from stats.estimators.least_squares import orthonormalizer, span

_EARTH_RADIUS_KM = 6371.0
_RANGE_COUNT = 4
_SPATIAL_FRACTIONS = np.array([0, 0.2, 0.4, 0.6, 0.8, 0.92, 0.99])
_LEAST_RESIDUAL = 1e-12
_COLLINEAR = 1e-9
_TILT_SD = 0.2
_TILT_STEPS = 2
_TILT_DOUBT = 2
_WIDEST_RATIO = 4
_CORRECTION_STEPS = 4
_MOST_ERROR = 0.5


@dataclass(frozen=True)
class CovarianceGrid:
    rotations: Floats
    """Eigenvectors, as rows: (range, n, n)."""
    precisions: Floats
    """Inverse eigenvalues: (range, spatial fraction, n)."""

    @cached_property
    def diagonals(self) -> Floats:
        """Of the inverse covariances: (covariance, n)."""
        return np.vstack(
            [p @ rotation**2 for p, rotation in zip(self.precisions, self.rotations, strict=True)]
        )

    @cached_property
    def log_determinants(self) -> Floats:
        return -np.log(self.precisions).sum(axis=-1).ravel()

    def products(self, columns: Floats) -> Floats:
        """The columns' cross products under each inverse covariance."""
        rotated = self.rotations @ columns
        products = (rotated.swapaxes(1, 2)[:, None] * self.precisions[:, :, None]) @ rotated[:, None]
        return products.reshape(-1, *products.shape[2:])


class Slope(NamedTuple):
    """One value per predictor; NaN for one that the controls explain."""

    estimate: Floats
    standard_error: Floats
    corrected_estimate: Floats
    corrected_standard_error: Floats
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
    grid: CovarianceGrid,
    outcome: Floats,
    predictors: Floats,
    controls: Floats,
    errors: Floats,
    observations: float,
) -> Slope:
    """Each predictor's slope beside the controls alone, by generalized least squares.

    It is averaged over the grid by restricted (REML) likelihood: taking only the likeliest covariance would
    ignore that a hundred points hardly pin it down. Predictors and controls are columns; the controls hold the
    intercept, and `errors` says how far chance moves each of their values.

    The corrected slope takes what those errors add out of the cross products (Fuller's method of moments). The
    inverse is expanded as a series and cut short, which keeps it finite.
    """
    transform = orthonormalizer(controls)
    basis = controls @ transform
    n, size = basis.shape
    errors = errors @ transform * np.sqrt(np.maximum(1 - (basis**2).sum(axis=1, keepdims=True), 0))
    products = grid.products(np.column_stack([basis, predictors, outcome]))
    own, cross = products[:, :size, :size], products[:, :size, size:]
    root = np.linalg.inv(np.linalg.cholesky(own))
    inverse = root.swapaxes(1, 2) @ root
    fitted = inverse @ cross
    net = products[:, size:, size:] - cross.swapaxes(1, 2) @ fitted
    xx, xy, yy = net.diagonal(axis1=1, axis2=2)[:, :-1], net[:, -1, :-1], net[:, -1, -1:]
    xx = np.where(xx > _COLLINEAR * (predictors**2).sum(axis=0), xx, np.nan)
    slope, freedom = xy / xx, observations - size - 1
    residual = np.maximum(yy - xy * slope, _LEAST_RESIDUAL * n)
    deviance = (
        (grid.log_determinants - 2 * np.log(root.diagonal(axis1=1, axis2=2)).sum(axis=1))[:, None]
        + (n - size - 1) * np.log(residual)
        + np.log(xx)
    )
    weight = np.exp((deviance.min(axis=0) - deviance) / 2)
    weight /= weight.sum(axis=0)

    def average(slopes: Floats, unit_variance: Floats) -> tuple[Floats, Floats]:
        mean = (weight * slopes).sum(axis=0)
        return mean, np.sqrt(
            (weight * (residual / max(freedom, 1) * unit_variance + (slopes - mean) ** 2)).sum(axis=0)
        )

    # A slope is `on_net` times the predictor net of the controls, plus `on_controls`, times the outcome.
    added = _capped((grid.diagonals[:, None] * errors.T) @ errors, root) if errors.any() else 0 * own
    on_net, on_controls, curve = 1 / xx, np.zeros_like(fitted[..., :-1]), fitted[..., :-1]
    for _ in range(_CORRECTION_STEPS):
        pull = added @ (on_controls - curve * on_net[:, None])
        on_net, on_controls = (1 - (curve * pull).sum(axis=1)) / xx, inverse @ pull
    corrected = on_net * xy + (on_controls * cross[..., -1:]).sum(axis=1)
    unit_variance = on_net**2 * xx + (on_controls * (own @ on_controls)).sum(axis=1)
    return Slope(*average(slope, 1 / xx), *average(corrected, unit_variance), freedom)


def _capped(added: Floats, root: Floats) -> Floats:
    """A supple curve's finest bends may be nothing but error, and correcting them in full would divide by zero."""
    relative = root @ added @ root.swapaxes(1, 2)
    if np.linalg.norm(relative, axis=(1, 2)).max() < _MOST_ERROR:
        return added
    parts, directions = np.linalg.eigh(relative)
    back = np.linalg.solve(root, directions)
    return (back * np.minimum(parts, _MOST_ERROR)[:, None]) @ back.swapaxes(1, 2)


def noise_scale(
    grid: CovarianceGrid, outcome: Floats, design: Floats, drivers: Floats, presence: Floats
) -> tuple[Floats, float] | None:
    """Each neighborhood's relative noise SD, and Kackar and Harville's factor on a variance for having fitted it.

    The SD is log-linear in the z-scored drivers, by Fisher scoring of the restricted likelihood under the
    covariance that is likeliest for even noise. None where the noise looks even.
    """
    basis = span(design)
    outcome, freedom = outcome - basis @ (outcome @ basis), len(outcome) - basis.shape[1]
    if freedom < drivers.shape[1] or outcome @ outcome < 1e3 * _LEAST_RESIDUAL * len(outcome):
        return None
    pivots = 2 * np.log(
        np.linalg.cholesky(grid.products(np.column_stack([basis, outcome]))).diagonal(axis1=1, axis2=2)
    )
    best = np.argmin(grid.log_determinants + pivots[:, :-1].sum(axis=1) + freedom * pivots[:, -1])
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
    fitted_count = len(tilt) - np.trace(np.linalg.solve(information, ridge))
    # Shrunk after James and Stein: most raters' noise is even, and a tilt that is only chance costs power.
    kept = min(1.0, 2 - 2 * (fitted_count + _TILT_DOUBT) / max(tilt @ information @ tilt, 1e-9))
    if kept <= 0:
        return None
    # A penalty that starts at some share looks like noise there, and must not be weighted away.
    log_scale = drivers @ tilt * min(kept, np.log(_WIDEST_RATIO) / np.ptp(drivers @ tilt))
    return np.exp(log_scale), 1 + 4 * kept * fitted_count / presence.sum()
