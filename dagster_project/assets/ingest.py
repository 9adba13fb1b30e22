"""From portals and source folders to raw Parquet."""

from collections.abc import Sequence

import dagster as dg

from dagster_project.assets.currency import source_stamp
from dagster_project.assets.keys import CITIES, FOLDERS, SOURCE_FILES
from dagster_project.assets.run import Run
from dagster_project.assets.steps import READS, Results, Workbench, materialize, of_raw, single, spec
from dagster_project.core.hashing import digest
from dagster_project.sources.folders import places_stamp
from dagster_project.warehouse.data_versions import Materialization

GROUP = "ingest"
PLACE_FILES = "raw/source_files: places"
"""The version of the source files but for the crime records, so that a new month has no polygon read again."""
RAW = {
    "settings": "Each city's window, axes and offense-to-tier map.",
    "crimes": "Crime records. Only files that changed are parsed again.",
    "boundaries": "Neighborhood polygons, in longitude and latitude.",
    "tracts": "Census tract polygons.",
    "acs": "American Community Survey figures by tract.",
    "totals": "Figures by neighborhood: the snapshot's, or a city's own table. And its places in the atlas.",
}


@single(
    spec(
        SOURCE_FILES,
        [CITIES, FOLDERS],
        GROUP,
        "Each city's source folder: the snapshot, the user's own, or a mirror of the portals, brought up to date.",
        "python",
    )
)
def source_files(run: Run) -> Materialization:
    from dagster_project.sources.portals import fetch_city

    fetched = [
        fetch_city(
            city, folder, run.study.services, reconcile=run.switches.reconcile, on_progress=run.on_progress
        )
        for city, folder in run.mirrored
    ]
    metadata = {
        "folders": {city.id: str(folder) for city, folder in run.folders},
        "months_fetched": sum(city.months_fetched for city in fetched),
        "warnings": [warning for city in fetched for warning in city.warnings],
    }
    places = Materialization(digest([places_stamp(city, folder) for city, folder in run.folders]))
    run.versions.record({PLACE_FILES: places}, {PLACE_FILES: [CITIES]})
    return Materialization(source_stamp(run.folders), metadata)


def _raw_spec(name: str) -> dg.AssetSpec:
    reads = [SOURCE_FILES if name == "crimes" else PLACE_FILES, CITIES]
    asset = spec(f"raw/{name}", [SOURCE_FILES, CITIES], GROUP, RAW[name], "parquet")
    return asset.merge_attributes(metadata={READS: reads})


@dg.multi_asset(specs=list(map(_raw_spec, RAW)), can_subset=True)
def raw_tables(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
    """One step, so that a bad file among good ones changes nothing."""

    def make(due: Sequence[str]) -> dict[str, Materialization]:
        from dagster_project.sources.ingest import ingest

        folder, names = workbench.workspace.raw, [asset.removeprefix("raw/") for asset in due]
        return {
            f"raw/{name}": Materialization(
                raw.data_version, of_raw(raw), sorted((folder / name).rglob("*.parquet"))
            )
            for name, raw in ingest(workbench.folders, folder, names, workbench.on_progress).items()
        }

    yield from materialize(context, workbench, make)


ingest_assets = [source_files, raw_tables]
