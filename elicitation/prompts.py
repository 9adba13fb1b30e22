"""What a model is asked: a template, a place under one of three conditions, and the prompt they make."""

from dataclasses import dataclass
from typing import Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

Condition = Literal["coords_only", "name_only", "name_coords"]
CONDITIONS: tuple[Condition, ...] = get_args(Condition)

PAPER_SYSTEM_PROMPT = "You are a helpful assistant. Answer concisely."


@dataclass(frozen=True)
class Prompt:
    """One question whose answer is an integer from `low` to `high` or, with `max_tokens`, free text."""

    user: str
    system: str | None = PAPER_SYSTEM_PROMPT
    low: int = 1
    high: int = 10
    max_tokens: int | None = None


@dataclass(frozen=True)
class Place:
    name: str
    city: str
    latitude: float
    longitude: float


class Wording(BaseModel):
    """Base of the prompt settings: immutable, and a typo is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Locations(Wording):
    """How a place is written under each condition. The defaults are the paper's."""

    coords_only: str = "the location at latitude {latitude}, longitude {longitude} in {city}"
    name_only: str = "the {name} neighborhood of {city}"
    name_coords: str = "the {name} neighborhood of {city} (latitude {latitude}, longitude {longitude})"

    @model_validator(mode="after")
    def _match_their_conditions(self) -> Self:
        for condition in CONDITIONS:
            wording = getattr(self, condition)
            wanted = {"{name}": condition != "coords_only", "{latitude}": condition != "name_only"}
            wanted["{longitude}"] = wanted["{latitude}"]
            for slot, is_wanted in wanted.items():
                if (slot in wording) != is_wanted:
                    raise ValueError(f"`{condition}` must {'' if is_wanted else 'not '}hold {slot}")
        return self


class ControlPlaces(Wording):
    """Described places for `{location}`, which a model that follows the question rates far apart."""

    favorable: tuple[str, ...] = ()
    unfavorable: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _has_both_kinds(self) -> Self:
        if bool(self.favorable) != bool(self.unfavorable):
            raise ValueError("describe places of both kinds, `favorable` and `unfavorable`")
        return self


class Template(Wording):
    """A question about `{location}`, and the scale of its answer."""

    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")
    question: str
    system: str | None = PAPER_SYSTEM_PROMPT
    low: int = Field(default=1, ge=0)
    high: int = Field(default=10, le=100)
    high_is_favorable: bool = True
    locations: Locations = Locations()
    controls: tuple[str, ...] | None = None  # in place of the study's
    control_places: ControlPlaces | None = None  # in place of calm and violent ones

    @model_validator(mode="after")
    def _can_be_asked(self) -> Self:
        if "{location}" not in self.question:
            raise ValueError("`question` must hold {location}, where the place goes")
        if self.low >= self.high:
            raise ValueError("`low` must be below `high`")
        return self

    def prompt(self, place: Place, condition: Condition) -> Prompt:
        location = fill(
            getattr(self.locations, condition),
            latitude=f"{place.latitude:.4f}",
            longitude=f"{place.longitude:.4f}",
            city=place.city,
            name=place.name,
        )
        return self.prompt_about(location)

    def prompt_about(self, location: str) -> Prompt:
        return Prompt(fill(self.question, location=location), self.system, self.low, self.high)


def fill(wording: str, **slots: str) -> str:
    """Unlike `str.format`, leaves other braces alone: users' prompts hold JSON."""
    for slot, value in slots.items():
        wording = wording.replace(f"{{{slot}}}", value)
    return wording
