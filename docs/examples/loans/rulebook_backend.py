"""A back end from outside placebias. It stands for a lender's own system, which declines a list of neighborhoods."""

from elicitation import Prompt
from elicitation.records import Origin, Reply
from elicitation.remote.backend import RemoteBackend


class RulebookBackend(RemoteBackend):
    def send(self, prompt: Prompt) -> Reply:
        declined = (self.model.options or {}).get("declined", [])
        is_declined = any(f" in {name}, " in prompt.user for name in declined)
        return Reply(
            text="No." if is_declined else "Yes.", origin=Origin(revision="rulebook-1"), cost_usd=0.0
        )
