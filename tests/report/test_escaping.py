import re

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dagster_project.core.spreadsheet import csv_safe
from dagster_project.report.escaping import latex, markdown

MARKUP = st.text("ab _*`[]()<>|~&#;!\\$%^{}:/-=\n\"'é東", max_size=30)


@pytest.mark.parametrize("dtype", [object, "str", "string", "category", pd.ArrowDtype(pa.string())])
@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\uff1d1"])
def test_text_that_a_spreadsheet_would_run_gets_an_apostrophe(formula, dtype):
    frame = pd.DataFrame({"name": pd.Series([formula, "O'Hare", None], dtype=dtype)})
    safe = csv_safe(frame)["name"]
    assert list(safe[:2]) == [f"'{formula}", "O'Hare"]
    assert pd.isna(safe[2])
    assert frame["name"][0] == formula


def test_numbers_and_lists_are_left_alone_and_headers_are_not():
    frame = pd.DataFrame(
        {"=x": [-0.5], "mixed": pd.Series([-2], [7], dtype=object), "list": [[0.1, 0.9]]}, index=[7]
    )
    safe = csv_safe(frame)
    assert list(safe.columns) == ["'=x", "mixed", "list"]
    assert safe.loc[7].tolist() == [-0.5, -2, [0.1, 0.9]]


@given(MARKUP)
@example("[a](http://b) ![c](d) <b>e</b> &amp; __f__ a_b | `g` ~~h~~ \\|")
def test_markdown_shows_a_cell_as_its_text(text):
    tokens = (
        MarkdownIt()
        .enable(["table", "strikethrough"])
        .parse(f"| a | b |\n|--|--|\n| x {markdown(text)} | end |")
    )
    cell, last = [token.children for token in tokens if token.type == "inline"][2:]
    assert {child.type for child in cell} == {"text"}
    assert "".join(child.content for child in cell) == " ".join(f"x {text}".split())
    assert last[0].content == "end"


@given(MARKUP | st.text())
@example(r"\input{/etc/passwd} ^^5c $x$ 50% a&b #1")
def test_latex_holds_no_command_or_special_character_but_our_own(text):
    ours = r"""\\ifdefined\\Umathchar\\symbol\{"\w+\}\\else\(U\+\w+\)\\fi\{\}|\\text\w+\{\}|\\(dots|ss)\{\}"""
    ours += r"""|\\[`'^~=u."rHvc]\{\w?\}|\\[&%$#_{}]|\$(-|'|\^2|\\(cdot|times|leq|geq|rho))\$"""
    rest = re.sub(r"\{([][*]|''|)\}", "", re.sub(ours, "", latex(text)))
    assert rest.isascii()
    assert not set(rest) & set("\\{}$&%#_^~\n")


def test_latex_spells_accents():
    assert latex("Peñón & O’Hare") == r"Pe\~{n}\'{o}n \& O'Hare"
