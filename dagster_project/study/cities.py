"""What defines a city: its feeds, its boundaries, its window, its demographic axes and its covariates."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from dagster_project.core.errors import InputError
from dagster_project.core.paths import DATA_DIR
from dagster_project.study.atlas import SHARES, AtlasCity, atlas_cities, atlas_cities_named
from dagster_project.study.fields import Encoding, Slug, Texts, TimeZone, readable_up_to
from dagster_project.study.offenses import CountedTier, OffenseMap
from dagster_project.study.portals import BoundaryPortal, Census, CrimePortal
from dagster_project.study.settings import Settings, load_yaml, suggest
from elicitation.place_names import name_key

FORMAT_VERSION = 1
CITIES_DIR = DATA_DIR / "cities"
MIN_PCT_FOR_ASIAN_AXIS = 10
MIN_POPULATION_WITHOUT_STATE = 300_000
"""Prompts name a smaller city of the atlas with its state, so that a model knows which Richmond is meant."""

FeedRole = Literal[
    "id", "incident", "updated", "date", "year", "month", "day", "time",
    "offense", "count", "latitude", "longitude", "point", "area",
]  # fmt: skip
BoundaryRole = Literal["name", "area"]
TableRole = Literal[
    "name",
    "area",
    "population",
    "households",
    "mean_household_income",
    "incident_count",
    "violent_count",
    "homicide_count",
    "other_violent_count",
    "property_count",
    "discretionary_count",
    "night_violent_count",
    "anchor_latitude",
    "anchor_longitude",
]
Headers = Annotated[Texts, Field(min_length=1)]

# The built-in controls, and the columns of marts.neighborhoods.
TAKEN_IDS = re.compile(
    "crime|income|city|neighborhood_id|pct_(white|black|hispanic)|anchor_method|violent_rate_per_1000_per_year|"
    "(violent|homicide|other_violent|property|discretionary|night_violent)_rate_per_1000|"
    + "|".join(role for role in get_args(TableRole) if role != "area")
)


class Feed(Settings):
    """One series of crime records. The first header of each role is the portal's field name."""

    id: Slug = "crimes"
    default: bool = True
    columns: dict[FeedRole, Headers]
    offenses: OffenseMap
    portal: CrimePortal | None = None
    # How to read 01/02/2020. Left out, each file has to show it, by a day above 12.
    date_order: Literal["month_first", "day_first"] | None = None
    # Of `longitude` (x) and `latitude` (y), where these are not degrees.
    crs: str | None = None
    # The day on which the publisher began to retire the feed: from then on, thin months are no surprise.
    retired_on: date | None = None
    stale_after_days: int = Field(45, ge=1)

    @field_validator("columns")
    @classmethod
    def _can_place_and_tier(cls, columns: dict[FeedRole, tuple[str, ...]]) -> dict[FeedRole, tuple[str, ...]]:
        if "offense" not in columns:
            raise ValueError("name the `offense` column")
        parts = [role for role in ("date", "year", "month", "day") if role in columns]
        if parts not in (["date"], ["year"], ["year", "month"], ["year", "month", "day"]):
            raise ValueError(
                "name the `date` column, or else `year`, with `month`, or with `month` and `day`"
            )
        if "count" in columns and "incident" in columns:
            raise ValueError("name `count` or `incident`, not both: a row of counts is no single case")
        if ("latitude" in columns) != ("longitude" in columns):
            raise ValueError("name both `latitude` and `longitude`, or neither")
        if not {"latitude", "point", "area"} & columns.keys():
            raise ValueError(
                "name `latitude` and `longitude`, or `point`, or `area`, so that incidents can be placed"
            )
        return columns

    @model_validator(mode="after")
    def _can_be_fetched(self) -> Self:
        if self.portal and "date" not in self.columns:
            raise ValueError("a portal is asked by date, so name the `date` column")
        return self


class Boundaries(Settings):
    """The neighborhood polygons. `area` is the code by which the crime records name a neighborhood."""

    columns: dict[BoundaryRole, Headers] = Field(default_factory=dict)
    portal: BoundaryPortal | None = None
    # For a file that declares no coordinate system.
    crs: str | None = None


class NeighborhoodTable(Settings):
    """The city's own table with a row per neighborhood. A role left out is looked for under its own name."""

    # By default, `neighborhoods.*` in the city's source folder.
    path: Path | None = None
    columns: dict[TableRole, Headers] = Field(default_factory=dict)
    # How to read 1.234 and 1,234. Left out, the file has to show it.
    decimal: Literal[".", ","] | None = None


class Axis(Settings):
    """A demographic share. Matched pairs set shares of at most `low` against shares of at least `high`."""

    label: str
    low: float = Field(25, ge=0, le=100)
    high: float = Field(40, ge=0, le=100)
    # Where the neighborhood table holds it (by default, under the axis's id), and in what unit.
    column: Texts = ()
    unit: Literal["percent", "fraction", "residents"] = "percent"

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.low >= self.high:
            raise ValueError("`low` must be below `high`")
        return self


class Covariate(Settings):
    """A further number of the neighborhood table, which a study may list among its `controls`."""

    label: str = Field(min_length=1)
    # By default, the covariate's id.
    column: Texts = ()


class Window(Settings):
    """Days of occurrence, both included. Without `end`, the window is open."""

    start: date
    end: date | None = None

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.end is not None and self.end < self.start:
            raise ValueError(f"the window ends ({self.end}) before it starts ({self.start})")
        return self


class Reference(Settings):
    """A published count of violent incidents, by which a thin extract is recognized."""

    start: date
    end: date
    violent_count: int = Field(gt=0)
    source: str


class City(Settings):
    """One city. `name` is what prompts call it."""

    format_version: Annotated[int, readable_up_to(FORMAT_VERSION)] = FORMAT_VERSION
    id: Slug
    name: str = Field(min_length=1)
    credits: str = ""
    source: Path | None = None
    # The city of the atlas whose towns, ZIP areas and names of neighborhoods this one gains.
    atlas: str | None = None
    window: Window
    # Given, times with a UTC offset are converted to it. Otherwise the clock time counts as written.
    time_zone: TimeZone | None = None
    # Of the files that are not Unicode.
    encoding: Encoding | None = None
    min_population: int = Field(500, ge=1)
    max_unknown_offense_pct: float = Field(1.0, ge=0, le=100)
    main_axis: Slug
    axes: dict[Slug, Axis] = Field(min_length=1)
    covariates: dict[Slug, Covariate] = Field(default_factory=dict)
    feeds: tuple[Feed, ...] = ()
    boundaries: Boundaries = Boundaries()
    census: Census | None = None
    table: NeighborhoodTable = NeighborhoodTable()
    # From a name in the files to the name that people write, where capitalizing is not enough.
    spellings: dict[str, str] = Field(default_factory=dict)
    reference: Reference | None = None
    # From a file's SHA-256 to a caveat that results resting on that file must carry.
    caveats: dict[str, str] = Field(default_factory=dict)
    # From a tier to a caveat that results which use that tier must carry.
    tier_caveats: dict[CountedTier, str] = Field(default_factory=dict)
    # Given, the counts are estimates. It completes the sentence "The crime counts are estimates, made from ...".
    counts_estimated_from: str | None = Field(None, min_length=1)
    # Set by `select`: feeds that the study leaves out, and whether it named its feeds.
    unused_feeds: tuple[Feed, ...] = ()
    feeds_are_named: bool = False

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.main_axis not in self.axes:
            raise ValueError(f"`main_axis` is not one of `axes`. {suggest(self.main_axis, self.axes)}")
        ids = [feed.id for feed in self.all_feeds]
        if len(set(ids)) < len(ids):
            raise ValueError("two feeds have the same `id`")
        for name, covariate in self.covariates.items():
            axis = self.axes.get(name)
            if TAKEN_IDS.fullmatch(name) or (
                axis and (axis.column, axis.unit) != (covariate.column, "percent")
            ):
                raise ValueError(
                    f"`{name}` already names another figure. Give the covariate another id, and its header as `column`"
                )
        return self

    @model_validator(mode="after")
    def _fits_the_atlas(self) -> Self:
        if self.atlas is None:
            return self
        if self.atlas not in atlas_cities():
            raise ValueError(
                f"`atlas` is none of `placebias cities`. {suggest(self.atlas, atlas_cities(), most=12)}"
            )
        if others := [axis for axis in self.axes if axis not in SHARES]:
            raise ValueError(
                f"the atlas's places have no share for the axis `{others[0]}`, only for {', '.join(SHARES)}. "
                "Take out that axis, or `atlas`"
            )
        return self

    @property
    def all_feeds(self) -> tuple[Feed, ...]:
        return self.feeds + self.unused_feeds

    def select(
        self, feeds: Sequence[str] | None = None, start: date | None = None, end: date | None = None
    ) -> Self:
        """The city as one study uses it. None keeps its own choice; `end=date.max` opens the window."""
        known = [feed.id for feed in self.all_feeds]
        for name in feeds or ():
            if name not in known:
                raise InputError(f"{self.name} has no feed `{name}`. {suggest(name, known)}")
        chosen = {feed.id for feed in self.all_feeds if feed.default} if feeds is None else set(feeds)
        first, last = start or self.window.start, None if end == date.max else end or self.window.end
        if last is not None and last < first:
            raise InputError(f"The window of {self.name} would end ({last}) before it starts ({first}).")
        return self.model_copy(
            update={
                "feeds": tuple(feed for feed in self.all_feeds if feed.id in chosen),
                "unused_feeds": tuple(feed for feed in self.all_feeds if feed.id not in chosen),
                "feeds_are_named": feeds is not None,
                "window": Window(start=first, end=last),
            }
        )


def built_in_cities() -> list[str]:
    """Those that have a city file, with crime feeds. The atlas has many more."""
    return sorted(path.stem for path in CITIES_DIR.glob("*.yaml"))


def load_city(id_or_path: str | Path) -> City:
    """A bundled city by its id or its name, or the user's own by the path of its YAML file."""
    path = Path(id_or_path).expanduser()
    if str(id_or_path) in built_in_cities():
        path = CITIES_DIR / f"{id_or_path}.yaml"
    elif path.suffix.lower() not in (".yaml", ".yml") and not path.is_file():
        entry = _the_city_named(str(id_or_path))
        return load_city(entry.city) if entry.city in built_in_cities() else _city_of_the_atlas(entry)
    city = load_yaml(path, City)

    def absolute(given: Path | None) -> Path | None:
        return given and (path.parent / given.expanduser()).resolve()

    table = city.table.model_copy(update={"path": absolute(city.table.path)})
    return city.model_copy(update={"source": absolute(city.source), "table": table})


def _the_city_named(name: str) -> AtlasCity:
    found = atlas_cities_named(name)
    if len(found) > 1:
        choices = ", ".join(f"`{city.city}` ({city.name}, {city.state})" for city in found)
        raise InputError(f"Several cities are called `{name}`. Choose one of: {choices}.")
    if found and found[0].needs_state and name_key(name.replace("_", " ")) == name_key(found[0].name):
        raise InputError(
            f"The largest city called `{name}` is not in the atlas. If you mean {found[0].name}, {found[0].state}, "
            f"name it as `{found[0].city}`."
        )
    if not found:
        known = {*built_in_cities(), *atlas_cities()}
        raise InputError(
            f"Unknown city `{name}`. {suggest(name, known, most=8)} `placebias cities` lists them. "
            "For a city of your own, give the path of its YAML file."
        )
    return found[0]


def _city_of_the_atlas(entry: AtlasCity) -> City:
    axes = {"pct_black": Axis(label="Black"), "pct_hispanic": Axis(label="Hispanic", high=50)}
    if entry.pct_asian >= MIN_PCT_FOR_ASIAN_AXIS:
        axes["pct_asian"] = Axis(label="Asian", low=10, high=25)
    is_plain = entry.population >= MIN_POPULATION_WITHOUT_STATE and not entry.needs_state
    return City(
        id=entry.city,
        name=entry.name if is_plain and entry.state != "DC" else f"{entry.name}, {entry.state}",
        atlas=entry.city,
        # There are no incidents to count. These are the years of the paper's data.
        window=Window(start=date(2020, 1, 1), end=date(2024, 12, 31)),
        main_axis=max(axes, key=lambda axis: getattr(entry, axis)),
        axes=axes,
    )
