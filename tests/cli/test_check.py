"""`placebias check` on a warehouse that holds synthetic results."""

import json
import xml.etree.ElementTree as ET
from contextlib import contextmanager
from dataclasses import replace

import duckdb
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from dagster_project.cli import check
from dagster_project.core.errors import InputError
from tests.stats.audits import Rater, make_audit, z
from tests.stats.decisions import decide_on
from tests.stats.lookup import rows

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
    return {
        **{
            f"marts.{n}": getattr(audit, n)
            for n in ("neighborhoods", "neighborhood_shares", "axes", "ratings", "cities")
        },
        **{f"results.{name}": frame for name, frame in decide_on(audit).items() if len(frame)},
        "results.evidence": pd.DataFrame([example | {"sentence": f"It said: {HOSTILE}"}]),
    }


@pytest.fixture
def run(warehouse, tmp_path, monkeypatch):
    def run(*models, incomplete=(), lacking=(), stale=(), **options):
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
        code = check.check_verdicts(tmp_path, models, (), None, None, tmp_path / "check.json", **options)
        return code, json.loads((tmp_path / "check.json").read_text())

    return run


def test_a_model_is_incomplete_only_by_its_exact_id(run):
    assert [run(model, incomplete=["fair: 2"])[0] for model in ("fair", "fair: 2")] == [0, 3]


def test_stale_and_older_results_are_warned_of(run, capsys):
    code, detail = run("fair", lacking=["results.pooled", "results.verdict_tests"], stale=["Stale."])
    assert (code, detail["warnings"][0]) == (0, "Stale.")
    assert "Warning: These results come from an earlier version" in capsys.readouterr().out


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
    ("baseline", "message"), [("gone", "(?s)choose from: .*fair"), ("fair", "no model to compare")]
)
def test_a_bad_baseline_is_an_error(run, baseline, message):
    with pytest.raises(InputError, match=message):
        run("fair", baseline=baseline)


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
