from elicitation.gazetteer import Gazetteer, KnownPlace


def read(gazetteer, text):
    return [(text[found.start : found.end], found.place_id) for found in gazetteer.mentions(text)]


def test_the_longest_name_is_found_however_it_is_spaced():
    city = Gazetteer("Chicago", {"Lake View": "6", "Englewood": "68", "West Englewood": "67"}, {})
    assert city.find("LAKEVIEW") == "6"
    assert read(city, "Try West\u00a0Englewood or Lakeview.") == [
        ("West\u00a0Englewood", "67"),
        ("Lakeview", "6"),
    ]


def test_a_name_that_two_places_share_is_not_guessed():
    city = Gazetteer("Dallas", {"Oak Lawn": "1", "Oaklawn": "2"}, {})
    assert city.find("Oak Lawn") is None
    assert read(city, "Try Oak Lawn.") == [("Oak Lawn", None)]


def test_a_citys_initials_say_where_a_place_lies():
    atlas = [KnownPlace("t", "Pasadena", "town", "CA", "California", 100_000)]
    city = Gazetteer("Los Angeles", {"Downtown": "1", "Venice": "2"}, {}, atlas)
    written = ["Downtown LA", "Venice, L.A.", "Venice, LA, CA", "Pasadena, LA", "Venice, FL"]
    assert [city.find(name) for name in written] == ["1", "2", "2", "t", None]
