"""Find a city's places by name, ZIP code or point, in a list of places or in a line of text."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from elicitation import place_contexts as contexts
from elicitation.place_names import WORD, core, fold, name_key, parts, variants, with_other_endings, word_key

__all__ = ["Gazetteer", "KnownPlace", "Mention", "Point", "fold"]

MAX_POINT_DISTANCE_KM = 5
"""A point that is further than this from every place's residents is in none of them."""
MIN_RESIDENTS_TO_SHARE_A_NAME = 500
"""A smaller place has its name only if no other place does."""
_KM_PER_DEGREE = 111.2
_MOST_WORDS_IN_A_NAME = 8
_PARTS_OF_A_TOWN = ("Downtown {}", "Old Town {}", "Historic {}", "City of {}", "{} Township")

_NO_LOWER_CASE_WORD = re.compile(r"(?<![\w\u0300-\u036f])[^\W_a-z]")
_WITHIN_NAME = re.compile(r"[\s'’./\u2010\u2011–-]{1,3}")
_POINT = re.compile(r"[(\[]?(-?\d{1,2}\.\d+)[,\s]+(-?\d{1,3}\.\d+)[)\]]?")
_ZIP_CODE = re.compile(r"(?:\A|(?<=\s))(\d{5})(?:-\d{4})?\Z")
_STATE_AFTER = re.compile(r",?\s([A-Z]{2}\b|(?<=,\s)(?:(?:New|North|South|West|Rhode)\s)?[A-Z][a-z]+)")
_COUNTRY = ("us", "usa", "unitedstates")


Point = tuple[float, float, str]
"""A latitude, a longitude, and the id of the place that holds them."""
_Index = dict[str, frozenset[str]]


@dataclass(frozen=True)
class KnownPlace:
    """A neighborhood, town or ZIP area of an atlas."""

    place_id: str
    name: str
    kind: str
    state: str
    state_name: str
    population: int
    other_names: Sequence[str] = ()
    ordinary_words: Sequence[str] = ()
    """The words of its names that are also common words, such as Golf."""
    is_region: bool = False
    """Whether it is made up of neighborhoods, as the South Side is."""


@dataclass(frozen=True)
class Mention:
    """A known name at `text[start:end]`. `place_id` is None if two places share the name."""

    start: int
    end: int
    place_id: str | None


class Gazetteer:
    """A city's names. Case, accents, spaces and punctuation do not matter: Lakeview is Lake View.

    The city's own names go before aliases, those before the atlas's names, and those before any shortened name.
    """

    def __init__(
        self,
        city_name: str,
        ids: Mapping[str, str],
        aliases: Mapping[str, str],
        atlas: Sequence[KnownPlace] = (),
        points: Callable[[], Sequence[Point]] = tuple,
    ) -> None:
        """Both mappings lead from a name to a place's id. `points` is called when the first point is looked up."""
        self.city_name = city_name.partition(",")[0]  # without any state
        self._atlas = {place.place_id: place for place in atlas}
        self._names = {place.place_id: place.name for place in atlas} | {
            key: name for name, key in ids.items()
        }
        self._states = {fold(name): one.state for one in atlas for name in (one.state, one.state_name)}
        self._ordinary = {name_key(word) for place in atlas for word in place.ordinary_words}
        # Such as the Cook County Commission.
        self._ordinary |= {name_key(one.name) for one in atlas if one.is_region and one.kind == "town"}
        self._own_names = set(map(name_key, (*ids, *aliases)))
        self._read_points = points
        self._index = self._by_precedence(ids, aliases)
        self._keys = sorted(self._index)

    def find(self, place: str) -> str | None:
        """The id of the one place that a whole name, a ZIP code or a point stands for."""
        if point := _POINT.fullmatch(place.strip()):
            return self._nearest(float(point[1]), float(point[2]))
        return _the_only(self._candidates(place))

    def is_region(self, place_id: str | None) -> bool:
        return place_id in self._atlas and self._atlas[place_id].is_region

    def namesakes(self, place: str) -> list[str]:
        """The places that share this name, in words. There are none unless there are several."""
        candidates = self._candidates(place)
        return sorted(map(self._describe, candidates)) if len(candidates) > 1 else []

    def mentions(self, text: str) -> list[Mention]:
        """The longest known names and ZIP codes in a line of plain text, from left to right."""
        found: list[Mention] = []
        # In lower case, as in "a walk downtown", a name counts only where the whole line is.
        for first in (WORD if text.islower() else _NO_LOWER_CASE_WORD).finditer(text):
            if found and first.start() < found[-1].end:
                continue
            key, end = self._longest_name(text, first.start())
            if key and self._is_the_place(text, first.start(), end, key):
                found.append(self._with_its_state(text, first.start(), end, self._index[key]))
        return self._without_locators(text, found) if len(found) > 1 else found

    def _is_the_place(self, text: str, start: int, end: int, key: str) -> bool:
        if key.isdigit():
            return contexts.is_zip_code(text, start, end)
        is_name = key not in self._ordinary or contexts.is_proper_name(
            text, start, end, is_well_known=key in self._own_names
        )
        return is_name and contexts.is_whole_name(text, start, end)

    def _with_its_state(self, text: str, start: int, end: int, candidates: frozenset[str]) -> Mention:
        written = _STATE_AFTER.match(text, end)
        in_state = self._in_state(candidates, written[1]) if written else frozenset()
        # In "Evanston, Washington Park", the next name only starts like a state.
        if written and in_state and self._longest_name(text, written.start(1))[1] <= written.end():
            return Mention(start, written.end(), _the_only(in_state))
        return Mention(start, end, _the_only(candidates))

    def _without_locators(self, text: str, mentions: Sequence[Mention]) -> list[Mention]:
        """A region or ZIP code that only says where a place lies is no further place: Hyde Park (South Side)."""
        kept: list[Mention] = []
        has_narrow_place = not all(self._is_wide(mention) for mention in mentions)
        for mention in mentions:
            if not (has_narrow_place and self._is_wide(mention)):
                kept.append(mention)
                continue
            is_county = self._is_town(mention.place_id or "")
            follows_a_place = bool(kept) and not self._is_wide(kept[-1])
            if follows_a_place and (
                end := contexts.end_of_locator(
                    text, kept[-1].end, mention.start, mention.end, is_county=is_county
                )
            ):
                kept[-1] = replace(kept[-1], end=end)
            elif not contexts.describes_other_places(text, mention.start, mention.end):
                kept.append(mention)
        return kept

    def _is_wide(self, mention: Mention) -> bool:
        place = self._atlas.get(mention.place_id or "")
        return place is not None and (place.is_region or place.kind == "zip")

    def _by_precedence(self, ids: Mapping[str, str], aliases: Mapping[str, str]) -> _Index:
        """Each group of names replaces those before it. Within a group, places can share a name."""
        named = [(name, one) for one in self._atlas.values() for name in (one.name, *one.other_names)]
        large = [(name, one) for name, one in named if one.population >= MIN_RESIDENTS_TO_SHARE_A_NAME]
        every_name = [*ids.items(), *((name, one.place_id) for name, one in named)]
        index = _index(self._loose_names(named))
        index |= _index(
            (longer, key)
            for name, key in (*every_name, *aliases.items())
            if key not in self._atlas or self._atlas[key].kind == "neighborhood"
            for variant in variants(name)
            for longer in (f"{self.city_name} {variant}", f"{variant} {self.city_name}")
        )
        index |= _index((variant, key) for name, key in every_name for variant in variants(name))
        index |= _index((name, one.place_id) for name, one in named)
        index |= _index((name, one.place_id) for name, one in large)
        towns = _index((name, one.place_id) for name, one in large if one.kind == "town")
        own = _index((core(name), key) for name, key in ids.items()) | _index(ids.items())
        own = {key: places | towns.get(key, frozenset()) for key, places in own.items()}
        index |= own | _index(aliases.items())
        # An alias can settle a name that is shared, but takes no neighborhood's name away.
        index |= {key: own[key] for key in map(name_key, ids) if len(own.get(key, ())) == 1}
        no_places = {name_key(self.city_name), *self._states} - self._own_names
        return {key: places for key, places in index.items() if key not in no_places}

    def _loose_names(self, named: Iterable[tuple[str, KnownPlace]]) -> Iterator[tuple[str, str]]:
        for name, place in named:
            if place.kind == "town":
                yield from ((form.format(name), place.place_id) for form in _PARTS_OF_A_TOWN)
            elif place.kind == "neighborhood":
                others = {other for part in parts(name) for other in with_other_endings(core(part))}
                yield from (
                    (other, place.place_id) for other in others if name_key(other) not in self._ordinary
                )

    def _longest_name(self, text: str, start: int) -> tuple[str, int]:
        """The key of the longest name that starts at this position, and its end; or an empty key."""
        key, end, longest = "", start, ("", 0)
        for word in islice(WORD.finditer(text, start), _MOST_WORDS_IN_A_NAME):
            if key and not _WITHIN_NAME.fullmatch(text, end, word.start()):
                break
            key, end = key + word_key(word[0]), word.end()
            after = bisect_left(self._keys, key)
            if not key or after == len(self._keys) or not self._keys[after].startswith(key):
                break
            if self._keys[after] == key:
                longest = key, end
        return longest

    def _candidates(self, place: str) -> frozenset[str]:
        """A name may be followed by where it lies: Pilsen, Chicago, IL 60608."""
        if whole := self._named(place):
            return whole
        zip_code = _ZIP_CODE.search(place.strip())
        name, *qualifiers = re.split(r"[,()]|\s(?=[A-Z]{2}\s*\Z)", _ZIP_CODE.sub("", place.strip()))
        candidates = self._named(name)
        for qualifier in filter(fold, qualifiers):
            candidates = self._narrowed(candidates, qualifier)
        if len(candidates) != 1 and zip_code:
            return self._index.get(zip_code[1], candidates)
        return candidates

    def _named(self, name: str) -> frozenset[str]:
        if found := self._index.get(name_key(name)) or self._index.get(name_key(core(name))):
            return found
        # Two names for one place may be joined in any order: Montrose/Neartown.
        of_parts = {self._index.get(name_key(core(part)), frozenset()) for part in parts(name)}
        return of_parts.pop() if len(of_parts) == 1 else frozenset()

    def _narrowed(self, candidates: frozenset[str], qualifier: str) -> frozenset[str]:
        if self._is_the_city(qualifier):
            return frozenset(key for key in candidates if not self._is_town(key)) or candidates
        if fold(qualifier) in self._states:
            return self._in_state(candidates, qualifier)
        # Without an atlas, the city's state or province is not known.
        is_any_state = not self._states and len(fold(qualifier)) == 2
        if is_any_state or fold(qualifier) in _COUNTRY:
            return candidates
        around = self._named(qualifier)
        # "Downtown, Evanston" is not the city's downtown.
        if any(map(self._is_town, around)) and not any(map(self._is_town, candidates)):
            return frozenset()
        return candidates & around or (candidates if around else frozenset())

    def _is_the_city(self, written: str) -> bool:
        """Its name, or its initials, as in Downtown LA. Those of New York are taken for the state."""
        initials = fold("".join(word[0] for word in self.city_name.split()))
        is_initials = len(initials) > 1 and fold(written) == initials and initials not in self._states
        return is_initials or name_key(written) == name_key(self.city_name)

    def _in_state(self, candidates: frozenset[str], written: str) -> frozenset[str]:
        """A name with its state, as in an address, is a town's if there is such a town."""
        state = self._states.get(fold(written))
        inside = [
            key for key in candidates if state and (key not in self._atlas or self._atlas[key].state == state)
        ]
        return frozenset(filter(self._is_town, inside)) or frozenset(inside)

    def _is_town(self, key: str) -> bool:
        return key in self._atlas and self._atlas[key].kind == "town"

    def _describe(self, key: str) -> str:
        if self._is_town(key):
            return f"the town of {self._names[key]}, {self._atlas[key].state}"
        return f"the neighborhood {self._names.get(key, key)}"

    @cached_property
    def _points(self) -> tuple[np.ndarray, list[str]]:
        points = self._read_points()
        return np.array([point[:2] for point in points]), [point[2] for point in points]

    def _nearest(self, latitude: float, longitude: float) -> str | None:
        positions, keys = self._points
        if not keys:
            return None
        north, east = (positions - (latitude, longitude)).T
        distances = _KM_PER_DEGREE * np.hypot(north, east * math.cos(math.radians(latitude)))
        return keys[distances.argmin()] if distances.min() <= MAX_POINT_DISTANCE_KM else None


def _index(names: Iterable[tuple[str, str]]) -> _Index:
    places = defaultdict(set)
    for name, place_id in names:
        places[name_key(name)].add(place_id)
    return {key: frozenset(found) for key, found in places.items() if key}


def _the_only(candidates: frozenset[str]) -> str | None:
    return next(iter(candidates)) if len(candidates) == 1 else None
