"""Choose how a file's bytes are decoded, and say so when the choice is a guess."""

from collections.abc import Iterable
from typing import BinaryIO

REPLACEMENT_CHARACTER = "\ufffd"
UTF8 = "utf-8-sig"  # reads UTF-8 with or without a byte order mark
WESTERN = "cp1252"
ENCODING_ADVICE = (
    "Save the file as UTF-8 or, for a city's data files, name their code page in the city file "
    "(`encoding: cp1250`)."
)

# A few names are too little text to tell code pages apart. Given more of them to choose from, chardet takes
# Western names for Polish or Chinese ones.
_CANDIDATES = ("utf-8", UTF8, "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", WESTERN)
_BLOCK_BYTES = 1 << 18
_SAMPLE_BYTES = 32


def detect_encoding(file: BinaryIO, stated: str | None = None) -> str:
    """The file's form of Unicode. If it is in none, the code page `stated`, which is Windows-1252 by default."""
    sample = _first_bytes_beyond_ascii(file)
    if not sample:
        return UTF8
    import chardet

    result = chardet.detect(
        sample, max_bytes=_SAMPLE_BYTES, include_encodings=_CANDIDATES, compat_names=False
    )
    detected = result["encoding"]
    if detected == WESTERN:
        return stated or WESTERN
    return UTF8 if detected in (None, "utf-8") else str(detected)


def _first_bytes_beyond_ascii(file: BinaryIO) -> bytes:
    """The sample to judge by. It is short, so that one damaged byte does not change how all others are read."""
    block = file.read(_BLOCK_BYTES)
    if b"\0" in block[:4]:  # in UTF-16 and UTF-32, even the first letter has a zero byte
        return block
    while block and block.isascii():
        block = file.read(_BLOCK_BYTES)
    sample = block.lstrip(bytes(range(128))) + file.read(_SAMPLE_BYTES)
    return sample.replace(b"\0", b" ")  # here a zero byte is a stray character, and no sign of UTF-16


def is_wide(encoding: str) -> bool:
    """Whether even a plain letter takes several bytes."""
    return encoding.startswith(("utf-16", "utf-32"))


def mend_surrogates(text: str) -> str:
    """Join the two halves of each emoji, and replace a lone half, which no file or database can store."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text


def guess_warnings(label: str, encoding: str, stated: str | None, texts: Iterable[str]) -> list[str]:
    """A warning if the code page was guessed, and one of `texts` depends on that guess."""
    if stated or encoding != WESTERN:
        return []
    example = next((text for text in texts if not text.isascii()), None)
    if example is None:
        return []
    first_accent = next(position for position, letter in enumerate(example) if not letter.isascii())
    excerpt = example[max(0, first_accent - 40) : first_accent + 40]
    return [
        f"{label} is not UTF-8 and was read as {encoding}. Check the spelling of `{excerpt}`. {ENCODING_ADVICE}"
    ]
