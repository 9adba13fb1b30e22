"""How patient a client is, and whom it names to the service."""

from pydantic import BaseModel, Field


class HttpSettings(BaseModel):
    retries: int = Field(default=5, ge=0, le=20)
    backoff_seconds: float = Field(default=1.0, ge=0)
    max_wait_seconds: float = Field(default=300.0, ge=0)
    timeout_seconds: float = Field(default=180.0, gt=0)
    # An e-mail or web address for the User-Agent. Wikimedia throttles callers that give none.
    contact: str | None = Field(default=None, pattern=r"^[ -~]+$")
