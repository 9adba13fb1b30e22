"""The neighborhoods as the maps and scatter plots need them, and what hovering over one says."""

import pandas as pd

from stats.catalog import Row
from stats.figures.names import Names

_FACTS = {
    "share": "{0:.0f}% {group}",
    "violent_rate_per_1000": "{0:,.1f} recorded violent incidents per 1,000 residents",
    "mean_household_income": "Mean household income {0:,.0f}",
    "population": "{0:,.0f} residents",
}


def places_by_city(
    names: Names, neighborhoods: pd.DataFrame, shares: pd.DataFrame
) -> dict[str, dict[str, Row]]:
    """By city and id, each with the `share` of the city's main axis and its `facts` as lines of text."""
    places = neighborhoods.merge(shares[["city", "neighborhood_id", "axis", "share"]]).sort_values(
        "neighborhood_id"
    )
    return {
        rows[0]["city"]: {row["neighborhood_id"]: row | {"facts": _facts(names, row)} for row in rows}
        for rows in names.grouped(places)
    }


def _facts(names: Names, place: Row) -> list[str]:
    group = names.groups[place["city"], place["axis"]]
    return [
        text.format(place[column], group=group)
        for column, text in _FACTS.items()
        if place[column] is not None
    ]
