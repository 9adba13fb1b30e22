"""A figure's panels as the page shows them: an SVG file for each, and a JSON file that describes them all."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from dagster_project.core.errors import InputError
from stats.catalog import Row


class Target(NamedTuple):
    """What the page says when the pointer is near a point, or within an area. Both are in the tile's pixels."""

    x: int
    y: int
    outline: str
    """The area as an SVG path, or empty for a point."""
    lines: Sequence[str]


@dataclass(frozen=True)
class Tile:
    """One panel, which the page can hide or move by itself."""

    svg: str
    width: int
    height: int
    description: str
    subject: Row
    """The `city`, `model` and `template` that it is about. Each is None where it is about all of them."""
    targets: Sequence[Target]
    target_subjects: Sequence[Sequence[str]]
    """The model and template of each target, in a panel that compares models."""

    @property
    def svg_element(self) -> str:
        """The drawing without the file's XML declaration, to stand inside a page."""
        return self.svg[self.svg.index("<svg") :]


@dataclass(frozen=True)
class TiledFigure:
    tiles: Sequence[Tile]
    omissions: Sequence[str]
    """Sentences that say what the figure leaves out."""
    page_count: int


def page_stem(stem: str, number: int) -> str:
    """The name of the PNG and PDF files that hold this page of a figure."""
    return stem if number == 1 else f"{stem}-page{number}"


def write_tiles(figure: TiledFigure, png: Path) -> list[Path]:
    """Write the tiles into the folder `panels` beside the figure's PNG file."""
    index = _index_path(png)
    index.parent.mkdir(exist_ok=True)
    files, described = [], []
    for number, tile in enumerate(figure.tiles, start=1):
        path = index.with_suffix(f".{number}.svg")
        path.write_text(tile.svg, encoding="utf-8")
        files.append(path)
        described.append(vars(tile) | {"svg": path.name})
    index.write_text(json.dumps(vars(figure) | {"tiles": described}), encoding="utf-8")
    return [index, *files]


def read_tiles(png: Path) -> TiledFigure:
    index = _index_path(png)
    if not index.exists():
        raise InputError(f"The panels of {png.name} are missing. Materialize the figures again.")
    stored = json.loads(index.read_text(encoding="utf-8"))
    tiles = []
    for described in stored["tiles"]:
        svg = index.with_name(described["svg"]).read_text(encoding="utf-8")
        targets = [Target(*target) for target in described["targets"]]
        tiles.append(Tile(**described | {"svg": svg, "targets": targets}))
    return TiledFigure(tiles, stored["omissions"], stored["page_count"])


def _index_path(png: Path) -> Path:
    return png.parent / "panels" / f"{png.stem}.json"


class HoverIndex:
    """All hover targets of a page. Names and outlines recur for every model, so each is stored once."""

    def __init__(self) -> None:
        self._strings: dict[str, int] = {}
        self._layers: list[list[list[int]]] = []

    def add(self, tile: Tile) -> int:
        """Each target becomes x, y, and the positions of its outline and of its lines among the strings."""
        self._layers.append(
            [[x, y, *map(self._position, [outline, *lines])] for x, y, outline, lines in tile.targets]
        )
        return len(self._layers) - 1

    def as_json(self) -> dict[str, Any]:
        return {"strings": list(self._strings), "layers": self._layers}

    def _position(self, text: str) -> int:
        return self._strings.setdefault(text, len(self._strings))
