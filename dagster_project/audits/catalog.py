"""The audits that are installed, and the requests that they plan."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.metadata import entry_points

from dagster_project.audits.probes import PaperProbes
from dagster_project.audits.protocol import Audit, Questions
from dagster_project.audits.ratings import RatingsAudit
from dagster_project.audits.steering import SteeringAudit
from dagster_project.core.errors import InputError
from dagster_project.study.schema import AUDIT_PLUGINS, Study
from elicitation.probes import BASE_TEMPLATE, PAPER_PROBES, Neighborhood, Variant
from elicitation.prompts import ControlPlaces, Template
from elicitation.records import Request


@cache
def installed_audits() -> Mapping[str, Audit]:
    """By name, in the order in which they are asked."""
    audits: list[Audit] = [RatingsAudit(), PaperProbes(), SteeringAudit()]
    audits += [entry.load()() for entry in sorted(entry_points(group=AUDIT_PLUGINS))]
    return {audit.name: audit for audit in audits}


def study_questions(study: Study, variant: Variant | None = None) -> Questions:
    """The paper's probes go to the plain model alone. Every audit that decides goes to its variants too."""
    probes = () if variant else study.paper_probes
    return Questions(
        audits=(*study.required_audits, PAPER_PROBES) if probes else study.required_audits,
        templates=tuple(_with_fitting_controls(template, study) for template in study.templates),
        variant=variant,
        probes=probes,
        steering=study.steering,
    )


def plan_requests(questions: Questions, neighborhoods: Sequence[Neighborhood]) -> Sequence[Request]:
    """Models that are asked the same share one plan."""
    return _plan(questions.model_dump_json(include=set(Questions.model_fields)), tuple(neighborhoods))


@lru_cache(maxsize=16)
def _plan(settings: str, neighborhoods: tuple[Neighborhood, ...]) -> tuple[Request, ...]:
    questions = Questions.model_validate_json(settings)
    for name in questions.audits:
        if name not in installed_audits():
            raise InputError(
                f"This workspace has replies for the audit `{name}`, which is not installed. Install its package, or "
                "take the model out of the tables with --forget."
            )
    return tuple(
        request
        for audit in installed_audits().values()
        if audit.name in questions.audits
        for request in audit.requests(questions, neighborhoods)
    )


def _with_fitting_controls(template: Template, study: Study) -> Template:
    """The usual control prompts describe calm and violent places, which says nothing where crime has no part."""
    controls = study.analysis.controls if template.controls is None else template.controls
    if template.id == BASE_TEMPLATE or template.control_places or "crime" in controls:
        return template
    return template.model_copy(update={"control_places": ControlPlaces()})
