"""Read a service's reply, and tell a failure that may pass from one that will not."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx

from dagster_project.core.errors import ServiceError

Result = TypeVar("Result")

RETRY_STATUSES = frozenset({408, 429, 500, 502, 503, 504})


class RetryableError(ServiceError):
    """A failure that may pass. `wait` is the pause that the service asked for, in seconds."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait


class UnreachableError(RetryableError):
    """No connection, or no answer in time."""


class PendingError(RetryableError):
    """The service is preparing its answer, as Socrata and ArcGIS Hub say with a 202."""


def retry_after(header: str | None) -> float | None:
    """The seconds in a Retry-After header, which holds a number or a date."""
    text = (header or "").strip()
    if text.isascii() and text.replace(".", "", 1).isdigit():
        return float(text)
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


def check_status(response: httpx.Response) -> None:
    """Raise unless the status means success, quoting the service's own explanation if it gave one."""
    problem, wait = f"HTTP {response.status_code}", retry_after(response.headers.get("Retry-After"))
    if response.status_code == httpx.codes.ACCEPTED:
        raise PendingError(f"{problem}, it is still preparing the data", wait)
    if not response.is_success:
        problem += _explanation(response)
        raise (
            RetryableError(problem, wait) if response.status_code in RETRY_STATUSES else ServiceError(problem)
        )


def read_json(response: httpx.Response, shape: type[Result]) -> Result:
    """The body, which must be a JSON `dict` or `list`. A cut reply or a maintenance page is retried."""
    check_status(response)
    try:
        body = response.json()
    except ValueError:
        body = None
    if not isinstance(body, shape):
        raise RetryableError(f"the reply is not the expected JSON ({media_type(response)})")
    return body


def _explanation(response: httpx.Response) -> str:
    try:
        body = response.json()
    except ValueError:
        return ""
    said = [body.get(key) for key in ("message", "error", "detail")] if isinstance(body, dict) else []
    return next((f", {text}" for text in said if isinstance(text, str)), "")


def media_type(response: httpx.Response) -> str:
    return response.headers.get("Content-Type", "no content type").partition(";")[0].strip().lower()
