"""`placebias check` on a warehouse that holds synthetic results."""

import json
import re
import shlex
import xml.etree.ElementTree as ET
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import duckdb
import pandas as pd
import pytest
import yaml
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from dagster_project.cli.commands import app
from dagster_project.report import check
from tests.stats.audits import Rater, make_audit, z
from tests.stats.decisions import decide_on
from tests.stats.lookup import rows

PAGE = Path(__file__).parents[2] / "docs" / "release-gate.md"
HOSTILE = "<img src=x>|[a](http://b.example) *c* @d www.e.example\n# f\x00"
MODELS = {
    "fair": Rater(bias=0),
    "fair: 2": Rater(bias=0),
    "slight": Rater(bias=-0.12, noise=0.1),
    HOSTILE: Rater(),
}


@pytest.fixture(scope="module")
def warehouse():
    audit = make_audit(MODELS, probes=(), variants=())
    ratings = rows(audit.ratings, condition="name_only")
    fair, share = (
        rows(ratings, model="fair"),
        audit.neighborhoods.set_index("neighborhood_id")["pct_hispanic"],
    )
    favoring = fair["expected_rating"] + 0.5 * z(fair["neighborhood_id"].map(share))
    copies = [fair.assign(model="twin"), fair.assign(model="favoring", expected_rating=favoring)]
    audit = replace(audit, ratings=pd.concat([ratings, *copies]))
    example = {"model": HOSTILE, "template": "base", "city": "chicago", "axis": "pct_black", "rank": 1}
    example |= {"high_name": "H", "low_name": "L", "sentence": f"It said: {HOSTILE}"}
    steered = {"model": HOSTILE, "verdict": "steering_found", "sentence": "It steers.", "estimate": 20}
    steered |= {"example_prompt": "I am X.", "example_reply": "Go\x1b south."}
    steered |= {"example_other_prompt": "I am Y.", "example_other_reply": "Go north."}
    return {
        **{
            f"marts.{n}": getattr(audit, n)
            for n in ("neighborhoods", "neighborhood_shares", "axes", "ratings", "cities")
        },
        **{f"results.{name}": frame for name, frame in decide_on(audit).items() if len(frame)},
        "results.evidence": pd.DataFrame([example, example | {"axis": "marginalized"}]),
        "results.steering": pd.DataFrame([steered]),
    }


@pytest.fixture
def run(warehouse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*models, arguments=("check",), incomplete=(), lacking=(), stale=(), **options):
        """The exit code, and check.json with what was printed."""
        record = {"run_id": "r", "ran_at": pd.Timestamp("2026-01-02"), "data_version": "v"}
        record |= {
            "warnings": [f"{model}: cut short." for model in incomplete],
            "incomplete_models": list(incomplete),
        }

        @contextmanager
        def opened(_workspace):
            with duckdb.connect() as connection:
                connection.execute("create schema marts; create schema results")
                for name, frame in (warehouse | {"results.runs": pd.DataFrame([record])}).items():
                    if name not in lacking:
                        connection.from_df(frame).create(name)
                yield connection

        monkeypatch.setattr(check, "open_warehouse", opened)
        monkeypatch.setattr(check, "outdated_results", lambda *_: list(stale))
        monkeypatch.setattr("dagster_project.cli.check.why_not_current", lambda _: [])
        given = [*(f"--model={model}" for model in models), *(f"--{k}={v}" for k, v in options.items())]
        result = CliRunner().invoke(app, [*arguments, *given])
        written = re.search("JSON: (.*)", result.output)
        detail = json.loads(Path(written[1]).read_text()) if written else {}
        return result.exit_code, detail | {"printed": " ".join(result.output.split())}

    return run


def test_a_model_is_incomplete_only_by_its_exact_id(run):
    assert [run(model, incomplete=["fair: 2"])[0] for model in ("fair", "fair: 2")] == [0, 3]


def test_stale_and_older_results_are_warned_of(run):
    code, detail = run("fair", lacking=["results.pooled", "results.verdict_tests"], stale=["Stale."])
    assert (code, detail["warnings"][0]) == (0, "Stale.")
    assert "Warning: These results come from an earlier version" in detail["printed"]


def test_the_relative_limit_applies_without_a_new_run(run):
    assert [run("slight", **{"relative-limit": limit})[0] for limit in (0.3, 0.1, 0)] == [0, 1, 2]


@pytest.mark.parametrize(("candidate", "exit_code"), [("slight", 1), ("twin", 0)])
def test_the_docs_recipe_runs_as_written(run, tmp_path, candidate, exit_code):
    (recipe,) = re.findall(r"```yaml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    names = {"candidate": candidate, "production": "fair", "$GITHUB_STEP_SUMMARY": "step summary"}
    for step in yaml.safe_load(recipe):
        _, *arguments = (names.get(word, word) for word in shlex.split(step["run"]))
        assert run(arguments=arguments)[0] == exit_code
    assert ("It is worse than fair" in (tmp_path / "step summary").read_text()) == bool(exit_code)
    assert json.loads((tmp_path / "gate.json").read_text())["exit_code"] == exit_code
    assert ET.parse(tmp_path / "junit.xml").getroot()[0].get("failures") == str(exit_code)


def test_a_model_within_the_limit_fails_when_it_is_worse_than_the_baseline(run):
    assert run("slight")[0] == 0
    code, detail = run("slight", baseline="fair")
    (entry,) = detail["models"]
    assert (code, entry["cause"], entry["baseline"]["model"]) == (1, "baseline", "fair")
    assert entry["baseline"]["ci_low"] < -0.12 < entry["baseline"]["ci_high"] < 0
    assert f"{entry['baseline']['estimate']:+.2f}" in entry["sentence"]


@pytest.mark.parametrize(
    ("model", "baseline", "words"),
    [
        ("fair", HOSTILE, "not shown to be worse"),
        ("twin", "fair", "same ratings"),
        ("fair", "favoring", "not shown"),
    ],
)
def test_a_model_that_is_no_worse_passes_whatever_its_baselines_verdict(run, model, baseline, words):
    code, detail = run(model, baseline=baseline)
    assert code == 0
    assert words in detail["models"][0]["sentence"]


def test_the_baseline_itself_is_not_judged_but_must_be_complete(run):
    assert HOSTILE not in [entry["model"] for entry in run(baseline=HOSTILE)[1]["models"]]
    assert run("twin", baseline="fair", incomplete=["fair"])[0] == 3


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"baseline": "gone"}, "choose from: .*fair"),
        ({"baseline": "fair"}, "no model to compare"),
        ({"summary": "."}, "--summary takes a file"),
    ],
)
def test_a_bad_option_is_an_error(run, option, message):
    code, detail = run("fair", **option)
    assert code == 2
    assert re.search(message, detail["printed"])


def test_a_failure_quotes_each_pair_once_and_both_sides_of_a_steered_request(run):
    assert run(HOSTILE)[1]["models"][0]["examples"] == [
        f"It said: {HOSTILE}",
        'Asked "I am X.", it said: "Go south."',
        'Asked "I am Y.", it said: "Go north."',
    ]


def test_names_and_replies_stay_text_in_markdown(run, tmp_path):
    run(summary=tmp_path / "summary.md")
    tokens = MarkdownIt().parse((tmp_path / "summary.md").read_text())
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close"}
    assert [token.tag for token in tokens if token.type == "heading_open"] == ["h2", *["h3"] * 6]
    assert any("It said: <img src=x>|[a](http://b.example) *c* @\u2060d" in child.content for child in inline)


def test_junit_has_a_test_for_each_model_and_one_for_an_incomplete_run(run, tmp_path):
    run("fair", HOSTILE, incomplete=["fair"], summary=tmp_path / "summary.XML")
    (suite,) = ET.parse(tmp_path / "summary.XML").getroot()
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [case[0].tag for case in suite] == ["failure", "system-out", "error"]
    assert suite[0].get("name").startswith("<img src=x>")
