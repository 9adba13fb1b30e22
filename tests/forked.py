"""Run the placebias command in a process of its own, forked from one that has loaded the slow libraries already."""

import multiprocessing
import os
import sys
from dataclasses import dataclass
from importlib import import_module

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "tests.forked",
        "dagster_project.assets.launch",
        "dbt.cli.main",
        "dbt.adapters.duckdb",
        "openai",
        "scipy.stats",
    ]
)


@dataclass
class Ended:
    code: int
    printed: str


def placebias(folder, *arguments, expect=0, signal_at=None):
    """`signal_at` is a signal and a function, as `module:name`, on whose first call the process sends it to itself."""
    log = folder / "printed.txt"
    process = _CONTEXT.Process(
        target=_run, args=(folder, log, [*map(str, arguments)], signal_at, dict(os.environ))
    )
    process.start()
    process.join(600)
    ended = Ended(process.exitcode, " ".join(log.read_text().split()))
    assert expect is None or ended.code == expect, ended
    return ended


def _run(folder, log, arguments, signal_at, environment):
    from dagster_project.cli import main
    from elicitation.remote import caller

    os.chdir(folder)
    os.environ.update(environment)
    with log.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    caller.FIRST_WAIT_SECONDS = 0.001
    if signal_at:
        number, target = signal_at
        module, _, name = target.partition(":")
        original = getattr(import_module(module), name)

        def interrupted(*arguments, **options):
            os.kill(os.getpid(), number)
            return original(*arguments, **options)

        setattr(import_module(module), name, interrupted)
    sys.argv = ["placebias", *arguments]
    main()
