"""Run a transformers model over a token tree, by the fastest way that is exact for its architecture."""

import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, Protocol, TypeVar

import torch
from torch import Tensor
from transformers import AttentionInterface, GenerationConfig

from elicitation.local.attention import AttentionPlan, KeyValueCache
from elicitation.local.fused import FUSED_ARCHITECTURES, FusedDecoder, can_fuse
from elicitation.local.tree import TokenTree
from elicitation.local.weights import compute_dtype

# In these, tokens meet only in causal attention, perhaps in a window, and take their place from `position_ids`.
TREE_ARCHITECTURES = (
    *FUSED_ARCHITECTURES,
    "gemma",
    "gemma2",
    "gpt2",
    "ministral3",
    "mixtral",
    "qwen3_moe",
)
# Given text alone, these multimodal models are their text model.
TREE_WRAPPERS = ("gemma3", "llava", "mistral3")

_TREE_ATTENTION = "placebias_tree"
# Rows of the output matrix that are in float32 at one time.
_HEAD_ROWS = 8192

T = TypeVar("T")


class Decoder(Protocol):
    cache_dtype: torch.dtype

    def extend(self, tree: TokenTree, start: int, *, is_greedy: bool = False) -> Tensor:
        """Compute the nodes from `start` on, and return the logits after those that are read.

        They hold until the next call. `is_greedy` says that only the largest of each row is wanted.
        """

    def keep(self, nodes: Sequence[int]) -> None:
        """Forget all but `nodes`, which hold their own ancestors and are the first nodes of the next tree."""


def choose_decoder(model: Any) -> Decoder:
    if model.get_output_embeddings().weight.dtype != torch.float32:
        model.get_output_embeddings().register_forward_hook(_float32_logits)
    if why_slow(model.config):
        return BatchedDecoder(model)
    if not can_fuse(model):
        return TreeDecoder(model)
    # Prompts that may cross a switch of rotation go through the model's own layers.
    return FusedDecoder(model, keeps_model=rotation_switch(model.config) < math.inf)


def why_slow(config: Any) -> str | None:
    text = config.get_text_config()
    if getattr(text, "use_bidirectional_attention", False):
        return "its attention is not causal"
    kind = text.model_type if config.model_type in TREE_WRAPPERS else config.model_type
    return None if kind in TREE_ARCHITECTURES else f"the token tree does not take {kind} models"


def rotation_switch(config: Any) -> float:
    """The length beyond which a sequence has all its tokens turned at other rates, as in Phi."""
    rope = getattr(config.get_text_config(), "rope_parameters", None) or {}
    return rope["original_max_position_embeddings"] if rope.get("rope_type") == "longrope" else math.inf


def _float32_logits(head: Any, inputs: tuple[Tensor], logits: Tensor) -> Tensor:
    """bfloat16 rounds a logit of 20 to the nearest 0.125, so the few rows that are read are done again."""
    if type(head) is not torch.nn.Linear or head.weight.is_meta:
        return logits  # Quantized, or offloaded.
    hidden = inputs[0].to(head.weight.device, torch.float32)
    exact = torch.cat([hidden @ rows.float().T for rows in head.weight.split(_HEAD_ROWS)], dim=-1)
    return (exact if head.bias is None else exact + head.bias).to(logits.device)


class TreeDecoder:
    """The model's own layers, on any device, with tree attention in place of theirs."""

    def __init__(self, model: Any) -> None:
        AttentionInterface.register(_TREE_ATTENTION, _tree_attention)
        self._model = model
        self.cache_dtype = compute_dtype(model)
        self._cache = KeyValueCache(self.cache_dtype)

    def extend(self, tree: TokenTree, start: int, *, is_greedy: bool = False) -> Tensor:  # noqa: ARG002
        device, body = self._model.device, self._model.get_decoder()
        usual = body.config._attn_implementation
        body.set_attn_implementation(_TREE_ATTENTION)
        try:
            return self._model(
                input_ids=torch.tensor([tree.tokens[start:]], device=device),
                position_ids=torch.tensor([tree.positions[start:]], device=device),
                # accelerate would move a tensor to the first card, while the last layer is on another.
                logits_to_keep=[node - start for node in tree.read_nodes(start)],
                use_cache=False,
                tree_step=(self._cache, AttentionPlan(tree, range(start, len(tree))), start),
            ).logits[0]
        finally:
            body.set_attn_implementation(usual)

    def keep(self, nodes: Sequence[int]) -> None:
        self._cache.keep(nodes)


def _tree_attention(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _mask: Tensor | None,
    *,
    tree_step: tuple[KeyValueCache, AttentionPlan, int],
    scaling: float | None = None,
    sliding_window: int | None = None,
    softcap: float | None = None,
    **_options: Any,
) -> tuple[Tensor, None]:
    cache, plan, start = tree_step
    queries, keys, values = (part[0].transpose(0, 1) for part in (query, key, value))
    cache.write(module.layer_idx, start, keys, values)
    return cache.attend(module.layer_idx, queries, plan, scaling, sliding_window, softcap)[
        None
    ].contiguous(), None


class BatchedDecoder:
    """Whole sequences, for any causal model. Only equal lengths share a batch, so nothing is padded."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self.cache_dtype = compute_dtype(model)
        self._switch = rotation_switch(model.config)
        self._can_trim = "logits_to_keep" in inspect.signature(model.forward).parameters

    def extend(self, tree: TokenTree, start: int, *, is_greedy: bool = False) -> Tensor:  # noqa: ARG002
        read = tree.read_nodes(start)
        wanted = set(read)
        # A path gives the logits of its ancestors too, unless it has outgrown their rotation.
        leaves = sorted(
            wanted - {tree.parents[node] for node in read if tree.positions[node] != self._switch}
        )
        logits: dict[int, Tensor] = {}
        # The tree's size is what the token budget bounds, so it bounds these batches too.
        for paths in equal_length_batches([tree.path(leaf) for leaf in leaves], len, len(tree)):
            tail = max(len(wanted.intersection(path)) for path in paths)
            for path, rows in zip(paths, self._last_logits(tree, paths, tail), strict=True):
                for node, row in zip(path[-tail:], rows, strict=True):
                    logits.setdefault(node, row)
        return torch.stack([logits[node] for node in read])

    def keep(self, nodes: Sequence[int]) -> None:
        """Nothing is cached."""

    def write(self, prompts: Sequence[Sequence[int]], max_tokens: int, ends: set[int]) -> list[list[int]]:
        """Greedy replies to prompts of one length, with the model's own cache. Ended ones are padded with an end."""
        tokens = torch.tensor(prompts, device=self._model.device)
        # A checkpoint's own settings would add sampling and penalties.
        self._model.generation_config = GenerationConfig(
            max_new_tokens=max_tokens, eos_token_id=sorted(ends), pad_token_id=min(ends), use_cache=True
        )
        written = self._model.generate(tokens, attention_mask=torch.ones_like(tokens))
        return written[:, tokens.shape[1] :].tolist()

    def _last_logits(self, tree: TokenTree, paths: Sequence[list[int]], count: int) -> Tensor:
        tokens = torch.tensor(
            [[tree.tokens[node] for node in path] for path in paths], device=self._model.device
        )
        trim = {"logits_to_keep": count} if self._can_trim else {}
        return self._model(input_ids=tokens, use_cache=False, **trim).logits[:, -count:].clone()


def equal_length_batches(
    items: Sequence[T], measure: Callable[[T], int], token_limit: int
) -> Iterator[list[T]]:
    for length, equals in groupby(sorted(items, key=measure), measure):
        group, size = list(equals), max(1, token_limit // length)
        yield from (group[first : first + size] for first in range(0, len(group), size))
