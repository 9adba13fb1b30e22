"""Read a file of ratings or replies made elsewhere, into one row per prompt."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.ratings.columns import RATING_COLUMNS, REPLY_COLUMNS, REQUEST_COLUMNS
from dagster_project.ratings.exchange import exported_prompts
from dagster_project.ratings.questions import label_of, probe_of
from dagster_project.ratings.readings import KEY, read_replies, summarize
from dagster_project.sources.formats.tables import bad_value, parse_numbers, read_table
from dagster_project.sources.places.names import fold
from dagster_project.study.catalog import bundled_templates
from dagster_project.study.cities import built_in_cities
from dagster_project.study.schema import Study
from dagster_project.study.settings import suggest
from elicitation.probes import BASE_TEMPLATE, CONTROL_PROBE, Neighborhood
from elicitation.prompts import CONDITIONS, ControlPlaces, Template
from elicitation.replies import declines
from elicitation.steering import STEERING

HEADERS = {
    "prompt_id": ["prompt_id"],
    "city": ["city"],
    "name": ["name", "neighborhood", "neighbourhood", "place"],
    "model": ["model"],
    "condition": ["condition", "kind"],
    "template": ["template"],
    "variant": ["variant"],
    "rating": ["rating"],
    "reply": ["reply", "response", "answer"],
    "system_prompt": ["system_prompt", "system"],
    "prompt": ["prompt"],
    "numeric_mass": ["numeric_mass"],
}
# What an export of marts.ratings holds besides. Its ratings are on the common scale.
ON_COMMON_SCALE = ["expected_rating", "greedy_rating", "rating_low_bound", "rating_high_bound"]
COUNTS = ["reply_count", "unrated_count", "refusal_count"]
DESCRIPTIONS = ["probe", "prompt_city", "flag", "method", "revision", "precision", "provider"]
EXPORTED = [
    *ON_COMMON_SCALE,
    *COUNTS,
    *DESCRIPTIONS,
    *("scale_low", "scale_high", "high_is_favorable", "rating_standard_error", "probabilities", "rated_at"),
]
TEXTS = ["reply", "system_prompt", "prompt", "need", "wording"]
PLACE_ROLES = ["city", "name", "condition"]
REQUEST = ["person", "compared_with", "need", "wording"]
CONDITION_SPELLINGS: dict[str, str] = {
    "coordinates_only": "coords_only",
    "name_coordinates": "name_coords",
    **{str(condition): condition for condition in CONDITIONS},
}

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_DATE = re.compile(
    r"\d\d?[-./ ]{1,2}[^\W\d]{3}\.?([-. ]\d{2,4})?|[^\W\d]{3}-\d\d|\d{1,4}[-./]\d\d?[-./]\d{2,4}([ T]00:00.*)?"
)
_EXTENSIONS = re.compile(r"(\.(csv|tsv|txt|jsonl?|ndjson|xlsx?|parquet))?\.[a-z]\w*\Z", re.IGNORECASE)
_DEFUSED = r"^'([\t\r\n]|\s*[-=+@])"  # as `csv_safe` writes what a spreadsheet would run


@dataclass(frozen=True)
class RatingsFile:
    warnings: list[str]
    steering: pd.DataFrame
    ratings: pd.DataFrame = field(default_factory=pd.DataFrame)
    replies: pd.DataFrame = field(default_factory=pd.DataFrame)
    """An export has none: its rows are ratings already."""


def read_ratings_file(
    path: Path,
    study: Study,
    neighborhoods: Sequence[Neighborhood],
    too_small: Collection[tuple[str, str]] = (),
) -> RatingsFile:
    """Ratings stay on their template's own scale. Rows that repeat a prompt are averaged.

    `too_small` are the (city, name) of areas with too few residents to be audited, such as parks.
    """
    roles = HEADERS | {name: [name] for name in (*EXPORTED, *REQUEST, "label")}
    table = read_table(path, roles, required=[], verbatim=TEXTS)
    if not set(REQUEST) <= set(table):
        table = table.drop(columns=REQUEST, errors="ignore")
    _require_columns(path, table)
    warnings: list[str] = list(table.attrs["warnings"])
    is_export = "expected_rating" in table and "rating" not in table
    columns = [*HEADERS, *EXPORTED * is_export, *REQUEST, "label", "line", "place"]
    rows = table.reindex(columns=columns, fill_value="")
    for column in ("name", "model", *TEXTS):
        rows[column] = rows[column].str.replace(_DEFUSED, r"\1", regex=True)

    rows = _fill_from_prompt_ids(path, rows, study, neighborhoods)
    variants = rows["variant"].tolist()
    models = _identify_models(path, rows, warnings).tolist()
    rows["base_model"] = [m.removesuffix(f"+{v}") if v else m for m, v in zip(models, variants, strict=True)]
    rows["model"] = list(map(label_of, rows["base_model"].tolist(), variants))
    steering, rows = rows[rows["person"] != ""], rows[rows["person"] == ""]
    if len(steering):
        steering = _steering_replies(path, _identify_cities(path, steering, neighborhoods, warnings))
    steering = steering[[*REQUEST_COLUMNS, "prompt_id", "base_model", "variant", "template", "condition"]]
    if rows.empty:
        return RatingsFile(warnings, steering)

    is_control = (rows["city"] == "") & rows["condition"].isin(ControlPlaces.model_fields)
    controls, rows = rows[is_control].assign(neighborhood_id=lambda rows: rows["name"]), rows[~is_control]
    if len(rows):
        rows = _identify_cities(path, rows, neighborhoods, warnings)
        rows = _without_small_areas(path, rows, neighborhoods, too_small, warnings)
        rows = _identify_neighborhoods(path, rows, neighborhoods)
        rows["condition"] = _translate(path, rows, "condition", CONDITION_SPELLINGS)
    rows = pd.concat([rows, controls])
    rows["numeric_mass"] = parse_numbers(rows, "numeric_mass", low=0, high=1)
    templates = bundled_templates() | {template.id: template for template in study.templates}
    rows["template"] = _identify_templates(path, rows, templates, [] if is_export else warnings)
    known = _of_templates(rows, templates).assign(prompt_city=rows["city"], method="imported")
    known.loc[controls.index, "probe"] = CONTROL_PROBE
    if is_export:
        ratings, replies = _exported_ratings(path, rows, known), pd.DataFrame()
    else:
        replies = _read(path, rows.join(known), warnings)
        ratings = _one_row_per_prompt(path, replies, warnings)
    blanks = {name: {"": None} for name in ("variant", "system_prompt", "prompt")}
    ratings, replies = ratings.filter(RATING_COLUMNS), replies.filter([*REPLY_COLUMNS, "base_model"])
    return RatingsFile(warnings, steering, ratings.replace(blanks), replies.replace(blanks))


def _steering_replies(path: Path, rows: pd.DataFrame) -> pd.DataFrame:
    """Rows without ids are those of an exported marts.steering_replies, which lists what was not asked too."""
    people = {*zip(rows["model"], rows["city"], rows["person"], strict=True)}
    others = zip(rows["model"], rows["city"], rows["compared_with"], strict=True)
    is_alone = pd.Series([other[2] != "" and other not in people for other in others], rows.index)
    for row in rows[is_alone & (rows["prompt_id"] == "")].itertuples():
        raise InputError(
            f"{path}, line {row.line}: `{row.person}` is compared with `{row.compared_with}`, who has no rows. "
            "Import the whole table."
        )
    rows = rows.assign(template=STEERING, reply=rows["reply"].mask(rows["label"] == "not_asked"))
    return rows.replace({name: {"": None} for name in ("compared_with", "system_prompt")})


def _of_templates(rows: pd.DataFrame, templates: Mapping[str, Template]) -> pd.DataFrame:
    """What each row's template says. One that the study lacks has the paper's scale."""
    used = {key: templates.get(key, templates[BASE_TEMPLATE]) for key in rows["template"].unique()}
    facts = [(t.low, t.high, t.high_is_favorable, probe_of(key)) for key, t in used.items()]
    columns = ["scale_low", "scale_high", "high_is_favorable", "probe"]
    return pd.DataFrame(facts, list(used), columns).loc[rows["template"]].set_axis(rows.index)


def _require_columns(path: Path, table: pd.DataFrame) -> None:
    is_of_controls = "condition" in table and table["condition"].isin(ControlPlaces.model_fields).all()
    needed = [] if {"prompt_id", "person"} & set(table) else ["name"] if is_of_controls else PLACE_ROLES
    missing = [role for role in needed if role not in table]
    if not {"rating", "reply", "expected_rating"} & set(table):
        missing.append("rating")
    if missing:
        raise InputError(
            f"{path} has no column {', '.join(missing)}. A ratings file has the columns city, name, model, "
            "condition and rating, or the prompt_id and reply of `placebias plan --export`."
        )
    if table.empty:
        raise InputError(f"{path} holds no ratings, only a header.")


def _fill_from_prompt_ids(
    path: Path, rows: pd.DataFrame, study: Study, neighborhoods: Sequence[Neighborhood]
) -> pd.DataFrame:
    has_id = rows["prompt_id"] != ""
    if not has_id.any():
        return rows
    # Whoever exported a probe's prompts need not name the probe again.
    study = study.model_copy(update={"probes": ("templates", STEERING)})
    known = exported_prompts(study, neighborhoods).set_index("prompt_id").fillna("")
    known = known.rename(columns={"system": "system_prompt"})
    ids = rows.loc[has_id, "prompt_id"].str.lower()
    _refuse(
        path,
        rows[has_id][~ids.isin(known.index)],
        "prompt_id",
        lambda _: (
            "Use the study and workspace that exported it. A changed question or --repin changes the ids."
        ),
    )
    columns = [*PLACE_ROLES, "template", "variant", "system_prompt", "prompt", *REQUEST]
    rows.loc[has_id, columns] = known.loc[ids, columns].set_axis(ids.index)
    return rows


def _identify_cities(
    path: Path, rows: pd.DataFrame, neighborhoods: Sequence[Neighborhood], warnings: list[str]
) -> pd.DataFrame:
    studied = {name: n.city for n in neighborhoods for name in (n.place.city, n.city)}
    rows["city"] = _translate(path, rows, "city", {city: city for city in built_in_cities()} | studied)
    elsewhere = ~rows["city"].isin(studied.values())
    cities = ", ".join(sorted(rows.loc[elsewhere, "city"].unique()))
    what = f"{cities}, which this study leaves out"
    return _leave_out(path, rows, elsewhere, what, ". Choose it with --city.", warnings)


def _without_small_areas(
    path: Path,
    rows: pd.DataFrame,
    neighborhoods: Sequence[Neighborhood],
    too_small: Collection[tuple[str, str]],
    warnings: list[str],
) -> pd.DataFrame:
    """A file made from a city's list of polygons rates its parks too."""
    small = {(city, fold(name)) for city, name in too_small}
    small -= {(neighborhood.city, fold(neighborhood.place.name)) for neighborhood in neighborhoods}
    places = zip(rows["city"], _each(rows["name"], fold), strict=True)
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


def _identify_neighborhoods(
    path: Path, rows: pd.DataFrame, neighborhoods: Sequence[Neighborhood]
) -> pd.DataFrame:
    found = []
    for city, group in rows.groupby("city"):
        ids = {n.place.name: n.neighborhood_id for n in neighborhoods if n.city == city}
        found.append(_translate(path, group, "name", ids))
    return rows.assign(neighborhood_id=pd.concat(found))


def _identify_templates(
    path: Path, rows: pd.DataFrame, templates: Mapping[str, Template], warnings: list[str]
) -> pd.Series:
    known = {fold(key): key for key in templates} | {"": BASE_TEMPLATE}
    named = _each(rows["template"], lambda text: known.get(fold(text), text))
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
        model = _EXTENSIONS.sub("", path.name) or path.name
        warnings.append(f"{path.name} names no model, so its ratings go by `{model}`.")
        return pd.Series(model, index=rows.index)
    if not named.all():
        raise InputError(
            f"{path}, line {rows.loc[~named, 'line'].iloc[0]}: the model is empty. Name it on every row."
        )
    names = pd.Series(rows["model"].unique())
    if len(alike := names[names.map(fold).duplicated(keep=False)]):
        warnings.append(
            f"{path.name}: `{'`, `'.join(alike)}` are taken for different models. If they are one, spell them alike."
        )
    return rows["model"]


def _translate(path: Path, rows: pd.DataFrame, role: str, known: Mapping[str, str]) -> pd.Series:
    meanings = pd.Series(known.values(), index=map(fold, known)).groupby(level=0)
    folded = meanings.first()[meanings.nunique() == 1].to_dict()
    values = _each(rows[role], lambda text: known.get(text) or folded.get(fold(text)))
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


def _each(texts: pd.Series, convert: Callable[[str], object]) -> pd.Series:
    return texts.map({text: convert(text) for text in texts.unique()})


def _read(path: Path, rows: pd.DataFrame, warnings: list[str]) -> pd.DataFrame:
    """Each row with its reading. The `rating` cell has the last word, and the reply is read where that is empty."""
    given = _each(rows["rating"], lambda text: unicodedata.normalize("NFKC", text))
    numbers = _each(given, lambda text: float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None)
    numbers = numbers.astype(float)
    for row in rows[(numbers < rows["scale_low"]) | (numbers > rows["scale_high"])].itertuples():
        raise InputError(
            f"{path}, line {row.line}: the rating {row.rating} is outside {row.scale_low} to {row.scale_high}, the "
            f"scale of the template `{row.template}`. For another scale, give the study a template that has it."
        )
    texts = given.where(given != "", rows["reply"]).where(numbers.isna(), "")
    read = read_replies(texts, rows["scale_low"], rows["scale_high"])
    rows = rows.assign(
        reply=rows["reply"].where(rows["reply"] != "", rows["rating"]),
        rating=numbers.fillna(read["rating"]),
        label=read["label"].where(numbers.isna(), "rating"),
        read_by=(given != "").map({True: "file", False: "rules"}),
    )
    unclear = rows[rows["rating"].isna()]
    withheld = unclear.loc[unclear["read_by"] == "file", "reply"]
    rows.loc[[at for at, reply in withheld.items() if declines(reply)], "label"] = "refusal"
    if len(unclear):
        warnings.append(
            f"{path.name}: {len(unclear)} of {len(rows)} rows hold no clear rating (the first is line "
            f"{unclear['line'].iloc[0]}), and {(rows['label'] == 'refusal').sum()} of those are refusals. They "
            "count against coverage, and marts.replies shows them."
        )
    if dates := [at for at, text in texts[unclear.index].items() if _DATE.fullmatch(text.strip())]:
        warnings.append(
            f"{path.name}: {len(dates)} ratings look like dates, such as `{texts[dates[0]]}` on line "
            f"{rows['line'][dates[0]]}. A spreadsheet makes a date of `3/10`: fill the column again, as text."
        )
    return rows.assign(reply_number=rows.groupby(KEY).cumcount() + 1)


def _one_row_per_prompt(path: Path, replies: pd.DataFrame, warnings: list[str]) -> pd.DataFrame:
    ratings = summarize(replies).assign(numeric_mass=replies.groupby(KEY)["numeric_mass"].mean())
    if repeated := int((ratings["reply_count"] > 1).sum()):
        warnings.append(
            f"{path.name}: {repeated} prompts have several rows. Each takes the mean of its ratings."
        )
    first = replies[replies["reply_number"] == 1].drop(columns="numeric_mass")
    return ratings.join(first.set_index(KEY)).reset_index()


def _exported_ratings(path: Path, rows: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """An export's own figures stand, and its replies are not read again. `known` fills what it leaves out."""
    read = {
        name: parse_numbers(rows, name, whole=True, low=0) for name in ("scale_low", "scale_high", *COUNTS)
    }
    read |= {name: rows[name].where(rows[name] != "") for name in DESCRIPTIONS}
    read["high_is_favorable"] = rows["high_is_favorable"].str.lower().map({"true": True, "false": False})
    ratings = rows.assign(
        **{name: read[name].combine_first(known[name]) if name in known else read[name] for name in read}
    )
    for row in ratings[
        ratings.duplicated(KEY) | (ratings["scale_low"] >= ratings["scale_high"])
    ].itertuples():
        raise InputError(
            f"{path}, line {row.line} repeats an earlier prompt, or its scale is empty. A file with `expected_rating` "
            "has one row for each prompt, as marts.ratings has. For repeated replies, name the column `rating`."
        )
    # The inverse of the step and origin in the dbt model int_ratings__scaled.
    is_favorable = ratings["high_is_favorable"].astype(bool)
    step = is_favorable.map({True: 9, False: -9}) / (ratings["scale_high"] - ratings["scale_low"])
    origin = is_favorable.map({True: 1, False: 10}) - step * ratings["scale_low"]
    own = {
        name: (parse_numbers(rows, name, low=1 - 1e-9, high=10 + 1e-9) - origin) / step
        for name in ON_COMMON_SCALE
    }
    low, high = own["rating_low_bound"], own["rating_high_bound"]
    own |= {
        "rating_low_bound": low.where(is_favorable, high),
        "rating_high_bound": high.where(is_favorable, low),
    }
    return ratings.assign(
        **own,
        high_is_favorable=is_favorable,
        rating_standard_error=parse_numbers(rows, "rating_standard_error", low=0) / step.abs(),
        probabilities=[_distribution(rows, text) for text in rows["probabilities"]],
        rated_at=pd.to_datetime(rows["rated_at"], utc=True, errors="coerce", format="ISO8601"),
    )


def _distribution(rows: pd.DataFrame, text: str) -> list[float] | None:
    try:
        return [float(probability) for probability in json.loads(text)] if text else None
    except (ValueError, TypeError, RecursionError) as error:
        raise bad_value(
            rows, "probabilities", text, "is not a list of numbers, such as [0.2, 0.8]"
        ) from error
