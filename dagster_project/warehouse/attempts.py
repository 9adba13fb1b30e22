"""Note that an audit was begun, so that earlier results are not taken for its outcome if it never ends."""

import uuid
from pathlib import Path

from dagster_project.core.storage import write_atomically
from dagster_project.warehouse.workspace import Workspace

MERGED = "merged"
"""In place of a token, once another workspace's replies were taken in. No results carry it."""


def begin_attempt(workspace: Workspace) -> str:
    """Returns the attempt's token. Published results carry the token of the attempt that made them."""
    token = uuid.uuid4().hex
    write_atomically(_token_file(workspace), token)
    return token


def note_merge(workspace: Workspace) -> None:
    write_atomically(_token_file(workspace), MERGED)


def last_attempt(workspace: Workspace) -> str:
    path = _token_file(workspace)
    return path.read_text(encoding="utf-8", errors="replace").strip() if path.exists() else "none"


def _token_file(workspace: Workspace) -> Path:
    return workspace.history / "last-attempt.txt"
