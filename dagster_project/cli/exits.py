"""Turn a failure into one message and an exit code."""

import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from dagster_project.core.errors import InputError, ServiceError

BAD_INPUT, FAILURE, INTERRUPTED = 2, 4, 130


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
        sys.stderr.write(f"Error: {message}\n")
        raise SystemExit(code) from error


def explain(error: Exception) -> tuple[int, str]:
    from elicitation import ElicitationError, ModelSetupError

    if isinstance(error, InputError | ModelSetupError):
        return BAD_INPUT, str(error)
    if isinstance(error, ServiceError | ElicitationError):
        return FAILURE, str(error)
    if isinstance(error, OSError) and error.strerror:
        return FAILURE, f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return FAILURE, f"{type(error).__name__}: {error}\nRun it again with --verbose to see where."
