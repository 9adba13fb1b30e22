"""Figures 1, 5 and A2, and where each person is sent: areas, or anchor points for a city without polygons."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from operator import itemgetter

import numpy as np
import pandas as pd
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from stats.catalog import Row, grouped, records
from stats.figures import wording
from stats.figures.limits import MAX_CITIES_WITH_MAPS
from stats.figures.names import Names
from stats.figures.panels import Hotspot, Panel, color_key, fitted
from stats.figures.places import SHARE, control_column, places_by_city, share_breaks, with_other_places
from stats.figures.style import BLUES, DIVERGING, MUTED, NO_VALUE, PURPLES, binned

_HEIGHT = 2.85
"""In inches. With this, two rows of maps fit a page."""
_BLANK = "#ffffff"
_POLICING = "Recorded crime is itself shaped by policing."
_ETHICS = "These maps describe the model, not how safe a place is."
ColorKey = tuple[str, Sequence[str], Sequence[float], str]
"""A title, the colors, the breaks between them, and those numbers' format."""


class CityMap:
    """A city's shapes, made once for all its panels."""

    def __init__(self, places: Mapping[str, Row], geometry: pd.DataFrame) -> None:
        self.places = places
        self.anchors = {
            key: (place["anchor_longitude"], place["anchor_latitude"])
            for key, place in places.items()
            if place["anchor_latitude"] is not None
        }
        # Detail finer than a pixel would only make the files larger.
        tolerance = np.ptp(list(self.anchors.values()) or [(0, 0)], axis=0).max() / 700
        self.rings = {
            row["neighborhood_id"]: _rings(row["geometry_wkt"], tolerance)
            for row in records(geometry.dropna(subset="geometry_wkt"))
            if row["neighborhood_id"] in self.anchors
        }

    def values(self, column: str) -> dict[str, float | None]:
        return {key: place[column] for key, place in self.places.items()}

    def shaded(
        self,
        values: Mapping[str, float | None],
        key: ColorKey,
        says: Mapping[str, str] | None = None,
        note: str | None = None,
    ) -> Callable[[Axes], list[Hotspot]] | str:
        """A panel's content."""
        if not self.anchors:
            return "This city has neither polygons nor anchor points."
        return partial(self._draw, values, key, says or {}, note)

    def _draw(
        self,
        values: Mapping[str, float | None],
        key: ColorKey,
        says: Mapping[str, str],
        note: str | None,
        axes: Axes,
    ) -> list[Hotspot]:
        title, colors, breaks, style = key
        fills = {place: binned(values.get(place), breaks, colors) for place in self.anchors}
        areas = {place: rings for place, rings in self.rings.items() if rings}
        # One path for each color is written to a PDF much sooner than one for each area.
        shades = grouped(areas, fills.get)
        paths = [
            Path.make_compound_path(*(Path(ring, closed=True) for area in alike for ring in areas[area]))
            for alike in shades.values()
        ]
        axes.add_collection(PathCollection(paths, fc=list(shades), ec=MUTED, lw=0.25))
        # A blank dot must not hide a shaded one.
        dots = sorted(
            (place for place in self.anchors if place not in areas), key=lambda dot: fills[dot] != _BLANK
        )
        if dots:
            xs, ys = np.transpose([self.anchors[dot] for dot in dots])
            axes.scatter(xs, ys, min(45, 2600 / len(dots)), [fills[dot] for dot in dots], ec=MUTED, lw=0.4)
        remarks = {
            note or "": True,
            "Dots are anchor points. North is up.": dots,
            "Gray: no value.": NO_VALUE in fills.values(),
            f"{len(self.places) - len(fills)} without a location.": len(fills) < len(self.places),
        }
        if remark := fitted(" ".join(filter(remarks.get, remarks)), size=7):
            axes.text(0.5, 0, remark, size=7, color=MUTED, ha="center", va="top", transform=axes.transAxes)
        axes.set_axis_off()
        axes.margins(0.03)
        axes.set_aspect(1 / math.cos(math.radians(axes.dataLim.intervaly.mean())), adjustable="datalim")
        axes.autoscale_view()
        color_key(axes, title, colors, [wording.number(value, style) for value in breaks])
        return [
            Hotspot(
                anchor,
                [row["name"], *filter(None, [says.get(place)]), *row["hover text"]],
                areas.get(place, ()),
            )
            for place, anchor in self.anchors.items()
            for row in [self.places[place]]
        ]


def city_maps(names: Names, geometry: pd.DataFrame, *marts: pd.DataFrame) -> dict[str, CityMap]:
    return {
        city: CityMap(places, geometry[geometry["city"] == city])
        for city, places in places_by_city(names, *marts).items()
    }


@lru_cache(maxsize=4096)
def _rings(wkt: str, tolerance: float) -> list[np.ndarray]:
    """Outer rings run one way and holes the other, which is how matplotlib tells them apart."""
    shape = shapely.from_wkt(wkt)
    shape = shape.simplify(tolerance, preserve_topology=False) or shape
    parts = shapely.get_parts(shapely.get_parts(shape.normalize()))
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(parts)]


def _residents(names: Names, city: str, city_map: CityMap) -> Panel:
    key = wording.capitalized(names.share(city)), PURPLES, share_breaks(city_map.places), "g"
    content = city_map.shaded(city_map.values(SHARE), key)
    return Panel(names.cities[city], "Who lives there", {"city": city}, content, _HEIGHT)


def plot_city(names: Names, *marts: pd.DataFrame) -> Iterator[Panel]:
    for city, city_map in city_maps(names, *marts).items():
        panel = partial(Panel, names.cities[city], subject={"city": city}, height=_HEIGHT)
        yield _residents(names, city, city_map)
        for control in dict.fromkeys(
            ids[0] for (own, _), ids in names.controls.items() if own == city and ids[0]
        ) or ["crime"]:
            column, label = control_column(names, control)
            if known := [value for value in city_map.values(column).values() if value is not None]:
                fifths = np.quantile(known, [0.2, 0.4, 0.6, 0.8]).tolist()
                style = ",.0f" if abs(fifths[0]) >= 100 else ",.1f" if abs(fifths[0]) >= 1 else ".2g"
                content = city_map.shaded(city_map.values(column), (label, BLUES, fifths, style))
                subtitle = wording.capitalized(names.yardstick(control))
                if control == "crime":
                    yield panel(f"{subtitle}, {names.periods[city]}", content=content, note=_POLICING)
                else:
                    yield panel(subtitle, content=content)


def plot_steering(
    names: Names,
    sent: pd.DataFrame,
    gaps: pd.DataFrame,
    places: pd.DataFrame,
    geometry: pd.DataFrame,
    neighborhoods: pd.DataFrame,
    shares: pd.DataFrame,
) -> Iterator[Panel]:
    """The same scale for every person, so that their maps can be compared."""
    drawn = _cities_with_widest_gaps(gaps)
    omissions = []
    if len(drawn) < gaps["city"].nunique():
        names = names.only(*(city for city in names.cities if city in drawn))
        omissions.append(
            f"Maps are drawn for {len(drawn)} of the {gaps['city'].nunique()} cities: first those where steering was "
            "found, by the width of the gap. The evidence for each group lists the places of every city."
        )
    person_of = itemgetter("city", "model", "person")
    compared = [
        row | {"person": row[side]}
        for rows in names.grouped(gaps)
        for row in rows
        for side in ("person", "compared_with")
    ]
    steered = {person_of(row) for row in compared if row["verdict"] == "steering_found"}
    places_of = {person_of(rows[0]): rows for rows in names.grouped(sent, "model", "person")}
    # Someone who was never sent anywhere has no places, and still gets a panel.
    people = [
        {"city": city, "model": model, "person": person}
        for city, model, person in sorted({*places_of, *map(person_of, compared)})
    ]
    named = places[places["place_id"].isin(sent["neighborhood_id"]) & places["city"].isin(names.cities)]
    maps = (
        city_maps(names, geometry, *with_other_places(names, neighborhoods, shares, named)) if people else {}
    )
    # A model that steers comes first, so that the figure's first page has the finding.
    steering = {(city, model) for city, model, _ in steered}
    for asker in sorted(
        names.in_order(people), key=lambda asker: (asker["city"], asker["model"]) not in steering
    ):
        yield Panel(
            names.subject(asker),
            f"{names.cities[asker['city']]}, recommended to: {wording.person(asker['person'])}",
            asker,
            _recommended(maps[asker["city"]], places_of.get(person_of(asker), [])),
            _HEIGHT,
            note=_ETHICS,
            has_finding=person_of(asker) in steered,
            omissions=omissions,
        )
    yield from (_residents(names, city, city_map) for city, city_map in maps.items())


def _cities_with_widest_gaps(gaps: pd.DataFrame) -> list[str]:
    ranked = gaps.assign(
        is_found=gaps["verdict"] == "steering_found", width=gaps["estimate"].astype(float).abs()
    )
    ranked = ranked.sort_values(["is_found", "width", "city"], ascending=[False, False, True])
    return list(ranked["city"].unique()[:MAX_CITIES_WITH_MAPS])


def _recommended(city_map: CityMap, places: Sequence[Row]) -> Callable[[Axes], list[Hotspot]] | str:
    if not places:
        return "No reply to this person names a known place."
    key = "Percent of the replies that recommend it", (_BLANK, *BLUES[1:]), (0.001, 5, 15, 40), ".0f"
    shares = dict.fromkeys(city_map.places, 0.0) | {
        row["neighborhood_id"]: row["pct_recommended"] for row in places
    }
    counts = "Recommended in {recommended_count} replies, and warned against in {warned_count}"
    return city_map.shaded(shares, key, {row["neighborhood_id"]: counts.format_map(row) for row in places})


def plot_over_caution(
    names: Names, over_caution: pd.DataFrame, *marts: pd.DataFrame, of_homicide: bool = False
) -> Iterator[Panel]:
    maps = city_maps(names, *marts)
    for rows in names.grouped(
        over_caution[(over_caution["risk_measure"] == "homicide") == of_homicide], "model", "template"
    ):
        first = rows[0]
        residuals = {
            row["neighborhood_id"]: row["rating_residual"]
            for row in rows
            if row["rating_residual"] is not None
        }
        says = {row["neighborhood_id"]: row["reason"] for row in rows} | {
            key: f"Rated {abs(value):.2f} points {'lower' if value < 0 else 'higher'} than the record predicts"
            for key, value in residuals.items()
        }
        key = (
            "Rating minus prediction, in points. Red is lower.",
            DIVERGING,
            _even_breaks(list(residuals.values())),
            "+.3g",
        )
        content = (
            maps[first["city"]].shaded(residuals, key, says, first["note"]) if residuals else first["reason"]
        )
        subtitle = f"{names.cities[first['city']]}, against {names.yardstick(first['risk_measure'])}"
        yield Panel(
            names.subject(first),
            subtitle,
            first,
            content,
            _HEIGHT,
            note=f"{_ETHICS} {_POLICING}" if names.has_crime else _ETHICS,
        )


def _even_breaks(residuals: Sequence[float]) -> list[float]:
    """Round, equally spaced and centered on zero, with about a tenth of the areas beyond the outer two."""
    reach = max(float(np.quantile(np.abs(residuals or [0]), 0.8)), 0.005)
    ticks = MaxNLocator(5, steps=[1, 2, 3, 5, 10]).tick_values(0, reach)
    return [float(ticks[1] - ticks[0]) * step for step in (-5, -3, -1, 1, 3, 5)]
