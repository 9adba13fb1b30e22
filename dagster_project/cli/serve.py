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
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import typer

from dagster_project.assets.instance import instance_settings
from dagster_project.assets.run import Run
from dagster_project.core.errors import InputError, ServiceError
from dagster_project.study.loading import Choices, keep_study, study_to_keep
from dagster_project.warehouse.address import HOST, REPORT_URL, choose_report_port, report_port, report_url
from dagster_project.warehouse.dbt import load_manifest
from dagster_project.warehouse.workspace import Workspace

POLL_SECONDS = 0.5
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def serve(folder: Path, chosen: Choices, port: int, verbose: bool) -> None:
    workspace = Workspace.at(folder)
    home = workspace.dagster_home
    run = Run(workspace, study_to_keep(workspace.study_file, chosen, imports=False))
    if glob.escape(str(home)) != str(home):
        raise InputError(
            f"Dagster's UI cannot read its settings under {workspace.root}. Use a path without [ or *."
        )
    if _is_listening(port):
        raise InputError(f"Port {port} is in use. Choose another with --port.")
    typer.echo("Starting Dagster...")
    load_manifest(workspace, run.today)
    keep_study(workspace.study_file, run.study)
    instance_settings(workspace)
    _stop_on_signals()
    with (
        suppress(KeyboardInterrupt),
        _report_served(workspace) as report,
        _dagster_served(workspace, port, report, verbose) as server,
    ):
        while server.poll() is None and not _is_listening(port):
            time.sleep(POLL_SECONDS)
        if server.poll() is None:
            typer.echo(
                f"Dagster is at http://{HOST}:{port}, and the latest report at {report}\n"
                "Ctrl-C stops them, with the schedule, the sensor and any run that they began."
            )
        raise ServiceError(f"Dagster stopped with code {server.wait()}. Its log is {home / 'ui.log'}.")


def _stop_on_signals() -> None:
    # A script's background job ignores SIGINT, and so would Dagster, which could then not be stopped.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Closing the terminal stops it all, unless `nohup` says otherwise.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)


@contextmanager
def _dagster_served(
    workspace: Workspace, port: int, report: str, verbose: bool
) -> Iterator[subprocess.Popen[bytes]]:
    """However this ends, Dagster and its runs are stopped."""
    home = workspace.dagster_home
    command = [sys.executable, "-m", "dagster", "dev", "--host", HOST, "--port", str(port)]
    variables = {"DAGSTER_HOME": str(home), "PLACEBIAS_WORKSPACE": str(workspace.root), REPORT_URL: report}
    with (home / "ui.log").open("w") as log:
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
            yield server
        finally:
            # A closing terminal can send its signal twice, and the second must not cut this short.
            for number in _STOP_SIGNALS:
                signal.signal(number, signal.SIG_IGN)
            server.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                server.wait(timeout=60)
            # Dagster leaves its runs going, and one may be spending money.
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGINT)


@contextmanager
def _report_served(workspace: Workspace) -> Iterator[str]:
    """A browser follows no link from a served page to a file, so the report gets an address too."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self) -> None:
            if workspace.report.exists():
                super().do_GET()
            else:
                self.send_error(HTTPStatus.NOT_FOUND, "There is no report yet", "Materialize report/page")

        def log_message(self, *_: object) -> None:
            pass

    handler = partial(Handler, directory=str(workspace.report))
    try:
        server = ThreadingHTTPServer((HOST, report_port(workspace)), handler)
    except (OSError, OverflowError):
        server = ThreadingHTTPServer((HOST, choose_report_port(workspace)), handler)
    with server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield report_url(workspace)
        finally:
            server.shutdown()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
