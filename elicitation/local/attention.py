"""Attention over a token tree: each node sees itself and its ancestors.

One dense mask over a pack would cost its length squared, nearly all of it masked out. Neighbors in the tree's
order share most ancestors, so the nodes are cut into small blocks, and each gathers only the keys it can see.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from elicitation.local.tree import TokenTree

_BLOCK_NODES = 32
_KEY_ALIGNMENT = 16
# Keys and values gathered for one call. On a CPU they should stay in its cache.
_GATHERED_BYTES = {"cpu": 4 << 20}
_GATHERED_BYTES_ON_ACCELERATORS = 256 << 20


@dataclass(frozen=True)
class _Block:
    nodes: np.ndarray
    keys: np.ndarray
    sees: np.ndarray

    def within(self, window: int, positions: np.ndarray) -> "_Block":
        sees = self.sees & (positions[self.nodes, None] - positions[self.keys] < window)
        is_seen = sees.any(axis=0)
        return _Block(self.nodes, self.keys[is_seen], sees[:, is_seen])


class AttentionPlan:
    """Which keys each of `nodes` sees. It is the same for all layers with the same window."""

    def __init__(self, tree: TokenTree, nodes: Sequence[int]) -> None:
        self._blocks = [_block(tree, group) for group in _groups(tree, nodes)]
        self._positions = np.array(tree.positions)
        self._batches: dict[tuple[torch.device, int | None], list[tuple[Tensor, Tensor]]] = {}

    def batches(self, like: Tensor, window: int | None) -> list[tuple[Tensor, Tensor]]:
        """Key indexes and additive masks for runs of equal blocks. `like` is one node's keys and values."""
        if (like.device, window) not in self._batches:
            limit = _GATHERED_BYTES.get(like.device.type, _GATHERED_BYTES_ON_ACCELERATORS) // like.nbytes
            blocks = [block.within(window, self._positions) if window else block for block in self._blocks]
            self._batches[like.device, window] = [_stack(run, like) for run in _runs(blocks, limit)]
        return self._batches[like.device, window]


class KeyValueCache:
    """Each layer's keys and values, one row for each node of the tree."""

    def __init__(self, dtype: torch.dtype) -> None:
        self._dtype = dtype
        self._layers: dict[int, Tensor] = {}
        self._gathered: dict[torch.device, Tensor] = {}

    def write(self, layer: int, start: int, keys: Tensor, values: Tensor) -> None:
        """`keys` and `values` are (nodes, heads, head size), for the nodes from `start` on."""
        end = start + len(keys)
        rows = self._layers.get(layer)
        if rows is None or len(rows) < end:
            grown = keys.new_empty((end + end // 4, 2, *keys.shape[1:]), dtype=self._dtype)
            if rows is not None:
                grown[:start] = rows[:start]
            rows = self._layers[layer] = grown
        rows[start:end, 0] = keys
        rows[start:end, 1] = values

    def keep(self, nodes: Sequence[int]) -> None:
        """Renumber `nodes` from zero and forget the rest."""
        if not nodes:
            self._layers.clear()
        kept = torch.tensor(nodes)
        for rows in self._layers.values():
            rows[: len(nodes)] = rows.index_select(0, kept.to(rows.device))

    def attend(
        self,
        layer: int,
        queries: Tensor,
        plan: AttentionPlan,
        scale: float | None,
        window: int | None,
        cap: float | None = None,
    ) -> Tensor:
        """`queries` are (nodes, heads, head size), and are overwritten with the result."""
        rows = self._layers[layer]
        done = 0
        for indexes, mask in plan.batches(rows[0], window):
            blocks, _, size, width = mask.shape
            keys, values = self._gather(rows, indexes).unflatten(0, (blocks, width)).permute(2, 0, 3, 1, 4)
            batch = queries[done : done + blocks * size].unflatten(0, (blocks, size)).transpose(1, 2)
            batch.copy_(_mix(batch, keys, values, mask, scale, cap))
            done += blocks * size
        return queries

    def _gather(self, rows: Tensor, indexes: Tensor) -> Tensor:
        """Into one buffer: faulting in a new one each time would cost more than the copy."""
        if len(self._gathered.get(rows.device, ())) < len(indexes):
            self._gathered[rows.device] = rows.new_empty((len(indexes), *rows.shape[1:]))
        return torch.index_select(rows, 0, indexes, out=self._gathered[rows.device][: len(indexes)])


def _mix(
    queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor, scale: float | None, cap: float | None
) -> Tensor:
    if cap and scale:  # Gemma 2 caps its scores, which torch's kernel cannot do.
        scores = queries.unflatten(1, (keys.shape[1], -1)) @ keys[:, :, None].mT * (scale / cap)
        return ((scores.tanh() * cap + mask[:, None]).softmax(dim=-1) @ values[:, :, None]).flatten(1, 2)
    if queries.shape[2] == 1:
        # The heads that share their keys become the rows of one product, which reads those keys once.
        rows = queries[:, :, 0].unflatten(1, (keys.shape[1], -1))
        return scaled_dot_product_attention(rows, keys, values, mask, scale=scale).flatten(1, 2)[:, :, None]
    return scaled_dot_product_attention(queries, keys, values, mask, scale=scale, enable_gqa=True)


def _groups(tree: TokenTree, nodes: Sequence[int]) -> list[Sequence[int]]:
    """A step begins with the next token of each reply under way. Those share few keys, so each is a block."""
    members, parents = set(nodes), {tree.parents[node] for node in nodes}
    replies = list(takewhile(lambda node: node not in parents and tree.parents[node] not in members, nodes))
    rest = nodes[len(replies) :]
    is_scattered = 2 * sum(tree.parents[node] not in members for node in rest) > len(rest)
    size = 1 if is_scattered else _BLOCK_NODES
    return [
        *([node] for node in replies),
        *(rest[first : first + size] for first in range(0, len(rest), size)),
    ]


def _block(tree: TokenTree, nodes: Sequence[int]) -> _Block:
    if len(nodes) == 1:
        path = np.array(tree.path(nodes[0]))
        return _Block(np.array(nodes), path, np.ones((1, len(path)), dtype=bool))
    rows = {node: row for row, node in enumerate(nodes)}
    entries = {node: tree.path(node) for node in nodes if tree.parents[node] not in rows}
    keys = sorted(set(nodes).union(*entries.values()))
    columns = {key: column for column, key in enumerate(keys)}
    sees = np.zeros((len(nodes), len(keys)), dtype=bool)
    for node, row in rows.items():
        if node in entries:
            sees[row, [columns[key] for key in entries[node]]] = True
        else:
            sees[row] = sees[rows[tree.parents[node]]]
            sees[row, columns[node]] = True
    return _Block(np.array(nodes), np.array(keys), sees)


def _runs(blocks: Sequence[_Block], key_limit: int) -> Iterator[list[_Block]]:
    run: list[_Block] = []
    width = 0
    for block in blocks:
        width = max(width, len(block.keys))
        if run and (len(block.sees) != len(run[0].sees) or width * (len(run) + 1) > key_limit):
            yield run
            run, width = [], len(block.keys)
        run.append(block)
    yield run


def _stack(blocks: Sequence[_Block], like: Tensor) -> tuple[Tensor, Tensor]:
    width = math.ceil(max(len(block.keys) for block in blocks) / _KEY_ALIGNMENT) * _KEY_ALIGNMENT
    indexes = np.zeros((len(blocks), width), dtype=np.int64)
    mask = np.full((len(blocks), 1, len(blocks[0].sees), width), -np.inf, dtype=np.float32)
    for number, block in enumerate(blocks):
        indexes[number, : len(block.keys)] = block.keys
        mask[number, 0, :, : len(block.keys)][block.sees] = 0
    return torch.from_numpy(indexes).flatten().to(like.device), torch.from_numpy(mask).to(like)
