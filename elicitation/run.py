"""Ask a model for the ratings that the store lacks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from elicitation.errors import ModelSetupError
from elicitation.hosted.budget import require_prices
from elicitation.hosted.keys import read_key
from elicitation.identity import prompt_key
from elicitation.job import Job, OnProgress
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.rating import LOW_MASS, Rating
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


def preflight(model: ModelSpec, *, budget_usd: float | None = None) -> None:
    """Raise `ModelSetupError` if the model cannot be asked from here. Loads no weights and spends nothing."""
    if model.is_hosted:
        require_prices(model, budget_usd)
        read_key(model)
    else:
        from elicitation.local.backend import prepare

        prepare(model)


def elicit(
    model: ModelSpec,
    prompts: Sequence[Prompt],
    store: RatingStore,
    *,
    budget_usd: float | None = None,
    fresh_since: datetime | None = None,
    cluster: str | None = None,
    on_progress: OnProgress = lambda _label, _done, _total: None,
) -> Outcome:
    """Rate each prompt that has no stored rating, or none since `fresh_since`, storing them as they come.

    `budget_usd` limits what this call spends. `cluster` is the address of a Dask scheduler, for local models.
    """
    if fresh_since and fresh_since.astimezone(UTC) > datetime.now(UTC):
        raise ModelSetupError(f"Cannot ask afresh since {fresh_since}: every run until then would pay again.")
    keys = {prompt: prompt_key(prompt) for prompt in prompts}
    with store.lock(model, lambda: on_progress(f"Waiting for another run that asks {model.id}", 0, None)):
        stored = store.newest(model, fresh_since)
        missing = [prompt for prompt, key in keys.items() if key not in stored]
        latest = max(stored.values(), key=lambda rating: rating.rated_at, default=None)
        origin = latest.origin if latest else None
        job = Job(model, missing, store, on_progress, budget_usd, fresh_since, origin)
        if missing:
            _ask(job, cluster)
    stored = store.newest(model)
    ratings = [stored[key] for key in keys.values() if key in stored]
    return Outcome(
        asked=job.asked,
        reused=len(keys) - len(missing),
        missing=len(missing) - job.asked,
        cost_usd=job.cost_usd,
        stopped=job.stopped,
        warnings=[f"{model.id}: {warning}" for warning in (*job.warnings, *_describe_doubts(ratings))],
        unpriced_requests=job.unpriced_requests,
    )


def _ask(job: Job, cluster: str | None) -> None:
    if job.model.is_hosted:
        from elicitation.hosted.backend import ask_endpoint

        ask_endpoint(job)
    elif cluster:
        from elicitation.cluster import ask_cluster

        ask_cluster(job, cluster)
    else:
        from elicitation.local.backend import ask_here

        ask_here(job)


def _describe_doubts(ratings: Sequence[Rating]) -> Iterator[str]:
    for flag, count in Counter(rating.score.flag for rating in ratings).items():
        if flag:
            yield f"{count:,} of {len(ratings):,} ratings {_FLAG_WARNINGS[flag]}."
    if any(rating.origin.precision == "bfloat16" for rating in ratings):
        yield "bfloat16 adds noise that can exceed the effect of coordinates; `precision: float32` avoids it."
    for part in ("revision", "precision", "provider"):
        values = sorted({getattr(rating.origin, part) for rating in ratings} - {None})
        if len(values) > 1:
            yield f"the ratings come from more than one {part} ({', '.join(values)}); pin one, or ask afresh."
