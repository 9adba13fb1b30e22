"""Tell a file's format from its content, and take it out of its gzip or zip, within size limits."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, Literal

from dagster_project.core.errors import InputError

GB = 10**9
MAX_ZIP_MEMBERS = 1_000
# Tables shrink 5 to 50 times. Past this, the archive is refused before it fills the disk.
MAX_EXPANSION = 500
MIN_BYTES_OF_A_BOMB = 100 * 10**6

Format = Literal["text", "parquet", "xlsx", "geopackage", "binary"]

_DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile)


@dataclass(frozen=True)
class PlainFile:
    """An uncompressed file. `label` is how messages name it."""

    path: Path
    label: str
    format: Format


def is_litter(name: str) -> bool:
    """Whether a file or folder is one that systems and editors leave beside the real ones."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def check_size(label: object, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{label} holds more than {limit / GB:g} GB, the limit for this kind of file. "
            "Split it, or leave out the rows and columns that are not needed."
        )


@contextmanager
def unpacked(path: Path, max_bytes: int) -> Iterator[list[PlainFile]]:
    """The file itself, or what it holds, in a temporary folder."""
    with TemporaryDirectory(prefix="placebias-") as scratch:
        try:
            check_size(path, path.stat().st_size, max_bytes)
            files = _unpack(path, Path(scratch), max_bytes)
        except _DAMAGE as error:
            raise InputError(
                f"{path} is cut short or damaged ({error}). Download or save it again."
            ) from error
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
        yield files


def _unpack(path: Path, scratch: Path, max_bytes: int) -> list[PlainFile]:
    start = _start(path)
    for magic, decompress in _DECOMPRESSORS.items():
        if start.startswith(magic):
            target = scratch / path.stem
            with decompress(path) as source, target.open("wb") as sink:
                while chunk := source.read(1 << 22):
                    sink.write(chunk)
                    _check_expansion(path, sink.tell(), max_bytes)
            return [PlainFile(target, str(path), _format_of(target))]
    if start.startswith(b"PK\x03\x04"):
        return _unzip(path, scratch, max_bytes)
    return [PlainFile(path, str(path), _format_of(path))]


def _unzip(path: Path, scratch: Path, max_bytes: int) -> list[PlainFile]:
    with zipfile.ZipFile(path) as archive:
        _check_expansion(path, sum(member.file_size for member in archive.infolist()), max_bytes)
        if "xl/workbook.xml" in archive.namelist():
            return [PlainFile(path, str(path), "xlsx")]
        members = [
            member
            for member in sorted(archive.infolist(), key=lambda member: member.filename)
            if not member.is_dir() and not any(map(is_litter, PurePosixPath(member.filename).parts))
        ]
        if not 0 < len(members) <= MAX_ZIP_MEMBERS:
            raise InputError(f"{path} holds {len(members):,} files; a zip may hold 1 to {MAX_ZIP_MEMBERS:,}.")
        try:
            targets = {member.filename: Path(archive.extract(member, scratch)) for member in members}
        except (RuntimeError, NotImplementedError) as error:
            raise InputError(f"Cannot open {path}: {error}. Unpack it yourself.") from error
    return [PlainFile(target, f"{path} ({name})", _format_of(target)) for name, target in targets.items()]


def _check_expansion(path: Path, size: int, max_bytes: int) -> None:
    check_size(path, size, max_bytes)
    if size > max(MIN_BYTES_OF_A_BOMB, MAX_EXPANSION * path.stat().st_size):
        raise InputError(
            f"{path} unpacks to more than {MAX_EXPANSION} times its size, which no real table does. "
            "If it is right, unpack it yourself."
        )


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(16)


def _format_of(path: Path) -> Format:
    start = _start(path)
    if start.startswith(b"PAR1"):
        return "parquet"
    if start.startswith(b"SQLite format 3"):
        return "geopackage"
    if start.startswith(b"PK\x03\x04") and path.suffix.lower() == ".xlsx":
        return "xlsx"
    others = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", *_DECOMPRESSORS)
    return "binary" if start.startswith(others) else "text"
