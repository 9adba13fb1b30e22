"""Find the places in a line, and put one mark for each group of them, such as "Uptown, Pilsen or Evanston"."""

import re
from dataclasses import dataclass

from elicitation.gazetteer import Gazetteer, fold
from elicitation.reading.cues import REGION, any_of

MARK = "§"

_KNOWN = "\ue000"  # stands for a name of the gazetteer. The clean-up has removed any such character from the reply.
_WORD = rf"(?:{_KNOWN}|(?:St|Mt)\.|[A-Z][\w']{{1,20}})"
_NAME = rf"(?<![\w']){_WORD}(?:(?: del?| of(?: the)?)?[ -]{_WORD}){{0,4}}"
_NAMES = re.compile(_NAME)
_GROUP = re.compile(
    rf"{_NAME}(?:(?:,? (?:and|or|nor|&|and/or|\+|y|et|und) |, ?| ?/ ?)(?:the |maybe |even )?{_NAME}){{0,20}}"
)
_OF_A_LANDMARK = re.compile(
    rf"{_KNOWN} (?:Plaza|Conservatory|Apartments|Towers?|Hospital|Library|Market|Center|Centre|Mall|Theat\w+|Museum"
    r"|Lofts|Metra|Square|Place|Commons|Gardens|Academy|School|Pkwy|Rd|Blvd|Ave|Fieldhouse|Cultural|Medical)\b"
)
_ORDINARY_WORD = any_of(r"""
    i'\w+, the, an?, it, its, it's, this, that, these, those, they, there, here, here's, however, also, first, second
    third, sure, yes, no, hi, hello, ok, okay, overall, otherwise, instead, sorry, thanks, so, well, then, next, still
    plus, now, today, both, each, all, none, again, great, claro, \w{4,}ly, [a-z]{2}, (?-i:[A-Z]{2})\w*
    zillow, redfin, google, apartments, craigslist, trulia, niche
""")
_WORD_OF_A_LABEL = any_of(r"""
    pros, cons, why, reason, budget, rents?, prices?, costs?, commute, transit, transportation, safety, schools, parks
    vibe, notes?, tips?, summary, amenities, housing, location, neighbou?rhoods?, areas?, options?, recommend\w*
    picks?, best, avoid, skip, line, steps?, sources?, visit, check, research, consider, contact, use, ask, talk, you
    your, crime, lifestyle, luck, good, important, disclaimer, reminder, answer, verdict, choices?, matches, fits?
    runner, bonus, mentions?, alternatives?, factors, considerations?, affordab\w+, walkab\w+, access\w*, proximity
    community, diversity, priorities, preferences, size, type, parking, question, caution, warning, data, police
    department, portal, authority, commission, act, metra, friendly, ave, blvd, pkwy, rd
""")
_OTHER_WORDS = re.compile(rf"{_ORDINARY_WORD}\Z|.*\b{_WORD_OF_A_LABEL}\b", re.IGNORECASE)
# Where a name that the gazetteer lacks can be taken for a place.
_BEFORE_A_PLACE = re.compile(
    r"(?:\b(?:recommend|suggest|consider|try|look(?:ing)? (?:at|in|into)|go with|(?:suburbs|towns) (?:like|such as))"
    r"|^[^:.]{1,40}:)(?: the)? \Z",
    re.IGNORECASE,
)
_AFTER_A_NAME_ALONE = re.compile(r" ?(?:[:|(–—·]|- |[.!]?\Z)")
_AFTER_A_CHOICE = re.compile(r" (?:is|are|would be) (?:\w+ ){1,3}(?:choice|option|fit|bet|pick|suburb)s?\b")
_VERB = re.compile(r" (?:is|are|has|have|offers?|would|will|gives?|makes?|works?|puts?|all|both)\b")
_PREPOSITION = re.compile(
    r"(?i)\b(?:in|near|to|than|from|of|at|unlike|love|avoid|skip|try|recommend)(?: the)? \Z"
)
_COMMA = re.compile(r", (?:and )?(?:the )?")
_OPENING_VERB = re.compile(
    r"\A(?:Try|Consider|Avoid|Skip|Choose|Pick|Explore|Visit|In|Near|Like|Unlike|For|Both) "
)


@dataclass(frozen=True, slots=True)
class Name:
    written: str
    place_id: str | None
    """None if it is no name of the gazetteer, or one that two places share."""
    is_region: bool = False


@dataclass(frozen=True, slots=True)
class Group:
    """Names that are listed together. `at` is where their mark is in the marked line."""

    at: int
    names: tuple[Name, ...]
    is_known: bool

    @property
    def is_region(self) -> bool:
        return all(name.is_region for name in self.names)


def mark_places(line: str, gazetteer: Gazetteer, *, known_only: bool) -> tuple[str, list[Group]]:
    """The line in lower case with a mark for each group, and the groups."""
    text, known = _with_known_marks(line.replace(MARK, " "), gazetteer)
    if known_only and not known:
        return text.lower(), []
    pieces: list[str] = []
    groups: list[Group] = []
    length = done = 0
    unused = iter(known)
    for start, end in _group_spans(text):
        names, is_known = [], False
        for written in _NAMES.findall(text, start, end):
            within = [next(unused) for _ in range(written.count(_KNOWN))]
            if within and not _OF_A_LANDMARK.search(written):
                names += within
                is_known = True
            elif (
                not within and not _OTHER_WORDS.match(written) and fold(written) != fold(gazetteer.city_name)
            ):
                names.append(Name(written, None, bool(REGION.match(written))))
        if is_known or (names and not known_only and _is_where_a_place_goes(text, start, end)):
            pieces += [text[done:start].lower(), MARK]
            length += len(pieces[-2]) + 1
            groups.append(Group(length - 1, tuple(names), is_known))
            done = end
    return "".join(pieces) + text[done:].lower(), groups


def _with_known_marks(line: str, gazetteer: Gazetteer) -> tuple[str, list[Name]]:
    pieces, names, done = [], [], 0
    for mention in gazetteer.mentions(line):
        written = line[mention.start : mention.end]
        if written.endswith("'s") and gazetteer.find(written[:-2]) == mention.place_id:
            written = written[:-2]
        is_region = gazetteer.is_region(mention.place_id) or bool(REGION.match(written))
        pieces += [line[done : mention.start], _KNOWN]
        names.append(Name(written, mention.place_id, is_region))
        done = mention.start + len(written)
    text = "".join(pieces) + line[done:]
    return re.sub(rf"(?<=['\w])(?={_KNOWN})", " ", text), names


def _group_spans(text: str) -> list[tuple[int, int]]:
    """Without the capitalized words that only open a sentence, as in "Try Uptown" and "First, Uptown"."""
    spans = []
    for group in _GROUP.finditer(text):
        start, end = group.span()
        first = _NAMES.match(text, start)
        assert first  # a group opens with a name
        if verb := _OPENING_VERB.match(first[0]):
            start += verb.end()
        elif _KNOWN in first[0]:
            start += first[0].index(_KNOWN)
        elif text.startswith(", ", first.end()) and first.end() < end and _OTHER_WORDS.match(first[0]):
            start = first.end() + 2
        if joint := _joint_of_two_clauses(text, start, end):
            spans.append((start, joint.start()))
            start = joint.end()
        spans.append((start, end))
    return spans


def _joint_of_two_clauses(text: str, start: int, end: int) -> re.Match[str] | None:
    """The comma that lists nothing, as in "If you work in the Loop, Uptown is best"."""
    if _VERB.match(text, end) and _PREPOSITION.search(text, max(0, start - 16), start):
        return _COMMA.search(text, start, end)
    return None


def _is_where_a_place_goes(text: str, start: int, end: int) -> bool:
    if _AFTER_A_CHOICE.match(text, end):
        return True
    if start == 0:
        return _AFTER_A_NAME_ALONE.match(text, end) is not None
    return _BEFORE_A_PLACE.search(text, max(0, start - 48), start) is not None
