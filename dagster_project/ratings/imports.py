"""Keep imported ratings in the workspace, so that their file is not needed again."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.ratings.columns import RATING_COLUMNS
from dagster_project.ratings.ratings_file import KEY, read_ratings_file
from dagster_project.ratings.roster import ImportedGroup, Roster, load_roster, save_roster
from dagster_project.ratings.sites import load_sites, small_areas
from dagster_project.warehouse.database import write_parquet
from dagster_project.warehouse.workspace import Workspace
from dagster_project.workbench import Workbench

GROUP = ["model", "base_model", "city", "template", "condition"]


def import_ratings(bench: Workbench) -> tuple[int, list[str]]:
    """Read every file before anything is stored. Returns the number of ratings, and warnings."""
    roster = load_roster(bench.workspace)
    for label in bench.switches.forget:
        roster = roster.without(label)
    count, files = 0, []
    if bench.study.ratings:
        sites, too_small = load_sites(bench.workspace), small_areas(bench.workspace)
        files = [read_ratings_file(path, bench.study, sites, too_small) for path in bench.study.ratings]
        ratings = _combine(bench.study.ratings, [file.ratings for file in files])
        name, count = f"{digest(ratings.to_csv())}.parquet", len(ratings)
        groups = ratings[GROUP].drop_duplicates().to_dict("records")
        roster = roster.with_imports(ImportedGroup(**group, file=name) for group in groups)
        path = _folder(bench.workspace) / name
        if not path.exists():
            write_parquet(path, ratings.assign(rated_at=datetime.now(UTC)), RATING_COLUMNS)
    save_roster(bench.workspace, roster)
    return count, [warning for file in files for warning in file.warnings]


def imported_ratings(workspace: Workspace, roster: Roster) -> list[pd.DataFrame]:
    if not roster.imports:
        return []
    groups = pd.DataFrame(group.model_dump() for group in roster.imports)
    return [
        pd.read_parquet(_folder(workspace) / name).merge(wanted[GROUP], on=GROUP)
        for name, wanted in groups.groupby("file")
    ]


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


def _folder(workspace: Workspace) -> Path:
    """The folder's name carries the format's version."""
    return workspace.ratings / "imported-v1"
