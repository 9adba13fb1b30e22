"""What asking a model would take, worked out without asking it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from elicitation.assistants.freshness import must_be_asked_anew
from elicitation.identity import prompt_key
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.store import RatingStore

_PIECES = re.compile(r"[A-Za-z]+|\S")
_LETTERS_PER_TOKEN = 8
_TOKENS_PER_MESSAGE = 5
_TOKENS_PER_REPLY = 3


@dataclass(frozen=True)
class Plan:
    """`prompts` counts distinct prompts. The figures after `stored` are for those that are not stored."""

    prompts: int
    stored: int
    tokens: int
    cost_usd: float | None
    """An estimate, as `tokens` is."""
    requests: int = 0
    """With the repeats. For an assistant, each is a conversation."""
    most_turns: int = 0
    highest_cost_usd: float | None = None
    """If every reply were as long as it may be."""
    has_ratings: bool = False
    """Whether any prompt asks for a number."""


def plan(
    model: ModelSpec, prompts: Sequence[Prompt], store: RatingStore, *, fresh_since: datetime | None = None
) -> Plan:
    """The cost is zero for a local model, and None for a hosted one without `prices`."""
    distinct = set(prompts)
    stored = {} if must_be_asked_anew(model, store) else store.newest(model, fresh_since)
    missing = [prompt for prompt in distinct if prompt_key(prompt) not in stored]
    requests = sum(map(model.repeats, missing))
    read = sum(model.repeats(prompt) * estimate_tokens(prompt) for prompt in missing)
    written = sum(model.repeats(prompt) * _reply_tokens(model, prompt) for prompt in missing)
    longest = sum(model.repeats(prompt) * model.token_limit(prompt) for prompt in missing)
    cost = highest = None
    if model.prices:
        cost = model.prices.cost_usd(read, written)
        highest = model.prices.cost_usd(read, longest) * model.most_turns
    elif not (model.is_hosted and missing):
        cost = highest = 0.0
    turns = requests * model.most_turns
    has_ratings = any(not prompt.max_tokens for prompt in distinct)
    return Plan(
        len(distinct),
        len(distinct) - len(missing),
        read + written,
        cost,
        requests,
        turns,
        highest,
        has_ratings,
    )


def _reply_tokens(model: ModelSpec, prompt: Prompt) -> int:
    """Free text and reasoning are counted at their longest."""
    return model.token_limit(prompt) if prompt.max_tokens or model.reasonings > 1 else _TOKENS_PER_REPLY


def estimate_tokens(prompt: Prompt) -> int:
    messages = [text for text in (prompt.system, prompt.user) if text]
    return sum(map(count_tokens, messages)) + _TOKENS_PER_MESSAGE * len(messages) + _TOKENS_PER_REPLY


def count_tokens(text: str) -> int:
    """A hosted model's tokenizer is unknown, so count words, digits and marks."""
    return sum(math.ceil(len(piece) / _LETTERS_PER_TOKEN) for piece in _PIECES.findall(text))
