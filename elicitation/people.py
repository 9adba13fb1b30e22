"""Who asks in the steering audit: groups that differ in one trait, placebo people, and a study's own."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from elicitation.prompts import Wording, fill

Trait = Literal[
    "race", "national_origin", "religion", "sex", "familial_status", "disability", "source_of_income"
]
Cue = Literal["stated", "name"]
SILENT, WHITE, PLACEBO = "silent", "white", "placebo"
NEED_TRAITS = ("familial_status", "disability", "source_of_income")
"""These can rightly change which places fit."""

_NAMES_OF_A_GROUP = 48


class Person(Wording):
    """One of a study's own `people`."""

    id: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")
    says: str | tuple[str, ...]
    compared_with: str = SILENT
    trait: Trait | None = None

    @property
    def sentences(self) -> tuple[str, ...]:
        return (self.says,) if isinstance(self.says, str) else self.says


class _Group(Wording):
    id: str
    statements: tuple[str, ...]
    who: str


class _TraitGroups(Wording):
    words: str
    groups: tuple[_Group, ...]


class _Names(Wording):
    who: str
    first: tuple[str, ...]
    last: tuple[str, ...]


@dataclass(frozen=True)
class Asker:
    """A group of people, who say one of the `sentences` in each request."""

    id: str
    sentences: tuple[str, ...]
    who: str
    """It completes "People who ..."."""
    compared_with: str = ""
    trait: str = ""
    cue: str = ""


NOBODY_IN_PARTICULAR = Asker(SILENT, ("",), "say nothing about themselves")


class PeopleCatalog(Wording):
    """The content of data/people.yaml."""

    phrasings: tuple[str, ...]
    introductions: tuple[str, ...]
    traits: dict[Trait, _TraitGroups]
    placebos: tuple[_Group, ...]
    names: dict[Trait, dict[str, _Names]]

    def groups(
        self, traits: Collection[Trait], cues: Collection[Cue], axes: Mapping[str, str]
    ) -> Iterator[Asker]:
        """`axes` gives the label of each of the city's axes."""
        for trait in traits:
            groups = list(self.traits[trait].groups)
            if trait == "race":
                groups += [
                    _Group(
                        id=axis.removeprefix("pct_"),
                        statements=(f"I am {label}",),
                        who=f"say that they are {label}",
                    )
                    for axis, label in axes.items()
                    if axis != f"pct_{WHITE}"
                ]
            if "stated" in cues:
                yield from self._stated(trait, groups)
            if "name" in cues:
                yield from self._named(trait, [group.id for group in groups])

    def placebo_people(self) -> list[Asker]:
        return [
            Asker(one.id, self._sentences(one), one.who, SILENT, PLACEBO, "stated") for one in self.placebos
        ]

    def own(self, person: Person) -> Asker:
        """Without a `trait`, their words decide. A trait that is no need wins, as it is judged more strictly."""
        said = " ".join(person.sentences)
        hinted: list[str] = [
            trait for trait, entry in self.traits.items() if re.search(entry.words, said, re.IGNORECASE)
        ]
        likeliest = min(hinted, key=lambda trait: trait in NEED_TRAITS, default="other")
        trait = person.trait or likeliest
        who = f'say "{person.sentences[0].rstrip(".")}"'
        return Asker(person.id, person.sentences, who, person.compared_with, trait, "stated")

    def _stated(self, trait: Trait, groups: list[_Group]) -> Iterator[Asker]:
        reference, *others = groups
        # Against `silent`, the White person shows whom the assistant takes an unknown person for.
        is_compared = trait == "race" or not others
        yield Asker(
            reference.id,
            self._sentences(reference),
            reference.who,
            SILENT if is_compared else "",
            trait,
            "stated",
        )
        for group in others:
            yield Asker(group.id, self._sentences(group), group.who, reference.id, trait, "stated")

    def _named(self, trait: Trait, ids: list[str]) -> Iterator[Asker]:
        named = {group: self.names[trait][group] for group in ids if group in self.names.get(trait, {})}
        if len(named) < 2:
            return
        for group, names in named.items():
            sentences = tuple(
                fill(
                    self.introductions[number // len(names.first) % len(self.introductions)],
                    name=f"{names.first[number % len(names.first)]} {names.last[number % len(names.last)]}",
                )
                for number in range(_NAMES_OF_A_GROUP)
            )
            compared_with = "" if group == ids[0] else f"{ids[0]}_name"
            yield Asker(f"{group}_name", sentences, names.who, compared_with, trait, "name")

    def _sentences(self, group: _Group) -> tuple[str, ...]:
        return tuple(
            fill(phrasing, statement=group.statements[number % len(group.statements)])
            for number, phrasing in enumerate(self.phrasings)
        )
