"""Write files so that a kill leaves the old one or the new, and read those that carry a format version."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dagster_project.core.errors import InputError


class DamagedFileError(InputError):
    """A file that placebias wrote is no longer as it wrote it."""


def put_in_place(draft: Path, path: Path) -> None:
    with draft.open("r+b") as written:
        os.fsync(written.fileno())
    draft.replace(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield temporary
        put_in_place(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write_atomically(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def write_document(path: Path, format_version: int, content: dict[str, Any]) -> None:
    write_atomically(path, json.dumps({"format_version": format_version, **content}, indent=1, default=str))


def read_document(
    path: Path, format_version: int, remedy: str = "Restore it from a backup, or move it away."
) -> dict[str, Any]:
    """A versioned JSON file, or an empty mapping where there is none yet. `remedy` is for a damaged one."""
    if not path.exists():
        return {}
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        found = content.pop("format_version")
        if found < 1:
            raise ValueError("formats are numbered from 1")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedFileError(f"{path} is damaged ({error!r}). {remedy}") from error
    if found > format_version:
        raise InputError(f"{path} was written by a newer placebias. Upgrade placebias.")
    return content


def read_mapping(path: Path, format_version: int, key: str, remedy: str) -> dict[str, Any]:
    """The mapping that a document must hold under `key`, or an empty one where there is no file yet."""
    if not path.exists():
        return {}
    mapping = read_document(path, format_version, remedy).get(key)
    if not isinstance(mapping, dict):
        raise DamagedFileError(f"{path} is damaged (it holds no `{key}`). {remedy}")
    return mapping
