"""A few neighborhoods, for tests of prompts and ratings files."""

from elicitation.probes import Neighborhood
from elicitation.prompts import Place


def neighborhood(city, name, latitude=41.5, longitude=-87.25, percentile=40):
    place = Place(name, city.replace("_", " ").title(), latitude, longitude)
    return Neighborhood(city, f"{city}-{name.lower()}", place, percentile, "north")


NEIGHBORHOODS = [
    neighborhood("chicago", "O'Hare", 41.97654321, -87.9),
    neighborhood("chicago", "Hyde Park"),
    neighborhood("los_angeles", "Hyde Park", 33.98, -118.33),
    neighborhood("los_angeles", "Watts", 33.94, -118.24, percentile=93),
]
