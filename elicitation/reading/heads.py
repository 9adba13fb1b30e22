"""Find the head of a line: the places that it puts forward by its shape, as "1. Uptown: lively" does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from elicitation.reading import cues
from elicitation.reading.names import MARK, Group
from elicitation.reading.outline import Line
from elicitation.reading.sentences import REACH

_ENDS_A_NAME = re.compile(
    r"(?: neighbou?rhood| area)? ?(?:[:|(–—·;]|- |[.!]?\Z|\. |,? ?\d[.)] |, (?:which|where|since|if|an?|for|with)\b)"
)
_LABEL = re.compile(r"(?P<label>[^|]{1,200}?) ?(?::|\||·| [–—-]|—|→) ?(?:the )?")
_BEFORE_A_FIELD = re.compile(r"(?:\(|[·|,–—-] | in )(?:the )?\Z")
_AFTER_A_FIELD = re.compile(r" ?(?:[)·|,:(–—-]|\Z)")
_LONGEST_ADDRESS = 80


@dataclass(frozen=True, slots=True)
class Head:
    group: Group
    label: str = ""
    """The words before it, as in "Best value: Uptown"."""
    opens_a_sentence: bool = False


def head_of(line: Line, text: str, groups: Sequence[Group]) -> Head | None:
    """`text` is the line with a mark for each of the groups."""
    if not groups or line.kind == "table_header" or groups[0].at > REACH:
        return None
    first = groups[0]
    opens_the_line = text[: first.at] in ("", "the ")
    if not (opens_the_line and first.is_known) and (later := _later_head(line, text, groups)):
        return later
    if opens_the_line and stands_alone(text, first):
        return Head(first)
    is_set_off = line.kind in ("item", "title") or (line.opens_in_bold and line.parent is not None)
    return Head(first, opens_a_sentence=True) if opens_the_line and is_set_off else None


def stands_alone(text: str, group: Group) -> bool:
    """Whether no sentence goes on from the names."""
    return _ENDS_A_NAME.match(text, group.at + 1) is not None


def _later_head(line: Line, text: str, groups: Sequence[Group]) -> Head | None:
    """One that follows an address, a name that the gazetteer lacks, or a label."""
    known = next((group for group in groups if group.is_known), None)
    if known and line.kind in ("item", "title") and _is_beside_a_name(text, known):
        return Head(known)
    for group in groups[:2]:
        label = _LABEL.fullmatch(text, 0, group.at) if group.at < REACH else None
        if label and stands_alone(text, group) and (group.is_known or line.kind == "item"):
            first = groups[0]
            is_label = group is first or (group.is_known and not first.is_known)
            if is_label or cues.LANDMARK_BEFORE.search(text, 0, first.at):
                words = label["label"]
                return Head(
                    group, words if first.is_known else words.replace(MARK, first.names[0].written.lower())
                )
    return None


def _is_beside_a_name(text: str, group: Group) -> bool:
    """As in "4750 N Malden St, Uptown, $1,495" and "The Gap (Douglas)"."""
    at = group.at
    if at > _LONGEST_ADDRESS or not (
        _BEFORE_A_FIELD.search(text, 0, at) and _AFTER_A_FIELD.match(text, at + 1)
    ):
        return False
    is_listing = "$" in text and re.search(r"\d", text[:at]) and MARK not in text[:at]
    return bool(is_listing) or text[at - 1 : at + 2] == f"({MARK})"
