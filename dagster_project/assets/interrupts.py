"""Make Ctrl-C, SIGTERM and the UI's Terminate end a step as an interruption, whichever library is at work."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg

_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_RESEND_SECONDS = 0.05


@contextmanager
def interruptible() -> Iterator[None]:
    """Libraries are given a KeyboardInterrupt, which they clean up after. Dagster is then given its own error.

    That also holds where a library has turned the interrupt into another error, as DuckDB does, or dropped it.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    was_interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        raise KeyboardInterrupt

    def resend_if_dropped(dropped: Any) -> None:
        # Python drops an error that is raised in a finalizer, and matplotlib runs finalizers all the time.
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(_RESEND_SECONDS, os.kill, (os.getpid(), signal.SIGINT)).start()
        else:
            earlier_hook(dropped)

    earlier_hook, sys.unraisablehook = sys.unraisablehook, resend_if_dropped
    earlier_handlers = {number: signal.signal(number, interrupt) for number in _SIGNALS}
    try:
        yield
    finally:
        for number, handler in earlier_handlers.items():
            signal.signal(number, handler)
        sys.unraisablehook = earlier_hook
        if was_interrupted:
            raise dg.DagsterExecutionInterruptedError from None
