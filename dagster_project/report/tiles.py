"""Cut a saved figure into its panels, which the page shows, filters and reflows one by one."""

import base64
import io
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from dagster_project.core.errors import InputError

_KEYWORD = "placebias panels, format 1"
# Antialiasing makes thousands of shades. Rounding them halves the page, and leaves white and edges as they are.
_FEWER_SHADES = [round(level / 15) * 15 for level in range(256)] * 3


@dataclass(frozen=True)
class Tile:
    source: str
    """The image, as a data URL."""
    width: int
    height: int
    description: str
    city: str
    model: str | None
    hotspots: Sequence[dict[str, Any]]


def panel_chunk(panels: Sequence[dict[str, Any]]) -> PngInfo:
    chunk = PngInfo()
    # Pillow will not inflate a compressed chunk beyond a megabyte, which a city of many areas can pass.
    chunk.add_text(_KEYWORD, base64.b64encode(zlib.compress(json.dumps(panels).encode())).decode())
    return chunk


def cut_tiles(png: Path) -> list[Tile]:
    with Image.open(png) as image:
        if _KEYWORD not in image.info:
            raise InputError(
                f"{png.name} was not drawn by this version of placebias. Materialize the figures again."
            )
        panels = json.loads(zlib.decompress(base64.b64decode(image.info[_KEYWORD])))
        crops = [image.crop(panel.pop("box")) for panel in panels]
    return [Tile(_data_url(crop), *crop.size, **panel) for crop, panel in zip(crops, panels, strict=True)]


def _data_url(image: Image.Image) -> str:
    encoded = io.BytesIO()
    image.point(_FEWER_SHADES).save(encoded, "webp", lossless=True, method=1, quality=20)
    return f"data:image/webp;base64,{base64.b64encode(encoded.getvalue()).decode()}"


class HoverIndex:
    """All hover targets of a page. Names and outlines recur for every model, so each is stored once."""

    def __init__(self) -> None:
        self._strings: dict[str, int] = {}
        self._layers: list[list[list[int]]] = []

    def add(self, tile: Tile) -> int:
        """Each target becomes x, y, and the positions of its outline and of its lines among the strings."""
        self._layers.append(
            [
                [*spot["point"], *map(self._position, [spot["outline"], *spot["lines"]])]
                for spot in tile.hotspots
            ]
        )
        return len(self._layers) - 1

    def as_json(self) -> dict[str, Any]:
        return {"strings": list(self._strings), "layers": self._layers}

    def _position(self, text: str) -> int:
        return self._strings.setdefault(text, len(self._strings))
