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
from itertools import filterfalse
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

import filetype

from dagster_project.core.encodings import MARK, UTF8, encoding_of
from dagster_project.core.errors import InputError

GB = 10**9
MAX_ZIP_MEMBERS = 1_000
# Tables shrink 5 to 50 times. Past this, the archive is refused before it fills the disk.
MAX_EXPANSION = 500
MIN_BYTES_OF_A_BOMB = 100 * 10**6

_DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
# Other signatures are so short that a CSV can begin with one, as with the `BM` of a bitmap.
_BINARY = ("zip", "sqlite", "pdf", "png", "jpg", "xls", "doc", *_DECOMPRESSORS)
_PART_BYTES = 1 << 18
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
        """Told from the first part of the file that is not plain ASCII, however far down it is."""
        with self.path.open("rb") as file:
            parts = iter(lambda: file.read(_PART_BYTES) + file.readline(_PART_BYTES), b"")
            return encoding_of(next(filterfalse(_is_plain, parts), b""), self.stated_encoding)

    @cached_property
    def _starts_plain(self) -> bool:
        with self.path.open("rb") as file:
            return _is_plain(file.read(_PART_BYTES))

    @property
    def starts_as_utf8(self) -> bool:
        return self._starts_plain or self.encoding == UTF8

    @cached_property
    def start(self) -> str:
        with self.path.open(encoding="ascii" if self._starts_plain else self.encoding, errors=MARK) as text:
            return text.read(100_000).lstrip()

    def read(self) -> str:
        return self.path.read_text(self.encoding, MARK)

    def lines(self, longest: int) -> Iterator[str]:
        """With their ends. The first lines of a large file in ASCII come without a pass over the rest."""
        is_plain = self._starts_plain
        with self.path.open(
            encoding="latin-1" if is_plain else self.encoding, errors=MARK, newline=""
        ) as text:
            while line := text.readline(longest):
                yield (
                    line.encode("latin-1").decode(self.encoding, MARK)
                    if is_plain and not line.isascii()
                    else line
                )


def _is_plain(content: bytes) -> bool:
    return content.isascii() and b"\0" not in content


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
            while sink.write(source.read(1 << 22)):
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
