"""A crime feed that is a layer of an ArcGIS service."""

import json
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import httpx

from dagster_project.core.errors import InputError
from dagster_project.sources.portals.arcgis_layer import Feature, Layer, is_cut_short
from dagster_project.sources.portals.feed import (
    COUNT,
    FIRST_TOUCHED,
    GROUPED_ROLES,
    LAST_TOUCHED,
    SUM_OF,
    SUMMED_ROLES,
    Group,
    Month,
    Row,
    Summary,
    find_fields,
    not_a_date,
    summary_of,
)
from dagster_project.study.cities import Feed, FeedRole

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
NUMBER_TYPES = ("Double", "Single", "Integer", "BigInteger")
GEOMETRY_ROLES: tuple[FeedRole, ...] = ("latitude", "longitude", "point")

# Its kind, the field it is taken of, and the name to return it under.
Statistic = tuple[str, str, str]


class ArcgisFeed:
    """ArcGIS sends times in UTC. They are written in the city's zone, else the layer's, else as sent."""

    def __init__(self, feed: Feed, layer: Layer, time_zone: str | None) -> None:
        self._feed = feed
        self._layer = layer
        self._city_zone = _zone(time_zone) if time_zone else None

    def stamp(self) -> str | None:
        edits = self._layer.description.get("editingInfo") or {}
        edited = edits.get("dataLastEditDate") or edits.get("lastEditDate")
        return None if edited is None else str(edited)

    def summarize(self, first: Month, last: Month) -> dict[Month, Summary]:
        # Grouping by month is beyond many servers, so each month is a query of its own.
        summaries = {month: self._summarize(month) for month in self._months_with_rows(first, last)}
        return {month: summary for month, summary in summaries.items() if summary.rows}

    def pages(self, month: Month, expected_rows: int) -> Iterator[list[Row]]:
        for page in self._layer.pages(self._between(month, month), expected_rows, **self._selection):
            yield [(str(self._layer.key_of(feature)), self._values(feature)) for feature in page]

    def address(self, month: Month) -> str:
        query = {"where": self._between(month, month), "outSR": 4326, "f": "json"} | self._selection
        return str(httpx.URL(f"{self._layer.url}/query", params=query))

    @cached_property
    def _fields(self) -> dict[FeedRole, str]:
        """On a layer of points, coordinates that no field holds come from the geometry."""
        layer = self._layer
        offered = {field["name"]: field.get("alias") or "" for field in layer.description["fields"]}
        has_points = layer.description.get("geometryType") == "esriGeometryPoint" and not self._feed.crs
        fields = find_fields(self._feed, offered, layer.url, optional=GEOMETRY_ROLES if has_points else ())
        if layer.types[fields["date"]] not in ("Date", "DateOnly"):
            raise not_a_date(layer.url, fields["date"], layer.types[fields["date"]])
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
            return _zone(reference["timeZoneIANA"])
        if self._city_zone is None:
            raise InputError(
                f"{self._layer.url} keeps its times in {reference['timeZone']}. "
                "Give that zone's IANA name, such as America/Denver, as the city's `time_zone`."
            )
        return self._city_zone

    def _between(self, first: Month, last: Month) -> str:
        field = self._fields["date"]
        return f"{field} >= {self._start_of(first)} AND {field} < {self._start_of(last.following)}"

    def _start_of(self, month: Month) -> str:
        if self._layer.types[self._fields["date"]] == "DateOnly":
            return f"DATE '{month.first_day}'"
        midnight = datetime.combine(month.first_day, time(), self._city_zone or self._layer_zone)
        return f"TIMESTAMP '{midnight.astimezone(self._layer_zone):%Y-%m-%d %H:%M:%S}'"

    def _months_with_rows(self, first: Month, last: Month) -> list[Month]:
        field = self._fields["date"]
        ends = [("min", field, "pb_first"), ("max", field, "pb_last")]
        groups = None if first == last else self._statistics(self._between(first, last), ends)
        if groups is None:
            return list(first.through(last))
        days = [self._text(field, value) for group in groups for value in group.values()]
        months = [Month.of(date.fromisoformat(day[:10])) for day in days if day]
        if not months:
            return []
        # A month to spare at each end: some servers leave statistics in the layer's own zone.
        start = Month.of(min(months).first_day - timedelta(days=1))
        return list(max(first, start).through(min(last, max(months).following)))

    def _summarize(self, month: Month) -> Summary:
        where = self._between(month, month)
        by = [self._fields[role] for role in GROUPED_ROLES if role in self._fields]
        groupings = [self._statistics(where, self._aggregates, field) for field in by]
        usable = [groups for groups in groupings if groups is not None]
        return summary_of(usable or [[{COUNT: self._layer.count(where)}]])

    @cached_property
    def _aggregates(self) -> list[Statistic]:
        types, fields = self._layer.types, self._fields
        numeric = [role for role in SUMMED_ROLES if types.get(fields.get(role, "")) in NUMBER_TYPES]
        aggregates = [("count", self._layer.key, COUNT)]
        aggregates += [("sum", fields[role], f"{SUM_OF}{role}") for role in numeric]
        if "updated" in fields:
            aggregates.append(("max", fields["updated"], "pb_updated"))
        if edited := (self._layer.description.get("editFieldsInfo") or {}).get("editDateField"):
            aggregates += [("min", edited, FIRST_TOUCHED), ("max", edited, LAST_TOUCHED)]
        return aggregates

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


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError) as error:
        raise InputError(f"`{name}` is not an IANA time zone, such as America/Denver.") from error
