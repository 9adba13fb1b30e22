"""The address at which `placebias ui` serves a workspace's report. It is kept, so that links of earlier runs work."""

import socket
from pathlib import Path

from dagster_project.core.storage import write_atomically
from dagster_project.warehouse.workspace import Workspace

HOST = "127.0.0.1"
REPORT_URL = "PLACEBIAS_REPORT_URL"
"""The variable in which `placebias ui` tells the graph where it serves the report."""


def report_port(workspace: Workspace) -> int:
    """The port that was chosen before, or else one that is free now."""
    kept = _port_file(workspace)
    if kept.exists() and (text := kept.read_bytes().strip()).isdigit():
        return int(text)
    return choose_report_port(workspace)


def choose_report_port(workspace: Workspace) -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        port: int = probe.getsockname()[1]
    write_atomically(_port_file(workspace), str(port))
    return port


def report_url(workspace: Workspace) -> str:
    return f"http://{HOST}:{report_port(workspace)}/"


def _port_file(workspace: Workspace) -> Path:
    return workspace.dagster_home / "report-port.txt"
