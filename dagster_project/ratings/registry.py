"""The roster: every model that this workspace has asked, until the user forgets it.

Imported models need no entry, since the reply log says all that there is to know of them.
"""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Self

from pydantic import Field

from dagster_project.audits.catalog import study_questions
from dagster_project.audits.protocol import Questions
from dagster_project.core.storage import read_document, write_document
from dagster_project.ratings.corrections import Correction
from dagster_project.study.schema import Study
from dagster_project.study.settings import Settings, validate
from elicitation import ModelSpec
from elicitation.imported import label_of
from elicitation.prompts import Template
from elicitation.steering import STEERING, Steering

REGISTRY_FORMAT = 3
REGISTRY_FILE = "roster.json"


class AuditedModel(Questions):
    """A model or one of its variants, with all that it has been asked."""

    model: ModelSpec
    problem: str | None = None
    """Why the last attempt to ask it did not finish. It cannot pass until one does."""
    earlier_steering: Steering | None = None
    """The settings under which it answered the steering requests of an earlier design."""
    is_gone: bool = False
    """Its provider no longer serves it, so a study finishes without it."""

    @property
    def variant_name(self) -> str:
        return self.variant.name if self.variant else ""

    @property
    def label(self) -> str:
        return label_of(self.model.id, self.variant_name)


class Registry(Settings):
    asked: tuple[AuditedModel, ...] = ()
    templates: tuple[Template, ...] = ()
    """The last wording of each, so that its ratings keep their controls when a study no longer has it."""
    corrections: dict[str, Correction] = Field(default_factory=dict)
    """The user's own readings, by the id of the reply."""

    @property
    def labels(self) -> set[str]:
        return {audited.label for audited in self.asked}

    def among(self, models: Iterable[ModelSpec]) -> tuple[ModelSpec, ...]:
        """Those of the models that have been asked here."""
        return tuple(model for model in models if model.id in self.labels)

    def with_asked(self, models: Iterable[AuditedModel]) -> Self:
        """A model keeps the audits, templates and probes of its earlier runs, and the problem of its last."""
        entries = {audited.label: audited for audited in self.asked}
        for audited in models:
            earlier = entries.get(audited.label, audited)
            kept = {
                "audits": tuple(sorted({*earlier.audits, *audited.audits})),
                "templates": _latest(*earlier.templates, *audited.templates),
                "probes": tuple(sorted({*earlier.probes, *audited.probes})),
                "steering": audited.steering if STEERING in audited.audits else earlier.steering,
                "earlier_steering": earlier.earlier_steering or audited.earlier_steering,
                "problem": earlier.problem,
                "is_gone": earlier.is_gone,
            }
            entries[audited.label] = audited.model_copy(update=kept)
        return self.model_copy(update={"asked": tuple(entries.values())})

    def with_outcome(self, model: ModelSpec, problem: str | None, *, is_gone: bool = False) -> Self:
        outcome = {"problem": problem, "is_gone": is_gone}
        asked = (one.model_copy(update=outcome) if one.model.id == model.id else one for one in self.asked)
        return self.model_copy(update={"asked": tuple(asked)})

    def with_templates(self, templates: Iterable[Template]) -> Self:
        return self.model_copy(update={"templates": _latest(*self.templates, *templates)})

    def with_corrections(self, corrections: Mapping[str, Correction]) -> Self:
        return self.model_copy(update={"corrections": {**self.corrections, **corrections}})

    def without(self, name: str) -> Self:
        asked = (one for one in self.asked if not is_named(name, one.model.spellings, one.variant_name))
        return self.model_copy(update={"asked": tuple(asked)})


def with_variants(study: Study, model: ModelSpec) -> list[AuditedModel]:
    return [
        AuditedModel(model=study.as_asked(model), **dict(study_questions(study, variant)))
        for variant in (None, *study.variants)
    ]


def is_named(name: str, spellings: Collection[str], variant: str) -> bool:
    """`name` is a model's, with its variants; a variant's, of every model; or both, joined by a plus."""
    names = {variant, *spellings, *(label_of(spelling, variant) for spelling in spellings)} - {""}
    return name.casefold() in {one.casefold() for one in names}


def load_registry(folder: Path) -> Registry:
    path = folder / REGISTRY_FILE
    return validate(read_document(path, REGISTRY_FORMAT), Registry, str(path))


def save_registry(folder: Path, registry: Registry) -> None:
    write_document(folder / REGISTRY_FILE, REGISTRY_FORMAT, registry.model_dump(mode="json"))


def _latest(*templates: Template) -> tuple[Template, ...]:
    return tuple({template.id: template for template in templates}.values())
