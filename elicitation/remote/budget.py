"""Keep concurrent requests within a budget."""

import threading
from dataclasses import dataclass

from elicitation.errors import ModelSetupError
from elicitation.models import ModelSpec
from elicitation.planning import estimate_tokens
from elicitation.prompts import Prompt

# The count of input tokens is an estimate, so more than it is set aside.
_INPUT_MARGIN = 1.5


@dataclass(frozen=True)
class Usage:
    """What a service says that a response took. What it leaves out is estimated from the model's prices."""

    cost_usd: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


class BudgetSpentError(Exception):
    """The next request might cost more than is left."""


def require_prices(model: ModelSpec, budget_usd: float | None) -> None:
    if budget_usd is not None and model.prices is None:
        raise ModelSetupError(
            f"The budget cannot be kept, because {model.id} has no price. In a study file, give the model "
            "`prices: {input: ..., output: ...}` in dollars per million tokens, or run without a budget."
        )


class Budget:
    """Each request first sets aside the most that it should cost, then settles for what it did cost."""

    def __init__(self, model: ModelSpec, limit_usd: float | None) -> None:
        require_prices(model, limit_usd)
        self.spent_usd = 0.0
        self.unpriced_requests = 0
        self._model = model
        self._limit_usd = limit_usd
        self._held: list[float] = []
        self._dearest_usd = 0.0
        self._settled = threading.Condition()

    def hold(self, prompt: Prompt) -> float:
        with self._settled:
            while True:
                amount = max(self._most_usd(prompt), self._dearest_usd)
                if self._limit_usd is None or self.spent_usd + sum(self._held) + amount <= self._limit_usd:
                    self._held.append(amount)
                    return amount
                if not self._held:
                    raise BudgetSpentError
                self._settled.wait()

    def settle(self, held: float, prompt: Prompt, usage: Usage | None) -> float | None:
        """Returns the response's cost, if it is known."""
        cost = self._cost_usd(prompt, usage) if usage else None
        with self._settled:
            self._held.remove(held)
            self.spent_usd += cost or 0.0
            self.unpriced_requests += usage is not None and cost is None
            self._dearest_usd = max(self._dearest_usd, cost or 0.0)
            self._settled.notify_all()
        return cost

    def _most_usd(self, prompt: Prompt) -> float:
        prices, tokens = self._model.prices, round(estimate_tokens(prompt) * _INPUT_MARGIN)
        return prices.cost_usd(tokens, self._model.token_limit(prompt)) if prices else 0.0

    def _cost_usd(self, prompt: Prompt, usage: Usage) -> float | None:
        if usage.cost_usd is not None or self._model.prices is None:
            return usage.cost_usd
        written = self._model.token_limit(prompt) if usage.output_tokens is None else usage.output_tokens
        return self._model.prices.cost_usd(usage.input_tokens or estimate_tokens(prompt), written)
