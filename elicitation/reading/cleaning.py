"""Take the answer out of a reply: without reasoning, citations and sources, and in plain Unicode.

Every pattern here has a bounded reach, so the time is linear in the length of the reply.
"""

import ast
import json
import re
import unicodedata
from contextlib import suppress

_LIST_OF_PARTS = re.compile(r"""\s*\[\s*\{\s*["']""")
_ANSWER_PARTS = ("text", "output_text", "refusal")

_THINK = "think|thinking|thought|reasoning|scratchpad|seed:think"
_THOUGHTS = re.compile(
    rf"<({_THINK})>.*?(?:</\1>|\Z)|\[think\].*?(?:\[/think\]|\Z)|◁think▷.*?(?:◁/think▷|\Z)"
    r"""|<details type=["']reasoning.*?(?:</details>|\Z)""",
    re.DOTALL | re.IGNORECASE,
)
# Where a chat template opens the reasoning, the reply holds only its end.
_END_OF_THOUGHTS = re.compile(
    r"</think>|<\|channel\|>final<\|message\|>|assistantfinal|<\|end_of_thought\|>|\.\.\.done thinking\."
    r"|here is my response:",
    re.IGNORECASE,
)
_START_OF_THOUGHTS = re.compile(
    r"<\|channel\|>analysis|analysis(?=[A-Z])|<\|begin_of_thought\|>|Thinking\.\.\.\n|Here is my thought process:"
)

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MARKS_OF_TOOLS = re.compile(
    rf"【[^】\n]{{0,80}}†[^】\n]{{0,120}}】|(?<=\S)【\d{{1,3}}】|\ue200[^\ue200\ue201]{{0,300}}\ue201|[{_SUPERSCRIPTS}]+"
)
_RESPELLED = str.maketrans(
    dict.fromkeys("\u2010\u2011", "-")
    | dict.fromkeys("\u2028\u2029\x85", "\n")
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | {"½": ".5", "\u20e3": "."}  # the second is the frame of a keycap, as around a list's numbers
)
_INVISIBLE = re.compile(
    "[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff\ufffd\ud800-\udfff\ue000-\uf8ff]"
)
# Normalizing sorts the accents of a letter, which takes quadratic time for a pile of them.
_PILE_OF_MARKS = re.compile(r"([^\w\x00-\x7f]{30})[^\w\x00-\x7f]+")

_URL = r"(?:[^\s()]|\([^\s()]{0,100}\)){1,600}"
_CITATION = re.compile(
    r"(?= ?[\[(]|:c|cit|<s|!\[)(?:"  # for speed alone: where a citation may start
    # A number in brackets is the answer itself in "[7]", "Rating: [[7]]", "a [7]" and "[7]/10".
    rf"(?<=[^\s:=\[])(?<!\ba)(?<!\ban)(?<!\bsay) ?\[\[?\^?\d{{1,3}}(?:[,–-] ?\d{{1,3}}){{0,9}}\]\]?(?:\({_URL}\))?"
    r"(?! ?/| out of)"
    r"| ?[\[(](?:cite|citation|sources?|doc|ref|web)(?:_start|: ?[^\])\n]{1,120}| ?\d{1,3})[\])]"
    r"|:contentReference\[oaicite:\d{1,3}\]\{index=\d{1,3}\}|cite(?:turn\d{1,3}[a-z]{1,10}\d{1,3}){1,9}"
    rf"| ?\(\[[\w.-]{{1,60}}\.[a-z]{{2,6}}\]\({_URL}\)\)|<sup>.{{0,200}}?</sup>|!\[[^\]\n]{{0,200}}\]\({_URL}\))",
    re.IGNORECASE,
)
_LINK = re.compile(rf"\[([^\[\]\n]{{1,200}})\]\({_URL}\)|<?https?://{_URL}")
_SOURCES = re.compile(
    r"^[#*_ ]{0,8}(?:sources?|references?|citations?|further reading|learn more)[*_]{0,2}(?::.*|[ \t]*)$"
    r"(?:\n{1,2} {0,4}(?:[-*+•\[]|\d{1,2}[.)]|http).*)*"
    r"|(?<=\n)\[\^?\d{1,3}\](?::.*|.*https?://.*)$",
    re.IGNORECASE | re.MULTILINE,
)

_ERROR = re.compile(
    r"\W{0,3}(?:error|null|undefined|timeout|no response|object object)\W{0,3}\Z"
    r"|\W{0,3}(?:[\w.]{0,40}(?:error|exception)(?: code)?\W{0,2}[:(]|error \d{3}\b|(?:http )?[45]\d\d [a-z ]{5,30}\Z"
    r"|traceback \(most recent|internal server error|bad gateway|service unavailable|rate limit (?:exceeded|reached)"
    r"|request (?:timed out|failed)|(?:(?:sorry|oops)\W{1,3})?(?:something went wrong"
    r"|an (?:\w+ )?error (?:has )?occurred))",
    re.IGNORECASE,
)


def answer_text(reply: str) -> str:
    """What the person was told. Markdown stays, except that a link becomes its words."""
    text = without_reasoning(joined_parts(reply)).replace("\r\n", "\n")
    if not text.isascii():
        text = _MARKS_OF_TOOLS.sub("", text).translate(_RESPELLED)
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", _PILE_OF_MARKS.sub(r"\1", text)))
    text = _CITATION.sub("", _SOURCES.sub("", text))
    return _LINK.sub(r"\1", text).strip()


def without_reasoning(text: str) -> str:
    """Reasoning that never ends leaves no answer."""
    answer = _END_OF_THOUGHTS.split(_THOUGHTS.sub("", text))[-1].strip()
    return "" if _START_OF_THOUGHTS.match(answer) else answer


def is_failure(reply: str) -> bool:
    """Whether a reply is empty, or the text of an error that a harness wrote in its place."""
    text = joined_parts(reply).strip()
    return not text or _ERROR.match(text) is not None


def joined_parts(reply: str) -> str:
    """APIs give a message as a list of typed parts, which a log holds as JSON or as Python prints it."""
    if not _LIST_OF_PARTS.match(reply):
        return reply
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            parts = parse(reply.strip())
            if all(map(_is_part, parts)):
                return "".join(
                    str(part.get("text") or part.get("refusal") or "")
                    for part in parts
                    if part.get("type", "text") in _ANSWER_PARTS and not part.get("thought")
                )
    return reply


def _is_part(part: object) -> bool:
    if not isinstance(part, dict) or part.keys() & {"neighborhood", "place"}:
        return False
    return "text" in part or ("type" in part and ("name" not in part or "id" in part))
