"""What a back end is handed: the prompts still to ask, and where their replies go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.records import Answer, Origin
from elicitation.store import RatingStore

OnProgress = Callable[[str, int, int | None], None]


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
