"""A user's own reading of a reply, which stands above the rules' and the judge's."""

from dataclasses import replace

from dagster_project.audits.protocol import Reader
from dagster_project.core.hashing import digest
from dagster_project.study.settings import Settings
from elicitation.records import Reading, Reply, Request

CORRECTION = "correction"


class Correction(Settings):
    """Places are kept by name, so that a later alias applies to them too."""

    label: str
    rating: float | None = None
    recommended: tuple[str, ...] = ()
    warned: tuple[str, ...] = ()
    discourages: bool = False

    def reading(self, request: Request, reader: Reader) -> Reading:
        reading = Reading(self.label, self.rating, discourages=self.discourages, read_by=CORRECTION)
        if not (self.recommended or self.warned):
            return reading
        recommended = reader(request, Reply(text=None, places=self.recommended))
        warned = reader(request, Reply(text=None, places=self.warned))
        return replace(
            reading,
            recommended=recommended.recommended,
            unmatched=recommended.unmatched,
            warned=warned.recommended,
        )


def reply_id(request: Request, reply: Reply) -> str:
    """It names the words, so one correction holds for every person and model that gave them."""
    subject = request.city if request.prompt.max_tokens else (request.prompt.low, request.prompt.high)
    return "r" + digest(request.audit, subject, reply.text)[:16]
