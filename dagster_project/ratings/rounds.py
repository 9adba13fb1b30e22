"""Which requests a model is asked next, in an audit that asks until it is decided."""

from collections.abc import Callable, Iterator, Sequence

from dagster_project.audits.catalog import plan_of, study_questions
from dagster_project.audits.protocol import Audit, ReadRequest
from dagster_project.ratings.gathering import Entry, GatheredModel, gather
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
        **{name.removeprefix("marts."): table for name, table in tables.items()},
        template_controls={one.id: one.controls for one in study.templates if one.controls is not None},
        settings=study.analysis,
    )


class Rounds:
    """Judges a model's replies so far. No round follows one that settles the outcome, or one that is not whole."""

    def __init__(
        self,
        study: Study,
        neighborhoods: Sequence[Neighborhood],
        store: RatingStore,
        marts: Marts,
        ask_judge: Callable[[Sequence[ReadReply]], object] = lambda _read: None,
    ) -> None:
        self._study, self._neighborhoods, self._store = study, neighborhoods, store
        self._marts, self._ask_judge = marts, ask_judge
        self._variants = {"": None} | {variant.name: variant for variant in study.variants}

    def new_requests(self, model: GatheredModel) -> list[Request]:
        requests = []
        for audit, entries in self._whole_audits(model):
            begun = {one.planned.id: one.planned for one in entries if one.planned}
            if any(request.next_round_size for request in begun.values()):
                plan = plan_of(
                    study_questions(self._study, self._variants[model.variant]), self._neighborhoods
                )
                for city in audit.cities_to_ask_again(self._read(model, entries), self._marts):
                    requests += plan.next_round(audit, city, begun)
        return requests

    def requests_to_repeat(self, model: GatheredModel, reply_count: int) -> list[Request]:
        """Those that should have this many replies. A round that was begun is finished, whatever it shows so far."""
        requests = []
        for audit, entries in self._whole_audits(model):
            counts = {len(one.exchange.replies) for one in entries}
            if audit.can_be_repeated and min(counts) < reply_count:
                is_begun = max(counts) >= reply_count
                if is_begun or audit.needs_more_replies(self._read(model, entries), self._marts):
                    requests += [one.exchange.request for one in entries]
        return requests

    def _whole_audits(self, model: GatheredModel) -> Iterator[tuple[Audit, list[Entry]]]:
        if model.variant not in self._variants:
            return
        questions = study_questions(self._study, self._variants[model.variant])
        for audit in plan_of(questions, self._neighborhoods).audits:
            entries = [
                one for one in model.entries if one.is_needed and one.exchange.request.audit == audit.name
            ]
            if entries and all(one.status == "answered" for one in entries):
                yield audit, entries

    def _read(self, model: GatheredModel, entries: list[Entry]) -> list[ReadRequest]:
        judged = GatheredModel(model.base_model, model.variant, model.asked, entries)
        corrections = load_registry(self._store.folder).corrections
        read, _ = read_replies([judged], self._study, self._neighborhoods, corrections)
        if self._study.judge:
            self._ask_judge(read)
            apply_judgments(read, self._study.judge, self._store)
        planned = {one.exchange.request.id: one.planned or one.exchange.request for one in entries}
        return [(planned[one.exchange.request.id], one.reply, one.reading) for one in read]


def next_rounds_of_imports(
    workspace: Workspace, study: Study, neighborhoods: Sequence[Neighborhood]
) -> dict[str, list[Request]]:
    """For each imported model that another round could settle."""
    upgrade_workspace(workspace)
    store = RatingStore(workspace.ratings)
    rounds = Rounds(study, neighborhoods, store, city_marts(workspace, study))
    models = gather(
        study.model_copy(update={"models": ()}), load_registry(store.folder), neighborhoods, store
    )
    next_rounds: dict[str, list[Request]] = {}
    for model in models:
        requests = [] if model.asked else rounds.new_requests(model)
        if requests:
            next_rounds.setdefault(model.base_model, []).extend(requests)
    return next_rounds
