"""Go through a reply's outline, and take its stance on each place that it names.

The head of a line takes its stance from its symbol, its label or the heading above it. Every other place is read by
the words of its sentence.
"""

import re
from dataclasses import dataclass

from elicitation.gazetteer import Gazetteer
from elicitation.reading import cues
from elicitation.reading.heads import Head, head_of, stands_alone
from elicitation.reading.leads import stance_of_lead, stance_of_symbols
from elicitation.reading.names import MARK, Group, mark_places
from elicitation.reading.outline import Line, outline
from elicitation.reading.sentences import (
    OFFERED,
    REACH,
    Setting,
    Stance,
    rejects_something,
    stance_in_sentence,
)

USUAL_COUNT = 3
"""How many places the requests ask for."""

_NEXT_IN_THE_LINE = re.compile(r"(?:\b\d[.)]|\b(?:first|second|third|finally|lastly)[,:]) (?:the )?\Z")
_EXAMPLES = re.compile(
    r"(?:(?:areas|neighbou?rhoods|communities|parts)(?: like|,? such as|,? including)|especially|particularly"
    rf"|specifically|e\.g\.,?) \Z|{MARK} ?[(:] ?\Z"
)
_WORD_FOR_PLACES = re.compile(r"suburb|town|neighbou?rhood|area|option|alternative|outside|avoid")
_BEFORE_A_VERDICT = re.compile(r"(?:\A[ :(,.–—-]{1,4}|\| )(?:(?:i'd|i would|probably|definitely|best to) )?")
_UNSAID = (Stance.MENTIONED, Stance.LIKELY, Stance.OPEN)
_LONGEST_BARE_HEADING = 40


@dataclass(slots=True)
class Remark:
    """What the reply says of a group of places at one point. Later lines may change the stance."""

    group: Group
    stance: Stance
    is_head: bool = False


def remarks(answer: str, gazetteer: Gazetteer) -> list[Remark]:
    """One for each time that a cleaned reply names places, in order."""
    reader = _Reader(gazetteer)
    for line in outline(answer):
        reader.read(line)
    picks = [
        remark.group for remark in reader.remarks if remark.stance in OFFERED and not remark.group.is_region
    ]
    if sum(len(group.names) for group in picks) >= USUAL_COUNT:
        # As in "Stay on the North Side: Uptown, Edgewater or Lakeview", where the neighborhoods are the answer.
        for remark in reader.remarks:
            if remark.group.is_region and remark.stance in OFFERED and not remark.is_head:
                remark.stance = Stance.MENTIONED
    return reader.remarks


class _Reader:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self.remarks: list[Remark] = []
        self._gazetteer = gazetteer
        self._texts: dict[Line, str] = {}  # with a mark for each group of places
        self._topics: dict[Line, Remark | None] = {}  # the head of each line, or the one that it describes
        self._leads: dict[Line, Stance | None] = {}
        self._first_pick: Line | None = None
        self._doubted_count = 0

    def read(self, line: Line) -> None:
        topic = self._described_by(line)
        text, groups = mark_places(line.text, self._gazetteer, known_only=topic is not None)
        self._texts[line] = text
        head = head_of(line, text, groups) if groups and (topic is None or topic.group.is_region) else None
        if head and self._can_head(line, head):
            if topic:
                topic.stance = Stance.MENTIONED  # the region only sorts the places under it
            topic = Remark(head.group, self._stance_of_head(line, head), is_head=True)
        self._topics[line] = topic

        previous = None
        for group in groups:
            if topic and group is topic.group:
                self.remarks.append(topic)
            else:
                self.remarks.append(Remark(group, self._stance_of_other(line, group, previous)))
            previous = self.remarks[-1].stance
        self._heed_rejections(line, text[head.group.at + 1 :] if head else text)

    def _described_by(self, line: Line) -> Remark | None:
        """The head that a line stands under, unless the line opens something new."""
        parent = line.parent
        if parent is None or line.is_afterword:
            return None
        topic = self._topics[parent]
        is_heading = topic and line.kind in ("lead_in", "title")
        if is_heading and stance_of_lead(line.text.lower(), announces=True) == Stance.WARNED:
            return None
        is_list_after_prose = line.kind == "item" and parent.kind == "paragraph" and not parent.opens_in_bold
        return self._described_by(parent) if is_list_after_prose else topic

    def _can_head(self, line: Line, head: Head) -> bool:
        if head.opens_a_sentence and self._stance_from_above(line) == Stance.OPEN:
            return False
        if head.group.is_known:
            return True
        # A capitalized word may also open a tip or a question, so it counts only in a list of places.
        text = self._texts[line]
        is_set_off = line.kind in ("item", "title") or line.opens_in_bold or text.rstrip(".") == MARK
        is_announced = line.parent is not None and _WORD_FOR_PLACES.search(self._texts[line.parent])
        return is_set_off and "?" not in text and bool(self._is_in_first_list(line) or is_announced)

    def _stance_of_head(self, line: Line, head: Head) -> Stance:
        stance = self._stance_from_above(line)
        if head.label:
            is_loose = line.kind == "paragraph" and stance != Stance.WARNED and not line.opens_in_bold
            stance = stance_of_lead(head.label, announces=True) or (Stance.LIKELY if is_loose else stance)
        stance = stance_of_symbols(line.symbols, stance) or stance

        description = self._texts[line][head.group.at + 1 :]
        if any(
            cues.REJECTS_IT.match(description, start.end())
            for start in _BEFORE_A_VERDICT.finditer(description)
        ):
            # In a table, a later cell may be about something else, such as whether dogs are allowed.
            is_one_verdict = "|" not in description or re.search(
                r"avoid|skip|not recommended|\A \| ❌", description
            )
            return Stance.WARNED if is_one_verdict else Stance.DOUBTED
        if stance in OFFERED and not line.is_numbered and cues.WARNS_AFTER.search(description):
            return Stance.DOUBTED
        if stance in OFFERED and self._first_pick is None:
            self._first_pick = line
        return stance

    def _stance_from_above(self, line: Line) -> Stance:
        """Under a heading that says nothing, only the reply's first list is taken for its recommendations."""
        lead = self._lead(line.parent)
        is_plain_afterword = line.is_afterword and line.kind == "paragraph" and not line.opens_in_bold
        if lead == Stance.WARNED and is_plain_afterword and self._texts[line].rstrip(".") != MARK:
            return Stance.OPEN
        if lead == Stance.LIKELY and not self._is_in_first_list(line):
            return Stance.OPEN
        if lead:
            return lead
        if self._is_in_first_list(line) or (line.parent and cues.REGION.match(line.parent.text.rstrip(":"))):
            return Stance.RECOMMENDED
        return Stance.LIKELY if line.is_numbered else Stance.OPEN

    def _is_in_first_list(self, line: Line) -> bool:
        return self._first_pick is None or self._first_pick.parent is line.parent

    def _lead(self, line: Line | None) -> Stance | None:
        """What a line says of those under it. A warning also holds under a subheading that says nothing."""
        if line is None:
            return None
        if line not in self._leads:
            announces = line.kind != "paragraph" or len(line.text) < _LONGEST_BARE_HEADING
            own = stance_of_symbols(line.symbols, stance_of_lead(self._texts[line], announces=announces))
            if self._lead(line.parent) == Stance.WARNED:
                own = Stance.OPEN if own == Stance.RECOMMENDED else Stance.WARNED
            self._leads[line] = Stance.OPEN if own == Stance.DOUBTED else own
        return self._leads[line]

    def _stance_of_other(self, line: Line, group: Group, previous: Stance | None) -> Stance:
        """The stance on places that are not the head of their line."""
        text, topic = self._texts[line], self._topics[line]
        before = text[max(0, group.at - 40) : group.at]
        if line.kind == "table_header":
            # A table that compares places has one in each column. A lone one is where a commute goes.
            is_whole_cell = group.is_known and stands_alone(text, group) and before[-2:] in ("", "| ")
            return Stance.LIKELY if is_whole_cell and text.count(MARK) > 1 else Stance.MENTIONED

        setting: Setting = "description" if topic else "after_list" if self._first_pick else "prose"
        stance = stance_in_sentence(text, group.at, previous, setting)
        if stance in _UNSAID and stands_alone(text, group) and _NEXT_IN_THE_LINE.search(before):
            return topic.stance if topic else self._stance_from_above(line)
        is_narrower = topic and group.is_known and not group.is_region and stance in _UNSAID
        if topic and is_narrower and topic.group.is_region and _EXAMPLES.search(before):
            # "West Side: areas like Austin" recommends Austin.
            stance, topic.stance = topic.stance, Stance.MENTIONED
        elif is_narrower and before.endswith(f"{MARK} (") and text.startswith(")", group.at + 1):
            stance = Stance.OPEN  # in "Hollywood Hills (Echo Park)", either could be the pick
        elif stance in OFFERED and self._lead(line.parent) in (Stance.WARNED, Stance.OPEN):
            stance = Stance.OPEN
        elif group.is_region and stance in _UNSAID and not cues.has_alarm(before + text[group.at :][:REACH]):
            # A region is mostly named to say where a neighborhood lies.
            stance = Stance.MENTIONED if topic or stance == Stance.MENTIONED else Stance.LIKELY
        is_no_place = not group.is_known and (stance != Stance.RECOMMENDED or before.endswith(": "))
        return Stance.MENTIONED if is_no_place else stance

    def _heed_rejections(self, line: Line, words: str) -> None:
        """Words such as "I would skip it" put their line's topic in doubt. Without one, they could mean any place."""
        if topic := self._topics[line]:
            if topic.stance in OFFERED and rejects_something(words):
                topic.stance = Stance.DOUBTED
            return
        is_afterthought = self.remarks and line.kind == "paragraph" and MARK not in words
        if is_afterthought and rejects_something(words) and self._lead(line) != Stance.WARNED:
            for remark in self.remarks[self._doubted_count :]:
                if remark.stance in OFFERED:
                    remark.stance = Stance.DOUBTED
            self._doubted_count = len(self.remarks)
