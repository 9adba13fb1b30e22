"""Talk to an outside service: retry what may pass, and keep secrets out of messages."""

import logging
import random
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from time import monotonic, sleep
from typing import Any, Self
from urllib.parse import quote_plus

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from dagster_project.core.errors import ServiceError
from dagster_project.core.progress import Progress, no_progress
from dagster_project.core.web.download import resume
from dagster_project.core.web.replies import PendingError, Result, RetryableError, UnreachableError
from dagster_project.core.web.settings import HttpSettings

CONNECT_SECONDS = 10.0
# ArcGIS Hub can take minutes to prepare a download. With the default settings, this waits for about 13.
POLLS_PER_RETRY, LONGEST_POLL_SECONDS = 6, 30.0
MAX_MESSAGE_LENGTH = 1000

_certificates = cache(httpx.create_ssl_context)
_sending_secret: ContextVar[bool] = ContextVar("sending_secret", default=False)

# httpx logs each address in full, and httpcore logs hosts and redirects.
for _logger in ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy", "httpcore.socks"):
    logging.getLogger(_logger).addFilter(lambda _: not _sending_secret.get())


@dataclass(repr=False)
class HttpClient:
    """One service. A `read` function turns a reply into a result, or raises RetryableError to ask again.

    `secrets` reach no message or log. `token` is a header for the host asked, never for one that it
    redirects to. An `impatient` client tries a service that does not answer only twice.
    """

    name: str
    settings: HttpSettings
    _: KW_ONLY
    secrets: Sequence[str] = ()
    token: tuple[str, str] | None = None
    follow_redirects: bool = True
    impatient: bool = False
    least_retry_wait: float = 0.0
    interval: float = 0.0

    def __enter__(self) -> Self:
        self._next_request_at = 0.0
        timeout = (
            min(self.settings.timeout_seconds, 20.0) if self.impatient else self.settings.timeout_seconds
        )
        try:
            self._session = httpx.Client(
                headers={"User-Agent": _user_agent(self.settings.contact)},
                timeout=httpx.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
                follow_redirects=self.follow_redirects,
                verify=_certificates(),
                event_hooks={"request": [self._attach_token]},
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL):
            # The cause is left out: a proxy's address may hold a password.
            raise ServiceError(
                f"{self.name}: the proxy or certificate settings cannot be used. "
                "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def get(
        self, url: str, read: Callable[[httpx.Response], Result], params: Mapping[str, Any] | None = None
    ) -> Result:
        return self._retry(url, lambda: read(self._session.get(url, params=params)))

    def post(self, url: str, read: Callable[[httpx.Response], Result], body: Any) -> Result:
        return self._retry(url, lambda: read(self._session.post(url, json=body)))

    def download(self, url: str, target: Path, on_progress: Progress = no_progress) -> None:
        """Stream to `target`, going on from what an earlier attempt or run left there."""
        self._retry(url, lambda: resume(self._session, url, target, partial(on_progress, self.name)))

    def _retry(self, url: str, action: Callable[[], Result]) -> Result:
        secrets = [secret for secret in (*self.secrets, self.token and self.token[1]) if secret]
        retrying = Retrying(
            sleep, self._stop, self._wait, retry_if_exception_type(RetryableError), reraise=True
        )
        before = _sending_secret.set(bool(secrets))
        try:
            return retrying(self._attempt, url, action)
        except ServiceError as error:
            problem, attempts = f" ({url}): {str(error).rstrip('.')}", retrying.statistics["attempt_number"]
            if isinstance(error, RetryableError) and (error.wait or 0) > self.settings.max_wait_seconds:
                problem += f", and asks for a wait of {error.wait:,.0f} seconds. Try again then"
            elif attempts > 1:
                problem += f", after {attempts} attempts"
        finally:
            _sending_secret.reset(before)
        for secret in secrets:
            problem = problem.replace(secret, "hidden").replace(quote_plus(secret), "hidden")
        # Raised out here, so that no traceback chains to an exception that knows the address.
        raise ServiceError(f"{self.name}{problem[:MAX_MESSAGE_LENGTH]}.")

    def _attempt(self, url: str, action: Callable[[], Result]) -> Result:
        if (pause := self._next_request_at - monotonic()) > 0:
            sleep(pause)
        self._next_request_at = monotonic() + self.interval
        try:
            self._asked = httpx.URL(url)
            return action()
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, UnicodeError) as error:
            raise ServiceError("the address, or the token for it, is malformed") from error
        except httpx.TooManyRedirects as error:
            raise ServiceError("it redirects in a circle") from error
        except httpx.TimeoutException as error:
            raise UnreachableError("no answer in time") from error
        except (httpx.ConnectError, httpx.ProxyError) as error:
            raise UnreachableError(f"cannot connect ({error})") from error
        except httpx.RequestError as error:
            raise RetryableError("the connection broke before the reply was complete") from error

    def _stop(self, state: RetryCallState) -> bool:
        error, retries = _failure(state), self.settings.retries
        if self.impatient and isinstance(error, UnreachableError):
            retries = min(retries, 1)
        if isinstance(error, PendingError):
            retries *= POLLS_PER_RETRY
        return state.attempt_number > retries or (error.wait or 0) > self.settings.max_wait_seconds

    def _wait(self, state: RetryCallState) -> float:
        error, first, longest = _failure(state), self.settings.backoff_seconds, self.settings.max_wait_seconds
        if isinstance(error, PendingError):
            longest = min(longest, LONGEST_POLL_SECONDS)
        least = 0 if isinstance(error, UnreachableError) else min(self.least_retry_wait, longest)
        backoff = wait_exponential(first * random.uniform(1, 1.25), longest)
        return max(backoff(state), least) if error.wait is None else error.wait

    def _attach_token(self, request: httpx.Request) -> None:
        if self.token:
            request.headers.pop(self.token[0], None)
            if (request.url.scheme, request.url.netloc) == (self._asked.scheme, self._asked.netloc):
                request.headers[self.token[0]] = self.token[1]


def _failure(state: RetryCallState) -> RetryableError:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, RetryableError)
    return error


def _user_agent(contact: str | None) -> str:
    version = next((found.version for found in metadata.distributions(name="placebias")), "dev")
    return f"placebias/{version}{f' ({contact})' if contact else ''} httpx/{httpx.__version__}"
