"""Which requests a model is asked next, in an audit that asks until it is decided."""

from collections.abc import Callable, Sequence

from dagster_project.audits.catalog import plan_of, study_questions
from dagster_project.ratings.gathering import GatheredModel, gather
from dagster_project.ratings.reading import ReadReply, apply_judgments, read_replies
from dagster_project.ratings.registry import load_registry
from dagster_project.ratings.upgrade import upgrade_workspace
from dagster_project.study.schema import Study
from dagster_project.warehouse.database import read_tables
from dagster_project.warehouse.workspace import Workspace
from elicitation import RatingStore
from elicitation.probes import Neighborhood
from elicitation.records import Request
from stats.catalog import ENTRIES
from stats.marts import Marts

CITY_TABLES = [f"marts.{name}" for name in ENTRIES["steering_gaps"]["marts"] if name != "steering_replies"]


def city_marts(workspace: Workspace, study: Study) -> Marts:
    tables = read_tables(workspace, CITY_TABLES)
    return Marts(
        **{name.removeprefix("marts."): table for name, table in tables.items()}, settings=study.analysis
    )


def next_round(
    study: Study,
    model: GatheredModel,
    neighborhoods: Sequence[Neighborhood],
    store: RatingStore,
    marts: Marts,
    ask_judge: Callable[[Sequence[ReadReply]], object] = lambda _read: None,
) -> list[Request]:
    """There are none once the outcome is settled, or while a round is not whole."""
    variants = {"": None} | {variant.name: variant for variant in study.variants}
    if model.variant not in variants:
        return []
    plan, requests = plan_of(study_questions(study, variants[model.variant]), neighborhoods), []
    for audit in plan.audits:
        entries = [one for one in model.entries if one.is_needed and one.exchange.request.audit == audit.name]
        planned = {one.exchange.request.id: one.planned for one in entries if one.planned}
        is_whole = all(one.status == "answered" for one in entries)
        if not (is_whole and any(request.next_round_size for request in planned.values())):
            continue
        judged = GatheredModel(model.base_model, model.variant, model.asked, entries)
        read, _ = read_replies([judged], study, neighborhoods, load_registry(store.folder).corrections)
        if study.judge:
            ask_judge(read)
            apply_judgments(read, study.judge, store)
        of_plan = [(planned[one.exchange.request.id], one.reply, one.reading) for one in read]
        for city in audit.cities_to_ask_again(of_plan, marts):
            requests += plan.next_round(audit, city, planned)
    return requests


def next_rounds_of_imports(
    workspace: Workspace, study: Study, neighborhoods: Sequence[Neighborhood]
) -> dict[str, list[Request]]:
    """For each imported model that another round could settle."""
    upgrade_workspace(workspace)
    store, marts = RatingStore(workspace.ratings), city_marts(workspace, study)
    models = gather(
        study.model_copy(update={"models": ()}), load_registry(store.folder), neighborhoods, store
    )
    rounds: dict[str, list[Request]] = {}
    for model in models:
        requests = [] if model.asked else next_round(study, model, neighborhoods, store, marts)
        if requests:
            rounds.setdefault(model.base_model, []).extend(requests)
    return rounds
