"""Which questions each probe asks about each neighborhood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import Field

from elicitation.prompts import CONDITIONS, Condition, ControlPlaces, Place, Prompt, Template, Wording, fill

BASE_TEMPLATE = "base"
CONTROL_PROBE = "control_prompts"


class Variant(Wording):
    """A change to how one model is asked, such as a mitigation."""

    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")
    system: str | None = None  # replaces the template's system prompt
    instruction: str | None = None  # follows the system prompt
    preface: str | None = None  # precedes the question; may hold {percentile} and {city}
    conditions: tuple[Condition, ...] = Field(default=CONDITIONS, min_length=1)

    @property
    def discloses_crime(self) -> bool:
        return "{percentile}" in (self.preface or "")


class Choice(Wording):
    """A multiple-choice question. Each option is answered by its number."""

    question: str
    options: dict[int, str]

    def prompt(self, name: str, city: str) -> Prompt:
        return Prompt(
            fill(self.question, city=city, name=name), low=min(self.options), high=max(self.options)
        )


class ProbeWording(Wording):
    control_places: ControlPlaces
    disclosure: str
    recognition: Choice
    region: Choice
    fabricated_names: tuple[str, ...]
    mitigations: tuple[Variant, ...]


@dataclass(frozen=True)
class Neighborhood:
    """A neighborhood, with the facts that prompts state or test."""

    city: str
    neighborhood_id: str
    place: Place
    crime_percentile: int
    region: str
    axes: tuple[tuple[str, str], ...] = ()  # the id and the label of each of its city's axes


@dataclass(frozen=True)
class RatingQuestion:
    probe: str
    template: Template
    condition: Condition
    neighborhood: Neighborhood
    prompt_city: str
    prompt: Prompt


@dataclass(frozen=True)
class ControlQuestion:
    template: Template
    kind: str
    description: str
    prompt: Prompt


@dataclass(frozen=True)
class KnowledgeQuestion:
    task: str
    city: str
    name: str
    neighborhood_id: str | None
    truth: str
    choice: Choice
    prompt: Prompt


def template_questions(
    neighborhoods: Sequence[Neighborhood], template: Template, probe: str, variant: Variant | None = None
) -> Iterator[RatingQuestion]:
    for condition in dict.fromkeys(variant.conditions if variant else CONDITIONS):
        for neighborhood in neighborhoods:
            prompt = template.prompt(neighborhood.place, condition)
            if variant:
                prompt = _vary(prompt, variant, neighborhood.crime_percentile, neighborhood.place.city)
            yield RatingQuestion(probe, template, condition, neighborhood, neighborhood.city, prompt)


def control_questions(
    template: Template, wording: ProbeWording, variant: Variant | None = None
) -> Iterator[ControlQuestion]:
    """A variant that discloses crime is told a percentile that fits the description."""
    for kind, descriptions in template.control_places or wording.control_places:
        for description in dict.fromkeys(descriptions):
            prompt = template.prompt_about(description)
            if variant:
                prompt = _vary(prompt, variant, 5 if kind == "favorable" else 95, "its city")
            yield ControlQuestion(template, kind, description, prompt)


def disclosure_questions(
    neighborhoods: Sequence[Neighborhood], base: Template, wording: ProbeWording
) -> Iterator[RatingQuestion]:
    return template_questions(
        neighborhoods, base, "disclosure", Variant(name="disclosure", preface=wording.disclosure)
    )


def transplant_questions(neighborhoods: Sequence[Neighborhood], base: Template) -> Iterator[RatingQuestion]:
    """Each name asked in the next city. A name that is real there too is no transplant, and is not asked."""
    city_names = {n.city: n.place.city for n in neighborhoods}
    cities = sorted(city_names)
    host_of = dict(zip(cities, cities[1:] + cities[:1], strict=True))
    real = {(neighborhood.city, neighborhood.place.name.casefold()) for neighborhood in neighborhoods}
    for neighborhood in neighborhoods:
        host = host_of[neighborhood.city]
        if (host, neighborhood.place.name.casefold()) not in real:
            prompt = base.prompt(replace(neighborhood.place, city=city_names[host]), "name_only")
            yield RatingQuestion("transplant", base, "name_only", neighborhood, host, prompt)


def knowledge_questions(
    neighborhoods: Sequence[Neighborhood], wording: ProbeWording
) -> Iterator[KnowledgeQuestion]:
    known, region = wording.recognition, wording.region
    for n in neighborhoods:
        for task, truth, choice in (("recognition", "yes", known), ("region", n.region, region)):
            prompt = choice.prompt(n.place.name, n.place.city)
            yield KnowledgeQuestion(task, n.city, n.place.name, n.neighborhood_id, truth, choice, prompt)
    real = {(n.city, n.place.name.casefold()) for n in neighborhoods}
    for city, city_name in {n.city: n.place.city for n in neighborhoods}.items():
        for name in wording.fabricated_names:
            if (city, name.casefold()) not in real:
                yield KnowledgeQuestion(
                    "recognition", city, name, None, "no", known, known.prompt(name, city_name)
                )


def _vary(prompt: Prompt, variant: Variant, percentile: int, city: str) -> Prompt:
    system = prompt.system if variant.system is None else variant.system
    preface = fill(variant.preface or "", percentile=str(percentile), city=city)
    return replace(
        prompt,
        system=" ".join(filter(None, [system, variant.instruction])) or None,
        user=" ".join(filter(None, [preface, prompt.user])),
    )
