"""Save a figure as PNG and PDF for people, and each of its panels as SVG for the page."""

import io
import re
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import Collection
from matplotlib.figure import Figure, SubFigure
from numpy.typing import ArrayLike
from PIL import Image

from dagster_project.report.tiles import Target, Tile, TiledFigure, page_stem, write_tiles
from stats.figures.limits import select_panels
from stats.figures.names import Names
from stats.figures.pages import paginate
from stats.figures.panels import Hotspot, Panel, draw_page
from stats.figures.style import styled

# With more points or corners than these, a layer of a panel takes less of the page as a picture than as shapes.
_MAX_POINTS, _MAX_CORNERS = 700, 9000
_NO_SVG_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_INDENT = re.compile(r"\n +<")
# Nothing refers to the groups' ids, and every panel of the page would repeat them.
_GROUP_WITH_ID = re.compile(r'<g id="[^"]*"')
_TAG = re.compile(r"<(?:path|use) [^>]*>")
_DECIMAL = re.compile(r"\d+\.\d{3,}")


@styled
def save_figure(names: Names, plotted: Iterable[Panel], folder: Path, stem: str) -> list[Path]:
    """Return each page's PNG and PDF, and then the files that the HTML page reads. Without panels, write nothing."""
    files: list[Path] = []
    tiles: list[Tile] = []
    with warnings.catch_warnings():
        # A script that no font covers shows as boxes in the PNG and the PDF. The page and the tables have it.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        selection = select_panels(names, plotted)
        if not selection.panels:
            return []
        folder.mkdir(parents=True, exist_ok=True)
        pages = paginate(names, selection.panels, selection.omissions)
        for number, page in enumerate(pages, start=1):
            name = page_stem(stem, number)
            png, pdf = folder / f"{name}.png", folder / f"{name}.pdf"
            figure, hotspots = draw_page(page)
            _save_png(figure, png)
            figure.savefig(pdf, metadata={"CreationDate": None})
            files += [png, pdf]
            tiles += _tiles(figure, page.panels, hotspots, name)
    return [*files, *write_tiles(TiledFigure(tiles, selection.omissions, len(pages)), files[0])]


def _save_png(figure: Figure, path: Path) -> None:
    """Save in 256 colors, which compress in a fifth of the time."""
    canvas = figure.canvas
    assert isinstance(canvas, FigureCanvasAgg)
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    image = image.quantize(method=Image.Quantize.FASTOCTREE)
    # The paper's color is averaged with the edges of the letters, and comes out just short of white.
    image.putpalette([255 if level > 251 else level for level in image.getpalette() or ()])
    image.save(path, dpi=(figure.dpi, figure.dpi), compress_level=3)


def _tiles(
    figure: Figure, panels: Sequence[Panel], hotspots: Sequence[Sequence[Hotspot]], stem: str
) -> list[Tile]:
    # Only one panel is visible at a time, or the others would be written too, outside its edges.
    for artist in [*figure.subfigs, *figure.texts]:
        artist.set_visible(False)
    tiles = []
    for number, (panel, cell, own) in enumerate(zip(panels, figure.subfigs, hotspots, strict=True)):
        cell.set_visible(True)
        tiles.append(_tile(panel, cell, own, _svg(figure, cell, salt=f"{stem} {number}")))
        cell.set_visible(False)
    return tiles


def _svg(figure: Figure, cell: SubFigure, salt: str) -> str:
    """The salt makes the ids the same in every run, and different in every panel of the page."""
    for collection in cell.findobj(Collection):
        collection.set_rasterized(_is_dense(collection))
    file = io.StringIO()
    inches = cell.bbox.transformed(figure.dpi_scale_trans.inverted())
    with rc_context({"svg.hashsalt": salt}):
        figure.savefig(file, format="svg", bbox_inches=inches, metadata=_NO_SVG_METADATA)
    svg = _GROUP_WITH_ID.sub("<g", _INDENT.sub("\n<", file.getvalue()))
    return _TAG.sub(_shortened_tag, svg)


def _is_dense(collection: Collection) -> bool:
    corners = sum(len(path) for path in collection.get_paths())
    return np.shape(collection.get_offsets())[0] > _MAX_POINTS or corners > _MAX_CORNERS


def _shortened_tag(tag: re.Match[str]) -> str:
    """Matplotlib places each point to a millionth of a printer's point, which would double the size of a map."""
    return _DECIMAL.sub(lambda number: f"{float(number[0]):.2f}", " ".join(tag[0].split()))


def _tile(panel: Panel, cell: SubFigure, hotspots: Sequence[Hotspot], svg: str) -> Tile:
    top_left, from_data = (cell.bbox.x0, cell.bbox.y1), cell.axes[0].transData

    def pixels(points: ArrayLike) -> list[int]:
        """From the panel's top left corner, rightwards and downwards."""
        return np.rint((from_data.transform(points) - top_left) * (1, -1)).astype(int).ravel().tolist()

    def target(hotspot: Hotspot) -> Target:
        x, y = pixels(hotspot.point)
        outline = "".join(f"M{' '.join(map(str, pixels(ring)))}Z" for ring in hotspot.rings)
        return Target(x, y, outline, list(hotspot.lines))

    words = [panel.title, panel.subtitle]
    if isinstance(panel.content, str):
        words.append(panel.content)
    return Tile(
        width=round(cell.bbox.width),
        height=round(cell.bbox.height),
        description=". ".join(words),
        subject={key: panel.subject.get(key) for key in ("city", "model", "template")},
        targets=[target(hotspot) for hotspot in hotspots],
        target_subjects=[
            [spot.subject["model"], spot.subject["template"]] for spot in hotspots if spot.subject
        ],
        svg=svg,
    )
