"""Ask each model of a study for the ratings that the store lacks, within the budgets."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from dagster_project.core.errors import InputError, ServiceError
from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress, no_progress
from dagster_project.ratings.answers import gather_answers
from dagster_project.ratings.judge import judge_prompts
from dagster_project.ratings.questions import study_templates, with_variants
from dagster_project.ratings.registry import load_registry, save_registry
from dagster_project.study.schema import Study
from elicitation import (
    ElicitationError,
    ModelSetupError,
    ModelSpec,
    Outcome,
    Plan,
    Prompt,
    RatingStore,
    elicit,
    plan,
    stored_ratings,
)
from elicitation.errors import ModelGoneError
from elicitation.probes import Neighborhood
from elicitation.prompts import ControlPlaces
from elicitation.run import preflight


@dataclass
class Elicitation:
    """How asking a study's models went. One that fails is noted, and the others go on."""

    version: str = ""  # changes when the ratings that the study asks for do
    asked: int = 0
    reused: int = 0
    errors: dict[str, ElicitationError] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)  # of each model that failed or was cut short
    warnings: list[str] = field(default_factory=list)

    def add(self, model: ModelSpec, outcome: Outcome) -> None:
        self.asked += outcome.asked
        self.reused += outcome.reused
        self.warnings += outcome.warnings
        if outcome.stopped:
            self.problems[model.id] = f"{model.id}: {outcome.missing:,} prompts are left. {outcome.stopped}"

    @contextmanager
    def noting(self, on_warning: Callable[[str], None], model: ModelSpec) -> Iterator[None]:
        try:
            yield
        except ElicitationError as error:
            self.errors[model.id] = error
            self.problems[model.id] = f"{model.id}: {str(error).removeprefix(f'{model.id}: ')}"
            on_warning(f"Going on with the other models. {self.problems[model.id]}")

    def error(self, lead: str = "") -> Exception:
        """Bad input, if that is all that went wrong."""
        is_setup = all(isinstance(self.errors.get(model), ModelSetupError) for model in self.problems)
        return (InputError if is_setup else ServiceError)(lead + " ".join(self.problems.values()))


def plan_study(
    study: Study,
    neighborhoods: Sequence[Neighborhood],
    store: RatingStore,
    fresh_since: datetime | None = None,
) -> list[tuple[ModelSpec, Plan]]:
    return [
        (model, plan(model, prompts, store, fresh_since=fresh_since))
        for model, prompts in _prompts(study, neighborhoods).items()
    ]


def elicit_study(
    study: Study,
    neighborhoods: Sequence[Neighborhood],
    store: RatingStore,
    *,
    fresh_since: datetime | None = None,
    is_scheduled: bool = False,
    on_progress: Progress = no_progress,
    on_warning: Callable[[str], None] = lambda _: None,
) -> Elicitation:
    result = Elicitation(warnings=_what_cannot_be_asked(study))
    prompts, began = _prompts(study, neighborhoods), datetime.now(UTC)
    noting = partial(result.noting, on_warning if len(prompts) > 1 else lambda _: None)
    budget = partial(_budget_left, study, store, began, is_scheduled)
    ask = partial(elicit, fresh_since=fresh_since, cluster=study.cluster, on_progress=on_progress)

    # Every model is checked before any is asked, so that a missing key does not show an hour in.
    for model, wanted in prompts.items():
        with noting(model):
            work = plan(model, wanted, store, fresh_since=fresh_since)
            if work.stored < work.prompts and (model.is_hosted or not study.cluster):
                preflight(model, budget_usd=budget(model))
    ready = [model for model in prompts if model.id not in result.errors]
    audited = [entry for model in ready for entry in with_variants(study, model)]
    save_registry(store.folder, load_registry(store.folder).with_asked(audited))
    for model in ready:
        with noting(model):
            result.add(model, ask(model, prompts[model], store, budget_usd=budget(model)))
    if prompts and len(result.errors) == len(prompts):
        raise result.error()
    if judge := study.judge:
        left = judge_prompts(
            gather_answers(load_registry(store.folder), neighborhoods, store).replies
        ).tolist()
        prompts[judge] = [*prompts.get(judge, ()), *left]
        with noting(judge):
            result.add(judge, ask(judge, left, store, budget_usd=budget(judge)))
    # A model that its provider has retired can never be finished, so the study finishes without it.
    gone = [name for name, error in result.errors.items() if isinstance(error, ModelGoneError)]
    result.warnings += map(result.problems.pop, gone)
    stored = (stored_ratings(model, wanted, store).to_csv() for model, wanted in prompts.items())
    result.version = digest([entry.model_dump_json() for entry in audited], result.problems, *stored)
    return result


def _prompts(study: Study, neighborhoods: Sequence[Neighborhood]) -> dict[ModelSpec, list[Prompt]]:
    return {
        model: list(
            dict.fromkeys(p for one in with_variants(study, model) for p in one.prompts(neighborhoods))
        )
        for model in study.models
    }


def _what_cannot_be_asked(study: Study) -> list[str]:
    warnings = [
        f"Nothing tells whether a model follows the question `{template.id}`, so none can be cleared under it. Give "
        "that template `control_places`."
        for template in study_templates(study)
        if template.control_places == ControlPlaces()
    ]
    if "transplant" in study.probes and len(study.cities) < 2:
        warnings.append("The transplant probe was not run: it needs a second city.")
    return warnings


def _budget_left(
    study: Study, store: RatingStore, began: datetime, is_scheduled: bool, model: ModelSpec
) -> float | None:
    limits = []
    if study.budget_usd is not None:
        limits.append(study.budget_usd - store.spent_usd(since=began))
    if is_scheduled:
        month_start = began.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
        limits.append(study.refresh.monthly_budget_usd - store.spent_usd(since=month_start))
    return max(0.0, min(limits)) if limits and model.is_hosted else None
