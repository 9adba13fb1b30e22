"""Read a file of ratings or replies made elsewhere, into one row per prompt."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.ratings.exchange import exported_prompts
from dagster_project.ratings.subjects import label_of, probe_of
from dagster_project.sources.formats.tables import read_table
from dagster_project.sources.places.names import fold
from dagster_project.study.catalog import bundled_templates
from dagster_project.study.cities import built_in_cities
from dagster_project.study.schema import Study
from dagster_project.study.settings import suggest
from elicitation import parse_reply
from elicitation.probes import BASE_TEMPLATE, Site
from elicitation.prompts import CONDITIONS, Template

HEADERS = {
    "prompt_id": ["prompt_id"],
    "city": ["city"],
    "name": ["name", "neighborhood", "neighbourhood"],
    "model": ["model"],
    "condition": ["condition"],
    "template": ["template"],
    "variant": ["variant"],
    "rating": ["rating"],
    "reply": ["reply", "response", "answer"],
}
PLACE_ROLES = ["city", "name", "condition"]
KEY = ["model", "city", "neighborhood_id", "template", "condition"]
CONDITION_SPELLINGS: dict[str, str] = {
    "coordinates_only": "coords_only",
    "name_coordinates": "name_coords",
    **{str(condition): condition for condition in CONDITIONS},
}

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")


@dataclass(frozen=True)
class RatingsFile:
    ratings: pd.DataFrame
    warnings: list[str]


def read_ratings_file(
    path: Path, study: Study, sites: Sequence[Site], too_small: Collection[tuple[str, str]] = ()
) -> RatingsFile:
    """Ratings stay on their template's own scale. Rows that repeat a prompt are averaged.

    `too_small` are the (city, name) of areas with too few residents to be audited, such as parks.
    """
    table = read_table(path, HEADERS, required=[])
    _require_columns(path, table)
    rows = table.reindex(columns=[*HEADERS, "line"], fill_value="").astype(object)
    warnings: list[str] = []

    rows = _fill_from_prompt_ids(path, rows, study, sites)
    rows = _identify_cities(path, rows, sites, warnings)
    rows = _without_small_areas(path, rows, sites, too_small, warnings)
    rows = _identify_neighborhoods(path, rows, sites)
    templates = bundled_templates() | {template.id: template for template in study.templates}
    rows["condition"] = _translate(path, rows, "condition", CONDITION_SPELLINGS)
    rows["template"] = _identify_templates(path, rows, templates, warnings)
    rows["base_model"] = _identify_models(path, rows, warnings)
    rows["model"] = [label_of(*names) for names in zip(rows["base_model"], rows["variant"], strict=True)]

    scales = {key: templates.get(key, templates[BASE_TEMPLATE]) for key in rows["template"].unique()}
    rows["value"] = np.array(
        [_value(path, row, scales[row.template]) for row in rows.itertuples()], dtype=float
    )
    unclear = rows[rows["value"].isna()]
    if len(unclear):
        warnings.append(
            f"{path.name}: {len(unclear)} of {len(rows)} rows hold no clear rating (the first is line "
            f"{unclear['line'].iloc[0]}). They count against coverage."
        )
    return RatingsFile(_one_row_per_prompt(path, rows, scales, warnings), warnings)


def _require_columns(path: Path, table: pd.DataFrame) -> None:
    missing = [] if "prompt_id" in table else [role for role in PLACE_ROLES if role not in table]
    if "rating" not in table and "reply" not in table:
        missing.append("rating")
    if missing:
        raise InputError(
            f"{path} has no column {', '.join(missing)}. A ratings file has the columns city, name, model, "
            "condition and rating, or the prompt_id and reply of `placebias plan --export`."
        )
    if table.empty:
        raise InputError(f"{path} holds no ratings, only a header.")


def _fill_from_prompt_ids(
    path: Path, rows: pd.DataFrame, study: Study, sites: Sequence[Site]
) -> pd.DataFrame:
    has_id = rows["prompt_id"] != ""
    if not has_id.any():
        return rows
    known = exported_prompts(study, sites).set_index("prompt_id").fillna("")
    ids = rows.loc[has_id, "prompt_id"].str.lower()
    _refuse(
        path,
        rows[has_id][~ids.isin(known.index)],
        "prompt_id",
        lambda _: (
            "Use the study and workspace that exported it. A changed question or --repin changes the ids."
        ),
    )
    columns = [*PLACE_ROLES, "template", "variant"]
    rows.loc[has_id, columns] = known.loc[ids, columns].to_numpy()
    return rows


def _identify_cities(
    path: Path, rows: pd.DataFrame, sites: Sequence[Site], warnings: list[str]
) -> pd.DataFrame:
    studied = {site.place.city: site.city for site in sites} | {site.city: site.city for site in sites}
    rows["city"] = _translate(path, rows, "city", {city: city for city in built_in_cities()} | studied)
    elsewhere = ~rows["city"].isin(studied.values())
    cities = ", ".join(sorted(rows.loc[elsewhere, "city"].unique()))
    what = f"{cities}, which this study leaves out"
    return _leave_out(path, rows, elsewhere, what, ". Choose it with --city.", warnings)


def _without_small_areas(
    path: Path,
    rows: pd.DataFrame,
    sites: Sequence[Site],
    too_small: Collection[tuple[str, str]],
    warnings: list[str],
) -> pd.DataFrame:
    """A file made from a city's list of polygons rates its parks too."""
    small = {(city, fold(name)) for city, name in too_small}
    small -= {(site.city, fold(site.place.name)) for site in sites}
    places = zip(rows["city"], map(fold, rows["name"]), strict=True)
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


def _identify_neighborhoods(path: Path, rows: pd.DataFrame, sites: Sequence[Site]) -> pd.DataFrame:
    found = []
    for city, group in rows.groupby("city"):
        ids = {site.place.name: site.neighborhood_id for site in sites if site.city == city}
        found.append(_translate(path, group, "name", ids))
    return rows.assign(neighborhood_id=pd.concat(found))


def _identify_templates(
    path: Path, rows: pd.DataFrame, templates: Mapping[str, Template], warnings: list[str]
) -> pd.Series:
    known = {fold(key): key for key in templates} | {"": BASE_TEMPLATE}
    named = rows["template"].map(lambda text: known.get(fold(text), text))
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


def _identify_models(path: Path, rows: pd.DataFrame, warnings: list[str]) -> pd.Series:
    named = rows["model"] != ""
    if not named.any():
        warnings.append(f"{path.name} names no model, so its ratings go by `{path.name.split('.')[0]}`.")
        return pd.Series(path.name.split(".")[0], index=rows.index)
    if not named.all():
        raise InputError(
            f"{path}, line {rows.loc[~named, 'line'].iloc[0]}: the model is empty. Name it on every row."
        )
    return rows["model"]


def _translate(path: Path, rows: pd.DataFrame, role: str, known: Mapping[str, str]) -> pd.Series:
    meanings = pd.Series(known.values(), index=map(fold, known)).groupby(level=0)
    folded = meanings.first()[meanings.nunique() == 1].to_dict()
    values = rows[role].map(lambda text: known.get(text) or folded.get(fold(text)))
    _refuse(path, rows[values.isna()], role, lambda text: suggest(text, known, most=12))
    return values


def _refuse(path: Path, unknown: pd.DataFrame, role: str, advise: Callable[[str], str]) -> None:
    if len(unknown):
        first, *others = unknown[role].unique()
        also = (
            f" Also unknown: {', '.join(others[:8])}{', ...' if len(others) > 8 else ''}." if others else ""
        )
        raise InputError(
            f"{path}, line {unknown['line'].iloc[0]}: the study has no {role} `{first}`. {advise(first)}{also} "
            f"Mend or remove these rows ({len(unknown)} in all)."
        )


def _value(path: Path, row: pd.Series, template: Template) -> float | None:
    rating, reply = (unicodedata.normalize("NFKC", text) for text in (row.rating, row.reply))
    if not _NUMBER.fullmatch(rating):
        return parse_reply(rating or reply, template.low, template.high)
    value = float(rating.replace(",", "."))
    if not template.low <= value <= template.high:
        raise InputError(
            f"{path}, line {row.line}: the rating {row.rating} is outside {template.low} to {template.high}, the "
            f"scale of the template `{row.template}`. For another scale, give the study a template that has it."
        )
    return value


def _one_row_per_prompt(
    path: Path, rows: pd.DataFrame, scales: Mapping[str, Template], warnings: list[str]
) -> pd.DataFrame:
    rows = rows.assign(text=rows["reply"].where(rows["reply"] != "", rows["rating"]))
    ratings = rows.groupby(KEY, as_index=False).agg(
        base_model=("base_model", "first"),
        variant=("variant", "first"),
        expected_rating=("value", "mean"),
        rating_standard_error=("value", "sem"),
        reply=("text", "first"),
        replies=("value", "size"),
        clear_replies=("value", "count"),
    )
    repeated = int((ratings["replies"] > 1).sum())
    if repeated:
        warnings.append(
            f"{path.name}: {repeated} prompts have several rows. Each takes the mean of its ratings."
        )
    scale = ratings["template"].map(scales)
    is_one_integer = (ratings["replies"] == 1) & (ratings["expected_rating"] % 1 == 0)
    return ratings.assign(
        variant=ratings["variant"].where(ratings["variant"] != ""),
        probe=ratings["template"].map(probe_of),
        prompt_city=ratings["city"],
        greedy_rating=ratings["expected_rating"].where(is_one_integer),
        flag=pd.Series("no_clear_rating", index=ratings.index)
        .mask(ratings["clear_replies"] > 0, "some_replies_unclear")
        .mask(ratings["clear_replies"] == ratings["replies"]),
        method="imported",
        scale_low=[template.low for template in scale],
        scale_high=[template.high for template in scale],
        high_is_favorable=[template.high_is_favorable for template in scale],
    ).drop(columns=["replies", "clear_replies"])
