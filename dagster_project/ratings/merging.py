"""Take in another workspace's ratings, with the pins and the models that they belong to. Nothing here is replaced."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from dagster_project.core.errors import InputError
from dagster_project.ratings.imports import imported_rows, with_rows
from dagster_project.ratings.neighborhoods import merge_pins, read_pins
from dagster_project.ratings.questions import AuditedModel
from dagster_project.ratings.readings import KEY
from dagster_project.ratings.registry import Registry, load_registry, save_registry
from dagster_project.study.loading import choose_study, save_study
from dagster_project.study.schema import Refresh
from dagster_project.warehouse.workspace import Workspace
from elicitation import RatingStore
from elicitation.identity import model_settings
from elicitation.merging import MergeOutcome, merge_store
from elicitation.store import STORE_FILE

_GROUP = ["city", "template", "condition"]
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
    """The other is only read. The registry is written last, so that a merge which is killed shows no half model."""
    before, theirs = load_registry(workspace.ratings), load_registry(other.ratings)
    has_store = (other.ratings / STORE_FILE).exists()
    if not has_store and not theirs.labels:
        raise InputError(f"{other.root} holds no ratings. Name the folder that has `ratings/` in it.")
    pins, imported = read_pins(other), imported_rows(other.ratings, theirs)
    takes_study = other.study_file.exists() and not workspace.study_file.exists()
    study = choose_study(other.study_file) if takes_study else None

    stored = merge_store(RatingStore(workspace.ratings), other.ratings) if has_store else MergeOutcome()
    merge = WorkspaceMerge(stored.added, stored.already_here, took_study=takes_study)
    newly_pinned, disputed = merge_pins(workspace, pins)
    if disputed:
        merge.conflicts.append(
            f"{disputed} neighborhoods have other pinned coordinates or crime percentiles there. Its prompts that "
            "state them are not ours, so their ratings are stored but not shown."
        )
    registry = _with_templates(before, theirs, merge)
    for audited in theirs.asked:
        registry = _with_asked(registry, audited, merge)
    for _, rows in imported.groupby("model"):
        registry = _with_imported(workspace.ratings, registry, rows, merge)
    save_registry(workspace.ratings, registry)
    if study:
        # Its models, cluster and schedule belong to the other machine.
        own = {"models": (), "cluster": None, "refresh": Refresh()}
        save_study(workspace.study_file, study.model_copy(update=own))
    merge.conflicts += [
        f"{one.model} answers {one.ours!r:.60} here and {one.theirs!r:.60} there to: {one.prompt}"
        for one in stored.conflicts
    ]
    merge.new_models = sorted(registry.labels - before.labels)
    merge.has_changed = bool(merge.added or newly_pinned or registry != before)
    return merge


def _with_templates(registry: Registry, theirs: Registry, merge: WorkspaceMerge) -> Registry:
    ours = {template.id: template for template in registry.templates}
    merge.conflicts += [
        f"The template `{template.id}` is another there. A model that is new here keeps its own wording."
        for template in theirs.templates
        if ours.get(template.id, template) != template
    ]
    return registry.with_templates(template for template in theirs.templates if template.id not in ours)


def _with_asked(registry: Registry, theirs: AuditedModel, merge: WorkspaceMerge) -> Registry:
    if theirs.label not in registry.labels:
        return registry.with_asked([theirs])
    ours = next((audited for audited in registry.asked if audited.label == theirs.label), None)
    if ours is None or _identity(ours) != _identity(theirs):
        merge.conflicts.append(
            f"`{theirs.label}` names another model, or other settings, there. {_TO_TAKE_THEIRS.format(theirs.label)}"
        )
        return registry
    if ours.steering and theirs.steering and ours.steering != theirs.steering:
        merge.conflicts.append(f"`{theirs.label}` was given other steering requests there. Ours are shown.")
    known = {template.id for template in ours.templates}
    news = {
        "templates": tuple(template for template in theirs.templates if template.id not in known),
        "probes": theirs.probes,
        "steering": ours.steering or theirs.steering,
    }
    return registry.with_asked([ours.model_copy(update=news)])


def _identity(audited: AuditedModel) -> tuple[object, ...]:
    return model_settings(audited.model), audited.model.revision, audited.model.precision, audited.variant


def _with_imported(folder: Path, registry: Registry, theirs: pd.DataFrame, merge: WorkspaceMerge) -> Registry:
    """Where two imports of one name disagree they may be two assistants, so none of that name's rows is taken."""
    model = theirs["model"].iloc[0]
    ours = imported_rows(folder, Registry(imports=tuple(g for g in registry.imports if g.model == model)))
    our_groups, their_groups = (pd.MultiIndex.from_frame(rows[_GROUP]) for rows in (ours, theirs))
    is_here = their_groups.isin(our_groups)
    is_asked = any(audited.label == model for audited in registry.asked)
    if is_asked or _content(ours[our_groups.isin(their_groups)]) != _content(theirs[is_here]):
        merge.conflicts.append(
            f"`{model}` has other imported ratings there, and none was taken. {_TO_TAKE_THEIRS.format(model)}"
        )
        return registry
    is_counted = theirs["kind"] != "reply"
    merge.added += int((is_counted & ~is_here).sum())
    merge.already_here += int((is_counted & is_here).sum())
    return registry if is_here.all() else with_rows(folder, registry, theirs[~is_here])


def _content(rows: pd.DataFrame) -> list[str]:
    """Format 1 holds no rows of the kind `reply`."""
    said = rows.loc[rows["kind"] != "reply", [*KEY, "person", "need", "wording", "expected_rating", "reply"]]
    return sorted(map(repr, said.fillna("").itertuples(index=False, name=None)))
