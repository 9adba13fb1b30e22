"""A crime feed on a Socrata site, through SODA 2.1, which needs no key."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Any

import httpx

from dagster_project.core.errors import InputError, ServiceError
from dagster_project.core.web.client import Client
from dagster_project.core.web.replies import TransientError, read_json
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
from dagster_project.study.portals import Services, SocrataPortal

TOKEN_VARIABLE = "SOCRATA_APP_TOKEN"
TOKEN_HEADER = "X-App-Token"
DATE_TYPES = ("calendar_date", "floating_timestamp")
MONTH = "pb_month"


def app_token() -> tuple[str, str] | None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    return (TOKEN_HEADER, token) if token else None


class SocrataFeed:
    def __init__(self, feed: Feed, portal: SocrataPortal, client: Client, services: Services) -> None:
        self._feed = feed
        self._client = client
        self._page_size = services.page_size
        self._url = services.locate(f"{portal.url}/resource/{portal.dataset}.json")
        self._metadata_url = services.locate(f"{portal.url}/api/views/{portal.dataset}.json")

    def stamp(self) -> str | None:
        updated = self._metadata.get("rowsUpdatedAt")
        return None if updated is None else str(updated)

    def summarize(self, first: Month, last: Month) -> dict[Month, Summary]:
        roles = [role for role in GROUPED_ROLES if role in self._fields]
        groupings = [self._groups(first, last, self._fields[role]) for role in roles]
        return {month: summary_of([groups[month] for groups in groupings]) for month in list(groupings[0])}

    def pages(self, month: Month, expected_rows: int) -> Iterator[list[Row]]:
        fields = self._fields.items()
        for page in self._paged(self._month_query(month), expected_rows):
            yield [
                (row.get(":id", ""), {role: _text(row.get(name)) for role, name in fields}) for row in page
            ]

    def address(self, month: Month) -> str:
        return str(httpx.URL(self._url, params=self._month_query(month)))

    @cached_property
    def _metadata(self) -> dict[str, Any]:
        return self._client.get(self._metadata_url, lambda response: _read(response, dict))

    @cached_property
    def _types(self) -> dict[str, str]:
        return {column["fieldName"]: column.get("dataTypeName", "") for column in self._columns}

    @property
    def _columns(self) -> list[dict[str, Any]]:
        return self._metadata.get("columns", [])

    @cached_property
    def _fields(self) -> dict[FeedRole, str]:
        if not self._columns:
            # Nothing to check against: a wrong name then draws the portal's own error.
            return {role: headers[0] for role, headers in self._feed.columns.items()}
        offered = {column["fieldName"]: column.get("name", "") for column in self._columns}
        fields = find_fields(self._feed, offered, self._url)
        if self._types[fields["date"]] not in (*DATE_TYPES, ""):
            raise not_a_date(self._url, fields["date"], self._types[fields["date"]])
        return fields

    def _month_query(self, month: Month) -> dict[str, str]:
        # Without a unique order, pages overlap and skip rows.
        selected = ",".join([":id", *dict.fromkeys(self._fields.values())])
        return {"$select": selected, "$where": self._between(month, month), "$order": ":id"}

    def _between(self, first: Month, last: Month) -> str:
        field = self._fields["date"]
        return f"{field} >= '{first.first_day}T00:00:00' AND {field} < '{last.following.first_day}T00:00:00'"

    def _groups(self, first: Month, last: Month, by: str) -> dict[Month, list[Group]]:
        month = f"date_trunc_ym({self._fields['date']})"
        query = {
            "$select": ",".join([f"{month} AS {MONTH}", by, *self._aggregates()]),
            "$where": self._between(first, last),
            "$group": f"{month},{by}",
            "$order": f"{month},{by}",
        }
        groups: dict[Month, list[Group]] = defaultdict(list)
        for page in self._paged(query):
            for group in page:
                groups[Month.of(date.fromisoformat(group[MONTH][:10]))].append(group)
        return groups

    def _aggregates(self) -> list[str]:
        numeric = [role for role in SUMMED_ROLES if self._types.get(self._fields.get(role, "")) == "number"]
        aggregates = [
            f"count(*) AS {COUNT}",
            f"min(:updated_at) AS {FIRST_TOUCHED}",
            f"max(:updated_at) AS {LAST_TOUCHED}",
            *(f"sum({self._fields[role]}) AS {SUM_OF}{role}" for role in numeric),
        ]
        if "updated" in self._fields:
            aggregates.append(f"max({self._fields['updated']}) AS pb_updated")
        return aggregates

    def _paged(self, query: dict[str, str], expected: int | None = None) -> Iterator[list[dict[str, Any]]]:
        offset, before = 0, None
        while page := self._client.get(
            self._url, _read_rows, query | {"$limit": self._page_size, "$offset": offset}
        ):
            if page == before:
                raise ServiceError(f"{self._url} sends the same page again and again.")
            yield page
            offset, before = offset + len(page), page
            # A short page alone does not mark the end: some sites cap $limit.
            if expected is not None and offset >= expected and len(page) < self._page_size:
                return


def _read(response: httpx.Response, shape: type[Any]) -> Any:
    if response.status_code == httpx.codes.FORBIDDEN and TOKEN_HEADER in response.request.headers:
        raise InputError(
            f"{response.url.host} refuses the token in {TOKEN_VARIABLE}. Correct it or unset it."
        )
    return read_json(response, shape)


def _read_rows(response: httpx.Response) -> list[dict[str, Any]]:
    rows = _read(response, list)
    if not all(isinstance(row, dict) for row in rows):
        raise TransientError("the reply is not a list of rows")
    return rows


def _text(value: Any) -> str | None:
    """Socrata sends all as text, except flags and its two kinds of point."""
    match value:
        case None | str():
            return value
        case {"coordinates": [x, y, *_], "type": "Point"} | {"longitude": x, "latitude": y}:
            return f"POINT ({x} {y})"
        case dict():
            return None  # a location that has a street address and no point
    return json.dumps(value)
