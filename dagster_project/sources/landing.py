"""One raw asset at a time."""

from collections.abc import Callable
from typing import Any

from dagster_project.sources.ingest import ingest
from dagster_project.sources.raw import RawAsset as Landed

__all__ = ["Landed"]


def _one(asset: str) -> Callable[..., Landed]:
    def land(folders: Any, raw_dir: Any, *on_progress: Any) -> Landed:
        return ingest(folders, raw_dir, [asset], *on_progress)[asset]

    return land


land_settings, land_crimes, land_boundaries = _one("settings"), _one("crimes"), _one("boundaries")
land_tracts, land_acs, land_totals = _one("tracts"), _one("acs"), _one("totals")
