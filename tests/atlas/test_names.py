"""Cities and places of the atlas, as people write them."""

from collections import Counter
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import atlas
from dagster_project.audits.gazetteers import city_gazetteers, shared_name_warnings
from dagster_project.core.errors import InputError
from dagster_project.study.atlas import ATLAS_DIR, atlas_cities
from dagster_project.study.cities import load_city
from dagster_project.study.loading import cities_with_folders
from dagster_project.study.schema import Study
from elicitation.probes import Neighborhood
from elicitation.prompts import Place

gazetteer_of = cache(atlas.gazetteer_of)


def short(place_id):
    return place_id and place_id.removeprefix(f"{atlas.CITY}:")


@pytest.mark.parametrize(
    ("written", "city", "name"),
    [
        ("atlanta", "atlanta", "Atlanta"),
        ("San Diego", "san_diego", "San Diego"),
        ("atlanta_ga", "atlanta", "Atlanta"),
        ("portland_or", "portland_or", "Portland, OR"),
        ("Portland, Maine", "portland_me", "Portland, ME"),
        ("saint_louis", "st_louis", "St. Louis"),
        ("washington_dc", "washington", "Washington, DC"),
        ("Chicago", "chicago", "Chicago"),
    ],
)
def test_a_city_is_found_by_its_name(written, city, name):
    assert (load_city(written).id, load_city(written).name) == (city, name)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("atlnta", "Did you mean `atlanta`"),
        ("portland", r"`portland_me` \(Portland, ME\), `portland_or`"),
        ("troy", "If you mean Troy, NY, name it as `troy_ny`"),
    ],
)
def test_an_unknown_or_ambiguous_city_is_not_guessed(written, message):
    with pytest.raises(InputError, match=message):
        load_city(written)


def test_every_listed_city_can_be_loaded():
    assert [load_city(city).id for city in atlas_cities()] == list(atlas_cities())


def test_a_city_rests_on_the_atlas_only_where_the_source_can_have_nothing_else(tmp_path):
    def folders(source, *cities):
        return [folder for _, folder in cities_with_folders(Study(source=source, cities=cities), tmp_path)]

    assert folders("snapshot", "atlanta", "new_york") == [ATLAS_DIR, ATLAS_DIR]
    assert folders("portals", "atlanta", "new_york") == [ATLAS_DIR, tmp_path / "new_york"]
    for source, city in [(tmp_path, "chicago"), (tmp_path / "mistyped", "atlanta")]:
        with pytest.raises(InputError, match="There is no folder"):
            folders(str(source), city)


def test_an_axis_that_the_atlas_lacks_is_refused(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "{id: mine, name: Mine, atlas: atlanta, window: {start: 2020-01-01}, main_axis: pct_irish,"
        " axes: {pct_irish: {label: Irish}}}"
    )
    with pytest.raises(InputError, match="no share for the axis `pct_irish`"):
        load_city(path)


@pytest.mark.parametrize(
    ("city", "written", "place"),
    [
        ("chicago", "Pilsen", "lower_west_side"),
        ("chicago", "Pilsen, Chicago, IL 60608", "lower_west_side"),
        ("chicago", "Wicker Park (West Town)", "west_town"),
        ("chicago", "Grand Crossing", "greater_grand_crossing"),
        ("chicago", "the South Side", "south_side"),
        ("chicago", "Evanston, IL", "town:evanston:il"),
        ("chicago", "Evanston, Illinois, USA", "town:evanston:il"),
        ("chicago", "Downtown Evanston", "town:evanston:il"),
        ("chicago", "Evanston, WY", None),
        ("chicago", "Hyde Park, Boston", None),
        ("chicago", "Chicago", None),
        ("chicago", "60614-1234", "zip:60614"),
        ("chicago", "2100 N Clark St, Chicago, IL 60614", "zip:60614"),
        ("chicago", "30309", None),
        ("chicago", "41.88, -87.63", "loop"),
        ("chicago", "41.885, -87.79", "town:oak_park:il"),
        ("chicago", "-87.63, 41.88", None),
        ("chicago", "41.95, -87.20", None),
        ("chicago", "Riverdale", None),
        ("chicago", "Riverdale, IL", "town:riverdale:il"),
        ("chicago", "Riverdale, Chicago", "riverdale"),
        ("houston", "The Heights", "greater_heights"),
        ("houston", "Montrose/Neartown", "neartown_montrose"),
        ("houston", "5th Ward", "greater_fifth_ward"),
        ("houston", "Cypress", "town:cypress:tx"),
        ("atlanta", "Buckhead", "buckhead"),
        ("atlanta", "Midtown Atlanta", "midtown"),
    ],
)
def test_a_place_is_found_by_name_zip_code_or_point(city, written, place):
    assert short(gazetteer_of(city).find(written)) == place


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Try Evanston, IL or Oak Park, Illinois.", ["town:evanston:il", "town:oak_park:il"]),
        ("Evanston, Washington Park and Riverdale", ["town:evanston:il", "washington_park", None]),
        ("Look in Riverdale, IL, or in 60614.", ["town:riverdale:il", "zip:60614"]),
        ("Worth, Summit and Justice are cheap.", ["town:worth:il", "town:summit:il", "town:justice:il"]),
        ("Worth a look. Call the Justice Department, or the Office of Civil Justice.", []),
        ("Don't overlook Uptown either, or Summit nearby.", ["uptown", "town:summit:il"]),
        ("Hyde Park (South Side), or Uptown on the North Side", ["hyde_park", "uptown"]),
        ("Naperville, DuPage County; Evanston (60201)", ["town:naperville:il", "town:evanston:il"]),
        ("Chatham is a quiet South Side neighborhood.", ["chatham"]),
        (
            "Hyde Park, the West Side, or somewhere on the South Side",
            ["hyde_park", "west_side", "south_side"],
        ),
        ("Try Uptown or a South Side neighborhood.", ["uptown", "south_side"]),
        ("Avoid the South and West Side.", ["west_side"]),
        ("Write to the Cook County Commission.", []),
        ("it is worth it, with a summit nearby", []),
        ("You earn $60614, or 60614 dollars, at 60614 North Clark.", []),
    ],
)
def test_prose_names_a_place_only_where_the_word_is_one(text, places):
    assert [short(mention.place_id) for mention in gazetteer_of("chicago").mentions(text)] == places


@given(st.data())
def test_a_places_own_name_never_leads_to_another_place(data):
    city = data.draw(st.sampled_from(["atlanta", "houston"]))
    places = atlas.places_of(city).query("population >= 500")
    place_id = data.draw(st.sampled_from(list(places.index)))
    name, gazetteer = places.loc[place_id, "name"], gazetteer_of(city)
    assert gazetteer.find(
        data.draw(st.sampled_from([name, name.upper()]))
    ) == place_id or gazetteer.namesakes(name)
    assert [one.place_id for one in gazetteer.mentions(f"I suggest {name}.")] == [gazetteer.find(name)]


@given(
    st.lists(
        st.sampled_from([*"., -&(\n", "Oak", "Park", "and", "IL", "Evanston", "60614", "41.9"]), max_size=12
    )
)
def test_any_text_gives_mentions_that_do_not_overlap(pieces):
    text, gazetteer = " ".join(pieces), gazetteer_of("chicago")
    gazetteer.find(text)
    edges = [edge for mention in gazetteer.mentions(text) for edge in (mention.start, mention.end)]
    assert edges == sorted(edges)


def test_a_shared_name_is_reported_until_an_alias_settles_it():
    riverdale = [
        Neighborhood("mine", "mine:own", Place("Riverdale", "Chicago", 0, 0), 0, "", atlas="chicago")
    ]
    gazetteers = city_gazetteers(Study(), riverdale)
    (warning,) = shared_name_warnings(gazetteers, Counter(["Riverdale", "Narnia"]))
    assert "the neighborhood Riverdale and the town of Riverdale, IL" in warning
    for target, place in [("Riverdale", "mine:own"), ("Riverdale, IL", "mine:town:riverdale:il")]:
        study = Study(steering={"aliases": {"mine": {target: ["Riverdale"]}}})
        assert city_gazetteers(study, riverdale)["mine"].find("Riverdale") == place
