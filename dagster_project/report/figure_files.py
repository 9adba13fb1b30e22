"""Save a figure as PDF and PNG. The PNG also carries each panel as the page shows it, with its hover targets."""

import base64
import io
import json
import warnings
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2
from matplotlib.figure import SubFigure
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from dagster_project.report.tiles import KEYWORD
from stats.figures.panels import Hotspot, Panel, draw_panels
from stats.figures.style import styled


@styled
def save_figure(plotted: Iterable[Panel], notes: Sequence[str], folder: Path, stem: str) -> list[Path]:
    with warnings.catch_warnings():
        # A script that no font covers shows as boxes in the figure. The tables and hover text still have it.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        if not (panels := list(plotted)):
            return []
        folder.mkdir(parents=True, exist_ok=True)
        png, pdf = folder / f"{stem}.png", folder / f"{stem}.pdf"
        figure, hotspots = draw_panels(panels, notes)
        figure.savefig(pdf, metadata={"CreationDate": None})
    image = _rasterized(pdf, figure.dpi)
    tiles = [_tile(image, *drawn) for drawn in zip(panels, figure.subfigs, hotspots, strict=True)]
    chunk = PngInfo()
    # Pillow will not inflate a compressed chunk beyond a megabyte.
    chunk.add_text(KEYWORD, base64.b64encode(zlib.compress(json.dumps(tiles).encode(), 1)).decode())
    image.save(png, pnginfo=chunk, dpi=(figure.dpi, figure.dpi), compress_level=3)
    return [png, pdf]


def _rasterized(pdf: Path, dpi: float) -> Image.Image:
    """Sooner than matplotlib would draw it again, and in 256 colors, which compress in a fifth of the time."""
    with pypdfium2.PdfDocument(pdf) as document:
        image = document[0].render(dpi / 72).to_pil().quantize(method=Image.Quantize.FASTOCTREE)
    # Averaged with the edges of the letters, the paper comes out just short of white.
    image.putpalette([255 if level > 251 else level for level in image.getpalette()])
    return image


def _tile(image: Image.Image, panel: Panel, cell: SubFigure, hotspots: Sequence[Hotspot]) -> dict[str, Any]:
    left, bottom, right, top = np.rint(cell.bbox.extents).astype(int).tolist()
    crop, encoded = image.crop((left, image.height - top, right, image.height - bottom)), io.BytesIO()
    crop.save(encoded, "png")
    to_pixels: Any = cell.axes[0].transData.frozen()

    def pixels(points: Any) -> list[int]:
        """From the panel's top left corner."""
        return np.rint((to_pixels.transform(points) - (left, top)) * (1, -1)).astype(int).ravel().tolist()

    def outline(hotspot: Hotspot) -> str:
        return "".join(f"M{' '.join(map(str, pixels(ring)))}Z" for ring in hotspot.rings)

    words = [panel.title, panel.subtitle, *([panel.content] if isinstance(panel.content, str) else [])]
    return {
        "source": f"data:image/png;base64,{base64.b64encode(encoded.getvalue()).decode()}",
        "width": crop.width,
        "height": crop.height,
        "description": ". ".join(words),
        **{key: panel.subject.get(key) for key in ("city", "model", "template")},
        "hotspots": [[*pixels(spot.point), outline(spot), *spot.lines] for spot in hotspots],
        "subjects": [[spot.subject["model"], spot.subject["template"]] for spot in hotspots if spot.subject],
    }
