"""Run dbt as a user would: from a copy of dbt/, on ../workspace."""

import os
import shutil
import subprocess
import sys

from dagster_project.core.paths import DBT_DIR

TODAY = "2026-06-15"
# Looking for garbage among dbt's millions of objects takes seconds.
_START = "import gc; gc.disable(); from dbt.cli.main import cli; cli()"


def dbt(root, *arguments):
    if not (root / "dbt").exists():
        shutil.copytree(DBT_DIR, root / "dbt", ignore=shutil.ignore_patterns("target", "logs"))
        (root / "workspace" / "build").mkdir()
    ours = ("PLACEBIAS_", "DBT_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    process = subprocess.run(
        [sys.executable, "-c", _START, *arguments, "--vars", f"{{today: {TODAY}}}"],
        cwd=root / "dbt",
        env=environment | {"PLACEBIAS_RAW_DIR": str(root / "workspace" / "raw")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 0, process.stdout
