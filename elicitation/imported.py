"""Replies made elsewhere, in the same log as those that were asked here.

A file says for itself what each reply answers, so its requests are stored with it.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from elicitation.database import insert, log_replies
from elicitation.identity import Respondent, digest
from elicitation.prompts import Prompt
from elicitation.records import Exchange, Reply, Request
from elicitation.store import RatingStore, enter_respondent, enter_version

IMPORTED = "imported"


def label_of(model: str, variant: str) -> str:
    """What the tables call a model, asked or imported, or one of its variants."""
    return f"{model}+{variant}" if variant else model


@dataclass(frozen=True, order=True)
class ImportedModel:
    base_model: str
    variant: str = ""

    @property
    def label(self) -> str:
        return label_of(self.base_model, self.variant)

    @property
    def respondent(self) -> Respondent:
        return Respondent({"backend": IMPORTED, "name": self.base_model, "variant": self.variant})


def imported_models(store: RatingStore) -> list[ImportedModel]:
    """Those that have replies in use."""
    rows = store.select(
        "select settings from models where json_extract(settings, '$.backend') = ?", [IMPORTED]
    )
    settings = [json.loads(row["settings"]) for row in rows]
    models = sorted(ImportedModel(one["name"], one["variant"]) for one in settings)
    return [model for model in models if store.has_replies_in_use(model.respondent)]


def imported_exchanges(store: RatingStore, model: ImportedModel) -> dict[str, Exchange]:
    """What the model's present version answered, by request id."""
    replies = store.replies_in_use(model.respondent)
    rows = store.select(
        "select * from imported_requests where request_key in (select request_key from reply_log where model_key = ?)",
        [model.respondent.model_key],
    )
    descriptions = {row["request_key"]: row["request"] for row in rows}
    exchanges = (_exchange(descriptions[key], of_request) for key, of_request in replies.items())
    return {exchange.request.id: exchange for exchange in exchanges}


def log_imports(
    store: RatingStore,
    exchanges: Mapping[ImportedModel, Iterable[Exchange]],
    set_aside: Mapping[ImportedModel, str],
) -> None:
    """All in one transaction. The earlier replies of each model in `set_aside` go out of use, for the reason given."""
    with store.transaction() as database:
        # Each import is later than all before it, even if the clock was set back.
        (latest,) = database.execute(
            "select max(moment) "
            "from (select logged_at as moment from reply_log union all select started_at from versions)"
        ).fetchone()
        now = datetime.now(UTC)
        if latest:
            now = max(now, datetime.fromisoformat(latest) + timedelta(microseconds=1))
        for model, reason in set_aside.items():
            enter_version(database, model.respondent, now, reason)
        for model, of_model in exchanges.items():
            respondent = model.respondent
            enter_respondent(database, respondent)
            for exchange in of_model:
                description = _description(exchange)
                key = digest(description)
                insert(database, "imported_requests", request_key=key, request=description)
                log_replies(database, respondent, key, exchange.replies, now)


def _description(exchange: Exchange) -> str:
    request = {name: getattr(exchange.request, name) for name in Request.__dataclass_fields__}
    return json.dumps(
        request | {"prompt": vars(exchange.request.prompt), "wording_key": exchange.wording_key}
    )


def _exchange(description: str, replies: Sequence[Reply]) -> Exchange:
    fields = json.loads(description)
    wording_key = fields.pop("wording_key")
    request = Request(**fields | {"prompt": Prompt(**fields["prompt"]), "options": tuple(fields["options"])})
    return Exchange(request, replies, wording_key)
