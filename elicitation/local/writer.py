"""Write many free-text replies at once, and give the place of each finished reply to the next prompt."""

from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import torch

from elicitation.local.chat import Tokens
from elicitation.local.decoders import Decoder
from elicitation.local.tree import ROOT, TokenTree
from elicitation.prompts import Prompt

# Prompts are taken in until the cache is this full. The rest of it is for the replies to grow into.
_FULL_SHARE = 2 / 3
# Forgetting finished replies copies the cache, so it waits until they may be this share of it.
_STALE_SHARE = 1 / 3


@dataclass(frozen=True)
class Limits:
    replies: int
    """How many replies are written at once."""
    step_tokens: int
    """No further prompt is taken into a step that computes this many tokens."""
    cache_tokens: int
    """How many tokens' keys and values are held."""


@dataclass
class Draft:
    prompt: Prompt
    prompt_tokens: Tokens
    max_tokens: int
    reply: list[int] = field(default_factory=list)
    # The last of its tokens that is in the tree.
    node: int = ROOT

    @property
    def tokens(self) -> Tokens:
        return (*self.prompt_tokens, *self.reply)


class Writer:
    """Each step reads the weights once, for a token of every reply under way and for the prompts that join them."""

    def __init__(self, decoder: Decoder, drafts: Iterable[Draft], end_tokens: Collection[int]) -> None:
        self._decoder, self._end_tokens = decoder, end_tokens
        self._waiting = deque(drafts)
        self._under_way: list[Draft] = []
        self.clear()

    @property
    def unfinished(self) -> list[Draft]:
        return [*self._under_way, *self._waiting]

    def clear(self) -> None:
        """Empty the cache. The replies under way keep their words, and are read again when their turn comes."""
        self._waiting, self._under_way = deque(self.unfinished), []
        self._tree, self._stale_tokens = TokenTree(), 0
        self._decoder.keep([])

    @torch.inference_mode()
    def step(self, limits: Limits) -> list[Draft]:
        """Add a token to each reply, and return those that are finished. An end token stays in its reply."""
        self._make_room(limits.cache_tokens)
        start = len(self._tree)
        for draft in self._under_way:
            draft.node = self._tree.branch(draft.node, draft.reply[-1])
        self._take_prompts(start, limits)
        likeliest = self._decoder.extend(self._tree, start, is_greedy=True).max(dim=-1)
        if not likeliest.values.isfinite().all():
            raise FloatingPointError
        for draft, token in zip(self._under_way, likeliest.indices.tolist(), strict=True):
            draft.reply.append(token)
        finished = [draft for draft in self._under_way if self._is_finished(draft)]
        self._under_way = [draft for draft in self._under_way if not self._is_finished(draft)]
        self._stale_tokens += sum(len(draft.tokens) for draft in finished)
        return finished

    def _is_finished(self, draft: Draft) -> bool:
        return draft.reply[-1] in self._end_tokens or len(draft.reply) >= draft.max_tokens

    def _take_prompts(self, start: int, limits: Limits) -> None:
        tree = self._tree
        while self._waiting:
            is_full = (
                len(self._under_way) >= limits.replies
                or len(tree) - start >= limits.step_tokens
                or len(tree) >= _FULL_SHARE * limits.cache_tokens
            )
            if is_full and self._under_way:
                return
            draft = self._waiting.popleft()
            *context, last = draft.tokens
            draft.node = tree.branch(tree.add(ROOT, context), last)
            self._under_way.append(draft)

    def _make_room(self, cache_tokens: int) -> None:
        def overflows() -> bool:
            return len(self._tree) + len(self._under_way) > cache_tokens

        if self._stale_tokens > _STALE_SHARE * len(self._tree) or (self._stale_tokens and overflows()):
            self._forget_the_finished()
        while overflows() and len(self._under_way) > 1:
            # The newest quarter waits, as it has the fewest tokens to be read again.
            for _ in range(max(1, len(self._under_way) // 4)):
                self._waiting.appendleft(self._under_way.pop())
            self._forget_the_finished()

    def _forget_the_finished(self) -> None:
        """Keep the replies under way, and what the next prompt shares with earlier ones."""
        shared = self._tree.find(self._waiting[0].tokens[:-1]) if self._waiting else []
        self._tree, renumbered = self._tree.pruned([*shared[-1:], *(draft.node for draft in self._under_way)])
        self._decoder.keep(list(renumbered))
        for draft in self._under_way:
            draft.node = renumbered[draft.node]
        self._stale_tokens = 0
