"""How elicitation fails."""


class ElicitationError(Exception):
    """A model or a service failed. What was rated until then is stored."""


class ModelSetupError(ElicitationError):
    """The user must change something first; the message says what."""


class ModelGoneError(ModelSetupError):
    """Its provider has retired the model. A study goes on without it."""
