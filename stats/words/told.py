"""One cause of a decision, in words."""

from collections.abc import Sequence
from typing import NamedTuple


class Told(NamedTuple):
    summary: str
    """A short sentence, for the line that a model gets on the terminal."""
    details: Sequence[str] = ()
    """The figures, the weightiest first. Each can stand alone."""
    advice: str | None = None
