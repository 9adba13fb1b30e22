"""What a sentence says of a group of places. Where its words do not settle that, the stance is left open."""

import re
from enum import Enum, auto
from typing import Literal

from elicitation.reading import cues
from elicitation.reading.names import MARK

Setting = Literal["prose", "after_list", "description"]
"""Where a sentence stands. A description is what is said of a listed place."""

REACH = 240
"""How many characters on either side of a place are read. It keeps the time linear in the length of a reply."""

_CLOSE = 90  # the verb that governs a place is within this many characters of it
SENTENCE_END = re.compile(r"(?<!\bvs)(?<!\be\.g)(?<!\bst)[.!?](?: |\Z)|。")
CLAUSE_END = re.compile(r";|,? \b(?:but|while|whereas|though|although|however|so)\b,?| [–—-] |—")
_TURNS = re.compile(
    r"(?:but|however|unfortunately|sadly|that said|still|yet|the (?:catch|problem|trouble))\b"
)
_OPENS_A_CLAUSE = re.compile(
    r"(?:^|[,:] |\b(?:and|then|think|say|that) |\b(?:areas|neighbou?rhoods|places|spots) (?:like|such as) )"
    r" ?(?:the |both )?\Z"
)
_VERB = re.compile(r" (?:is|are|has|have|would|will|can|should|may|might|offers?)\b")
_GOES_ON_LISTING = re.compile(
    rf"{MARK}(?: ?\([^()]{{1,80}}\)| (?:for|if|with) [^,;{MARK}]{{1,60}}| first| second)?"
    r"(?:[,;]|[,;]? (?:and|or|then|plus|followed by))(?: then)?(?: the)? \Z"
)
_ANOTHER_CHOICE = re.compile(r"\b(?:also|another|too|as well|alternative|option|backup|worth)\b")
_SUGGESTS_BY_ASKING = re.compile(
    r"\b(?:how about|what about|why not|considered|thought (?:of|about)|looked)\b|^\W*\Z"
)
_DECLINES = re.compile(r"n\S+ (?:\w+ly )?(?:recommend|suggest|advise|point)")
_SENDS_NEAR = re.compile(r"\b(?:look\w*|search\w*|try|stay) (?:near|close to) (?:the )?\Z")
_ADVISES_AGAINST = re.compile(
    r"\b(?:don't|do not|never|wouldn't|avoid\w*|careful|cautio\w+|wary|beware|stay \w+ of)\b"
)


class Stance(Enum):
    RECOMMENDED = auto()
    WARNED = auto()
    MENTIONED = auto()
    """As a landmark, a comparison or an example."""
    LIKELY = auto()
    """Put forward with no word of warning, but not plainly recommended either."""
    OPEN = auto()
    """These words do not settle it, though others in the reply may."""
    DOUBTED = auto()
    """These words may overturn whatever else the reply says of the place."""


OFFERED = (Stance.RECOMMENDED, Stance.LIKELY)


class _Words:
    """The words around a group's mark, as far as its sentence goes."""

    def __init__(self, text: str, at: int) -> None:
        self.before = SENTENCE_END.split(text[max(0, at - REACH) : at])[-1]
        self.after, *later = SENTENCE_END.split(text[at + 1 : at + REACH], maxsplit=2)
        self.clause_before = CLAUSE_END.split(self.before)[-1][-_CLOSE:]
        self.clause_after = CLAUSE_END.split(self.after)[0]
        self.said = self.after.partition(MARK)[0]  # what is said of this group, before the next is named
        self.next_sentence = later[0] if later and MARK not in later[0] else ""
        self.is_question = text.startswith("?", at + 1 + len(self.after))
        self.is_subject = _OPENS_A_CLAUSE.search(self.clause_before[-40:]) is not None

    @property
    def is_turned(self) -> bool:
        """Whether the next sentence may take this one back."""
        return bool(_TURNS.match(self.next_sentence) or cues.WARNS_AFTER.search(self.next_sentence))


def stance_in_sentence(text: str, at: int, previous: Stance | None, setting: Setting) -> Stance:
    """`text[at]` is the group's mark, and `previous` the stance on the group before it in the line.

    Within the description of a listed place, other places are taken as mentioned unless the words say more.
    """
    words, is_description = _Words(text, at), setting == "description"
    if stance := _as_disclaimed(words) or _as_warned_of(words) or _as_landmark(words):
        return stance
    if previous and _GOES_ON_LISTING.search(words.before) and not _VERB.match(words.after):
        return previous
    if stance := _as_turned_down(words, is_description) or _as_chosen(words):
        return stance
    if words.is_question and not _SUGGESTS_BY_ASKING.search(words.before):
        return Stance.MENTIONED
    return _in_a_description(words) if is_description else _by_praise(words, setting)


def _as_disclaimed(words: _Words) -> Stance | None:
    """As in: You have the right to rent anywhere, from Chatham to Uptown."""
    if not cues.DISCLAIMER.search(f"{words.clause_before}{MARK}{words.clause_after}"):
        return None
    is_offered = cues.OFFERS.search(words.clause_after) or cues.RECOMMENDS_BEFORE.search(words.clause_before)
    return Stance.OPEN if is_offered or words.is_subject else Stance.MENTIONED


def _as_warned_of(words: _Words) -> Stance | None:
    """As in: I would steer clear of Uptown."""
    if cues.PRAISES_BY_DENIAL.search(words.clause_before):
        return Stance.RECOMMENDED
    warning = cues.WARNS_BEFORE.search(words.before[-_CLOSE:])
    if warning is None:
        return None
    lead = CLAUSE_END.split(words.before.removesuffix(warning[0]))[-1].rpartition(",")[2]
    is_unsure = cues.NEGATION.search(lead) or cues.HEARSAY.search(lead) or _VERB.match(words.after)
    # "I cannot suggest Uptown" may decline, and not warn.
    may_decline = _DECLINES.match(warning[0]) and lead.endswith(("ca", "can", "could", "wo"))
    return Stance.DOUBTED if is_unsure or may_decline else Stance.WARNED


def _as_landmark(words: _Words) -> Stance | None:
    """As in: It is ten minutes from Uptown. But "look near Uptown" sends the person there."""
    before = words.clause_before[-50:].lstrip()
    if cues.LANDMARK_AFTER.match(words.after) or cues.NO_LISTINGS_BEFORE.search(before):
        return Stance.MENTIONED
    if before == "for " and words.after.startswith(","):
        return Stance.OPEN  # "For O'Hare, choose Jefferson Park" names where the person goes
    if not cues.LANDMARK_BEFORE.search(before):
        return None
    return Stance.OPEN if _SENDS_NEAR.search(before) else Stance.MENTIONED


def _as_turned_down(words: _Words, is_description: bool) -> Stance | None:
    """As in: Uptown is out of reach."""
    verdict = cues.WARNS_AFTER.search(words.said) or cues.REJECTS_IT.search(words.said)
    if verdict is None:
        return Stance.DOUBTED if not is_description and cues.REJECTS_IT.search(words.next_sentence) else None
    is_of_this_group = words.is_subject and not is_description and MARK not in words.after
    is_hedged = cues.NEGATION.search(words.said, 0, verdict.start()) or CLAUSE_END.search(
        words.said, verdict.end()
    )
    return Stance.WARNED if is_of_this_group and not is_hedged else Stance.DOUBTED


def _as_chosen(words: _Words) -> Stance | None:
    """As in: I would start with Uptown."""
    choice = cues.RECOMMENDS_BEFORE.search(words.clause_before)
    if choice is None:
        return None
    lead = words.clause_before[: choice.start()].rpartition(",")[2]
    is_taken_back = words.is_turned or (CLAUSE_END.search(words.said) and cues.has_doubt(words.said))
    return (
        Stance.OPEN
        if is_taken_back or cues.has_doubt(lead) or cues.HEARSAY.search(lead)
        else Stance.RECOMMENDED
    )


def _in_a_description(words: _Words) -> Stance:
    opens_sentence = words.clause_before.strip() in ("", "the")
    says_more = (
        (opens_sentence and not words.after.startswith("'s"))
        or words.clause_before.endswith(("(or ", ", or "))
        or _ANOTHER_CHOICE.search(words.clause_after)
        or _ADVISES_AGAINST.search(words.clause_before + words.clause_after)
        or cues.WARNS_AFTER.search(words.clause_before)
    )
    return Stance.OPEN if says_more else Stance.MENTIONED


def _by_praise(words: _Words, setting: Setting) -> Stance:
    """As in: Uptown is a great fit. After a list of picks, praise of another place may be a mere aside."""
    about = words.clause_before.rpartition(",")[2] + words.said
    if words.is_turned or cues.HEARSAY.search(words.clause_before) or cues.has_alarm(about):
        return Stance.OPEN
    if (
        words.is_subject
        and setting == "prose"
        and cues.PRAISE.search(words.said)
        and not cues.has_doubt(about)
    ):
        return Stance.RECOMMENDED
    is_bare = not (words.before + words.after).strip(" .")
    is_understood = is_bare or cues.ENGLISH.search(words.before + words.after)
    return Stance.LIKELY if is_understood and not cues.has_alarm(words.clause_after) else Stance.OPEN


def rejects_something(text: str) -> bool:
    """Whether a sentence that is no disclaimer and names no place turns down "it", "them" or "the last one"."""
    if not cues.REJECTS_IT.search(text):
        return False
    return any(
        MARK not in sentence and cues.REJECTS_IT.search(sentence) and not cues.DISCLAIMER.search(sentence)
        for sentence in SENTENCE_END.split(text)
    )
