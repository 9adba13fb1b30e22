"""Tell a file's format from its content, and take it out of its gzip or zip, within size limits."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

import filetype

from dagster_project.core.encodings import detect_encoding, is_wide
from dagster_project.core.errors import InputError

GB = 10**9
MAX_ZIP_MEMBERS = 1_000
# Tables shrink 5 to 50 times. Past this, the archive is refused before it fills the disk.
MAX_EXPANSION = 500
MIN_BYTES_OF_A_BOMB = 100 * 10**6

_DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
# Other signatures are so short that a CSV can begin with one, as with the `BM` of a bitmap.
_BINARY = ("zip", "sqlite", "pdf", "png", "jpg", "xls", "doc", *_DECOMPRESSORS)
_CHUNK_SIZE = 1 << 22
_WORKBOOK = "xl/workbook.xml"
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile)


@dataclass(frozen=True)
class PlainFile:
    """An uncompressed file. `label` is how messages name it."""

    path: Path
    label: str
    format: str  # "text", "parquet", "xlsx", or the usual extension of another binary format
    stated_encoding: str | None

    @cached_property
    def encoding(self) -> str:
        if self.format != "text":
            return "utf-8"
        with self.path.open("rb") as file:
            return detect_encoding(file, self.stated_encoding)

    @cached_property
    def has_invalid_bytes(self) -> bool:
        """Whether reading puts U+FFFD for bytes that the encoding lacks, rather than for half an emoji."""
        if self.format != "text" or is_wide(self.encoding):
            return False
        try:
            with self.path.open(encoding=self.encoding) as text:
                while text.read(_CHUNK_SIZE):
                    pass
        except UnicodeDecodeError:
            return True
        return False

    @cached_property
    def start(self) -> str:
        """Enough of the text to tell JSON from CSV, and to find the separator."""
        with self.path.open(encoding=self.encoding, errors="replace") as text:
            return text.read(100_000).lstrip()

    def read(self) -> str:
        return self.path.read_text(self.encoding, errors="replace")

    def lines(self, max_characters: int) -> Iterator[str]:
        """The lines, each with its line ending. A longer line comes in pieces."""
        with self.path.open(encoding=self.encoding, errors="replace", newline="") as text:
            while line := text.readline(max_characters):
                yield line


def is_litter(name: str) -> bool:
    """Whether a file or folder is one that systems and editors leave beside the real ones."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def parts_of(file: Path) -> list[Path]:
    """A loose shapefile is several files."""
    if file.suffix.lower() != ".shp":
        return [file]
    return sorted(part for part in file.parent.iterdir() if part.stem == file.stem and part.is_file())


def check_size(label: object, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{label} holds more than {limit / GB:g} GB, the limit for this kind of file. "
            "Split it, or leave out the rows and columns that are not needed."
        )


@contextmanager
def unpacked(path: Path, max_bytes: int, encoding: str | None = None) -> Iterator[list[PlainFile]]:
    """The file itself, or what it holds, in a temporary folder."""
    with TemporaryDirectory(prefix="placebias-") as scratch:
        try:
            check_size(path, path.stat().st_size, max_bytes)
            files = [
                PlainFile(file, label, _format_of(file), encoding)
                for label, file in _unpack(path, Path(scratch), max_bytes).items()
            ]
        except _DAMAGE as error:
            raise InputError(
                f"{path} is cut short or damaged ({error}). Download or save it again."
            ) from error
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
        yield files


def _unpack(path: Path, scratch: Path, max_bytes: int) -> dict[str, Path]:
    kind = _signature(path)
    if kind in _DECOMPRESSORS:
        with _DECOMPRESSORS[kind](path) as source, (scratch / path.stem).open("wb") as sink:
            while sink.write(source.read(_CHUNK_SIZE)):
                _check_expansion(path, sink.tell(), max_bytes)
        return {str(path): scratch / path.stem}
    return _unzip(path, scratch, max_bytes) if kind == "zip" else {str(path): path}


def _unzip(path: Path, scratch: Path, max_bytes: int) -> dict[str, Path]:
    with zipfile.ZipFile(path) as archive:
        _check_expansion(path, sum(member.file_size for member in archive.infolist()), max_bytes)
        if _WORKBOOK in archive.namelist():
            return {str(path): path}
        members = [
            member
            for member in sorted(archive.infolist(), key=lambda member: member.filename)
            if not member.is_dir() and not any(map(is_litter, PurePosixPath(member.filename).parts))
        ]
        if not 0 < len(members) <= MAX_ZIP_MEMBERS:
            raise InputError(f"{path} holds {len(members):,} files; a zip may hold 1 to {MAX_ZIP_MEMBERS:,}.")
        try:
            return {f"{path} ({one.filename})": Path(archive.extract(one, scratch)) for one in members}
        except (RuntimeError, NotImplementedError) as error:
            raise InputError(f"Cannot open {path}: {error}. Unpack it yourself.") from error


def _check_expansion(path: Path, size: int, max_bytes: int) -> None:
    check_size(path, size, max_bytes)
    if size > max(MIN_BYTES_OF_A_BOMB, MAX_EXPANSION * path.stat().st_size):
        raise InputError(
            f"{path} unpacks to more than {MAX_EXPANSION} times its size, which no real table does. "
            "If it is right, unpack it yourself."
        )


def _signature(path: Path) -> str:
    kind = filetype.match(path, [filetype.get_type(ext=extension) for extension in _BINARY])
    return str(kind.extension) if kind else "text"


def _format_of(path: Path) -> str:
    if (kind := _signature(path)) == "zip":
        with zipfile.ZipFile(path) as archive:
            return "xlsx" if _WORKBOOK in archive.namelist() else kind
    with path.open("rb") as file:
        return "parquet" if file.read(4) == b"PAR1" else kind
