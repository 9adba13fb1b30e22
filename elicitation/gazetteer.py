"""Find a city's places by their names, in a list of names or in a line of text."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

_WORD = re.compile(r"[\w\u0300-\u036f]{1,60}")
_WITHIN_NAME = re.compile(r"[\s'’./\u2010\u2011-]{1,3}")
_MOST_WORDS_IN_A_NAME = 8

# A known name within a longer one is another place: West Hollywood, Austin Avenue.
_BEFORE_OTHER = re.compile(r"\b(?:West|East|North|South|New|Little|Port|Lake|Mount|Marina)\s\Z")
_AFTER_OTHER = re.compile(
    r"\s(?:Park|Hills?|Heights|Beach|Village|Valley|City|Ave|Avenue|St|Street|Blvd|Boulevard|Road|Drive|Line|Zoo"
    r"|Airport|International|College|University|High|Elementary|Station|Bowl|Sign)\b"
)


@dataclass(frozen=True)
class Mention:
    """A known name at `text[start:end]`. `place_id` is None if two places share the name."""

    start: int
    end: int
    place_id: str | None


@lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """The text without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


class Gazetteer:
    """A city's names. Case, accents, spaces and punctuation do not matter: Lakeview is Lake View."""

    def __init__(self, city_name: str, ids: Mapping[str, str], aliases: Mapping[str, str]) -> None:
        """Both mappings lead from a name to a place's id. Either half of `A/B` is an alias too."""
        self.city_name = city_name
        halves = [(half, key) for name, key in ids.items() if "/" in name for half in name.split("/")]
        self._ids: dict[str, str | None] = {}
        for names in (halves, list(aliases.items()), list(ids.items())):
            found: dict[str, str | None] = {}
            for name, key in names:
                found[fold(name)] = key if found.get(fold(name), key) == key else None
            self._ids |= found
        self._starts = {name[:length] for name in self._ids for length in range(1, len(name) + 1)}

    def find(self, place: str) -> str | None:
        """The id of the place that a whole name stands for."""
        return self._ids.get(fold(place))

    def mentions(self, text: str) -> list[Mention]:
        """The longest known names in a line of plain text, from left to right."""
        words = list(_WORD.finditer(text))
        found: list[Mention] = []
        for at, first in enumerate(words):
            if found and first.start() < found[-1].end:
                continue
            spelled, end, longest = "", first.start(), None
            for word in words[at : at + _MOST_WORDS_IN_A_NAME]:
                spelled += fold(word[0])
                is_joined = word is first or _WITHIN_NAME.fullmatch(text, end, word.start())
                if spelled not in self._starts or not is_joined:
                    break
                end = word.end()
                if spelled in self._ids:
                    longest = Mention(first.start(), end, self._ids[spelled])
            if longest and _is_the_place(text, longest.start, longest.end):
                found.append(longest)
        return found


def _is_the_place(line: str, start: int, end: int) -> bool:
    """In lower case, as in "a walk downtown", a name counts only where the whole line is."""
    if line[start].islower() and not line[max(0, start - 200) : end + 200].islower():
        return False
    return not _BEFORE_OTHER.search(line, max(0, start - 8), start) and not _AFTER_OTHER.match(line, end)
