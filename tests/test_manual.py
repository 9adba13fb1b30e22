"""Every link in the manual, and every page that the code names, leads somewhere."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
SOURCE_FOLDERS = (
    "atlas",
    "benchmarks",
    "dagster_project",
    "data",
    "dbt/macros",
    "dbt/models",
    "docs",
    "elicitation",
    "scripts",
    "stats",
    "tests",
)
MARKDOWN = MarkdownIt().enable("table")


def source_files(*suffixes: str) -> list[Path]:
    nested = (path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*"))
    return sorted(path for path in (*ROOT.iterdir(), *nested) if path.suffix in suffixes and path.is_file())


def anchors_of(page: Path) -> Iterator[str]:
    """The anchors that GitHub gives to the page's headings."""
    tokens = MARKDOWN.parse(page.read_text(encoding="utf-8"))
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children or ())
            yield re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")


def links_of(page: Path) -> Iterator[str]:
    for block in MARKDOWN.parse(page.read_text(encoding="utf-8")):
        for token in block.children or ():
            if token.type in ("link_open", "image"):
                yield str(token.attrs.get("href") or token.attrs["src"])


def is_broken(link: str, page: Path) -> bool:
    address = urlsplit(link)
    if address.scheme:
        return False
    target = page.parent / address.path if address.path else page
    if not target.exists():
        return True
    return bool(address.fragment) and address.fragment not in anchors_of(target)


@pytest.mark.parametrize("page", source_files(".md"), ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_and_anchor_resolves(page):
    assert [link for link in links_of(page) if is_broken(link, page)] == []


def test_every_page_that_the_code_names_exists():
    files = [ROOT / "Makefile", *source_files(".py", ".sql", ".yaml", ".yml", ".toml", ".html", ".js")]
    broken = [
        (str(file.relative_to(ROOT)), link)
        for file in files
        for link in re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", file.read_text(encoding="utf-8"))
        if is_broken(link, ROOT / "README.md")
    ]
    assert broken == []


def test_a_missing_page_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The `check` command\n\n[a](#the-check-command) [b](#gone) [c](gone.md)\n")
    assert [link for link in links_of(page) if is_broken(link, page)] == ["#gone", "gone.md"]
