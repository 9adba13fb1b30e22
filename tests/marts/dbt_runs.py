"""Run dbt as a user would: from dbt/, on ../workspace."""

import os
import shutil
import subprocess
import sys

from dagster_project.core.paths import DBT_DIR
from dagster_project.sources.ingest import ingest


def build(folders, root, *options):
    """Ingest the folders, build a copy of the project beside them, and return the database's path."""
    ingest(folders, root / "workspace" / "raw")
    (root / "workspace" / "build").mkdir()
    shutil.copytree(DBT_DIR, root / "dbt", ignore=shutil.ignore_patterns("target", "logs"))
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PLACEBIAS_", "DBT_"))
    }
    arguments = ["build", "--exclude", "path:models/ratings+", *options]
    process = subprocess.run(
        [sys.executable, "-c", "from dbt.cli.main import cli; cli()", *arguments],
        cwd=root / "dbt",
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 0, process.stdout
    return root / "workspace" / "build" / "placebias.duckdb"
