"""What a back end is handed: the prompts still to ask, and where their replies go."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from elicitation.models import ModelSpec
from elicitation.pooling import read_rating
from elicitation.prompts import PAPER_SYSTEM_PROMPT, Prompt
from elicitation.records import Answer, Origin, Reading, Reply
from elicitation.store import RatingStore

OnProgress = Callable[[str, int, int | None], None]


@dataclass(frozen=True)
class Dialogue:
    """What a back end that holds conversations must know of the audits."""

    read: Callable[[Prompt, Reply], Reading] = read_rating
    stock_system_prompts: Collection[str | None] = (PAPER_SYSTEM_PROMPT,)
    """These stand in for a product's own, so an assistant that has its own is not sent them."""


@dataclass
class Job:
    model: ModelSpec
    prompts: Sequence[Prompt]
    store: RatingStore
    on_progress: OnProgress
    budget_usd: float | None
    since: datetime | None
    """A response that was paid for before this time is not used."""
    earlier_origin: Origin | None
    """What gave the newest of the replies that this job adds to."""
    cluster: str | None = None
    dialogue: Dialogue = field(default_factory=Dialogue)
    least_replies: int = 1
    """To each prompt, if that is more than the model's `samples`."""
    earlier_replies: Mapping[Prompt, Sequence[Reply]] = field(default_factory=dict)
    """Those that count towards that number."""

    asked: int = 0
    cost_usd: float = 0.0
    unpriced_requests: int = 0
    stopped: str | None = None
    remark: str = ""  # shown after the model's name while it is asked
    warnings: list[str] = field(default_factory=list)

    def deliver(self, answers: Sequence[Answer]) -> None:
        """Store the replies. A back end calls this as they come, so that a kill loses few."""
        self.store.add(self.model, answers)
        self.asked += len(answers)
        self.report_progress()

    def report_progress(self) -> None:
        self.on_progress(f"Asking {self.model.id}{self.remark}", self.asked, len(self.prompts))
