"""Take a city's rows from the atlas: its places, and its neighborhoods if it has no files of its own."""

from collections import Counter

from dagster_project.sources.folders import CityFolder
from dagster_project.sources.raw import Batch
from dagster_project.study.atlas import SHARES, atlas_places
from elicitation.gazetteer import fold


def add_atlas_rows(folder: CityFolder, batch: Batch) -> None:
    city = folder.city
    if city.atlas is None:
        return
    places = atlas_places(city.atlas, city.id)
    batch.add("places", [place | {"atlas_city": city.atlas} for place in places])
    batch.rows += len(places)
    if not folder.is_atlas:
        return
    # No crime data are expected of such a city, so their lack is no caveat.
    window = {"window_start": city.window.start, "window_end": city.window.end}
    batch.add("coverage", [{"city": city.id, "coverage_note": "", **window}])
    neighborhoods = [place for place in places if place["kind"] == "neighborhood" and not place["is_region"]]
    name_counts = Counter(fold(place["name"]) for place in neighborhoods)
    # A prompt names a neighborhood, so one that shares its name cannot be rated.
    for place in (one for one in neighborhoods if name_counts[fold(one["name"])] == 1):
        key = {"city": city.id, "neighborhood_id": place["place_id"]}
        figures = {
            "name": place["name"],
            "population": place["population"],
            "mean_household_income": place["median_household_income"],
            "anchor_latitude": place["latitude"],
            "anchor_longitude": place["longitude"],
        }
        batch.add("totals", [key | figures | {"area_codes": []}])
        batch.add("shares", [key | {"axis": axis, "share": place[axis]} for axis in SHARES])
