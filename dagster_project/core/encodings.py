"""Choose how a file's bytes are decoded, so that text is either right or marked as unreadable."""

import codecs
import re

# Stands for a byte that the encoding lacks. Unlike U+FFFD, no real text holds it.
UNREADABLE = "\uffff"
MARK = "placebias.mark"
codecs.register_error(MARK, lambda error: (UNREADABLE, error.end))  # type: ignore[attr-defined]

UTF8 = "utf-8-sig"
CURE = "Save the file as UTF-8 or, for a city's files, name their code page in the city file (`encoding: cp1250`)."
_CANDIDATES = [
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac_roman"),
    *("cp874", "cp932", "euc_kr", "gb18030", "big5", *(f"cp{page}" for page in range(1250, 1257))),
]
# No name has a sign or a capital inside a word, or a change of script. Nor has it ñ or à as Windows-1250 reads them.
_GARBLED = re.compile(
    rf"[™£³¹¯¾¼‰ˆ˜†‡{UNREADABLE}][^\W\d]|[A-Za-z][À-ÞŽŸ][a-z]|"  # noqa: RUF001
    r"[a-z][\u0370-\u0e7f]|[\u0370-\u0e7f][a-z]|[ńŃ][aeiou]|ŕ\b"
)
CLEAR_LEAD = 1.5


def encoding_of(sample: bytes, stated: str | None) -> str:
    """UTF-8 if the sample is, but for stray bytes; else `stated`; else chardet's best reading.

    Where that is hardly better than the Western one, the file is read as UTF-8. That marks its accented
    letters, and it is refused if they are in a column that is used.
    """
    text = sample.decode("utf-8", MARK)
    wrong, is_wide = text.count(UNREADABLE), b"\0" in sample[:200]
    right = len(text) - len(text.encode("ascii", "ignore")) - wrong
    if not is_wide and (not wrong or wrong + bool(stated) <= right):
        return UTF8
    if stated and not is_wide:
        return stated
    import chardet

    if not is_wide:  # English headers and codes would outvote a few names
        sample = b" ".join(cell for cell in re.split(rb"[\r\n,;\t]", sample) if not cell.isascii())
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_CANDIDATES)
    scores = {codecs.lookup(guess["encoding"] or UTF8).name: guess["confidence"] for guess in guesses}
    readings = {name: text for name in scores if not _GARBLED.search(text := sample.decode(name, MARK))}
    best = next(iter(readings), UTF8)
    if "cp1252" not in readings or scores[best] >= CLEAR_LEAD * scores["cp1252"]:
        return best
    return "cp1252" if readings[best] == readings["cp1252"] else UTF8


def guess_warnings(label: str, encoding: str, stated: str | None, texts: list[str]) -> list[str]:
    """A word about names that rest on a guess."""
    example = next((text for text in texts if not text.isascii()), None)
    if example is None or stated or encoding.startswith("utf"):
        return []
    return [
        f"{label} is not UTF-8 and was read as {encoding}. Check the spelling of `{example[:60]}`. {CURE}"
    ]
