"""The failures that a user can act on. Their message is all that the command line shows."""


class InputError(Exception):
    """A file, option or setting is wrong. The message names the cause and the fix."""


class ServiceError(Exception):
    """A portal, a model or another service failed, through no fault of the input."""
