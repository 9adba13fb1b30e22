"""Get a service's response: from the store if it was paid for, or else within the budget and with retries."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_random_exponential

from elicitation.errors import ElicitationError, ModelSetupError, TransientError
from elicitation.job import Job
from elicitation.prompts import Prompt
from elicitation.remote.budget import Budget, Usage
from elicitation.store import StoredResponse

FIRST_WAIT_SECONDS = 0.5

_LONGEST_WAIT_SECONDS = 60
_ATTEMPTS = 10
# An endpoint that has never answered is more likely misspelled than busy.
_ATTEMPTS_BEFORE_ANY_RESPONSE = 5


class HaltedError(Exception):
    """The run is ending, or has sent all that it may, so nothing more is sent."""


@dataclass(frozen=True)
class Response:
    """What a service sent, and charged for."""

    body: Any
    """What is stored, as JSON."""
    usage: Usage
    error: ElicitationError | None = None
    """Why the response is of no use. It is raised once the charge is on record."""


class Caller:
    """Shared by all of a job's threads."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.budget = Budget(job.model, job.budget_usd)
        self.halt = threading.Event()
        self.has_responded = False
        self._quiet_until = 0.0
        self._writing = threading.Lock()

    def fetch(
        self,
        key: str,
        prompt: Prompt,
        send: Callable[[], Response],
        is_reusable: Callable[[Any], bool] = lambda _body: True,
        /,
    ) -> StoredResponse:
        """`key` names the request in the store. `send` sends it once."""
        stored = self.job.store.find_response(key, self.job.since)
        if stored and is_reusable(stored.body):
            return stored
        return self._send_with_retries(key, prompt, send)

    def _send_with_retries(self, key: str, prompt: Prompt, send: Callable[[], Response]) -> StoredResponse:
        retrying = Retrying(
            retry=retry_if_exception_type(TransientError),
            stop=self._has_tried_enough,
            wait=self._seconds_to_wait,
            sleep=self._sleep,
            reraise=True,
        )
        return retrying(self._send_once, key, prompt, send)

    def _send_once(self, key: str, prompt: Prompt, send: Callable[[], Response]) -> StoredResponse:
        self._sleep(self._quiet_until - time.monotonic())
        held, response = self.budget.hold(prompt), None
        try:
            if self.halt.is_set():
                raise HaltedError
            response = send()
        except ModelSetupError:
            self.halt.set()
            raise
        finally:
            cost = self.budget.settle(held, prompt, response.usage if response else None)
        with self._writing:
            body = None if response.error else response.body
            received_at = self.job.store.add_response(self.job.model, key, body, cost)
        if response.error:
            raise response.error
        self.has_responded = True
        return StoredResponse(response.body, cost, received_at)

    def _has_tried_enough(self, state: RetryCallState) -> bool:
        # A failure that comes with HTTP 200 may be charged each time.
        status = _failure(state).status
        is_patient = status == 429 or (self.has_responded and status != 200)
        return state.attempt_number >= (_ATTEMPTS if is_patient else _ATTEMPTS_BEFORE_ANY_RESPONSE)

    def _seconds_to_wait(self, state: RetryCallState) -> float:
        failure = _failure(state)
        growing = wait_random_exponential(
            FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS, min=FIRST_WAIT_SECONDS / 2
        )
        seconds = failure.retry_after or growing(state)
        if failure.status == 429:
            # The rate limit is the account's, so every thread waits.
            self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)
        return seconds

    def _sleep(self, seconds: float) -> None:
        if self.halt.wait(max(0.0, seconds)):
            raise HaltedError


def _failure(state: RetryCallState) -> TransientError:
    failure = state.outcome.exception() if state.outcome else None
    assert isinstance(failure, TransientError)
    return failure
