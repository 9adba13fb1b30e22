"""Read polygons from GeoJSON, shapefile, GeoPackage, GeoParquet or a table of WKT, into EPSG:4326."""

import io
import json
import warnings
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError
from pyproj.exceptions import CRSError

from dagster_project.core.encodings import REPLACEMENT_CHARACTER, detect_encoding, guess_warnings
from dagster_project.core.errors import InputError
from dagster_project.sources.formats.layout import Columns, choose_layouts, find_layout, undecodable_cell
from dagster_project.sources.formats.sheets import Sheet
from dagster_project.sources.formats.tables import bad_value, clean_text, read_table
from dagster_project.sources.formats.unpack import GB, PlainFile, parts_of, unpacked

MAX_POLYGON_BYTES = 2 * GB
WKT_HEADERS = ("the_geom", "geometry", "wkt", "geom", "geometry_wkt", "shape", "polygon", "multipolygon")

_UNREADABLE = (
    DataSourceError,
    DataLayerError,
    pa.ArrowException,
    shapely.errors.GEOSException,
    UnicodeError,
    RecursionError,
)


def read_polygons(
    path: Path,
    columns: Columns,
    required: Collection[str],
    crs: str | None = None,
    encoding: str | None = None,
) -> gpd.GeoDataFrame:
    """Valid polygons in degrees, with a text column per role, `place` for messages, and `attrs["warnings"]`."""
    layers = read_layers(path, encoding)
    frame = (
        _from_layers(layers, columns, required) if layers else _from_wkt(path, columns, required, encoding)
    )
    attrs = frame.attrs
    if frame.empty:
        raise InputError(f"{path} holds no polygons. Download it again.")
    is_area = np.asarray(shapely.get_dimensions(frame.geometry.array) == 2) & ~frame.geometry.is_empty
    if not is_area.all():
        raise InputError(
            f"{frame['place'][~is_area].iloc[0]} has no polygon. If the file was cut short, download it again; "
            "points and lines cannot bound an area, and GeoJSON's coordinates must be numbers without quotes."
        )
    frame = _in_degrees(frame, path, crs)
    repaired = shapely.make_valid(shapely.force_2d(frame.geometry.array), method="linework")
    frame = frame.set_geometry([_polygons_of(shape) for shape in repaired], crs=4326)
    frame.attrs = attrs
    return frame


def read_layers(path: Path, encoding: str | None = None) -> list[tuple[PlainFile, gpd.GeoDataFrame]]:
    """The layers of a GIS file; none if it is a plain table."""
    with unpacked(path, MAX_POLYGON_BYTES, encoding) as files, warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # GDAL's remarks; what matters is checked afterwards
        try:
            return [(file, layer) for file in files for layer in _layers_of(file)]
        except _UNREADABLE as error:
            raise InputError(
                f"{path} is cut short or damaged, or lacks a part such as its .shx or .dbf: "
                f"{str(error).split(';')[0].rstrip('.')}. Download it again."
            ) from error


def _layers_of(file: PlainFile) -> list[gpd.GeoDataFrame]:
    if file.path.suffix.lower() == ".shp":
        return [_read_shapefile(file)]
    if file.format == "sqlite":
        return [gpd.read_file(file.path, layer=name) for name, kind in pyogrio.list_layers(file.path) if kind]
    if file.format == "parquet" and b"geo" in (pq.read_schema(file.path).metadata or {}):
        return [gpd.read_parquet(file.path)]
    if file.format == "text" and file.start.startswith("{"):
        return [_read_geojson(file)]
    return []


def _read_geojson(file: PlainFile) -> gpd.GeoDataFrame:
    text = file.read().strip()
    layer = pyogrio.read_dataframe(text.encode())
    layer.attrs["encodings"] = dict.fromkeys(layer.columns, file.encoding)
    layer.attrs["may_have_invalid_bytes"] = file.has_invalid_bytes
    with suppress(ValueError, TypeError):  # GDAL reads more than JSON, such as a feature on each line
        listed = json.loads(text, object_hook=lambda members: len(members.get("features", ())))
        if listed > len(layer):
            raise InputError(
                f'{file.label}: {listed - len(layer)} of its features lack `"type": "Feature"`. Add it.'
            )
    return layer


def _read_shapefile(file: PlainFile) -> gpd.GeoDataFrame:
    """Where it declares no encoding, GDAL would take any bytes for Latin-1."""
    parts = {part.suffix.lower(): part for part in parts_of(file.path)}
    table = parts[".dbf"].read_bytes() if ".dbf" in parts else b""
    # Byte 29 of a dBASE table is its code page, where 87 says no more than "ANSI".
    if ".cpg" in parts or table[29:30] not in (b"\0", bytes([87])):
        return gpd.read_file(file.path)
    # Latin-1 keeps every byte as it is. Each column is then decoded by itself, since a shapefile cuts long
    # values off even in the middle of a letter.
    layer = gpd.read_file(file.path, encoding="ISO-8859-1")
    encodings = {}
    for name in layer.columns.drop("geometry", errors="ignore"):
        texts = [value for value in (name, *layer[name]) if isinstance(value, str)]
        encoding = detect_encoding(io.BytesIO("\n".join(texts).encode("latin-1")), file.stated_encoding)
        decoded = {text: text.encode("latin-1").decode(encoding, "replace") for text in texts}
        layer[name] = [decoded.get(value, value) for value in layer[name]]
        layer = layer.rename(columns={name: decoded[name]})
        encodings[decoded[name]] = encoding
    layer.attrs = {"encodings": encodings, "may_have_invalid_bytes": True}
    return layer


def _from_layers(
    layers: list[tuple[PlainFile, gpd.GeoDataFrame]], columns: Columns, required: Collection[str]
) -> gpd.GeoDataFrame:
    layouts = []
    for file, layer in layers:
        if layer.empty or "geometry" not in layer:
            raise InputError(f"{file.label} holds no polygons. Download it again.")
        sheet = Sheet(file, file.label, "feature", lambda: iter(()))
        layouts.append(find_layout(sheet, [(1, list(map(str, layer.columns)))], columns))
    layout, *others = choose_layouts(layouts, columns, required)
    if others:
        raise InputError(
            f"{layout.sheet.label} is one of {len(others) + 1} layers that fit. Save it by itself."
        )
    file, layer = layers[layouts.index(layout)]
    texts = {}
    guesses = []
    for role, position in layout.positions.items():
        texts[role] = ["" if pd.isna(value) else clean_text(str(value)) for value in layer.iloc[:, position]]
        encoding = layer.attrs.get("encodings", {}).get(layer.columns[position], "utf-8")
        for number, text in enumerate(texts[role], start=1):
            if REPLACEMENT_CHARACTER in text and layer.attrs.get("may_have_invalid_bytes"):
                raise undecodable_cell(layout, number, position, text, encoding)
        guesses += guess_warnings(file.label, encoding, file.stated_encoding, texts[role])
    places = [layout.sheet.place(number) for number in range(1, len(layer) + 1)]
    frame = gpd.GeoDataFrame(texts | {"place": places}, geometry=layer.geometry.array)
    frame.attrs["warnings"] = guesses[:1]
    return frame


def _from_wkt(
    path: Path, columns: Columns, required: Collection[str], encoding: str | None
) -> gpd.GeoDataFrame:
    table = read_table(path, {**columns, "wkt": WKT_HEADERS}, [*required, "wkt"], encoding=encoding)
    parts = table["wkt"].str.extract(r"(?:SRID=(\d+);)?(.*)")
    shapes = shapely.from_wkt(parts[1].to_numpy(dtype=object), on_invalid="ignore")
    unreadable = table["wkt"][shapely.is_missing(shapes)]
    if not unreadable.empty:
        fix = "A spreadsheet cuts cells at 32,767 characters: download the file again"
        raise bad_value(table, "wkt", unreadable.iloc[0], "is not a whole WKT polygon", fix)
    declared = parts[0].dropna().unique()
    if len(declared) > 1:
        raise InputError(f"{path} mixes the coordinate systems {', '.join(declared)}. Save it in one.")
    frame = gpd.GeoDataFrame(table.drop(columns=["wkt", "line"]), geometry=shapes)
    frame = _with_crs(frame, path, f"EPSG:{declared[0]}") if len(declared) else frame
    frame.attrs = table.attrs
    return frame


def _with_crs(frame: gpd.GeoDataFrame, path: Path, crs: str) -> gpd.GeoDataFrame:
    try:
        return frame.set_crs(crs, allow_override=True)
    except CRSError as error:
        raise InputError(f"{path}: `{crs}` is not a coordinate system. Write it like EPSG:27700.") from error


def _in_degrees(frame: gpd.GeoDataFrame, path: Path, crs: str | None) -> gpd.GeoDataFrame:
    # GeoJSON that declares nothing is reported as degrees, whatever its numbers.
    is_undeclared = frame.crs is None or (frame.crs.is_geographic and np.abs(frame.total_bounds).max() > 360)
    if is_undeclared:
        frame = _with_crs(frame, path, crs or "EPSG:4326")
    frame = frame.to_crs(4326)
    west, south, east, north = np.abs(frame.total_bounds)
    if not (max(west, east) <= 180 and max(south, north) <= 90):
        cause = (
            "has latitude and longitude swapped: x must be the longitude"
            if max(west, south, east, north) <= 180
            else "is not in degrees and declares no fitting coordinate system. Save it with one (a shapefile's "
            ".prj), or give `boundaries.crs` in the city file"
        )
        raise InputError(f"{path} {cause}.")
    return frame


def _polygons_of(shape: shapely.Geometry) -> shapely.Geometry:
    """Repair can leave stray lines beside the polygons."""
    if shape.geom_type != "GeometryCollection":
        return shape
    return shapely.union_all([part for part in shape.geoms if part.area > 0])
