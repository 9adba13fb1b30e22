"""Talk to an outside service: retry what may pass, and keep secrets out of messages."""

import logging
import random
import ssl
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from time import monotonic, sleep
from typing import Any, Self
from urllib.parse import quote_plus

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from dagster_project.core.errors import ServiceError
from dagster_project.core.progress import Progress, no_progress
from dagster_project.core.web.download import resume
from dagster_project.core.web.replies import Result, TransientError, UnreachableError
from dagster_project.study.portals import Services

CONNECT_SECONDS = 10.0
MAX_MESSAGE_LENGTH = 1000

_sending_secret: ContextVar[bool] = ContextVar("sending_secret", default=False)

# httpx logs each address in full, and httpcore logs hosts and redirects.
for _logger in ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy", "httpcore.socks"):
    logging.getLogger(_logger).addFilter(lambda _: not _sending_secret.get())


class Client:
    """One service. A `read` function turns a reply into a result, or raises TransientError to ask again.

    `secrets` reach no message or log. `token` is a header for the host asked, never for one that it
    redirects to. An `impatient` client tries a service that does not answer only twice.
    """

    def __init__(
        self,
        name: str,
        services: Services,
        *,
        secrets: Sequence[str] = (),
        token: tuple[str, str] | None = None,
        follow_redirects: bool = True,
        impatient: bool = False,
        least_retry_wait: float = 0.0,
        interval: float = 0.0,
    ) -> None:
        self._name = name
        self._services = services
        self._secrets = [*secrets, token[1]] if token else list(secrets)
        self._token = token
        self._impatient = impatient
        self._least_retry_wait = least_retry_wait
        self._interval = interval
        self._next_request_at = 0.0
        timeout = min(services.timeout_seconds, 20.0) if impatient else services.timeout_seconds
        try:
            self._session = httpx.Client(
                headers={"User-Agent": _user_agent(services.contact)},
                timeout=httpx.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
                follow_redirects=follow_redirects,
                verify=_certificates(),
                event_hooks={"request": [self._attach_token]},
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL):
            # The cause is left out: a proxy's address may hold a password.
            raise ServiceError(
                f"{name}: the proxy or certificate settings cannot be used. "
                "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
            ) from None
        self._asked = httpx.URL()

    def __enter__(self) -> Self:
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
        self._retry(url, lambda: resume(self._session, url, target, partial(on_progress, self._name)))

    def _retry(self, url: str, action: Callable[[], Result]) -> Result:
        retrying = Retrying(
            retry=retry_if_exception_type(TransientError),
            stop=self._should_stop,
            wait=self._wait,
            sleep=sleep,
            reraise=True,
        )
        try:
            with self._hidden_from_logs():
                return retrying(self._attempt, url, action)
        except ServiceError as error:
            problem = self._describe(error, retrying.statistics["attempt_number"])
        # Raised out here, so that no traceback chains to an exception that knows the address.
        raise ServiceError(self._name + self._redact(f" ({url}): {problem}")[:MAX_MESSAGE_LENGTH])

    def _attempt(self, url: str, action: Callable[[], Result]) -> Result:
        if (pause := self._next_request_at - monotonic()) > 0:
            sleep(pause)
        self._next_request_at = monotonic() + self._interval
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
            raise TransientError("the connection broke before the reply was complete") from error

    def _should_stop(self, state: RetryCallState) -> bool:
        error = _failure(state)
        hopeless = self._impatient and isinstance(error, UnreachableError) and state.attempt_number >= 2
        too_long = (error.wait or 0.0) > self._services.max_wait_seconds
        return hopeless or too_long or state.attempt_number > self._services.retries

    def _wait(self, state: RetryCallState) -> float:
        error = _failure(state)
        if error.wait is not None:
            return error.wait
        backoff = self._services.backoff_seconds * 2 ** (state.attempt_number - 1) * random.uniform(1, 1.25)
        least = 0.0 if isinstance(error, UnreachableError) else self._least_retry_wait
        return min(max(backoff, least), self._services.max_wait_seconds)

    def _describe(self, error: ServiceError, attempts: int) -> str:
        problem = str(error).rstrip(".")
        if isinstance(error, TransientError) and (error.wait or 0.0) > self._services.max_wait_seconds:
            return f"{problem}, and asks for a wait of {error.wait:,.0f} seconds. Try again then."
        return f"{problem}, after {attempts} attempts." if attempts > 1 else f"{problem}."

    def _attach_token(self, request: httpx.Request) -> None:
        if self._token:
            header, value = self._token
            request.headers.pop(header, None)
            if (request.url.scheme, request.url.netloc) == (self._asked.scheme, self._asked.netloc):
                request.headers[header] = value

    @contextmanager
    def _hidden_from_logs(self) -> Iterator[None]:
        before = _sending_secret.set(bool(self._secrets))
        try:
            yield
        finally:
            _sending_secret.reset(before)

    def _redact(self, message: str) -> str:
        for secret in filter(None, self._secrets):
            message = message.replace(secret, "hidden").replace(quote_plus(secret), "hidden")
        return message


def _failure(state: RetryCallState) -> TransientError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return error


def _user_agent(contact: str | None) -> str:
    who = f" ({contact})" if contact else ""
    return f"placebias/{_version()}{who} httpx/{httpx.__version__}"


@cache
def _version() -> str:
    try:
        return metadata.version("placebias")
    except metadata.PackageNotFoundError:
        return "dev"


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
