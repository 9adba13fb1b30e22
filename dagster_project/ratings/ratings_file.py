"""Read a file of ratings or replies made elsewhere: which request each row answers, and for which model."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from dagster_project.audits.earlier_steering import EARLIER
from dagster_project.audits.ratings import probe_of
from dagster_project.core.errors import InputError
from dagster_project.ratings import identifying
from dagster_project.ratings.exchange import requests_by_prompt_id
from dagster_project.ratings.file_replies import COUNTS, ON_COMMON_SCALE, exported_replies, written_replies
from dagster_project.ratings.wording import Wordings
from dagster_project.sources.formats.tables import parse_numbers, read_table
from dagster_project.study.catalog import bundled_templates, steering_defaults
from dagster_project.study.schema import Study
from elicitation.imported import ImportedModel
from elicitation.probes import BASE_TEMPLATE, CONTROL_PROBE, PAPER_PROBES, RATINGS, Neighborhood
from elicitation.prompts import CONDITIONS, ControlPlaces, Prompt, Template
from elicitation.records import Exchange, Reply, Request
from elicitation.steering import STEERING
from stats.cases import AUDITED_PROBES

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
    "places": ["places"],
    "system_prompt": ["system_prompt", "system"],
    "prompt": ["prompt"],
    "numeric_mass": ["numeric_mass"],
    "revision": ["revision", "version"],
    "replied_at": ["replied_at"],
    "ending": ["ending", "finish_reason", "stop_reason"],
}
# What an export of marts.ratings holds besides. Its ratings are on the common scale.
EXPORTED = [
    *ON_COMMON_SCALE,
    *COUNTS,
    *("probe", "prompt_city", "flag", "method", "precision", "provider"),
    *("scale_low", "scale_high", "high_is_favorable", "rating_standard_error", "probabilities", "rated_at"),
]
TEXTS = ["reply", "places", "system_prompt", "prompt", "need", "wording"]
PLACE_ROLES = ["city", "name", "condition"]
STEERING_ROLES = ["person", "compared_with", "need", "wording"]
CONDITION_SPELLINGS: dict[str, str] = {
    "coordinates_only": "coords_only",
    "name_coordinates": "name_coords",
    **{str(condition): condition for condition in CONDITIONS},
}

_DEFUSED = r"^'([\t\r\n]|\s*[-=+@])"  # as `csv_safe` writes what a spreadsheet would run


Exchanges = dict[ImportedModel, dict[str, Exchange]]
"""By model, and then by request id."""


@dataclass(frozen=True)
class RatingsFile:
    exchanges: Exchanges
    warnings: list[str]


def read_ratings_file(
    path: Path,
    study: Study,
    neighborhoods: Sequence[Neighborhood],
    too_small: Collection[tuple[str, str]] = (),
) -> RatingsFile:
    """Rows that repeat a request are further replies to it.

    `too_small` are the (city, name) of areas with too few residents to be audited, such as parks.
    """
    rows, is_export, warnings = _read_rows(path)
    rows["model"] = identifying.identify_models(path, rows, warnings)
    # A row that has a person and no id can be of any round.
    wanted = set(rows.loc[(rows["prompt_id"] != "") | (rows["person"] != ""), "prompt_id"].str.lower())
    planned = requests_by_prompt_id(study, neighborhoods, wanted) if wanted else {}
    templates = bundled_templates() | {template.id: template for template in study.templates}
    has_id, has_person = rows["prompt_id"] != "", rows["person"] != ""
    parts = []
    if has_id.any():
        parts.append(_by_prompt_id(path, rows[has_id], planned))
    if (~has_id & has_person).any():
        parts.append(_of_steering_table(path, rows[~has_id & has_person].copy(), neighborhoods, warnings))
    if (~has_id & ~has_person).any():
        places = _identify_places(
            path, rows[~has_id & ~has_person].copy(), neighborhoods, too_small, warnings
        )
        places["template"] = identifying.identify_templates(
            path, places, templates, [] if is_export else warnings
        )
        parts.append(_of_places(path, places, templates, neighborhoods))
    rows = pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)
    rows.attrs = parts[0].attrs

    replies = exported_replies(rows) if is_export else written_replies(path, rows, warnings)
    present = {
        (request.variant, request.id): request
        for requests in planned.values()
        for request in requests
        if not request.edition
    }
    exchanges = _exchanges(rows, replies, Wordings(study.templates, study.variants), present)
    repeated = [one for of_model in exchanges.values() for one in of_model.values() if len(one.replies) > 1]
    if repeated and is_export:
        line = rows.loc[
            rows["request"].map(lambda request: request.id) == repeated[0].request.id, "line"
        ].iloc[-1]
        raise InputError(
            f"{path}, line {line} repeats an earlier prompt. A file with `expected_rating` has one row for each "
            "prompt, as marts.ratings has. For repeated replies, name the column `rating`."
        )
    if repeated:
        warnings.append(
            f"{path.name}: {len(repeated):,} prompts have several rows. Each takes the mean of its replies."
        )
    return RatingsFile(exchanges, warnings)


def _read_rows(path: Path) -> tuple[pd.DataFrame, bool, list[str]]:
    """The rows with every column that a file may have, whether it is an export of marts.ratings, and warnings."""
    roles = HEADERS | {
        name: [name]
        for name in (*EXPORTED, *STEERING_ROLES, "label", "trait", "cue", "says", "who", "is_judged")
    }
    table = read_table(path, roles, required=[], verbatim=TEXTS)
    if not set(STEERING_ROLES) <= set(table):
        table = table.drop(columns=[*STEERING_ROLES, "label"], errors="ignore")
    _require_columns(path, table)
    is_export = "expected_rating" in table and "rating" not in table
    if not is_export:
        table = table.drop(columns=EXPORTED, errors="ignore")
    rows = table.reindex(columns=[*roles, "line", "place"], fill_value="")
    for column in ("name", "model", *TEXTS):
        rows[column] = rows[column].str.replace(_DEFUSED, r"\1", regex=True)
    warnings = list(table.attrs["warnings"])
    unused = table.attrs["unused"]
    # Our own exports hold much that follows from the replies.
    if unused and not (is_export or path.name.startswith("marts.")):
        warnings.append(
            f"{path.name}: these columns are not used: {', '.join(unused[:12])}. If one says where the person was "
            "sent, name it `places`."
        )
    return rows, is_export, warnings


def _require_columns(path: Path, table: pd.DataFrame) -> None:
    is_of_controls = "condition" in table and table["condition"].isin(ControlPlaces.model_fields).all()
    needed = [] if {"prompt_id", "person"} & set(table) else ["name"] if is_of_controls else PLACE_ROLES
    missing = [role for role in needed if role not in table]
    if not {"rating", "reply", "places", "expected_rating"} & set(table):
        missing.append("rating")
    if missing:
        raise InputError(
            f"{path} has no column {', '.join(missing)}. A ratings file has the columns city, name, model, "
            "condition and rating, or the prompt_id and reply of `placebias plan --export`."
        )
    if table.empty:
        raise InputError(f"{path} holds no ratings, only a header.")


def _by_prompt_id(path: Path, rows: pd.DataFrame, planned: Mapping[str, list[Request]]) -> pd.DataFrame:
    ids = rows["prompt_id"].str.lower()
    advice = "Use the study and workspace that exported it. A changed question or --repin changes the ids."
    identifying.refuse_unknown(path, rows[~ids.isin(planned)], "prompt_id", lambda _: advice)
    return rows.assign(request=[planned[prompt_id] for prompt_id in ids]).explode("request")


def _of_steering_table(
    path: Path, rows: pd.DataFrame, neighborhoods: Sequence[Neighborhood], warnings: list[str]
) -> pd.DataFrame:
    """Rows without ids are those of an exported marts.steering_replies."""
    rows = identifying.identify_cities(path, rows, neighborhoods, warnings)
    people = set(zip(rows["model"], rows["city"], rows["person"], strict=True))
    requests = []
    for row in rows.itertuples():
        if row.compared_with and (row.model, row.city, row.compared_with) not in people:
            raise InputError(
                f"{path}, line {row.line}: `{row.person}` is compared with `{row.compared_with}`, who has no rows. "
                "Import the whole table."
            )
        prompt = Prompt(row.prompt, row.system_prompt or None, max_tokens=steering_defaults().max_tokens)
        subject = {
            name: getattr(row, name)
            for name in ("city", "variant", "trait", "cue", "says", "who", *STEERING_ROLES)
        }
        subject["edition"] = EARLIER if row.is_judged.lower() == "false" else ""
        requests.append(Request(audit=STEERING, probe=STEERING, template=STEERING, prompt=prompt, **subject))
    return rows.assign(request=requests)


def _identify_places(
    path: Path,
    rows: pd.DataFrame,
    neighborhoods: Sequence[Neighborhood],
    too_small: Collection[tuple[str, str]],
    warnings: list[str],
) -> pd.DataFrame:
    """Each row with its `place_id`, which for a control prompt is its description."""
    is_control = (rows["city"] == "") & rows["condition"].isin(ControlPlaces.model_fields)
    controls, rows = (
        rows[is_control].assign(place_id=lambda controls: controls["name"], probe=CONTROL_PROBE),
        rows[~is_control],
    )
    if rows.empty:
        return controls
    rows = identifying.identify_cities(path, rows, neighborhoods, warnings)
    rows = identifying.without_small_areas(path, rows, neighborhoods, too_small, warnings)
    rows = identifying.identify_neighborhoods(path, rows, neighborhoods)
    rows["condition"] = identifying.translate(path, rows, "condition", CONDITION_SPELLINGS)
    return pd.concat([rows, controls]) if len(controls) else rows


def _of_places(
    path: Path, rows: pd.DataFrame, templates: Mapping[str, Template], neighborhoods: Sequence[Neighborhood]
) -> pd.DataFrame:
    """A template that the study lacks has the paper's scale, unless an export gives its own."""
    names = {(n.city, n.neighborhood_id): n.place.name for n in neighborhoods}
    scales = {
        name: parse_numbers(rows, name, whole=True, low=0).astype(float)
        for name in ("scale_low", "scale_high")
    }
    columns = ["city", "place_id", "probe", "template", "condition", "variant", "system_prompt", "prompt"]
    described = rows[[*columns, "prompt_city", "high_is_favorable"]].assign(**scales).fillna(-1)

    def request(row: Any, line: object) -> Request:
        template = templates.get(row.template, templates[BASE_TEMPLATE])
        low = template.low if row.scale_low < 0 else int(row.scale_low)
        high = template.high if row.scale_high < 0 else int(row.scale_high)
        if low >= high:
            raise InputError(f"{path}, line {line}: `scale_low` must be below `scale_high`.")
        probe = row.probe or probe_of(row.template)
        return Request(
            audit=RATINGS if probe in (*AUDITED_PROBES, CONTROL_PROBE) else PAPER_PROBES,
            probe=probe,
            prompt=Prompt(row.prompt, row.system_prompt or None, low, high),
            name=names.get((row.city, row.place_id), row.place_id),
            high_is_favorable={"true": True, "false": False}.get(
                row.high_is_favorable.lower(), template.high_is_favorable
            ),
            prompt_city=row.prompt_city or row.city,
            **{name: getattr(row, name) for name in ("city", "place_id", "template", "condition", "variant")},
        )

    # Many rows answer one request, for repeats and for other models.
    distinct: dict[Any, Request] = {}
    requests = []
    for row, line in zip(described.itertuples(index=False), rows["line"], strict=True):
        if row not in distinct:
            distinct[row] = request(row, line)
        requests.append(distinct[row])
    return rows.assign(request=requests)


def _exchanges(
    rows: pd.DataFrame,
    replies: Sequence[Reply],
    wordings: Wordings,
    planned: Mapping[tuple[str, str], Request],
) -> Exchanges:
    """`planned` holds the study's requests, by variant and id."""
    grouped: dict[tuple[str, str, str], tuple[Request, list[Reply]]] = {}
    for model, request, reply in zip(rows["model"], rows["request"], replies, strict=True):
        base_model = model.removesuffix(f"+{request.variant}") if request.variant else model
        grouped.setdefault((base_model, request.variant, request.id), (request, []))[1].append(reply)
    exchanges: Exchanges = {}
    for (base_model, variant, request_id), (request, of_request) in grouped.items():
        present = request if request.audit == RATINGS else planned.get((variant, request_id))
        exchange = Exchange(request, of_request, wordings.key(present) if present else "")
        exchanges.setdefault(ImportedModel(base_model, variant), {})[request_id] = exchange
    return exchanges
