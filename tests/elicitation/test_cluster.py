import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import numpy as np
import pytest
from distributed import Client

from elicitation import (
    ElicitationError,
    ModelSetupError,
    ModelSpec,
    RatingStore,
    cluster,
    elicit,
    stored_ratings,
)
from elicitation.prompts import Prompt
from tests.elicitation.conftest import numbered

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def start(tmp_path):
    """Starts Dask's own commands, and kills them after the test."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *ON_LOOPBACK]
            environment = os.environ | {"OMP_NUM_THREADS": "1", "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
            process = stack.enter_context(subprocess.Popen(command, env=environment))
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def address(start, tmp_path):
    file = tmp_path / "scheduler.json"
    scheduler = start("scheduler", "--port", "0", "--scheduler-file", file)
    while not (file.exists() and file.read_text().rstrip().endswith("}")):
        assert scheduler.poll() is None
        time.sleep(0.05)
    return json.loads(file.read_text())["address"]


def die_in_the_first_task(marker):
    """Runs on each worker. The first to rate a batch is killed with its task unfinished, and leaves its id."""
    from elicitation.local import backend

    rate = backend.rate

    def rate_and_die(*arguments):
        yield from rate(*arguments)
        with suppress(FileExistsError):
            with marker.open("x") as file:
                file.write(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)

    backend.rate = rate_and_die


@pytest.mark.slow
def test_two_workers_give_the_ratings_of_one_process_also_when_one_is_killed(
    start, address, tiny_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(cluster, "PROMPTS_PER_TASK", 2)
    workers = [
        start("worker", address, "--nthreads", "1", "--no-nanny", "--memory-limit", "0") for _ in range(2)
    ]
    model, prompts = ModelSpec(id=str(tiny_folder)), numbered(30)
    alone, together, hindered = (RatingStore(tmp_path / name) for name in ("alone", "together", "hindered"))
    elicit(model, prompts, alone)

    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=300)
        assert elicit(model, prompts, together, cluster=address).asked == len(prompts)

        client.run(die_in_the_first_task, tmp_path / "died")
        outcome = elicit(model, prompts, hindered, cluster=address)

    (killed,) = [worker for worker in workers if str(worker.pid) == (tmp_path / "died").read_text()]
    assert killed.wait() == -signal.SIGKILL
    assert (outcome.asked, outcome.missing) == (len(prompts), 0)
    expected = stored_ratings(model, prompts, alone)
    for store in (together, hindered):
        found = stored_ratings(model, prompts, store)
        assert np.stack(found.probabilities) == pytest.approx(np.stack(expected.probabilities), abs=1e-5)
        assert found[["reply", "revision", "precision"]].equals(expected[["reply", "revision", "precision"]])
    with pytest.raises(ModelSetupError, match=r"holds no config\.json"):
        elicit(ModelSpec(id=str(tmp_path)), prompts, alone, cluster=address)


@pytest.mark.slow
def test_a_worker_hands_in_each_reply_before_its_task_ends(start, address, tiny_folder, store, tmp_path):
    start("worker", address, "--nthreads", "1", "--no-nanny", "--memory-limit", "0")
    model, progress = ModelSpec(id=str(tiny_folder)), []
    texts = [Prompt(f"Place {most}?", "Go.", max_tokens=most) for most in (1, 2, 200)]
    prompts, alone = [*numbered(1), *texts], RatingStore(tmp_path / "alone")
    elicit(
        model, prompts, store, cluster=address, on_progress=lambda _label, done, _total: progress.append(done)
    )
    elicit(model, prompts, alone)
    assert progress[-3:] == [2, 3, 4]
    assert stored_ratings(model, prompts, store).reply.equals(stored_ratings(model, prompts, alone).reply)


def test_a_cluster_without_workers_is_not_waited_on_for_ever(address, tiny_folder, store, monkeypatch):
    monkeypatch.setattr(cluster, "WORKERLESS_SECONDS", 0)
    with pytest.raises(ElicitationError, match="no workers"):
        elicit(ModelSpec(id=str(tiny_folder)), numbered(1), store, cluster=address)


def test_an_absent_scheduler_is_explained(tiny_folder, store, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(ElicitationError, match="No Dask scheduler answers"):
            elicit(ModelSpec(id=str(tiny_folder)), numbered(1), store, cluster=address)
