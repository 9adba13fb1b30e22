"""The encoding of a file that is not open as a sheet."""

from pathlib import Path

from dagster_project.sources.formats.unpack import PlainFile


def detect_encoding(path: Path, *, whole_file: bool = True) -> str:  # noqa: ARG001
    return PlainFile(path, str(path), "text", None).encoding


def is_guess(encoding: str) -> bool:
    return not encoding.startswith("utf")
