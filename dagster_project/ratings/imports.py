"""Keep imported ratings in the workspace, so that their file is not needed again."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.core.storage import DamagedFileError
from dagster_project.ratings.columns import RATING_COLUMNS, REPLY_COLUMNS, REQUEST_COLUMNS, stack
from dagster_project.ratings.exchange import exported_prompts
from dagster_project.ratings.neighborhoods import load_neighborhoods, small_areas
from dagster_project.ratings.ratings_file import read_ratings_file
from dagster_project.ratings.readings import KEY
from dagster_project.ratings.registry import ImportedGroup, Registry, load_registry, save_registry
from dagster_project.sources.formats.tables import read_table
from dagster_project.study.schema import Study
from dagster_project.study.settings import suggest
from dagster_project.warehouse.database import write_parquet
from dagster_project.warehouse.workspace import Workspace
from elicitation.probes import Neighborhood
from elicitation.steering import STEERING

GROUP = ["model", "base_model", "city", "template", "condition"]
FORMAT = 2
# One file holds an import's three kinds of row: a rating, a reply that went into it, and a reply to a steering request.
_COLUMNS = {"kind": "varchar", **RATING_COLUMNS, **REPLY_COLUMNS, **REQUEST_COLUMNS}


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
        paths = _with_rest_of_export(study.ratings)
        files = [read_ratings_file(path, study, neighborhoods, too_small) for path in paths]
        warnings += [warning for file in files for warning in file.warnings]
        ratings = _combine(paths, [file.ratings for file in files])
        steering = pd.concat(file.steering for file in files)
        kinds = [
            ratings.assign(kind="rating"),
            *(file.replies.assign(kind="reply") for file in files),
            _with_unanswered(steering, study, neighborhoods).assign(kind=STEERING),
        ]
        registry = with_rows(workspace.ratings, registry, stack(kinds, _COLUMNS))
        count = len(ratings) + len(steering)
    save_registry(workspace.ratings, registry)
    return count, warnings


def with_rows(folder: Path, registry: Registry, rows: pd.DataFrame) -> Registry:
    """Store imported rows under a name that follows from them, and enter them in the registry."""
    said = pd.util.hash_pandas_object(rows[["model", "prompt", "reply", "label", "rating"]], index=False)
    ratings = rows.loc[rows["kind"] == "rating", list(RATING_COLUMNS)]
    name = f"{digest(ratings.to_csv(index=False), said.tolist())}.parquet"
    groups = [
        ImportedGroup(**group, file=name, format_version=FORMAT)
        for group in rows[GROUP].drop_duplicates().to_dict("records")
    ]
    registry, path = registry.with_imports(groups), folder / groups[0].path
    try:
        _read(path, ())
    except DamagedFileError:
        write_parquet(path, rows.fillna({"rated_at": datetime.now(UTC)}), _COLUMNS)
    return registry


def imported_rows(folder: Path, registry: Registry) -> pd.DataFrame:
    """The rows that are in use. Their `kind` is `rating`, `reply` or `steering`."""
    groups = pd.DataFrame(
        [vars(group) | {"path": group.path} for group in registry.imports], columns=[*GROUP, "path"]
    )
    files = [
        _read(folder / path, wanted["base_model"].unique()).merge(wanted[GROUP], on=GROUP)
        for path, wanted in groups.groupby("path")
    ]
    return stack(files, _COLUMNS).fillna({"kind": "rating"})


def _with_rest_of_export(paths: Sequence[Path]) -> list[Path]:
    """An export keeps control prompts and steering beside its ratings, and the verdict rests on all three."""
    tables = ("marts.control_prompts.", "marts.steering_replies.")
    beside = [
        path.with_name(path.name.replace("marts.ratings.", table)) for path in paths for table in tables
    ]
    return [*paths, *(path for path in beside if path not in paths and path.is_file() and _has_rows(path))]


def _has_rows(path: Path) -> bool:
    return not read_table(path, {"model": ["model"]}, required=["model"]).empty


def _with_unanswered(
    steering: pd.DataFrame, study: Study, neighborhoods: Sequence[Neighborhood]
) -> pd.DataFrame:
    """A request that the files leave out gets a row with no reply, so that leaving a person out is no way to pass."""
    whole, steering = steering[steering["prompt_id"] == ""], steering[steering["prompt_id"] != ""]
    if steering.empty:
        return whole
    prompts = exported_prompts(study.model_copy(update={"probes": (STEERING,)}), neighborhoods)
    prompts = prompts[prompts["person"].notna()].drop(columns=["model", "reply"]).fillna({"variant": ""})
    asked = steering[["model", "base_model", "variant", "city"]].drop_duplicates().merge(prompts)
    replies = steering[["model", "reply"]].assign(prompt_id=steering["prompt_id"].str.lower())
    return pd.concat([whole, asked.merge(replies, how="left").rename(columns={"system": "system_prompt"})])


def _read(path: Path, models: Collection[str]) -> pd.DataFrame:
    try:
        return pd.read_parquet(path)
    except (OSError, pa.ArrowException) as error:
        raise DamagedFileError(
            f"{path}, which holds the imported ratings of {', '.join(models)}, is damaged or missing. Import their "
            "file again with --ratings, restore it from a backup, or drop them with --forget."
        ) from error


def _combine(paths: Sequence[Path], frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    ratings = pd.concat([stack([frame], RATING_COLUMNS) for frame in frames], keys=range(len(frames)))
    repeated = ratings[ratings.duplicated(KEY, keep=False)].sort_values(KEY)
    if len(repeated):
        first, second = (paths[index[0]] for index in repeated.index[:2])
        raise InputError(
            f"{first} and {second} both rate the same prompts for `{repeated['model'].iloc[0]}`. Put repeated "
            "replies in one file, or give the models different names."
        )
    return ratings.sort_values(KEY, ignore_index=True)
