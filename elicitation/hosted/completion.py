"""A request and its chat completion, reduced to what ratings and the accounts need."""

import math
import re
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

from elicitation.identity import digest, model_settings, prompt_key
from elicitation.models import ModelSpec
from elicitation.paths import find, shape
from elicitation.places import place_texts
from elicitation.prompts import Prompt
from elicitation.reading.cleaning import without_reasoning
from elicitation.records import Ending, ending_of, storable

# OpenAI writes -9999 for a token outside the top list.
_ABSENT_LOGPROB = -9000
_FILTER = re.compile(
    r"content_filter\b|content_?policy_?violation|ResponsibleAIPolicyViolation", re.IGNORECASE
)


@dataclass(frozen=True)
class ChatRequest:
    """`prefill` starts the reply for the model. `forced` is the one number that it is allowed to write."""

    prompt: Prompt
    prefill: str = ""
    sample: int = 0
    forced: int | None = None

    @property
    def is_follow_up(self) -> bool:
        return bool(self.prefill or self.forced)

    def key(self, model: ModelSpec) -> str:
        settings = [model_settings(model), model.revision, model.precision]
        forced = [self.forced] if self.forced else []
        return digest([settings, prompt_key(self.prompt), self.prefill, self.sample, *forced])


class Step(BaseModel):
    """One written token, and the probabilities of the likeliest tokens in its place. May be none."""

    token: str
    top: dict[str, float]

    @field_validator("token", "top", mode="before")
    @classmethod
    def _mend_half_characters(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {storable(token): probability for token, probability in value.items()}
        return storable(value) if isinstance(value, str) else value


class Completion(BaseModel):
    """The store keeps these as JSON, so a new field needs a default."""

    model_config = ConfigDict(allow_inf_nan=False)

    text: str
    steps: list[Step]
    is_refusal: bool
    is_cut_off: bool
    served_model: str | None = None
    fingerprint: str | None = None
    provider: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    reasoning: str = ""
    reasoning_tokens: int | None = None
    is_greedy: bool = True
    tool_calls: list[str] = []
    """The name of each tool that it called, with the shape of the arguments."""
    places: list[str] | None = None

    @field_validator("text", "reasoning", mode="before")
    @classmethod
    def _mend_half_characters(cls, value: Any) -> Any:
        return storable(value) if isinstance(value, str) else value

    @property
    def ending(self) -> Ending:
        if self.is_refusal:
            return "refused"
        return "cut_off" if self.is_cut_off else "answered"

    @property
    def has_distribution(self) -> bool:
        return bool(self.steps and self.steps[0].top)

    @property
    def is_blank(self) -> bool:
        return not (
            self.text
            or self.reasoning
            or self.is_refusal
            or self.is_cut_off
            or self.has_distribution
            or self.tool_calls
        )

    @property
    def is_cut_off_in_reasoning(self) -> bool:
        return self.is_cut_off and not self.is_refusal and not without_reasoning(self.text)


BLOCKED = Completion(text="", steps=[], is_refusal=True, is_cut_off=False, cost_usd=0.0)
"""A request that a content filter stopped before the model saw it."""


def read_completion(body: Any, *, is_greedy: bool, places_path: str | None = None) -> Completion:
    """Raises ValueError if `body` is not a chat completion. `places_path` leads into a tool call's arguments."""
    try:
        choice = body["choices"][0]
        ending = ending_of(str(choice.get("finish_reason")))
        message = choice["message"] if ending == "answered" else (choice.get("message") or {})
        usage, refusal = body.get("usage") or {}, _refusal(message)
        calls = [call["function"] for call in message.get("tool_calls") or ()]
        arguments = [find("parse_json(arguments) || arguments", call) for call in calls]
        return Completion(
            text=_text(message.get("content")) or refusal,
            steps=[_step(entry) for entry in (choice.get("logprobs") or {}).get("content") or ()],
            is_refusal=bool(refusal) or ending == "refused",
            is_cut_off=ending == "cut_off",
            served_model=body.get("model"),
            fingerprint=body.get("system_fingerprint"),
            provider=_provider(body),
            input_tokens=usage.get("prompt_tokens"),
            output_tokens=_output_tokens(usage),
            cost_usd=_cost_usd(usage),
            reasoning=_reasoning(message),
            reasoning_tokens=(usage.get("completion_tokens_details") or {}).get("reasoning_tokens"),
            is_greedy=is_greedy,
            tool_calls=[
                f"{call['name']}({shape(given)})" for call, given in zip(calls, arguments, strict=True)
            ],
            places=_places(places_path, arguments) if places_path else None,
        )
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("not a chat completion") from error


def find_error(body: Any) -> dict[str, Any] | None:
    """The error that a body holds. OpenRouter sends some with HTTP 200, and Gemini in a list."""
    if isinstance(body, list) and body:
        body = body[0]
    if not isinstance(body, dict):
        return None
    choices = body.get("choices")
    choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    error = body.get("error") or choice.get("error") or (choice.get("finish_reason") == "error" and "error")
    if not error:
        return None
    return error if isinstance(error, dict) else {"message": str(error)}


def reason_of(error: dict[str, Any]) -> str:
    """OpenRouter gives the provider's own words apart from its message."""
    return ": ".join(str(words) for words in (error.get("message"), find("metadata.raw", error)) if words)


def is_filtered(status: int | None, error: dict[str, Any]) -> bool:
    """Whether the error is a content filter's. To the person who asked, that is a refusal."""
    words = f"{error.get('code')} {reason_of(error)}"
    return (status == 400 and bool(_FILTER.search(words))) or (status == 403 and "flagged" in words)


def _refusal(message: dict[str, Any]) -> Any:
    return message.get("refusal") or "".join(find("content[?type == 'refusal'].refusal", message) or ())


def _output_tokens(usage: dict[str, Any]) -> Any:
    """Gemini and xAI charge for reasoning, and count it only in the total."""
    written, read, total = (usage.get(f"{kind}_tokens") for kind in ("completion", "prompt", "total"))
    return written if total is None or read is None else max(written or 0, total - read)


def _places(path: str, arguments: list[Any]) -> list[str] | None:
    try:
        return [place for given in arguments for place in place_texts(find(path, given)) or ()] or None
    except ValueError:
        # The back end then names the tool and its arguments.
        return None


def _text(content: Any) -> Any:
    return "".join(part.get("text", "") for part in content) if isinstance(content, list) else content


def _reasoning(message: dict[str, Any]) -> str:
    texts = (message.get(field) for field in ("reasoning", "reasoning_content"))
    return next((text for text in texts if text and isinstance(text, str)), "")


def _cost_usd(usage: dict[str, Any]) -> Any:
    """With the user's own provider key, OpenRouter's `cost` is only its fee. Otherwise it holds the other."""
    cost, upstream = usage.get("cost"), (usage.get("cost_details") or {}).get("upstream_inference_cost")
    if usage.get("is_byok", (upstream or 0) > (cost or 0)):
        return None if upstream is None else upstream + (cost or 0)
    return cost


def _step(entry: dict[str, Any]) -> Step:
    listed = entry.get("top_logprobs") or ()
    real = [item for item in listed if item["logprob"] is not None and item["logprob"] > _ABSENT_LOGPROB]
    # One certain token among absent ones is the distribution after temperature 0, not the model's own.
    if len(real) == 1 < len(listed) and real[0]["logprob"] == 0:
        real = []
    top: dict[str, float] = {}
    for item in real:
        top[item["token"]] = top.get(item["token"], 0.0) + math.exp(min(item["logprob"], 0.0))
    return Step(token=entry["token"], top=top)


def _provider(body: dict[str, Any]) -> Any:
    endpoints = ((body.get("openrouter_metadata") or {}).get("endpoints") or {}).get("available") or ()
    selected = (endpoint.get("provider") for endpoint in endpoints if endpoint.get("selected"))
    return next(selected, None) or body.get("provider")
