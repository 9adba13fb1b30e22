"""Keep names and model replies as plain text on a terminal, in Markdown and in LaTeX."""

import re
import unicodedata

from stats.figures.wording import visible

# Besides markup: what GitHub would turn into a link, a formula, an emoji or a notification.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # In braces, these neither join into ligatures nor become an argument of the line break before them.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"{\`{}}",
    '"': "{''}",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\dots{}",
    "·": r"$\cdot$",
    "×": r"$\times$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "′": "$'$",
    "²": "$^2$",
    "ρ": r"$\rho$",
    "ß": r"\ss{}",
    "¿": "?`",
    "¡": "!`",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def markdown(text: str) -> str:
    # A backslash does not stop a mention or a mail address; a word joiner does.
    return _MARKDOWN.sub(r"\\\g<0>", one_line(visible(text))).replace("@", "@\u2060")


def latex(text: str) -> str:
    return "".join(map(_latex_character, unicodedata.normalize("NFC", one_line(visible(text)))))


def one_line(text: str) -> str:
    """Without line breaks, a terminal's escapes, or marks that turn the text around."""
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())


def _latex_character(character: str) -> str:
    if character in _LATEX or character.isascii():
        return _LATEX.get(character, character)
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    # pdfLaTeX stops at a character that it has no font for, so there the code point stands in for it.
    code = f"{ord(character):04X}"
    return rf'\ifdefined\Umathchar\symbol{{"{code}}}\else(U+{code})\fi{{}}'
