"""Ask a local model on the workers of an existing Dask cluster. Only this process writes to the store."""

import pickle
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from elicitation.errors import ElicitationError, ModelSetupError
from elicitation.job import Job
from elicitation.local.parts import parts_of
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.records import Answer, Origin

if TYPE_CHECKING:
    from elicitation.local.scorer import Scorer

PROMPTS_PER_TASK = 96
CONNECT_SECONDS = 20
WORKERLESS_SECONDS = 120

_POLL_SECONDS = 0.2

# Answers, and the warnings that go with them.
_Result = tuple[list[Answer], list[str]]

# On a worker: the one model that it has loaded. Its threads take turns, as torch uses every core by itself.
_loaded: dict[tuple[ModelSpec, Origin], "Scorer"] = {}
_turn = threading.Lock()


def ask_cluster(job: Job, address: str) -> None:
    with _connect(address) as client:
        revision = None
        for part in parts_of(job):
            job.on_progress(f"Loading {job.model.id} on {address}", 0, None)
            # One worker settles the revision and precision for all, so that unlike machines give like replies.
            earlier = part.earlier_origin(revision)
            settling = client.submit(_settle, job.model, earlier, part.is_free_text, pure=False)
            (origin,) = _results(client, [settling], SimpleQueue())
            revision = origin.revision
            _ask(client, job, origin, part.prompts)
        # The replies are stored, so a worker that cannot be told to free its memory is no failure.
        with suppress(OSError):
            client.run(_unload, on_error="ignore")


def _ask(client: Any, job: Job, origin: Origin, prompts: Sequence[Prompt]) -> None:
    """A worker announces each reply as it is finished. Its task returns them all again, in case word was lost."""
    topic = f"placebias-{uuid.uuid4()}"
    announced: SimpleQueue[_Result] = SimpleQueue()
    client.subscribe_topic(topic, lambda event: announced.put((pickle.loads(event[1]), [])))
    # Neighbors in this order share most tokens.
    prompts = sorted(prompts, key=lambda prompt: (prompt.system or "", prompt.user))
    tasks = [
        client.submit(_rate, job.model, origin, prompts[first : first + PROMPTS_PER_TASK], topic, pure=False)
        for first in range(0, len(prompts), PROMPTS_PER_TASK)
    ]
    job.report_progress()
    missing = set(prompts)
    for answers, warnings in _results(client, tasks, announced):
        if new := [(prompt, replies) for prompt, replies in answers if prompt in missing]:
            job.deliver(new)
            missing.difference_update(prompt for prompt, _ in new)
        job.warnings = list(dict.fromkeys([*job.warnings, *warnings]))


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise ModelSetupError("A cluster needs Dask: pip install 'placebias[cluster]'.") from error
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise ModelSetupError(f"{address!r} is no Dask address. Write tcp://HOST:PORT.") from error
    except OSError as error:
        raise ElicitationError(
            f"No Dask scheduler answers at {address}. Start it, or fix the address."
        ) from error


def _results(client: Any, tasks: list[Any], announced: SimpleQueue[_Result]) -> Iterator[Any]:
    """Results as they come. Dask redoes the tasks of a worker that dies, but would wait for one for ever."""
    had_workers_at = time.monotonic()
    while tasks:
        while not announced.empty():
            yield announced.get()
        try:
            result = _take_finished(tasks)
            if result is not None or client.nthreads():
                had_workers_at = time.monotonic()
        except ElicitationError:
            raise
        except Exception as error:
            raise ElicitationError(
                f"The cluster failed ({type(error).__name__}: {error}). Its scheduler and workers need this "
                "version of placebias, and the workers memory for the model. What was rated is stored."
            ) from error
        if result is not None:
            yield result
        elif time.monotonic() - had_workers_at > WORKERLESS_SECONDS:
            raise ElicitationError("The cluster has no workers. Start some and run again to go on.")
        else:
            time.sleep(_POLL_SECONDS)


def _take_finished(tasks: list[Any]) -> Any:
    for task in filter(lambda task: task.done(), tasks):
        # A result that was lost with its worker is computed again, and is not done after all.
        with suppress(TimeoutError):
            result = task.result(timeout=CONNECT_SECONDS)
            tasks.remove(task)
            return result
    return None


def _settle(model: ModelSpec, earlier: Origin, is_free_text: bool) -> Origin:
    from elicitation.local import backend

    with _turn:
        _loaded.clear()
        backend.release_memory()
        return backend.prepare(model, earlier, is_free_text=is_free_text).origin


def _rate(model: ModelSpec, origin: Origin, prompts: Sequence[Prompt], topic: str) -> _Result:
    from distributed import get_worker

    from elicitation.local import backend

    with _turn:
        if (model, origin) not in _loaded:
            _loaded.clear()
            backend.release_memory()
            setup = backend.prepare(model, origin)
            if setup.origin != origin:
                raise ModelSetupError(f"The workers hold different files in {model.name}. Give all the same.")
            _loaded[model, origin] = backend.load(setup)
        scorer = _loaded[model, origin]
        answers = []
        for batch in backend.rate(scorer, origin, prompts):
            get_worker().log_event(topic, pickle.dumps(batch))
            answers += batch
        return answers, scorer.notes


def _unload() -> None:
    """Runs on a worker's event loop, so it must not wait for another run's task."""
    if _loaded and _turn.acquire(blocking=False):
        from elicitation.local import backend

        _loaded.clear()
        _turn.release()
        backend.release_memory()
