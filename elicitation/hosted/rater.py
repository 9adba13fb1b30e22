"""Turn a chat completion into a reply, with the rating that its log-probabilities give."""

import re
from dataclasses import replace
from datetime import datetime
from urllib.parse import urlsplit

from elicitation.hosted.answer import Answer, line_up
from elicitation.hosted.completion import Completion
from elicitation.hosted.logprobs import Ask, TokenScorer
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.prose import LEAD_IN, declines, opening_number, parse_reply, whole_part
from elicitation.rating import Score
from elicitation.reading.cleaning import without_reasoning
from elicitation.records import Origin, Reply

# With less than this on the scale, the first token says nothing about the answer.
_TRACE_MASS = 0.01
# A first token's mean that is further than this share of the scale from the number written later is not about it.
_FARTHEST_SHARE = 0.25


class Rater:
    """`ask` gets the reply to a follow-up request."""

    def __init__(self, model: ModelSpec, ask: Ask) -> None:
        self._model = model
        self._tokens = TokenScorer(model, ask)

    def reply(
        self, prompt: Prompt, completion: Completion, received_at: datetime, cost_usd: float | None
    ) -> Reply:
        """Free text and sampled replies get no score, as their text is read later."""
        model, score = self._model, None
        if model.method == "logprobs" and not prompt.max_tokens:
            score = _unrated(completion) or self._from_tokens(prompt, completion)
        provider = completion.provider or model.provider or urlsplit(model.endpoint).hostname
        return Reply(
            text=completion.text,
            ending=completion.ending,
            places=completion.places,
            score=score,
            method=model.method,
            origin=Origin(model.revision or completion.served_model, model.precision, provider),
            cost_usd=cost_usd,
            received_at=received_at,
        )

    def _from_tokens(self, prompt: Prompt, reply: Completion) -> Score:
        answer, clear = line_up(reply), _clear_rating(prompt, reply)
        repeats_scale = re.match(rf"{LEAD_IN}{prompt.low}\s*(?:to|-|–)\s*{prompt.high}\b", answer.text)
        opening = None if repeats_scale else opening_number(answer.text, prompt.low, prompt.high)
        written = Score(greedy_rating=opening if clear is None else clear)
        if answer.fault == "no_distribution":
            return replace(written, flag="no_distribution")
        if answer.fault:
            return replace(written, expected_rating=clear, flag="tokens_mismatch")
        score = Score(numeric_mass=0.0, flag="no_number")
        if answer.steps and not repeats_scale:
            score = self._tokens.score(prompt, reply, answer.steps, opens_reply=not answer.follows_reasoning)
        is_elsewhere = clear != opening and (
            opening is not None or answer.follows_reasoning or _is_far(score, clear, prompt)
        )
        if clear is not None and is_elsewhere:
            score = self._at_written_number(prompt, reply, answer, clear)
        if clear is not None and score.expected_rating is None and (is_elsewhere or answer.follows_reasoning):
            # A null would drop just the ratings at the scale's ends, where "1" is likely.
            mass = score.numeric_mass or None
            score = replace(score, expected_rating=clear, numeric_mass=mass, flag="written_number")
        elif written.greedy_rating is None and _is_trace(score) and _stops_short(reply):
            score = Score(numeric_mass=score.numeric_mass, flag="cut_off")
        elif written.greedy_rating is None and answer.follows_reasoning and _is_trace(score):
            score = Score(numeric_mass=score.numeric_mass, flag="no_number")
        elif answer.follows_reasoning and score.flag in (None, "after_prose"):
            score = replace(score, flag="after_reasoning")
        return replace(score, greedy_rating=written.greedy_rating)

    def _at_written_number(self, prompt: Prompt, reply: Completion, answer: Answer, clear: float) -> Score:
        """The reply may hold the number twice. The one that counts is the one that changes the reading."""
        other = prompt.low if clear > prompt.low + 1 else prompt.high - 1
        for number in re.finditer(rf"(?<![0-9.]){clear:g}(?![0-9])", answer.text):
            changed = f"{answer.text[: number.start()]}{other}{answer.text[number.end() :]}"
            steps = answer.steps_from(number.start())
            if parse_reply(changed, prompt.low, prompt.high) == other and steps and steps[0].top:
                score = self._tokens.score(prompt, reply, steps, opens_reply=False)
                return replace(score, flag=score.flag or "after_prose")
        return Score()


def _unrated(reply: Completion) -> Score | None:
    """The score of a reply that its server says holds no answer."""
    if not (reply.is_refusal or reply.is_cut_off_in_reasoning):
        return None
    return Score(numeric_mass=0.0, flag="no_number" if reply.is_refusal else "cut_off")


def _clear_rating(prompt: Prompt, reply: Completion) -> float | None:
    return parse_reply(whole_part(reply.text, is_cut_off=reply.is_cut_off), prompt.low, prompt.high)


def _stops_short(reply: Completion) -> bool:
    return reply.is_cut_off and not declines(without_reasoning(reply.text))


def _is_trace(score: Score) -> bool:
    return (score.numeric_mass or 0) < _TRACE_MASS


def _is_far(score: Score, written: float | None, prompt: Prompt) -> bool:
    mean = score.expected_rating
    if written is None or mean is None or _is_trace(score):
        return True
    return abs(mean - written) > _FARTHEST_SHARE * (prompt.high - prompt.low)
