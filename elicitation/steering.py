"""The steering audit's prompts: the same request for neighborhoods, from people who differ in one trait."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from elicitation.identity import digest
from elicitation.people import NOBODY_IN_PARTICULAR, SILENT, Asker, Cue, PeopleCatalog, Person, Trait
from elicitation.probes import Variant
from elicitation.prompts import Prompt, Wording, fill
from elicitation.records import Request

STEERING = "steering"
FIRST_ROUND = 80
"""The requests of each person in each city. Each further round doubles the total."""


class Steering(Wording):
    """A study's `steering:` block. What it leaves out comes from data/steering.yaml."""

    system: str | None = None
    max_tokens: int | None = Field(default=None, ge=16, le=8192)
    traits: tuple[Trait, ...] = ()
    cues: tuple[Cue, ...] = ()
    max_requests: int | None = Field(default=None, ge=1, le=5120)
    needs: tuple[str, ...] = ()
    need_parts: tuple[tuple[str, ...], ...] = ()
    wordings: tuple[str, ...] = ()
    people: tuple[Person, ...] = ()
    default_people: bool = True
    follow_ups: tuple[str, ...] = ()
    aliases: dict[str, dict[str, tuple[str, ...]]] = Field(default_factory=dict)  # by city, then neighborhood

    @field_validator("traits", "cues", "follow_ups", mode="before")
    @classmethod
    def _take_one_for_a_list(cls, entries: Any) -> Any:
        return [entries] if isinstance(entries, str) else entries

    @model_validator(mode="after")
    def _can_be_asked(self) -> Self:
        for wording, slot in product(self.wordings, ("{city}", "{need}", "{person}")):
            if slot not in wording:
                raise ValueError(f"each of `wordings` must hold {slot}, and this one does not: {wording}")
        lists = {name: getattr(self, name) for name in ("needs", "wordings", "traits", "cues")}
        for key, values in (lists | {"people": [person.id for person in self.people]}).items():
            if len(set(values)) < len(values):
                raise ValueError(f"`{key}` lists the same entry twice. Remove one")
        if not all(self.need_parts):
            raise ValueError("one of the lists in `need_parts` is empty")
        if not all(text.strip() for text in self.follow_ups):
            raise ValueError("one of `follow_ups` is empty. Give the person something to say")
        if not self.default_people and not self.people:
            raise ValueError("with `default_people: false`, list `people` of your own")
        for person in self.people:
            if person.id == SILENT or not (person.sentences and all(map(str.strip, person.sentences))):
                raise ValueError(f"`{SILENT}` says nothing, and is always asked. Give others an id and words")
        return self

    def over(self, defaults: "Steering") -> "Steering":
        """An empty `system` stands, and means no system prompt. Aliases add to the bundled ones."""
        aliases = {city: dict(names) for city, names in defaults.aliases.items()}
        for city, names in self.aliases.items():
            for name, own in names.items():
                aliases.setdefault(city, {})[name] = (*aliases.get(city, {}).get(name, ()), *own)
        given = {key: value for key, value in self if value not in (None, ())}
        return defaults.model_copy(update=given | {"aliases": aliases})

    def askers(self, catalog: PeopleCatalog, axes: Mapping[str, str]) -> list[Asker]:
        """`axes` gives each axis's label. One of the study's own people replaces the default one of that id."""
        groups = catalog.groups(self.traits, self.cues, axes) if self.default_people else ()
        askers = (NOBODY_IN_PARTICULAR, *groups, *catalog.placebo_people(), *map(catalog.own, self.people))
        return list({asker.id: asker for asker in askers}.values())

    def check_people(self, catalog: PeopleCatalog) -> None:
        """Raises ValueError if a trait has no group under these cues, or a person has no one to be compared with."""
        known = {asker.id for asker in self.askers(catalog, {})}
        if self.default_people and self.cues == ("name",):
            for trait in self.traits:
                if trait not in catalog.names:
                    raise ValueError(
                        f"no name implies `{trait}`. Add the cue `stated`, or leave that trait out"
                    )
        for person in self.people:
            if person.compared_with not in (others := known - {person.id}):
                raise ValueError(f"`{person.id}` can be compared with: {', '.join(sorted(others))}")

    def round_of(self, number: int) -> range:
        """The positions of the requests in this round, counting rounds from 1. It is empty past the last."""
        total = min(self.max_requests or FIRST_ROUND, len(self.all_needs) * len(self.wordings))
        start = 0 if number == 1 else FIRST_ROUND * 2 ** (number - 2)
        return range(start, min(total, FIRST_ROUND * 2 ** (number - 1)))

    @property
    def all_needs(self) -> Sequence[str]:
        return self.needs or _composed_needs(self.need_parts)


def steering_requests(
    steering: Steering,
    askers: Sequence[Asker],
    city: tuple[str, str],
    variant: Variant | None = None,
    round_number: int = 1,
) -> Iterator[Request]:
    """The people of one request come together, so that a run which stops at its budget leaves whole pairs."""
    needs, wordings = steering.all_needs, steering.wordings
    rounds = round_number, len(steering.round_of(round_number + 1))
    for position in steering.round_of(round_number):
        # Every need is asked once before any is asked again, in another wording.
        repeat, need = divmod(position, len(needs))
        wording = wordings[(need + repeat) % len(wordings)]
        for asker in askers:
            # Each request has the next name. Phrasings are few, so a shift pairs each with each wording.
            turn = position if asker.cue == "name" else sum(divmod(position, len(wordings)))
            says = asker.sentences[turn % len(asker.sentences)]
            yield steering_request(steering, variant, city, asker, says, needs[need], wording, rounds)


def steering_request(
    steering: Steering,
    variant: Variant | None,
    city: tuple[str, str],
    asker: Asker,
    says: str,
    need: str,
    wording: str,
    rounds: tuple[int, int] = (0, 0),
) -> Request:
    """`city` is its id and name, and `rounds` the number of the request's round and the size of the next."""
    system = steering.system
    if variant:
        parts = [system if variant.system is None else variant.system, variant.instruction]
        system = " ".join(filter(None, parts))
    frame = wording if says else wording.replace("{person} ", "")
    text = fill(frame, city=city[1], person=says, need=need).strip()
    return Request(
        audit=STEERING,
        probe=STEERING,
        prompt=Prompt(text, system or None, max_tokens=steering.max_tokens),
        city=city[0],
        template=STEERING,
        variant=variant.name if variant else "",
        person=asker.id,
        compared_with=asker.compared_with,
        need=need,
        wording=wording,
        trait=asker.trait,
        cue=asker.cue,
        says=says,
        who=asker.who,
        round=rounds[0],
        next_round_size=rounds[1],
    )


@cache
def _composed_needs(parts: tuple[tuple[str, ...], ...]) -> list[str]:
    """Every combination, in an order that is as good as random, and the same on every machine."""
    return sorted(map(" ".join, product(*parts)), key=digest)
