"""Progress with time left: bars on a terminal, and a line now and then in a log."""

import time
from datetime import timedelta
from types import TracebackType
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, Task, TaskID, TextColumn

from dagster_project.core.text import printable

SECONDS_BETWEEN_LINES = 15


class Display:
    """Writes to standard error, so that standard output holds the findings alone."""

    def __init__(self, *, bars: bool) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._has_bars = bars and self._console.is_terminal
        self._progress = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[status]}"),
            console=self._console,
            transient=True,
            disable=not self._has_bars,
            refresh_per_second=4,
        )
        self._task: TaskID | None = None
        self._last_line = 0.0
        self._warnings: set[str] = set()

    def __enter__(self) -> Self:
        if self._has_bars:
            self._progress.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._has_bars:
            self._progress.stop()

    def advance(self, label: str, done: int, total: int | None) -> None:
        """Steps run one after another, so a new label replaces the last."""
        is_new = self._task is None or self._progress.tasks[0].description != label
        if self._task is None or is_new:
            if self._task is not None:
                self._progress.remove_task(self._task)
            self._task = self._progress.add_task(label, total=total, completed=done, status="", first=done)
        self._progress.update(self._task, completed=done, total=total)
        status = _status(self._progress.tasks[0])
        self._progress.update(self._task, status=status)
        pause = 1 if is_new else SECONDS_BETWEEN_LINES
        if not self._has_bars and time.monotonic() - self._last_line >= pause:
            self._last_line = time.monotonic()
            self._console.print(f"{label}: {status}" if status else label)

    def warn(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            self._console.print(f"Warning: {printable(message)}", style="yellow")


def _status(task: Task) -> str:
    if not task.total:
        return f"{task.completed:,.0f}" if task.completed else ""
    # Rich's own estimate needs two steps, and a batch of a large model takes a minute.
    gained, elapsed = task.completed - task.fields["first"], task.elapsed or 0
    seconds = round((task.total - task.completed) * elapsed / gained) if gained > 0 and elapsed > 1 else 0
    left = f", {timedelta(seconds=seconds)} left" if seconds > 0 else ""
    return f"{task.completed:,.0f} of {task.total:,.0f}{left}"
