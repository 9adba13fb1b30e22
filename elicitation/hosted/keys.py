"""Find an endpoint's API key in the environment."""

import os

from elicitation.errors import ModelSetupError
from elicitation.models import PUBLIC_ENDPOINTS, ModelSpec


def is_usual_endpoint(model: ModelSpec) -> bool:
    """Whether the model is at the service's public address, or at the one that the environment names."""
    from_environment = model.model_copy(update={"base_url": None}).endpoint
    return model.endpoint in (from_environment, PUBLIC_ENDPOINTS[model.backend])


def key_variable(model: ModelSpec) -> str | None:
    """The usual key goes only to the usual endpoint, never unasked to a `base_url` in a study file."""
    if is_usual_endpoint(model):
        return model.api_key_env or f"{model.backend.upper()}_API_KEY"
    return model.api_key_env


def read_key(model: ModelSpec) -> str | None:
    """None for a server of one's own that was given no key."""
    variable = key_variable(model)
    key = os.environ.get(variable or "", "").strip()
    if not key and (model.api_key_env or model.endpoint in PUBLIC_ENDPOINTS.values()):
        raise ModelSetupError(f"{model.id} needs an API key: set {variable} in the environment.")
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise ModelSetupError(f"{variable} holds characters that no API key has. Set it to the key alone.")
    return key or None
