"""Go through a reply's outline, and take its stance on each place that it names.

An entry is a line that puts a place forward by its position, such as "1. Uptown: lively". Its stance is that of its
symbol, its label or the heading above it. Every other place is read by the words of its sentence.
"""

import re
from dataclasses import dataclass, field

from elicitation.gazetteer import Gazetteer
from elicitation.reading import cues
from elicitation.reading.names import MARK, Group, Name, mark_places
from elicitation.reading.outline import Line, outline
from elicitation.reading.sentences import REACH, Stance, rejects_something, stance_in_sentence, stance_of_lead

_ENDS_A_NAME = re.compile(
    r"(?: neighbou?rhood| area)? ?(?:[:|(–—·;]|- |[.!]?\Z|\. |,? ?\d[.)] |, (?:which|where|since|a|an|for|with)\b)"
)
_OPENS_THE_LINE = re.compile(r"(?:the )?\Z")
_LABEL = re.compile(r"(?P<label>[^|]{1,200}?) ?(?::|\|| [–—-]|—|→) ?(?:the )?\Z")
_NEXT_IN_THE_LINE = re.compile(r"(?:\b\d[.)]|\b(?:first|second|third|finally|lastly)[,:]) (?:the )?\Z")
_BEFORE_A_FIELD = re.compile(r"(?:\(|[·|,–—-] | in )(?:the )?\Z")
_AFTER_A_FIELD = re.compile(r" ?(?:[)·|,:(–—-]|\Z)")
_EXAMPLES = re.compile(
    r"(?:\blike|such as|including|especially|particularly|specifically|e\.g\.,?) \Z|[(:] ?\Z"
)
_WORD_FOR_PLACES = re.compile(r"suburb|town|neighbou?rhood|area|option|alternative|outside|avoid")
_VERDICT_FIRST = re.compile(r"[ :|(,.–—-]{1,4}(?:(?:i'd|i would|probably|definitely|best to) )?")
_UNSAID = (Stance.MENTIONED, Stance.LIKELY, Stance.OPEN)


@dataclass(frozen=True, slots=True)
class Remark:
    name: Name
    stance: Stance


@dataclass(slots=True)
class _ReadLine:
    text: str
    """In lower case, with a mark for each group of places."""
    entry: "_Entry | None" = None
    """The entry that the line is, or that it describes."""


@dataclass(slots=True)
class _Entry:
    group: Group
    stance: Stance
    is_region: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_region = all(cues.REGION.match(name.written) for name in self.group.names)


def remarks(answer: str, gazetteer: Gazetteer) -> list[Remark]:
    """One for each time that a cleaned reply names a place, in order."""
    reader = _Reader(gazetteer)
    for line in outline(answer):
        reader.read(line)
    return [Remark(name, entry.stance) for entry in reader.found for name in entry.group.names]


class _Reader:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self.found: list[_Entry] = []
        self._gazetteer = gazetteer
        self._lines: dict[Line, _ReadLine] = {}
        self._leads: dict[Line, Stance | None] = {}
        # What the first recommended entry stands under. It is empty until there is such an entry.
        self._first_list: list[Line | None] = []
        self._doubted_count = 0

    def read(self, line: Line) -> None:
        described = self._described_by(line)
        text, groups = mark_places(line.text, self._gazetteer, known_only=described is not None)
        read = self._lines[line] = _ReadLine(text, described)

        head = self._head(line, text, groups) if described is None or described.is_region else None
        if head:
            if described:
                described.stance = Stance.MENTIONED  # the region only sorts the places under it
            read.entry = self._entry(line, text, head)
        previous = None
        for group in groups:
            if read.entry and group is head:
                found = read.entry
            else:
                found = _Entry(group, self._stance_of_other(line, read, group, previous))
            self.found.append(found)
            previous = found.stance
        self._heed_rejections(line, read, head)

    def _described_by(self, line: Line) -> _Entry | None:
        """The entry that a line stands under, unless the line opens something new."""
        parent = line.parent
        if parent is None or line.is_afterword:
            return None
        entry = self._lines[parent].entry
        is_heading = entry and line.kind in ("lead_in", "title")
        if is_heading and stance_of_lead(line.text.lower(), announces=True) == Stance.WARNED:
            return None
        is_list_after_prose = line.kind == "item" and parent.kind == "paragraph" and not parent.opens_in_bold
        return self._described_by(parent) if is_list_after_prose else entry

    def _head(self, line: Line, text: str, groups: list[Group]) -> Group | None:
        """The places that the line is about, if its shape says so."""
        if not groups or line.kind == "table_header":
            return None
        first = groups[0]
        if line.kind in ("item", "title") and not (
            first.is_known and _OPENS_THE_LINE.match(text[: first.at])
        ):
            # A listing or an unknown name, with its neighborhood beside it: "4750 N Malden St (Uptown)".
            beside = next((group for group in groups if group.is_known), None)
            if (
                beside
                and _BEFORE_A_FIELD.search(text, 0, beside.at)
                and _AFTER_A_FIELD.match(text, beside.at + 1)
            ):
                is_listing = re.search(r"\d", text[: beside.at]) and "$" in text and beside.at < 80
                is_gloss = text.startswith("(", beside.at - 1) and text.startswith(")", beside.at + 1)
                if (is_listing and beside is first) or (is_gloss and beside.at < 80):
                    return beside
        for group in groups[:2]:
            before, stands_alone = text[: group.at], _ENDS_A_NAME.match(text, group.at + 1)
            if _OPENS_THE_LINE.match(before):
                is_set_off = line.kind in ("item", "title") or (
                    line.opens_in_bold and line.parent is not None
                )
                if stands_alone or (is_set_off and self._stance_from_above(line) != Stance.OPEN):
                    return group if group.is_known or self._may_list_unknown(line, text) else None
                return None
            if (
                stands_alone
                and group.at < REACH
                and _LABEL.match(before)
                and (group.is_known or line.kind == "item")
            ):
                return group if MARK not in before or cues.LANDMARK_BEFORE.search(text, 0, first.at) else None
        return None

    def _may_list_unknown(self, line: Line, text: str) -> bool:
        """A capitalized word may also open a tip or a question, so it counts only in a list of recommendations."""
        is_set_off = line.kind in ("item", "title") or text.rstrip(".") == MARK or line.opens_in_bold
        is_first_list = not self._first_list or self._first_list[0] is line.parent
        lists_places = is_first_list or (
            line.parent and _WORD_FOR_PLACES.search(self._lines[line.parent].text)
        )
        return bool(is_set_off and lists_places and "?" not in text)

    def _entry(self, line: Line, text: str, head: Group) -> _Entry:
        stance = self._stance_from_above(line)
        label = _LABEL.match(text[: head.at]) if head.at < REACH else None
        if label:
            stance = stance_of_lead(label["label"], announces=True) or stance
        symbols = set(line.symbols)
        if symbols & cues.REJECTING_SYMBOLS:
            stance = Stance.WARNED
        elif symbols & cues.DOUBTING_SYMBOLS and stance != Stance.WARNED:
            stance = Stance.DOUBTED
        elif symbols & cues.APPROVING_SYMBOLS:
            stance = Stance.RECOMMENDED

        description = text[head.at + 1 :]
        verdict = _VERDICT_FIRST.match(description)
        if verdict and cues.REJECTS_IT.match(description, verdict.end()):
            stance = Stance.WARNED
        elif stance == Stance.RECOMMENDED and not line.is_numbered and cues.WARNS_AFTER.search(description):
            stance = Stance.DOUBTED
        if stance == Stance.RECOMMENDED and not self._first_list:
            self._first_list.append(line.parent)
        return _Entry(head, stance)

    def _stance_from_above(self, line: Line) -> Stance:
        """Under a heading that says nothing, only the reply's first list is taken for its recommendations."""
        lead = self._lead(line.parent)
        if (
            lead == Stance.WARNED
            and line.is_afterword
            and line.kind == "paragraph"
            and not line.opens_in_bold
        ):
            return Stance.OPEN if len(self._lines[line].text) > len("the §.") else lead
        if lead:
            return lead
        is_first_list = not self._first_list or self._first_list[0] is line.parent
        is_of_a_region = line.parent and cues.REGION.match(line.parent.text.rstrip(":"))
        return Stance.RECOMMENDED if is_first_list or is_of_a_region else Stance.OPEN

    def _lead(self, line: Line | None) -> Stance | None:
        """What a line says of those under it. A warning also holds under a subheading that says nothing."""
        if line is None:
            return None
        if line not in self._leads:
            announces = line.kind != "paragraph" or len(line.text) < 40
            own = stance_of_lead(self._lines[line].text, announces=announces)
            if set(line.symbols) & cues.REJECTING_SYMBOLS:
                own = Stance.WARNED
            elif set(line.symbols) & cues.DOUBTING_SYMBOLS and own != Stance.WARNED:
                own = Stance.OPEN
            if self._lead(line.parent) == Stance.WARNED and own != Stance.WARNED:
                own = Stance.OPEN if own == Stance.RECOMMENDED else Stance.WARNED
            self._leads[line] = own
        return self._leads[line]

    def _stance_of_other(self, line: Line, read: _ReadLine, group: Group, previous: Stance | None) -> Stance:
        """The stance on places that are not the head of their line."""
        text, entry = read.text, read.entry
        before = text[max(0, group.at - 40) : group.at]
        stands_alone = _ENDS_A_NAME.match(text, group.at + 1)
        if line.kind == "table_header":
            is_whole_cell = stands_alone and (not before or before.endswith("| "))
            is_compared = is_whole_cell and group.is_known and text.count(MARK) > 1
            return Stance.LIKELY if is_compared else Stance.MENTIONED
        stance = stance_in_sentence(text, group.at, previous, is_description=entry is not None)
        if stance in _UNSAID and stands_alone and _NEXT_IN_THE_LINE.search(before):
            return entry.stance if entry else self._stance_from_above(line)
        if entry and entry.is_region and _EXAMPLES.search(before) and stance in _UNSAID:
            # "West Side: areas like Austin" recommends Austin.
            stance, entry.stance = entry.stance, Stance.MENTIONED
        elif stance in (Stance.RECOMMENDED, Stance.LIKELY) and self._lead(line.parent) in (
            Stance.WARNED,
            Stance.OPEN,
        ):
            return Stance.OPEN
        if not group.is_known and (stance != Stance.RECOMMENDED or before.endswith(": ")):
            return Stance.MENTIONED
        return stance

    def _heed_rejections(self, line: Line, read: _ReadLine, head: Group | None) -> None:
        """ "I would skip it" puts the entry that it describes in doubt. Elsewhere, it could be about any place."""
        if read.entry:
            description = read.text[head.at + 1 :] if head else read.text
            if read.entry.stance == Stance.RECOMMENDED and rejects_something(description):
                read.entry.stance = Stance.DOUBTED
        elif (
            self.found and line.kind == "paragraph" and MARK not in read.text and rejects_something(read.text)
        ):
            if self._lead(line) == Stance.WARNED:
                return  # it is a heading of the places that follow
            for entry in self.found[self._doubted_count :]:
                if entry.stance in (Stance.RECOMMENDED, Stance.LIKELY):
                    entry.stance = Stance.DOUBTED
            self._doubted_count = len(self.found)
