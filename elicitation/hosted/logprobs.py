"""Score the tokens of an answer, asking again where a number is split and the next digit's odds are not listed."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from elicitation.errors import RejectedError, TransientError
from elicitation.hosted.answer import as_text
from elicitation.hosted.completion import ChatRequest, Completion, Step
from elicitation.hosted.tally import Tally
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.rating import Score

Ask = Callable[[ChatRequest], Completion]
TopLists = dict[str, dict[str, float]]

_WHOLE_NUMBER_TOKEN = re.compile(r"\s*[0-9]{2,}")
# OpenAI's models write "10" as one token wherever they are served. Their short lists may never show that.
_OPENAI_MODEL = re.compile(r"(?:.*/)?(?:gpt-|chatgpt-|o[1-9]\b)", re.IGNORECASE)


class TokenScorer:
    """What the spec leaves open about the server is learned from its replies, to waste no request."""

    def __init__(self, model: ModelSpec, ask: Ask) -> None:
        self._model = model
        self._ask = ask
        self._splits = not model.is_at_openai if model.splits_digits is None else model.splits_digits
        self._prefills = not model.is_at_openai if model.prefill is None else model.prefill
        # None until it is tried. OpenRouter would route a request with a schema to another provider.
        self._forces = None if self._prefills and model.backend == "openai" else False

    def score(self, prompt: Prompt, reply: Completion, steps: Sequence[Step], *, opens_reply: bool) -> Score:
        """A second request sees none of what came before `steps`, so it is sent only if they open the reply."""
        tokens = (token for step in reply.steps for token in step.top)
        is_openais = any(_OPENAI_MODEL.match(name or "") for name in (self._model.name, reply.served_model))
        if self._model.splits_digits is None and (
            is_openais or any(map(_WHOLE_NUMBER_TOKEN.fullmatch, tokens))
        ):
            self._splits = False
        after, tried = _top_lists("", steps), set()
        written = "".join(step.token for step in steps)
        # The starts of a reply after which the model ended its turn.
        ended = {written} if not reply.is_cut_off and reply.text.rstrip().endswith(written.strip()) else set()
        while True:
            tally = Tally(after, prompt.low, prompt.high, splits=self._splits)
            untried = [stem.text for stem in tally.open_stems if stem.text not in tried]
            if not (untried and opens_reply):
                break
            stem = untried[0]
            tried.add(stem)
            if self._prefills and not (self._forces and stem.isdecimal()):
                after = self._prefill(prompt, stem, reply, ended) | after
            if stem not in after and self._forces is not False and stem.isdecimal():
                after = self._force(prompt, stem, steps[0]) | after
        bounded = tally.score()
        if not ended.intersection(stem.text for stem in tally.open_stems):
            return bounded
        closed = {stem: {"": 1.0} for stem in ended} | after
        score = Tally(closed, prompt.low, prompt.high, splits=self._splits).score()
        return replace(
            score,
            rating_low_bound=bounded.rating_low_bound,
            rating_high_bound=bounded.rating_high_bound,
            flag=score.flag if score.expected_rating is None else "unlisted_end",
        )

    def _prefill(self, prompt: Prompt, stem: str, first: Completion, ended: set[str]) -> TopLists:
        try:
            reply = self._ask(ChatRequest(prompt, prefill=stem))
        except RejectedError:
            if self._model.prefill:
                raise
            self._prefills = False
            return {}
        if not (reply.has_distribution or reply.is_blank) or reply.provider != first.provider:
            return {}
        if self._model.prefill is None and not _is_continuation(prompt, stem, first, reply):
            self._prefills = False
            return {}
        steps = [as_text(step) for step in reply.steps]
        if not reply.is_cut_off and reply.text == "".join(step.token for step in steps):
            ended.add(stem + reply.text)
        return _top_lists(stem, steps)

    def _force(self, prompt: Prompt, stem: str, first: Step) -> TopLists:
        """Make the model write the stem and a zero, for servers that list the odds before they apply a schema."""
        try:
            steps = self._ask(ChatRequest(prompt, forced=int(f"{stem}0"))).steps
        except (RejectedError, TransientError):
            if self._forces:
                raise
            steps = []
        after = _top_lists("", [as_text(step) for step in steps])
        # The first list comes out as before only if the schema changed neither the prompt nor the odds.
        if stem in after and _are_alike(first.top, after.get("", {})):
            self._forces = True
            return {stem: after[stem]}
        self._forces = self._forces or False
        return {}


def _top_lists(start: str, steps: Sequence[Step]) -> TopLists:
    after: TopLists = {}
    for step in steps:
        if step.top:
            after.setdefault(start, step.top)
        start += step.token
    return after


def _are_alike(first: dict[str, float], second: dict[str, float]) -> bool:
    likeliest = sorted(first, key=first.__getitem__)[-3:]
    return len(first) > 1 and all(math.isclose(first[t], second.get(t, 0), rel_tol=0.2) for t in likeliest)


def _is_continuation(prompt: Prompt, stem: str, first: Completion, second: Completion) -> bool:
    """A server without prefill closes the turn and answers anew, and its "7" would read as "17"."""
    if first.input_tokens and second.input_tokens and second.input_tokens != first.input_tokens:
        # Closing a turn and opening another takes at least two tokens more than the stem's own.
        return 0 < second.input_tokens - first.input_tokens <= len(stem) + 1
    if second.is_blank:
        return True
    if second.steps[0].top == first.steps[0].top:
        return False
    grown = re.search(r"[0-9]+", stem + second.steps[0].token)
    return grown is not None and int(grown[0]) <= prompt.high
