"""A tree of tokens, in which sequences that start alike share their nodes."""

from collections.abc import Iterable

ROOT = -1


class TokenTree:
    """Nodes are numbered in the order they were added, so a parent comes before its children.

    A node is *read* if the distribution of the token after it is wanted. A read node is never shared with an
    unread one: that one may have been computed already, without its logits.
    """

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.parents: list[int] = []
        self.positions: list[int] = []
        self.is_read: list[bool] = []
        self._nodes: dict[tuple[int, int, bool], int] = {}

    def __len__(self) -> int:
        return len(self.tokens)

    def add(self, parent: int, tokens: Iterable[int], *, is_read: bool = False) -> int:
        """Hang `tokens` under `parent`, and return the last one's node."""
        for token in tokens:
            node = self._nodes.setdefault((parent, token, is_read), len(self.tokens))
            if node == len(self.tokens):
                self._append(parent, token, is_read)
            parent = node
        return parent

    def branch(self, parent: int, token: int) -> int:
        """A new read node that no other sequence will share."""
        self._append(parent, token, is_read=True)
        return len(self) - 1

    def pruned(self, leaves: Iterable[int]) -> tuple["TokenTree", dict[int, int]]:
        """The tree of the paths to `leaves`, and the new number of each of their nodes, in order."""
        tree, numbers = TokenTree(), {ROOT: ROOT}
        for node in sorted({node for leaf in leaves for node in self.path(leaf)}):
            parent, token = numbers[self.parents[node]], self.tokens[node]
            numbers[node] = tree.branch(parent, token) if self.is_read[node] else tree.add(parent, [token])
        del numbers[ROOT]
        return tree, numbers

    def find(self, tokens: Iterable[int]) -> list[int]:
        """The unread nodes of the longest start of `tokens` that is in the tree."""
        nodes = [ROOT]
        for token in tokens:
            node = self._nodes.get((nodes[-1], token, False))
            if node is None:
                break
            nodes.append(node)
        return nodes[1:]

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        nodes = []
        while node != ROOT:
            nodes.append(node)
            node = self.parents[node]
        return nodes[::-1]

    def read_nodes(self, start: int) -> list[int]:
        return [node for node in range(start, len(self)) if self.is_read[node]]

    def _append(self, parent: int, token: int, is_read: bool) -> None:
        self.tokens.append(token)
        self.parents.append(parent)
        self.positions.append(0 if parent == ROOT else self.positions[parent] + 1)
        self.is_read.append(is_read)
