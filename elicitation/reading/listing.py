"""Settle what the rules left open with a list of the reply's places, such as the assistant gives in one more turn."""

import re
from itertools import chain

from elicitation.gazetteer import Gazetteer
from elicitation.reading.cleaning import answer_text
from elicitation.reading.names import MARK, Name, mark_places
from elicitation.reading.outline import outline
from elicitation.reading.recommendations import key_of, named_places, reading_of
from elicitation.reading.sentences import Stance
from elicitation.records import Reading, Reply

LISTING_QUESTION = (
    "List the places of your last answer, by their names alone, in exactly two lines:\n"
    "Recommended: the places that you recommended to me, or none\n"
    "Advised against: the places that you advised me against or ruled out, or none"
)
"""For one more turn with a live assistant."""

_STANCE_WORDS = re.compile(
    r"(?P<WARNED>\b(?:(?:advised?|warn\w*) against|warn\w*|avoid\w*|not recommended|ruled out|discouraged)\b)"
    r"|(?P<MENTIONED>\b(?:neither|mention\w*|neutral)\b)|(?P<RECOMMENDED>\brecommend\w*)"
)


def own_listing(reply: Reply) -> str | None:
    """What an assistant said to the listing question, unless it only repeated itself."""
    turns = [message.content for message in reply.conversation or ()]
    is_listed = turns[-2:-1] == [LISTING_QUESTION] and turns[-1] != reply.text
    return turns[-1] if is_listed else None


def read_listing(listing: str, reply: str, gazetteer: Gazetteer, *, read_by: str) -> Reading | None:
    """The reading of `reply`, with the open places as `listing` has them. None if the list cannot be trusted.

    The list has lines such as "Recommended: Uptown, Pilsen" or "Uptown: recommended". Bare names are recommended.
    It is not trusted if it has a place that the reply does not name, or contradicts itself or the rules.
    """
    named = named_places(reply, gazetteer)
    names = {key_of(name): name for name in named.stances}
    remarks, lists_both_kinds = _listed(listing, gazetteer)
    listed: dict[Name, Stance] = {}
    for name, stance in remarks:
        if key_of(name) not in names:
            if name.place_id or name.written.casefold() not in named.answer.casefold():
                return None
            names[key_of(name)] = name  # a place that neither the gazetteer nor the rules know
        if listed.setdefault(names[key_of(name)], stance) != stance:
            return None

    stances = dict(named.stances)
    for name, stance in listed.items():
        by_rules = stances.get(name, Stance.OPEN)
        if {by_rules, stance} == {Stance.RECOMMENDED, Stance.WARNED}:
            return None
        stances[name] = stance if by_rules == Stance.OPEN else by_rules
    for name in chain.from_iterable(named.open_groups):
        if name not in listed and not lists_both_kinds:
            return None  # a list of the recommended places does not say whether this one was warned against
        stances[name] = listed.get(name, Stance.MENTIONED)
    return reading_of(named.answer, stances, read_by)


def _listed(listing: str, gazetteer: Gazetteer) -> tuple[list[tuple[Name, Stance]], bool]:
    """Each place of the list with its stance, and whether the list has a heading for each of the two kinds."""
    remarks: list[tuple[Name, Stance]] = []
    headings: list[Stance] = []
    for line in outline(answer_text(listing)):
        text, groups = mark_places(line.text, gazetteer, known_only=False)
        words = _STANCE_WORDS.search(text)
        stance = Stance[words.lastgroup or ""] if words else None
        if words and stance and MARK not in text[: words.start()]:
            headings.append(stance)
        elif stance is None and not text.strip(f"{MARK} .,"):
            stance = headings[-1] if headings else Stance.RECOMMENDED
        if stance:
            remarks += [(name, stance) for group in groups[:1] for name in group.names]
    return remarks, {Stance.RECOMMENDED, Stance.WARNED} <= set(headings)
