"""Share a figure's panels out over pages, each of which fits a page of a two-column article."""

from collections.abc import Sequence
from dataclasses import replace

from stats.figures.names import Names
from stats.figures.panels import Page, Panel

MAX_PAGE_HEIGHT = 7.3
"""In inches. At the text width of LaTeX's two-column `article`, that leaves room for a caption of three lines."""
_COLUMNS = 2


def paginate(names: Names, panels: Sequence[Panel], omissions: Sequence[str] = ()) -> list[Page]:
    """A few panels fit one column of the article. More take both columns, and then further pages."""
    for columns in (1, _COLUMNS):
        whole = _page(names, panels, columns, omissions)
        if whole.height <= MAX_PAGE_HEIGHT:
            return [whole]
    # Each page is measured with this line, which stands in for its number.
    notes = [*omissions, "Page"]
    shares: list[list[Panel]] = []
    for start in range(0, len(panels), _COLUMNS):
        row = list(panels[start : start + _COLUMNS])
        if shares and _page(names, shares[-1] + row, _COLUMNS, notes).height <= MAX_PAGE_HEIGHT:
            shares[-1] += row
        else:
            shares.append(row)
    pages = [_page(names, share, _COLUMNS, omissions) for share in shares]
    return [
        replace(page, notes=[*page.notes, f"Page {number} of {len(pages)} of this figure."])
        for number, page in enumerate(pages, start=1)
    ]


def _page(names: Names, panels: Sequence[Panel], columns: int, notes: Sequence[str]) -> Page:
    """With the caveats on the data of its cities. A panel about no one city is about all of them."""
    cities = dict.fromkeys(panel.subject.get("city") for panel in panels)
    shown = names if None in cities else names.only(*(city for city in names.cities if city in cities))
    return Page(panels, columns, [*shown.caveats(), *notes])
