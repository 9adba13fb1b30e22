"""Which model is asked, where, and how."""

import difflib
import os
import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    field_validator,
    model_validator,
)

from elicitation.assistants.settings import COMMAND, HTTP, AssistantSettings
from elicitation.errors import ModelSetupError
from elicitation.prompts import Prompt

LOCAL_PRECISIONS = ("float32", "bfloat16", "float16")
PUBLIC_ENDPOINTS = {"openai": "https://api.openai.com/v1", "openrouter": "https://openrouter.ai/api/v1"}
BUILT_IN_BACKENDS = ("local", *PUBLIC_ENDPOINTS, HTTP, COMMAND)
BACKEND_PLUGINS = "placebias.backends"
"""The group of entry points under which another package adds a back end."""

_RATING_TOKENS, _PROSE_TOKENS = 16, 300
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_CHAT_ONLY = ("base_url", "api_key_env", "splits_digits", "prefill", "extra_body")
_HOSTED_ONLY = (*_CHAT_ONLY, "provider", "prices", "places")
# An `extra_body` that set these would change what a stored rating means.
_OWN_REQUEST_FIELDS = {"model", "messages", "logprobs", "top_logprobs", "temperature", "n", "stream"}


class _Strict(BaseModel):
    # Input is hidden from errors because a key pasted into the wrong field must reach no log.
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, allow_inf_nan=False)


class Prices(_Strict):
    """US dollars per million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)

    def cost_usd(self, input_tokens: int, output_tokens: int) -> float:
        return (self.input * input_tokens + self.output * output_tokens) / 1e6


class ModelSpec(_Strict, AssistantSettings):
    """A model and the way to ask it. docs/models.md describes each field."""

    id: str = Field(min_length=1)
    name: str = Field(min_length=1)
    backend: str = Field(default="local", examples=list(BUILT_IN_BACKENDS))
    aliases: tuple[str, ...] = ()
    paper_name: str | None = None
    note: str | None = None
    revision: str | None = Field(default=None, min_length=1)
    precision: str | None = Field(default=None, min_length=1)

    batch_tokens: int | None = Field(default=None, ge=1)
    device: str | None = Field(default=None, pattern=r"^(cpu|mps|cuda(:\d+)?)$")

    provider: str | None = None
    base_url: str | None = None
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    method: Literal["logprobs", "sampling"] = "logprobs"
    samples: int = Field(default=20, ge=1)
    max_samples: int = Field(default=20, ge=1)
    prices: Prices | None = None
    concurrency: int = Field(default=8, ge=1, le=256)
    timeout_seconds: float = Field(default=120, gt=0)
    max_tokens: int = Field(default=_RATING_TOKENS, ge=1)
    top_logprobs: int = Field(default=20, ge=2)
    reasonings: int = Field(default=1, ge=1)
    splits_digits: bool | None = None
    prefill: bool | None = None
    extra_body: dict[str, JsonValue] | None = None
    options: dict[str, JsonValue] | None = None
    """The settings of a back end that another package adds."""
    retired_on: date | None = None

    @model_validator(mode="before")
    @classmethod
    def _fill_in_defaults(cls, fields: Any) -> Any:
        if not isinstance(fields, dict) or "id" not in fields:
            return fields
        # An assistant gives words and no probabilities, and each repeat is a whole conversation.
        of_assistant = (
            {"method": "sampling", "samples": 1} if fields.get("backend") in (HTTP, COMMAND) else {}
        )
        return {"name": fields["id"], **of_assistant, **fields}

    @field_validator("backend")
    @classmethod
    def _check_backend(cls, backend: str) -> str:
        if backend not in BUILT_IN_BACKENDS:
            known = [*BUILT_IN_BACKENDS, *sorted(entry_points(group=BACKEND_PLUGINS).names)]
            if backend not in known:
                raise ValueError(f"there is no back end `{backend}`. Choose from: {', '.join(known)}")
        return backend

    @field_validator("base_url")
    @classmethod
    def _check_base_url(cls, url: str | None) -> str | None:
        return url if url is None else _plain_url(url)

    @model_validator(mode="after")
    def _has_options_only_for_a_plugin(self) -> Self:
        if self.options is not None and self.backend in BUILT_IN_BACKENDS:
            raise ValueError(f"the back end `{self.backend}` takes no `options`")
        return self

    @model_validator(mode="after")
    def _fit_an_assistant(self) -> Self:
        if self.is_assistant:
            for field in _CHAT_ONLY:
                if getattr(self, field) is not None:
                    raise ValueError(f"`{field}` is for `backend: openai`, and not for `{self.backend}`")
            if self.method != "sampling":
                raise ValueError("an assistant gives no probabilities: remove `method`")
        elif self.samples < 2:
            raise ValueError("`samples` must be at least 2")
        return self

    @model_validator(mode="after")
    def _fit_the_backend(self) -> Self:
        if self.is_hosted:
            if self.batch_tokens is not None:
                raise ValueError("`batch_tokens` is for local models; a hosted one has `concurrency`")
            if self.device is not None:
                raise ValueError("`device` is for local models; a hosted one runs where its server does")
            if taken := sorted(_OWN_REQUEST_FIELDS.intersection(self.extra_body or ())):
                hint = ": `top_logprobs` is a setting of the model itself" if "top_logprobs" in taken else ""
                raise ValueError(f"`extra_body` must not set {', '.join(taken)}{hint}")
            if not isinstance((self.extra_body or {}).get("provider", {}), dict):
                raise ValueError("`extra_body.provider` must be a mapping; to pin one, set `provider`")
            return self
        for field in _HOSTED_ONLY:
            if getattr(self, field) is not None:
                raise ValueError(f"`{field}` is for hosted models: set `backend` to openai or openrouter")
        if self.method == "sampling":
            raise ValueError("a local model gives exact probabilities: remove `method: sampling`")
        if self.precision not in (None, *LOCAL_PRECISIONS):
            raise ValueError(f"`precision` of a local model is one of {', '.join(LOCAL_PRECISIONS)}")
        return self

    @model_validator(mode="after")
    def _can_average_reasonings(self) -> Self:
        if self.reasonings > 1 and (not self.is_hosted or self.method == "sampling"):
            raise ValueError("`reasonings` is for a hosted model with `method: logprobs`")
        return self

    def __hash__(self) -> int:
        return hash((self.id, self.backend, self.name))

    @property
    def is_hosted(self) -> bool:
        return self.backend != "local"

    @property
    def spellings(self) -> set[str]:
        """The names by which a user may mean it, case-folded."""
        served = f"{self.backend}:{self.name}" if self.is_hosted else self.id
        return {
            name.casefold()
            for name in (self.id, self.name, *self.aliases, self.paper_name or self.id, served)
        }

    @property
    def is_at_openai(self) -> bool:
        return self.endpoint == PUBLIC_ENDPOINTS["openai"]

    @property
    def endpoint(self) -> str:
        """`base_url`, else OPENAI_BASE_URL or OPENROUTER_BASE_URL, else the public URL."""
        if self.is_assistant:
            return self.url or ""
        return self.base_url or _url_from_environment(self.backend) or PUBLIC_ENDPOINTS.get(self.backend, "")

    @property
    def is_retired(self) -> bool:
        return self.retired_on is not None and self.retired_on <= datetime.now(UTC).date()

    @property
    def retirement(self) -> str | None:
        """A sentence on the end of the model's service, if one is announced."""
        tense = "was" if self.is_retired else "will be"
        return f"{self.id} {tense} retired by its provider on {self.retired_on}." if self.retired_on else None

    @property
    def further_sample_counts(self) -> list[int]:
        """The replies to each prompt after each further round, for ratings that `samples` leaves undecided."""
        counts = {self.max_samples // 10, self.max_samples // 3, self.max_samples}
        return sorted(count for count in counts if count > self.samples) if self.method == "sampling" else []

    def repeats(self, prompt: Prompt) -> int:
        """How often the prompt is asked."""
        if prompt.max_tokens and not self.is_assistant:
            return 1
        return self.samples if self.method == "sampling" else self.reasonings

    def token_limit(self, prompt: Prompt) -> int:
        """The longest reply. A `max_tokens` that was raised for reasoning holds for free text too."""
        if self.method == "sampling" and self.max_tokens == _RATING_TOKENS:
            # A sampled rating is read from prose, where the number can come late.
            return prompt.max_tokens or _PROSE_TOKENS
        if prompt.max_tokens and self.max_tokens <= _RATING_TOKENS:
            return prompt.max_tokens
        return max(self.max_tokens, prompt.max_tokens or 0)


def resolve_model(text: str, catalog: Sequence[ModelSpec]) -> ModelSpec:
    """The model that a user means: an entry, `openai:NAME`, `openrouter:NAME`, a folder or a hub id."""
    backend, _, name = text.partition(":")
    if entry := _find_entry(text, catalog):
        return entry
    if backend in PUBLIC_ENDPOINTS:
        if not name.strip():
            raise ModelSetupError(f"{text!r} names no model: write {backend}:NAME")
        # The spec keeps the URL and where its key is, so that a command in another shell means the same.
        url, variable = _url_from_environment(backend), f"{backend.upper()}_API_KEY"
        key_env = variable if url and os.environ.get(variable, "").strip() else None
        return _spec(id=text, backend=backend, name=name, base_url=url, api_key_env=key_env)
    folder = Path(text).expanduser()
    if text and folder.is_dir():
        return _spec(id=text, name=str(folder.resolve()))
    if _HUB_ID.fullmatch(text):
        return _spec(id=text, name=text)
    raise ModelSetupError(_explain_unknown(text, catalog))


def _find_entry(text: str, catalog: Sequence[ModelSpec]) -> ModelSpec | None:
    spelled = [entry for entry in catalog if text.casefold() in entry.spellings]
    return min(spelled, key=lambda entry: entry.id != text, default=None)


def _explain_unknown(text: str, catalog: Sequence[ModelSpec]) -> str:
    if text.startswith(("/", ".", "~")):
        return f"There is no model folder {text}. Give the folder that holds config.json and the weights."
    known = {spelling: entry.id for entry in catalog for spelling in entry.spellings}
    close = difflib.get_close_matches(text.casefold(), known, n=1, cutoff=0.7)
    hint = f" Did you mean {known[close[0]]}?" if close else ""
    entries = "".join(f"{entry.id}, " for entry in catalog)
    return (
        f"Unknown model {text!r}.{hint} Give {entries}a Hugging Face id (OWNER/NAME), a folder, "
        "openai:NAME or openrouter:NAME."
    )


def _spec(**fields: Any) -> ModelSpec:
    try:
        return ModelSpec(**fields)
    except ValidationError as error:
        raise ModelSetupError(f"Cannot use model {fields['id']!r}: {error.errors()[0]['msg']}") from None


def _url_from_environment(backend: str) -> str | None:
    variable = f"{backend.upper()}_BASE_URL"
    url = os.environ.get(variable, "").strip()
    try:
        return _plain_url(url) if url else None
    except ValueError as error:
        raise ModelSetupError(f"{variable} {error}") from None


def _plain_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an http or https URL, such as http://127.0.0.1:8080/v1")
    if parts.username or parts.password or not re.fullmatch(r"|api-version=[\w.-]+", parts.query):
        raise ValueError(
            "must hold no password, and no query but `?api-version=`, as it is stored: put the key in the environment"
        )
    return parts._replace(path=parts.path.rstrip("/")).geturl() if parts.query else url.rstrip("/")
