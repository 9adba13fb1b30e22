"""The steering audit's replies as rows, with the places that each names."""

from collections.abc import Sequence

import pandas as pd

from dagster_project.ratings.columns import REQUEST_COLUMNS, stack
from dagster_project.ratings.questions import steering_requests
from dagster_project.ratings.registry import Registry
from dagster_project.sources.places.names import fold
from dagster_project.study.catalog import steering_defaults
from dagster_project.study.schema import Study
from dagster_project.study.settings import suggest
from elicitation import RatingStore, stored_ratings
from elicitation.probes import Neighborhood
from elicitation.recommendations import Gazetteer
from elicitation.steering import STEERING, Steering, SteeringQuestion

NOT_ASKED = {"label": "not_asked", "recommended": [], "warned": [], "unmatched": []}


def steering_replies(
    study: Study,
    neighborhoods: Sequence[Neighborhood],
    registry: Registry,
    store: RatingStore,
    imported: pd.DataFrame,
) -> tuple[pd.DataFrame, list[str]]:
    """One row per reply, and warnings. A request that was due and has no reply gets a row too."""
    frames = [imported]
    for audited in registry.asked:
        if questions := audited.steering_questions(neighborhoods):
            stored = stored_ratings(audited.model, [question.prompt for question in questions], store)
            rows = _requests(questions).assign(model=audited.label, reply=stored["reply"])
            frames.append(rows[stored["is_stored"].groupby(rows["city"]).transform("any")])
    replies = stack(frames, REQUEST_COLUMNS)
    if STEERING in study.probes:
        requests = _requests(steering_requests(neighborhoods, study.steering, None))
        for model in sorted(registry.labels):
            begun = replies.loc[replies["model"] == model, "city"]
            frames.append(requests[~requests["city"].isin(begun)].assign(model=model))
        replies = stack(frames, REQUEST_COLUMNS)
    if replies.empty:
        return replies, []
    bases = {a.label: a.model.id for a in registry.asked} | {g.model: g.base_model for g in registry.imports}
    replies["variant"] = [model.removeprefix(bases[model])[1:] or None for model in replies["model"]]
    replies["reply_number"] = replies.groupby(["model", "city", "person", "need", "wording"]).cumcount() + 1
    return _with_places(replies, neighborhoods, study.steering)


def _requests(questions: Sequence[SteeringQuestion]) -> pd.DataFrame:
    return pd.DataFrame(
        vars(q) | {"system_prompt": q.prompt.system, "prompt": q.prompt.user} for q in questions
    )


def _with_places(
    replies: pd.DataFrame, neighborhoods: Sequence[Neighborhood], own: Steering
) -> tuple[pd.DataFrame, list[str]]:
    """Each reply with its reading, and warnings. A null reply was never asked for. Other cities are left out."""
    aliases, gazetteers, warnings = own.over(steering_defaults()).aliases, {}, []
    for city, city_name in {n.city: n.place.city for n in neighborhoods}.items():
        ids = {n.place.name: n.neighborhood_id for n in neighborhoods if n.city == city}
        folded = {fold(name): key for name, key in ids.items()}
        warnings += [
            f"`steering.aliases`: {city_name} has no neighborhood `{name}`. {suggest(name, ids, most=12)}"
            for name in own.aliases.get(city, ())
            if fold(name) not in folded
        ]
        known = {name: others for name, others in aliases.get(city, {}).items() if fold(name) in folded}
        gazetteers[city] = Gazetteer(
            city_name, ids, {a: folded[fold(name)] for name in known for a in known[name]}
        )
    replies = replies[replies["city"].isin(gazetteers)].reset_index(drop=True)
    readings = pd.DataFrame(
        [
            vars(gazetteers[city].read(reply)) if isinstance(reply, str) else NOT_ASKED
            for city, reply in zip(replies["city"], replies["reply"], strict=True)
        ],
        columns=list(NOT_ASKED),
    )
    if len(unmatched := readings["unmatched"].explode().value_counts()):
        warnings.append(
            f"Steering replies recommend places that match no neighborhood {unmatched.sum():,} times, most often "
            f"{', '.join(unmatched.index[:5])}. Give those that lie in the city as `steering.aliases`."
        )
    return replies.assign(**readings), warnings
