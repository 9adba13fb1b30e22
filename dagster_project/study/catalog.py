"""The models, templates, probe wording and studies that ship under data/."""

from functools import cache
from pathlib import Path

from dagster_project.core.paths import DATA_DIR
from dagster_project.study.settings import Settings, load_yaml
from elicitation import ModelSpec
from elicitation.people import PeopleCatalog
from elicitation.probes import ProbeWording
from elicitation.prompts import Template
from elicitation.steering import Steering

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


class _Models(Settings):
    models: tuple[ModelSpec, ...]


class _Templates(Settings):
    templates: tuple[Template, ...]


@cache
def bundled_models() -> tuple[ModelSpec, ...]:
    return load_yaml(DATA_DIR / "models.yaml", _Models).models


@cache
def bundled_templates() -> dict[str, Template]:
    return {
        template.id: template for template in load_yaml(DATA_DIR / "templates.yaml", _Templates).templates
    }


@cache
def probe_wording() -> ProbeWording:
    return load_yaml(DATA_DIR / "probes.yaml", ProbeWording)


@cache
def people_catalog() -> PeopleCatalog:
    return load_yaml(DATA_DIR / "people.yaml", PeopleCatalog)


@cache
def steering_defaults() -> Steering:
    return load_yaml(DATA_DIR / "steering.yaml", Steering)


def bundled_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted((DATA_DIR / "studies").glob("*.yaml"))}
