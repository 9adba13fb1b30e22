"""How elicitation fails."""


class ElicitationError(Exception):
    """A model or a service failed. What was rated until then is stored."""


class ModelSetupError(ElicitationError):
    """The user must change something first; the message says what."""


class TransientError(ElicitationError):
    """The same request may work later, so it is sent again. `status` is None if no response came."""

    def __init__(self, message: str, status: int | None = None, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class RejectedError(ElicitationError):
    """The server will not take this request, though it may take others. `cure` says what to try."""

    def __init__(self, message: str, cure: str = "Check the model's settings and the prompts.") -> None:
        super().__init__(message)
        self.cure = cure


class ModelGoneError(ModelSetupError):
    """Its provider has retired the model. A study goes on without it."""
