"""Turn a failure into one message and an exit code."""

import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from dagster_project.core.errors import explain
from dagster_project.core.text import printable

INTERRUPTED = 130


@contextmanager
def explained_exit(verbose: bool) -> Iterator[None]:
    """Python's own exit code for an uncaught error is 1, which here would mean that bias was found."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        sys.stderr.write(
            "Stopped. What was fetched and rated is kept, and the same command goes on from there.\n"
        )
        raise SystemExit(INTERRUPTED) from None
    except Exception as error:
        if verbose:
            traceback.print_exc()
        code, message = explain(error)
        sys.stderr.write(f"Error: {printable(message)}\n")
        raise SystemExit(code) from error
