"""Ask each model of a study for the ratings that the store lacks, within the budgets."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from dagster_project.core.errors import InputError, ServiceError
from dagster_project.core.hashing import digest
from dagster_project.core.storage import read_document, write_document
from dagster_project.ratings.roster import load_roster, save_roster
from dagster_project.ratings.sites import load_sites
from dagster_project.ratings.subjects import distinct_prompts, study_subjects
from dagster_project.warehouse.workspace import Workspace
from dagster_project.workbench import Workbench
from elicitation import (
    ElicitationError,
    ModelSetupError,
    ModelSpec,
    Plan,
    RatingStore,
    elicit,
    plan,
    stored_ratings,
)
from elicitation.prompts import Prompt
from elicitation.run import preflight

OUTCOME_FORMAT = 1


@dataclass
class Asking:
    """How the asking went. A model that fails is noted, as `<model>: <what happened>`, and the others go on."""

    version: str = ""  # changes when the ratings that the study asks for do
    asked: int = 0
    reused: int = 0
    cost_usd: float = 0.0
    setup_errors: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    stops: list[str] = field(default_factory=list)  # at a budget, or at prompts that a server keeps refusing
    warnings: list[str] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        return self.setup_errors + self.failures + self.stops

    def note(self, model: ModelSpec, error: ElicitationError) -> str:
        message = f"{model.id}: {str(error).removeprefix(f'{model.id}: ')}"
        (self.setup_errors if isinstance(error, ModelSetupError) else self.failures).append(message)
        return message


def open_store(workspace: Workspace) -> RatingStore:
    return RatingStore(workspace.ratings)


def plan_study(bench: Workbench) -> list[tuple[ModelSpec, Plan]]:
    store = open_store(bench.workspace)
    return [
        (model, plan(model, prompts, store, fresh_since=bench.switches.fresh_since))
        for model, prompts in _workload(bench)
    ]


def ask_models(bench: Workbench) -> Asking:
    store, asking = open_store(bench.workspace), Asking()
    if "transplant" in bench.study.probes and len(bench.study.cities) < 2:
        asking.warnings.append("The transplant probe was not run: it needs a second city.")
    workload = _workload(bench)
    ready = [
        (model, prompts) for model, prompts in workload if _is_ready(bench, model, prompts, store, asking)
    ]
    roster = load_roster(bench.workspace)
    for model, _ in ready:
        roster = roster.with_subjects(study_subjects(bench.study, model))
    save_roster(bench.workspace, roster)

    for model, prompts in ready:
        _ask(bench, model, prompts, store, asking)
    asking.version = digest(
        *(model.id + stored_ratings(model, prompts, store).to_csv() for model, prompts in workload)
    )
    write_document(_outcome_file(bench.workspace), OUTCOME_FORMAT, asdict(asking))
    if workload and len(asking.setup_errors + asking.failures) == len(workload):
        raise (ServiceError if asking.failures else InputError)(" ".join(asking.problems))
    return asking


def last_asking(workspace: Workspace) -> Asking:
    return Asking(**read_document(_outcome_file(workspace), OUTCOME_FORMAT))


def _workload(bench: Workbench) -> list[tuple[ModelSpec, list[Prompt]]]:
    sites = load_sites(bench.workspace)
    return [
        (model, distinct_prompts(study_subjects(bench.study, model), sites)) for model in bench.study.models
    ]


def _is_ready(
    bench: Workbench, model: ModelSpec, prompts: Sequence[Prompt], store: RatingStore, asking: Asking
) -> bool:
    """Every model is checked before any is asked, so that a missing key does not show an hour in."""
    try:
        work = plan(model, prompts, store, fresh_since=bench.switches.fresh_since)
        if work.stored < work.prompts and (model.is_hosted or not bench.study.cluster):
            preflight(model, budget_usd=_budget_left(bench, model, store, asking))
    except ElicitationError as error:
        _report(bench, asking.note(model, error))
        return False
    return True


def _ask(
    bench: Workbench, model: ModelSpec, prompts: Sequence[Prompt], store: RatingStore, asking: Asking
) -> None:
    spent_before = store.spent_usd()
    try:
        outcome = elicit(
            model,
            prompts,
            store,
            budget_usd=_budget_left(bench, model, store, asking),
            fresh_since=bench.switches.fresh_since,
            cluster=bench.study.cluster,
            on_progress=bench.on_progress,
        )
    except ElicitationError as error:
        _report(bench, asking.note(model, error))
        return
    finally:
        asking.cost_usd += store.spent_usd() - spent_before
    asking.asked += outcome.asked
    asking.reused += outcome.reused
    asking.warnings += outcome.warnings
    if outcome.stopped:
        asking.stops.append(f"{model.id}: {outcome.missing:,} prompts are left. {outcome.stopped}")


def _report(bench: Workbench, problem: str) -> None:
    if len(bench.study.models) > 1:
        bench.on_warning(f"Going on with the other models. {problem}")


def _budget_left(bench: Workbench, model: ModelSpec, store: RatingStore, asking: Asking) -> float | None:
    limits = []
    if bench.study.budget_usd is not None:
        limits.append(bench.study.budget_usd - asking.cost_usd)
    if bench.switches.is_scheduled:
        month_start = datetime.now(UTC).replace(day=1, hour=0, minute=0, second=0, microsecond=0)
        limits.append(bench.study.refresh.monthly_budget_usd - store.spent_usd(since=month_start))
    return max(0.0, min(limits)) if limits and model.is_hosted else None


def _outcome_file(workspace: Workspace) -> Path:
    return workspace.build / "asking.json"
