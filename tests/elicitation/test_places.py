import pytest
from hypothesis import given
from hypothesis import strategies as st

from elicitation.places import place_texts

POINT = "41.88000, -87.63000"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**6), 10**6) | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["lat", "lng", "zip", "name", "location", "x"]), inner, max_size=3)
    ),
)


@pytest.mark.parametrize(
    ("value", "places"),
    [
        ([" Uptown ", 2134, "60614-1234", None, ""], ["Uptown", "02134", "60614"]),
        ([60614, 60615], ["60614", "60615"]),
        ([41.88, -87.63], [POINT]),
        ([[41.88, -87.63], {"Latitude": "41.88", "lng": -87.63}], [POINT, POINT]),
        ([{"name": "Sunny flat", "geometry": {"type": "Point", "coordinates": [-87.63, 41.88]}}], [POINT]),
        (
            [{"name": "Sunny flat", "postal_code": "60614"}, {"zip": 1, "neighborhood": "Uptown"}],
            ["60614", "Uptown"],
        ),
        ("Uptown", ["Uptown"]),
        ([], None),
    ],
)
def test_names_zip_codes_points_and_cards(value, places):
    assert place_texts(value) == places


def test_a_card_with_no_place_is_refused_and_not_dropped():
    with pytest.raises(ValueError, match="a place is"):
        place_texts(["Uptown", {"price": 1200}])


@given(JSON)
def test_any_json_gives_texts_that_read_as_themselves_or_a_value_error(value):
    try:
        places = place_texts(value)
    except ValueError:
        return
    assert place_texts(places) == places
