"""Hashes of values and files, by which a change is noticed."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


def file_sha256(*paths: Path) -> str:
    """Of the files' bytes, in a row."""
    content = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: content)
    return content.hexdigest()


def files_stamp(paths: Iterable[Path]) -> str:
    """Changes when one of the files is written, added or removed. It reads none.

    A copy can keep its original's time of modification, but not its time of change.
    """
    stats = ((path, path.stat()) for path in sorted(paths))
    return digest(*((path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for path, stat in stats))
