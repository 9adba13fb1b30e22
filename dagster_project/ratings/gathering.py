"""Set each model's replies against the requests that the study plans for it.

This is where a missing reply, or one to an earlier wording, becomes visible.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from dagster_project.audits.catalog import installed_audits, plan_of, study_questions
from dagster_project.audits.earlier_steering import earlier_requests
from dagster_project.audits.protocol import Audit, Questions
from dagster_project.core.errors import InputError
from dagster_project.ratings.registry import AuditedModel, Registry, with_variants
from dagster_project.ratings.wording import Wordings
from dagster_project.study.catalog import bundled_templates, probe_wording
from dagster_project.study.schema import Study
from elicitation import RatingStore
from elicitation.imported import ImportedModel, imported_exchanges, imported_models, label_of
from elicitation.probes import BASE_TEMPLATE, CONTROL_PROBE, PAPER_PROBES, RATINGS, Neighborhood, Variant
from elicitation.records import Exchange, Request
from stats.catalog import grouped


@dataclass(frozen=True, slots=True)
class Entry:
    """One row of marts.requests."""

    exchange: Exchange
    is_needed: bool
    is_outdated: bool
    is_listed: bool
    """Whether its audit's own table has a row for it, with or without a reply."""
    is_judged: bool = True
    """False for a reply to a request that today's requests have replaced."""
    planned: Request | None = None

    @property
    def status(self) -> str:
        if not self.exchange.is_answered:
            return "unanswered"
        return "outdated" if self.is_outdated else "answered"


@dataclass
class GatheredModel:
    base_model: str
    variant: str
    asked: AuditedModel | None
    """None for an imported model."""
    entries: list[Entry] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        return label_of(self.base_model, self.variant)


def gather(
    study: Study, registry: Registry, neighborhoods: Sequence[Neighborhood], store: RatingStore
) -> Iterator[GatheredModel]:
    """Every model of the study, the roster and the imports. One that could not be asked at all is there too."""
    registry = registry.with_asked(one for model in study.models for one in with_variants(study, model))
    for audited in registry.asked:
        own = _asked_exchanges(audited, neighborhoods, store)
        if not audited.is_gone or any(exchange.replies for exchange in own):
            model = GatheredModel(audited.model.id, audited.variant_name, audited)
            yield _with_entries(model, own, study, registry, neighborhoods)
    known = {(n.city, place_id) for n in neighborhoods for place_id in (n.neighborhood_id, "")}
    for imported in imported_models(store):
        model = GatheredModel(imported.base_model, imported.variant, None)
        stored_exchanges = imported_exchanges(store, imported).values()
        own = [one for one in stored_exchanges if not one.request.city or _is_of(one.request, known)]
        if len(own) < len(stored_exchanges):
            hidden = len(stored_exchanges) - len(own)
            model.warnings.append(
                f"{model.label}: {hidden:,} imported requests are of places outside this study, and not shown."
            )
        yield _with_entries(model, own, study, registry, neighborhoods)


def _asked_exchanges(
    audited: AuditedModel, neighborhoods: Sequence[Neighborhood], store: RatingStore
) -> list[Exchange]:
    stored = store.newest(audited.model)
    requests = plan_of(audited, neighborhoods).begun(lambda request: request.prompt_key in stored)
    if audited.earlier_steering is not None:
        earlier = earlier_requests(audited.earlier_steering, audited.variant, neighborhoods)
        requests += [request for request in earlier if request.prompt_key in stored]
    return [Exchange(request, stored.get(request.prompt_key, ())) for request in requests]


def refuse_shared_names(asked: set[str], imported: Sequence[ImportedModel]) -> None:
    shared = sorted(asked & {model.label for model in imported})
    if shared:
        raise InputError(
            f"`{shared[0]}` would name both imported ratings and a model that placebias asks. Give one another name, "
            f"or drop the earlier one from the tables with `--forget {shared[0]}`."
        )


def _is_of(request: Request, known: set[tuple[str, str]]) -> bool:
    is_built_in = request.audit in (RATINGS, PAPER_PROBES)
    return (request.city, request.place_id if is_built_in else "") in known


def _with_entries(
    model: GatheredModel,
    own: Sequence[Exchange],
    study: Study,
    registry: Registry,
    neighborhoods: Sequence[Neighborhood],
) -> GatheredModel:
    """`own` is what the model was asked, or what its files hold."""
    own_by_audit = grouped(own, lambda exchange: exchange.request.audit)
    unknown = sorted(own_by_audit.keys() - installed_audits().keys())
    if unknown:
        raise InputError(
            f"{model.label} has replies for the audit `{unknown[0]}`, which is not installed. Install its "
            "package, or take the model out of the tables with --forget."
        )
    questions = _questions_for(model, own, study, registry)
    answered = {exchange.request.id for exchange in own if exchange.replies}
    begun = plan_of(questions, neighborhoods).begun(lambda request: request.id in answered)
    planned = grouped(begun, lambda request: request.audit)
    own_variants = [model.asked.variant] if model.asked and model.asked.variant else []
    wordings = Wordings(study.templates, [*own_variants, *study.variants])
    for audit in installed_audits().values():
        of_audit = {exchange.request.id: exchange for exchange in own_by_audit.get(audit.name, [])}
        plan = {request.id: request for request in planned.get(audit.name, [])}
        _add_entries(model, audit, of_audit, plan, study, wordings)
    return model


def _questions_for(
    model: GatheredModel, own: Sequence[Exchange], study: Study, registry: Registry
) -> Questions:
    """The study's questions, and those of the further audits and templates that the model has replies to."""
    answered = [exchange.request for exchange in own if exchange.replies]
    variants = {variant.name: variant for variant in probe_wording().mitigations}
    if model.asked and model.asked.variant:
        variants[model.variant] = model.asked.variant
    variants |= {variant.name: variant for variant in study.variants}
    # A file may name a variant or a template that no study defines. Stand-ins then say which requests it should hold.
    variant = (
        variants.get(model.variant, Variant.model_construct(name=model.variant)) if model.variant else None
    )
    questions = study_questions(study, variant)
    earlier = {one.id: one for one in (*registry.templates, *(model.asked.templates if model.asked else ()))}
    further = {request.template for request in answered if request.audit == RATINGS}
    further -= {template.id for template in questions.templates}
    base = bundled_templates()[BASE_TEMPLATE]
    templates = [earlier.get(name) or base.model_copy(update={"id": name}) for name in sorted(further)]
    audits = {*study.required_audits, *(request.audit for request in answered)} - {PAPER_PROBES}
    return questions.model_copy(
        update={
            "audits": tuple(sorted(audits)),
            "templates": (*questions.templates, *templates),
            "probes": (),
        }
    )


def _add_entries(
    model: GatheredModel,
    audit: Audit,
    own: Mapping[str, Exchange],
    plan: Mapping[str, Request],
    study: Study,
    wordings: Wordings,
) -> None:
    """`own` and `plan` are by request id."""
    answered = {key: exchange for key, exchange in own.items() if exchange.replies}
    is_required = audit.name in study.required_audits
    is_judged = is_required or (bool(answered) and not study.audits)
    follows_plan = not answered.keys().isdisjoint(plan)
    if not is_required and not follows_plan:
        # The replies are to requests of their own. The plan only stands for the cities that they leave out.
        cities = {exchange.request.city for exchange in own.values()}
        plan = {key: request for key, request in plan.items() if request.city not in cities}

    planned = [answered.get(key) or Exchange(request) for key, request in plan.items()]
    unplanned = [exchange for key, exchange in own.items() if key not in plan]
    outdated = {
        key for key in answered.keys() & plan.keys() if wordings.is_outdated(answered[key], plan[key])
    }
    # Replies to other requests than the plan's are judged only in their absence, and can then fail a model at most.
    is_replaced = follows_plan and not audit.takes_unplanned_requests
    stands_in = bool(answered) and not follows_plan and not audit.takes_unplanned_requests
    if not audit.takes_unplanned_requests and (is_required or follows_plan):
        unplanned = [exchange for exchange in unplanned if exchange.replies]
    if is_replaced and unplanned:
        model.warnings.append(
            f"{model.label}: its replies to {len(unplanned):,} {audit.name} requests that the study no longer has "
            "stay in the tables, and are not judged."
        )
    if is_required and stands_in:
        outdated |= {exchange.request.id for exchange in unplanned if _was_planned(exchange)}

    needed: set[str] = set()
    if is_judged:
        needed = {exchange.request.id for exchange in audit.needed(planned)}
        if stands_in:
            needed |= {exchange.request.id for exchange in unplanned}
    begun = {_part(exchange.request) for exchange in answered.values()}
    begun |= {(CONTROL_PROBE, "", template) for _, _, template in begun}
    for exchange in (*planned, *unplanned):
        key = exchange.request.id
        # A part that was begun shows its gaps. Imported ratings do not, as a file may hold any of the conditions.
        is_gap = model.asked is not None and key in own and _part(exchange.request) in begun
        is_listed = bool(exchange.replies) or is_gap or (key in needed and audit.name != RATINGS)
        if not (is_listed or key in plan):
            # Such as a template that was taken out of the study before it was asked. Its wording is not kept.
            continue
        counts = not stands_in if key in plan else not is_replaced
        model.entries.append(
            Entry(exchange, key in needed, key in outdated, is_listed, counts, plan.get(key))
        )


def _was_planned(exchange: Exchange) -> bool:
    """Whether this workspace's study once had the request, so that it has changed since."""
    return exchange.wording_key != "" and not exchange.request.edition


def _part(request: Request) -> tuple[str, str, str]:
    return request.probe, request.city, request.template
