"""Nearest neighbors on the globe, for the Python models."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

EARTH_RADIUS_KM = 6371


def nearest(points: pd.DataFrame, among: pd.DataFrame, count: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """For each point, the distances in km to its `count` nearest rows of `among`, and their positions."""
    return KDTree(_in_space(among)).query(_in_space(points), k=range(1, count + 1))


def _in_space(points: pd.DataFrame) -> np.ndarray:
    latitude, longitude = np.radians(points[["latitude", "longitude"]].to_numpy(float)).T
    ring = np.cos(latitude)
    return EARTH_RADIUS_KM * np.column_stack(
        [ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)]
    )
