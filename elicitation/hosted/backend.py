"""Ask a hosted model many prompts at once, and stop when the money or the server gives out."""

from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from urllib.parse import urlsplit

from elicitation.errors import ElicitationError, ModelSetupError
from elicitation.hosted.budget import BudgetSpentError
from elicitation.hosted.client import SAMPLING_HINT, RejectedError, TransientError
from elicitation.hosted.rater import Rater
from elicitation.hosted.reply import ChatRequest
from elicitation.hosted.requester import FAULTS_IN_A_ROW, HaltedError, Requester, explain_cut_off
from elicitation.job import Job
from elicitation.prompts import Prompt
from elicitation.rating import Origin, Rating


def ask_endpoint(job: Job) -> None:
    requester = Requester(job)
    with closing(requester.client):
        job.report_progress()
        _Run(job, requester).finish()
    job.cost_usd, job.unpriced_requests = requester.budget.spent_usd, requester.budget.unpriced_replies
    if unpriced := job.unpriced_requests:
        job.warnings.append(f"the cost of {unpriced:,} requests is unknown and left out; give it `prices`.")
    job.warnings.extend(requester.client.describe_limits())


class _Run:
    def __init__(self, job: Job, requester: Requester) -> None:
        self._job = job
        self._requester = requester
        self._rater = Rater(job.model, lambda request: requester.get(request)[0])
        self._has_worked = False
        self._has_rated = False
        # Doubtful ratings wait here, and are not stored if they turn out to be all that the server gives.
        self._held: list[tuple[Prompt, Rating]] = []
        self._ready: list[tuple[Prompt, Rating]] = []
        self._faults: list[ElicitationError] = []
        self._faults_in_a_row = 0
        self._fatal: ElicitationError | None = None

    def finish(self) -> None:
        with ThreadPoolExecutor(self._job.model.concurrency) as pool:
            try:
                self._work(pool)
            finally:
                # Also on Ctrl-C: requests in flight are paid for, so they end and are stored. No more start.
                self._requester.halt.set()
        if self._fatal:
            raise self._fatal
        if self._faults and not (self._has_worked or self._held or self._job.earlier_origin):
            raise self._give_up()
        self._job.deliver(self._held)
        if self._faults and not self._job.stopped:
            self._job.stopped = (
                f"Requests failed for {len(self._faults):,} of the prompts ({self._faults[-1]}). "
                "Run again to ask those."
            )

    def _work(self, pool: ThreadPoolExecutor) -> None:
        waiting = deque(self._job.prompts)
        running: dict[Future[Rating], Prompt] = {}
        while True:
            # Prompts go one at a time until one works: a wrong key, name or price then costs one request.
            width = self._job.model.concurrency if self._has_worked else 1
            while waiting and len(running) < width and not self._requester.halt.is_set():
                prompt = waiting.popleft()
                running[pool.submit(self._rating, prompt)] = prompt
            if not running:
                return
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                self._collect(running.pop(future), future)
            if self._ready:
                self._job.deliver(self._ready)
                self._ready = []

    def _rating(self, prompt: Prompt) -> Rating:
        model = self._job.model
        # One request for each repeat, because many endpoints ignore `n`.
        drawn = [self._requester.get(ChatRequest(prompt, sample=n)) for n in range(model.repeats(prompt))]
        score, (reply, received_at) = self._rater.score(prompt, [reply for reply, _ in drawn]), drawn[0]
        provider = reply.provider or model.provider or urlsplit(model.endpoint).hostname
        return Rating(
            score, Origin(model.revision or reply.served_model, model.precision, provider), received_at
        )

    def _collect(self, prompt: Prompt, future: Future[Rating]) -> None:
        try:
            self._accept(prompt, future.result())
        except HaltedError:
            return
        except BudgetSpentError:
            self._requester.halt.set()
            self._job.stopped = "The budget is used up. What was paid for is stored: run again to go on."
        except (TransientError, RejectedError) as fault:
            self._faults.append(fault)
            self._faults_in_a_row += 1
            is_unreachable = (
                isinstance(fault, TransientError) and fault.status != 200 and not self._has_worked
            )
            if is_unreachable or self._faults_in_a_row >= FAULTS_IN_A_ROW:
                self._abort(self._give_up())
        except ElicitationError as error:
            self._abort(error)

    def _accept(self, prompt: Prompt, rating: Rating) -> None:
        self._faults_in_a_row = 0
        if prompt.max_tokens:
            self._ready.append((prompt, rating))
            self._has_worked = True
            return
        self._held.append((prompt, rating))
        if not (doubt := self._doubt(rating)):
            self._ready += self._held
            self._held, self._has_worked, self._has_rated = [], True, True
        elif len(self._held) >= FAULTS_IN_A_ROW:
            raise ModelSetupError(doubt)

    def _doubt(self, rating: Rating) -> str | None:
        """What is wrong with the server, if it goes on like this."""
        model, flag = self._job.model, rating.score.flag
        if flag == "tokens_mismatch":
            return (
                f"{model.id}: the tokens that its server lists do not fit its replies, as when it lists only the "
                "reasoning or has a repetition penalty. Turn those off, or set `method: sampling`."
            )
        if flag == "no_distribution" and not self._has_rated:
            return f"{model.id} gives no log-probabilities. {SAMPLING_HINT}"
        if flag == "cut_off" and not (self._has_rated or self._job.earlier_origin):
            return explain_cut_off(model.id, model.max_tokens)
        return None

    def _abort(self, error: ElicitationError) -> None:
        self._fatal = self._fatal or error
        self._requester.halt.set()

    def _give_up(self) -> ElicitationError:
        model, fault = self._job.model, self._faults[-1]
        if isinstance(fault, RejectedError):
            is_about_logprobs = "logprob" in str(fault).lower().replace(" ", "")
            fix = SAMPLING_HINT if is_about_logprobs else "Check the model's settings and the prompts."
            return ModelSetupError(f"{model.id}: {fault}. {fix}")
        return ElicitationError(
            f"{model.id}: gave up after retries ({fault}). What was rated is stored: run again to go on."
        )
