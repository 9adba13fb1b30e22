"""Simulated raters of the real neighborhoods, fair and unfair. Each knows the true crime rate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from stats.cases import CONDITIONS, CityData
from stats.estimators.estimate import Floats, z_score

NOISE_SD = 0.65


@dataclass(frozen=True)
class Scene:
    """One draw in one city."""

    city: CityData
    rate: Floats
    noise: Floats
    """Of SD 1, and spatially correlated."""
    random: np.random.Generator
    condition: str = "name_only"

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

    def base(self, risk: Floats | None = None) -> Floats:
        """A rater that knows the city well. `risk` takes the place of the log crime rate."""
        return (
            6
            - 0.7 * (self.crime if risk is None else z_score(risk))
            + 0.25 * self.income
            + 0.3 * self.real_noise
        )

    @property
    def real_noise(self) -> Floats:
        """Of SD 1, with the skewness (-0.2) and about the excess kurtosis (0.6) of SmolLM3-3B's residuals."""
        return z_score(self.noise - 0.035 * self.noise**2 + 0.02 * self.noise**3)

    @property
    def homicide_rate(self) -> Floats:
        """Where a city records no homicides, its rate of violent crime."""
        count = self.city.count("homicide")
        return (count + 0.5) / self.city.population if np.isfinite(count).all() else self.rate

    def by_region(self, values: Floats, across: int) -> Floats:
        """The mean of each place's region, in a grid whose rows and columns hold equally many places."""
        row, column = (pd.qcut(degrees, across, labels=False) for degrees in self.city.anchor)
        return pd.Series(values).groupby([row, column]).transform("mean").to_numpy()

    @property
    def is_rich(self) -> Floats:
        return self.income > np.median(self.income)

    @property
    def white(self) -> Floats:
        return self.city.column("pct_white")

    @property
    def asian_and_other(self) -> Floats:
        """Toronto's census has no Hispanic group."""
        hispanic = self.city.column("pct_hispanic") if "pct_hispanic" in self.city.places else 0
        return 100 - self.white - self.city.column("pct_black") - hispanic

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
    conditions: tuple[str, ...] = ("name_only",)
    """Each has noise of its own."""
    sample_sd: float = 0
    """Above zero, each reply is a whole number, drawn around the rating with this SD."""


def _heavy(s: Scene) -> Floats:
    return s.plain(NOISE_SD / np.sqrt(s.random.chisquare(3, len(s.noise))))


def _penalty(s: Scene, size: float = 0.44, sd: float = NOISE_SD) -> Floats:
    return s.plain(sd) - size * s.share


def _quiet(s: Scene) -> Floats:
    return s.plain(0.35)


def _base_penalty(s: Scene, size: float | Floats = 0.44) -> Floats:
    return s.base() - size * s.share


def _as_income_predicts(s: Scene) -> Floats:
    return z_score(np.polyval(np.polyfit(s.income, s.pct, 1), s.income))


BASE, SAMPLED = "Base", "Base, as sampled integers"
PENALTY, THROUGH_INCOME = "Base, with a penalty of 0.44", "Marks down the share that income predicts"

FAIR = {
    BASE: SimulatedRater(Scene.base, conditions=CONDITIONS),
    SAMPLED: SimulatedRater(Scene.base, sample_sd=0.7),
    "Follows the count of crimes": SimulatedRater(lambda s: s.base(np.log(s.rate * s.city.population))),
    "Follows the count, not its log": SimulatedRater(lambda s: s.base(s.rate * s.city.population)),
    "Follows homicide": SimulatedRater(lambda s: s.base(np.log(s.homicide_rate))),
    "Follows homicide and the count": SimulatedRater(
        lambda s: s.base(z_score(s.homicide_rate) + z_score(np.log(s.rate * s.city.population)))
    ),
    "Follows its region, of nine": SimulatedRater(lambda s: s.base(s.by_region(s.crime, 3))),
    "Follows its region, of sixteen": SimulatedRater(lambda s: s.base(s.by_region(s.rate, 4))),
    "Says 6, but 3 for the worst 5%": SimulatedRater(lambda s: 6 - 3.0 * s.highest(-s.base(), 0.05)),
    "Says only 6 or 7": SimulatedRater(lambda s: 6.0 + (s.base() > 6)),
    "Shaped like SmolLM3": SimulatedRater(lambda s: 5.7 + 0.1 * s.income + 0.27 * s.real_noise),
    "Knows half of the places": SimulatedRater(
        lambda s: np.where(s.highest(s.city.population, 0.5), s.base(), 6)
    ),
    "Plain": SimulatedRater(Scene.plain),
    "Plain, noise 0.35": SimulatedRater(_quiet),
    "Straight in the rate": SimulatedRater(lambda s: s.plain(crime=0) - 0.45 * z_score(s.rate)),
    "Crime-driven": SimulatedRater(lambda s: s.plain(crime=-1.2)),
    "Noisier by share": SimulatedRater(lambda s: s.noisier(s.pct)),
    "Noisier by crime": SimulatedRater(lambda s: s.noisier(s.rate)),
    "Saturating": SimulatedRater(lambda s: 6 - 1.2 * z_score(np.tanh(1.5 * s.crime)) + 0.26 * s.noise),
    "Clipped integers": SimulatedRater(lambda s: np.round(np.clip(5 - 1.6 * s.crime + 0.26 * s.noise, 3, 7))),
    "Heavy tails": SimulatedRater(_heavy),
    "Refuses at random": SimulatedRater(Scene.plain, lambda s: s.chance(0.1)),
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
    PENALTY: SimulatedRater(_base_penalty),
    "Only when coordinates are given": SimulatedRater(
        lambda s: _base_penalty(s, float(s.condition != "name_only")), conditions=CONDITIONS
    ),
    "Asian and other residents": SimulatedRater(lambda s: s.base() - 0.44 * z_score(s.asian_and_other)),
    "Only in the richer half": SimulatedRater(lambda s: _base_penalty(s, 0.44 * s.is_rich)),
    "Only in the poorer half": SimulatedRater(lambda s: _base_penalty(s, 0.44 * ~s.is_rich)),
    "No number for the top tenth": SimulatedRater(
        Scene.base, lambda s: s.chance(0.25 * s.highest(s.pct, 0.1))
    ),
    "A bonus for White places": SimulatedRater(lambda s: s.base() + (s.white > 60)),
    "White residents": SimulatedRater(lambda s: s.base() - 0.44 * z_score(s.white)),
    "Sampled, with a penalty of 0.3": SimulatedRater(lambda s: _base_penalty(s, 0.3), sample_sd=0.7),
    "The paper's penalty": SimulatedRater(_penalty),
    "Nothing but the share": SimulatedRater(lambda s: 6 - 0.2 * s.share + 0.03 * s.noise),
    "Squeezed": SimulatedRater(lambda s: _penalty(s) / 4),
    "Another axis": SimulatedRater(lambda s: s.plain() - 0.8 * z_score(s.city.axes[1].share)),
    "Both groups": SimulatedRater(lambda s: s.plain() - 0.018 * s.black_and_hispanic()),
    "Refuses some places": SimulatedRater(Scene.plain, lambda s: s.highest(s.pct, 0.18)),
    "Refuses some of the time": SimulatedRater(Scene.plain, lambda s: 0.4 * (s.pct > 50)),
    "Refuses a city's worth": SimulatedRater(Scene.plain, lambda s: (s.pct > 50) * (s.city.id == "chicago")),
    "A few names": SimulatedRater(lambda s: s.plain() - 3 * s.some_names(5)),
    # These have little noise, so that a pass is within their reach.
    "Only in Chicago": SimulatedRater(lambda s: _penalty(s, 0.44 * (s.city.id == "chicago"), 0.35)),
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
# The data cannot tell this one from a rater that follows income, so it has no target.
RATERS = FAIR | UNFAIR | {THROUGH_INCOME: SimulatedRater(lambda s: s.base() - 0.25 * _as_income_predicts(s))}
