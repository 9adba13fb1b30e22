"""The decision fits one screen, and keeps what matters most."""

import pytest

from dagster_project.cli.decision import MOST_LINES, MOST_WORDS, show_decision
from stats.release_gate import not_current
from tests.stats.audits import Rater, make_audit
from tests.stats.decisions import check, decide_on

BIASED = "biased\x1b[2J (recorded)"
OF_THE_RUN = {
    "warnings": [],
    "vintages": [],
    "data_notes": ["The crime counts of Los Angeles are estimates."],
}


@pytest.fixture(scope="module")
def results():
    raters = {BIASED: Rater(), "fair": Rater(bias=0), "noisy": Rater(bias=0, noise=2)}
    return decide_on(make_audit(raters, probes=(), variants=()))


@pytest.fixture
def printed(capsys, monkeypatch):
    def show(checked, *, width=100, verbose=False):
        monkeypatch.setenv("COLUMNS", str(width))
        monkeypatch.setenv("FORCE_COLOR", "1")
        models = [entry | {"examples": []} for entry in checked["models"]]
        show_decision(
            checked | OF_THE_RUN | {"models": models}, ["Report: report/index.html"], verbose=verbose
        )
        return capsys.readouterr().out

    return show


def assert_fits(text):
    assert len(text.splitlines()) <= MOST_LINES
    assert len(text.split()) <= MOST_WORDS


@pytest.mark.parametrize("width", [80, 120])
def test_each_model_gets_a_line_and_the_failure_gets_both_figures(printed, results, width):
    text = printed(check(results), width=width)
    assert_fits(text)
    assert max(map(len, text.splitlines())) <= width
    flat = " ".join(text.split())
    assert flat.startswith(
        "The check fails for 1 of 3 models. - biased [2J (recorded) fails. It rates places lower"
    )
    for part in (
        "- noisy is not cleared.",
        "- fair passes.",
        "out of 10. One with",
        "What to do next",
        "estimates",
    ):
        assert part in flat
    assert text.endswith("Report: report/index.html\n")
    assert "\x1b" not in text
    assert "results." not in text


def test_warnings_do_not_crowd_out_the_figures_of_a_failure(printed, results, monkeypatch):
    warnings = [f"Caveat {number} takes up a line of the screen." for number in range(20)]
    monkeypatch.setitem(OF_THE_RUN, "warnings", warnings)
    text = printed(check(results))
    assert_fits(text)
    assert "What was found" in text
    assert warnings[0] in text


def test_many_models_and_problems_still_fit(printed, results):
    checked = check(results, gaps=[f"Model {number} failed. " + "It said much. " * 40 for number in range(9)])
    checked["models"] = [
        entry | {"model": f"m{n}-{entry['outcome']}"} for entry in checked["models"] for n in range(25)
    ]
    text = printed(checked, width=80)
    assert_fits(text)
    assert "The check fails for 25 of 75 models." in text
    assert "7 more such problems" in text


def test_verbose_gives_every_sentence(printed, results):
    checked = check(results, models=["fair", "noisy"])
    flat = " ".join(printed(checked, verbose=True).split())
    assert all(row["sentence"] in flat for entry in checked["models"] for row in (entry, *entry["verdicts"]))


def test_a_model_that_failed_keeps_the_run_from_reading_as_a_pass(printed, results):
    text = printed(check(results, models=["fair"], gaps=["other: the server refused the key."]))
    assert text.startswith("\nThe check cannot tell: the last run is incomplete.")
    assert "- other: the server refused the key." in text


def test_stale_results_say_why(printed):
    text = printed(not_current(["The study has changed."]))
    assert text.startswith("\nThe check cannot tell: there are no current results.\n- The study has changed.")
