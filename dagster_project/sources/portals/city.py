"""Fetch all that a city's file names, or only ask whether its feeds changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress, no_progress
from dagster_project.core.web.client import HttpClient
from dagster_project.sources.portals.acs import fetch_acs
from dagster_project.sources.portals.arcgis import ArcgisFeed
from dagster_project.sources.portals.arcgis_layer import Layer
from dagster_project.sources.portals.boundaries import fetch_boundaries
from dagster_project.sources.portals.crimes import FeedSync, months_of
from dagster_project.sources.portals.feed import RemoteFeed
from dagster_project.sources.portals.mirror import Mirror
from dagster_project.sources.portals.socrata import SocrataFeed, app_token
from dagster_project.sources.portals.tracts import fetch_tracts
from dagster_project.study.cities import City, Feed
from dagster_project.study.portals import Services

# A sensor's tick is short, and the next one asks again.
STAMP_PATIENCE = {"retries": 1, "timeout_seconds": 15.0, "max_wait_seconds": 5.0}


@dataclass(frozen=True)
class Fetched:
    """Months are counted over all feeds. `rows` is all that the mirror now holds."""

    months_fetched: int
    months_kept: int
    rows: int
    warnings: list[str]


def fetch_city(
    city: City,
    folder: Path,
    services: Services,
    *,
    reconcile: bool = False,
    on_progress: Progress = no_progress,
) -> Fetched:
    """Make `folder` a source folder that equals a fresh fetch. `reconcile` fetches every file again.

    A failure or a kill loses nothing, and the next call goes on from there.
    """
    _require_portals(city)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        mirror = Mirror(folder)
        if reconcile:
            mirror.distrust_all()
        names, months = [], dict[str, bool]()
        if city.boundaries.portal:
            names.append(
                fetch_boundaries(city.boundaries.portal, f"{city.name} boundaries", mirror, services)
            )
        if city.census:
            names.append(fetch_acs(city, mirror, services, on_progress))
            names.append(fetch_tracts(city.census, mirror, services, on_progress))
        for feed in city.feeds:
            with _connect(city, feed, services) as remote:
                sync = FeedSync(city, feed, remote, mirror, services.reconcile_days, on_progress)
                months |= sync.run(may_be_emptied=reconcile)
        mirror.keep_only([*names, *months])
    fetched, rows = sum(months.values()), sum(mirror.records[name]["row_count"] for name in months)
    return Fetched(fetched, len(months) - fetched, rows, mirror.warnings)


def feed_stamp(city: City, services: Services) -> str:
    """A text that changes when one of the city's feeds does. It usually costs one request a feed."""
    _require_portals(city)
    brief = {key: min(getattr(services, key), most) for key, most in STAMP_PATIENCE.items()}
    stamps = {}
    for feed in city.feeds:
        with _connect(city, feed, services.model_copy(update=brief)) as remote:
            stamps[feed.id] = remote.stamp() or digest(
                {str(month): asdict(one) for month, one in remote.summarize(*months_of(city)).items()}
            )
    return digest(stamps)


def _require_portals(city: City) -> None:
    lacking = [f"feed `{feed.id}`" for feed in city.feeds if feed.portal is None]
    if lacking or not (city.feeds or city.boundaries.portal):
        which = ", ".join(lacking) or "a feed or the boundaries"
        raise InputError(
            f"{city.name} cannot be fetched: its file gives no `portal` for {which}. "
            "Add one, or name a folder of its files as the city's `source`."
        )


@contextmanager
def _connect(city: City, feed: Feed, services: Services) -> Iterator[RemoteFeed]:
    assert feed.portal is not None
    token = app_token() if feed.portal.kind == "socrata" else None
    with HttpClient(f"{city.name}, feed `{feed.id}`", services, token=token) as client:
        if feed.portal.kind == "socrata":
            yield SocrataFeed(feed, feed.portal, client, services)
        else:
            yield ArcgisFeed(feed, Layer(feed.portal.url, client, services), city.time_zone)
