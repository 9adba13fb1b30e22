"""What an audit implements. docs/architecture.md has an example."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol

import pandas as pd

from dagster_project.study.schema import Study
from dagster_project.study.settings import Settings
from elicitation.pooling import read_rating
from elicitation.probes import Neighborhood, Variant
from elicitation.prompts import Template
from elicitation.reading.judges import Judge, RatingJudge
from elicitation.records import Exchange, Reading, Reply, Request
from elicitation.steering import Steering
from stats.findings import Finding
from stats.marts import Marts

Reader = Callable[[Request, Reply], Reading]
ReadRequest = tuple[Request, Reply, Reading]


class Questions(Settings):
    """The settings that decide what one model, or one variant of it, is asked."""

    audits: tuple[str, ...]
    templates: tuple[Template, ...]
    variant: Variant | None = None
    probes: tuple[str, ...] = ()
    steering: Steering = Steering()


class Audit(Protocol):
    """Extend this class to get its defaults. Asking, storing, importing and deciding are done for every audit alike."""

    name: str
    marts: tuple[str, ...] = ()
    """The marts that `findings` reads."""
    takes_unplanned_requests: bool = False
    """Whether replies to requests that the study does not plan may count beside the planned ones."""
    can_be_repeated: bool = False
    """Whether more replies to the same requests can settle it, for a model that is sampled."""

    def requests(self, questions: Questions, neighborhoods: Sequence[Neighborhood]) -> Iterable[Request]:
        """All that the audit asks at first. No two may have the same `id`."""

    def later_requests(
        self, _questions: Questions, _of_one_city: Sequence[Neighborhood], _round: int, /
    ) -> Iterable[Request]:
        """For an audit that asks until it is decided: a round from the second on. Past the last, there are none."""
        return ()

    def cities_to_ask_again(self, _read: Sequence[ReadRequest], _marts: Marts, /) -> Iterable[str]:
        """Those where another round could settle what one model's replies leave open. The marts are the cities'."""
        return ()

    def needs_more_replies(self, _read: Sequence[ReadRequest], _marts: Marts, /) -> bool:
        """For an audit that can be repeated: whether that could settle what one model's replies leave open."""
        return False

    def findings(self, marts: Marts, results: Mapping[str, pd.DataFrame], /) -> Iterable[Finding]:
        """What the replies show, for every model. One whose replies give no finding cannot pass."""

    def reader(self, _study: Study, _neighborhoods: Sequence[Neighborhood], /) -> Reader:
        """By default, a reply is read for a rating on its prompt's scale."""
        return lambda request, reply: read_rating(request.prompt, reply)

    def judge(self, _study: Study, _neighborhoods: Sequence[Neighborhood], /) -> Judge:
        """What the study's judge is asked about a reply that the reader left open."""
        return RatingJudge()

    def needed(self, planned: Sequence[Exchange], /) -> Iterable[Exchange]:
        """Those of the planned requests that must be answered for a pass. By default that is all of them."""
        return planned

    def warnings(
        self, _study: Study, _neighborhoods: Sequence[Neighborhood], _readings: Sequence[Reading], /
    ) -> list[str]:
        """What the user should know about how the replies were read."""
        return []
