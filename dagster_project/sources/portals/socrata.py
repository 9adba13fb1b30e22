"""A crime feed on a Socrata site, through SODA 2.1, which needs no key."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import httpx
from pandas import Period

from dagster_project.core.errors import InputError, ServiceError
from dagster_project.core.web.client import HttpClient
from dagster_project.core.web.replies import RetryableError, read_json
from dagster_project.sources.portals.feed import (
    Group,
    Row,
    Summary,
    find_fields,
    grouped_fields,
    statistics_of,
    summary_of,
)
from dagster_project.study.cities import Feed, FeedRole
from dagster_project.study.portals import Services, SocrataPortal

TOKEN_VARIABLE = "SOCRATA_APP_TOKEN"
TOKEN_HEADER = "X-App-Token"
DATE_TYPES = ("calendar_date", "floating_timestamp", "")


def app_token() -> tuple[str, str] | None:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    return (TOKEN_HEADER, token) if token else None


class SocrataFeed:
    def __init__(self, feed: Feed, portal: SocrataPortal, client: HttpClient, services: Services) -> None:
        self._feed = feed
        self._client = client
        self._page_size = services.page_size
        self._url = services.locate(f"{portal.url}/resource/{portal.dataset}.json")
        self._metadata_url = services.locate(f"{portal.url}/api/views/{portal.dataset}.json")

    def stamp(self) -> str | None:
        updated = self._metadata.get("rowsUpdatedAt")
        return None if updated is None else str(updated)

    def summarize(self, first: Period, last: Period) -> dict[Period, Summary]:
        groupings = [self._groups(first, last, field) for field in grouped_fields(self._fields)]
        return {month: summary_of([groups[month] for groups in groupings]) for month in list(groupings[0])}

    def pages(self, month: Period, expected_rows: int) -> Iterator[list[Row]]:
        fields = self._fields.items()
        for page in self._paged(self._month_query(month), expected_rows):
            yield [
                (row.get(":id", ""), {role: _text(row.get(name)) for role, name in fields}) for row in page
            ]

    def address(self, month: Period) -> str:
        return str(httpx.URL(self._url, params=self._month_query(month)))

    @cached_property
    def _metadata(self) -> dict[str, Any]:
        return self._client.get(self._metadata_url, lambda response: _read(response, dict))

    def _of_type(self, *kinds: str) -> list[str]:
        columns = self._metadata.get("columns", [])
        return [column["fieldName"] for column in columns if column.get("dataTypeName", "") in kinds]

    @cached_property
    def _fields(self) -> dict[FeedRole, str]:
        offered = {
            column["fieldName"]: column.get("name", "") for column in self._metadata.get("columns", [])
        }
        if not offered:  # a wrong name then draws the portal's own error
            return {role: headers[0] for role, headers in self._feed.columns.items()}
        return find_fields(self._feed, offered, self._of_type(*DATE_TYPES), self._url)

    def _month_query(self, month: Period) -> dict[str, str]:
        # Without a unique order, pages overlap and skip rows.
        selected = ",".join([":id", *dict.fromkeys(self._fields.values())])
        return {"$select": selected, "$where": self._between(month, month), "$order": ":id"}

    def _between(self, first: Period, last: Period) -> str:
        field = self._fields["date"]
        return f"{field} >= '{first}-01T00:00:00' AND {field} < '{last + 1}-01T00:00:00'"

    def _groups(self, first: Period, last: Period, by: str) -> dict[Period, list[Group]]:
        month = f"date_trunc_ym({self._fields['date']})"
        wanted = statistics_of(self._fields, self._of_type("number"), "*", ":updated_at")
        selected = [
            f"{month} AS pb_month",
            by,
            *(f"{kind}({field}) AS {name}" for kind, field, name in wanted),
        ]
        query = {"$select": ",".join(selected), "$where": self._between(first, last)}
        groups: dict[Period, list[Group]] = defaultdict(list)
        for page in self._paged(query | dict.fromkeys(("$group", "$order"), f"{month},{by}")):
            for group in page:
                groups[Period(group["pb_month"][:7], "M")].append(group)
        return groups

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
        raise RetryableError("the reply is not a list of rows")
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
