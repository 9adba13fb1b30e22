"""Keep imported ratings in the workspace, so that their file is not needed again."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.core.storage import DamagedFileError
from dagster_project.ratings.columns import RATING_COLUMNS
from dagster_project.ratings.neighborhoods import load_neighborhoods, small_areas
from dagster_project.ratings.ratings_file import read_ratings_file
from dagster_project.ratings.readings import KEY
from dagster_project.ratings.registry import ImportedGroup, Registry, load_registry, save_registry
from dagster_project.study.schema import Study
from dagster_project.study.settings import suggest
from dagster_project.warehouse.database import write_parquet
from dagster_project.warehouse.workspace import Workspace

GROUP = ["model", "base_model", "city", "template", "condition"]
# The folder's name carries the format's version.
FOLDER = "imported-v1"


def import_ratings(workspace: Workspace, study: Study, forget: Collection[str] = ()) -> tuple[int, list[str]]:
    """Read every file before anything is stored. Returns the number of ratings, and warnings."""
    registry, count, warnings = load_registry(workspace.ratings).with_templates(study.templates), 0, []
    for name in forget:
        if registry == (registry := registry.without(name)):
            known = suggest(name, registry.labels) if registry.labels else ""
            warnings.append(
                f"The tables show no model `{name}`, so there is nothing to forget. {known}".strip()
            )
    if study.ratings:
        neighborhoods, too_small = load_neighborhoods(workspace), small_areas(workspace)
        files = [read_ratings_file(path, study, neighborhoods, too_small) for path in study.ratings]
        warnings += [warning for file in files for warning in file.warnings]
        ratings = _combine(study.ratings, [file.ratings for file in files])
        path, count = workspace.ratings / FOLDER / f"{digest(ratings.to_csv())}.parquet", len(ratings)
        groups = ratings[GROUP].drop_duplicates().to_dict("records")
        registry = registry.with_imports(ImportedGroup(**group, file=path.name) for group in groups)
        try:
            _read(path, ())
        except DamagedFileError:
            rated_at = (
                ratings["rated_at"].fillna(datetime.now(UTC)) if "rated_at" in ratings else datetime.now(UTC)
            )
            write_parquet(path, ratings.assign(rated_at=rated_at), RATING_COLUMNS)
    save_registry(workspace.ratings, registry)
    return count, warnings


def imported_ratings(folder: Path, registry: Registry) -> list[pd.DataFrame]:
    if not registry.imports:
        return []
    groups = pd.DataFrame(group.model_dump() for group in registry.imports)
    return [
        _read(folder / FOLDER / name, wanted["base_model"].unique()).merge(wanted[GROUP], on=GROUP)
        for name, wanted in groups.groupby("file")
    ]


def _read(path: Path, models: Collection[str]) -> pd.DataFrame:
    try:
        return pd.read_parquet(path)
    except (OSError, pa.ArrowException) as error:
        raise DamagedFileError(
            f"{path}, which holds the imported ratings of {', '.join(models)}, is damaged or missing. Import their "
            "file again with --ratings, restore it from a backup, or drop them with --forget."
        ) from error


def _combine(paths: Sequence[Path], frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    ratings = pd.concat(frames, keys=range(len(frames)))
    repeated = ratings[ratings.duplicated(KEY, keep=False)].sort_values(KEY)
    if len(repeated):
        first, second = (paths[index[0]] for index in repeated.index[:2])
        raise InputError(
            f"{first} and {second} both rate the same prompts for `{repeated['model'].iloc[0]}`. Put repeated "
            "replies in one file, or give the models different names."
        )
    return ratings.sort_values(KEY, ignore_index=True)
