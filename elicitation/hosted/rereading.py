"""Read the ratings of a store in format 1 again, from the replies that it kept.

They were read at the first listed token, whatever it was, and sampled ones have no counts.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from elicitation.hosted.answer import line_up
from elicitation.hosted.rater import Rater
from elicitation.hosted.reply import ChatRequest, Reply
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.rating import Rating, Score

_FLAGS_OF_FORMAT_1 = (None, "low_mass", "no_number", "no_distribution", "unresolved_digits")
# Stands for a request that was never sent: it lists nothing, and does not end the turn.
_UNSENT = Reply(text="", steps=[], is_refusal=False, is_cut_off=True)


class Rereader:
    """For one model. `find_body` gives the first stored reply to a request since a time, or None."""

    def __init__(self, settings: dict[str, Any], find_body: Callable[[str, datetime], Any]) -> None:
        self._model = ModelSpec(id=settings["name"], base_url=settings.pop("endpoint"), **settings)
        self._find_body = find_body
        self._rater = Rater(self._model, self._reply)

    def corrected(
        self, prompt: Prompt, rating: Rating, revision: str | None, precision: str | None
    ) -> Score | None:
        """None if the rating stands. `revision` and `precision` are those that were asked for."""
        self._model = self._model.model_copy(update={"revision": revision, "precision": precision})
        self._since = rating.rated_at
        replies = [self._reply(ChatRequest(prompt, sample=n)) for n in range(self._model.repeats(prompt))]
        if any(reply is _UNSENT for reply in replies):
            return None
        score = self._rater.score(prompt, replies)
        was_read_right = score.flag in _FLAGS_OF_FORMAT_1 and line_up(replies[0]).steps == replies[0].steps
        return None if was_read_right and score.reply_count is None else score

    def _reply(self, request: ChatRequest) -> Reply:
        body = self._find_body(request.key(self._model), self._since)
        return Reply.model_validate(body) if body else _UNSENT
