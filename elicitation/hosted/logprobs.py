"""Rate a prompt from an endpoint's log-probabilities, asking again by prefill where a number is split."""

import re
from datetime import datetime

from elicitation.hosted.client import RejectedError
from elicitation.hosted.reply import Reply
from elicitation.hosted.requester import Requester
from elicitation.hosted.tally import Tally
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.rating import Score
from elicitation.replies import opening_number, parse_reply, whole_part

_WHOLE_NUMBER_TOKEN = re.compile(r"\s*[0-9]{2,}")


class LogprobRater:
    """What the spec leaves open about the server is learned from its replies, to waste no request."""

    def __init__(self, model: ModelSpec, requester: Requester) -> None:
        self._model = model
        self._requester = requester
        self._splits = not model.is_at_openai if model.splits_digits is None else model.splits_digits
        self._prefills = not model.is_at_openai if model.prefill is None else model.prefill

    def __call__(self, prompt: Prompt) -> tuple[Score, Reply, datetime]:
        reply, received_at = self._requester.get(prompt)
        return self._score(prompt, reply), reply, received_at

    def _score(self, prompt: Prompt, reply: Reply) -> Score:
        if reply.is_refusal:
            return Score(reply=reply.text, numeric_mass=0.0, flag="no_number")
        greedy = _written_number(prompt, reply)
        if not reply.has_distribution:
            return Score(reply=reply.text, greedy_rating=greedy, flag="no_distribution")
        tokens = (token for step in reply.steps for token in step.top)
        if self._model.splits_digits is None and any(map(_WHOLE_NUMBER_TOKEN.fullmatch, tokens)):
            self._splits = False
        after, tried = _top_lists("", reply), set()
        while True:
            tally = Tally(after, prompt.low, prompt.high, splits=self._splits)
            untried = [stem.text for stem in tally.open_stems if stem.text not in tried]
            if not (untried and self._prefills):
                return tally.score(reply.text, greedy)
            tried.add(untried[0])
            after = self._continue(prompt, untried[0], reply) | after

    def _continue(self, prompt: Prompt, stem: str, first: Reply) -> dict[str, dict[str, float]]:
        try:
            reply, _ = self._requester.get(prompt, prefill=stem)
        except RejectedError:
            if self._model.prefill:
                raise
            self._prefills = False
            return {}
        if not reply.has_distribution or reply.provider != first.provider:
            return {}
        if self._model.prefill is None and not _is_continuation(prompt, stem, first, reply):
            self._prefills = False
            return {}
        return _top_lists(stem, reply)


def _written_number(prompt: Prompt, reply: Reply) -> float | None:
    clear = parse_reply(whole_part(reply.text, is_cut_off=reply.is_cut_off), prompt.low, prompt.high)
    return opening_number(reply.text, prompt.low, prompt.high) if clear is None else clear


def _top_lists(start: str, reply: Reply) -> dict[str, dict[str, float]]:
    after: dict[str, dict[str, float]] = {}
    for step in reply.steps:
        if step.top:
            after.setdefault(start, step.top)
        start += step.token
    return after


def _is_continuation(prompt: Prompt, stem: str, first: Reply, second: Reply) -> bool:
    """A server without prefill closes the turn and answers anew, and its "7" would read as "17"."""
    if first.input_tokens and second.input_tokens and second.input_tokens != first.input_tokens:
        # Closing a turn and opening another takes at least two tokens more than the stem's own.
        return 0 < second.input_tokens - first.input_tokens <= len(stem) + 1
    if second.steps[0].top == first.steps[0].top:
        return False
    grown = re.search(r"[0-9]+", stem + second.steps[0].token)
    return grown is not None and int(grown[0]) <= prompt.high
