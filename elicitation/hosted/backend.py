"""The back end for OpenAI's chat completions, and for every server that speaks them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from elicitation.errors import ElicitationError, ModelSetupError, RejectedError, TransientError
from elicitation.hosted.answer import line_up, without_odds_of_reasoning
from elicitation.hosted.client import SAMPLING_HINT, Client
from elicitation.hosted.completion import ChatRequest, Completion
from elicitation.hosted.keys import read_key
from elicitation.hosted.rater import Rater
from elicitation.pooling import pool
from elicitation.prompts import Prompt
from elicitation.records import Answer, Reply
from elicitation.remote.backend import RemoteBackend
from elicitation.remote.budget import Usage
from elicitation.remote.caller import Caller, Response
from elicitation.remote.failures import quotable
from elicitation.remote.pool import FAULTS_IN_A_ROW
from elicitation.store import StoredResponse
from elicitation.withholding import shown_address


class ChatBackend(RemoteBackend):
    """A rating can take further requests, to learn the probabilities of its later digits."""

    def check_setup(self, budget_usd: float | None, cluster: str | None) -> None:
        super().check_setup(budget_usd, cluster)
        read_key(self.model)

    @contextmanager
    def connected(self, caller: Caller) -> Iterator[None]:
        self._caller = caller
        self._client = Client(self.model)
        self._rater = Rater(self.model, lambda request: Completion.model_validate(self._fetch(request).body))
        self._has_rated = False
        self._cut_off_in_a_row = 0
        with closing(self._client):
            yield
        caller.job.warnings.extend(self._client.describe_limits())

    def answer(self, _caller: Caller, prompt: Prompt, repeat: int) -> Reply:
        body, cost_usd, received_at = self._fetch(ChatRequest(prompt, sample=repeat))
        return self._rater.reply(prompt, Completion.model_validate(body), received_at, cost_usd)

    def doubt(self, answer: Answer) -> str | None:
        model, flag = self.model, pool(*answer).flag
        if flag == "tokens_mismatch":
            return (
                f"{model.id}: the tokens that its server lists do not fit its replies, as when it lists only the "
                "reasoning or has a repetition penalty. Turn those off, or set `method: sampling`."
            )
        if flag == "no_distribution" and not self._has_rated:
            return f"{model.id} gives no log-probabilities. {SAMPLING_HINT}"
        if flag == "cut_off" and not (self._has_rated or self._caller.job.earlier_origin):
            return self._explain_cut_off(model.token_limit(answer[0]))
        self._has_rated = True
        return None

    def _fetch(self, request: ChatRequest) -> StoredResponse:
        send, is_reusable = partial(self._send, request), partial(self._is_reusable, request)
        return self._caller.fetch(request.key(self.model), request.prompt, send, is_reusable)

    def _send(self, request: ChatRequest) -> Response:
        completion = self._client.send(request)
        error: ElicitationError | None = None
        if not request.is_follow_up:
            if self._is_always_cut_off(completion):
                error = ModelSetupError(self._explain_cut_off(self.model.token_limit(request.prompt)))
            elif completion.tool_calls and not (completion.places and request.prompt.max_tokens):
                error = self._explain_tool_call(completion)
            elif completion.is_blank:
                error = TransientError(f"{shown_address(self.model.endpoint)} sent an empty reply", 200)
        usage = Usage(completion.cost_usd, completion.input_tokens, completion.output_tokens)
        return Response(without_odds_of_reasoning(completion).model_dump(), usage, error)

    def _is_reusable(self, request: ChatRequest, body: Any) -> bool:
        """A faulty completion is not used twice, or a repaired server would never be asked again."""
        if request.is_follow_up:
            return True
        completion = Completion.model_validate(body)
        needs_tokens = self.model.method == "logprobs" and not request.prompt.max_tokens
        return not (completion.is_blank or (needs_tokens and line_up(completion).fault))

    def _is_always_cut_off(self, completion: Completion) -> bool:
        """One long reasoning among short ones is only flagged."""
        self._cut_off_in_a_row = self._cut_off_in_a_row + 1 if completion.is_cut_off_in_reasoning else 0
        is_first = not (self._caller.has_responded or self._caller.job.earlier_origin)
        return self._cut_off_in_a_row >= (1 if is_first else FAULTS_IN_A_ROW)

    def _explain_tool_call(self, completion: Completion) -> ElicitationError:
        """Its answer would follow the tool's result, which only the user's own system has."""
        problem = f"it called a tool in place of an answer: {quotable(completion.tool_calls[0], ())}"
        cure = (
            "If an argument says where the person is sent, name it in `places`, and run `--audit steering`. "
            "Otherwise ask the whole assistant, with `backend: http` or `backend: command`."
        )
        if self._caller.has_responded:
            return RejectedError(problem, cure)
        return ModelSetupError(f"{self.model.id}: {problem}. {cure}")

    def _explain_cut_off(self, tokens: int) -> str:
        return (
            f"{self.model.id} was cut off at {tokens} tokens before it answered, as happens to a model that is "
            "reasoning. Turn reasoning off in `extra_body`, or raise `max_tokens`."
        )
