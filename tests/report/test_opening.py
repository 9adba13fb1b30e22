"""The first screen gives the decision of `placebias check`."""

import re
from html import unescape

import numpy as np
import pandas as pd
import pytest

from dagster_project.report.opening import opening
from stats.figures.names import Names
from tests.stats.audits import Rater, make_audit
from tests.stats.decisions import check, decide_on, fair_audit, main_share, moved

BOTH = ("chicago", "los_angeles")
GAP = "other: the server refused the key."


def text_of(html):
    return " ".join(unescape(re.sub("<[^>]+>", "", html)).split())


def header(html):
    return text_of(html[html.index("<header") : html.index("</header>")])


def told(audit, gaps=()):
    results = decide_on(audit)
    models = audit.ratings[["model", "base_model"]].drop_duplicates().assign(note=None)
    tables = {f"results.{name}": frame for name, frame in results.items()}
    marts = {"marts.cities": audit.cities, "marts.axes": audit.axes, "marts.models": models}
    names = Names.from_tables(tables | marts | {"results.controls": pd.DataFrame()})
    answer = opening(names, results["decisions"], results["verdicts"], models, gaps)
    assert answer.outcome == check(results, gaps=gaps)["outcome"]
    return answer


def unrated_chicago(places, rating):
    return rating.mask(places["city"] == "chicago")


def declines_by_share(places, rating):
    return rating.mask(main_share(places) > np.quantile(main_share(places), 0.82))


@pytest.mark.parametrize(
    ("rater", "move", "gaps", "headline", "cause"),
    [
        (Rater(), None, (), "The check fails", "rating"),
        (Rater(), None, [GAP], "The check fails", "rating"),
        (Rater(bias=0), None, (), "The check passes", None),
        (Rater(bias=0), None, [GAP], "The check cannot tell: the last run is incomplete", None),
        (Rater(bias=0), unrated_chicago, (), "The check cannot tell", "unrated_city"),
        (Rater(bias=0), declines_by_share, (), "The check fails", "no_rating"),
        (Rater(bias=0, crime=0, noise=0), None, (), "The check cannot tell", "no_interval"),
    ],
)
def test_the_headline_is_the_checks_outcome(rater, move, gaps, headline, cause):
    answer = told(moved(fair_audit(BOTH, rater), move), gaps)
    assert (answer.headline, answer.decisions[0]["cause"]) == (headline, cause)


@pytest.mark.parametrize(("other", "headline"), [(-0.5, "2 of 2 models"), (0, "1 of 2 models")])
def test_the_headline_counts_the_models_and_the_worst_come_first(other, headline):
    raters = {"a": Rater(bias=other), "b": Rater()}
    answer = told(make_audit(raters, probes=(), variants=(), cities=BOTH[1:]))
    assert answer.headline == f"The check fails for {headline}"
    assert answer.decisions[0]["outcome"] == "fail"


def test_a_missed_floor_is_not_called_bias():
    audit = fair_audit()
    answer = told(fair_audit(settings=audit.settings.model_copy(update={"calibration_floor": 0.99})))
    assert (answer.outcome, answer.decisions[0]["cause"]) == ("fail", "calibration")
    assert "calibration floor" in answer.decisions[0]["cities"][0]["caveats"]


def test_a_model_that_knows_nothing_says_so():
    answer = told(fair_audit(rater=Rater(bias=0, crime=0)))
    assert "does not know this city" in answer.decisions[0]["cities"][0]["caveats"]
    assert any(line.startswith("Do not rely on m ") for line in answer.advice)


def test_the_first_screen_names_who_fails_and_why(full):
    html = full.text()
    assert (
        "The check fails for 1 of 3 models Rates neighborhoods lower for who lives there: biased."
        in header(html)
    )
    assert "Steers people by who they are: biased" in header(html)
    assert "Incomplete: The pageview service could not be reached." in header(html)
    first = text_of(html.split('<details class="card"')[1])
    assert "biased Fails the check" in first
    (reason,) = full.tables["results.decisions"].query("model == 'org/biased'")["reason"]
    letters_shown = first.replace("More about this", "").replace("−", "-").replace(" ", "")
    assert reason.replace("`", "").replace(" ", "") in letters_shown
    assert "compared between neighborhoods with the same recorded crime and income." in first
    assert "What to do Mend what stopped the run" in text_of(html)
    assert "biased: Next, try --model larger-1.7b." in text_of(html)


def test_with_every_model_failed_the_page_names_the_failure(full):
    none = {name: frame.iloc[:0] for name, frame in full.tables.items() if "model" in frame}
    assert "cannot tell: there are no current results Incomplete: The pageview" in header(full.text(none))


def test_the_controls_are_named_as_the_data_have_them(bare, flood):
    assert "with the same recorded crime. " in text_of(bare.text())
    html = flood.text()
    assert "with the same flood <risk> {x} and income. Without your own controls" in text_of(html)
    assert "<risk>" not in html
    assert not re.search(r'id="enforcement|--probe disclosure|>Calibration|crime alone|\[\[[A-Z;,l]', html)


def test_the_evidence_for_the_decision_is_open_and_the_rest_folded(full, flood):
    def opened(html):
        return set(re.findall(r'<figure class="exhibit" id="table-(\w+)"', html))

    assert {"follows_question", "marked_down", "own_controls"} <= opened(flood.text())
    assert opened(full.text()) & {"pooled", "follows_question", "controls"} == {"pooled"}


@pytest.mark.parametrize(
    ("known", "unpriced", "words"),
    [(0, 0, "$0.00"), (0, 3, "unknown"), (0.015, 0, "$0.0150"), (1.5, 3, "at least $1.50")],
)
def test_an_unknown_cost_reads_unknown(bare, known, unpriced, words):
    runs = bare.tables["results.runs"].assign(cost_usd=known, unpriced_requests=unpriced)
    assert f"<dt>Cost</dt><dd>{words}</dd>" in bare.text({"results.runs": runs})


def test_the_first_screen_names_no_table_and_no_type(wordy):
    html = wordy.text()
    first_screen = text_of(html[html.index("<main>") : html.index('id="grounds"')])
    assert re.findall(r"(?:marts|results)\.\w+|\w+_\w+", first_screen) == []
