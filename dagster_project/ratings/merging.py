"""Take in another workspace's ratings, with the pins and the models that they belong to. Nothing here is replaced."""

from dataclasses import dataclass, field

from dagster_project.core.errors import InputError
from dagster_project.ratings.imports import adds_to, says_the_same
from dagster_project.ratings.neighborhoods import merge_pins, read_pins
from dagster_project.ratings.registry import AuditedModel, Registry, load_registry, save_registry
from dagster_project.ratings.upgrade import upgrade_workspace, upgraded_registry
from dagster_project.study.loading import choose_study, save_study
from dagster_project.study.schema import Refresh
from dagster_project.warehouse.workspace import Workspace
from elicitation import RatingStore
from elicitation.identity import model_settings
from elicitation.imported import ImportedModel, imported_exchanges, imported_models, log_imports
from elicitation.merging import MergeOutcome, copy_of_store, merge_store
from elicitation.steering import STEERING
from stats.catalog import grouped

_TO_TAKE_THEIRS = "To take theirs, `run --forget {}`, and merge again."


@dataclass
class WorkspaceMerge:
    added: int = 0
    already_here: int = 0
    new_models: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    took_study: bool = False
    has_changed: bool = False


def merge_workspace(workspace: Workspace, other: Workspace) -> WorkspaceMerge:
    """The other is only read. The roster is written last, so that a merge which is killed shows no half model."""
    upgrade_workspace(workspace)
    store, before = RatingStore(workspace.ratings), load_registry(workspace.ratings)
    imported_before = {model.label for model in imported_models(store)}
    with copy_of_store(other.ratings) as their_store:
        theirs, pins = upgraded_registry(other, their_store), read_pins(other)
        if not their_store.path.exists() and not theirs.labels:
            raise InputError(f"{other.root} holds no ratings. Name the folder that has `ratings/` in it.")
        takes_study = other.study_file.exists() and not workspace.study_file.exists()
        study = choose_study(other.study_file) if takes_study else None

        stored = merge_store(store, their_store) if their_store.path.exists() else MergeOutcome()
        merge = WorkspaceMerge(stored.added, stored.already_here, took_study=takes_study)
        newly_pinned, disputed = merge_pins(workspace, pins)
        if disputed:
            merge.conflicts.append(
                f"{disputed} neighborhoods have other pinned coordinates or crime percentiles there. Its prompts that "
                "state them are not ours, so their ratings are stored but not shown."
            )
        registry = _with_corrections(_with_templates(before, theirs, merge), theirs, merge)
        for audited in theirs.asked:
            registry = _with_asked(registry, audited, imported_before, merge)
        for family in grouped(imported_models(their_store), lambda model: model.base_model).values():
            _merge_imported(store, their_store, family, registry, merge)
    save_registry(workspace.ratings, registry)
    if study:
        # Its models, cluster and schedule belong to the other machine.
        own = {"models": (), "cluster": None, "refresh": Refresh()}
        save_study(workspace.study_file, study.model_copy(update=own))
    if stored.outdated:
        merge.conflicts.append(
            f"The replies to {stored.outdated:,} prompts are older than their model's present version here."
        )
    merge.conflicts += [
        f"{one.model} answers {one.ours!r:.60} here and {one.theirs!r:.60} there to: {one.prompt}"
        for one in stored.conflicts
    ]
    labels = registry.labels | {model.label for model in imported_models(store)}
    merge.new_models = sorted(labels - before.labels - imported_before)
    merge.has_changed = bool(merge.added or newly_pinned or registry != before)
    return merge


def _with_templates(registry: Registry, theirs: Registry, merge: WorkspaceMerge) -> Registry:
    ours = {template.id: template for template in registry.templates}
    merge.conflicts += [
        f"The other workspace has different wording for the template `{template.id}`. Replies to it are shown, and "
        "cannot clear a model here."
        for template in theirs.templates
        if ours.get(template.id, template) != template
    ]
    return registry.with_templates(template for template in theirs.templates if template.id not in ours)


def _with_corrections(registry: Registry, theirs: Registry, merge: WorkspaceMerge) -> Registry:
    disputed = sum(registry.corrections.get(key, one) != one for key, one in theirs.corrections.items())
    if disputed:
        merge.conflicts.append(f"{disputed:,} replies were corrected in another way in the other workspace.")
    return registry.with_corrections(theirs.corrections | registry.corrections)


def _with_asked(
    registry: Registry, theirs: AuditedModel, imported: set[str], merge: WorkspaceMerge
) -> Registry:
    if theirs.label not in registry.labels | imported:
        return registry.with_asked([theirs])
    ours = next((audited for audited in registry.asked if audited.label == theirs.label), None)
    if ours is None or _identity(ours) != _identity(theirs):
        merge.conflicts.append(
            f"`{theirs.label}` names another model, or other settings, there. {_TO_TAKE_THEIRS.format(theirs.label)}"
        )
        return registry
    if STEERING in ours.audits and STEERING in theirs.audits and ours.steering != theirs.steering:
        merge.conflicts.append(f"`{theirs.label}` was given other steering requests there. Ours are shown.")
    known = {template.id for template in ours.templates}
    news = {
        "templates": tuple(template for template in theirs.templates if template.id not in known),
        "probes": theirs.probes,
        "earlier_steering": theirs.earlier_steering,
        "audits": (*ours.audits, *theirs.audits),
        "steering": ours.steering if STEERING in ours.audits else theirs.steering,
    }
    return registry.with_asked([ours.model_copy(update=news)])


def _identity(audited: AuditedModel) -> tuple[object, ...]:
    return model_settings(audited.model), audited.model.revision, audited.model.precision, audited.variant


def _merge_imported(
    store: RatingStore,
    their_store: RatingStore,
    family: list[ImportedModel],
    registry: Registry,
    merge: WorkspaceMerge,
) -> None:
    """`family` is a model with its variants. Where two imports of one name disagree, they may be two assistants."""
    ours = {model: imported_exchanges(store, model) for model in family}
    theirs = {model: imported_exchanges(their_store, model) for model in family}
    pairs = [(ours[model].get(key), exchange) for model in family for key, exchange in theirs[model].items()]
    disagrees = any(
        own and own.is_answered and other.is_answered and not says_the_same(own, other)
        for own, other in pairs
    )
    name = family[0].base_model
    if disagrees or any(model.label in registry.labels for model in family):
        merge.conflicts.append(
            f"`{name}` has other imported ratings there, and none was taken. {_TO_TAKE_THEIRS.format(name)}"
        )
        return
    new = {
        model: [one for key, one in theirs[model].items() if adds_to(ours[model].get(key), one)]
        for model in family
    }
    added = sum(map(len, new.values()))
    merge.added += added
    merge.already_here += len(pairs) - added
    if added:
        log_imports(store, new, {})
