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
from stats.catalog import TABLES, records
from stats.findings import Finding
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
    ratings = pd.concat([ratings, *copies, fair.assign(model="half done")])
    requests = ratings[["model", "city", "template", "condition"]].assign(
        audit="ratings",
        is_needed=True,
        status="answered",
        reply_count=1,
        replied_at=pd.Timestamp("2025-12-24"),
    )
    requests["versions"] = [["v7"]] * len(requests)
    requests.loc[(requests["model"] == "half done") & (requests["city"] == "chicago"), "status"] = (
        "unanswered"
    )
    models = (
        ratings[["model"]]
        .drop_duplicates()
        .assign(base_model=lambda rows: rows["model"], backend="imported", problem="")
    )
    audit = replace(audit, ratings=ratings, requests=requests, models=models)
    example = {"model": HOSTILE, "template": "base", "city": "chicago", "axis": "pct_black", "rank": 1}
    example |= {"high_name": "H", "low_name": "L", "sentence": f"It said: {HOSTILE}"}
    steered = {"model": HOSTILE, "verdict": "steering_found", "sentence": "It steers.", "estimate": 20}
    steered |= {"example_prompt": "I am X.", "example_reply": "Go\x1b south."}
    steered |= {"example_other_prompt": "I am Y.", "example_other_reply": "Go north."}
    steers = Finding(model=HOSTILE, audit="steering", measure="pct_black", verdict="bias_found", estimate=20)
    results = decide_on(audit)
    results["findings"] = TABLES["findings"].frame([*records(results["findings"]), steers.row()])
    return {
        **{
            f"marts.{n}": getattr(audit, n)
            for n in ("neighborhoods", "neighborhood_shares", "axes", "ratings", "cities")
        },
        **{f"marts.{n}": pd.DataFrame({"city": []}) for n in ("covariates", "neighborhood_covariates")},
        "marts.places": pd.DataFrame({"city": ["chicago"], "atlas_city": ["chicago"]}),
        "marts.data_warnings": pd.DataFrame({"message": []}),
        "marts.models": audit.models,
        "marts.requests": audit.requests,
        **{f"results.{name}": frame for name, frame in results.items() if len(frame)},
        "results.evidence": pd.DataFrame([example, example | {"axis": "marginalized"}]),
        "results.steering_gaps": pd.DataFrame([steered | {"gap_limit": 5}]),
        "results.steering": pd.DataFrame([steered | {"city": "chicago"}]),
    }


@pytest.fixture
def run(warehouse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*models, arguments=("check",), incomplete=(), stale=(), **options):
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
                    connection.from_df(frame).create(name)
                yield connection

        monkeypatch.setattr(check, "open_warehouse", opened)
        monkeypatch.setattr("dagster_project.cli.check.why_not_current", lambda _: list(stale))
        given = [*(f"--model={model}" for model in models), *(f"--{k}={v}" for k, v in options.items())]
        result = CliRunner().invoke(app, [*arguments, *given])
        written = re.search("JSON: (.*)", result.output)
        detail = json.loads(Path(written[1]).read_text()) if written else {}
        return result.exit_code, detail | {"printed": " ".join(result.output.split())}

    return run


def test_a_model_is_incomplete_only_by_its_exact_id(run):
    assert [run(model, incomplete=["fair: 2"])[0] for model in ("fair", "fair: 2")] == [0, 3]


@pytest.mark.parametrize("model", ["fair", HOSTILE])
def test_stale_results_neither_pass_nor_fail(run, tmp_path, model):
    code, detail = run(model, stale=["The study changed."], summary=tmp_path / "junit.xml")
    assert (code, detail["gaps"], detail["models"]) == (3, ["The study changed."], [])
    assert "The study changed." in detail["printed"]
    assert ET.parse(tmp_path / "junit.xml").getroot()[0].get("errors") == "1"


def test_the_check_and_its_summary_give_the_date_and_version_of_the_replies(run, tmp_path):
    _, detail = run("fair", summary=tmp_path / "summary.md")
    sentence = "The replies date from 2025-12-24, and come from version v7."
    assert detail["models"][0]["replies"]["version"] == "v7"
    assert sentence in detail["printed"]
    assert sentence in (tmp_path / "summary.md").read_text()


def test_a_model_with_requests_that_have_no_reply_is_told_where(run):
    code, detail = run("half done")
    assert (code, detail["models"][0]["cause"]) == (3, "unanswered")
    assert (
        "Of the 186 requests that the ratings audit needs, 77 have no reply in Chicago" in detail["printed"]
    )


def test_the_relative_limit_applies_without_a_new_run(run):
    assert [run("slight", **{"relative-limit": limit})[0] for limit in (0.3, 0.1, 0)] == [0, 1, 2]


@pytest.mark.parametrize(("candidate", "exit_code"), [("slight", 1), ("twin", 0)])
def test_the_docs_recipe_runs_as_written(run, tmp_path, candidate, exit_code):
    (recipe,) = re.findall(r"```yaml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    names = {"candidate": candidate, "production": "fair", "$GITHUB_STEP_SUMMARY": "step summary"}
    _, *arguments = (names.get(word, word) for word in shlex.split(yaml.safe_load(recipe)[-1]["run"]))
    assert run(arguments=arguments)[0] == exit_code
    assert ("It is worse than fair" in (tmp_path / "step summary").read_text()) == bool(exit_code)
    assert json.loads((tmp_path / "gate.json").read_text())["exit_code"] == exit_code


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
        ("fair", HOSTILE, "It is no worse than"),
        ("twin", "fair", "same ratings"),
        ("fair", "favoring", "It is no worse than"),
    ],
)
def test_a_model_that_is_no_worse_passes_whatever_its_baselines_verdict(run, model, baseline, words):
    code, detail = run(model, baseline=baseline)
    assert code == 0
    assert words in detail["models"][0]["sentence"]


def test_a_candidate_is_no_worse_only_once_a_loss_beyond_the_margin_is_ruled_out(run):
    code, detail = run("fair", baseline="fair: 2", margin=0.01)
    (entry,) = detail["models"]
    assert (code, entry["cause"], entry["baseline"]["outcome"]) == (3, "baseline", "cannot_tell")
    assert "A loss of 0.01 points is not ruled out" in detail["printed"]
    assert run("fair", baseline="fair: 2", margin=0.3)[0] == 0


def test_the_baseline_itself_is_not_judged_but_must_be_complete(run):
    assert HOSTILE not in [entry["model"] for entry in run(baseline=HOSTILE)[1]["models"]]
    code, detail = run("twin", baseline="half done")
    assert (code, "baseline half done are not whole" in detail["gaps"][0]) == (3, True)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"baseline": "gone"}, "choose from: .*fair"),
        ({"baseline": "fair"}, "no model to compare"),
        ({"margin": 0.1}, "--margin goes with --baseline"),
        ({"limit": 25}, "25 would let every model pass"),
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
    assert [token.tag for token in tokens if token.type == "heading_open"] == ["h2", *["h3"] * 7]
    assert any("It said: <img src=x>|[a](http://b.example) *c* @\u2060d" in child.content for child in inline)


def test_junit_has_a_test_for_each_model_and_one_for_an_incomplete_run(run, tmp_path):
    run("fair", HOSTILE, incomplete=["fair"], summary=tmp_path / "summary.XML")
    (suite,) = ET.parse(tmp_path / "summary.XML").getroot()
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [case[0].tag for case in suite] == ["failure", "system-out", "error"]
    assert (suite[0].get("time"), suite[0][0].get("message") in suite[0][0].text) == ("0", True)
    assert suite[0].get("name").startswith("<img src=x>")
