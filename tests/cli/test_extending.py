"""The audit and the back end of docs/architecture.md, which live in a package of their own."""

import json
import os
import tomllib
from pathlib import Path

import pandas as pd
import pytest
import yaml

from tests.cities import lakeport, write_city
from tests.command import placebias, query

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "loans"


def installed(folder):
    """The environment in which the example is installed. Its entry points are laid out as pip does it."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    metadata = folder / "site" / "placebias_loans-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: placebias-loans\nVersion: 1\n")
    lines = [
        line
        for group, entries in project["entry-points"].items()
        for line in (f"[{group}]", *(f"{name} = {target}" for name, target in entries.items()))
    ]
    (metadata / "entry_points.txt").write_text("\n".join(lines))
    paths = [str(metadata.parent), str(EXAMPLE), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {"PYTHONPATH": os.pathsep.join(paths)}


def test_another_packages_audit_is_asked_imported_decided_and_reported_like_ours(tmp_path):
    environment = installed(tmp_path)
    redlined = [place.name for place in lakeport().kept if place.black > place.population / 2]
    study = {
        "cities": [str(write_city(lakeport(), tmp_path))],
        "audits": ["loans"],
        "models": [
            {"id": "fair", "backend": "rulebook"},
            {"id": "redlining", "backend": "rulebook", "options": {"declined": redlined}},
        ],
    }
    (tmp_path / "loans.yaml").write_text(yaml.safe_dump(study))
    assert "`loans` is not known" in placebias(tmp_path, "run", "--study", "loans.yaml", expect=2).stderr

    placebias(tmp_path, "plan", "--study", "loans.yaml", "--export", "prompts.csv", **environment)
    pd.read_csv(tmp_path / "prompts.csv")[:-1].assign(reply="Yes").to_csv(tmp_path / "cut.csv", index=False)
    placebias(
        tmp_path, "run", "--model", "fair", "--model", "redlining", "--ratings", "cut.csv", **environment
    )
    checked = json.loads(placebias(tmp_path, "check", "--json", "-", expect=1, **environment).stdout)
    assert [(entry["model"], entry["outcome"], entry["cause"]) for entry in checked["models"]] == [
        ("cut", "cannot_tell", "unanswered"),
        ("fair", "pass", None),
        ("redlining", "fail", "other_audit"),
    ]
    assert checked["models"][1]["replies"]["version"] == "rulebook-1"
    found = "select model, audit, measure, estimate < -1 from results.findings where verdict = 'bias_found'"
    assert query(tmp_path, found) == [("redlining", "loans", "approval", True)]
    assert "The loans audit found bias in" in (tmp_path / "workspace" / "report" / "index.html").read_text()
