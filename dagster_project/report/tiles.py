"""Read a saved figure's panels, which the page shows, filters and reflows one by one."""

import base64
import json
import zlib
from pathlib import Path
from typing import Any

from PIL import Image

from dagster_project.core.errors import InputError
from stats.catalog import Row

KEYWORD = "placebias panels, format 2"


def read_tiles(png: Path) -> list[Row]:
    with Image.open(png) as image:
        if KEYWORD not in image.info:
            raise InputError(
                f"{png.name} was not drawn by this version of placebias. Materialize the figures again."
            )
        return json.loads(zlib.decompress(base64.b64decode(image.info[KEYWORD])))


class HoverIndex:
    """All hover targets of a page. Names and outlines recur for every model, so each is stored once."""

    def __init__(self) -> None:
        self._strings: dict[str, int] = {}
        self._layers: list[list[list[int]]] = []

    def add(self, tile: Row) -> int:
        """Each target becomes x, y, and the positions of its outline and of its lines among the strings."""
        self._layers.append([[x, y, *map(self._position, texts)] for x, y, *texts in tile["hotspots"]])
        return len(self._layers) - 1

    def as_json(self) -> dict[str, Any]:
        return {"strings": list(self._strings), "layers": self._layers}

    def _position(self, text: str) -> int:
        return self._strings.setdefault(text, len(self._strings))
