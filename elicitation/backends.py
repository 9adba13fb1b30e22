"""The protocol that every way of asking a model implements, and how a model's `backend` finds its own."""

from importlib.metadata import entry_points
from typing import Protocol

from elicitation.assistants.command import CommandBackend
from elicitation.assistants.http import HttpBackend
from elicitation.assistants.settings import COMMAND, HTTP
from elicitation.hosted.backend import ChatBackend
from elicitation.job import Job
from elicitation.models import BACKEND_PLUGINS, ModelSpec


class Backend(Protocol):
    """To call a service one prompt at a time, extend `RemoteBackend`, which implements all of this."""

    def __init__(self, model: ModelSpec) -> None: ...

    def check_setup(self, budget_usd: float | None, cluster: str | None, /) -> None:
        """Raise `ModelSetupError` if the model cannot be asked from here. Load no weights, and spend nothing."""

    def ask(self, job: Job) -> None:
        """Answer the job's prompts, and hand the replies to `job.deliver` as they come."""

    def find_change(self, job: Job, /) -> str | None:
        """Why the stored replies cannot be taken for the model's, if so, in words that follow its name."""


class LocalBackend:
    """Weights on this machine or on a Dask cluster. Its modules are imported late, as torch is slow to load."""

    def __init__(self, model: ModelSpec) -> None:
        self.model = model

    def check_setup(self, _budget_usd: float | None, cluster: str | None) -> None:
        if not cluster:
            from elicitation.local.backend import prepare

            prepare(self.model)

    def ask(self, job: Job) -> None:
        if job.cluster:
            from elicitation.cluster import ask_cluster

            ask_cluster(job, job.cluster)
        else:
            from elicitation.local.backend import ask_here

            ask_here(job)

    def find_change(self, _job: Job) -> str | None:
        """A workspace stays on the revision that it began with, and the store notices a retrained folder itself."""
        return None


def backend_of(model: ModelSpec) -> Backend:
    if model.backend == "local":
        return LocalBackend(model)
    if model.backend in ("openai", "openrouter"):
        return ChatBackend(model)
    if model.backend == HTTP:
        return HttpBackend(model)
    if model.backend == COMMAND:
        return CommandBackend(model)
    backend: Backend = entry_points(group=BACKEND_PLUGINS)[model.backend].load()(model)
    return backend
