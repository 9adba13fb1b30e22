"""Query one layer of an ArcGIS feature or map service."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import httpx

from dagster_project.core.errors import InputError, ServiceError
from dagster_project.core.web.client import HttpClient
from dagster_project.core.web.replies import RETRY_STATUSES, RetryableError, read_json
from dagster_project.study.portals import Services

Feature = dict[str, Any]


class Layer:
    def __init__(self, url: str, client: HttpClient, services: Services) -> None:
        # People copy the address of a layer's query page as often as the layer's own.
        self.url = services.locate(url).partition("?")[0].removesuffix("/query")
        self._client = client
        self._page_size = services.page_size

    @cached_property
    def description(self) -> dict[str, Any]:
        description = self._client.get(self.url, read_reply, {"f": "json"})
        if not description.get("fields"):
            raise InputError(f"{self.url} is not a layer. A layer's address ends in its number, as in `/0`.")
        return description

    @cached_property
    def types(self) -> dict[str, str]:
        return {one["name"]: one["type"].removeprefix("esriFieldType") for one in self.description["fields"]}

    def of_type(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.types.items() if kind in kinds]

    @cached_property
    def key(self) -> str:
        if not self.of_type("OID"):
            raise InputError(f"{self.url} has no object id field, so its rows cannot be paged.")
        return self.of_type("OID")[0]

    def query(self, **params: Any) -> dict[str, Any]:
        return self._client.get(f"{self.url}/query", read_reply, {"f": "json"} | params)

    def count(self, where: str) -> int:
        return int(self.query(where=where, returnCountOnly="true")["count"])

    def pages(self, where: str, expected: int, **params: Any) -> Iterator[list[Feature]]:
        """Paged by object id, which works on servers that have no offsets and cap a reply at any size."""
        params |= {"orderByFields": self.key, "outSR": 4326}
        if self.description.get("advancedQueryCapabilities", {}).get("supportsPagination"):
            cap = self.description.get("maxRecordCount") or self._page_size
            params["resultRecordCount"] = min(self._page_size, cap)
        received, last = 0, None
        while True:
            reply = self.query(where=where if last is None else f"{where} AND {self.key} > {last}", **params)
            features = reply.get("features") or []
            if not features:
                return
            yield features
            received += len(features)
            before, last = last, max(self.key_of(feature) for feature in features)
            if before is not None and last <= before:
                raise ServiceError(f"{self.url} sends the same page again and again.")
            if received >= expected and not is_cut_short(reply):
                return

    def key_of(self, feature: Feature) -> int:
        values = feature.get("attributes") or feature.get("properties") or {}
        return int(values[self.key] if self.key in values else feature["id"])


def is_cut_short(reply: dict[str, Any]) -> bool:
    """JSON says so at the top, GeoJSON there or under `properties`."""
    return any(part.get("exceededTransferLimit") for part in (reply, reply.get("properties") or {}))


def read_reply(response: httpx.Response) -> dict[str, Any]:
    """ArcGIS reports its errors with HTTP 200."""
    reply = read_json(response, dict)
    error = reply.get("error")
    if not isinstance(error, dict):
        return reply
    said = " ".join(str(text) for text in [error.get("message"), *(error.get("details") or [])] if text)
    kind = RetryableError if error.get("code") in RETRY_STATUSES else ServiceError
    raise kind(f"error {error.get('code')}, {said}")
