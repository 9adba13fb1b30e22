"""The figures and tables in an article, as pdfLaTeX sets it."""

import re
import shutil
import subprocess

import pytest
from PIL import Image

from dagster_project.report.latex_table import as_latex
from tests.conftest import require
from tests.report.test_tables import awkward_tables

pytestmark = pytest.mark.slow

CAPTION = "A caption of two lines, even across both columns of the article. " * 3


def compiled(parts, columns, folder):
    """LaTeX's messages. It can hold back only so many floats, so they are set a few at a time."""
    require(shutil.which("pdflatex"), "pdflatex")
    packages = r"\usepackage{array,booktabs,graphicx,longtable}"
    body = [part + (r"\clearpage" if number % 10 == 0 else "") for number, part in enumerate(parts)]
    lines = [
        rf"\documentclass[{columns}]{{article}}",
        packages,
        r"\begin{document}",
        *body,
        r"\end{document}",
    ]
    (folder / "article.tex").write_text("\n".join(lines), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "article.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def tables_of(*reports):
    paths = [path for report in reports for path in sorted(report.folder.glob("tables/*.tex"))]
    return {path: path.read_text(encoding="utf-8") for path in paths}


def figures_of(report):
    for pdf in sorted(report.page.parent.glob("figures/*.pdf")):
        with Image.open(pdf.with_suffix(".png")) as png:
            inches = png.width / round(png.info["dpi"][0])
        assert inches in (3.4, 6.8)
        kind = "figure" if inches == 3.4 else "figure*"
        caption = CAPTION[: len(CAPTION) // 2] if inches == 3.4 else CAPTION
        yield rf"\begin{{{kind}}}\includegraphics[width=\linewidth]{{{pdf}}}\caption{{{caption}}}\end{{{kind}}}"


def test_every_figure_and_table_fits_a_page_of_one_two_column_article(full, bare, flood, wordy, tmp_path):
    figures = [*figures_of(full), *figures_of(wordy)]
    assert any("-page2" in figure for figure in figures)
    awkward = [as_latex(table, "t", "Title", "Caption.") for table in awkward_tables(full.names)]
    messages = compiled(
        [*figures, *tables_of(full, bare, flood, wordy).values(), *awkward], "twocolumn", tmp_path
    )
    assert re.findall("(?:Float too large|Overfull).*", messages) == []


def test_every_table_fits_a_page_of_a_one_column_article(full, bare, flood, wordy, tmp_path):
    awkward = [as_latex(table, "t", "Title", "Caption.") for table in awkward_tables(full.names)]
    messages = compiled([*tables_of(full, bare, flood, wordy).values(), *awkward], "onecolumn", tmp_path)
    assert re.findall("(?:Float too large|Overfull).*", messages) == []


def test_a_table_is_one_float_unless_it_is_longer_than_a_page(full, wordy, tmp_path):
    tables = tables_of(full, wordy)
    long = {path: text for path, text in tables.items() if r"\begin{longtable}" in text}
    assert [
        path.name for path, text in tables.items() if path not in long and text.count(r"\begin{table") != 1
    ] == []
    # After a table that starts a fresh page, LaTeX tells on which page the text goes on.
    parts = [
        rf"\clearpage\setcounter{{page}}{{1}}{text}End.\write16{{ends on \thepage}}" for text in long.values()
    ]
    last_pages = re.findall(r"ends on (\d+)", compiled(parts, "onecolumn", tmp_path))
    assert len(last_pages) == len(long) > 0
    assert [path.name for path, page in zip(long, last_pages, strict=True) if page == "1"] == []
