"""Control characters and the marks that turn text around are shown as their codes, in every file of the report."""

import json
import re
import unicodedata
import xml.etree.ElementTree as ET

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stats.figures.wording import visible
from tests.report.warehouses import Report, flood

RAW = "a\x1b[2J\x00\u202e\x9bz"
SHOWN = "a[U+001B][2J[U+0000][U+202E][U+009B]z"
TURNS_TEXT = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def unseen(text):
    return {
        character
        for character in set(text) - set("\t\r\n")
        if unicodedata.category(character) in ("Cc", "Cs")
        or unicodedata.bidirectional(character) in TURNS_TEXT
    }


@given(st.text(st.characters() | st.characters(categories=["Cc", "Cf", "Cs"])))
def test_no_such_character_is_left(text):
    assert unseen(visible(text)) == set()
    assert visible(visible(text)) == visible(text)


def test_ordinary_text_in_any_script_is_left_alone():
    text = "Peñón\t東京\r\na\u200cb 👩\u200d🦽\n"
    assert visible(text) == text


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """They are in a model's name, a neighborhood's name, the replies and a server's error."""
    tables = {
        name: frame.replace({"model": {"m": RAW}, "name": {"L Quarter 5": RAW}})
        for name, frame in flood().items()
    }
    for name in ("marts.ratings", "marts.control_prompts"):
        tables[name]["reply"] = f"Reply {RAW}"
    tables["results.runs"]["warnings"] = [[f"The server said {RAW}"], []]
    return Report(tables, tmp_path_factory.mktemp("control_characters"))


@pytest.mark.slow
def test_the_page_and_its_scripts_data_show_their_codes(report):
    assert unseen(report.html) == set()
    for place in (f"The server said {SHOWN}", f'<td class="reply">Reply {SHOWN}', f'<option value="{SHOWN}"'):
        assert place in report.html
    for data in re.findall(r'<script type="application/json"[^>]*>(.*?)</script>', report.html):
        assert SHOWN in data
        assert not re.search(r"\\x|\\u", repr(json.loads(data)))


@pytest.mark.slow
def test_the_tables_and_the_panels_show_their_codes(report):
    folder = report.page.parent
    for path in [*folder.glob("tables/*"), *folder.glob("figures/panels/*.svg")]:
        assert unseen(path.read_text(encoding="utf-8")) == set(), path.name
    assert set(pd.read_csv(folder / "tables" / "control_prompts.csv")["reply"]) == {f"Reply {SHOWN}"}
    for suffix in ("md", "tex"):
        assert "202E" in (folder / "tables" / f"control_prompts.{suffix}").read_text(encoding="utf-8")
    panel = ET.parse(folder / "figures" / "panels" / "calibration-los_angeles.1.svg")
    assert SHOWN in panel.getroot().itertext()
