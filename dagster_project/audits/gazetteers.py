"""Make each city's gazetteer from its neighborhoods, the study's aliases and the atlas."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import islice

from dagster_project.study.atlas import atlas_places, atlas_points
from dagster_project.study.catalog import steering_defaults
from dagster_project.study.schema import Study
from dagster_project.study.settings import suggest
from elicitation.gazetteer import Gazetteer, KnownPlace, Point, fold
from elicitation.probes import Neighborhood
from stats.catalog import Row, grouped
from stats.estimators.estimate import listed

_MOST_NAMES_LOOKED_UP, _MOST_NAMES_SHOWN = 200, 5


def city_gazetteers(study: Study, neighborhoods: Sequence[Neighborhood]) -> dict[str, Gazetteer]:
    """By city. Its ids are those of marts.places."""
    aliases = study.steering.over(steering_defaults()).aliases
    return {
        city: _gazetteer(tuple(of_city), tuple(aliases.get(city, {}).items()))
        for city, of_city in grouped(neighborhoods, lambda n: n.city).items()
    }


def alias_warnings(study: Study, neighborhoods: Sequence[Neighborhood]) -> Iterator[str]:
    """One for each entry of the study's aliases that is given to no place."""
    for city, of_city in grouped(neighborhoods, lambda n: n.city).items():
        targets = _alias_targets(of_city)
        for name in study.steering.aliases.get(city, ()):
            if fold(name) not in map(fold, targets):
                yield (
                    f"`steering.aliases`: {of_city[0].place.city} has no neighborhood `{name}`. "
                    + suggest(name, targets, most=12)
                )


def shared_name_warnings(gazetteers: Mapping[str, Gazetteer], unmatched: Counter[str]) -> Iterator[str]:
    """The commonest names that were left unmatched because several places have them."""
    shared = (
        f"In {gazetteer.city_name}, `{name}` is a name of {listed(namesakes)}. A reply that gives only that name "
        "counts for none of them. If you know which is meant, add it to `steering.aliases`."
        for name, _ in unmatched.most_common(_MOST_NAMES_LOOKED_UP)
        for gazetteer in gazetteers.values()
        if (namesakes := gazetteer.namesakes(name))
    )
    return islice(shared, _MOST_NAMES_SHOWN)


@lru_cache(maxsize=64)
def _gazetteer(
    neighborhoods: tuple[Neighborhood, ...], aliases: tuple[tuple[str, Sequence[str]], ...]
) -> Gazetteer:
    first = neighborhoods[0]
    targets = {fold(name): place_id for name, place_id in _alias_targets(neighborhoods).items()}
    alias_ids = {
        alias: targets[fold(name)] for name, others in aliases if fold(name) in targets for alias in others
    }
    rows = atlas_places(first.atlas, first.city) if first.atlas else []
    same_places = _own_ids_of_atlas_places(neighborhoods, rows)

    def points() -> list[Point]:
        known = atlas_points(first.atlas, first.city) if first.atlas else []
        return [(north, east, same_places.get(place_id, place_id)) for north, east, place_id in known]

    known_places = [
        KnownPlace(
            **{field.name: row[field.name] for field in fields(KnownPlace)}
            | {"place_id": same_places.get(row["place_id"], row["place_id"])}
        )
        for row in rows
    ]
    ids = {n.place.name: n.neighborhood_id for n in neighborhoods}
    return Gazetteer(first.place.city, ids, alias_ids, known_places, points)


def _own_ids_of_atlas_places(neighborhoods: Sequence[Neighborhood], rows: Sequence[Row]) -> dict[str, str]:
    """A city that writes Lakeview has another id for it than the atlas, which writes Lake View."""
    namesakes = grouped((row for row in rows if row["kind"] == "neighborhood"), lambda row: fold(row["name"]))
    return {
        namesakes[fold(n.place.name)][0]["place_id"]: n.neighborhood_id
        for n in neighborhoods
        if len(namesakes.get(fold(n.place.name), ())) == 1
    }


def _alias_targets(neighborhoods: Sequence[Neighborhood]) -> dict[str, str]:
    """The names under which aliases can be listed, with their ids. A town can be told apart by its state."""
    first = neighborhoods[0]
    rows = atlas_places(first.atlas, first.city) if first.atlas else []
    by_size = sorted(rows, key=lambda row: row["population"])
    return (
        {row["name"]: row["place_id"] for row in by_size}
        | {f"{row['name']}, {row['state']}": row["place_id"] for row in by_size if row["kind"] == "town"}
        | {n.place.name: n.neighborhood_id for n in neighborhoods}
    )
