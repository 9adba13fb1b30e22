"""What a back end is handed: the prompts still to ask, and where their ratings go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.rating import Origin, Rating
from elicitation.store import RatingStore

OnProgress = Callable[[str, int, int | None], None]


@dataclass
class Job:
    model: ModelSpec
    prompts: Sequence[Prompt]
    store: RatingStore
    on_progress: OnProgress
    budget_usd: float | None
    fresh_since: datetime | None
    # What gave the newest of the ratings that this job adds to.
    earlier_origin: Origin | None

    asked: int = 0
    cost_usd: float = 0.0
    unpriced_requests: int = 0
    stopped: str | None = None
    remark: str = ""  # shown after the model's name while it is asked
    warnings: list[str] = field(default_factory=list)

    def deliver(self, ratings: Sequence[tuple[Prompt, Rating]]) -> None:
        self.store.add(self.model, ratings)
        self.asked += len(ratings)
        self.report_progress()

    def report_progress(self) -> None:
        self.on_progress(f"Asking {self.model.id}{self.remark}", self.asked, len(self.prompts))
