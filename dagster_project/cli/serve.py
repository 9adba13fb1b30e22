"""Serve Dagster's UI and daemon for one workspace, on loopback."""

import glob
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import typer

from dagster_project.assets.instance import instance_settings
from dagster_project.assets.run import Run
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
    command = [sys.executable, "-m", "dagster", "dev", "--host", HOST, "--port", str(port)]
    with (home / "ui.log").open("w") as log:
        server = subprocess.Popen(
            [*command, "--module-name", "dagster_project.definitions"],
            env=os.environ | {"DAGSTER_HOME": str(home), "PLACEBIAS_WORKSPACE": str(workspace.root)},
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
                    f"Dagster is at http://{HOST}:{port}. Ctrl-C stops it, with its schedule and sensor."
                )
            raise ServiceError(f"Dagster stopped with code {server.wait()}. Its log is {log.name}.")
        except KeyboardInterrupt:
            server.send_signal(signal.SIGINT)
            server.wait()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
