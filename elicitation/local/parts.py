"""Split a job into its ratings and its free text, as a local model computes each in a precision of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from elicitation.job import Job
from elicitation.prompts import Prompt
from elicitation.records import Origin


@dataclass(frozen=True)
class Part:
    prompts: Sequence[Prompt]
    is_free_text: bool
    stored_revision: str | None
    """That of the newest stored reply."""
    stored_precision: str | None
    """That of the newest stored reply of this kind."""

    def earlier_origin(self, revision_in_use: str | None) -> Origin:
        """What this part must agree with. `revision_in_use` is the one that answered the job's other part."""
        return Origin(revision_in_use or self.stored_revision, self.stored_precision)


def parts_of(job: Job) -> Iterator[Part]:
    stored = [replies[0] for replies in job.store.newest(job.model, job.since).values()]
    # A local model's ratings all have a score, and its free text has none.
    precisions = {reply.score is None: reply.origin.precision for reply in stored}
    revision = job.earlier_origin.revision if job.earlier_origin else None
    for is_free_text in (False, True):
        if prompts := [prompt for prompt in job.prompts if bool(prompt.max_tokens) == is_free_text]:
            yield Part(prompts, is_free_text, revision, precisions.get(is_free_text))
