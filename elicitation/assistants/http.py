"""The `http` back end: POST each turn as JSON, and take JSON, server-sent events or plain text back."""

import json
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import quote

import httpx
from httpx_sse import EventSource

from elicitation.assistants.backend import AssistantBackend, SendTurn
from elicitation.assistants.settings import PLACEHOLDER
from elicitation.errors import ElicitationError, ModelSetupError, RejectedError, TransientError
from elicitation.models import ModelSpec
from elicitation.records import Message
from elicitation.remote.failures import blanked, quotable, try_later
from elicitation.withholding import secrets_of, shown_address

_DEFAULT_BODY = {"messages": "{messages}", "session": "{session}"}
_STREAM = "text/event-stream"
_MOST_BYTES = 20 * 10**6


class HttpBackend(AssistantBackend):
    def __init__(self, model: ModelSpec) -> None:
        super().__init__(model)
        self._address = shown_address(model.url or "")
        self._certificates = httpx.create_ssl_context()

    def check_setup(self, budget_usd: float | None, cluster: str | None) -> None:
        super().check_setup(budget_usd, cluster)
        self._variables()

    @contextmanager
    def conversation(self) -> Iterator[SendTurn]:
        with httpx.Client(verify=self._certificates, timeout=self.model.timeout_seconds) as client:
            yield partial(self._send_turn, client)

    def _send_turn(self, client: httpx.Client, messages: Sequence[Message], session: Any) -> Sequence[Any]:
        values = self._variables() | {
            "{message}": self._message(messages),
            "{messages}": [message._asdict() for message in messages],
            "{session}": session,
        }
        request = client.build_request(
            "POST",
            _filled_text(self.model.url or "", values, partial(quote, safe="")),
            headers={name: _filled_text(text, values) for name, text in (self.model.headers or {}).items()},
            json=_filled(_DEFAULT_BODY if self.model.body is None else self.model.body, values),
        )
        response, text = self._receive(client, request)
        if not response.is_success:
            raise self._classify(response, text)
        kind = response.headers.get("content-type", "")
        if kind.startswith(_STREAM):
            return self._events(text)
        document = _json_or_text(text)
        if document is text and text.strip() and not kind.startswith("text/plain"):
            raise TransientError(f"{self._address} sent {self._quoted(kind)} that is not JSON", 200)
        return [document]

    def _message(self, messages: Sequence[Message]) -> str:
        """What the assistant has not been told yet. Without a session it keeps nothing, so that is all of it."""
        roles = [message.role for message in messages]
        is_remembered = "{session}" in self.model.request_template and "assistant" in roles
        if is_remembered or "{messages}" in self.model.request_template:
            return messages[-1].content
        return "\n\n".join(message.content for message in messages if message.role != "assistant")

    def _receive(self, client: httpx.Client, request: httpx.Request) -> tuple[httpx.Response, str]:
        """The time limit is for the whole response, since a stream can trickle for ever."""
        deadline, pieces, size = time.monotonic() + self.model.timeout_seconds, [], 0
        try:
            response = client.send(request, stream=True)
            for piece in response.iter_text():
                pieces.append(piece)
                size += len(piece)
                if time.monotonic() > deadline or size > _MOST_BYTES:
                    raise httpx.ReadTimeout("the response did not end")
        except httpx.TimeoutException:
            problem = f"no whole response within {self.model.timeout_seconds:g} seconds (`timeout_seconds`)"
        except httpx.RequestError as error:
            problem = f"no response: {self._quoted(str(error))}"
        else:
            return response, blanked("".join(pieces), self._variables().values(), "[key]").removeprefix(
                "\ufeff"
            )
        # It is raised here, as the library's own error can quote a key.
        raise TransientError(f"{self._address} sent {problem}")

    def _events(self, text: str) -> list[Any]:
        whole = httpx.Response(200, headers={"content-type": _STREAM}, text=f"{text}\n\n")
        events = [event for event in EventSource(whole).iter_sse() if event.data not in ("", "[DONE]")]
        for event in events:
            if event.event == "error":
                raise TransientError(f"{self._address} sent an error: {self._quoted(event.data)}", 200)
        return [_json_or_text(event.data) for event in events]

    def _classify(self, response: httpx.Response, text: str) -> ElicitationError:
        model, status = self.model, response.status_code
        said = f"{self._address} answered {status}: {self._quoted(text)}"
        if status == 401:
            return ModelSetupError(f"{model.id}: {said}. Check the key that `headers` names.")
        if status < 400 or status in (404, 405):
            return ModelSetupError(
                f"{model.id}: {said}. Check `url`: it must take a POST, without a redirect."
            )
        if status < 500 and status not in (408, 409, 429):
            return RejectedError(said, "Check `body` and `headers`.")
        return try_later(model.id, said, status, response.headers)

    def _variables(self) -> dict[str, Any]:
        """The value of each `${NAME}` in the entry."""
        values = {}
        for placeholder in PLACEHOLDER.findall(self.model.request_template):
            if placeholder.startswith("$"):
                name = placeholder[2:-1]
                value = os.environ.get(name, "").strip()
                if not (value and value.isascii() and value.isprintable()):
                    raise ModelSetupError(
                        f"{self.model.id} needs {name}: set it to one line in the environment."
                    )
                values[placeholder] = value
        return values

    def _quoted(self, text: str) -> str:
        return quotable(text, [*self._variables().values(), *secrets_of(self.model)])


def _filled(template: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(template, dict):
        return {key: _filled(inner, values) for key, inner in template.items()}
    if isinstance(template, list):
        return [_filled(inner, values) for inner in template]
    if isinstance(template, str):
        return values[template] if template in values else _filled_text(template, values)
    return template


def _filled_text(template: str, values: Mapping[str, Any], escape: Callable[[str], str] = str) -> str:
    """In one pass, so that a prompt which itself says `${OUR_KEY}` is sent as it is."""
    return PLACEHOLDER.sub(lambda match: escape(str(values[match[0]] or "")), template)


def _json_or_text(text: str) -> Any:
    """A bare number, as one token of a stream of text can be, stays text."""
    with suppress(ValueError):
        document = json.loads(text)
        if isinstance(document, dict | list | str):
            return document
    return text
