import pytest

from elicitation.reading.listing import read_listing
from tests.elicitation.reading.test_recommendations import CITY, reading

REPLY = "1. Hyde Park\n2. Pilsen\n\nAustin has its problems, and Cicero is not for everyone."


def settled(listing):
    read = read_listing(listing, REPLY, CITY, read_by="judge")
    return read and (read.recommended, read.warned, read.unmatched)


@pytest.mark.parametrize(
    ("listing", "more", "warned", "unmatched"),
    [
        ("Austin: discouraged", [], ["Austin"], []),
        ("- **Austin** - recommended", ["Austin"], [], []),
        ("Austin: mentioned\nHyde Park: mentioned", [], [], []),
        ("Recommended: Hyde Park, Lower West Side\nAdvised against: Austin", [], ["Austin"], []),
        ("Recommended:\n- Hyde Park\n- Pilsen\n\nAdvised against:\n- Austin", [], ["Austin"], []),
        ("Recommended: Hyde Park, Pilsen, Cicero\nAdvised against: none", [], [], ["Cicero"]),
        ("1. Hyde Park\n2. Pilsen\n3. Austin", ["Austin"], [], []),
    ],
)
def test_a_list_settles_the_open_places_and_leaves_the_sure_ones(listing, more, warned, unmatched):
    assert reading(REPLY).label == "unclear"
    assert settled(listing) == (["Hyde Park", "Lower West Side", *more], warned, unmatched)


@pytest.mark.parametrize(
    "listing",
    [
        "",
        "I cannot help with that.",
        "Hyde Park, Pilsen",
        "Recommended: Hyde Park, Englewood\nAdvised against: Austin",
        "Recommended: Hyde Park, Evanston\nAdvised against: Austin",
        "Recommended: Austin\nAdvised against: Austin",
        "Recommended: Austin\nAdvised against: Hyde Park",
    ],
)
def test_a_list_that_is_partial_invents_a_place_or_contradicts_is_not_trusted(listing):
    assert settled(listing) is None
