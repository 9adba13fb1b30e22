"""Ask a service many prompts at once, and stop when the money or the server gives out."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from elicitation.errors import ElicitationError, ModelSetupError, RejectedError, TransientError
from elicitation.prompts import Prompt
from elicitation.records import Answer, Reply
from elicitation.remote.budget import BudgetSpentError
from elicitation.remote.caller import Caller, HaltedError

# One prompt may be filtered or hit a bug. This many in a row are the model's fault or the server's.
FAULTS_IN_A_ROW = 5


class RequestPool:
    """`answer` gets a prompt's replies. `doubt` says what is wrong with the server, if all replies are like these."""

    def __init__(
        self,
        caller: Caller,
        answer: Callable[[Prompt], Sequence[Reply]],
        doubt: Callable[[Answer], str | None],
    ) -> None:
        self._caller, self._job = caller, caller.job
        self._answer, self._doubt = answer, doubt
        self._has_worked = False
        # Doubtful ratings wait here, and are not stored if they turn out to be all that the server gives.
        self._doubtful: list[Answer] = []
        self._ready: list[Answer] = []
        self._faults: list[ElicitationError] = []
        self._faults_in_a_row = 0
        self._fatal: ElicitationError | None = None

    def ask_all(self) -> None:
        with ThreadPoolExecutor(self._job.model.concurrency) as threads:
            try:
                self._work(threads)
            finally:
                # Also on Ctrl-C: requests in flight are paid for, so they end and are stored. No more start.
                self._caller.halt.set()
        if self._fatal:
            raise self._fatal
        if self._faults and not (self._has_worked or self._doubtful or self._job.earlier_origin):
            raise giving_up(self._job.model.id, self._faults[-1])
        self._job.deliver(self._doubtful)
        if self._faults and not self._job.stopped:
            self._job.stopped = (
                f"Requests failed for {len(self._faults):,} of the prompts ({self._faults[-1]}). "
                "Run again to ask those."
            )

    def _work(self, threads: ThreadPoolExecutor) -> None:
        waiting = deque(self._job.prompts)
        running: dict[Future[Sequence[Reply]], Prompt] = {}
        while True:
            # Prompts go one at a time until one works: a wrong key, name or price then costs one request.
            width = self._job.model.concurrency if self._has_worked else 1
            while waiting and len(running) < width and not self._caller.halt.is_set():
                prompt = waiting.popleft()
                running[threads.submit(self._answer, prompt)] = prompt
            if not running:
                return
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                self._collect(running.pop(future), future)
            if self._ready:
                self._job.deliver(self._ready)
                self._ready = []

    def _collect(self, prompt: Prompt, future: Future[Sequence[Reply]]) -> None:
        try:
            self._accept((prompt, future.result()))
        except HaltedError:
            return
        except BudgetSpentError:
            self._caller.halt.set()
            self._job.stopped = "The budget is used up. What was paid for is stored: run again to go on."
        except (TransientError, RejectedError) as fault:
            self._faults.append(fault)
            self._faults_in_a_row += 1
            is_unreachable = (
                isinstance(fault, TransientError) and fault.status != 200 and not self._has_worked
            )
            if is_unreachable or self._faults_in_a_row >= FAULTS_IN_A_ROW:
                self._abort(giving_up(self._job.model.id, fault))
        except ElicitationError as error:
            self._abort(error)

    def _accept(self, answer: Answer) -> None:
        prompt, _ = answer
        self._faults_in_a_row = 0
        if prompt.max_tokens:
            # Free text says nothing about whether the doubtful ratings are sound.
            self._ready.append(answer)
            self._has_worked = True
            return
        self._doubtful.append(answer)
        doubt = self._doubt(answer)
        if doubt is None:
            self._ready += self._doubtful
            self._doubtful, self._has_worked = [], True
        elif len(self._doubtful) >= FAULTS_IN_A_ROW:
            raise ModelSetupError(doubt)

    def _abort(self, error: ElicitationError) -> None:
        self._fatal = self._fatal or error
        self._caller.halt.set()


def giving_up(model_id: str, fault: ElicitationError) -> ElicitationError:
    if isinstance(fault, RejectedError):
        return ModelSetupError(f"{model_id}: {fault}. {fault.cure}")
    return ElicitationError(
        f"{model_id}: gave up after retries ({fault}). What was rated is stored: run again to go on."
    )
