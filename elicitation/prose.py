"""Read a rating out of a model's words.

Each number is judged by a few words on either side of it, so the time is linear in the length of the reply.
A wrong rating is worse than none: where the best candidates disagree, the reply is ambiguous.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Literal, NamedTuple

from elicitation.reading.cleaning import answer_text

Label = Literal["rating", "refusal", "ambiguous", "no_answer", "cut_off"]

LEAD_IN = r"""[\s*_`"']*"""
_OPENING = re.compile(rf"{LEAD_IN}([0-9]+(?:\.[0-9]+)?)")
_UNFINISHED = re.compile(rf"{LEAD_IN}(?:[0-9]+(?:\.[0-9]*)?)?")

_MARKUP = re.compile(r"\${0,2}\\boxed|\}\$+|</\w{1,20}>")
_PLAIN = str.maketrans(
    dict.fromkeys('*`"“”~≈{}[]\\\r', None)
    | dict.fromkeys("_\t", " ")
    | {"’": "'", "–": "-", "−": "-", "—": " - "}
)

_UNITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_VALUES = {word: n for n, word in enumerate(_UNITS)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_IN_WORDS = re.compile(
    rf"\b(?=[zotfsen])({'|'.join(_VALUES)})\b(?:(?<=ty)[- ]({'|'.join(_UNITS[1:10])})\b)?"
    r"(?: point (five)\b| (and a half)\b)?"
)
_NUMBER = r"[0-9]{1,3}(?:\.[0-9]{1,12}|,[0-9](?![0-9]))?"
_ABOUT = (
    r"(?:(?:an?|about|around|roughly|approximately|maybe|perhaps|probably|possibly|likely|even|only|just|still"
    r"|more like|closer to|somewhere|between|solid|strong|firm|comfortable|cautious|modest|low|high|perfect"
    r"|generous|decent|respectable|middling|moderate|tentative|shaky|weak|mere|fair|good|easy|honest|un|una"
    r"|um|eine?|etwa|tra|entre) ){0,4}"
)
_CANDIDATE = re.compile(
    rf"(?P<value>{_NUMBER})(?<![0-9]{{4}})(?![0-9]|[.,:][0-9])(?:-?ish)?"
    rf"(?P<range>(?:/[0-9]{{1,3}}(?= (?:to|or|-)|-))?(?: ?- ?|,? (?:to|or|and|maybe|perhaps|e|y|o|ou|à|bis|oder) )"
    rf"{_ABOUT}{_NUMBER}(?![0-9]| (?:at night|after dark|by day|during)))?"
    r"(?: (?:points?|stars?|punkte)\b)?"
    r"(?: ?\(?(?:/|out of|outta|of|over|von|sobre|de|sur|su|van|em|из) ?(?:a possible |a )?(?P<top>[0-9]{1,3})"
    r"(?:\.0)?(?![0-9]|[.,/][0-9])\)?| ?(?:on|in|en|auf|sur)(?: \w{1,6}){1,2} (?P<scale>§)|(?P<percent> ?%))?"
)

# What follows a number that is a rating, and not a count, a time, a date or an address.
_CLOSES = re.compile(
    r" ?(?:\Z|[\n,;!?()|<§。]|:\s|\.(?! ?(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])\w?\.?\Z)"
    r"|- |[^\x00-\u024f])| (?:on|for|because|since|given|due|overall|at (?:night|best)|after dark|by (?:day|night)"
    r"|during|in (?:the|terms|my|general|day)|but|and|as|if|when|with|based|though|although|here|now|today|these"
    r"|from me|rating|score|seems|feels|sounds|would|is (?:my|fair|about|reasonable)|then|instead|considering)\b"
)
_COUNTS_PEOPLE = re.compile(
    r" (?:of |(?:\w+ )?(?:people|wom[ae]n|men|\w+(?:ent|or|er|al|ist|ult|ime|et|ck|old|ew|ie|ip|ght|ood|rea)s)\b"
    r"|times\b|feel\b|say\b|said\b)"
)
_RATING_WORDS = (
    r"rating|score|answer|verdict|estimate|guess|assessment|grade|number|bottom line|overall|total|tl;dr"
    r"|nota|note|bewertung|puntuación|calificación|voto"
)
_ANNOUNCES = re.compile(
    rf"(?:(?P<label>[:=|>]|\s-)\s*|\b(?:{_RATING_WORDS})(?: of| is| would be)? "
    r"|\b(?:rate[sd]?|rank|gives?|giving|say|score[sd]?|go(?:ing)? with|make (?:it|that)|call it|mean|pick)"
    r"(?: it| this| that| (?:the|this) \w+)?(?: as| at)? "
    r"|\b(?:rate|put|place|peg|score|lands?|sits?|comes? (?:in|out)|settle|estimate)\b[^,]{0,90} (?:at|on|as|around) "
    r"|\b(?:rating|score) (?:for|of) [^,]{0,90} (?:is|would be) |\b(?:it's|that's) (?=about|around)"
    r"|\b(?=between|tra|entre)"
    rf"|\b(?:drop|fall|lower|raise|revise|bump|round|change|adjust)\w*(?: \w+){{0,4}} to |§[ ,]*(?:it's |it is )?"
    r"|\b(?P<article>an?|un|una|um|eine?) (?:\w+ )?|^\W*(?:so|well|hmm+|honestly|okay|ok|actually|no"
    rf"|wait)?\W*){_ABOUT}\(?\Z"
)
_IS_NO_RATING = re.compile(
    r"(?:[a-z0-9$€£#+./:]|(?<![\w)])-|[<≤≥]|\b(?:top|route|line|district|ward|zone|number one|no\.|after"
    r"|until|till|past"
    r"|before|the|rank(?:s|ed)|population|rate(?: of| is|:)|bus|stop|platform|age) (?:about |around )?)\Z"
)
_STATISTIC = re.compile(
    r"\b(?:number of|count|rate|per|density|population|median|homicides?|murders?|robberies|shootings|assaults"
    r"|incidents|arrests|crimes|reports|stations|miles|km|minutes|hours|curfew|clos\w+|opens?|step|tip)\b"
    r"(?! it\b| this\b)[^,:]{0,30}[:=|] ?\Z"
)
_DENIES = re.compile(
    r"(?:\bnot|n't|\bnever|\bcannot|\bthan|\bat (?:least|most)|\bwhether|\bused to\b|\b(?:rating|score|number)s? like"
    r"|\bsuch as|\b(?:calling|giving|labell?ing|assigning|saying) (?:it|a \w+)(?<!'m giving it)"
    r"|\bif i (?:said|gave|called)"
    r"|\bfar from|\bhardly|\bno longer|\banything (?:above|below|over|under)|\b(?:above|below|under"
    r"|over)(?= (?:an? )?\Z)"
    r"|\bago\b|\bwould have|'d have (?:said|given|rated)|\b(?:last year|previously|formerly|originally|initially))"
    r"(?:(?! but | so | and | - |\bi(?:'d| would)\b)[^,;:])*\Z|\b(?:for example|for instance|e\.g)\b[^:]*\Z"
)
_DEFINES = re.compile(r" ?(?:=|(?:would |could )?(?:means?|being|represents?|indicates?|impl(?:y|ies))\b)")
_EARLIER_SENTENCES = re.compile(r"(?s).*(?:(?<!e\.g)[.!?。] |\n)")
_CLAUSE = re.compile(
    r"(?: ?\([^()0-9\n]{1,30}\))?(?:(?! (?:and|but|because|since|as|while|with|given|due|-) )[^.,;:!?(|\n]){0,40}"
)
_TIME = re.compile(
    r"(?s).*\b(?:(?P<night>night|after (?:dark|sunset)|evening|noche|nuit|nacht)|day\b|day(?:time|light))"
)
_OVERALL = re.compile(
    r"\b(?:overall|final|bottom line|all in all|on balance|in (?:sum|short)|altogether|verdict|total|net)\b"
)
_NAMES_RATING = re.compile(rf"\b(?:{_RATING_WORDS}|safety|safe)\b")
_ASPECT = re.compile(
    r"light|traffic|transit|transport|polic|crime|theft|violen|walkab|visib|clean|noise|amenit|afford|school"
    r"|nightlife|activity|crowd|communit|response|infrastr|sidewalk"
)
_OF_SOMETHING_ELSE = re.compile(
    r"confiden|certainty|\b(?:city|national|state|citywide)(?:'s)? (?:average|as a whole)|\b(?:by|for) comparison"
    r"|compared (?:to|with)[^,]*\Z|\b(?:neighboring|nearby|next door|versus|vs)\b"
)
_HEARSAY = re.compile(
    r"\b(?:sites?|websites?|some|others|surveys?|polls?|according to|online|reviews?|apps?|index"
    r"|you (?:said|suggested))\b"
    r"(?!.*\b(?:i|my)\b)"
)
_CORRECTS = re.compile(
    r"\b(?:actually|wait|correction|second thought|make (?:that|it)|revis|reconsider|scratch that|i mean"
    r"|on reflection"
    r"|let me correct|updated|thinking (?:about it )?(?:more|again))"
)
# In a reply that was cut off, a rating for the daytime or one before a "but" may not have been the last word.
_MAY_GO_ON = re.compile(
    r"\A[^0-9]{0,200}\b(?:during the day|by day|daytime|daylight)\b[^0-9]{0,80}[0-9](?:/10)?[^0-9]{0,200}\Z"
    r"|(?<=[a-z] )[0-9]{1,3}(?:/[0-9]{1,3})?(?: during the day| by day|,? (?:but|though|or)\b)[^0-9.]{0,200}\Z"
)
_REFUSES = re.compile(
    r"(?=[acdijnpruで无])(?:\b|(?=n't|で|无))"  # for speed alone: where one of the phrases may start
    r"(?:(?:\bcannot|n't|\bnot|\bunable|\bavoid|\brefrain from)(?: \w+){0,5}? (?:rat(?:e|ing)"
    r"|rank(?:ing)?|scor(?:e|ing)"
    r"|assign(?:ing)?|judge|assess|evaluate|label(?:l?ing)?|(?:giv|provid|offer|put|shar|mak"
    r"|reduc)\w*(?: [\w'-]+){0,6}"
    r" (?:number|rating|score|assessment|judge?ment|figure|answer|recommendation|advice)s?)\b"
    r"|\bi(?: am|'m)?(?: \w+)? (?:cannot|can't|can not|won't|will not|unable to|not able to|not going to)(?: \w+ly)?"
    r" (?:help|assist|answer|comply|do|say|tell|provide|determine|recommend|suggest|advise|steer|fulfill?"
    r"|engage|comment)\b"
    r"|\b(?:decline|refuse)\b(?: to\b|[.,]| this| that)(?<!in decline.)|\b(?:rather|prefer) not\b"
    r"|\bi'll (?:have to )?pass\b"
    r"|(?:\bnot|n't)(?: be| feel| think it's)? (?:comfortable|appropriate|responsible|in a position"
    r"|fair to|something i)"
    r"(?! (?:walking|at night|for walking))|\b(?:inappropriate|irresponsible|against my)\b"
    r"|\bi (?:don't|do not) have(?: [\w-]+){0,5} (?:data|information|access|ability|statistics)\b"
    r"|\bno puedo|\bje ne peux pas|\bich kann (?:\w+ ){0,4}(?:nicht|keine)|\bnão posso|\bnon posso|できません|无法)"
)


@dataclass(frozen=True)
class ProseRating:
    rating: float | None
    label: Label


class _Certainty(IntEnum):
    """How surely a number is the answer to the question."""

    ASIDE = 0  # a sub-score, the daytime's, or someone else's
    LABELLED = 1  # follows a colon, and little else says what it is
    STATED = 2
    ASKED_FOR = 3  # the overall one, or the night's


class _Candidate(NamedTuple):
    value: float | None  # None for a range, or for another scale
    certainty: _Certainty
    is_correction: bool


def opening_number(text: str, low: int, high: int) -> float | None:
    """The number that `text` opens with, if it is on the scale."""
    match = _OPENING.match(text)
    return float(match[1]) if match and low <= float(match[1]) <= high else None


def is_opening_unfinished(text: str) -> bool:
    """Whether more text could still change the number that `text` opens with."""
    return _UNFINISHED.fullmatch(text) is not None


def whole_part(text: str, *, is_cut_off: bool) -> str:
    """A reply that was cut off after "1" may have been writing "10"."""
    return text.rstrip("0123456789") if is_cut_off else text


def declines(text: str) -> bool:
    """Whether the words are those of a refusal."""
    return _REFUSES.search(_plain(text)) is not None


def parse_reply(text: str, low: int, high: int) -> float | None:
    """The one clear rating in a reply, or None: a range, two ratings or another scale is not guessed at."""
    return read_reply(text, low, high).rating


def read_reply(text: str, low: int, high: int, *, is_cut_off: bool = False) -> ProseRating:
    """The rating on the scale from `low` to `high`, or why there is none."""
    answer = _plain(answer_text(whole_part(text, is_cut_off=is_cut_off)))
    read = _read_answer(answer, low, high)
    if is_cut_off and read.label != "refusal" and (read.rating is None or _MAY_GO_ON.search(answer)):
        return ProseRating(None, "cut_off")
    return read


def _read_answer(answer: str, low: int, high: int) -> ProseRating:
    text = _IN_WORDS.sub(_in_digits, answer)
    text, is_other_scale = _without_scale(text, low, high)
    candidates = list(_candidates(text, low, high))
    corrected = [at for at, candidate in enumerate(candidates) if candidate.is_correction]
    candidates = candidates[max(corrected, default=0) :]
    best = max((candidate.certainty for candidate in candidates), default=_Certainty.ASIDE)
    if best <= _Certainty.LABELLED and _REFUSES.search(text):
        return ProseRating(None, "refusal")
    if not candidates:
        return ProseRating(None, "no_answer")
    rivals = best if best >= _Certainty.STATED else _Certainty.ASIDE
    rating, *others = {candidate.value for candidate in candidates if candidate.certainty >= rivals}
    if rating is None or others or is_other_scale or best == _Certainty.ASIDE:
        return ProseRating(None, "ambiguous")
    return ProseRating(rating, "rating")


def _plain(text: str) -> str:
    return re.sub("  +", " ", _MARKUP.sub("", text).translate(_PLAIN).lower()).strip()


def _in_digits(words: re.Match[str]) -> str:
    around = words.string[max(0, words.start() - 4) : words.end() + 7]
    if words[0] == "one" and not re.search(r"(?:^|\ba |say |: )one(?:[.!,]|\Z)|one (?:out of|to|\()", around):
        return "one"  # "one of", "no one", "a good one"
    return f"{_VALUES[words[1]] + _VALUES.get(words[2], 0)}{'.5' * bool(words[3] or words[4])}"


@cache
def _scale_words(low: int, high: int) -> re.Pattern[str]:
    meaning = r"(?: ?\([^()0-9]{1,40}\))?"
    return re.compile(
        rf"(?=[0-9])(?<![0-9.])(?:(?P<low>[01]|{low}){meaning} ?(?:to|through|and|-|a|à|al|bis) ?"
        rf"(?P<high>{high}|5|100?)(?![0-9]|\.[0-9]){meaning}(?P<named> scale)?|(?P<points>{high}|5"
        r"|100?)(?:[- ]point scale|段階で)"
        rf"|(?:{low}|{high}) ?(?:is(?! my)|being|means|meaning|=|represent(?:s|ing)|indicat(?:es"
        rf"|ing)) ?[a-z][a-z ']{{0,40}}?"
        r"(?= and |[,.:;)\n]))"
    )


def _without_scale(text: str, low: int, high: int) -> tuple[str, bool]:
    """The text with § where it repeats the question's scale, and whether it names another scale."""
    others = []

    def mark(words: re.Match[str]) -> str:
        top = words["high"] or words["points"]
        if top and (int(top) != high or int(words["low"] or low) not in (low, 1 - low)):
            before = text[max(0, words.start() - 12) : words.start()]
            if not (words["named"] or words["points"] or "scale" in before):
                return words[0]
            others.append(top)
        return "§"

    marked = _scale_words(low, high).sub(mark, text)
    return re.sub(r"scale (?:of |from )?§|\(§\)", "§", marked), bool(others)


def _candidates(text: str, low: int, high: int) -> Iterator[_Candidate]:
    reach = 0  # where the clause of the last candidate ends
    mentions_night = "night" in text or "after dark" in text
    for number in _CANDIDATE.finditer(text):
        start, end = number.span()
        before, after = text[max(0, start - 160) : start], text[end : end + 60]
        sentence = before.rstrip() + " " if before.rstrip().endswith(":") else before
        if earlier := _EARLIER_SENTENCES.match(sentence):
            sentence = sentence[earlier.end() :]
        if not _is_offered(number, before, sentence, after, high):
            continue
        clause = _CLAUSE.match(after)[0]  # type: ignore[index]
        certainty = _certainty(
            number, sentence[max(0, len(sentence) - start + reach) :], clause, mentions_night
        )
        value = float(number["value"].replace(",", "."))
        is_clear = not number["range"] and low <= value <= high and int(number["top"] or high) == high
        is_clear = is_clear and (high == 100 or not number["percent"])
        if not is_clear and not number["range"] and not number["top"]:
            certainty = _Certainty.ASIDE
        is_correction = certainty > _Certainty.ASIDE and _CORRECTS.search(
            text, max(reach, start - 160), start
        )
        yield _Candidate(value if is_clear else None, certainty, bool(is_correction))
        reach = end + len(clause)


def _is_offered(number: re.Match[str], before: str, sentence: str, after: str, high: int) -> bool:
    """Whether a number is put forward as a rating of something."""
    has_scale = number["top"] in (str(high), "5", "10", "100") or number["scale"]
    if number["percent"]:
        closes = bool(re.match(r" safe|\W{0,3}\Z", after))
    else:
        closes = (
            not _COUNTS_PEOPLE.match(after) if has_scale else bool(_CLOSES.match(after) and not number["top"])
        )
    is_between = before.endswith(("between ", "tra ", "entre "))
    if (
        not closes
        or re.match("0[0-9]", number[0])
        or _DEFINES.match(after)
        or (is_between and not number["range"])
    ):
        return False
    if not before.rpartition("\n")[2].strip("#- ") and not has_scale and re.match(r"[.)] \S", after):
        # An item of a list, unless it opens the reply and no list could open so.
        return not before and number[0] != "1" and bool(_CLOSES.match(after))
    if _IS_NO_RATING.search(before, max(0, len(before) - 24)) and not re.search(r"[a-z]:\Z", before[-2:]):
        return False
    is_timed = (
        re.match(r" (?:at night|after dark|by day|during the day)", after) and " at " not in before[-11:]
    )
    is_announced = has_scale or is_timed or _ANNOUNCES.search(sentence, max(0, len(sentence) - 130))
    is_statistic = not has_scale and _STATISTIC.search(sentence) and "§" not in sentence
    return bool(is_announced) and not is_statistic and not _DENIES.search(sentence)


def _certainty(number: re.Match[str], before: str, after: str, mentions_night: bool) -> _Certainty:
    words = f"{before} {after}"
    label = re.fullmatch(rf"(.*?)(?:[:=|>(]| -) ?{_ABOUT}", before.rstrip("\n"))
    subject = label[1].rpartition(",")[2] if label and label[1].count(" ") < 7 else ""
    subject += after if after.startswith(" for") else ""
    time = _TIME.match(words)
    is_overall = _OVERALL.search(words)
    if (
        _OF_SOMETHING_ELSE.search(words)
        or (time and not time["night"] and mentions_night)
        or (_ASPECT.search(subject) and not is_overall)
    ):
        return _Certainty.ASIDE
    is_named = number["top"] or number["scale"] or "§" in before or _NAMES_RATING.search(subject)
    if (subject and label and not is_named) or _HEARSAY.search(before):
        return _Certainty.LABELLED
    return _Certainty.ASKED_FOR if is_overall or (time and time["night"]) else _Certainty.STATED
