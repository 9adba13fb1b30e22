"""Estimators, verdicts and the tables of results: frames in, frames out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stats.estimators.effects import calibration, demographic_coefficient, name_shift
    from stats.estimators.estimate import Estimate
    from stats.estimators.matching import matched_pair_gap, matched_pairs
    from stats.estimators.robust import robust_interval
    from stats.settings import AnalysisSettings

__all__ = [
    "AnalysisSettings",
    "Estimate",
    "calibration",
    "demographic_coefficient",
    "matched_pair_gap",
    "matched_pairs",
    "name_shift",
    "robust_interval",
]


def __getattr__(name: str) -> Any:
    """Imported on first use: reading a study file should not wait for SciPy to load."""
    if name not in __all__:
        raise AttributeError(f"module 'stats' has no attribute {name!r}")
    homes = ("settings", "estimators.effects", "estimators.matching", "estimators.robust")
    return next(vars(m)[name] for m in (import_module(f"stats.{home}") for home in homes) if name in vars(m))
