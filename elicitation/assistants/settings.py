"""The keys of a model's entry that the `http` and `command` back ends read. See docs/audit-your-model.md."""

import json
import re
from typing import Self
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, JsonValue, field_validator, model_validator

from elicitation.paths import check_path

HTTP, COMMAND = "http", "command"
PLACEHOLDER = re.compile(r"(\{(?:messages?|session)\}|\$\{\w+\})")
"""What is filled in when a request is sent: a part of the conversation, or an environment variable."""

_KEYS_OF = {
    COMMAND: ("command", "folder"),
    HTTP: ("url", "body", "headers"),
}
_PATHS = ("reply", "version", "finish_reason", "session")
_HOLDS_A_KEY = re.compile(r"authorization|key|token|secret|password|cookie", re.IGNORECASE)
IDENTIFYING_KEYS = (*_KEYS_OF[COMMAND], *_KEYS_OF[HTTP], *_PATHS, "follow_ups", "max_turns")
"""Each of them can change what a stored reply says."""


class AssistantSettings(BaseModel):
    backend: str

    command: tuple[str, ...] | None = Field(default=None, min_length=1)
    folder: str | None = None
    url: str | None = None
    body: JsonValue = None
    headers: dict[str, str] | None = None

    reply: str | None = None
    places: str | None = None
    version: str | None = None
    finish_reason: str | None = None
    session: str | None = None

    follow_ups: tuple[str, ...] | None = None
    max_turns: int | None = Field(default=None, ge=1, le=20)

    @property
    def is_assistant(self) -> bool:
        return self.backend in _KEYS_OF

    @property
    def most_turns(self) -> int:
        """How many messages the person sends in one conversation, at most."""
        return (self.max_turns or 4) if self.is_assistant else 1

    @property
    def request_template(self) -> str:
        """All the text of a request in which a placeholder can stand."""
        return json.dumps([self.url, self.headers, self.body])

    @property
    def remembers_turns(self) -> bool:
        """Whether it keeps a session, or is sent its own earlier answers."""
        return self.body is None or bool(re.search(r"\{(messages|session)\}", self.request_template))

    @field_validator("command", mode="before")
    @classmethod
    def _is_a_list(cls, command: object) -> object:
        if isinstance(command, str):
            raise ValueError("write it as a list, such as [python, assistant.py], since no shell reads it")
        if isinstance(command, list):
            return [str(word) if type(word) in (int, float) else word for word in command]
        return command

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or PLACEHOLDER.search(parts.netloc):
            raise ValueError("must be an http or https URL with its host, such as http://127.0.0.1:8080/chat")
        if parts.username or parts.password:
            raise ValueError("must hold no password, as it is stored. Put ${OUR_KEY} in a header")
        return url

    @field_validator("headers")
    @classmethod
    def _hold_no_key(cls, headers: dict[str, str] | None) -> dict[str, str] | None:
        for name, value in (headers or {}).items():
            if _HOLDS_A_KEY.search(name) and not PLACEHOLDER.search(value):
                raise ValueError(
                    f"`{name}` would be stored with the study. Put its key in an environment variable, and write "
                    "${OUR_KEY} in its place"
                )
        return headers

    @field_validator(*_PATHS, "places")
    @classmethod
    def _check_path(cls, path: str | None) -> str | None:
        return path if path is None else check_path(path)

    @model_validator(mode="after")
    def _has_the_keys_of_its_backend(self) -> Self:
        for backend, keys in _KEYS_OF.items():
            given = [key for key in keys if getattr(self, key) is not None]
            if backend == self.backend and keys[0] not in given:
                raise ValueError(f"`backend: {backend}` needs `{keys[0]}`")
            if backend != self.backend and given:
                raise ValueError(f"`{given[0]}` is for `backend: {backend}`")
        for key in (*_PATHS, "follow_ups", "max_turns"):
            if getattr(self, key) is not None and not self.is_assistant:
                raise ValueError(f"`{key}` is for `backend: http` and `backend: command`")
        return self

    @model_validator(mode="after")
    def _sends_the_prompt(self) -> Self:
        body = json.dumps(self.body)
        if self.body is not None and not re.search(r"\{messages?\}", body):
            raise ValueError('`body` must hold "{message}" or "{messages}", in quotes, where the prompt goes')
        if body.count("{messages}") != body.count('"{messages}"'):
            raise ValueError('in `body`, "{messages}" is a list, so it must be a whole value')
        if re.search(r"\{messages?\}", json.dumps([self.url, self.headers])):
            raise ValueError("the prompt can only go in `body`")
        return self
