"""Send one request to an OpenAI-compatible endpoint, and say what kind of failure it met."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import openai

from elicitation.errors import ElicitationError, ModelSetupError
from elicitation.hosted.keys import key_variable, read_key
from elicitation.hosted.reply import Reply, find_error, read_completion
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt

TOP_LOGPROBS = 20
SAMPLING_HINT = "For a model without log-probabilities, set `method: sampling` on it in a study file."

_LONGEST_WAIT_SECONDS = 300
# Shorter keys are placeholders such as "ollama", and replacing them would garble replies.
_SHORTEST_SECRET = 8


class TransientError(ElicitationError):
    """The same request may work later. `status` is None if no response came."""

    def __init__(self, message: str, status: int | None, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class RejectedError(ElicitationError):
    """The server will not take this request, though it may take others."""


class Client:
    """It makes no retries: the SDK's would ask again on spent credit, and miss errors sent with 200."""

    def __init__(self, model: ModelSpec) -> None:
        self._model = model
        self._key = read_key(model)
        # OpenAI's newer models take only the first name; Ollama reads only the second.
        self._limit_field = "max_completion_tokens" if model.is_at_openai else "max_tokens"
        self._sdk = openai.OpenAI(
            api_key=self._key or "none",
            base_url=model.endpoint,
            timeout=model.timeout_seconds,
            max_retries=0,
            default_headers={"X-OpenRouter-Metadata": "enabled"} if model.backend == "openrouter" else None,
        )
        self.close = self._sdk.close

    def send(self, prompt: Prompt, prefill: str) -> Reply:
        limit_field = self._limit_field
        status, headers, text = self._post(prompt, prefill, limit_field)
        if self._key and len(self._key) >= _SHORTEST_SECRET:
            text = text.replace(self._key, "[key]")
        body = None
        with suppress(ValueError):
            body = json.loads(text)
        error = find_error(body)
        if status == 200 and error is None:
            with suppress(ValueError):
                return read_completion(body)
            raise TransientError(f"{self._model.endpoint} sent something that is no chat completion", status)
        if status == 400 and limit_field == "max_tokens" and "max_completion_tokens" in text:
            self._limit_field = "max_completion_tokens"
            return self.send(prompt, prefill)
        raise self._classify(status, headers, error or {"message": text})

    def _post(
        self, prompt: Prompt, prefill: str, limit_field: str
    ) -> tuple[int | None, Mapping[str, str], str]:
        """Failures are returned: the SDK's exceptions can quote the key, so none may be chained."""
        turns = [("system", prompt.system), ("user", prompt.user), ("assistant", prefill)]
        messages: Any = [{"role": role, "content": content} for role, content in turns if content]
        options = {limit_field: self._model.max_tokens} | self._options(prefill)
        try:
            response = self._sdk.chat.completions.with_raw_response.create(
                model=self._model.name, messages=messages, extra_body=options
            ).http_response
        except openai.APIStatusError as error:
            response = error.response
        except openai.APIConnectionError as error:
            return None, {}, str(error.__cause__ or error)
        return response.status_code, response.headers, response.text

    def _options(self, prefill: str) -> dict[str, Any]:
        model = self._model
        options: dict[str, Any] = dict(model.extra_body or {})
        if model.method == "sampling":
            options |= {"temperature": 1}
        else:
            options |= {"temperature": 0, "logprobs": True, "top_logprobs": TOP_LOGPROBS}
        if model.backend == "openrouter":
            # Without this, a provider that has no log-probabilities ignores the request for them.
            routing: dict[str, Any] = {"require_parameters": True}
            if model.provider:
                routing |= {"only": [model.provider], "allow_fallbacks": False}
            if model.precision:
                routing["quantizations"] = [model.precision]
            options["provider"] = options.get("provider", {}) | routing
        elif prefill:
            options |= {"continue_final_message": True, "add_generation_prompt": False}
        return options

    def _classify(self, status: int | None, headers: Mapping[str, str], error: dict[str, Any]) -> Exception:
        model, code = self._model, error.get("code")
        words = " ".join(str(error.get("message", "")).split())[:300].rstrip(".")
        if status is None:
            return TransientError(f"no response from {model.endpoint}: {words}", None)
        if status == 200 and str(code).isdecimal():
            status = int(str(code))
        said = f"{model.endpoint} answered {status}: {words}"
        if status == 401 or code == "invalid_api_key":
            variable = key_variable(model)
            fix = f"Check {variable}" if variable else "Name the variable that holds its key in `api_key_env`"
            return ModelSetupError(f"{model.id}: {model.endpoint} refused the API key. {fix}.")
        if status == 402 or "insufficient_quota" in (code, error.get("type")):
            return ModelSetupError(
                f"{model.id}: the credit at {model.endpoint} is spent. Add some to resume."
            )
        if status == 403 and "flagged" not in words:
            return ModelSetupError(f"{model.id}: {said}. Check that the API key may use {model.name}.")
        if status == 404:
            hint = f" {SAMPLING_HINT}" if model.backend == "openrouter" and model.method == "logprobs" else ""
            return ModelSetupError(f"{model.id}: {said}. Check the model's name, provider and URL.{hint}")
        if 400 <= status < 500 and status not in (408, 409, 429):
            return RejectedError(said)
        wait = _retry_after(headers)
        if wait and wait > _LONGEST_WAIT_SECONDS:
            return ElicitationError(
                f"{model.id}: {said}. It asks to wait {wait / 60:.0f} minutes; run again then."
            )
        return TransientError(said, status, wait)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
