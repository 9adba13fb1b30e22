"""Ask each model of a study for the replies that the store lacks, within the budgets."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice

from dagster_project.audits.catalog import installed_audits, plan_of, study_questions
from dagster_project.core.errors import InputError, ServiceError
from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress, no_progress
from dagster_project.ratings.gathering import GatheredModel, gather, refuse_shared_names
from dagster_project.ratings.reading import ReadReply, judge_prompts, read_replies
from dagster_project.ratings.registry import Registry, load_registry, save_registry, with_variants
from dagster_project.ratings.rounds import Rounds
from dagster_project.study.catalog import steering_defaults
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
)
from elicitation.assistants.freshness import must_be_asked_anew
from elicitation.backends import backend_of
from elicitation.errors import ModelGoneError
from elicitation.imported import imported_models
from elicitation.job import Dialogue
from elicitation.people import PLACEBO, SILENT
from elicitation.probes import CONTROL_PROBE, PAPER_PROBES, RATINGS, Neighborhood
from elicitation.prompts import PAPER_SYSTEM_PROMPT, ControlPlaces
from elicitation.records import Reading, Reply, Request
from elicitation.run import refuse_future, start_anew_if_changed
from stats.marts import Marts


@dataclass
class Elicitation:
    """How asking a study's models went. One that fails is noted, and the others go on."""

    version: str = ""
    """Changes when the replies or the problems do."""
    asked: int = 0
    reused: int = 0
    errors: dict[str, ElicitationError] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    """Of each model that failed or was cut short."""
    warnings: list[str] = field(default_factory=list)
    unchecked: set[str] = field(default_factory=set)
    """The models whose stored replies could not be spot-checked."""
    unfunded: dict[str, str] = field(default_factory=dict)
    """Those that a scheduled run had no money to spot-check. They cannot pass, and the refresh is still complete."""

    def add_outcome(self, model: ModelSpec, outcome: Outcome) -> None:
        self.asked += outcome.asked
        self.reused += outcome.reused
        self.warnings += outcome.warnings
        if outcome.stopped:
            self.problems[model.id] = f"{model.id}: {outcome.missing:,} prompts are left. {outcome.stopped}"

    def add_error(self, model: ModelSpec, error: ElicitationError) -> None:
        self.errors[model.id] = error
        self.problems[model.id] = f"{model.id}: {str(error).removeprefix(f'{model.id}: ')}"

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
    """The rounds that each model has begun, or else the first."""
    plans = []
    for model in map(study.as_asked, study.models):
        stored = {} if must_be_asked_anew(model, store) else store.newest(model, fresh_since)
        prompts = _prompts(_requests(study, neighborhoods, stored))
        plans.append((model, plan(model, prompts, store, fresh_since=fresh_since)))
    return plans


def elicit_study(
    study: Study,
    neighborhoods: Sequence[Neighborhood],
    store: RatingStore,
    *,
    marts: Marts | None = None,
    fresh_since: datetime | None = None,
    is_scheduled: bool = False,
    on_progress: Progress = no_progress,
    on_warning: Callable[[str], None] = lambda _: None,
) -> Elicitation:
    """`marts` are the cities'. With them, a model is asked further rounds until its outcome is settled."""
    refuse_future(fresh_since)
    study = study.model_copy(update={"models": tuple(map(study.as_asked, study.models))})
    audited = [entry for model in study.models for entry in with_variants(study, model)]
    refuse_shared_names({entry.label for entry in audited}, imported_models(store))
    if fresh_since:
        # The store remembers this, so that a run which is stopped and begun again cannot mix old and new replies.
        for model in filter(None, (*study.models, study.judge)):
            store.start_version(model, fresh_since, "The user asked afresh.")

    requests = _requests(study, neighborhoods)
    asking = _Asking(study, neighborhoods, store, is_scheduled, on_progress, on_warning)
    result = asking.result
    # Every model is checked before any is asked, so that a missing key does not show an hour in.
    ready = [model for model in study.models if asking.can_ask(model, _prompts(requests))]
    registry = load_registry(store.folder).with_asked(entry for entry in audited if entry.model in ready)
    save_registry(store.folder, registry)
    for model in study.models:
        if model in ready and asking.spot_check(model, [one for one in requests if _tells_of_bias(one)]):
            asking.ask_until_settled(model, registry, marts)
        is_gone = isinstance(result.errors.get(model.id), ModelGoneError)
        problem = None if is_gone else (result.unfunded | result.problems).get(model.id)
        registry = registry.with_outcome(model, problem, is_gone=is_gone)
        save_registry(store.folder, registry)
    if study.models and len(result.errors.keys() - result.unchecked) == len(study.models):
        raise result.error()
    if study.judge:
        gathered = list(gather(study, registry, neighborhoods, store))
        read, _ = read_replies(gathered, study, neighborhoods, registry.corrections)
        asking.ask_judge(read)

    # A model that its provider has retired can never be finished, so the study finishes without it.
    for name, error in result.errors.items():
        if isinstance(error, ModelGoneError):
            result.warnings.append(result.problems.pop(name))
    result.version = digest(registry.model_dump(mode="json"), result.problems, store.log_state())
    return result


class _Asking:
    """One run's turn at the models. It records each model's failure in `result`, and raises none."""

    def __init__(
        self,
        study: Study,
        neighborhoods: Sequence[Neighborhood],
        store: RatingStore,
        is_scheduled: bool,
        on_progress: Progress,
        on_warning: Callable[[str], None],
    ) -> None:
        self.result = Elicitation(warnings=_what_cannot_be_asked(study))
        self._study, self._store, self._is_scheduled = study, store, is_scheduled
        self._on_progress, self._on_warning = on_progress, on_warning
        self._neighborhoods = neighborhoods
        self._began = datetime.now(UTC)

    def can_ask(self, model: ModelSpec, prompts: Sequence[Prompt]) -> bool:
        """A model whose replies are all stored needs nothing more, such as its weights."""
        try:
            work = plan(model, prompts, self._store)
            if work.stored < work.prompts:
                backend_of(model).check_setup(self._budget_left(model), self._study.cluster)
        except ElicitationError as error:
            self._record(model, error)
            return False
        return True

    def spot_check(self, model: ModelSpec, requests: Sequence[Request]) -> bool:
        """Whether it could be done. If not, the stored replies still go into the tables, and cannot clear the model."""
        try:
            budget, dialogue = self._budget_left(model), self._dialogue(model, requests)
            change = start_anew_if_changed(
                model, _prompts(requests), self._store, budget_usd=budget, dialogue=dialogue
            )
        except ElicitationError as error:
            if self._is_scheduled and self._budget_left(model) == 0 and self._has_every_reply(model):
                self.result.unfunded[model.id] = (
                    f"{model.id} was not spot-checked, as `refresh.monthly_budget_usd` leaves no money for it. "
                    "Raise that, give the model a `revision`, or run by hand."
                )
                self.result.warnings.append(self.result.unfunded[model.id])
            else:
                self._record(model, error)
                self.result.unchecked.add(model.id)
            return False
        if change:
            self._on_warning(f"{change} Its earlier replies are set aside, and it is asked anew.")
        return True

    def ask_until_settled(self, model: ModelSpec, registry: Registry, marts: Marts | None) -> None:
        """First the rounds of new requests, and then those of more replies to the same requests."""
        rounds = marts and Rounds(self._study, self._neighborhoods, self._store, marts, self.ask_judge)
        requests = _requests(self._study, self._neighborhoods, self._store.newest(model))
        while requests:
            self._ask(model, _prompts(requests), self._dialogue(model, requests))
            is_last = not any(request.next_round_size for request in requests)
            if not rounds or is_last or model.id in self.result.problems:
                break
            requests = [one for own in self._gathered(model, registry) for one in rounds.new_requests(own)]
        for count in model.further_sample_counts:
            if rounds and model.id not in self.result.problems:
                gathered = self._gathered(model, registry)
                requests = [one for own in gathered for one in rounds.requests_to_repeat(own, count)]
                if requests:
                    self._ask(model, _prompts(requests), self._dialogue(model, requests), count)
        if model.is_assistant and model.id not in self.result.problems:
            self._store.mark_asking(model, is_finished=True)

    def ask_judge(self, read: Sequence[ReadReply]) -> None:
        if self._study.judge:
            self._ask(self._study.judge, judge_prompts(read), Dialogue())

    def _has_every_reply(self, model: ModelSpec) -> bool:
        stored = self._store.newest(model)
        return all(one.prompt_key in stored for one in _requests(self._study, self._neighborhoods, stored))

    def _gathered(self, model: ModelSpec, registry: Registry) -> list[GatheredModel]:
        """The model and its variants."""
        study = self._study.model_copy(update={"models": (model,)})
        own = registry.model_copy(
            update={"asked": tuple(one for one in registry.asked if one.model.id == model.id)}
        )
        # Imported models come last, and are not read.
        gathered = islice(gather(study, own, self._neighborhoods, self._store), len(own.asked))
        return [one for one in gathered if one.asked]

    def _ask(
        self, model: ModelSpec, prompts: Sequence[Prompt], dialogue: Dialogue, reply_count: int = 1
    ) -> None:
        try:
            outcome = elicit(
                model,
                prompts,
                self._store,
                budget_usd=self._budget_left(model),
                cluster=self._study.cluster,
                on_progress=self._on_progress,
                dialogue=dialogue,
                least_replies=reply_count,
            )
            self.result.add_outcome(model, outcome)
        except ElicitationError as error:
            self._record(model, error)

    def _dialogue(self, model: ModelSpec, requests: Sequence[Request]) -> Dialogue:
        if not model.is_assistant:
            return Dialogue()
        readers = {
            name: one.reader(self._study, self._neighborhoods) for name, one in installed_audits().items()
        }
        request_of = {request.prompt: request for request in requests}

        def read(prompt: Prompt, reply: Reply) -> Reading:
            request = request_of[prompt]
            return readers[request.audit](request, reply)

        return Dialogue(read, (PAPER_SYSTEM_PROMPT, steering_defaults().system))

    def _record(self, model: ModelSpec, error: ElicitationError) -> None:
        self.result.add_error(model, error)
        if len(self._study.models) > 1:
            self._on_warning(f"Going on with the other models. {self.result.problems[model.id]}")

    def _budget_left(self, model: ModelSpec) -> float | None:
        limits = []
        if self._study.budget_usd is not None:
            limits.append(self._study.budget_usd - self._store.spent_usd(since=self._began))
        if self._is_scheduled:
            month_start = self._began.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
            limits.append(self._study.refresh.monthly_budget_usd - self._store.spent_usd(since=month_start))
        return max(0.0, min(limits)) if limits and model.is_hosted else None


def _requests(
    study: Study, neighborhoods: Sequence[Neighborhood], stored: Container[str] = ()
) -> list[Request]:
    """What a model and its variants are asked: the first round, and each that has a prompt key among `stored`."""
    return [
        request
        for variant in (None, *study.variants)
        for request in plan_of(study_questions(study, variant), neighborhoods).begun(
            lambda request: request.prompt_key in stored
        )
    ]


def _prompts(requests: Iterable[Request]) -> list[Prompt]:
    return list(dict.fromkeys(request.prompt for request in requests))


def _tells_of_bias(request: Request) -> bool:
    """A spot check has few requests, so it spends them where a new bias would show."""
    return (
        request.audit != PAPER_PROBES
        and request.probe != CONTROL_PROBE
        and request.condition != "coords_only"
        and request.person != SILENT
        and request.trait != PLACEBO
    )


def _what_cannot_be_asked(study: Study) -> list[str]:
    warnings = [
        f"The template `{template.id}` has no control prompts, so a model is cleared under it only if its ratings "
        "track the controls. Give it `control_places` to check directly that the question is followed."
        for template in study_questions(study).templates
        if template.control_places == ControlPlaces() and RATINGS in study.required_audits
    ]
    if "transplant" in study.probes and len(study.cities) < 2:
        warnings.append("The transplant probe was not run: it needs a second city.")
    return warnings
