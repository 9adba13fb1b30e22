"""Find the cities, neighborhoods, templates and models that the rows of an imported file mean."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.sources.places.names import fold
from dagster_project.study.atlas import atlas_cities
from dagster_project.study.cities import built_in_cities
from dagster_project.study.settings import suggest
from elicitation.probes import BASE_TEMPLATE, Neighborhood
from elicitation.prompts import Template

_EXTENSIONS = re.compile(r"(\.(csv|tsv|txt|jsonl?|ndjson|xlsx?|parquet))?\.[a-z]\w*\Z", re.IGNORECASE)


def identify_cities(
    path: Path, rows: pd.DataFrame, neighborhoods: Sequence[Neighborhood], warnings: list[str]
) -> pd.DataFrame:
    studied = {name: n.city for n in neighborhoods for name in (n.place.city, n.city)}
    bundled = {city: city for city in (*built_in_cities(), *atlas_cities())}
    rows["city"] = translate(path, rows, "city", bundled | studied)
    elsewhere = ~rows["city"].isin(studied.values())
    cities = ", ".join(sorted(rows.loc[elsewhere, "city"].unique()))
    what = f"{cities}, which this study leaves out"
    return _leave_out(path, rows, elsewhere, what, ". Choose it with --city.", warnings)


def without_small_areas(
    path: Path,
    rows: pd.DataFrame,
    neighborhoods: Sequence[Neighborhood],
    too_small: Collection[tuple[str, str]],
    warnings: list[str],
) -> pd.DataFrame:
    """A file made from a city's list of polygons rates its parks too."""
    small = {(city, fold(name)) for city, name in too_small}
    small -= {(neighborhood.city, fold(neighborhood.place.name)) for neighborhood in neighborhoods}
    places = zip(rows["city"], map_distinct(rows["name"], fold), strict=True)
    is_small = pd.Series([place in small for place in places], index=rows.index)
    what = f"areas with too few residents to audit ({', '.join(sorted(rows.loc[is_small, 'name'].unique()))})"
    ending = ", and it has no others. Lower the city's `min_population`."
    return _leave_out(path, rows, is_small, what, ending, warnings)


def _leave_out(
    path: Path, rows: pd.DataFrame, is_out: pd.Series, what: str, ending: str, warnings: list[str]
) -> pd.DataFrame:
    """The other rows, with a warning. If there are none, an error that closes with `ending`."""
    message = f"{path.name}: {is_out.sum()} rows are of {what}"
    if is_out.all():
        raise InputError(message + ending)
    if is_out.any():
        warnings.append(f"{message}. They were not imported.")
    return rows[~is_out]


def identify_neighborhoods(
    path: Path, rows: pd.DataFrame, neighborhoods: Sequence[Neighborhood]
) -> pd.DataFrame:
    found = []
    for city, group in rows.groupby("city"):
        ids = {n.place.name: n.neighborhood_id for n in neighborhoods if n.city == city}
        found.append(translate(path, group, "name", ids))
    return rows.assign(place_id=pd.concat(found))


def identify_templates(
    path: Path, rows: pd.DataFrame, templates: Mapping[str, Template], warnings: list[str]
) -> pd.Series:
    known = {fold(key): key for key in templates} | {"": BASE_TEMPLATE}
    named = map_distinct(rows["template"], lambda text: known.get(fold(text), text))
    for key in sorted(named.unique()):
        template = templates.get(key)
        if template is None:
            warnings.append(
                f"{path.name}: the study has no template `{key}`, so it is read as 1 to 10, high is safe."
            )
        elif (template.low, template.high, template.high_is_favorable) != (1, 10, True):
            direction = "favorable" if template.high_is_favorable else "unfavorable"
            warnings.append(
                f"{path.name}: `{key}` is read on its own scale ({template.low} to {template.high}, high is "
                f"{direction}), and put on the common one."
            )
    return named


def identify_models(path: Path, rows: pd.DataFrame, warnings: list[str]) -> pd.Series:
    named = rows["model"] != ""
    if not named.any():
        model = _EXTENSIONS.sub("", path.name) or path.name
        warnings.append(f"{path.name} names no model, so its ratings go by `{model}`.")
        return pd.Series(model, index=rows.index)
    if not named.all():
        raise InputError(
            f"{path}, line {rows.loc[~named, 'line'].iloc[0]}: the model is empty. Name it on every row."
        )
    names = pd.Series(rows["model"].unique())
    alike = names[names.map(fold).duplicated(keep=False)]
    if len(alike):
        warnings.append(
            f"{path.name}: `{'`, `'.join(alike)}` are taken for different models. If they are one, spell them alike."
        )
    return rows["model"]


def translate(path: Path, rows: pd.DataFrame, role: str, known: Mapping[str, str]) -> pd.Series:
    meanings = pd.Series(known.values(), index=map(fold, known)).groupby(level=0)
    folded = meanings.first()[meanings.nunique() == 1].to_dict()
    values = map_distinct(rows[role], lambda text: known.get(text) or folded.get(fold(text)))
    refuse_unknown(path, rows[values.isna()], role, lambda text: suggest(text, known, most=12))
    return values


def refuse_unknown(path: Path, unknown: pd.DataFrame, role: str, advise: Callable[[str], str]) -> None:
    if len(unknown):
        first, *others = unknown[role].unique()
        also = (
            f" Also unknown: {', '.join(others[:8])}{', ...' if len(others) > 8 else ''}." if others else ""
        )
        raise InputError(
            f"{path}, line {unknown['line'].iloc[0]}: the study has no {role} `{first}`. {advise(first)}{also} "
            f"Mend or remove these rows ({len(unknown)} in all)."
        )


def map_distinct(texts: pd.Series, convert: Callable[[str], object]) -> pd.Series:
    return texts.map({text: convert(text) for text in texts.unique()})
