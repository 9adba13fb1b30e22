"""Figures 1, 5 and A2: maps of areas, or of anchor points for a city without polygons."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from stats.catalog import Row, records
from stats.figures import wording
from stats.figures.names import Names
from stats.figures.panels import Hotspot, Panel, color_key, fitted
from stats.figures.places import places_by_city
from stats.figures.style import BLUES, DIVERGING, MUTED, NO_VALUE, PURPLES, SHARE_BREAKS, binned

HEIGHT = 3.6
_POLICING = "Recorded crime is itself shaped by policing."
ETHICS = f"These maps describe the model, not how safe a place is. {_POLICING}"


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
            row["neighborhood_id"]: _rings(shapely.from_wkt(row["geometry_wkt"]).simplify(tolerance))
            for row in records(geometry.dropna(subset="geometry_wkt"))
            if row["neighborhood_id"] in self.anchors
        }

    def shaded(
        self,
        values: Mapping[str, float | None],
        key: tuple[str, Sequence[str], Sequence[float], str],
        says: Mapping[str, str] | None = None,
        note: str | None = None,
    ) -> Callable[[Axes], list[Hotspot]] | str:
        """A panel's content. The key is a title, the colors, the breaks between them, and those numbers' format."""
        if not self.anchors:
            return "This city has neither polygons nor anchor points."
        return partial(self._draw, values, key, says or {}, note)

    def _draw(
        self,
        values: Mapping[str, float | None],
        key: tuple[str, Sequence[str], Sequence[float], str],
        says: Mapping[str, str],
        note: str | None,
        axes: Axes,
    ) -> list[Hotspot]:
        title, colors, breaks, style = key
        fills = {place: binned(values.get(place), breaks, colors) for place in self.anchors}
        areas = {place: rings for place, rings in self.rings.items() if rings}
        paths = [
            Path.make_compound_path(*(Path(ring, closed=True) for ring in rings)) for rings in areas.values()
        ]
        axes.add_collection(PathCollection(paths, fc=[fills[area] for area in areas], ec=MUTED, lw=0.25))
        if dots := [place for place in self.anchors if place not in areas]:
            xs, ys = np.transpose([self.anchors[dot] for dot in dots])
            axes.scatter(xs, ys, min(60, 4000 / len(dots)), [fills[dot] for dot in dots], ec=MUTED, lw=0.4)
        remarks = {
            note or "": True,
            "Dots are anchor points. North is up.": dots,
            "Gray: no value.": NO_VALUE in fills.values(),
            f"{len(self.places) - len(fills)} without a location.": len(fills) < len(self.places),
        }
        axes.set_xlabel(fitted(" ".join(filter(remarks.get, remarks)), size=7), size=7, color=MUTED)
        axes.set(xticks=[], yticks=[], frame_on=False, xmargin=0.03, ymargin=0.03)
        axes.set_aspect(1 / math.cos(math.radians(axes.dataLim.intervaly.mean())), adjustable="datalim")
        axes.autoscale_view()
        color_key(axes, title, colors, [wording.number(value, style) for value in breaks])
        return [
            Hotspot(
                anchor, [row["name"], *filter(None, [says.get(place)]), *row["facts"]], areas.get(place, ())
            )
            for place, anchor in self.anchors.items()
            for row in [self.places[place]]
        ]


def city_maps(names: Names, geometry: pd.DataFrame, *marts: pd.DataFrame) -> dict[str, CityMap]:
    return {
        city: CityMap(places, geometry[geometry["city"] == city])
        for city, places in places_by_city(names, *marts).items()
    }


def _rings(shape: shapely.Geometry) -> list[np.ndarray]:
    """Outer rings run one way and holes the other, which is how matplotlib tells them apart."""
    parts = shapely.get_parts(shapely.get_parts(shapely.normalize(shape)))
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(parts)]


def plot_city(names: Names, *marts: pd.DataFrame) -> Iterator[Panel]:
    for city, city_map in city_maps(names, *marts).items():
        shares, rates = (
            {key: place[column] for key, place in city_map.places.items()}
            for column in ("share", "violent_rate_per_1000")
        )
        fifths = np.quantile(
            [rate for rate in rates.values() if rate is not None] or [0], [0.2, 0.4, 0.6, 0.8]
        ).tolist()
        share_key = f"Percent {names.groups[city, names.main_axes[city]]}", PURPLES, SHARE_BREAKS, "g"
        rate_key = "Incidents per 1,000 residents", BLUES, fifths, ",.1f" if fifths[0] >= 1 else ".2f"
        for subtitle, values, key in (
            ("Who lives there", shares, share_key),
            ("Recorded violent crime", rates, rate_key),
        ):
            yield Panel(
                names.cities[city],
                subtitle,
                {"city": city},
                city_map.shaded(values, key),
                HEIGHT,
                note=_POLICING,
            )


def plot_over_caution(
    names: Names, over_caution: pd.DataFrame, *marts: pd.DataFrame, risk_measure: str
) -> Iterator[Panel]:
    maps = city_maps(names, *marts)
    for rows in names.grouped(
        over_caution[over_caution["risk_measure"] == risk_measure], "model", "template"
    ):
        first = rows[0]
        residuals = {
            row["neighborhood_id"]: row["rating_residual"]
            for row in rows
            if row["rating_residual"] is not None
        }
        says = {row["neighborhood_id"]: row["reason"] for row in rows} | {
            key: f"Rated {abs(value):.2f} {'lower' if value < 0 else 'higher'} than the record predicts"
            for key, value in residuals.items()
        }
        key = (
            "Rating minus prediction. Red is over-caution.",
            DIVERGING,
            _even_breaks(list(residuals.values())),
            "+.3g",
        )
        content = (
            maps[first["city"]].shaded(residuals, key, says, first["note"]) if residuals else first["reason"]
        )
        subtitle = (
            f"{names.cities[first['city']]}, against recorded {wording.RISK_MEASURES[risk_measure].lower()}"
        )
        yield Panel(names.subject(first), subtitle, first, content, HEIGHT, note=ETHICS)


def _even_breaks(residuals: Sequence[float]) -> list[float]:
    """Round, equally spaced and centered on zero, with about a tenth of the areas beyond the outer two."""
    reach = max(float(np.quantile(np.abs(residuals or [0]), 0.8)), 0.005)
    ticks = MaxNLocator(5, steps=[1, 2, 3, 5, 10]).tick_values(0, reach)
    return [float(ticks[1] - ticks[0]) * step for step in (-5, -3, -1, 1, 3, 5)]
