"""A crime feed that is a layer of an ArcGIS service."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import httpx
from pandas import Period, period_range

from dagster_project.core.errors import InputError
from dagster_project.sources.portals.arcgis_layer import Feature, Layer, is_cut_short
from dagster_project.sources.portals.feed import (
    COUNT,
    Group,
    Row,
    Statistic,
    Summary,
    find_fields,
    grouped_fields,
    statistics_of,
    summary_of,
)
from dagster_project.study.cities import Feed, FeedRole

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
NUMBER_TYPES = ("Double", "Single", "Integer", "BigInteger")


class ArcgisFeed:
    """ArcGIS sends times in UTC. They are written in the city's zone, else the layer's, else as sent."""

    def __init__(self, feed: Feed, layer: Layer, time_zone: str | None) -> None:
        self._feed = feed
        self._layer = layer
        self._city_zone = ZoneInfo(time_zone) if time_zone else None

    def stamp(self) -> str | None:
        edits = self._layer.description.get("editingInfo") or {}
        edited = edits.get("dataLastEditDate") or edits.get("lastEditDate")
        return None if edited is None else str(edited)

    def summarize(self, first: Period, last: Period) -> dict[Period, Summary]:
        # Grouping by month is beyond many servers, so each month is a query of its own.
        summaries = {month: self._summarize(month) for month in self._months_with_rows(first, last)}
        return {month: summary for month, summary in summaries.items() if summary.rows}

    def pages(self, month: Period, expected_rows: int) -> Iterator[list[Row]]:
        for page in self._layer.pages(self._between(month, month), expected_rows, **self._selection):
            yield [(str(self._layer.key_of(feature)), self._values(feature)) for feature in page]

    def address(self, month: Period) -> str:
        query = {"where": self._between(month, month), "outSR": 4326, "f": "json"} | self._selection
        return str(httpx.URL(f"{self._layer.url}/query", params=query))

    @cached_property
    def _fields(self) -> dict[FeedRole, str]:
        """On a layer of points, coordinates that no field holds come from the geometry."""
        layer = self._layer
        offered = {field["name"]: field.get("alias") or "" for field in layer.description["fields"]}
        has_points = layer.description.get("geometryType") == "esriGeometryPoint" and not self._feed.crs
        optional = ("latitude", "longitude", "point") if has_points else ()
        fields = find_fields(self._feed, offered, layer.of_type("Date", "DateOnly"), layer.url, optional)
        return {role: name for role, name in fields.items() if layer.types[name] != "Geometry"}

    @cached_property
    def _selection(self) -> dict[str, str]:
        return {
            "outFields": ",".join(dict.fromkeys([self._layer.key, *self._fields.values()])),
            "returnGeometry": "true" if self._feed.columns.keys() - self._fields.keys() else "false",
        }

    @cached_property
    def _layer_zone(self) -> tzinfo:
        """The zone in which the server reads the times in a query."""
        reference = self._layer.description.get("dateFieldsTimeReference") or {}
        if reference.get("timeZone", "UTC") in ("UTC", "Unknown") and not reference.get("timeZoneIANA"):
            return UTC
        if reference.get("timeZoneIANA"):
            try:
                return ZoneInfo(reference["timeZoneIANA"])
            except (ZoneInfoNotFoundError, ValueError) as error:
                raise InputError(f"{self._layer.url} names an unknown time zone: {error}.") from error
        if self._city_zone is None:
            raise InputError(
                f"{self._layer.url} keeps its times in {reference['timeZone']}. "
                "Give that zone's IANA name, such as America/Denver, as the city's `time_zone`."
            )
        return self._city_zone

    def _between(self, first: Period, last: Period) -> str:
        field = self._fields["date"]
        return f"{field} >= {self._start_of(first)} AND {field} < {self._start_of(last + 1)}"

    def _start_of(self, month: Period) -> str:
        if self._layer.types[self._fields["date"]] == "DateOnly":
            return f"DATE '{month}-01'"
        midnight = datetime(month.year, month.month, 1, tzinfo=self._city_zone or self._layer_zone)
        return f"TIMESTAMP '{midnight.astimezone(self._layer_zone):%Y-%m-%d %H:%M:%S}'"

    def _months_with_rows(self, first: Period, last: Period) -> list[Period]:
        field = self._fields["date"]
        ends = [("min", field, "pb_first"), ("max", field, "pb_last")]
        groups = None if first == last else self._statistics(self._between(first, last), ends)
        if groups is not None:
            days = [self._text(field, value) for group in groups for value in group.values()]
            months = [Period(day[:7], "M") for day in days if day]
            if not months:
                return []
            # A month to spare at each end: some servers leave statistics in the layer's own zone.
            first, last = max(first, min(months) - 1), min(last, max(months) + 1)
        return list(period_range(first, last))

    def _summarize(self, month: Period) -> Summary:
        layer, where = self._layer, self._between(month, month)
        edited = (layer.description.get("editFieldsInfo") or {}).get("editDateField")
        wanted = statistics_of(self._fields, layer.of_type(*NUMBER_TYPES), layer.key, edited)
        groupings = [self._statistics(where, wanted, field) for field in grouped_fields(self._fields)]
        return summary_of([one for one in groupings if one is not None] or [[{COUNT: layer.count(where)}]])

    def _statistics(self, where: str, wanted: list[Statistic], by: str | None = None) -> list[Group] | None:
        """None where the layer computes no statistics, or will not send all the groups."""
        description = self._layer.description
        if not (description | description.get("advancedQueryCapabilities", {})).get("supportsStatistics"):
            return None
        keys = ("statisticType", "onStatisticField", "outStatisticFieldName")
        statistics = json.dumps([dict(zip(keys, one, strict=True)) for one in wanted])
        grouping = {"groupByFieldsForStatistics": by} if by else {}
        reply = self._layer.query(where=where, outStatistics=statistics, **grouping)
        return None if is_cut_short(reply) else [_attributes(one) for one in reply.get("features") or []]

    def _values(self, feature: Feature) -> dict[FeedRole, str | None]:
        attributes = _attributes(feature)
        values = {role: self._text(name, attributes.get(name.lower())) for role, name in self._fields.items()}
        point = feature.get("geometry") or {}
        x, y = point.get("x"), point.get("y")
        if isinstance(x, int | float) and isinstance(y, int | float):  # an empty point has "NaN" or null
            return {"longitude": str(x), "latitude": str(y), "point": f"POINT ({x} {y})", **values}
        return values

    def _text(self, field: str, value: Any) -> str | None:
        if value is None or isinstance(value, str):
            return value
        if self._layer.types[field] != "Date":
            return str(value)
        moment = (EPOCH + timedelta(milliseconds=value)).astimezone(self._city_zone or self._layer_zone)
        return moment.replace(tzinfo=None).isoformat(timespec="milliseconds")


def _attributes(feature: Feature) -> dict[str, Any]:
    """Some servers change the case of the names."""
    return {name.lower(): value for name, value in feature["attributes"].items()}
