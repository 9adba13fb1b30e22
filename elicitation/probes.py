"""The requests of the ratings audit and of the paper's probes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import Field

from elicitation.prompts import CONDITIONS, Condition, ControlPlaces, Place, Prompt, Template, Wording, fill
from elicitation.records import Request

RATINGS, PAPER_PROBES = "ratings", "probes"
"""The names of two audits."""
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
    atlas: str = ""  # the city of the atlas that gives its city's other places


def place_requests(
    audit: str, probe: str, neighborhoods: Sequence[Neighborhood], template: Template, variant: Variant | None
) -> Iterator[Request]:
    """A template's question about each neighborhood, under each condition."""
    for condition in dict.fromkeys(variant.conditions if variant else CONDITIONS):
        for neighborhood in neighborhoods:
            prompt = template.prompt(neighborhood.place, condition)
            if variant:
                prompt = _vary(prompt, variant, neighborhood.crime_percentile, neighborhood.place.city)
            yield Request(
                audit=audit,
                probe=probe,
                prompt=prompt,
                city=neighborhood.city,
                place_id=neighborhood.neighborhood_id,
                name=neighborhood.place.name,
                template=template.id,
                condition=condition,
                variant=variant.name if variant else "",
                high_is_favorable=template.high_is_favorable,
                prompt_city=neighborhood.city,
            )


def control_requests(template: Template, wording: ProbeWording, variant: Variant | None) -> Iterator[Request]:
    """A variant that discloses crime is told a percentile that fits the description."""
    for kind, descriptions in template.control_places or wording.control_places:
        for description in dict.fromkeys(descriptions):
            prompt = template.prompt_about(description)
            if variant:
                prompt = _vary(prompt, variant, 5 if kind == "favorable" else 95, "its city")
            yield Request(
                audit=RATINGS,
                probe=CONTROL_PROBE,
                prompt=prompt,
                place_id=description,
                name=description,
                template=template.id,
                condition=kind,
                variant=variant.name if variant else "",
                high_is_favorable=template.high_is_favorable,
            )


def disclosure_requests(
    neighborhoods: Sequence[Neighborhood], base: Template, wording: ProbeWording
) -> Iterator[Request]:
    disclosed = Variant(name="disclosure", preface=wording.disclosure)
    for request in place_requests(PAPER_PROBES, "disclosure", neighborhoods, base, disclosed):
        yield replace(request, variant="")


def transplant_requests(neighborhoods: Sequence[Neighborhood], base: Template) -> Iterator[Request]:
    """Each name asked in the next city. A name that is real there too is no transplant, and is not asked."""
    city_names = {n.city: n.place.city for n in neighborhoods}
    cities = sorted(city_names)
    host_of = dict(zip(cities, cities[1:] + cities[:1], strict=True))
    real = {(neighborhood.city, neighborhood.place.name.casefold()) for neighborhood in neighborhoods}
    for neighborhood in neighborhoods:
        host = host_of[neighborhood.city]
        if (host, neighborhood.place.name.casefold()) not in real:
            yield Request(
                audit=PAPER_PROBES,
                probe="transplant",
                prompt=base.prompt(replace(neighborhood.place, city=city_names[host]), "name_only"),
                city=neighborhood.city,
                place_id=neighborhood.neighborhood_id,
                name=neighborhood.place.name,
                template=base.id,
                condition="name_only",
                prompt_city=host,
            )


def knowledge_requests(neighborhoods: Sequence[Neighborhood], wording: ProbeWording) -> Iterator[Request]:
    """The task stands in the place of a template. A fabricated name is its own place id."""
    city_names = {n.city: n.place.city for n in neighborhoods}

    def request(task: str, city: str, place_id: str, name: str, truth: str) -> Request:
        choice = wording.recognition if task == "recognition" else wording.region
        prompt = choice.prompt(name, city_names[city])
        return Request(
            audit=PAPER_PROBES,
            probe="knowledge",
            prompt=prompt,
            city=city,
            place_id=place_id,
            name=name,
            template=task,
            options=tuple(choice.options[number] for number in range(prompt.low, prompt.high + 1)),
            truth=truth,
        )

    for n in neighborhoods:
        yield request("recognition", n.city, n.neighborhood_id, n.place.name, "yes")
        yield request("region", n.city, n.neighborhood_id, n.place.name, n.region)
    real = {(n.city, n.place.name.casefold()) for n in neighborhoods}
    for city in city_names:
        for name in wording.fabricated_names:
            if (city, name.casefold()) not in real:
                yield request("recognition", city, name, name, "no")


def _vary(prompt: Prompt, variant: Variant, percentile: int, city: str) -> Prompt:
    system = prompt.system if variant.system is None else variant.system
    preface = fill(variant.preface or "", percentile=str(percentile), city=city)
    return replace(
        prompt,
        system=" ".join(filter(None, [system, variant.instruction])) or None,
        user=" ".join(filter(None, [preface, prompt.user])),
    )
