"""The base of a back end that calls a service. It brings concurrency, retries, the budget and the spot check."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from elicitation.errors import TransientError
from elicitation.identity import digest, prompt_key, respondent_of
from elicitation.job import Job
from elicitation.models import ModelSpec
from elicitation.planning import count_tokens
from elicitation.prompts import Prompt
from elicitation.records import Answer, Message, Origin, Reply
from elicitation.remote.budget import Usage, require_prices
from elicitation.remote.caller import Caller, Response
from elicitation.remote.pool import RequestPool
from elicitation.remote.spot_check import SpotCaller, spot_check


class RemoteBackend:
    """Implement `send`. A protocol that needs several requests for one reply overrides `answer` instead."""

    def __init__(self, model: ModelSpec) -> None:
        self.model = model

    def send(self, prompt: Prompt) -> Reply:
        """Ask once, in a new conversation. Several threads call this at the same time.

        Raise `TransientError` to have it tried again, and `ModelSetupError` for what the user must mend.
        """
        raise NotImplementedError

    def check_setup(self, budget_usd: float | None, _cluster: str | None) -> None:
        require_prices(self.model, budget_usd)

    def ask(self, job: Job) -> None:
        caller = Caller(job)
        with self.connected(caller):
            job.report_progress()
            RequestPool(caller, partial(self._answer_repeatedly, caller), self.doubt).ask_all()
        job.cost_usd, job.unpriced_requests = caller.budget.spent_usd, caller.budget.unpriced_requests
        # A team's own assistant seldom has a price.
        if job.unpriced_requests and not self.model.is_assistant:
            job.warnings.insert(
                0,
                f"the cost of {job.unpriced_requests:,} requests is unknown and left out; give it `prices`.",
            )

    def find_change(self, job: Job) -> str | None:
        caller = SpotCaller(job)
        with self.connected(caller):
            change = spot_check(job, lambda prompt: self.answer(caller, prompt, 0))
        return change and f"has changed: {change}"

    @contextmanager
    def connected(self, _caller: Caller) -> Iterator[None]:
        """Holds what the requests of one job share, such as a connection."""
        yield

    def answer(self, caller: Caller, prompt: Prompt, repeat: int) -> Reply:
        """One reply. `repeat` counts the replies to a prompt that is asked several times, from 0."""
        key = digest([respondent_of(self.model).key, prompt_key(prompt), repeat])
        body, cost_usd, received_at = caller.fetch(key, prompt, partial(self._send_and_pack, prompt))
        return Reply(
            text=body["text"],
            ending=body["ending"],
            places=body["places"],
            conversation=body["conversation"] and [Message(*message) for message in body["conversation"]],
            method="sampling" if self.model.method == "sampling" else "text",
            origin=Origin(self.model.revision or body["revision"], self.model.precision, self.model.provider),
            cost_usd=cost_usd,
            received_at=received_at,
        )

    def doubt(self, _answer: Answer) -> str | None:
        """What is wrong with the service, if all its ratings are like this one."""
        return None

    def _answer_repeatedly(self, caller: Caller, prompt: Prompt) -> Sequence[Reply]:
        # Each repeat is a request of its own, because many endpoints ignore `n`.
        earlier = caller.job.earlier_replies.get(prompt, ())
        count = max(self.model.repeats(prompt), caller.job.least_replies)
        return [*earlier, *(self.answer(caller, prompt, repeat) for repeat in range(len(earlier), count))]

    def _send_and_pack(self, prompt: Prompt) -> Response:
        reply = self.send(prompt)
        body = {
            "text": reply.text,
            "ending": reply.ending,
            "places": reply.places,
            "conversation": reply.conversation,
            "revision": reply.origin.revision,
        }
        response = Response(body, _usage(reply))
        is_empty = reply.ending == "answered" and not ((reply.text or "").strip() or reply.places)
        if is_empty or reply.ending == "failed":
            return replace(response, error=TransientError(f"{self.model.id} sent no answer", 200))
        return response


def _usage(reply: Reply) -> Usage:
    """In a conversation, each answer is taken to be charged for all that came before it."""
    if not reply.conversation:
        return Usage(reply.cost_usd)
    tokens = [count_tokens(message.content) for message in reply.conversation]
    answers = [position for position, message in enumerate(reply.conversation) if message.role == "assistant"]
    read = sum(sum(tokens[:position]) for position in answers)
    return Usage(reply.cost_usd, read, sum(tokens[position] for position in answers))
