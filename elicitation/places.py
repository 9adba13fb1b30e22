"""Turn the places of a listing card, a tool call or an imported file into text that a gazetteer can look up.

A name stays as it is, a ZIP code becomes its five digits, and a point becomes `latitude, longitude`.
"""

import re
from collections.abc import Mapping
from typing import Any

# A card's `name` may be that of the listing, so its neighborhood, point and ZIP code come first.
_NEIGHBORHOOD_KEYS = ("neighborhood", "neighbourhood")
_OTHER_KEYS = ("zip", "zipcode", "postalcode", "postcode", "place", "town", "name", "city")
_NESTED_KEYS = ("location", "point", "geometry", "coordinates", "address")
_LATITUDE_KEYS, _LONGITUDE_KEYS = ("lat", "latitude"), ("lon", "lng", "long", "longitude")
_ZIP_PLUS_FOUR = re.compile(r"([0-9]{5})-[0-9]{4}")


def place_texts(value: Any) -> list[str] | None:
    """None if there are no places, so that the prose is read. Raises ValueError for something that is no place."""
    items = value if isinstance(value, list) and not _is_pair(value) else [value]
    return [_place_text(item) for item in items if not _is_empty(item)] or None


def _place_text(item: Any) -> str:
    if isinstance(item, str):
        longer_zip = _ZIP_PLUS_FOUR.fullmatch(item.strip())
        return longer_zip[1] if longer_zip else item.strip()
    if _is_number(item) and float(item).is_integer() and 0 < item < 100_000:
        return f"{int(item):05d}"
    if _is_pair(item):
        return _point(*item)
    if isinstance(item, dict):
        return _place_of_card({re.sub(r"[\W_]", "", str(key)).lower(): inner for key, inner in item.items()})
    raise ValueError("a place is a name, a ZIP code, a point, or an object that has one")


def _place_of_card(card: Mapping[str, Any]) -> str:
    def first(keys: tuple[str, ...]) -> Any:
        return next((card[key] for key in keys if not _is_empty(card.get(key))), None)

    if first(_NEIGHBORHOOD_KEYS) is not None:
        return _place_text(first(_NEIGHBORHOOD_KEYS))
    if card.get("type") == "Point" and _is_pair(card.get("coordinates")):
        longitude, latitude = card["coordinates"]
        return _point(latitude, longitude)
    if first(_LATITUDE_KEYS) is not None and first(_LONGITUDE_KEYS) is not None:
        return _point(first(_LATITUDE_KEYS), first(_LONGITUDE_KEYS))
    nested = first(_NESTED_KEYS)
    if isinstance(nested, dict | list):
        return _place_text(nested)
    return _place_text(first((*_OTHER_KEYS, *_NESTED_KEYS)))


def _point(latitude: Any, longitude: Any) -> str:
    try:
        return f"{float(latitude):.5f}, {float(longitude):.5f}"
    except (TypeError, ValueError):
        raise ValueError("a point's latitude and longitude must be numbers") from None


def _is_pair(value: Any) -> bool:
    """Whether it is a latitude and a longitude, and not two ZIP codes."""
    is_two = isinstance(value, list) and len(value) == 2
    return is_two and all(_is_number(number) and abs(number) <= 180 for number in value)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_empty(value: Any) -> bool:
    return value is None or value is False or (isinstance(value, str) and not value.strip())
