"""The neighborhoods as the maps and scatter plots need them, and what hovering over one says."""

from collections.abc import Mapping

import pandas as pd

from stats.catalog import Row
from stats.figures.names import Names
from stats.figures.wording import capitalized

SHARE = "main share"
"""No covariate's column can have this name."""
_RATE, _INCOME = "violent_rate_per_1000", "mean_household_income"


def places_by_city(
    names: Names, neighborhoods: pd.DataFrame, shares: pd.DataFrame
) -> dict[str, dict[str, Row]]:
    """By city and id, each with the share of the city's main axis, and its `hover text`."""
    main = shares.loc[
        shares["axis"] == shares["city"].map(names.main_axes), ["city", "neighborhood_id", "share"]
    ]
    places = neighborhoods.merge(main.rename(columns={"share": SHARE}), "left").sort_values("neighborhood_id")
    return {
        rows[0]["city"]: {row["neighborhood_id"]: row | {"hover text": _facts(names, row)} for row in rows}
        for rows in names.grouped(places)
    }


def with_other_places(
    names: Names, neighborhoods: pd.DataFrame, shares: pd.DataFrame, places: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The neighborhoods and their shares, with those rows of marts.places that are none of them."""
    others = places[~places["place_id"].isin(neighborhoods["neighborhood_id"])].rename(
        columns={
            "place_id": "neighborhood_id",
            "latitude": "anchor_latitude",
            "longitude": "anchor_longitude",
        }
    )
    if others.empty:
        return neighborhoods, shares
    axes = [axis for axis in dict.fromkeys(names.main_axes.values()) if axis in others]
    other_shares = others.melt(["city", "neighborhood_id"], axes, var_name="axis", value_name="share")
    return pd.concat([neighborhoods, others.filter(neighborhoods.columns)]), pd.concat([shares, other_shares])


def share_breaks(places: Mapping[str, Row]) -> list[int]:
    """Between five round classes that cover the city's shares, however small the group is there."""
    highest = max((place[SHARE] or 0 for place in places.values()), default=0)
    step = next((step for step in (1, 2, 5, 10) if highest <= 5 * step), 20)
    return [*range(step, 5 * step, step)]


def control_column(names: Names, control: str) -> tuple[str, str]:
    """Its column of the neighborhoods, and what an axis calls it."""
    if control in names.covariates:
        return control, capitalized(names.covariates[control])
    if control == "income":
        return _INCOME, "Mean household income"
    return _RATE, "Recorded violent incidents per 1,000 residents"


def _facts(names: Names, place: Row) -> list[str]:
    city = place["city"]
    facts = [
        ("", SHARE, ".0f", f"% {names.groups[city, names.main_axes[city]]}"),
        *((f"{capitalized(label)}: ", column, ",.6g", "") for column, label in names.covariates.items()),
        ("", _RATE, ",.1f", f" recorded violent incidents per 1,000 residents, {names.periods[city]}"),
        ("Mean household income ", _INCOME, ",.0f", ""),
        ("", "population", ",.0f", " residents"),
    ]
    return [
        f"{before}{place[column]:{style}}{after}"
        for before, column, style, after in facts
        if place[column] is not None and not (column == _RATE and names.is_steering_only)
    ]
