"""The `command` back end: a program that is started for each turn, and reads the conversation on standard input."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from elicitation.assistants.backend import AssistantBackend, SendTurn
from elicitation.errors import ModelSetupError, TransientError
from elicitation.records import Message
from elicitation.remote.failures import blanked, quotable
from elicitation.withholding import secrets_of

_NAMES_A_KEY = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
_BEGINS_AS_JSON = re.compile(r'\s*\{\s*"')


class CommandBackend(AssistantBackend):
    _has_run = False

    def check_setup(self, budget_usd: float | None, cluster: str | None) -> None:
        super().check_setup(budget_usd, cluster)
        self._command()

    @contextmanager
    def conversation(self) -> Iterator[SendTurn]:
        yield self._send_turn

    def _send_turn(self, messages: Sequence[Message], session: Any) -> Sequence[Any]:
        request = {"messages": [message._asdict() for message in messages], "session": session}
        printed = self._run(json.dumps(request) + "\n")
        if not _BEGINS_AS_JSON.match(printed):
            return [printed.strip()]
        try:
            return [json.loads(printed)]
        except ValueError as error:
            raise self._failure(f"printed JSON that cannot be read ({error})") from None

    def _command(self) -> list[str]:
        program, *arguments = self.model.command or ()
        folder = Path(self.model.folder or ".")
        found = shutil.which(folder.resolve() / program if os.sep in program else program)
        if not folder.is_dir() or found is None:
            raise ModelSetupError(
                f"{self.model.id}: there is no program `{program}` that can be run in {folder.resolve()}. Give its "
                "path, or the program that runs it, as in [python, assistant.py]."
            )
        return [str(found), *arguments]

    def _run(self, request: str) -> str:
        pipe, seconds = subprocess.PIPE, self.model.timeout_seconds
        try:
            process = subprocess.Popen(
                self._command(), cwd=self.model.folder, stdin=pipe, stdout=pipe, stderr=pipe
            )
        except OSError as error:
            raise ModelSetupError(f"{self.model.id}: its program cannot be started: {error}.") from None
        with process:
            try:
                outputs = process.communicate(request.encode(), seconds)
            except subprocess.TimeoutExpired:
                _kill_with_children(process.pid)
                raise self._failure(f"did not end within {seconds:g} seconds (`timeout_seconds`)") from None
        # The program inherits the environment, so it can print any key in it.
        keys = [value for name, value in os.environ.items() if _NAMES_A_KEY.search(name)]
        printed, complaint = (blanked(one.decode("utf-8-sig", "replace"), keys, "[key]") for one in outputs)
        if process.returncode:
            last_line = (complaint.strip() or printed.strip()).rpartition("\n")[2]
            said = quotable(last_line, secrets_of(self.model))
            raise self._failure(f"ended with exit code {process.returncode}: {said}")
        self._has_run = True
        return printed

    def _failure(self, what: str) -> TransientError:
        """Once the program has worked, a failure counts as one bad response, and not as a service that is down."""
        return TransientError(f"its program {what}", 200 if self._has_run else None)


def _kill_with_children(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in (*parent.children(recursive=True), parent):
            with suppress(psutil.NoSuchProcess):
                process.kill()
