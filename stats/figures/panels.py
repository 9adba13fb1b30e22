"""A figure as a grid of panels, each complete in itself, so that the page can show them one by one."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure, SubFigure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from matplotlib.textpath import text_to_path
from matplotlib.transforms import ScaledTranslation

from stats.catalog import Row
from stats.figures.style import FAINT, MUTED, WASH
from stats.figures.wording import visible

DPI = 200
WIDTH = 3.4
"""Of a panel, in inches: a journal's column."""
MAX_PANEL_HEIGHT = 5.8
"""In inches. That leaves a page room for the notes below the panel."""
_MARGIN = 0.08
_LINE = 0.13
"""The height of a line of text, in inches."""
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Symbol:
    label: str
    color: str
    marker: str = "o"
    is_hollow: bool = False

    @property
    def style(self) -> dict[str, Any]:
        fill = "white" if self.is_hollow else self.color
        return {"marker": self.marker, "markersize": 4.5, "mec": self.color, "mfc": fill, "linestyle": "none"}


@dataclass(frozen=True)
class Hotspot:
    """What the page says of a point, or of the area within `rings`. Both are in the axes' data units."""

    point: tuple[float, float]
    lines: Sequence[str]
    rings: Sequence[np.ndarray] = ()
    subject: Row | None = None
    """Its `model` and `template`, in a panel about all of them."""


@dataclass(frozen=True)
class Panel:
    title: str
    subtitle: str
    subject: Row
    """Its `city`, and its `model` and `template` if it is about one."""
    content: Callable[[Axes], Sequence[Hotspot]] | str
    """What draws it, or why it is empty."""
    height: float = 2.6
    """In inches, below the heading."""
    legend: Sequence[Symbol] = ()
    note: str = ""
    """Printed once below all the panels, for a figure that travels without the page."""
    omissions: Sequence[str] = ()
    """Sentences that say what the panel leaves out. They are printed below the panels."""
    has_finding: bool = False
    """Such a panel is kept first where a figure has no room for all."""


def full_height(panel: Panel) -> float:
    """In inches, with the heading and the legend."""
    return panel.height + _LINE * _line_count(panel)


def split_to_fit(items: Sequence[_Item], make_panel: Callable[[Sequence[_Item]], Panel]) -> list[Panel]:
    """One panel for all the items or, if that is too high for a page, as few as it takes."""
    panels = [make_panel(items)]
    size = len(items)
    while size > 1 and max(map(full_height, panels)) > MAX_PANEL_HEIGHT:
        size = min(size - 1, math.ceil(len(items) / (len(panels) + 1)))
        panels = [make_panel(items[start : start + size]) for start in range(0, len(items), size)]
    if len(panels) == 1:
        return panels
    return [
        replace(panel, title=f"{panel.title} ({number} of {len(panels)})")
        for number, panel in enumerate(panels, start=1)
    ]


@dataclass(frozen=True)
class Page:
    """The panels that go into one file, with the notes below them."""

    panels: Sequence[Panel]
    columns: int
    notes: Sequence[str] = ()

    @property
    def row_heights(self) -> list[float]:
        starts = range(0, len(self.panels), self.columns)
        return [max(map(full_height, self.panels[start : start + self.columns])) for start in starts]

    @property
    def footer(self) -> list[str]:
        notes = [*dict.fromkeys(panel.note for panel in self.panels if panel.note), *self.notes]
        return [fitted(note, self.columns * WIDTH - 2 * _MARGIN, size=7) for note in notes]

    @property
    def footer_height(self) -> float:
        return sum(note.count("\n") + 1.5 for note in self.footer) * _LINE

    @property
    def height(self) -> float:
        return sum(self.row_heights) + self.footer_height


def draw_page(page: Page) -> tuple[Figure, list[Sequence[Hotspot]]]:
    """The figure has a subfigure for each panel. The list has each panel's hotspots."""
    layout = ConstrainedLayoutEngine(w_pad=_MARGIN, h_pad=0.06, wspace=0, hspace=0)
    figure = Figure((page.columns * WIDTH, page.height), DPI, layout=layout)
    heights = [*page.row_heights, page.footer_height or 1e-6]
    grid = figure.add_gridspec(len(heights), page.columns, height_ratios=heights)
    hotspots = [_draw(figure.add_subfigure(grid[index]), panel) for index, panel in enumerate(page.panels)]
    footer = "\n".join(page.footer)
    figure.text(_MARGIN, _MARGIN, footer, size=7, color=MUTED, transform=figure.dpi_scale_trans)
    layout.execute(FigureCanvasAgg(figure).figure)
    # Otherwise each file that is saved would lay it out again.
    figure.set_layout_engine(None)
    return figure, hotspots


@lru_cache(maxsize=4096)
def fitted(text: str, width: float = WIDTH - 2 * _MARGIN, **font: Any) -> str:
    """Wrap the text to a width in inches. Every name that a user gave is drawn through this."""
    text = " ".join(visible(text).split())
    inches = text_to_path.get_text_width_height_descent(text, FontProperties(**font), False)[0] / 72
    return text if inches <= width else textwrap.fill(text, max(1, int(0.92 * len(text) * width / inches)))


def color_key(axes: Axes, title: str, colors: Sequence[str], breaks: Sequence[str]) -> None:
    """At the foot of the panel, in blank lines below its title. A colorbar would cost as much as the panel."""
    cell = axes.figure
    cell.supxlabel(fitted(title) + "\n \n ", size=8)
    inches = cell.dpi_scale_trans + ScaledTranslation(0, 0, cell.transSubfigure)  # type: ignore[arg-type]
    edges = np.linspace(0.3, WIDTH - 0.3, len(colors) + 1)
    boxes = [[(left, 0.2), (right, 0.2), (right, 0.29), (left, 0.29)] for left, right in pairwise(edges)]
    cell.add_artist(PolyCollection(boxes, fc=colors, ec=FAINT, lw=0.4, transform=inches))
    for edge, label in zip(edges[1:-1], breaks, strict=True):
        cell.text(edge, 0.07, label, ha="center", transform=inches)


def _heading(panel: Panel) -> tuple[str, str]:
    return fitted(panel.title, size=9, weight="bold"), fitted(panel.subtitle)


def _line_count(panel: Panel) -> float:
    legend = sum(fitted(symbol.label, 2.9).count("\n") + 1 for symbol in panel.legend)
    return 1.3 * (
        sum(text.count("\n") + 1 for text in _heading(panel)) + math.ceil(legend / _legend_columns(panel))
    )


def _legend_columns(panel: Panel) -> int:
    lengths = [len(symbol.label) + 7 for symbol in panel.legend] or [1]
    return len(lengths) if sum(lengths) < 62 else max(1, 62 // max(lengths))


def _draw(cell: SubFigure, panel: Panel) -> Sequence[Hotspot]:
    title, subtitle = _heading(panel)
    # The layout makes room for one heading, so the subtitle goes into blank lines at its end.
    heading = cell.suptitle(title + "\n " * (subtitle.count("\n") + 1), x=_MARGIN / WIDTH, ha="left")
    heading.set(size=9, weight="bold")
    cell.add_artist(Annotation(subtitle, (0, 0), xycoords=heading, va="bottom", color=MUTED))
    axes = cell.add_subplot()
    axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
    if isinstance(panel.content, str):
        axes.set(xticks=[], yticks=[], facecolor=WASH)
        axes.spines[:].set_visible(False)
        axes.text(
            0.5,
            0.5,
            fitted(panel.content, 2.9),
            ha="center",
            va="center",
            color=MUTED,
            in_layout=False,
            transform=axes.transAxes,
        )
        return []
    if panel.legend:
        marks = [Line2D([], [], label=fitted(symbol.label, 2.9), **symbol.style) for symbol in panel.legend]
        cell.legend(handles=marks, loc="outside lower left", ncols=_legend_columns(panel))
    return panel.content(axes)
