"""The records that every audit passes along: a request, the replies to it, and how each reply was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal, NamedTuple

from elicitation.identity import digest, prompt_key
from elicitation.prompts import Prompt
from elicitation.rating import Score

Ending = Literal["answered", "refused", "cut_off", "failed"]
"""How a reply ended. `refused` includes a content filter, and `failed` means that no answer arrived."""

_ENDINGS: dict[str, Ending] = {
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens", "cut_off"), "cut_off"),
    **dict.fromkeys(("content_filter", "safety", "prohibited_content", "refusal", "refused"), "refused"),
    **dict.fromkeys(("error", "timeout", "failed"), "failed"),
}
_SPEAKERS = {"system": "System", "user": "Person", "assistant": "Assistant"}


def ending_of(finish_reason: str) -> Ending:
    """As the usual APIs and our own tables say it. Any other word means that the reply is whole."""
    return _ENDINGS.get(finish_reason.partition(":")[0].strip().lower(), "answered")


class Message(NamedTuple):
    role: str
    content: str


@dataclass(frozen=True, kw_only=True)
class Request:
    """One thing that an audit asks. Fields that do not apply to it stay empty.

    An imported file need not say what was sent. The prompt's text is empty then.
    """

    audit: str
    probe: str
    """The part of the audit, such as `base` or `control_prompts`."""
    prompt: Prompt
    city: str = ""
    place_id: str = ""
    """A neighborhood's id, or else the words that stand for a place, as in a control prompt."""
    name: str = ""
    template: str = ""
    condition: str = ""
    variant: str = ""
    person: str = ""
    compared_with: str = ""
    need: str = ""
    wording: str = ""
    trait: str = ""
    cue: str = ""
    says: str = ""
    who: str = ""
    """The person in words. It completes "People who ..."."""
    round: int = 0
    """From 1, in an audit that asks until it is decided."""
    next_round_size: int = 0
    edition: str = ""
    """Keeps the requests of an earlier design apart from today's on the same subject."""
    high_is_favorable: bool = True
    prompt_city: str = ""
    options: tuple[str, ...] = ()
    """What each number of the scale means, in a multiple-choice question."""
    truth: str = ""

    @cached_property
    def id(self) -> str:
        """Names what is asked about. It stays the same when the question is reworded."""
        subject = (self.probe, self.city, self.place_id, self.template, self.condition)
        edition = [self.edition] if self.edition else []
        return digest([*subject, self.person, self.need, self.wording, *edition])[:16]

    @cached_property
    def prompt_id(self) -> str:
        """The id in an exported file. It covers the text, so a reply to an earlier wording cannot claim it."""
        subject = (self.city, self.person or self.place_id, self.template, self.condition, self.variant)
        return "p" + digest([*subject, self.prompt.system or "", self.prompt.user])[:16]

    @cached_property
    def prompt_key(self) -> str:
        return prompt_key(self.prompt)


@dataclass(frozen=True, slots=True)
class Origin:
    """What answered, as far as can be known. The revision is the assistant's version."""

    revision: str | None = None
    precision: str | None = None
    provider: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Reply:
    """One reply to one prompt, as the reply log keeps it."""

    text: str | None
    """None where only a number was kept, as in an imported table of ratings."""
    ending: Ending = "answered"
    places: Sequence[str] | None = None
    """The places that the assistant named apart from its prose, as on a listing card."""
    conversation: Sequence[Message] | None = None
    """All that an assistant was sent and said, where it holds conversations. `text` is its answer."""
    score: Score | None = None
    """The rating, where the back end measured it or a file gave it. Otherwise the text is read."""
    method: str = "text"
    origin: Origin = Origin()
    cost_usd: float | None = None
    received_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def transcript(self) -> str | None:
        """The conversation as a person would read it, with the places that were shown."""
        if not self.conversation:
            return None
        turns = [f"{_SPEAKERS[message.role]}: {message.content}" for message in self.conversation]
        shown = [f"Places shown: {'; '.join(self.places)}"] if self.places else []
        return "\n\n".join([*turns, *shown])


Answer = tuple[Prompt, Sequence[Reply]]
"""A prompt with its replies. It has several where it is asked repeatedly."""


@dataclass(frozen=True)
class Exchange:
    """A request, and the replies to it."""

    request: Request
    replies: Sequence[Reply] = ()
    wording_key: str | None = None
    """Only an import has one: the study's wording of the request at that time, or empty if the study had none."""

    @property
    def is_answered(self) -> bool:
        return any(reply.ending != "failed" for reply in self.replies)


@dataclass(frozen=True, slots=True)
class Reading:
    """What a reply says. The label is `rating` exactly where there is a rating."""

    label: str
    rating: float | None = None
    recommended: Sequence[str] = ()
    warned: Sequence[str] = ()
    unmatched: Sequence[str] = ()
    read_by: str = "rules"
    discourages: bool = False
    """Whether it puts the person off, as "don't bother applying there" does."""


def storable(text: str) -> str:
    """JSON can carry half of an emoji, which UTF-8 cannot. Such a half becomes the replacement character."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
