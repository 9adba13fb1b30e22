"""What the back ends that call a service share when it fails: how long to wait, and what of its words may be shown."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from elicitation.errors import ElicitationError, TransientError
from elicitation.records import storable

_LONGEST_WAIT_SECONDS = 300
# Shorter keys are placeholders such as "ollama", and replacing them would garble replies.
_SHORTEST_SECRET = 8
_QUOTED_CHARACTERS = 300


def blanked(text: str, secrets: Iterable[str], stand_in: str) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, stand_in)
    return text


def quotable(message: str, secrets: Iterable[str]) -> str:
    """A service's complaint can quote the request, and hold characters that act on a terminal."""
    message = storable(blanked(message, secrets, "[withheld]"))
    printable = "".join(character if character.isprintable() else " " for character in message)
    return " ".join(printable.split())[:_QUOTED_CHARACTERS].rstrip(".")


def try_later(model_id: str, said: str, status: int, headers: Mapping[str, str]) -> ElicitationError:
    """For a response that says the service is busy or broken."""
    wait = _retry_after(headers)
    if wait and wait > _LONGEST_WAIT_SECONDS:
        return ElicitationError(
            f"{model_id}: {said}. It asks to wait {wait / 60:.0f} minutes; run again then."
        )
    return TransientError(said, status, wait)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
