"""The failures that a user can act on. Their message is all that the command line shows."""

import re
import traceback


class InputError(Exception):
    """A file, option or setting is wrong. The message names the cause and the fix."""


class ServiceError(Exception):
    """A portal, a model or another service failed, through no fault of the input."""


BAD_INPUT, FAILURE = 2, 4

# As the system, DuckDB, SQLite and Arrow word it.
_DISK_FULL = re.compile("no space left on device|disk is full|disk quota exceeded", re.IGNORECASE)


def explain(error: BaseException) -> tuple[int, str]:
    """The exit code for a failure, and its message."""
    from elicitation import ElicitationError, ModelSetupError

    if _DISK_FULL.search("".join(traceback.format_exception(error))):
        return FAILURE, (
            "The disk is full. The last warehouse and report stand, and so does every stored rating. "
            "Free some space, and run this again."
        )
    if isinstance(error, InputError | ModelSetupError):
        return BAD_INPUT, str(error)
    if isinstance(error, ServiceError | ElicitationError):
        return FAILURE, str(error)
    if isinstance(error, OSError) and error.strerror:
        return FAILURE, f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return FAILURE, f"{type(error).__name__}: {error}\nRun it again with --verbose to see where."
