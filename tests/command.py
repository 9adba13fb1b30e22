"""Run the placebias command as a user does, and look at what it published."""

import os
import subprocess
import sys

import duckdb

COMMAND = [sys.executable, "-m", "dagster_project.cli"]


def placebias(folder, *arguments, expect=0, **environment):
    result = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    assert result.returncode in (expect if isinstance(expect, tuple) else (expect,)), (
        result.stdout + result.stderr
    )
    assert "Traceback" not in result.stderr or "--verbose" in arguments
    return result


def query(folder, sql):
    with duckdb.connect(folder / "workspace" / "placebias.duckdb", read_only=True) as connection:
        return connection.execute(sql).fetchall()
