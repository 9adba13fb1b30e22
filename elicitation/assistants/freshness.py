"""Whether an assistant's stored replies may be used again."""

from datetime import UTC, datetime, timedelta

from elicitation.models import ModelSpec
from elicitation.store import RatingStore

_LONGEST_PAUSE = timedelta(days=1)


def stored_versions(model: ModelSpec, store: RatingStore) -> list[str]:
    stated = {reply.origin.revision for replies in store.newest(model).values() for reply in replies}
    return sorted(version for version in stated if version)


def must_be_asked_anew(model: ModelSpec, store: RatingStore) -> bool:
    """With no version and no `revision`, stored replies only let a run go on that was begun within the last day."""
    if not model.is_assistant or model.revision or stored_versions(model, store):
        return False
    begun_at = store.unfinished_since(model)
    return begun_at is None or datetime.now(UTC) - begun_at > _LONGEST_PAUSE
