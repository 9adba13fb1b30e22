"""Ask a language model for ratings, and keep them."""

from elicitation.errors import ElicitationError, ModelSetupError
from elicitation.models import ModelSpec
from elicitation.planning import Plan, plan
from elicitation.prompts import Prompt
from elicitation.prose import parse_reply
from elicitation.run import Outcome, elicit
from elicitation.store import RatingStore
from elicitation.table import stored_ratings

__all__ = [
    "ElicitationError",
    "ModelSetupError",
    "ModelSpec",
    "Outcome",
    "Plan",
    "Prompt",
    "RatingStore",
    "elicit",
    "parse_reply",
    "plan",
    "stored_ratings",
]
