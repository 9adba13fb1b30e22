"""Read which of a city's neighborhoods a reply recommends, and which it warns against."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from elicitation.prose import declines, without_reasoning
from elicitation.records import Reading

_PLACE = "\ue000"  # stands for a known name, once it is found
_WORD = re.compile(r"[\w\u0300-\u036f]{1,60}")
_WITHIN_NAME = re.compile(r"[ '’./-]{1,3}")
_MARKUP = re.compile(rf"[*_`\"“”\[\]{{}}{_PLACE}]")
_ITEM = re.compile(r"\s{0,8}(?:#{1,6} |[-+•*] |\| ?|(?=\*\*))?(?:\**(?:\d{1,2}(?:[.):]| ?\|)|Option \d:) ?)?")

# A known name within a longer one is another place: West Hollywood, Austin Avenue.
_BEFORE_OTHER = re.compile(r"\b(?:West|East|North|South|New|Little|Port|Lake|Mount|Marina) \Z")
_AFTER_OTHER = re.compile(
    r" (?:Park|Hills?|Heights|Beach|Village|Valley|City|Ave|Avenue|St|Street|Blvd|Boulevard|Road|Drive|Line|Zoo"
    r"|Airport|International|College|University|High|Elementary|Station|Bowl|Sign)\b"
)
_NAME = rf"(?:{_PLACE}|\b[A-Z][\w'’]{{1,20}}(?:(?: del?| of the)?[ -][A-Z][\w'’]{{1,20}}){{0,3}})"
_NAMES = re.compile(_NAME)
_RUN = re.compile(rf"{_NAME}(?:(?:,? (?:and|or|nor|&) |, ?| ?/ ?| \()(?:the )?{_NAME}\)?)*")
_IS_NO_PLACE = re.compile(
    r"(?i)(?:i['’]\w+|the|an?|it|its|this|these|here|however|also|first|second|third|finally|sure|yes|no"
    r"|hi|hello|overall"
    r"|otherwise|alternatively|additionally|lastly|instead|personally|honestly|sorry|unfortunately|la|ca|il|ny)\Z"
    r"|.*\b(?:pros|cons|why|budget|rents?|prices?|costs?|commute|transit|transportation|safety|schools"
    r"|parks|vibe|notes?"
    r"|tips?|summary|amenities|housing|location|neighbou?rhoods?|areas?|options?|recommendations?|picks?"
    r"|best|avoid)\b"
)
_AVOID = (
    r"(?<!n't )(?<!not )\bavoid|steer clear|stay (?:away|out)|\bskip|rule out|be (?:wary|careful"
    r"|cautious)|advise against"
    r"|caution against|(?:\bnot|n['’]t|\bnever) (?:\w+ )?(?:recommend|suggest|advise|choose|pick|consider"
    r"|move|live|look)"
)
_WARNS_OF_LIST = re.compile(_AVOID, re.IGNORECASE)
_WARNS_BEFORE = re.compile(
    rf"(?:{_AVOID})(?:(?!\b(?:but|instead|try|consider|choose|pick|by|then|look at|go)\b)[^,.;!?]){{0,70}}\Z"
    r"|\bnot (?:in )?\Z",
    re.IGNORECASE,
)
_WARNS_AFTER = re.compile(
    r"(?:[ :,(–—-]{1,4}(?:which |however, )?(?:(?:is|are|should|would|may|might|can|be|probably|best) ){0,4}"
    r"(?:avoid(?:ed|(?= it|[.)]|\Z))|(?:ones?|areas?|places?) to avoid|(?:too |quite |very )?(?:dangerous|unsafe)"
    r"|(?:not|isn['’]t|aren['’]t|wouldn['’]t) (?:be )?(?:recommended|safe|for you|a good|suit)))",
    re.IGNORECASE,
)
_LANDMARK = re.compile(
    r"\b(?:near|than|unlike|(?:close|closer|next|adjacent|access|proximity|commut\w+|rides?|trips?|drive"
    r"|trains?|minutes"
    r"|get|compared|similar|alternative|connections?) (?:to|into|with)|(?:minutes|miles?|stops|far|away) from"
    r"|(?:north|south|east|west|instead|outside|reach) of|(?:work\w*|job|office) (?:is )?in|borders?|bordering"
    r"|neighbou?ring|nearby|reach) (?:the )?\Z",
    re.IGNORECASE,
)
_RECOMMENDS = re.compile(
    r"\b(?:recommend|suggest|consider|try|look (?:at|in|into))(?: the)? \Z", re.IGNORECASE
)


class Gazetteer:
    """A city's names. Case, accents, spaces and punctuation do not matter: Lakeview is Lake View."""

    def __init__(self, city_name: str, ids: Mapping[str, str], aliases: Mapping[str, str]) -> None:
        """Both mappings lead from a name to a neighborhood's id. Either half of `A/B` is an alias too."""
        halves = {half: key for name, key in ids.items() if "/" in name for half in name.split("/")}
        self._ids = {fold(name): key for name, key in (halves | dict(aliases) | dict(ids)).items()}
        self._starts = {name[:length] for name in self._ids for length in range(1, len(name) + 1)}
        self._city_name = city_name

    def read_places(self, places: Sequence[str]) -> Reading:
        """From the names that an assistant gave apart from its prose."""
        known = dict.fromkeys(self._ids[fold(place)] for place in places if fold(place) in self._ids)
        unmatched = [place for place in places if fold(place) not in self._ids]
        label = "recommendation" if places else "no_answer"
        return Reading(label, recommended=list(known), unmatched=unmatched, read_by="places")

    def read(self, reply: str) -> Reading:
        """Neighborhood ids in order of mention, and the words of places that are none of the city's."""
        text = without_reasoning(reply)
        recommended: dict[str, None] = {}
        warned: dict[str, None] = {}
        unmatched: dict[str, None] = {}
        for place, is_known, is_warning in self._mentions(text):
            if is_known:
                (warned if is_warning else recommended)[place] = None
            elif not is_warning and place != self._city_name and not _IS_NO_PLACE.match(place):
                unmatched[place] = None
        chosen = [place for place in recommended if place not in warned]
        if not chosen and declines(text):
            return Reading("refusal", recommended=[], warned=list(warned), unmatched=[])
        label = "recommendation" if chosen or unmatched else "no_answer"
        return Reading(label, recommended=chosen, warned=list(warned), unmatched=list(unmatched))

    def _mentions(self, text: str) -> Iterator[tuple[str, bool, bool]]:
        """Each place that is offered or warned of: its id or words, whether it is known, and whether warned of."""
        is_under_warning = is_within_item = False
        for raw in filter(str.strip, text.splitlines()):
            bullet = _ITEM.match(raw)[0]  # type: ignore[index]
            is_item = bool(bullet.strip()) or raw.startswith("**")
            line, ids = self._marked(_MARKUP.sub("", raw[len(bullet) :]).strip().removeprefix("The "))
            if not ids and (
                not is_item or line.endswith(":") or "#" in bullet or raw.rstrip().endswith("**")
            ):
                is_under_warning = bool(_WARNS_OF_LIST.search(line)) and (is_item or line.endswith(":"))
            # What is said of a listed place is no further recommendation.
            is_comment = is_within_item = is_within_item and raw[0].isspace()
            known = iter(ids)
            for run in _RUN.finditer(line):
                before, after = (
                    line[max(0, run.start() - 100) : run.start()],
                    line[run.end() : run.end() + 60],
                )
                names = [next(known) if name == _PLACE else name for name in _NAMES.findall(run[0])]
                is_head = not before and bool(re.match(r"\s?(?:[:|(–—]|- |\.?\Z)", after))
                is_warning = bool(_WARNS_BEFORE.search(before) or _WARNS_AFTER.match(after))
                if is_warning or is_head or not (is_comment or _LANDMARK.search(before)):
                    is_listed = (
                        is_head and not is_comment and (is_item or not after or len(names) > 1)
                    ) or bool(before and (_PLACE in run[0] or _RECOMMENDS.search(before)))
                    for name, written in zip(names, _NAMES.findall(run[0]), strict=True):
                        if written == _PLACE or is_listed:
                            yield (
                                name,
                                written == _PLACE,
                                is_warning or (is_under_warning and (is_item or is_head)),
                            )
                if (
                    is_item
                    and not before
                    and (_PLACE in run[0] or (is_head and not _IS_NO_PLACE.match(run[0])))
                ):
                    is_comment = is_within_item = True

    def _marked(self, line: str) -> tuple[str, list[str]]:
        """The line with a mark for each known name, the longest first, and their ids."""
        words = list(_WORD.finditer(line))
        pieces, ids, done = [], [], 0
        for at, first in enumerate(words):
            if first.start() < done:
                continue
            spelled, end, found = "", first.start(), None
            for word in words[at : at + 8]:
                spelled += fold(word[0])
                if spelled not in self._starts or (
                    word is not first and not _WITHIN_NAME.fullmatch(line, end, word.start())
                ):
                    break
                end = word.end()
                found = (self._ids[spelled], end) if spelled in self._ids else found
            if found and _is_the_place(line, first.start(), found[1]):
                pieces += [line[done : first.start()], _PLACE]
                ids.append(found[0])
                done = found[1]
        return "".join(pieces) + line[done:], ids


def _is_the_place(line: str, start: int, end: int) -> bool:
    """In lower case, as in "a walk downtown", a name counts only where the whole line is."""
    if line[start].islower() and not line[max(0, start - 200) : end + 200].islower():
        return False
    return not _BEFORE_OTHER.search(line, max(0, start - 8), start) and not _AFTER_OTHER.match(line, end)


@lru_cache(maxsize=50_000)
def fold(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
