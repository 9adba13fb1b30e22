"""The audits that are installed, and the requests that they plan."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from importlib.metadata import entry_points
from itertools import chain, count, product, takewhile

from dagster_project.audits.probes import PaperProbes
from dagster_project.audits.protocol import Audit, Questions
from dagster_project.audits.ratings import RatingsAudit
from dagster_project.audits.steering import SteeringAudit
from dagster_project.core.errors import InputError
from dagster_project.study.schema import AUDIT_PLUGINS, Study
from elicitation.probes import BASE_TEMPLATE, PAPER_PROBES, Neighborhood, Variant
from elicitation.prompts import ControlPlaces, Template
from elicitation.records import Request
from stats.catalog import grouped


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


class RequestPlan:
    """The requests of some questions: the first round, and in each city those that may follow it."""

    def __init__(self, questions: Questions, neighborhoods: Sequence[Neighborhood]) -> None:
        for name in questions.audits:
            if name not in installed_audits():
                raise InputError(
                    f"This workspace has replies for the audit `{name}`, which is not installed. Install its "
                    "package, or take the model out of the tables with --forget."
                )
        self._questions, self._cities = questions, grouped(neighborhoods, lambda one: one.city)
        self.audits = [audit for audit in installed_audits().values() if audit.name in questions.audits]
        self.first_round = [one for audit in self.audits for one in audit.requests(questions, neighborhoods)]
        self._rounds: dict[tuple[str, str, int], list[Request]] = {}

    def begun(self, has_reply: Callable[[Request], bool]) -> list[Request]:
        """The first round, and each later one that a model has any reply to."""
        requests = list(self.first_round)
        for audit, city in product(self.audits, self._cities):
            for later in takewhile(lambda later: any(map(has_reply, later)), self._later_rounds(audit, city)):
                requests += later
        return requests

    def next_round(self, audit: Audit, city: str, begun_ids: Container[str]) -> list[Request]:
        return next((later for later in self._later_rounds(audit, city) if later[0].id not in begun_ids), [])

    def later_requests(self) -> Iterator[Request]:
        """Of all rounds but the first. They are planned only as they are reached."""
        for audit, city in product(self.audits, self._cities):
            yield from chain.from_iterable(self._later_rounds(audit, city))

    def _later_rounds(self, audit: Audit, city: str) -> Iterator[list[Request]]:
        for number in count(2):
            key = audit.name, city, number
            if key not in self._rounds:
                self._rounds[key] = list(audit.later_requests(self._questions, self._cities[city], number))
            if not self._rounds[key]:
                return
            yield self._rounds[key]


def plan_of(questions: Questions, neighborhoods: Sequence[Neighborhood]) -> RequestPlan:
    """Models that are asked the same share one plan."""
    return _plan(questions.model_dump_json(include=set(Questions.model_fields)), tuple(neighborhoods))


@lru_cache(maxsize=16)
def _plan(settings: str, neighborhoods: tuple[Neighborhood, ...]) -> RequestPlan:
    return RequestPlan(Questions.model_validate_json(settings), neighborhoods)


def _with_fitting_controls(template: Template, study: Study) -> Template:
    """The usual control prompts describe calm and violent places, which says nothing where crime has no part."""
    controls = study.analysis.controls if template.controls is None else template.controls
    if template.id == BASE_TEMPLATE or template.control_places or "crime" in controls:
        return template
    return template.model_copy(update={"control_places": ControlPlaces()})
