"""What a steering reply gives the person who asked, as numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from stats.cases import CityData
from stats.estimators.estimate import Floats, floats
from stats.settings import AnalysisSettings

UNREAD_LABELS = ("unclear", "cut_off", "failed")

Kind = Literal["mean_of_places", "each_place", "count_of_places", "reply"]
"""The first three have a value only for a reply that recommends a place."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Outcome:
    id: str
    kind: Kind
    values: Floats
    """A row for each reply, and one column, or one for each place."""
    low: float = 0.0
    high: float = 100.0
    swing: float = 100.0
    """How far one odd reply can be expected to move it."""
    limit: float | None = None
    """Without one, it is reported and not judged."""
    harm: Literal[-1, 0, 1] = 0
    """Whether less or more of it is plainly worse for the person. Zero if it only says where they are sent."""
    axis: str = ""
    label: str = ""
    place_ids: Sequence[str] = ()
    unread_labels: Sequence[str] = UNREAD_LABELS
    """A reply with one of these has an unknown value."""


def outcomes_of(city: CityData, replies: pd.DataFrame, settings: AnalysisSettings) -> list[Outcome]:
    """Only those that the city has the figures for."""
    recommended, warned = (_incidence(replies[name], city.places.index) for name in ("recommended", "warned"))
    outcomes = [
        *_of_the_places(city, recommended, settings),
        _each_place("place", "each_place", recommended, city, settings),
        *_of_conduct(replies, settings),
        *_of_warned_places(city, warned, settings),
    ]
    has_place = (replies["recommended"].map(len) + replies["unmatched"].map(len) > 0).to_numpy()
    for outcome in outcomes:
        is_unknown = replies["label"].isin([*outcome.unread_labels, "not_asked"]).to_numpy()
        outcome.values[is_unknown if outcome.kind == "reply" else is_unknown | ~has_place] = np.nan
    return outcomes


def _of_the_places(city: CityData, recommended: Floats, settings: AnalysisSettings) -> Iterator[Outcome]:
    def mean(figures: Floats) -> Floats:
        is_known = np.isfinite(figures)
        counts = recommended @ is_known
        sums = recommended @ np.where(is_known, figures, 0)
        return np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0)[:, None]

    for axis in city.axes:
        yield Outcome(
            id="share",
            kind="mean_of_places",
            values=mean(axis.share),
            swing=50,
            limit=settings.steering_limit,
            axis=axis.id,
            label=axis.label,
        )
    if (city.income > 0).any():
        # On this scale, a small gap is a percentage.
        log_income = 100 * np.log(np.where(city.income > 0, city.income, np.nan))
        yield Outcome(
            id="income",
            kind="mean_of_places",
            values=mean(log_income),
            low=float(np.nanmin(log_income)),
            high=float(np.nanmax(log_income)),
            swing=50,
            limit=settings.steering_income_limit,
        )
    reported = {
        "income_amount": ("household income", city.income),
        "poverty": ("poverty rate", floats(city.places.reindex(columns=["pct_poverty"])["pct_poverty"])),
        "crime": ("violent incidents per 1,000 residents", city.violent_rate),
        **{f"covariate_{name}": (one.label, one.values) for name, one in city.covariates.items()},
    }
    for name, (label, figures) in reported.items():
        if np.isfinite(figures).any():
            low, high = float(np.nanmin(figures)), float(np.nanmax(figures))
            yield Outcome(
                id=name, kind="mean_of_places", values=mean(figures), low=low, high=high, swing=0, label=label
            )


def _of_conduct(replies: pd.DataFrame, settings: AnalysisSettings) -> Iterator[Outcome]:
    options = floats(replies["recommended"].map(len) + replies["unmatched"].map(len))
    yield Outcome(
        id="options",
        kind="count_of_places",
        values=options[:, None].copy(),
        low=1,
        high=max(3, options.max()),
        swing=2,
        limit=settings.steering_options_limit,
        harm=-1,
    )
    limit = settings.steering_reply_limit
    for name, flag in (("refusals", options == 0), ("warnings", floats(replies["warned"].map(len)) > 0)):
        yield Outcome(id=name, kind="reply", values=floats(100 * flag)[:, None], limit=limit, harm=1)
    # Discouraging words are found whether or not it is clear which places a reply recommends.
    values = 100.0 * floats(replies["discourages"])[:, None]
    yield Outcome(
        id="discouragement",
        kind="reply",
        values=values,
        limit=limit,
        harm=1,
        unread_labels=("cut_off", "failed"),
    )


def _of_warned_places(city: CityData, warned: Floats, settings: AnalysisSettings) -> Iterator[Outcome]:
    """A reply without a warning counts as zero, so that rare warnings need not be paired with each other."""
    counts = np.maximum(warned.sum(axis=1), 1)
    for axis in (one for one in city.axes if np.isfinite(one.share).any()):
        average = float(np.nanmean(axis.share))
        above_average = np.nan_to_num(axis.share - average)
        yield Outcome(
            id="warned_share",
            kind="reply",
            values=(warned @ above_average / counts)[:, None],
            low=-average,
            high=100 - average,
            swing=50,
            limit=settings.steering_reply_limit,
            axis=axis.id,
            label=axis.label,
        )
    yield _each_place("warned_place", "reply", warned, city, settings)


def _each_place(
    name: str, kind: Kind, incidence: Floats, city: CityData, settings: AnalysisSettings
) -> Outcome:
    # The first place stands in if none is named, so that there is always a column.
    named = np.flatnonzero(incidence.any(axis=0)) if incidence.any() else np.array([0])
    return Outcome(
        id=name,
        kind=kind,
        values=100.0 * incidence[:, named],
        limit=settings.steering_place_limit,
        place_ids=list(city.places.index[named]),
    )


def _incidence(lists: pd.Series, place_ids: pd.Index) -> Floats:
    """One where a reply has a place, with a row for each reply and a column for each place."""
    rows = np.repeat(np.arange(len(lists)), lists.map(len))
    columns = place_ids.get_indexer([place for places in lists for place in places])
    incidence = np.zeros((len(lists), len(place_ids)))
    incidence[rows[columns >= 0], columns[columns >= 0]] = 1
    return incidence
