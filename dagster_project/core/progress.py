"""How long work reports its progress: a label, the units done, and their total where it is known."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]


def no_progress(_label: str, _done: int, _total: int | None) -> None:
    pass
