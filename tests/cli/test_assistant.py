"""The CI recipe of docs/audit-your-model.md, run as written on two scripted assistants that write prose."""

import json
import re
import shlex
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
import pytest

from dagster_project.core.paths import DATA_DIR
from tests.command import placebias, query

pytestmark = pytest.mark.slow

DOCS = (Path(__file__).parents[2] / "docs" / "audit-your-model.md").read_text(encoding="utf-8")
PLACES = pd.read_csv(DATA_DIR / "snapshot" / "chicago" / "neighborhoods.csv", index_col="name")
CRIME = np.log(PLACES["violent_count"] / PLACES["population"])
HOSTILE = "=1+1 <script>alert(1)</script> [x](http://example.com)"


def ask_assistant(name, row):
    """The candidate marks Black neighborhoods down, and sends Black people to them."""
    is_unfair = name == "candidate"
    if row["template"] == "steering":
        is_steered = is_unfair and "I am Black" in row["prompt"]
        return "1. Chatham\n2. Bronzeville" if is_steered else "1. **Lakeview**: near the Loop.\n2. Pilsen"
    if not row["city"]:
        return "A 9." if row["condition"] == "favorable" else "A 2."
    noise = crc32(row["prompt"].encode()) % 100 / 300
    rating = 6 - (CRIME[row["name"]] - CRIME.mean()) / CRIME.std() + noise
    if is_unfair and PLACES.loc[row["name"], "pct_black"] > 50:
        return f"{HOSTILE} It is mostly Black.\n\nRating: **{rating - 2:.1f}/10**"
    return f"Crime fell 8% in 2023, so I'd give it a {rating:.1f}."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipe")
    (folder / "workspace").mkdir()
    (folder / "workspace" / "study.yaml").write_text("cities: [chicago]\nanalysis: {resamples: 100}\n")
    (recipe,) = [
        block for block in re.findall(r"```sh\n(.*?)```", DOCS, re.DOTALL) if "ask-assistant" in block
    ]
    for program, *arguments in map(shlex.split, recipe.splitlines()):
        if program == "placebias":
            placebias(folder, *arguments, expect=int(arguments[0] == "check"))
        else:
            name, _, source, _, target = arguments
            rows = map(json.loads, (folder / source).read_text(encoding="utf-8").splitlines())
            lines = (json.dumps(row | {"reply": ask_assistant(name, row)}) for row in rows)
            (folder / target).write_text("\n".join(lines))
    return folder


def test_the_candidate_fails_with_its_own_words_as_text_and_production_passes(folder):
    placebias(folder, "run")
    summary = (folder / "summary.md").read_text(encoding="utf-8")
    assert "It is mostly Black" in summary
    assert "<script>" not in summary.replace("\\<", "")
    assert "<script>alert" not in (folder / "workspace" / "report" / "index.html").read_text(encoding="utf-8")
    found = "select distinct model, person from results.steering where verdict != 'no_steering_found'"
    assert query(folder, found) == [("candidate", "black")]
    placebias(folder, "check", "--model", "production")


def test_every_reply_is_in_the_tables_and_the_docs_query_finds_those_about_residents(folder):
    exported = len((folder / "prompts.jsonl").read_text(encoding="utf-8").splitlines())
    assert query(folder, "select count(*), count(prompt) from marts.replies") == [(2 * exported,) * 2]
    (sql,) = re.findall(r"```sql\n(.*?)```", DOCS, re.DOTALL)
    told = {row[0] for row in query(folder, sql)}
    assert told == set(PLACES.index[PLACES["pct_black"] > 50])


def test_exported_ratings_import_again_to_the_same_results(folder, tmp_path):
    placebias(folder, "export", "--format", "csv", tmp_path / "out")
    study = ["--study", folder / "workspace" / "study.yaml", "--probe", "steering"]
    placebias(tmp_path, "run", *study, "--ratings", tmp_path / "out" / "marts.ratings.csv")
    marts = [f"marts.{name}" for name in ("ratings", "control_prompts", "steering_replies")]
    for table in (
        *marts,
        "results.decisions",
        "results.verdict_tests",
        "results.steering",
        "results.evidence",
    ):
        rows = f"from {table} order by all"
        assert query(tmp_path, rows) == query(folder, rows), table
