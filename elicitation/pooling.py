"""Read the rating in a reply, and sum up a prompt's replies for the Python API.

In a workspace, the dbt model int_ratings__pooled sums them up. A test holds the two to the same figures.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from elicitation.prompts import Prompt
from elicitation.prose import declines, read_reply
from elicitation.rating import Score, score_distribution
from elicitation.reading.cleaning import answer_text, is_failure
from elicitation.records import Reading, Reply

# An import reads each reply for its warnings, and the tables read it again.
_read_prose = lru_cache(maxsize=2**18)(read_reply)


def own_score(reply: Reply) -> Score | None:
    """The reply's score, unless that sums up several replies."""
    if reply.score and (reply.score.reply_count or 1) > 1:
        return None
    return reply.score


def read_rating(prompt: Prompt, reply: Reply) -> Reading:
    """A score that came with the reply has the last word. Without one, the rules read the text."""
    score, text = own_score(reply), reply.text or ""
    if score:
        rating = score.greedy_rating if score.expected_rating is None else score.expected_rating
        if rating is not None:
            return Reading(
                "rating", rating, read_by="file" if reply.method == "imported" else "probabilities"
            )
    if reply.ending == "refused":
        return Reading("refusal")
    if reply.ending == "failed" or (text and is_failure(text)):
        return Reading("failed")
    read = _read_prose(text, prompt.low, prompt.high, is_cut_off=reply.ending == "cut_off")
    if read.rating is not None and not score:
        return Reading("rating", read.rating)
    if (score or reply.method == "sampling") and declines(answer_text(text)):
        return Reading("refusal")
    return Reading("no_answer" if read.label == "rating" else read.label)


def pool(prompt: Prompt, replies: Sequence[Reply]) -> Score:
    """The prompt's rating, with the counts of its replies."""
    first = replies[0]
    if first.score and first.score.reply_count is not None:
        return first.score
    if prompt.max_tokens:
        is_cut_off, is_refused = first.ending == "cut_off", first.ending == "refused"
        flag = "cut_off" if is_cut_off else None
        return Score(flag=flag, reply_count=1, unrated_count=1, refusal_count=int(is_refused))

    readings = [read_rating(prompt, reply) for reply in replies]
    ratings = [reading.rating for reading in readings if reading.rating is not None]
    scores = [reply.score for reply in replies if reply.score]
    if not scores:
        pooled = _pool_samples(prompt, replies, readings)
    elif len(scores) == 1:
        pooled = scores[0]
    else:
        pooled = _pool_reasonings(scores)
        ratings = [score.expected_rating for score in scores if score.expected_rating is not None]
    if len(ratings) > 1:
        pooled = replace(pooled, rating_standard_error=statistics.stdev(ratings) / math.sqrt(len(ratings)))
    return replace(
        pooled,
        reply_count=len(replies),
        unrated_count=len(replies) - len(ratings),
        refusal_count=sum(reading.label == "refusal" for reading in readings),
    )


def _pool_samples(prompt: Prompt, replies: Sequence[Reply], readings: Sequence[Reading]) -> Score:
    ratings = [reading.rating for reading in readings if reading.rating is not None]
    # A rating of 7.5 counts half for 7 and half for 8, which keeps the mean.
    shares = [
        sum(max(0.0, 1 - abs(rating - answer)) for rating in ratings) / len(replies)
        for answer in range(prompt.low, prompt.high + 1)
    ]
    pooled = score_distribution(shares, prompt.low, greedy=None)
    cut_off = sum(
        reply.ending == "cut_off" and reading.label != "refusal"
        for reply, reading in zip(replies, readings, strict=True)
    )
    if not ratings and 2 * cut_off >= len(replies):
        return replace(pooled, flag="cut_off")
    return pooled


def _pool_reasonings(scores: Sequence[Score]) -> Score:
    """Each reasoning was drawn at temperature 1, so they weigh the same."""
    rated = [score for score in scores if score.expected_rating is not None]
    masses = [score.numeric_mass for score in scores if score.numeric_mass is not None]
    distributions = [score.probabilities for score in rated if score.probabilities]
    probabilities = None
    if rated and len(distributions) == len(rated):
        probabilities = [statistics.fmean(column) for column in zip(*distributions, strict=True)]
    # The average no longer rests on one reasoning, so that flag goes.
    flags = [score.flag for score in rated or scores if score.flag not in (None, "after_reasoning")]
    return Score(
        expected_rating=statistics.fmean(score.expected_rating or 0 for score in rated) if rated else None,
        numeric_mass=statistics.fmean(masses) if masses else None,
        probabilities=probabilities,
        flag="tokens_mismatch" if "tokens_mismatch" in flags else next(iter(flags), None),
    )
