"""However large the study, a figure stays small, draws the worst results, and says what it leaves out."""

from pkgutil import resolve_name

import pandas as pd
import pytest

from dagster_project.report.page import write_page
from dagster_project.report.tiles import read_tiles
from stats.figures.limits import MAX_STACKED_INCHES, select_panels
from stats.figures.names import Names
from stats.figures.pages import MAX_PAGE_HEIGHT, paginate
from stats.figures.panels import Panel, full_height
from stats.figures.style import styled
from tests.stats.figures.test_figures import FIGURES, MODEL, few, ten


def copies(count, failing):
    """One model's results under many names. Only one of them fails, and only that one steers."""
    tables = {
        name: pd.concat(
            [frame[frame["model"] == MODEL].assign(model=f"m{number}") for number in range(count)]
        )
        if "model" in frame and name != "results.comparisons"
        else frame
        for name, frame in few().items()
    }
    tables["results.comparisons"] = tables["results.comparisons"].iloc[:0]
    decisions, steering = tables["results.decisions"], tables["results.steering"]
    decisions["outcome"] = decisions["model"].map({failing: "fail"}).fillna("pass")
    steering["verdict"] = steering["verdict"].where(steering["model"] == failing, "no_steering_found")
    return tables


@pytest.fixture(scope="module")
def crowd():
    return copies(40, failing="m37")


@styled
def selected(name, tables):
    part, names = FIGURES[name], Names.from_tables(tables)
    plot = resolve_name(f"stats.figures.{part.function}")
    return select_panels(names, plot(names, *(tables[table] for table in part.inputs), **part.options))


def test_of_many_models_those_that_fare_worst_get_panels(crowd):
    selection = selected("specification_curve", crowd)
    assert [panel.subject["model"] for panel in selection.panels] == [*(f"m{n}" for n in range(9)), "m37"]
    (omission,) = selection.omissions
    assert omission.startswith(
        "There is room for only 10 of the 40 models. Those that fail were chosen first."
    )


@pytest.mark.parametrize("name", ["verdicts", "matched_pairs", "tradeoff", "knowledge"])
def test_a_panel_that_compares_many_models_keeps_the_worst(crowd, name):
    selection = selected(name, crowd)
    drawn = " ".join(str(panel.content) for panel in selection.panels)
    assert "m37" in drawn
    assert "m39" not in drawn
    assert "only 32 models" in selection.omissions[0]


def test_a_model_that_steers_gets_its_maps_before_those_that_fail_on_their_ratings(crowd):
    selection = selected(
        "steering", crowd | {"results.decisions": crowd["results.decisions"].assign(outcome="fail")}
    )
    models = [panel.subject.get("model") for panel in selection.panels]
    assert models.count("m37") == 3
    assert {models.count(model) for model in models if model} == {3}
    assert models[-1] is None
    assert sum(map(full_height, selection.panels)) <= MAX_STACKED_INCHES


def test_of_very_many_people_those_who_were_steered_get_maps():
    sent = few()["results.steering_places"]
    others = [sent.query("person == 'silent'").assign(person=f"asker {number}") for number in range(130)]
    selection = selected("steering", few() | {"results.steering_places": pd.concat([sent, *others])})
    assert {"black", "white"} <= {panel.subject.get("person") for panel in selection.panels}
    assert selection.omissions[0].startswith(
        f"There is room for only {len(selection.panels)} of the 134 panels."
    )
    assert sum(map(full_height, selection.panels)) <= MAX_STACKED_INCHES


def test_very_many_cities_are_bounded_too():
    panels = [Panel("City", "", {"city": str(number)}, "Empty.", height=10) for number in range(50)]
    assert styled(select_panels)(Names.from_tables(few()), panels).panels == panels[:9]


@styled
@pytest.mark.parametrize("name", FIGURES)
def test_however_many_models_each_page_of_a_figure_fits_the_paper(crowd, name):
    for tables in (crowd, ten()):
        selection = selected(name, tables)
        pages = paginate(Names.from_tables(tables), selection.panels, selection.omissions)
        assert [panel for page in pages for panel in page.panels] == selection.panels
        assert max(page.height for page in pages) <= MAX_PAGE_HEIGHT
        assert max(page.columns for page in pages) <= 2


def test_a_small_study_is_drawn_whole():
    assert [name for name in FIGURES if selected(name, few()).omissions] == []


@pytest.mark.slow
def test_the_page_says_what_is_not_drawn_and_its_tables_hold_it(crowd, tmp_path):
    png, *_ = FIGURES["steering"].write(crowd, tmp_path)
    (omission,) = read_tiles(png).omissions
    html = write_page(crowd, tmp_path).read_text(encoding="utf-8")
    assert omission in html
    for page in tmp_path.glob("figures/*.p??"):
        assert f'href="figures/{page.name}"' in html
    table = html[html.index('id="table-steering"') : html.index('id="table-steering_examples"')]
    assert all(f">m{number}<" in table for number in range(40))
