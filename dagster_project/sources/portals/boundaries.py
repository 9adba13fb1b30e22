"""Fetch a city's neighborhood polygons as one GeoJSON file."""

import json
import re
from typing import Any

import httpx

from dagster_project.core.errors import InputError, ServiceError
from dagster_project.core.hashing import digest
from dagster_project.core.web.client import HttpClient
from dagster_project.core.web.replies import PendingError
from dagster_project.sources.portals.arcgis_layer import Layer, is_cut_short, read_reply
from dagster_project.sources.portals.mirror import Mirror
from dagster_project.sources.portals.socrata import app_token
from dagster_project.study.portals import BoundaryPortal, Services

NAME = "boundaries.geojson"
SOCRATA_PATH = re.compile(r"/resource/\w{4}-\w{4}\.geojson$")
SOCRATA_LIMIT = 50_000


def fetch_boundaries(portal: BoundaryPortal, label: str, mirror: Mirror, services: Services) -> str:
    url = services.locate(portal.url)
    request = digest([portal.kind, url])
    if mirror.current(NAME, request, services.reconcile_days):
        return NAME
    address = httpx.URL(url)
    token = None
    if SOCRATA_PATH.search(address.path):
        token = app_token()
        if not address.params.keys() & {"$limit", "$query"}:  # or it stops at 1,000 features, unannounced
            address = address.copy_add_param("$limit", SOCRATA_LIMIT)
    with HttpClient(label, services, token=token) as client:
        if portal.kind == "arcgis":
            collection = _from_layer(Layer(portal.url, client, services))
        else:
            collection = client.get(str(address), _read_file)
    _check(collection, url)
    mirror.draft(NAME).write_text(json.dumps(collection, separators=(",", ":")), encoding="utf-8")
    mirror.commit(NAME, url=url, request=request, row_count=len(collection["features"]))
    return NAME


def _read_file(response: httpx.Response) -> dict[str, Any]:
    """ArcGIS Hub can report on its export, in place of sending it, with a 200 too."""
    reply = read_reply(response)
    if "features" in reply or not isinstance(status := reply.get("status"), str):
        return reply
    if reply.get("resultUrl"):
        raise InputError(f"{response.url} names the file and does not send it. Give it `redirect=true`.")
    if status in ("Failed", "CompletedWithErrors"):
        raise ServiceError(
            "it could not prepare the file. Try again later, or name the layer with `kind: arcgis`"
        )
    raise PendingError(f"it is still preparing the data ({status})")


def _from_layer(layer: Layer) -> dict[str, Any]:
    if layer.description.get("geometryType") != "esriGeometryPolygon":
        raise InputError(f"{layer.url} is not a layer of polygons. Check `boundaries.portal.url`.")
    expected = layer.count("1=1")
    features = [one for page in layer.pages("1=1", expected, outFields="*", f="geojson") for one in page]
    if len(features) != expected:
        raise ServiceError(
            f"{layer.url} sent {len(features)} polygons but counts {expected}. Try again later."
        )
    return {"type": "FeatureCollection", "features": features}


def _check(collection: dict[str, Any], url: str) -> None:
    if is_cut_short(collection):
        raise InputError(f"{url} sends only its first page. Give the layer's address, with `kind: arcgis`.")
    features = collection.get("features") or []
    if not any("Polygon" in (feature.get("geometry") or {}).get("type", "") for feature in features):
        raise InputError(
            f"{url} holds no GeoJSON polygons. Check `boundaries.portal.url`; on Socrata, it must name "
            "the dataset and not a map of it."
        )
