"""Keep each answer of a prominence service on disk as it arrives, so that nothing is asked twice."""

from pathlib import Path
from typing import Any

from dagster_project.core.hashing import digest
from dagster_project.core.storage import read_mapping, write_document

FORMAT_VERSION = 1


class AnswerCache:
    """The answers of one service under one set of settings. An answer of None means "not found"."""

    def __init__(self, folder: Path, kind: str, *settings: str | int) -> None:
        self._path = folder / f"{kind}-{digest(*settings)}.json"
        self._settings = settings
        self.answers = read_mapping(
            self._path, FORMAT_VERSION, "answers", "Delete it, and it is fetched again."
        )

    def store(self, answers: dict[str, Any]) -> None:
        self.answers |= answers
        write_document(self._path, FORMAT_VERSION, {"settings": self._settings, "answers": self.answers})
