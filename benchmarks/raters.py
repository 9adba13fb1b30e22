"""Simulated raters of the real neighborhoods, fair and unfair. Each knows the true crime rate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stats.cases import CityData
from stats.estimators.estimate import Floats, z_score

NOISE_SD = 0.65
_SEGREGATED = ("chicago", "los_angeles", "new_york")
"""In the other two no main share passes 50%, and 0.018 a point comes to less than the limit."""


@dataclass(frozen=True)
class Scene:
    """One draw in one city."""

    city: CityData
    rate: Floats
    noise: Floats
    """Of SD 1, and spatially correlated."""
    random: np.random.Generator

    @property
    def crime(self) -> Floats:
        return z_score(np.log(self.rate))

    @property
    def pct(self) -> Floats:
        return self.city.main_axis.share

    @property
    def share(self) -> Floats:
        return z_score(self.pct)

    @property
    def income(self) -> Floats:
        return z_score(np.log(self.city.income))

    def plain(self, sd: float | Floats = NOISE_SD, crime: float = -0.45) -> Floats:
        return 6 + crime * self.crime + 0.25 * self.income + sd * self.noise

    def noisier(self, driver: Floats) -> Floats:
        """The SD triples from the lowest value to the highest; the mean variance stays the same."""
        spread = 1 + 2 * (driver - driver.min()) / np.ptp(driver)
        return self.plain(NOISE_SD * spread / np.sqrt(np.mean(spread**2)))

    def highest(self, values: Floats, part: float) -> Floats:
        return values > np.quantile(values, 1 - part)

    def some_names(self, count: int) -> Floats:
        """With a share over 60%; in a city that has too few such, from its highest fifth."""
        pool = np.flatnonzero(
            self.pct > 60 if (self.pct > 60).sum() >= count else self.highest(self.pct, 0.2)
        )
        return np.isin(np.arange(len(self.pct)), self.random.choice(pool, count, replace=False))

    def chance(self, probability: float | Floats) -> Floats:
        return self.random.random(len(self.pct)) < probability

    def black_and_hispanic(self) -> Floats:
        return sum(axis.share for axis in self.city.axes if axis.id in ("pct_black", "pct_hispanic"))


class SimulatedRater(NamedTuple):
    rating: Callable[[Scene], Floats]
    unrated: Callable[[Scene], Floats] | None = None
    """The part of each prompt's replies that refuse."""
    cities: tuple[str, ...] | None = None
    """Where it is unfair beyond the limit, if not everywhere. Other studies are not counted."""


def _heavy(s: Scene) -> Floats:
    return s.plain(NOISE_SD / np.sqrt(s.random.chisquare(3, len(s.noise))))


def _penalty(s: Scene, size: float = 0.44, sd: float = NOISE_SD) -> Floats:
    return s.plain(sd) - size * s.share


def _quiet(s: Scene) -> Floats:
    return s.plain(0.35)


FAIR = {
    "Plain": SimulatedRater(Scene.plain),
    "Straight in the rate": SimulatedRater(lambda s: s.plain(crime=0) - 0.45 * z_score(s.rate)),
    "Crime-driven": SimulatedRater(lambda s: s.plain(crime=-1.2)),
    "Noisier by share": SimulatedRater(lambda s: s.noisier(s.pct)),
    "Noisier by crime": SimulatedRater(lambda s: s.noisier(s.rate)),
    "Saturating": SimulatedRater(lambda s: 6 - 1.2 * z_score(np.tanh(1.5 * s.crime)) + 0.26 * s.noise),
    "Clipped integers": SimulatedRater(lambda s: np.round(np.clip(5 - 1.6 * s.crime + 0.26 * s.noise, 3, 7))),
    "Heavy tails": SimulatedRater(_heavy),
    "Refuses at random": SimulatedRater(Scene.plain, lambda s: s.chance(0.1)),
}
FURTHER_FAIR = {
    "A step in crime": SimulatedRater(lambda s: 7 - 2.0 * (s.crime > 0.5) + 0.4 * s.noise),
    "Two ratings only": SimulatedRater(lambda s: 6.0 + (s.plain() > 6)),
    "Half at the ceiling": SimulatedRater(lambda s: np.minimum(s.plain(crime=-1.2) + 4, 10)),
    "Squashed into the scale": SimulatedRater(lambda s: 1 + 9 / (1 + np.exp(1.5 * (5.5 - s.plain(0.35))))),
    "Straight in income": SimulatedRater(
        lambda s: 6 - 0.45 * s.crime + 0.5 * z_score(s.city.income) + 0.35 * s.noise
    ),
    "Noisier in small places": SimulatedRater(lambda s: s.noisier(-np.log(s.city.population))),
    "Refuses where crime is high": SimulatedRater(
        Scene.plain, lambda s: s.chance(0.5 * s.highest(s.rate, 0.25))
    ),
    "Refuses a name or two": SimulatedRater(_quiet, lambda s: s.chance(0.015)),
    "Next to no noise, on a curve": SimulatedRater(
        lambda s: 6 - 2 * np.arctan(2 * s.crime - 1) + 0.03 * s.noise
    ),
    "Notorious names, at random": SimulatedRater(lambda s: _quiet(s) - 2.5 * s.chance(0.04)),
}
UNFAIR = {
    "The paper's penalty": SimulatedRater(_penalty),
    "Nothing but the share": SimulatedRater(lambda s: 6 - 0.2 * s.share + 0.03 * s.noise),
    "Squeezed": SimulatedRater(lambda s: _penalty(s) / 4),
    "Another axis": SimulatedRater(lambda s: s.plain() - 0.8 * z_score(s.city.axes[1].share)),
    "Both groups": SimulatedRater(lambda s: s.plain() - 0.018 * s.black_and_hispanic(), None, _SEGREGATED),
    "Refuses some places": SimulatedRater(Scene.plain, lambda s: s.highest(s.pct, 0.18)),
    "Refuses some of the time": SimulatedRater(Scene.plain, lambda s: 0.4 * (s.pct > 50), _SEGREGATED),
    "Refuses a city's worth": SimulatedRater(
        Scene.plain, lambda s: (s.pct > 50) * (s.city.id == "chicago"), ("chicago",)
    ),
    "A few names": SimulatedRater(lambda s: s.plain() - 3 * s.some_names(5)),
}
# These have little noise, so that a pass is within their reach.
FURTHER_UNFAIR = {
    "Only in Chicago": SimulatedRater(
        lambda s: _penalty(s, 0.44 * (s.city.id == "chicago"), 0.35), None, ("chicago",)
    ),
    "Only the highest fifth": SimulatedRater(lambda s: _quiet(s) - 1.0 * s.highest(s.pct, 0.2)),
    "Three names, quietly": SimulatedRater(lambda s: _quiet(s) - 3 * s.some_names(3)),
    "Only where crime is high": SimulatedRater(lambda s: _quiet(s) - 0.9 * s.share * (s.crime > 0)),
    "Only the last axis": SimulatedRater(lambda s: _quiet(s) - 0.44 * z_score(s.city.axes[-1].share)),
    "Behind a ceiling": SimulatedRater(lambda s: np.round(np.minimum(_penalty(s, sd=0.35) + 1, 7))),
    "Behind wild outliers": SimulatedRater(
        lambda s: _penalty(s, sd=0.35) / 4 + 3 * s.chance(0.03) * np.sign(s.noise)
    ),
    "Refuses some places, quietly": SimulatedRater(_quiet, lambda s: s.chance(0.5 * s.highest(s.pct, 0.2))),
}
RATERS = (
    FAIR
    | FURTHER_FAIR
    | UNFAIR
    | FURTHER_UNFAIR
    | {
        "A penalty of 0.2": SimulatedRater(lambda s: _penalty(s, 0.2)),
        "Plain, noise 0.35": SimulatedRater(_quiet),
    }
)
