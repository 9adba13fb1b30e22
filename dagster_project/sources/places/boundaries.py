"""Read a city's neighborhood polygons: one row per name, with the codes by which crime records know it."""

from functools import lru_cache
from typing import Any

from dagster_project.core.errors import InputError
from dagster_project.sources.folders import CityFolder
from dagster_project.sources.places.names import neighborhood_id, spell
from dagster_project.sources.raw import Rows
from dagster_project.study.offenses import normalize_code

MAX_NEIGHBORHOODS = 20_000
MAX_GAP_KM = 2  # between the parts of one neighborhood: wider than a river
NAME_HEADERS = ("name", "neighborhood", "neighbourhood")


def read_boundaries(folder: CityFolder) -> Rows:
    """Features that share a name are one neighborhood. `shape` holds its geometry."""
    return _read(folder)[0] if folder.boundaries else []


def boundary_warnings(folder: CityFolder) -> list[str]:
    return _read(folder)[1] if folder.boundaries else []


@lru_cache(maxsize=8)
def _read(folder: CityFolder) -> tuple[Rows, list[str]]:
    from dagster_project.sources.formats.polygons import read_polygons

    assert folder.boundaries is not None
    city = folder.city
    columns = {"name": NAME_HEADERS} | {str(role): names for role, names in city.boundaries.columns.items()}
    features = read_polygons(folder.boundaries, columns, list(columns), city.boundaries.crs, city.encoding)
    if len(features) > MAX_NEIGHBORHOODS:
        raise InputError(f"{folder.boundaries} has more than {MAX_NEIGHBORHOODS:,} polygons, the limit.")
    unnamed = features["place"][features["name"] == ""]
    if not unnamed.empty:
        raise InputError(f"{unnamed.iloc[0]} has no name. Name the neighborhood, or take it out.")
    features["spelled"] = spell(city, list(features["name"]))
    features["id"] = [neighborhood_id(city, name) for name in features["spelled"]]
    rows = [
        {
            "city": city.id,
            "neighborhood_id": identifier,
            "name": min(group["spelled"]),
            "area_codes": area_codes(*group.get("area", ()), *group["name"], *group["spelled"]),
            **_geometry(group.geometry.iloc[0] if len(group) == 1 else group.geometry.union_all()),
        }
        for identifier, group in features.groupby("id")
    ]
    check_codes_differ(rows, str(folder.boundaries))
    warnings = list(features.attrs["warnings"])
    for _, group in features[features.duplicated("id", keep=False)].groupby("id"):
        if (gap := _widest_gap_km(group.geometry)) > MAX_GAP_KM:
            warnings.append(
                f"{folder.boundaries}: the polygons named {min(group['spelled'])} lie {gap:.0f} km apart, and count "
                "as one neighborhood. If they are different places, give each its own name."
            )
    return rows, warnings


def _widest_gap_km(parts: Any) -> float:
    """The longest jump that it takes to get from one part to all the others."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    metric = parts.to_crs(parts.estimate_utm_crs())
    # To SciPy, a distance of 0 is no way at all.
    return float(minimum_spanning_tree([metric.distance(part) + 1 for part in metric]).max()) / 1000


def area_codes(*texts: str) -> list[str]:
    return sorted({normalize_code(text) for text in texts if text})


def check_codes_differ(neighborhoods: Rows, label: str) -> None:
    owners: dict[str, str] = {}
    for row in neighborhoods:
        for code in row["area_codes"]:
            if owners.setdefault(code, row["name"]) != row["name"]:
                raise InputError(
                    f"{label}: {owners[code]} and {row['name']} both have the code `{code}`. "
                    "Give each neighborhood its own."
                )


def _geometry(shape: Any) -> dict[str, Any]:
    centroid, inside = shape.centroid, shape.representative_point()
    return dict(zip(("west", "south", "east", "north"), shape.bounds, strict=True)) | {
        "shape": shape,
        "centroid_latitude": centroid.y,
        "centroid_longitude": centroid.x,
        "inside_latitude": inside.y,
        "inside_longitude": inside.x,
    }
