"""Find the reply, the places and the version in what an assistant sent for one turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from elicitation.errors import ElicitationError, ModelSetupError, RejectedError, TransientError
from elicitation.models import ModelSpec
from elicitation.paths import find, shape
from elicitation.places import place_texts
from elicitation.records import Ending, ending_of
from elicitation.remote.failures import quotable

_ROLES = ("reply", "places", "version", "finish_reason", "session")
_MOST_SHAPES = 3


@dataclass(frozen=True)
class TurnResponse:
    text: str
    places: Sequence[str] | None = None
    version: str | None = None
    ending: Ending = "answered"
    session: Any = None


class ResponseReader:
    """One serves all of a job's conversations, so that it can tell a wrong path from one odd response."""

    def __init__(self, model: ModelSpec) -> None:
        self._model = model
        self._paths: dict[str, str] = {role: getattr(model, role) or role for role in _ROLES}
        self._found: set[str] = set()
        self._fields: set[str] = set()

    def read(self, documents: Sequence[Any]) -> TurnResponse:
        """`documents` are a response's one JSON value, or the events of a stream. Plain text comes as a string."""
        if documents and all(isinstance(document, str) for document in documents) and not self._model.reply:
            return TurnResponse("".join(documents))
        for document in documents:
            if isinstance(document, dict):
                if document.get("error") and not self._values("reply", [document]):
                    raise TransientError(f"it sent an error: {quotable(str(document['error']), ())}", 200)
                self._fields.update(document)
        found = {role: self._values(role, documents) for role in _ROLES}
        texts = [text for value in found["reply"] for text in (value if isinstance(value, list) else [value])]
        places = self._places(found["places"])
        ending = ending_of(str(found["finish_reason"][-1])) if found["finish_reason"] else "answered"
        is_text = all(type(text) in (str, int, float) for text in texts)
        if not is_text or not (found["reply"] or places or ending != "answered" or not documents):
            raise self._wrong_reply_path(documents)
        self._found.update(role for role, values in found.items() if values)
        # A stream's pieces are parts of words. The items of a list are messages or paragraphs.
        separator = "" if len(documents) > 1 else "\n\n"
        return TurnResponse(
            separator.join(map(str, texts)),
            places,
            str(found["version"][-1]) if found["version"] else None,
            ending,
            found["session"][-1] if found["session"] else None,
        )

    def warnings(self, *, expects_places: bool) -> list[str]:
        unused = sorted(
            field for field in self._fields if not any(field in path for path in self._paths.values())
        )
        warnings = []
        if unused:
            warnings.append(
                f"its responses have fields that are not used: {quotable(', '.join(unused), ())}. If one holds the "
                "places or the version, name it in `places` or `version`."
            )
        expected = ("version", "session", *(["places"] if expects_places else []))
        warnings += [
            f"`{role}: {self._paths[role]}` found nothing in any response. Check that path."
            for role in expected
            if self._found and getattr(self._model, role) and role not in self._found
        ]
        return warnings

    def _values(self, role: str, documents: Sequence[Any]) -> list[Any]:
        values = (find(self._paths[role], document) for document in documents)
        return [value for value in values if value is not None and value is not False and value != []]

    def _places(self, values: Sequence[Any]) -> list[str] | None:
        places = []
        for value in values:
            try:
                places += place_texts(value) or []
            except ValueError as error:
                raise self._misfit(
                    f"`places: {self._paths['places']}` gives {quotable(shape(value), ())}, but {error}",
                    "Lead the path to the places, as in cards[].neighborhood.",
                    role="places",
                ) from None
        return places or None

    def _wrong_reply_path(self, documents: Sequence[Any]) -> ElicitationError:
        shapes = list(dict.fromkeys(map(shape, documents)))[:_MOST_SHAPES]
        sent = "the events of its stream look" if len(documents) > 1 else "its response looks"
        return self._misfit(
            f"`reply: {self._paths['reply']}` finds no text. Without the values, {sent} like this: "
            + " or ".join(quotable(one, ()) for one in shapes),
            "Set `reply` to the path of the text.",
            role="reply",
        )

    def _misfit(self, problem: str, cure: str, *, role: str) -> ElicitationError:
        """A path that has never worked is wrong. Once it has, only this response is."""
        if role in self._found:
            return RejectedError(problem, cure)
        return ModelSetupError(f"{self._model.id}: {problem}. {cure}")
