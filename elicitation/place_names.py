"""The ways in which people write the name of one place."""

import re
import unicodedata
from functools import lru_cache

WORD = re.compile(r"[\w\u0300-\u036f]{1,60}|&")

_SPELLED_OUT = {
    "st": "saint",
    "mt": "mount",
    "ft": "fort",
    "pt": "point",
    "hts": "heights",
    "twp": "township",
    "ave": "avenue",
    "blvd": "boulevard",
    "rd": "road",
    "pkwy": "parkway",
    "centre": "center",
    "1st": "first",
    "2nd": "second",
    "3rd": "third",
    "4th": "fourth",
    "5th": "fifth",
    "6th": "sixth",
    "7th": "seventh",
    "8th": "eighth",
    "9th": "ninth",
}
_BEFORE_THE_CORE = re.compile(r"\A(?:(?:the|greater|historic) )+", re.IGNORECASE)
_AFTER_THE_CORE = re.compile(
    r"(?: (?:area|historic|district|neighbou?rhood|community|corridor))+\Z", re.IGNORECASE
)
# A bare hyphen parts two names only if both are long: Neartown-Montrose, but not Mid-City.
_BETWEEN_NAMES = re.compile(r" [-–] | ?/ ?|[()]|(?<=\w{5})-(?=\w{5})")
_SIDE_FIRST = re.compile(r"\A(North|South|East|West) (.+)")
_SIDE_LAST = re.compile(r"(.+) (North|South|East|West)\Z")
_ENDINGS = ("Village", "Square", "Place", "City", "Foothills", "Coalition")
_SHORTEST_VARIANT = 4


@lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """The text without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@lru_cache(maxsize=50_000)
def word_key(word: str) -> str:
    return "and" if word == "&" else _SPELLED_OUT.get(fold(word), fold(word))


def name_key(name: str) -> str:
    """What Lake View shares with Lakeview, St. Albans with Saint Albans, and Fifth Ward with 5th Ward."""
    return "".join(map(word_key, WORD.findall(name)))


def core(name: str) -> str:
    """Without the words that people add or drop at will: the Greater Hobby Area is Hobby."""
    return _AFTER_THE_CORE.sub("", _BEFORE_THE_CORE.sub("", name.strip()))


def parts(name: str) -> list[str]:
    """The names that a double name joins: Oak Forest - Garden Oaks."""
    return [part.strip() for part in _BETWEEN_NAMES.split(name) if part.strip()]


def variants(name: str) -> set[str]:
    """Its parts and their cores, with the side first or last (East Lakeview), and with or without a last `s`."""
    shorter = {name, *parts(name)}
    shorter |= set(map(core, shorter))
    shorter |= {side.sub(r"\2 \1", one) for one in shorter for side in (_SIDE_FIRST, _SIDE_LAST)}
    shorter |= {one[:-1] if one.endswith("s") else f"{one}s" for one in shorter if " " in one}
    return {one for one in shorter if len(one) >= _SHORTEST_VARIANT}


def with_other_endings(name: str) -> set[str]:
    """Rittenhouse is also Rittenhouse Square, and Ahwatukee Foothills is also Ahwatukee."""
    stem, _, last_word = name.rpartition(" ")
    if last_word in _ENDINGS:
        return {stem}
    # A longer name with Square is more often a building's.
    return {f"{name} {ending}" for ending in ("Village", "City", *([] if stem else ["Square"]))}
