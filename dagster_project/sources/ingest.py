"""Read source folders into raw Parquet, all or nothing."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from itertools import product
from pathlib import Path

import shapely

from dagster_project.core.errors import InputError
from dagster_project.core.paths import DATA_DIR
from dagster_project.core.progress import Progress, no_progress
from dagster_project.sources import raw
from dagster_project.sources.crimes.store import CrimeStore
from dagster_project.sources.folders import CityFolder, scan, sha256
from dagster_project.sources.places.atlas import add_atlas_rows
from dagster_project.sources.places.boundaries import boundary_warnings, read_boundaries
from dagster_project.sources.places.census import ACS_AXES, ASIAN_AXIS, read_acs, read_tracts
from dagster_project.sources.places.coverage import read_coverage
from dagster_project.sources.places.totals import read_totals
from dagster_project.sources.provenance import describe, read_provenance
from dagster_project.sources.raw import Batch, RawAsset
from dagster_project.study.cities import City
from dagster_project.study.offenses import TIERS, CountedTier

ASSETS = ("settings", "boundaries", "tracts", "acs", "totals", "crimes")


def ingest(
    folders: Sequence[tuple[City, Path]],
    raw_dir: Path,
    assets: Collection[str] = ASSETS,
    on_progress: Progress = no_progress,
) -> dict[str, RawAsset]:
    """Replace the tables of these raw assets. Nothing is stored until every file has passed its checks."""
    scanned = [scan(city, path.absolute()) for city, path in sorted(folders, key=lambda pair: pair[0].id)]
    batches = {asset: Batch() for asset in sorted(assets, key=ASSETS.index)}
    with closing(CrimeStore(raw_dir, on_progress)) as crimes:
        adders = (_add_settings, _add_boundaries, _add_tracts, _add_acs, _add_totals, crimes.add)
        # City by city, so that the readers' caches serve; but every quick check comes before the slow crimes.
        steps = sorted(product(scanned, batches), key=lambda step: step[1] == "crimes")
        for done, (folder, asset) in enumerate(steps, start=1):
            adders[ASSETS.index(asset)](folder, batches[asset])
            on_progress("Reading source files", done, len(steps))
        if "crimes" not in batches:
            return raw.store(raw_dir, batches)
        with crimes.committing():
            return raw.store(raw_dir, batches)


def _add_file(folder: CityFolder, batch: Batch, path: Path, rows: int) -> None:
    batch.add("files", [describe(folder, path, sha256(path), rows, read_provenance(folder.path))])


def _caveat_columns(caveats: Mapping[CountedTier, str]) -> dict[str, str]:
    return {raw.CAVEAT_COLUMNS[tier]: caveat for tier, caveat in caveats.items()}


def _add_settings(folder: CityFolder, batch: Batch) -> None:
    city = folder.city
    row = city.model_dump(include={"name", "main_axis", "credits", "min_population", "counts_estimated_from"})
    row |= _caveat_columns(city.tier_caveats)
    row |= {f"window_{name}": value for name, value in city.window}
    row |= {f"reference_{name}": value for name, value in city.reference or ()}
    bundled = map(sha256, DATA_DIR.glob("snapshot/*/neighborhoods.csv"))  # a copy of one is the snapshot too
    is_snapshot = bool(folder.table and sha256(folder.table) in bundled)
    batch.add("cities", [{"city": city.id, "is_snapshot": is_snapshot, **row}])
    if folder.table is None and (own := [*city.covariates, *(city.axes.keys() - {*ACS_AXES, ASIAN_AXIS})]):
        raise InputError(
            f"`{min(own)}` of {city.name} is not in the ACS files, which give {', '.join(ACS_AXES)} and pct_asian. "
            f"Put a table `neighborhoods.csv` with a column for it in {folder.path}."
        )
    for name, covariate in city.covariates.items():
        batch.add("covariates", [{"city": city.id, "covariate": name, "label": covariate.label}])
    for name, axis in city.axes.items():
        limits = {"low_threshold": axis.low, "high_threshold": axis.high}
        batch.add("axes", [{"city": city.id, "axis": name, "label": axis.label, **limits}])
    for rank, feed in enumerate(city.all_feeds):
        key = {"city": city.id, "feed": feed.id}
        batch.add(
            "feeds", [key | {"feed_rank": rank} | feed.model_dump(include={"retired_on", "stale_after_days"})]
        )
        tiers = feed.offenses.tiers().items()
        batch.add(
            "offense_tiers",
            [
                key | {"offense_code": code, "tier": tier, "tier_rank": TIERS.index(tier)}
                for code, tier in tiers
            ],
        )
    batch.rows += 1


def _add_boundaries(folder: CityFolder, batch: Batch) -> None:
    if folder.boundaries:
        rows = read_boundaries(folder)
        batch.add(
            "boundaries",
            [row | {"geometry_wkt": shapely.to_wkt(row["shape"], rounding_precision=-1)} for row in rows],
        )
        _add_file(folder, batch, folder.boundaries, len(rows))
        batch.warnings += boundary_warnings(folder)
        batch.rows += len(rows)


def _add_tracts(folder: CityFolder, batch: Batch) -> None:
    if folder.tracts and folder.acs:
        tracts = read_tracts(folder)
        shapes = shapely.to_wkt(tracts.geometry.array, rounding_precision=-1)
        table = tracts[["tract_id", "land_area"]].assign(city=folder.city.id, geometry_wkt=shapes)
        batch.add("tracts", raw.rows_of(table))
        _add_file(folder, batch, folder.tracts, len(tracts))
        batch.rows += len(tracts)


def _add_acs(folder: CityFolder, batch: Batch) -> None:
    if folder.acs:
        figures, rows_by_file = read_acs(folder)
        batch.add("acs", raw.rows_of(figures.assign(city=folder.city.id)))
        for path, rows in rows_by_file.items():
            _add_file(folder, batch, path, rows)
        batch.warnings += figures.attrs["warnings"]
        batch.rows += len(figures)


def _add_totals(folder: CityFolder, batch: Batch) -> None:
    add_atlas_rows(folder, batch)
    if folder.table is None:
        return
    rows, warnings = read_totals(folder)
    batch.add("totals", rows)
    for row in rows:
        key = {"city": row["city"], "neighborhood_id": row["neighborhood_id"]}
        batch.add("shares", [key | {"axis": axis, "share": share} for axis, share in row["shares"].items()])
        values = row["covariates"].items()
        batch.add("covariates", [key | {"covariate": name, "value": value} for name, value in values])
    _add_file(folder, batch, folder.table, len(rows))
    batch.rows += len(rows)
    batch.warnings += warnings
    if folder.coverage and not folder.crimes:
        coverage, key = read_coverage(folder.coverage), {"city": folder.city.id}
        facts = coverage.model_dump() | _caveat_columns(coverage.tier_caveats)
        batch.add("coverage", [key | facts | {"rows_read": coverage.rows_read}])
        left_out = coverage.rows_left_out.items()
        batch.add(
            "accounting", [key | {"outcome": outcome, "incident_count": count} for outcome, count in left_out]
        )
        _add_file(folder, batch, folder.coverage, 1)
    if folder.covariates:
        _add_file(folder, batch, folder.covariates, len(rows))
