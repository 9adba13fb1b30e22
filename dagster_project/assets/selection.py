"""Which assets a run must make, so that none that it was launched for is made from old data."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter

from dagster_project.assets import currency
from dagster_project.assets.keys import (
    ATTEMPT,
    CITIES,
    ELICITED,
    IMPORTED,
    MODELS,
    PLACES,
    PROMINENCE,
    RUNS,
    SOURCE_FILES,
)
from dagster_project.assets.run import Run
from dagster_project.core.errors import InputError
from dagster_project.ratings.stamp import replies_stamp
from dagster_project.warehouse.data_versions import CODE

ALWAYS_MADE = frozenset({SOURCE_FILES, PLACES, IMPORTED, ELICITED, PROMINENCE, RUNS})
"""These read what no version describes: a portal, a model, a file to import, the run's switches, the clock."""


@dataclass(frozen=True)
class Lineage:
    parents: Mapping[str, Collection[str]]
    """Of each asset that a step makes, those that it reads and that a step makes."""

    @cached_property
    def in_order(self) -> list[str]:
        return list(TopologicalSorter(self.parents).static_order())

    def with_ancestors(self, assets: Iterable[str]) -> set[str]:
        found = set(assets)
        for asset in reversed(self.in_order):
            if asset in found:
                found.update(self.parents[asset])
        return found

    def with_descendants(self, assets: Iterable[str]) -> set[str]:
        found = set(assets)
        for asset in self.in_order:
            if not found.isdisjoint(self.parents[asset]):
                found.add(asset)
        return found


def assets_of_a_command(run: Run, lineage: Lineage, wanted: Collection[str]) -> set[str]:
    """Those of `wanted` that can change. Telling Dagster that an asset is current takes longer than making most."""
    may_change = {RUNS, *run.versions.stale(wanted, ignoring=[ATTEMPT])}
    if run.mirrored:
        may_change.add(SOURCE_FILES)
    if _can_replies_change(run):
        may_change.add(PLACES)
    return (lineage.with_descendants(may_change) | (ALWAYS_MADE - {SOURCE_FILES})) & set(wanted)


def assets_to_catch_up(run: Run, lineage: Lineage, allowed: Collection[str]) -> set[str]:
    """What must be made before the requested assets, because they rest on it and it is stale or will be.

    It includes those of the requested that it rests on in turn. `allowed` are the assets that the job may make.
    """
    requested = set(run.requested)
    skipped = (lineage.with_ancestors(requested) & set(allowed)) - requested
    if ELICITED in skipped and not _are_replies_as_asked(run):
        run.versions.forget([ELICITED])
    may_change = {*run.versions.stale(skipped | requested), *(requested & ALWAYS_MADE)}
    missing = skipped & lineage.with_descendants(may_change)
    if ELICITED in missing and not _is_asking_done(run):
        raise InputError(
            f"Nothing was made, because {ELICITED} is stale: the models have not been asked since the study, the "
            "replies or placebias changed, or the last audit did not finish. Asking can cost money, so it is never "
            f"done unless you select it. Launch `run_audit`, or select {ELICITED} too. `refresh_data` publishes "
            "the data alone."
        )
    return missing | (requested & lineage.with_ancestors(missing))


def _can_replies_change(run: Run) -> bool:
    """Whether importing and asking can bring anything that the last run did not have."""
    study, switches = run.study, run.switches
    imported = run.versions.made(IMPORTED).metadata.get("files", {})
    files = {str(path): content for path, content in currency.file_hashes(study.ratings).items()}
    return bool(
        switches.repin
        or switches.fresh_since
        or switches.forget
        or "prominence" in study.probes
        or study.judge
        or any(model.is_hosted for model in study.models)
        or (files and files != imported)
        or run.versions.made(ELICITED).metadata.get("problems")
        or not _are_replies_as_asked(run)
    )


def _are_replies_as_asked(run: Run) -> bool:
    """A merge, for one, changes them between runs."""
    return run.versions.made(ELICITED).metadata.get("replies") == replies_stamp(run.workspace)


def _is_asking_done(run: Run) -> bool:
    """Whether the last audit asked the models all that this study needs. New crime data then need no new answer."""
    asked = run.versions.made(ELICITED)
    changed = {*run.versions.changed_inputs(ELICITED), *run.versions.changed_inputs(SOURCE_FILES)}
    return (
        asked.version is not None
        and not asked.metadata.get("problems")
        and changed.isdisjoint([ATTEMPT, CODE, CITIES, MODELS])
    )
