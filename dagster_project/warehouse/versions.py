"""Published versions: folders that are written once, a link to the newest, and the pruning of old ones."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from dagster_project.core.errors import InputError


def version_name(run_id: str) -> str:
    """Names sort by time."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}-{run_id[:8]}"


@contextmanager
def drafting(version: Path) -> Iterator[Path]:
    """A hidden folder that becomes the version once it is whole."""
    draft = version.with_name(f".draft-{version.name}")
    draft.mkdir(parents=True)
    try:
        yield draft
        draft.rename(version)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def point(link: Path, target: Path) -> None:
    """Swap the link in one step. It is relative, so that the workspace can be moved."""
    temporary = link.with_name(f".{link.name}.link")
    temporary.unlink(missing_ok=True)
    try:
        temporary.symlink_to(os.path.relpath(target, link.parent))
    except OSError as error:
        raise InputError(
            f"Cannot make a symbolic link in {link.parent}: {error.strerror}. Put the workspace on a disk that "
            "has them. On Windows, use WSL."
        ) from error
    temporary.replace(link)


def adopt(link: Path, target: Path) -> None:
    """Where a copy or a client left a real file in the link's place, keep it as a version."""
    if link.exists() and not link.is_symlink():
        target.parent.mkdir(parents=True, exist_ok=True)
        link.rename(target)
        point(link, target)


def prune(folder: Path, keep: int, is_wanted: Callable[[Path], bool]) -> None:
    """Remove drafts that a killed run left, and all but the newest `keep` versions."""
    for draft in folder.glob(".draft-*"):
        shutil.rmtree(draft)
    for version in sorted(folder.glob("[0-9]*T[0-9]*-*"))[:-keep]:
        if not is_wanted(version):
            shutil.rmtree(version)
