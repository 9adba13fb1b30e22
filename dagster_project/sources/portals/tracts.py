"""Fetch a state's census tracts, as the Census Bureau's cartographic shapefile."""

import zipfile
import zlib
from pathlib import Path

from dagster_project.core.errors import ServiceError
from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress
from dagster_project.core.web.client import HttpClient
from dagster_project.sources.portals.mirror import Mirror
from dagster_project.study.portals import Census, Services

NAME = "tracts.zip"


def fetch_tracts(census: Census, mirror: Mirror, services: Services, on_progress: Progress) -> str:
    """Cartographic tracts stop at the shore, so a lakefront tract's point is not out in the lake."""
    file = f"cb_{census.year}_{census.state}_tract_500k.zip"
    url = services.locate(f"{services.census_tracts_url}/GENZ{census.year}/shp/{file}")
    if mirror.current(NAME, digest(url)):
        return NAME
    draft = mirror.draft(NAME)
    with HttpClient("Census tracts", services) as client:
        client.download(url, draft, on_progress)
    if not _is_whole_shapefile(draft):
        draft.unlink()
        raise ServiceError(
            f"Census tracts ({url}): the file is not a whole zipped shapefile. Try again later."
        )
    mirror.commit(NAME, url=url, request=digest(url))
    return NAME


def _is_whole_shapefile(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None and any(name.endswith(".shp") for name in archive.namelist())
    except (zipfile.BadZipFile, zlib.error, EOFError):
        return False
