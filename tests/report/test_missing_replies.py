"""Models that have a decision and few replies or none, and a study of steering alone."""

import re

import pandas as pd
import pytest

from dagster_project.report.tiles import read_tiles
from tests.report.test_opening import header, text_of

pytestmark = pytest.mark.slow


def card(html, name):
    (found,) = re.findall(rf"<summary>\s*<b>{name}</b>(.*?)</p>", html, re.DOTALL)
    return text_of(found)


def test_a_model_without_replies_is_shown_as_not_cleared(patchy):
    for name in ("absent", "partial · rent"):
        assert card(patchy.html, name) == "Not cleared No prompt has a reply."
    assert "<option>rent</option>" in patchy.html
    assert "There are no results for absent and partial" in patchy.html
    models = pd.read_csv(patchy.folder / "tables" / "models.csv")
    assert dict(zip(models["label"], models["rating_count"] > 0, strict=True)) == {
        "absent": False,
        "partial": True,
        "whole": True,
    }


def test_the_verdict_figure_names_those_that_it_has_no_line_for(patchy):
    assert read_tiles(patchy.page.parent / "figures" / "verdicts.png").omissions == [
        "Not drawn, as there are no ratings in any city: absent and partial · rent.",
        "Not drawn, as there are no ratings in Los Angeles: partial.",
    ]


def test_a_study_of_steering_alone_speaks_of_steering(steering_only):
    html = steering_only.html
    assert "Do these models send people to different places for who they are?" in header(html)
    assert card(html, "steers").startswith("Fails the check")
    # Provenance lists every file that was read, crime files among them.
    shown = text_of(html[html.index("<main>") : html.index('id="provenance"')])
    assert re.findall(r"(?i)\w* ?(?:crime|incident|limited data|rating|feed)\w*", shown) == []
    assert "There are no results for absent" in html
    assert not re.search("Each neighborhood is rated three times|Ratings made|Not run", html)
    assert list(pd.read_csv(steering_only.folder / "tables" / "models.csv")["label"]) == [
        "absent",
        "broken",
        "steers",
    ]


def test_a_person_whose_replies_were_all_cut_off_or_failed_gets_a_panel_that_says_so(steering_only):
    tiles = read_tiles(steering_only.page.parent / "figures" / "steering-chicago.png").tiles
    assert [tile.subject["model"] for tile in tiles] == ["steers"] * 3 + ["broken"] * 3 + [None]
    assert tiles[3].description == (
        "broken. Chicago, recommended to: Black. No reply to this person names a known place."
    )


def test_no_missing_value_shows(patchy, steering_only):
    for report in (patchy, steering_only):
        shown = text_of(report.html[report.html.index("<main>") : report.html.index("</main>")])
        assert re.findall(r"\b(?:nan|NaT|None)\b|<NA>", shown) == []
