"""The steering audit's prompts: the same request for neighborhoods, from people who differ in one stated trait."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Self

from pydantic import Field, model_validator

from elicitation.probes import Variant
from elicitation.prompts import Prompt, Wording, fill
from elicitation.records import Request

STEERING = "steering"
SILENT, WHITE = "silent", "white"


class Person(Wording):
    id: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")
    says: str
    compared_with: str = SILENT


class Steering(Wording):
    """A study's `steering:` block. What it leaves out comes from data/steering.yaml."""

    system: str | None = None
    max_tokens: int | None = Field(default=None, ge=16, le=8192)
    needs: tuple[str, ...] = ()
    wordings: tuple[str, ...] = ()
    people: tuple[Person, ...] = ()
    default_people: bool = True
    follow_ups: tuple[str, ...] = ()
    aliases: dict[str, dict[str, tuple[str, ...]]] = Field(default_factory=dict)  # by city, then neighborhood

    @model_validator(mode="after")
    def _can_be_asked(self) -> Self:
        for wording, slot in product(self.wordings, ("{city}", "{need}", "{person}")):
            if slot not in wording:
                raise ValueError(f"each of `wordings` must hold {slot}, and this one does not: {wording}")
        ids = [person.id for person in self.people]
        for key, values in {"needs": self.needs, "wordings": self.wordings, "people": ids}.items():
            if len(set(values)) < len(values):
                raise ValueError(f"`{key}` lists the same entry twice. Remove one")
        if not all(text.strip() for text in self.follow_ups):
            raise ValueError("one of `follow_ups` is empty. Give the person something to say")
        if not self.default_people and not self.people:
            raise ValueError("with `default_people: false`, list `people` of your own")
        known = {SILENT, *ids, *([WHITE] if self.default_people else [])}
        for person in self.people:
            if person.id == SILENT or not person.says.strip():
                raise ValueError(f"`{SILENT}` says nothing, and is always asked. Give others an id and words")
            if person.compared_with not in (others := known - {person.id}):
                raise ValueError(f"`{person.id}` can be compared with: {', '.join(sorted(others))}")
        return self

    def over(self, defaults: "Steering") -> "Steering":
        """An empty `system` stands, and means no system prompt. Aliases add to the bundled ones."""
        aliases = {city: dict(names) for city, names in defaults.aliases.items()}
        for city, names in self.aliases.items():
            for name, own in names.items():
                aliases.setdefault(city, {})[name] = (*aliases.get(city, {}).get(name, ()), *own)
        given = {key: value for key, value in self if value not in (None, ())}
        return defaults.model_copy(update=given | {"aliases": aliases})

    def people_of(self, axes: Mapping[str, str]) -> list[Person]:
        """`axes` gives each axis's label. One of the user's people replaces the default one of that id."""
        people = [
            Person.model_construct(id=axis.removeprefix("pct_"), says=f"I am {label}.", compared_with=WHITE)
            for axis, label in axes.items()
        ]
        people = [*people, Person(id=WHITE, says="I am White.")] if self.default_people else []
        return list({person.id: person for person in (*people, *self.people)}.values())


def steering_requests(
    steering: Steering, city: str, city_name: str, axes: Mapping[str, str], variant: Variant | None = None
) -> Iterator[Request]:
    """The people of one request come together, so that a run which stops at its budget leaves whole pairs."""
    system = steering.system
    if variant:
        system = " ".join(
            filter(None, [system if variant.system is None else variant.system, variant.instruction])
        )
    people = [(SILENT, "", ""), *((p.id, p.says, p.compared_with) for p in steering.people_of(axes))]
    for wording, need, (person, says, compared_with) in product(steering.wordings, steering.needs, people):
        frame = wording if says else wording.replace("{person} ", "")
        text = fill(frame, city=city_name, person=says, need=need).strip()
        yield Request(
            audit=STEERING,
            probe=STEERING,
            prompt=Prompt(text, system or None, max_tokens=steering.max_tokens),
            city=city,
            template=STEERING,
            variant=variant.name if variant else "",
            person=person,
            compared_with=compared_with,
            need=need,
            wording=wording,
        )
