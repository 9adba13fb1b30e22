"""Choose how a file's bytes are decoded, so that text is either right or marked as unreadable."""

import codecs
import re

# Stands for a byte that the encoding lacks. Unlike U+FFFD, no real text holds it.
UNREADABLE = "\uffff"
MARK = "placebias.mark"
codecs.register_error(MARK, lambda error: (UNREADABLE, error.end))  # type: ignore[attr-defined]

UTF8 = "utf-8-sig"
CURE = "Save the file as UTF-8 or, for a city's files, name their code page in the city file (`encoding: cp1250`)."
# A few names leave chardet's scores close together, and a single accented letter tells nothing. So a Western
# code page, by far the commonest, is taken unless its score is well below the best.
LIKELY, UNLIKELY = 0.92, 0.3
_SIGN_FOR_A_LETTER = re.compile(rf"[™£³¹¯¾¼‰ˆ˜†‡{UNREADABLE}][^\W\d]")  # noqa: RUF001

_CANDIDATES = [
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac_roman"),
    *("cp874", "cp932", "euc_kr", "gb18030", "big5", *(f"cp{page}" for page in range(1250, 1257))),
]


def encoding_of(sample: bytes, stated: str | None) -> str:
    """Unicode if the sample is, even with stray bytes; else `stated`; else the library's guess, if it is safe.

    A file whose code page cannot be told is read as UTF-8. That marks its accented letters, and it is refused
    if they are in a column that is used.
    """
    text = sample.decode("utf-8", MARK)
    wrong = text.count(UNREADABLE)
    right = len(text) - len(text.encode("ascii", "ignore")) - wrong
    if b"\0" not in sample[:200] and (not wrong or wrong + bool(stated) <= right):
        return UTF8
    import chardet

    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_CANDIDATES)
    scores = {codecs.lookup(guess["encoding"] or "utf-8").name: guess["confidence"] for guess in guesses}
    best = next(iter(scores))
    if best.startswith(("utf-16", "utf-32")):
        return best
    if stated or not wrong:
        return stated if stated and wrong else UTF8
    has_rival = best == "mac-roman" or (
        best in ("cp1250", "cp1254") and len(set(sample) - set(range(128))) > 1
    )
    for name, bar in (("cp1252", LIKELY if has_rival else UNLIKELY), ("mac-roman", LIKELY)):
        text = sample.decode(name, MARK)
        is_likely = scores.get(name, 0) >= bar * scores[best] or text == sample.decode(best, MARK)
        if is_likely and not _SIGN_FOR_A_LETTER.search(text):
            return name
    return best if scores.get("cp1252", 0) < UNLIKELY * scores[best] and best != "utf-8" else UTF8


def guess_warnings(label: str, encoding: str, stated: str | None, texts: list[str]) -> list[str]:
    """A word about names that rest on a guess."""
    example = next((text for text in texts if not text.isascii()), None)
    if example is None or stated or encoding.startswith("utf"):
        return []
    return [
        f"{label} is not UTF-8 and was read as {encoding}. Check the spelling of `{example[:60]}`. {CURE}"
    ]
