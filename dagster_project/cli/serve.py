"""Serve Dagster's UI and daemon, and the report, for one workspace, on loopback."""

import glob
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import typer

from dagster_project.assets.instance import instance_settings
from dagster_project.assets.run import REPORT_URL, Run
from dagster_project.core.errors import InputError, ServiceError
from dagster_project.study.loading import Choices, choose_study, save_study
from dagster_project.warehouse.dbt import load_manifest
from dagster_project.warehouse.workspace import Workspace

HOST = "127.0.0.1"
POLL_SECONDS = 0.5


def serve(folder: Path, chosen: Choices, port: int, verbose: bool) -> None:
    workspace = Workspace.at(folder)
    run, home = Run(workspace, choose_study(workspace.study_file, chosen)), workspace.dagster_home
    if glob.escape(str(home)) != str(home):
        raise InputError(
            f"Dagster's UI cannot read its settings under {workspace.root}. Use a path without [ or *."
        )
    if run.study.ratings:
        raise InputError(
            "The study names ratings files. Import them first with `placebias run`, then start the UI."
        )
    if _is_listening(port):
        raise InputError(f"Port {port} is in use. Choose another with --port.")
    typer.echo("Starting Dagster...")
    load_manifest(workspace, run.today)
    save_study(workspace.study_file, run.study)
    instance_settings(workspace)
    # A script's background job ignores this signal, and so would Dagster, which could then not be stopped.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    command = [sys.executable, "-m", "dagster", "dev", "--host", HOST, "--port", str(port)]
    with (home / "ui.log").open("w") as log, _report_served(workspace) as report:
        variables = {
            "DAGSTER_HOME": str(home),
            "PLACEBIAS_WORKSPACE": str(workspace.root),
            REPORT_URL: report,
        }
        server = subprocess.Popen(
            [*command, "--module-name", "dagster_project.definitions"],
            env=os.environ | variables,
            cwd=home,
            stdout=None if verbose else log,
            stderr=subprocess.STDOUT,
            # Its own group, so that Ctrl-C reaches it once, from here.
            process_group=0,
        )
        try:
            while server.poll() is None and not _is_listening(port):
                time.sleep(POLL_SECONDS)
            if server.poll() is None:
                typer.echo(
                    f"Dagster is at http://{HOST}:{port}, and the latest report at {report}\n"
                    "Ctrl-C stops them, with the schedule, the sensor and any run that they began."
                )
            raise ServiceError(f"Dagster stopped with code {server.wait()}. Its log is {log.name}.")
        except KeyboardInterrupt:
            server.send_signal(signal.SIGINT)
            server.wait()
            # Dagster leaves its runs going, and one may be spending money.
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGINT)


@contextmanager
def _report_served(workspace: Workspace) -> Iterator[str]:
    """A browser follows no link from a served page to a file, so the report gets an address too."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer((HOST, 0), partial(Handler, directory=str(workspace.report))) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}/"
        finally:
            server.shutdown()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
