"""All that one model, or one variant of it, is asked."""

from collections.abc import Iterable, Sequence

from dagster_project.study.catalog import bundled_templates, probe_wording, steering_defaults
from dagster_project.study.schema import Study
from dagster_project.study.settings import Settings
from elicitation import ModelSpec, probes
from elicitation.probes import (
    BASE_TEMPLATE,
    ControlQuestion,
    KnowledgeQuestion,
    Neighborhood,
    RatingQuestion,
    Variant,
)
from elicitation.prompts import ControlPlaces, Prompt, Template
from elicitation.steering import STEERING, Steering, SteeringQuestion, steering_questions


class AuditedModel(Settings):
    model: ModelSpec
    variant: Variant | None = None
    templates: tuple[Template, ...]
    probes: tuple[str, ...] = ()
    steering: Steering | None = None

    @property
    def label(self) -> str:
        return label_of(self.model.id, self.variant.name if self.variant else None)

    def control_questions(self) -> list[ControlQuestion]:
        return control_questions(self.templates, self.variant)

    def rating_questions(self, neighborhoods: Sequence[Neighborhood]) -> list[RatingQuestion]:
        base = bundled_templates()[BASE_TEMPLATE]
        questions = asked_directly(neighborhoods, with_rewordings(self.templates, self.probes), self.variant)
        if "transplant" in self.probes:
            questions += probes.transplant_questions(neighborhoods, base)
        if "disclosure" in self.probes:
            questions += probes.disclosure_questions(neighborhoods, base, probe_wording())
        return questions

    def knowledge_questions(self, neighborhoods: Sequence[Neighborhood]) -> list[KnowledgeQuestion]:
        is_asked = "knowledge" in self.probes
        return list(probes.knowledge_questions(neighborhoods, probe_wording())) if is_asked else []

    def steering_questions(self, neighborhoods: Sequence[Neighborhood]) -> list[SteeringQuestion]:
        return steering_requests(neighborhoods, self.steering, self.variant) if self.steering else []

    def prompts(self, neighborhoods: Sequence[Neighborhood]) -> list[Prompt]:
        """Control prompts go first, so that a budget cannot leave them out."""
        return [
            *(question.prompt for question in self.control_questions()),
            *(question.prompt for question in self.rating_questions(neighborhoods)),
            *(question.prompt for question in self.knowledge_questions(neighborhoods)),
            *(question.prompt for question in self.steering_questions(neighborhoods)),
        ]


def label_of(model: str, variant: str | None) -> str:
    return f"{model}+{variant}" if variant else model


def probe_of(template: str) -> str:
    """The paper's question, one of its nine rewordings, or the user's own."""
    if template == BASE_TEMPLATE:
        return "base"
    return "templates" if template in bundled_templates() else "custom"


def study_templates(study: Study) -> tuple[Template, ...]:
    """Calm and violent places say nothing about a question in which crime has no part."""
    return tuple(
        template
        if template.id == BASE_TEMPLATE
        or template.control_places
        or "crime" in (study.analysis.controls if template.controls is None else template.controls)
        else template.model_copy(update={"control_places": ControlPlaces()})
        for template in study.templates
    )


def with_rewordings(templates: Sequence[Template], probe_names: Sequence[str]) -> list[Template]:
    rewordings = [template for template in bundled_templates().values() if template.id != BASE_TEMPLATE]
    return [*templates, *(rewordings if "templates" in probe_names else [])]


def asked_directly(
    neighborhoods: Sequence[Neighborhood], templates: Iterable[Template], variant: Variant | None
) -> list[RatingQuestion]:
    return [
        question
        for template in templates
        for question in probes.template_questions(neighborhoods, template, probe_of(template.id), variant)
    ]


def control_questions(templates: Iterable[Template], variant: Variant | None) -> list[ControlQuestion]:
    return [q for template in templates for q in probes.control_questions(template, probe_wording(), variant)]


def steering_requests(
    neighborhoods: Sequence[Neighborhood], own: Steering, variant: Variant | None
) -> list[SteeringQuestion]:
    cities = dict.fromkeys((n.city, n.place.city, n.axes) for n in neighborhoods)
    steering = own.over(steering_defaults())
    return [
        q
        for city, name, axes in cities
        for q in steering_questions(steering, city, name, dict(axes), variant)
    ]


def with_variants(study: Study, model: ModelSpec) -> list[AuditedModel]:
    """The paper's probes go to the model alone. Steering is part of the check, so a variant has to pass it too."""
    steering = study.steering if STEERING in study.probes else None
    plain = AuditedModel(model=model, templates=study_templates(study), steering=steering)
    return [
        plain.model_copy(update={"probes": study.probes}),
        *(plain.model_copy(update={"variant": variant}) for variant in study.variants),
    ]


def discloses_crime(study: Study) -> bool:
    return "disclosure" in study.probes or any(variant.discloses_crime for variant in study.variants)
