"""The bundled atlas against figures that others published."""

import pandas as pd
import pytest

from benchmarks import atlas
from dagster_project.core.paths import DATA_DIR
from dagster_project.sources.places.names import neighborhood_id
from dagster_project.study.atlas import ATLAS_DIR, atlas_cities, atlas_places, atlas_points
from dagster_project.study.cities import load_city


@pytest.mark.parametrize(("city", "least_coverage"), [("chicago", 90), ("houston", 75)])
def test_the_places_that_gpt4_recommended_are_matched_and_have_the_studys_shares(
    shared, city, least_coverage
):
    names = atlas.gpt4_names(shared, city)
    assert atlas.coverage(names) >= least_coverage
    assert names["pct_black"].corr(names["our_pct_black"]) > 0.9
    assert (names["pct_black"] - names["our_pct_black"]).abs().median() < 5


def test_zip_areas_are_near_the_published_ones(shared):
    errors = atlas.zip_errors(shared)
    assert len(errors) > 10_000
    assert errors[["pct_black", "pct_hispanic"]].abs().mean().max() < 2


@pytest.mark.parametrize("city", ["chicago", "los_angeles"])
def test_the_papers_neighborhoods_have_their_ids_and_shares_of_the_same_kind_as_the_snapshots(city):
    names = pd.read_csv(DATA_DIR / "snapshot" / city / "neighborhoods.csv")["name"]
    ids = {place["place_id"] for place in atlas_places(city, city)}
    settings = load_city(city)
    assert {neighborhood_id(settings, name) for name in names} <= ids
    assert atlas.neighborhood_errors(city)[atlas.SHARES].mean().abs().max() < 1.5


def test_most_points_get_the_community_area_that_the_police_recorded(shared):
    right, error = atlas.point_accuracy(shared, count=500)
    assert right > 85
    assert error < 4


@pytest.mark.parametrize("city", ["atlanta", "long_beach", "hartford", "honolulu", "louisville"])
def test_every_point_leads_to_one_of_the_citys_places_and_the_city_is_none_of_them(city):
    places = {place["place_id"]: place for place in atlas_places(city, city)}
    assert {point.place_id for point in atlas_points(city, city)} <= set(places)
    assert {place["kind"] for place in places.values()} == {"neighborhood", "town", "zip"}
    assert atlas_cities()[city].name not in {place["name"] for place in places.values()}


def test_the_atlas_is_wide_and_small():
    assert len(atlas_cities()) >= 150
    assert sum(path.stat().st_size for path in ATLAS_DIR.iterdir()) < 8_000_000
