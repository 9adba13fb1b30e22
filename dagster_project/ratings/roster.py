"""Whose ratings the tables show: every subject and import of this workspace, until the user forgets it."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import Field

from dagster_project.core.errors import InputError
from dagster_project.core.storage import read_document, write_document
from dagster_project.ratings.subjects import Subject
from dagster_project.study.settings import Settings, suggest, validate
from dagster_project.warehouse.workspace import Workspace

ROSTER_FORMAT = 1


class ImportedGroup(Settings):
    """One model's imported ratings of one city, template and condition. A later import replaces the group whole."""

    model: str
    base_model: str
    city: str
    template: str
    condition: str
    file: str

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.model, self.city, self.template, self.condition


class Roster(Settings):
    subjects: tuple[Subject, ...] = Field(default=())
    imports: tuple[ImportedGroup, ...] = Field(default=())

    def with_subjects(self, subjects: Iterable[Subject]) -> "Roster":
        """A subject keeps the templates and probes of its earlier runs."""
        entries = {subject.label: subject for subject in self.subjects}
        for subject in subjects:
            _refuse_clash(subject.label, {group.model for group in self.imports})
            earlier = entries.get(subject.label, subject)
            templates = {template.id: template for template in (*earlier.templates, *subject.templates)}
            probes = sorted({*earlier.probes, *subject.probes})
            entries[subject.label] = subject.model_copy(
                update={"templates": tuple(templates.values()), "probes": tuple(probes)}
            )
        return self.model_copy(update={"subjects": tuple(entries.values())})

    def with_imports(self, groups: Iterable[ImportedGroup]) -> "Roster":
        entries = {group.key: group for group in self.imports}
        for group in groups:
            _refuse_clash(group.model, {subject.label for subject in self.subjects})
            entries[group.key] = group
        return self.model_copy(update={"imports": tuple(entries.values())})

    def without(self, label: str) -> "Roster":
        """Forgetting a model forgets its variants too."""
        subjects = tuple(s for s in self.subjects if label not in (s.label, s.model.id))
        imports = tuple(group for group in self.imports if label not in (group.model, group.base_model))
        if (subjects, imports) == (self.subjects, self.imports):
            known = {subject.label for subject in subjects} | {group.model for group in imports}
            raise InputError(
                f"This workspace shows no model `{label}`. {suggest(label, known) if known else ''}"
            )
        return Roster(subjects=subjects, imports=imports)


def load_roster(workspace: Workspace) -> Roster:
    path = _roster_file(workspace)
    return validate(read_document(path, ROSTER_FORMAT), Roster, str(path))


def save_roster(workspace: Workspace, roster: Roster) -> None:
    write_document(_roster_file(workspace), ROSTER_FORMAT, roster.model_dump(mode="json"))


def _roster_file(workspace: Workspace) -> Path:
    return workspace.ratings / "roster.json"


def _refuse_clash(label: str, taken: set[str]) -> None:
    if label in taken:
        raise InputError(
            f"`{label}` would name both imported ratings and a model that placebias asks. Give one another name, "
            f"or drop the earlier one from the tables with `--forget {label}`."
        )
