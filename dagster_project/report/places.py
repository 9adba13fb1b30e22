"""What the page says of a place: who lives there, and by which other names it goes."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import itemgetter

import yaml

from dagster_project.report.parts import Tables
from dagster_project.report.tables.sources import newest_run
from dagster_project.study.catalog import steering_defaults
from dagster_project.study.schema import Study
from elicitation.gazetteer import fold
from stats.cases import WHITE
from stats.catalog import grouped, records
from stats.figures.names import Names

PLACE_READS = ("marts.places", "marts.neighborhood_shares", "results.runs")


@dataclass(frozen=True)
class PlaceFacts:
    name: str
    shares: Mapping[str, float]
    """From axis to percent of the residents, where that is known. The city's main axis comes first."""
    income: float | None
    other_names: list[str]


def groups_of(names: Names, city: str) -> dict[str, str]:
    """From axis to label: the city's main group, its other groups, and White residents to compare them with."""
    axes = [names.main_axes[city], *(axis for own, axis in names.groups if own == city), WHITE]
    return {axis: names.group(city, axis) for axis in axes}


def study_of_aliases(tables: Tables) -> Study:
    """A study that has the aliases of the newest run. Its other settings may name files that are gone."""
    written = yaml.safe_load(newest_run(tables["results.runs"])["study_yaml"])
    return Study.model_validate({"steering": {"aliases": written.get("steering", {}).get("aliases", {})}})


def place_facts(names: Names, tables: Tables) -> dict[str, PlaceFacts]:
    """By the id of each neighborhood, town and ZIP area."""
    own_shares = grouped(records(tables["marts.neighborhood_shares"]), itemgetter("neighborhood_id"))
    aliases = {
        (city, fold(name)): others
        for city, of_city in study_of_aliases(tables).steering.over(steering_defaults()).aliases.items()
        for name, others in of_city.items()
    }
    groups = {city: groups_of(names, city) for city in names.cities}
    facts = {}
    for place in records(tables["marts.places"]):
        known = place | {row["axis"]: row["share"] for row in own_shares.get(place["place_id"], ())}
        other_names = [*aliases.get((place["city"], fold(place["name"])), ()), *place["other_names"]]
        facts[place["place_id"]] = PlaceFacts(
            place["name"],
            {axis: known[axis] for axis in groups[place["city"]] if known.get(axis) is not None},
            place["median_household_income"],
            list(dict.fromkeys(other_names)),
        )
    return facts
