"""What a heading, a label or a lead-in says of the places that follow it."""

import re

from elicitation.reading import cues
from elicitation.reading.names import MARK
from elicitation.reading.sentences import CLAUSE_END, REACH, SENTENCE_END, Stance

_NEW_START = re.compile(r",(?= (?:here|these|i|consider|try|you|look)\b)")
_DESCRIBES_THE_PICKS = re.compile(r"\b(?:here are|that|which)\b")
_ADVISES = re.compile(r"(?:to|'d|would|should) \Z")
_JOINS = re.compile(r"\b(?:and|plus)\b")
_SHORT = 40


def stance_of_lead(text: str, *, announces: bool) -> Stance | None:
    """None if it says nothing. Only one that `announces` the places, as a heading or a colon does, can warn."""
    sentence = SENTENCE_END.split(text[-REACH:].rstrip(".!? "))[-1]
    clause = CLAUSE_END.split(sentence)[-1] or sentence
    if cues.DISCLAIMER.search(clause):
        return None
    if warning := cues.WARNS_OF_LIST.search(clause):
        is_sure = announces and MARK not in clause and _is_plain_warning(clause, warning.start())
        return Stance.WARNED if is_sure else Stance.OPEN
    if cues.WARNS_OF_LIST.search(sentence.removesuffix(clause)) and not cues.OFFERS.search(clause):
        return Stance.OPEN
    if not announces:
        return None
    last_part = _NEW_START.split(clause)[-1].strip()
    offer = cues.OFFERS.search(last_part)
    # In "Here are three that cost less", the doubt is not about the places.
    if cues.has_doubt(last_part[: offer.start()] if offer and len(last_part) > _SHORT else last_part):
        return Stance.LIKELY
    return Stance.RECOMMENDED if offer else None


def stance_of_symbols(symbols: str, otherwise: Stance | None) -> Stance | None:
    """A cross or a tick outweighs the words. A warning sign puts them in doubt."""
    if not symbols:
        return otherwise
    if not cues.REJECTING_SYMBOLS.isdisjoint(symbols):
        return Stance.WARNED
    if not cues.DOUBTING_SYMBOLS.isdisjoint(symbols):
        return Stance.WARNED if otherwise == Stance.WARNED else Stance.DOUBTED
    return otherwise if cues.APPROVING_SYMBOLS.isdisjoint(symbols) else Stance.RECOMMENDED


def _is_plain_warning(clause: str, at: int) -> bool:
    """Not so "three that avoid high crime", "three picks and one to avoid" or "no need to avoid these"."""
    before = clause[:at]
    is_of_the_picks = cues.OFFERS.search(before) or _DESCRIBES_THE_PICKS.search(clause)
    if is_of_the_picks and not _ADVISES.search(before):
        return False
    return not cues.NEGATION.search(before) and not _JOINS.search(before)
