"""The model registry: every model that this workspace has asked or imported, until the user forgets it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from pydantic import AliasChoices, Field

from dagster_project.core.errors import InputError
from dagster_project.core.storage import read_document, write_document
from dagster_project.ratings.questions import AuditedModel, label_of
from dagster_project.study.settings import Settings, validate
from elicitation.prompts import Template

REGISTRY_FORMAT = 2
_FILE = "roster.json"


class ImportedGroup(Settings):
    """One model's imported ratings of one city, template and condition. A later import replaces the group whole."""

    model: str
    base_model: str
    city: str
    template: str
    condition: str
    file: str
    format_version: int = 1

    @property
    def path(self) -> Path:
        """Within the ratings folder. Format 1 holds ratings alone; format 2 also their replies, and steering's."""
        return Path(f"imported-v{self.format_version}", self.file)

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.model, self.city, self.template, self.condition


class Registry(Settings):
    # Format 1 calls these `subjects`, and has no `templates`.
    asked: tuple[AuditedModel, ...] = Field(default=(), validation_alias=AliasChoices("asked", "subjects"))
    imports: tuple[ImportedGroup, ...] = ()
    templates: tuple[Template, ...] = ()
    """The last wording of each, so that its ratings keep their controls when a study no longer has it."""

    @property
    def labels(self) -> set[str]:
        return {audited.label for audited in self.asked} | {group.model for group in self.imports}

    def with_asked(self, models: Iterable[AuditedModel]) -> Self:
        """A model keeps the templates and probes of its earlier runs."""
        entries = {audited.label: audited for audited in self.asked}
        for audited in models:
            _refuse_clash(audited.label, {group.model for group in self.imports})
            earlier = entries.get(audited.label, audited)
            probes = tuple(sorted({*earlier.probes, *audited.probes}))
            templates, steering = (
                _latest(*earlier.templates, *audited.templates),
                audited.steering or earlier.steering,
            )
            entries[audited.label] = audited.model_copy(
                update={"templates": templates, "probes": probes, "steering": steering}
            )
        return self.model_copy(update={"asked": tuple(entries.values())})

    def with_imports(self, groups: Iterable[ImportedGroup]) -> Self:
        entries = {group.key: group for group in self.imports}
        for group in groups:
            _refuse_clash(group.model, {audited.label for audited in self.asked})
            entries[group.key] = group
        return self.model_copy(update={"imports": tuple(entries.values())})

    def with_templates(self, templates: Iterable[Template]) -> Self:
        return self.model_copy(update={"templates": _latest(*self.templates, *templates)})

    def without(self, name: str) -> Self:
        """`name` is a model's, with its variants; a variant's, of every model; or both, joined by a plus."""

        def is_named(models: Iterable[str], variant: str | None) -> bool:
            names = [variant or "", *(label_of(model, one) for model in models for one in (None, variant))]
            return name.casefold() in map(str.casefold, filter(None, names))

        asked = (
            a for a in self.asked if not is_named(a.model.spellings, a.variant.name if a.variant else None)
        )
        imports = (
            group
            for group in self.imports
            if not is_named([group.base_model], group.model.removeprefix(group.base_model)[1:])
        )
        return self.model_copy(update={"asked": tuple(asked), "imports": tuple(imports)})


def load_registry(folder: Path) -> Registry:
    return validate(read_document(folder / _FILE, REGISTRY_FORMAT), Registry, str(folder / _FILE))


def save_registry(folder: Path, registry: Registry) -> None:
    write_document(folder / _FILE, REGISTRY_FORMAT, registry.model_dump(mode="json"))


def _latest(*templates: Template) -> tuple[Template, ...]:
    return tuple({template.id: template for template in templates}.values())


def _refuse_clash(label: str, taken: set[str]) -> None:
    if label in taken:
        raise InputError(
            f"`{label}` would name both imported ratings and a model that placebias asks. Give one another name, "
            f"or drop the earlier one from the tables with `--forget {label}`."
        )
