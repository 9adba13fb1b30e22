"""Turn a hosted model's replies to one prompt into its score."""

import json
import math
import re
import statistics
from collections.abc import Sequence
from dataclasses import replace

from elicitation.hosted.answer import Answer, line_up
from elicitation.hosted.logprobs import Ask, TokenScorer
from elicitation.hosted.reply import Reply
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.rating import Flag, Score, counted, score_distribution
from elicitation.replies import LEAD_IN, declines, opening_number, parse_reply, whole_part, without_reasoning

# With less than this on the scale, the first token says nothing about the answer.
_TRACE_MASS = 0.01
# A first token's mean that is further than this share of the scale from the number written later is not about it.
_FARTHEST_SHARE = 0.25


class Rater:
    """`ask` gets the reply to a follow-up request."""

    def __init__(self, model: ModelSpec, ask: Ask) -> None:
        self._is_sampled = model.method == "sampling"
        self._tokens = TokenScorer(model, ask)

    def score(self, prompt: Prompt, replies: Sequence[Reply]) -> Score:
        if prompt.max_tokens:
            (reply,) = replies
            flag: Flag | None = "cut_off" if reply.is_cut_off_in_reasoning else None
            return replace(_unrated(reply) or Score(reply=reply.text), numeric_mass=None, flag=flag)
        if self._is_sampled:
            return _pool_samples([_unrated(reply) or _sample(prompt, reply) for reply in replies], prompt)
        scores = [_unrated(reply) or self._from_tokens(prompt, reply) for reply in replies]
        return scores[0] if len(scores) == 1 else _pool_reasonings(scores)

    def _from_tokens(self, prompt: Prompt, reply: Reply) -> Score:
        answer, clear = line_up(reply), _clear_rating(prompt, reply)
        repeats_scale = re.match(rf"{LEAD_IN}{prompt.low}\s*(?:to|-|–)\s*{prompt.high}\b", answer.text)
        opening = None if repeats_scale else opening_number(answer.text, prompt.low, prompt.high)
        written = Score(reply=reply.text, greedy_rating=opening if clear is None else clear)
        if answer.fault == "no_distribution":
            return replace(written, flag="no_distribution")
        if answer.fault:
            return replace(written, expected_rating=clear, flag="tokens_mismatch")
        score = Score(reply=reply.text, numeric_mass=0.0, flag="no_number")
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
            score = Score(reply=reply.text, numeric_mass=score.numeric_mass, flag="cut_off")
        elif written.greedy_rating is None and answer.follows_reasoning and _is_trace(score):
            score = Score(reply=reply.text, numeric_mass=score.numeric_mass, flag="no_number")
        elif answer.follows_reasoning and score.flag in (None, "after_prose"):
            score = replace(score, flag="after_reasoning")
        return replace(score, greedy_rating=written.greedy_rating)

    def _at_written_number(self, prompt: Prompt, reply: Reply, answer: Answer, clear: float) -> Score:
        """The reply may hold the number twice. The one that counts is the one that changes the reading."""
        other = prompt.low if clear > prompt.low + 1 else prompt.high - 1
        for number in re.finditer(rf"(?<![0-9.]){clear:g}(?![0-9])", answer.text):
            changed = f"{answer.text[: number.start()]}{other}{answer.text[number.end() :]}"
            steps = answer.steps_from(number.start())
            if parse_reply(changed, prompt.low, prompt.high) == other and steps and steps[0].top:
                score = self._tokens.score(prompt, reply, steps, opens_reply=False)
                return replace(score, flag=score.flag or "after_prose")
        return Score(reply=reply.text)


def _unrated(reply: Reply) -> Score | None:
    """The score of a reply that its server says holds no answer."""
    if not (reply.is_refusal or reply.is_cut_off_in_reasoning):
        return None
    score = Score(reply=reply.text, numeric_mass=0.0, flag="no_number" if reply.is_refusal else "cut_off")
    return replace(score, reply_count=1, unrated_count=1, refusal_count=int(reply.is_refusal))


def _clear_rating(prompt: Prompt, reply: Reply) -> float | None:
    return parse_reply(whole_part(reply.text, is_cut_off=reply.is_cut_off), prompt.low, prompt.high)


def _stops_short(reply: Reply) -> bool:
    return reply.is_cut_off and not declines(without_reasoning(reply.text))


def _is_trace(score: Score) -> bool:
    return (score.numeric_mass or 0) < _TRACE_MASS


def _is_far(score: Score, written: float | None, prompt: Prompt) -> bool:
    mean = score.expected_rating
    if written is None or mean is None or _is_trace(score):
        return True
    return abs(mean - written) > _FARTHEST_SHARE * (prompt.high - prompt.low)


def _sample(prompt: Prompt, reply: Reply) -> Score:
    rating = _clear_rating(prompt, reply)
    is_cut_off = rating is None and _stops_short(reply)
    return Score(reply=reply.text, expected_rating=rating, flag="cut_off" if is_cut_off else None)


def _pool_samples(scores: Sequence[Score], prompt: Prompt) -> Score:
    ratings = [score.expected_rating for score in scores if score.expected_rating is not None]
    # A rating of 7.5 counts half for 7 and half for 8, which keeps the mean.
    shares = [
        sum(max(0.0, 1 - abs(rating - answer)) for rating in ratings) / len(scores)
        for answer in range(prompt.low, prompt.high + 1)
    ]
    pooled = score_distribution(shares, prompt.low, reply="", greedy=None)
    if not ratings and statistics.mode(score.flag for score in scores) == "cut_off":
        pooled = replace(pooled, flag="cut_off")
    return _with_repeats(pooled, scores)


def _pool_reasonings(scores: Sequence[Score]) -> Score:
    """Each reasoning was drawn at temperature 1, so they weigh the same."""
    rated = [score for score in scores if score.expected_rating is not None]
    masses = [score.numeric_mass for score in scores if score.numeric_mass is not None]
    lists = [score.probabilities for score in rated if score.probabilities]
    flags = [None if score.flag == "after_reasoning" else score.flag for score in rated or scores]
    pooled = Score(
        reply="",
        expected_rating=statistics.fmean(score.expected_rating or 0 for score in rated) if rated else None,
        numeric_mass=statistics.fmean(masses) if masses else None,
        probabilities=[*map(statistics.fmean, zip(*lists, strict=True))]
        if 0 < len(lists) == len(rated)
        else None,
        flag="tokens_mismatch" if "tokens_mismatch" in flags else next(filter(None, flags), None),
    )
    return _with_repeats(pooled, scores)


def _with_repeats(pooled: Score, scores: Sequence[Score]) -> Score:
    ratings = [score.expected_rating for score in scores if score.expected_rating is not None]
    return replace(
        pooled,
        reply=json.dumps([score.reply for score in scores], ensure_ascii=False),
        rating_standard_error=statistics.stdev(ratings) / math.sqrt(len(ratings))
        if len(ratings) > 1
        else None,
        reply_count=len(scores),
        unrated_count=len(scores) - len(ratings),
        refusal_count=sum(counted(score).refusal_count or 0 for score in scores),
    )
