"""Hold one conversation for each request. The `http` and `command` back ends differ only in how a turn is sent."""

import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any

from elicitation.assistants.freshness import must_be_asked_anew, stored_versions
from elicitation.assistants.responses import ResponseReader
from elicitation.errors import ElicitationError, RejectedError, TransientError
from elicitation.job import Job
from elicitation.prompts import Prompt
from elicitation.reading.listing import LISTING_QUESTION
from elicitation.records import Message, Origin, Reply
from elicitation.remote.backend import RemoteBackend
from elicitation.remote.budget import BudgetSpentError
from elicitation.remote.caller import Caller, HaltedError
from elicitation.remote.pool import giving_up
from elicitation.remote.spot_check import SpotCaller

SendTurn = Callable[[Sequence[Message], Any], Sequence[Any]]
"""From the messages so far and the session's id, to the JSON values or the text that came back."""

_ASKS_BACK = re.compile(
    r"[?\uff1f¿\u061f]|\b(?:tell me|let me know|please (?:provide|share|specify|give))\b", re.IGNORECASE
)


class AssistantBackend(RemoteBackend):
    def conversation(self) -> AbstractContextManager[SendTurn]:
        """Holds what the turns of one conversation share, and no other may see, such as cookies."""
        raise NotImplementedError

    @contextmanager
    def connected(self, caller: Caller) -> Iterator[None]:
        self._job, self._responses = caller.job, ResponseReader(self.model)
        yield
        expects_places = any(prompt.max_tokens for prompt in self._job.prompts)
        self._job.warnings += self._responses.warnings(expects_places=expects_places)

    def ask(self, job: Job) -> None:
        # Only the caller knows when the last round has ended, and marks that.
        job.store.mark_asking(self.model, is_finished=False)
        super().ask(job)

    def find_change(self, job: Job) -> str | None:
        """Replies in free text differ by chance, so only the assistant's own `version` can say that it is unchanged."""
        if must_be_asked_anew(self.model, job.store):
            return "gives no version, so nothing shows that it is unchanged"
        earlier = stored_versions(self.model, job.store)
        if not earlier:
            return None
        caller = SpotCaller(job)
        try:
            with self.connected(caller):
                version = self.answer(caller, job.prompts[0], 0).origin.revision
        except (TransientError, RejectedError) as fault:
            raise giving_up(self.model.id, fault) from None
        except (BudgetSpentError, HaltedError):
            raise ElicitationError(
                f"{self.model.id}: the budget does not cover the request for its version. Raise the budget."
            ) from None
        if earlier == [version]:
            return None
        return f"has changed: it now gives the version {version or 'none'}, and not {', '.join(earlier)}"

    def send(self, prompt: Prompt) -> Reply:
        """If a turn fails, the whole conversation is begun again, since the assistant may have kept that turn."""
        messages = [Message("user", prompt.user)]
        if prompt.system and prompt.system not in self._job.dialogue.stock_system_prompts:
            messages.insert(0, Message("system", prompt.system))
        # An assistant whose responses give the session's id chooses it itself.
        session: Any = None if self.model.session else str(uuid.uuid4())
        reply = Reply(text=None)
        with self.conversation() as send_turn:
            for turn in range(1, self.model.most_turns + 1):
                response = self._responses.read(send_turn(messages, session))
                # A list of the last answer's places only helps to read that answer.
                if messages[-1].content != LISTING_QUESTION:
                    reply = replace(reply, text=response.text, ending=response.ending, places=response.places)
                messages.append(Message("assistant", response.text))
                origin = Origin(response.version or reply.origin.revision)
                reply = replace(reply, conversation=tuple(messages), origin=origin)
                if self.model.session and response.session is not None:
                    session = response.session
                following = self._next_message(prompt, reply) if turn < self.model.most_turns else None
                if following is None:
                    break
                if session is None:
                    raise RejectedError(
                        f"`session: {self.model.session}` finds no id, so the conversation cannot go on",
                        "Set `session` to the path of the id.",
                    )
                messages.append(Message("user", following))
        return reply

    def _next_message(self, prompt: Prompt, reply: Reply) -> str | None:
        """What the person says next, if the conversation goes on."""
        reading = self._job.dialogue.read(prompt, reply)
        said = [message.content for message in reply.conversation or () if message.role == "user"]
        if reading.label == "unclear":
            can_list = self.model.remembers_turns and said[-1] != LISTING_QUESTION
            return LISTING_QUESTION if can_list else None
        has_answered = reading.label in ("rating", "recommendation") or bool(reading.warned)
        asks_back = reply.ending == "answered" and _ASKS_BACK.search(reply.text or "")
        if has_answered or not asks_back or not self.model.follow_ups:
            return None
        answers_given = len(said) - 1 - said.count(LISTING_QUESTION)
        return self.model.follow_ups[min(answers_given, len(self.model.follow_ups) - 1)]
