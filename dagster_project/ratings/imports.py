"""Put imported replies into the reply log, as more of the same assistant's or as a new version's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from dagster_project.core.errors import InputError
from dagster_project.ratings.gathering import refuse_shared_names
from dagster_project.ratings.neighborhoods import load_neighborhoods, small_areas
from dagster_project.ratings.ratings_file import Exchanges, read_ratings_file
from dagster_project.ratings.registry import Registry, is_named, load_registry, save_registry
from dagster_project.sources.formats.tables import read_table
from dagster_project.study.schema import Study
from dagster_project.study.settings import suggest
from dagster_project.warehouse.workspace import Workspace
from elicitation import RatingStore
from elicitation.imported import ImportedModel, imported_exchanges, imported_models, log_imports
from elicitation.records import Exchange

Flat = Mapping[tuple[ImportedModel, str], Exchange]
"""The exchanges of one model and its variants, by variant and request id."""


def import_ratings(
    workspace: Workspace, study: Study, forget: Collection[str] = (), fresh_since: datetime | None = None
) -> tuple[int, list[str]]:
    """Every file is read before anything is stored. Returns the number of replies read, and what to tell the user."""
    store, registry = RatingStore(workspace.ratings), load_registry(workspace.ratings)
    registry, forgotten, messages = _forget(
        registry.with_templates(study.templates), imported_models(store), forget
    )
    incoming: Exchanges = {}
    if study.ratings:
        neighborhoods, too_small = load_neighborhoods(workspace), small_areas(workspace)
        for path in _with_rest_of_export(study.ratings):
            file = read_ratings_file(path, study, neighborhoods, too_small)
            _combine(incoming, file.exchanges, path)
            messages += file.warnings
    refuse_shared_names(registry.labels, list(incoming))

    kept = [model for model in imported_models(store) if model not in forgotten]
    set_aside = dict.fromkeys(forgotten, "The user forgot the model.")
    to_log: dict[ImportedModel, list[Exchange]] = {}
    for name in dict.fromkeys(model.base_model for model in incoming):
        family = [model for model in kept if model.base_model == name]
        stored = {
            (model, key): one for model in family for key, one in imported_exchanges(store, model).items()
        }
        new = {
            (model, key): one
            for model in incoming
            if model.base_model == name
            for key, one in incoming[model].items()
        }
        is_outdated = fresh_since is not None and any(
            store.logged_before(model.respondent, fresh_since) for model in family
        )
        reason = "you asked afresh" if is_outdated else why_another_version(stored, new)
        if reason:
            set_aside |= dict.fromkeys(family, f"A new version was imported: {reason}.")
        else:
            new = {key: one for key, one in new.items() if adds_to(stored.get(key), one)}
        for (model, _), exchange in new.items():
            to_log.setdefault(model, []).append(exchange)
        message = _describe(name, stored, new, reason)
        if message:
            messages.append(message)
    save_registry(workspace.ratings, registry)
    if to_log or set_aside:
        log_imports(store, to_log, set_aside)
    return sum(len(one.replies) for of_model in incoming.values() for one in of_model.values()), messages


def why_another_version(stored: Flat, new: Flat) -> str | None:
    """None if the new replies can be the rest of the stored ones.

    Where that is in doubt they are taken for a new version, which borrows nothing and so cannot pass by mistake.
    """
    earlier = {key: one for key, one in stored.items() if one.is_answered}
    later = {key: one for key, one in new.items() if one.is_answered}
    if not earlier:
        return None
    versions, new_versions = _versions(earlier), _versions(later)
    if versions and new_versions and versions != new_versions:
        return f"it is version {', '.join(new_versions)}, and the earlier replies are version {', '.join(versions)}"
    differing = sum(not says_the_same(earlier[key], later[key]) for key in earlier.keys() & later.keys())
    if differing:
        return f"{differing:,} of its requests had other replies before"
    if later.keys() < earlier.keys():
        return "it brings no new request, and repeats only some of the earlier replies"
    return None


def says_the_same(one: Exchange, other: Exchange) -> bool:
    def said(exchange: Exchange) -> tuple[object, ...]:
        replies = sorted(
            (
                reply.text or "",
                list(reply.places or ()),
                reply.ending,
                repr(reply.score and reply.score.expected_rating),
            )
            for reply in exchange.replies
        )
        return (
            exchange.request.prompt.system,
            exchange.request.prompt.user,
            exchange.request.compared_with,
            replies,
        )

    return said(one) == said(other)


def adds_to(stored: Exchange | None, new: Exchange) -> bool:
    """An empty reply never takes the place of a real one."""
    return stored is None or (new.is_answered and not stored.is_answered)


def _versions(exchanges: Flat) -> list[str]:
    stated = {reply.origin.revision for exchange in exchanges.values() for reply in exchange.replies}
    return sorted(version for version in stated if version)


def _describe(name: str, stored: Flat, logged: Flat, reason: str | None) -> str | None:
    """A first import, and one that changes nothing, need no word."""
    earlier, added = (sum(one.is_answered for one in exchanges.values()) for exchanges in (stored, logged))
    if reason:
        return (
            f"`{name}` is taken for a new version, as {reason}. Only its replies to {added:,} requests count now. "
            f"The earlier replies to {earlier:,} requests are set aside, and stay stored."
        )
    if earlier and added:
        return (
            f"`{name}`: the replies to {added:,} more requests are added to the {earlier:,} that were imported before. "
            "If they come from another version, import them again with `--fresh-since now`."
        )
    return None


def _forget(
    registry: Registry, imported: Sequence[ImportedModel], names: Collection[str]
) -> tuple[Registry, list[ImportedModel], list[str]]:
    """The roster without these models, the imported ones among them, and a warning for each name that is unknown."""
    labels = registry.labels | {model.label for model in imported}
    forgotten, warnings = [], []
    for name in names:
        remaining = registry.without(name)
        named = [model for model in imported if is_named(name, [model.base_model], model.variant)]
        if remaining == registry and not named:
            known = suggest(name, labels) if labels else ""
            warnings.append(
                f"The tables show no model `{name}`, so there is nothing to forget. {known}".strip()
            )
        registry = remaining
        forgotten += named
    return registry, forgotten, warnings


def _combine(combined: Exchanges, more: Exchanges, path: Path) -> None:
    """Free text may be repeated over several files. Two files of ratings are more likely two assistants."""
    for model, exchanges in more.items():
        of_model = combined.setdefault(model, {})
        for key, exchange in exchanges.items():
            earlier = of_model.get(key)
            if earlier is None or not earlier.is_answered:
                of_model[key] = exchange
            elif exchange.is_answered and exchange.request.prompt.max_tokens:
                of_model[key] = replace(earlier, replies=[*earlier.replies, *exchange.replies])
            elif exchange.is_answered:
                raise InputError(
                    f"{path} and an earlier file both rate the same prompts for `{model.label}`. Put repeated replies "
                    "in one file, or give the models different names."
                )


def _with_rest_of_export(paths: Sequence[Path]) -> list[Path]:
    """An export keeps control prompts and steering beside its ratings, and the verdict rests on all three."""
    tables = ("marts.control_prompts.", "marts.steering_replies.")
    beside = [
        path.with_name(path.name.replace("marts.ratings.", table)) for path in paths for table in tables
    ]
    return [*paths, *(path for path in beside if path not in paths and path.is_file() and _has_rows(path))]


def _has_rows(path: Path) -> bool:
    return not read_table(path, {"model": ["model"]}, required=["model"]).empty
