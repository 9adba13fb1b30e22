"""Get a request's reply: from the store if it was paid for, else within the budget and with retries."""

import itertools
import random
import threading
import time
from datetime import datetime

from elicitation.errors import ModelSetupError
from elicitation.hosted.budget import Budget
from elicitation.hosted.client import Client, TransientError
from elicitation.hosted.reply import Reply
from elicitation.identity import digest, model_settings, prompt_key
from elicitation.job import Job
from elicitation.prompts import Prompt

FIRST_WAIT_SECONDS = 0.5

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
        self.halt = threading.Event()
        self._has_replied = False
        self._job = job
        self._client = Client(job.model)
        self._settings = [model_settings(job.model), job.model.revision, job.model.precision]
        self._quiet_until = 0.0
        self._writing = threading.Lock()
        self.close = self._client.close

    def get(self, prompt: Prompt, *, prefill: str = "", sample: int = 0) -> tuple[Reply, datetime]:
        """The reply, and when it came."""
        key = digest([self._settings, prompt_key(prompt), prefill, sample])
        if stored := self._job.store.find_reply(key, self._job.fresh_since):
            return Reply.model_validate(stored[0]), stored[1]
        attempts = itertools.count(1)
        while True:
            try:
                return self._attempt(key, prompt, prefill)
            except TransientError as failure:
                self._back_off(failure, next(attempts))

    def _attempt(self, key: str, prompt: Prompt, prefill: str) -> tuple[Reply, datetime]:
        model, reply = self._job.model, None
        self._sleep(self._quiet_until - time.monotonic())
        held = self.budget.hold(prompt)
        try:
            if self.halt.is_set():
                raise HaltedError
            reply = self._client.send(prompt, prefill)
        except ModelSetupError:
            self.halt.set()
            raise
        finally:
            cost = self.budget.settle(held, prompt, reply)
        is_empty = not (reply.text or reply.is_refusal or prefill)
        lacks_distribution = model.method == "logprobs" and not (reply.has_distribution or reply.is_refusal)
        # A faulty reply is charged but not kept, or a repaired server would never be asked again.
        is_faulty = is_empty or (lacks_distribution and not prefill)
        with self._writing:
            received_at = self._job.store.add_reply(
                model, key, None if is_faulty else reply.model_dump(), cost
            )
        if is_empty and reply.is_cut_off:
            raise ModelSetupError(
                f"{model.id} used its {model.max_tokens} tokens before it wrote anything, as reasoning "
                "models do. Turn reasoning off in `extra_body`, or raise `max_tokens` and use sampling."
            )
        if is_empty and not reply.has_distribution:
            raise TransientError(f"{model.endpoint} sent an empty reply", 200)
        self._has_replied = True
        return reply, received_at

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
