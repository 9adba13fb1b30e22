"""Get a request's reply: from the store if it was paid for, else within the budget and with retries."""

import itertools
import random
import threading
import time
from datetime import datetime

from elicitation.errors import ModelSetupError
from elicitation.hosted.answer import line_up, without_odds_of_reasoning
from elicitation.hosted.budget import Budget
from elicitation.hosted.client import Client, TransientError
from elicitation.hosted.reply import ChatRequest, Reply
from elicitation.job import Job

FIRST_WAIT_SECONDS = 0.5
# One prompt may be filtered or hit a bug. This many in a row are the model's fault or the server's.
FAULTS_IN_A_ROW = 5

_LONGEST_WAIT_SECONDS = 60
_ATTEMPTS = 10
# An endpoint that has never answered is more likely misspelled than busy.
_ATTEMPTS_BEFORE_ANY_REPLY = 5


class HaltedError(Exception):
    """The run is ending, so nothing more is sent."""


class Requester:
    """Shared by all of a job's threads."""

    def __init__(self, job: Job) -> None:
        self.budget = Budget(job.model, job.budget_usd)
        self.client = Client(job.model)
        self.halt = threading.Event()
        self._has_replied = False
        self._job = job
        self._cut_off_in_a_row = 0
        self._quiet_until = 0.0
        self._writing = threading.Lock()

    def get(self, request: ChatRequest) -> tuple[Reply, datetime]:
        """The reply, and when it came."""
        if stored := self._job.store.find_reply(request.key(self._job.model), self._job.fresh_since):
            reply = Reply.model_validate(stored[0])
            if not self._is_faulty(request, reply):
                return reply, stored[1]
        attempts = itertools.count(1)
        while True:
            try:
                return self._attempt(request)
            except TransientError as failure:
                self._back_off(failure, next(attempts))

    def _attempt(self, request: ChatRequest) -> tuple[Reply, datetime]:
        model, reply = self._job.model, None
        self._sleep(self._quiet_until - time.monotonic())
        held = self.budget.hold(request.prompt)
        try:
            if self.halt.is_set():
                raise HaltedError
            reply = self.client.send(request)
        except ModelSetupError:
            self.halt.set()
            raise
        finally:
            cost = self.budget.settle(held, request.prompt, reply)
        is_hopeless = not request.is_follow_up and self._is_always_cut_off(reply)
        body = None if is_hopeless else without_odds_of_reasoning(reply).model_dump()
        with self._writing:
            received_at = self._job.store.add_reply(model, request.key(model), body, cost)
        if is_hopeless:
            raise ModelSetupError(explain_cut_off(model.id, model.token_limit(request.prompt)))
        if reply.is_blank and not request.is_follow_up:
            raise TransientError(f"{model.endpoint} sent an empty reply", 200)
        self._has_replied = True
        return reply, received_at

    def _is_faulty(self, request: ChatRequest, reply: Reply) -> bool:
        """A faulty reply is not used twice, or a repaired server would never be asked again."""
        if request.is_follow_up:
            return False
        needs_tokens = self._job.model.method == "logprobs" and not request.prompt.max_tokens
        return reply.is_blank or (needs_tokens and line_up(reply).fault is not None)

    def _is_always_cut_off(self, reply: Reply) -> bool:
        """One long reasoning among short ones is only flagged."""
        self._cut_off_in_a_row = self._cut_off_in_a_row + 1 if reply.is_cut_off_in_reasoning else 0
        is_first = not (self._has_replied or self._job.earlier_origin)
        return self._cut_off_in_a_row >= (1 if is_first else FAULTS_IN_A_ROW)

    def _back_off(self, failure: TransientError, attempt: int) -> None:
        # What comes with HTTP 200 may be charged each time.
        is_patient = failure.status == 429 or (self._has_replied and failure.status != 200)
        if attempt >= (_ATTEMPTS if is_patient else _ATTEMPTS_BEFORE_ANY_REPLY):
            raise failure
        longest = min(FIRST_WAIT_SECONDS * 2 ** (attempt - 1), _LONGEST_WAIT_SECONDS)
        seconds = failure.retry_after or random.uniform(FIRST_WAIT_SECONDS / 2, longest)
        if failure.status == 429:
            # The limit is the account's, so every thread waits.
            self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)
        self._sleep(seconds)

    def _sleep(self, seconds: float) -> None:
        if self.halt.wait(max(0.0, seconds)):
            raise HaltedError


def explain_cut_off(model_id: str, tokens: int) -> str:
    return (
        f"{model_id} was cut off at {tokens} tokens before it answered, as happens to a model that is reasoning. "
        "Turn reasoning off in `extra_body`, or raise `max_tokens`."
    )
