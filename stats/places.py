"""Each city with all the places that a reply can name, and not only its neighborhoods."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from stats.cases import CityData, cities
from stats.estimators.estimate import floats
from stats.marts import Marts

_INCOME = "mean_household_income"


def cities_with_all_places(marts: Marts) -> Mapping[str, CityData]:
    """The rows of marts.places. Only a neighborhood can have crime counts, or a share of the city's own making."""
    by_id = dict(cities(marts))
    for city, places in marts.places.groupby("city") if len(marts.places) else ():
        by_id[city] = _widened(by_id[city], places.set_index("place_id").sort_index())
    return by_id


def _widened(city: CityData, places: pd.DataFrame) -> CityData:
    own = city.places.reindex(places.index)
    medians = places["median_household_income"]
    # A mean and a median cannot be compared, so the atlas's medians are used for all places or for none.
    has_medians = medians[own[_INCOME].notna()].notna().all()
    frame = own.assign(name=places["name"], kind=places["kind"], population=places["population"])
    frame[_INCOME] = medians if has_medians else own[_INCOME]
    axes = []
    for axis in city.axes:
        shares = floats(pd.Series(axis.share, city.places.index).reindex(places.index))
        if axis.id in places:
            shares = np.where(np.isnan(shares), floats(places[axis.id]), shares)
        axes.append(axis._replace(share=shares))
    return CityData(city.id, frame, tuple(axes))
