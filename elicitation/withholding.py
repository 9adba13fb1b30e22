"""Keep what may be a key or a token out of everything that is shown or shared.

A secret can sit in the path of a model's address, or in any setting that is handed on. Nothing marks it as one, so
all text in those places is withheld, except for words that are known to be harmless.
"""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from elicitation.assistants.settings import PLACEHOLDER
from elicitation.identity import digest
from elicitation.models import ModelSpec

_HARMLESS_SEGMENT = re.compile(r"|v\d{1,2}(alpha|beta)?\d?|api|openai|compat|inference|deployments|chat")
_HARMLESS_QUERY = re.compile(r"|api-version=[\w.-]+")
_HARMLESS_VALUES = {
    "none",
    "minimal",
    "low",
    "medium",
    "high",
    "auto",
    "enabled",
    "disabled",
    "allow",
    "deny",
}
_HANDED_ON = ("extra_body", "options", "body", "headers", "command", "folder")
_WITHHELD = re.compile(r"withheld-[0-9a-f]{6}")


def shown_address(url: str) -> str:
    parts = urlsplit(url)
    segments = [one if _HARMLESS_SEGMENT.fullmatch(one) else _stand_in(one) for one in parts.path.split("/")]
    query = parts.query if _HARMLESS_QUERY.fullmatch(parts.query) else _stand_in(parts.query)
    return parts._replace(path="/".join(segments), query=query, fragment="").geturl()


def shareable_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """A model's entry, as a study file has it, without its secrets."""
    shared = dict(fields)
    for name in ("base_url", "url"):
        if fields.get(name):
            shared[name] = shown_address(fields[name])
    for name in _HANDED_ON:
        if fields.get(name):
            shared[name] = _without_text(fields[name])
    return shared


def shareable(model: ModelSpec) -> ModelSpec:
    """The address is written out, since it is part of a reply's key and another machine may assume another."""
    fields = {name: getattr(model, name) for name in _HANDED_ON}
    fields["url" if model.is_assistant else "base_url"] = model.endpoint or None
    return model.model_copy(update=shareable_fields(fields)) if model.is_hosted else model


def secrets_of(model: ModelSpec) -> Iterator[str]:
    for segment in urlsplit(model.endpoint).path.split("/"):
        if not _HARMLESS_SEGMENT.fullmatch(segment):
            yield segment
    yield from (value for _, value in parse_qsl(urlsplit(model.url or "").query))
    yield from _texts([model.extra_body, model.options, model.body, model.headers])


def _stand_in(text: str) -> str:
    """Six digits of a hash keep two models apart, and are too few to tell the text by. Placeholders stay."""
    pieces = filter(None, PLACEHOLDER.split(text))
    return "".join(
        piece
        if _WITHHELD.fullmatch(piece) or PLACEHOLDER.fullmatch(piece)
        else f"withheld-{digest(piece)[:6]}"
        for piece in pieces
    )


def _without_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_text(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_without_text(inner) for inner in value)
    return _stand_in(value) if isinstance(value, str) and value not in _HARMLESS_VALUES else value


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
