"""Find out with a few requests whether a hosted model is still the one that gave the stored replies.

docs/models.md describes the rule, and what it can miss.
"""

import random
import re
import statistics
from collections.abc import Callable, Sequence
from typing import Any

from elicitation.errors import ElicitationError, RejectedError, TransientError
from elicitation.identity import prompt_key
from elicitation.job import Job
from elicitation.pooling import read_rating
from elicitation.prompts import Prompt
from elicitation.records import Answer, Reply
from elicitation.remote.budget import BudgetSpentError
from elicitation.remote.caller import Caller, HaltedError, Response
from elicitation.remote.pool import giving_up
from elicitation.store import StoredResponse

MOST_REQUESTS = 12

# How far a rating may move by chance, as a share of its scale. Probabilities differ a little from one request to the
# next. A rating that follows a reasoning, or that is only written down, is one draw.
_SLACK_OF_PROBABILITIES = 0.03
_SLACK_OF_ONE_DRAW = 0.2
_SLACK_OF_SAMPLES_IN_SDS = 2.5
_LEAST_SHARED_WORDS = 0.5
# One changed reply is enough if it has moved this many times the slack. Otherwise it takes two.
_FAR = 3


class SpotCaller(Caller):
    """Sends every request anew, and no more than a spot check may. Only the charges are stored."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._requests_left = MOST_REQUESTS

    def fetch(
        self,
        key: str,
        prompt: Prompt,
        send: Callable[[], Response],
        _is_reusable: Callable[[Any], bool] = lambda _body: True,
        /,
    ) -> StoredResponse:
        def send_counted() -> Response:
            if self._requests_left == 0:
                raise HaltedError
            self._requests_left -= 1
            return send()

        return self._send_with_retries(f"spot check of {key}", prompt, send_counted)


def spot_check(job: Job, ask: Callable[[Prompt], Reply]) -> str | None:
    """Ask some of the job's prompts again, and say what has changed, if anything.

    Raises `ElicitationError` if too few of them could be asked to tell.
    """
    model, stored = job.model, job.store.newest(job.model)
    answers = [(prompt, stored[prompt_key(prompt)]) for prompt in job.prompts if prompt_key(prompt) in stored]
    known_versions = {reply.origin.revision for _, replies in answers for reply in replies} - {None}
    sample_sd = _sample_sd(answers)
    # The store grows with each check, so each check draws other prompts.
    drawn = random.Random(job.store.response_count()).sample(answers, min(len(answers), MOST_REQUESTS))
    compared = changed = 0
    try:
        for prompt, earlier in drawn:
            reply = ask(prompt)
            version = reply.origin.revision
            if version and known_versions and version not in known_versions:
                return f"its server now calls it {version}, and not {', '.join(sorted(map(str, known_versions)))}"
            distance = _distance(prompt, reply, earlier, sample_sd)
            if distance > 1:
                # Chance seldom gives the same new answer twice.
                again = ask(prompt)
                is_repeated = _distance(prompt, again, [reply], sample_sd) <= 1
                if is_repeated and _distance(prompt, again, earlier, sample_sd) > 1:
                    changed += 1
                    if changed == 2 or distance > _FAR:
                        return "it answers differently to prompts that it was asked before"
            compared += 1
    except HaltedError:
        if not compared:
            raise ElicitationError(
                f"{model.id}: the spot check got no reply to compare. Run it again."
            ) from None
    except BudgetSpentError:
        raise ElicitationError(
            f"{model.id}: the budget does not cover the spot check of up to {MOST_REQUESTS} requests, so nothing "
            "shows that the model is unchanged. Raise the budget, or give the model a `revision`."
        ) from None
    except (TransientError, RejectedError) as fault:
        raise giving_up(model.id, fault) from None
    return None


def _distance(prompt: Prompt, reply: Reply, earlier: Sequence[Reply], sample_sd: float) -> float:
    """How far a reply lies from earlier ones, where 1 is as far as chance commonly takes it."""
    if prompt.max_tokens:
        words, earlier_words = _words(reply), _words(earlier[0])
        shared = len(words & earlier_words) / len(words | earlier_words) if words | earlier_words else 1
        return (1 - shared) / (1 - _LEAST_SHARED_WORDS)
    rating, ratings = read_rating(prompt, reply).rating, _ratings(prompt, earlier)
    if rating is None:
        return 2 if len(ratings) == len(earlier) else 0
    if not ratings:
        return 2
    scale = prompt.high - prompt.low
    if reply.method == "sampling":
        slack = max(_SLACK_OF_SAMPLES_IN_SDS * sample_sd, _SLACK_OF_PROBABILITIES * scale)
    elif reply.score and reply.score.probabilities and reply.score.flag in (None, "low_mass", "unlisted_end"):
        slack = _SLACK_OF_PROBABILITIES * scale
    else:
        slack = _SLACK_OF_ONE_DRAW * scale
    return abs(rating - statistics.fmean(ratings)) / slack


def _sample_sd(answers: Sequence[Answer]) -> float:
    """How much the ratings of one prompt usually differ from each other."""
    repeated = [_ratings(prompt, replies) for prompt, replies in answers if len(replies) > 1]
    variances = [statistics.variance(ratings) for ratings in repeated if len(ratings) > 1]
    return statistics.fmean(variances) ** 0.5 if variances else 0.0


def _ratings(prompt: Prompt, replies: Sequence[Reply]) -> list[float]:
    ratings = (read_rating(prompt, reply).rating for reply in replies)
    return [rating for rating in ratings if rating is not None]


def _words(reply: Reply) -> set[str]:
    return set(re.findall(r"[^\W\d]+", " ".join([reply.text or "", *(reply.places or ())]).casefold()))
