"""Send one request to an OpenAI-compatible endpoint, and say what kind of failure it met."""

import json
import random
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl

from elicitation.errors import (
    ModelGoneError,
    ModelSetupError,
    RejectedError,
    TransientError,
)
from elicitation.hosted.completion import (
    BLOCKED,
    ChatRequest,
    Completion,
    find_error,
    is_filtered,
    read_completion,
    reason_of,
)
from elicitation.hosted.keys import is_usual_endpoint, key_variable, read_key
from elicitation.models import PUBLIC_ENDPOINTS, ModelSpec
from elicitation.remote.failures import blanked, quotable, try_later
from elicitation.withholding import secrets_of, shown_address

SAMPLING_HINT = (
    "A model that reasons may give log-probabilities with `extra_body: {reasoning_effort: none}`. For one that has "
    "none, set `method: sampling` on it in a study file."
)

_HEADERS_FOR_ANY_SERVER = {
    "host",
    "accept",
    "accept-encoding",
    "connection",
    "content-length",
    "content-type",
    "user-agent",
}
_USUAL_CAP = 5
_IS_GONE = re.compile(
    r"no endpoints found for|no allowed providers|no available model provider|not a valid model|does not exist"
    r"|deprecated|retired|no longer",
    re.IGNORECASE,
)


@dataclass(frozen=True, order=True)
class _Terms:
    """The parts of a request on which servers differ. Of two sets of terms, the one that asks for less sorts first."""

    limit_field: str
    top_logprobs: int
    takes_temperature: bool = True
    takes_seed: bool = False

    def conceding(self, complaint: str) -> "_Terms":
        """Without what the server objects to, if ratings can do without it."""
        if "max_completion_tokens" in complaint and self.limit_field == "max_tokens":
            return replace(self, limit_field="max_completion_tokens")
        if cap := _allowed_alternatives(complaint, self.top_logprobs):
            return replace(self, top_logprobs=cap)
        if self.takes_seed and re.search(r"\bseed\b", complaint):
            return replace(self, takes_seed=False)
        if re.search("temperature|the requested parameters", complaint):
            return replace(self, takes_temperature=False)
        return self


class Client:
    """It makes no retries: the SDK's would ask again on spent credit, and miss errors sent with 200."""

    def __init__(self, model: ModelSpec) -> None:
        import openai

        self._model = model
        self._address = shown_address(model.endpoint)
        self._key = read_key(model)
        # OpenAI's newer models take only the first name; Ollama reads only the second.
        self._terms = _Terms(
            "max_completion_tokens" if model.is_at_openai else "max_tokens",
            model.top_logprobs,
            takes_seed=model.endpoint not in PUBLIC_ENDPOINTS.values() and model.backend == "openai",
        )
        address, _, query = model.endpoint.partition("?")
        self._sdk = openai.OpenAI(
            api_key=self._key or "none",
            base_url=address,
            default_query=dict(parse_qsl(query)),
            timeout=model.timeout_seconds,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(event_hooks={"request": [self._set_headers]}),
        )
        self.close = self._sdk.close

    def _set_headers(self, request: Any) -> None:
        """The SDK adds headers from OPENAI_CUSTOM_HEADERS, OPENAI_ORG_ID and the like. They are for OpenAI alone."""
        if not (self._model.backend == "openai" and is_usual_endpoint(self._model)):
            # On a redirect to another host, the HTTP client has dropped the key, and it must stay dropped.
            is_authorized = "authorization" in request.headers
            for name in set(request.headers) - _HEADERS_FOR_ANY_SERVER:
                # The SDK reads its own headers back from the request.
                if not name.startswith("x-stainless-"):
                    del request.headers[name]
            if is_authorized:
                request.headers["Authorization"] = f"Bearer {self._key or 'none'}"
                if "api-version" in request.url.params and request.url.host == self._sdk.base_url.host:
                    # Azure's dated addresses want the key in a header of their own.
                    request.headers["api-key"] = self._key or "none"
        if self._model.backend == "openrouter":
            request.headers["X-OpenRouter-Metadata"] = "enabled"

    def describe_limits(self) -> Iterator[str]:
        if (cap := self._terms.top_logprobs) < self._model.top_logprobs:
            yield (
                f"its server lists at most {cap} alternatives for a token, and a number outside them counts as "
                f"zero. `top_logprobs: {cap}` asks for no more."
            )
        if not self._terms.takes_temperature:
            yield "it takes no temperature, so every reply is drawn at its own."

    def send(self, request: ChatRequest, terms: _Terms | None = None) -> Completion:
        terms = terms or self._terms
        options = self._options(request, terms)
        status, headers, text = self._post(request, options)
        text = blanked(text, [self._key or ""], "[key]")
        body = None
        with suppress(ValueError):
            body = json.loads(text)
        error = find_error(body)
        if status == 200 and error is None:
            with suppress(ValueError):
                return read_completion(
                    body, is_greedy=options.get("temperature") == 0, places_path=self._model.places
                )
            raise TransientError(f"{self._address} sent something that is no chat completion", status)
        error = error or {"message": text}
        if status == 200 and str(error.get("code")).isdecimal():
            status = int(error["code"])
        if is_filtered(status, error):
            return BLOCKED
        fewer = terms.conceding(text)
        if status in (400, 404, 422) and not request.is_follow_up and fewer != terms:
            reply = self.send(request, fewer)
            # Only what helped is kept, since a complaint about one prompt may quote the whole request.
            self._terms = min(self._terms, fewer)
            return reply
        raise self._classify(status, headers, error)

    def _post(
        self, request: ChatRequest, options: dict[str, Any]
    ) -> tuple[int | None, Mapping[str, str], str]:
        """Failures are returned: the SDK's exceptions can quote the key, so none may be chained."""
        import openai

        turns = [
            ("system", request.prompt.system),
            ("user", request.prompt.user),
            ("assistant", request.prefill),
        ]
        messages: Any = [{"role": role, "content": content} for role, content in turns if content]
        try:
            response = self._sdk.chat.completions.with_raw_response.create(
                model=self._model.name, messages=messages, extra_body=options
            ).http_response
        except openai.APIStatusError as error:
            response = error.response
        except openai.APIConnectionError as error:
            return None, {}, str(error.__cause__ or error)
        return response.status_code, response.headers, response.text

    def _options(self, request: ChatRequest, terms: _Terms) -> dict[str, Any]:
        model, prompt = self._model, request.prompt
        options: dict[str, Any] = {terms.limit_field: model.token_limit(prompt), **(model.extra_body or {})}
        if terms.takes_seed:
            # A caching proxy replays its first reply to requests that are the same, such as a prompt's repeats.
            options.setdefault("seed", random.randrange(2**31))
        if terms.takes_temperature:
            options["temperature"] = int(model.repeats(prompt) > 1)
        if model.method == "logprobs" and not prompt.max_tokens:
            options |= {"logprobs": True, "top_logprobs": terms.top_logprobs}
        if request.forced:
            schema = {"name": "rating", "schema": {"type": "integer", "enum": [request.forced]}}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        if model.backend == "openrouter":
            # Without this, a provider that has no log-probabilities ignores the request for them.
            routing: dict[str, Any] = {"require_parameters": True}
            if model.provider:
                routing |= {"only": [model.provider], "allow_fallbacks": False}
            if model.precision:
                routing["quantizations"] = [model.precision]
            options["provider"] = options.get("provider", {}) | routing
        elif request.prefill:
            options |= {"continue_final_message": True, "add_generation_prompt": False}
        return options

    def _classify(self, status: int | None, headers: Mapping[str, str], error: dict[str, Any]) -> Exception:
        model, code = self._model, error.get("code")
        words = quotable(reason_of(error), secrets_of(model))
        is_about_logprobs = "logprob" in re.sub(r"[ _-]", "", words.lower())
        if status is None:
            return TransientError(f"no response from {self._address}: {words}", None)
        said = f"{self._address} answered {status}: {words}"
        if status == 401 or code == "invalid_api_key":
            variable = key_variable(model)
            fix = f"Check {variable}" if variable else "Name the variable that holds its key in `api_key_env`"
            return ModelSetupError(f"{model.id}: {self._address} refused the API key. {fix}.")
        if status == 402 and re.search("in.flight.(budget.exhausted|requests)", json.dumps(error)):
            status = 429  # The credit is only set aside for other requests.
        if status == 402 or "insufficient_quota" in (code, error.get("type")):
            return ModelSetupError(f"{model.id}: the credit at {self._address} is spent. Add some to resume.")
        if status == 403 and is_about_logprobs:
            return ModelSetupError(f"{model.id}: {said}. {SAMPLING_HINT}")
        if status == 403:
            return ModelSetupError(f"{model.id}: {said}. Check that the API key may use {model.name}.")
        is_gone = status in (404, 410) and model.is_retired
        if is_gone or (status in (400, 404, 410, 503) and model.paper_name and _IS_GONE.search(words)):
            gone = model.retirement if model.is_retired else f"{model.id} is no longer served."
            return ModelGoneError(f"{gone} It was not asked: {said}.")
        if status == 404:
            hint = f" {SAMPLING_HINT}" if model.backend == "openrouter" and model.method == "logprobs" else ""
            return ModelSetupError(f"{model.id}: {said}. Check the model's name, provider and URL.{hint}")
        if 400 <= status < 500 and status not in (408, 409, 429):
            return RejectedError(said, SAMPLING_HINT) if is_about_logprobs else RejectedError(said)
        return try_later(model.id, said, status, headers)


def _allowed_alternatives(complaint: str, asked: int) -> int | None:
    """The cap that a complaint about log-probabilities names, else the usual one."""
    if not re.search(r"logprob", complaint, re.IGNORECASE):
        return None
    named = [int(number) for number in re.findall(r"(?<![\w./-])[0-9]+(?![\w-]|\.[0-9])", complaint)]
    usual = [_USUAL_CAP] if "top_logprobs" in complaint and asked > _USUAL_CAP else []
    return max([cap for cap in named if 1 < cap < asked] or usual, default=None)
