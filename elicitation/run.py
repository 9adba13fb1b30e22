"""Ask a model for the replies that the store lacks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from elicitation.backends import backend_of
from elicitation.errors import ModelSetupError
from elicitation.identity import prompt_key, respondent_of
from elicitation.job import Dialogue, Job, OnProgress
from elicitation.models import ModelSpec
from elicitation.pooling import pool
from elicitation.prompts import Prompt
from elicitation.rating import LOW_MASS
from elicitation.records import Answer
from elicitation.store import RatingStore

_FLAG_WARNINGS = {
    "low_mass": f"put under {LOW_MASS:.0%} of their probability on a number of the scale; they are kept",
    "no_number": "hold no number of the scale, and are null",
    "no_distribution": "came without log-probabilities, and have no expected rating",
    "unresolved_digits": "have bounds, because the server splits numbers into digits and takes no prefill",
    "unlisted_end": 'count a "1" after which the model ended its turn as 1, as the server lists no odds for "10"',
    "after_reasoning": "were read after the model's reasoning, and hold for that one reasoning; "
    "`reasonings: 5` averages over five",
    "after_prose": "were read where the reply gives its number, and hold for the words before it",
    "written_number": "are the number that the model wrote, as its probabilities could not be had",
    "tokens_mismatch": "came with log-probabilities that do not fit the reply, and are the number that it holds",
    "cut_off": "were cut off by the token limit before any answer, and are null; raise `max_tokens`",
}


@dataclass(frozen=True)
class Outcome:
    """Counts are of distinct prompts. `stopped` says why some are `missing`.

    `cost_usd` leaves out the `unpriced_requests`, whose cost is unknown.
    """

    asked: int
    reused: int
    missing: int
    cost_usd: float
    stopped: str | None
    warnings: list[str]
    unpriced_requests: int = 0


def elicit(
    model: ModelSpec,
    prompts: Sequence[Prompt],
    store: RatingStore,
    *,
    budget_usd: float | None = None,
    fresh_since: datetime | None = None,
    cluster: str | None = None,
    on_progress: OnProgress = lambda _label, _done, _total: None,
    dialogue: Dialogue | None = None,
    least_replies: int = 1,
) -> Outcome:
    """Ask each prompt that has no stored reply, or none since `fresh_since`, and store the replies as they come.

    `budget_usd` limits what this call spends. `cluster` is the address of a Dask scheduler, for local models.
    A sampled model is asked again where it has fewer than `least_replies` to a prompt, and keeps those that it has.
    """
    refuse_future(fresh_since)
    keys = {prompt: prompt_key(prompt) for prompt in prompts}
    with store.lock(model, lambda: on_progress(f"Waiting for another run that asks {model.id}", 0, None)):
        stored = store.newest(model, fresh_since)
        missing = [prompt for prompt, key in keys.items() if len(stored.get(key, ())) < least_replies]
        origin = next(reversed(stored.values()))[0].origin if stored else None
        starts = [start for start in (fresh_since, store.version_start(respondent_of(model))) if start]
        since = max(starts, key=datetime.timestamp, default=None)
        job = Job(
            model, missing, store, on_progress, budget_usd, since, origin, cluster, dialogue or Dialogue()
        )
        job.least_replies = least_replies
        job.earlier_replies = {prompt: stored[keys[prompt]] for prompt in missing if keys[prompt] in stored}
        if missing:
            backend_of(model).ask(job)
    stored = store.newest(model)
    answers = [(prompt, stored[key]) for prompt, key in keys.items() if key in stored]
    return Outcome(
        asked=job.asked,
        reused=len(keys) - len(missing),
        missing=len(missing) - job.asked,
        cost_usd=job.cost_usd,
        stopped=job.stopped,
        warnings=[f"{model.id}: {warning}" for warning in (*job.warnings, *_describe_doubts(answers))],
        unpriced_requests=job.unpriced_requests,
    )


def start_anew_if_changed(
    model: ModelSpec,
    prompts: Sequence[Prompt],
    store: RatingStore,
    *,
    budget_usd: float | None = None,
    dialogue: Dialogue | None = None,
) -> str | None:
    """Spot-check the stored replies to these prompts. If they cannot be relied on, set them aside and say why.

    A `revision` is the user's word for which version answers, so a model that has one is not checked.
    """
    stored = store.newest(model) if prompts and not model.revision else {}
    # Any prompt makes an assistant state its version. Other models are known by their earlier replies.
    usable = [prompt for prompt in prompts if model.is_assistant or prompt_key(prompt) in stored]
    if not (stored and usable):
        return None
    origin = next(iter(stored.values()))[0].origin
    job = Job(
        model, usable, store, lambda *_: None, budget_usd, None, origin, dialogue=dialogue or Dialogue()
    )
    change = backend_of(model).find_change(job)
    if change is None:
        return None
    reason = f"{model.id} {change}."
    store.start_version(model, datetime.now(UTC), reason)
    return reason


def refuse_future(fresh_since: datetime | None) -> None:
    if fresh_since and fresh_since.astimezone(UTC) > datetime.now(UTC):
        raise ModelSetupError(f"Cannot ask afresh since {fresh_since}: every run until then would pay again.")


def _describe_doubts(answers: Sequence[Answer]) -> Iterator[str]:
    flags = Counter(pool(prompt, replies).flag for prompt, replies in answers if not prompt.max_tokens)
    for flag, count in flags.items():
        if flag:
            yield f"{count:,} of {flags.total():,} ratings {_FLAG_WARNINGS[flag]}."
    endings = Counter(replies[0].ending for prompt, replies in answers if prompt.max_tokens)
    if endings["cut_off"]:
        yield f"{endings['cut_off']:,} of {endings.total():,} replies hit the token limit; raise `max_tokens`."
    sampled = [replies for prompt, replies in answers if len(replies) > 1 and not prompt.max_tokens]
    if len(sampled) > 1 and all(reply.text == replies[0].text for replies in sampled for reply in replies):
        yield (
            "every repeat of each prompt got the same reply, so the standard errors are 0. If a cache or a fixed "
            "`seed` replays them, turn that off and ask afresh. Otherwise fewer `samples` will do."
        )
    yield from _describe_origins(answers)


def _describe_origins(answers: Sequence[Answer]) -> Iterator[str]:
    """Ratings and free text are never compared with each other, so each may have a precision of its own."""
    rated = {reply.origin for prompt, replies in answers if not prompt.max_tokens for reply in replies}
    written = {reply.origin for prompt, replies in answers if prompt.max_tokens for reply in replies}
    if any(origin.precision == "bfloat16" for origin in rated):
        yield "bfloat16 adds noise that can exceed the effect of coordinates; `precision: float32` avoids it."
    for noun, part, origins in (
        ("ratings", "revision", rated | written),
        ("ratings", "precision", rated),
        ("free-text replies", "precision", written),
        ("ratings", "provider", rated | written),
    ):
        values = sorted({getattr(origin, part) for origin in origins} - {None})
        if len(values) > 1:
            yield f"the {noun} come from more than one {part} ({', '.join(values)}); pin one, or ask afresh."
