"""Keep what may be a key or a token out of everything that is shown or shared.

A secret can sit in a model's `extra_body` or `options`, or in the path of its `base_url`. Nothing marks it as one, so
all text in those places is withheld, except for words that are known to be harmless.
"""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from elicitation.identity import digest
from elicitation.models import ModelSpec

_HARMLESS_SEGMENT = re.compile(r"|v\d{1,2}(alpha|beta)?\d?|api|openai|compat|inference|deployments")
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
_WITHHELD = re.compile(r"withheld-[0-9a-f]{6}")


def shown_address(url: str) -> str:
    parts = urlsplit(url)
    segments = [one if _HARMLESS_SEGMENT.fullmatch(one) else _stand_in(one) for one in parts.path.split("/")]
    return parts._replace(path="/".join(segments), fragment="").geturl()


def shareable_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """A model's entry, as a study file has it, without its secrets."""
    shared = dict(fields)
    if fields.get("base_url"):
        shared["base_url"] = shown_address(fields["base_url"])
    for name in ("extra_body", "options"):
        if fields.get(name):
            shared[name] = _without_text(fields[name])
    return shared


def shareable(model: ModelSpec) -> ModelSpec:
    """The address is written out, since it is part of a reply's key and another machine may assume another."""
    fields = {"base_url": model.endpoint or None, "extra_body": model.extra_body, "options": model.options}
    return model.model_copy(update=shareable_fields(fields)) if model.is_hosted else model


def secrets_of(model: ModelSpec) -> Iterator[str]:
    for segment in urlsplit(model.endpoint).path.split("/"):
        if not _HARMLESS_SEGMENT.fullmatch(segment):
            yield segment
    yield from _texts([model.extra_body, model.options])


def _stand_in(text: str) -> str:
    """Six digits of a hash keep two models apart, and are too few to tell the text by."""
    return text if _WITHHELD.fullmatch(text) else f"withheld-{digest(text)[:6]}"


def _without_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_text(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_without_text(inner) for inner in value]
    return _stand_in(value) if isinstance(value, str) and value not in _HARMLESS_VALUES else value


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
