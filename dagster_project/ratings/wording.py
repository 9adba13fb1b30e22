"""Tell whether a reply was given to the study's present wording."""

import re
from collections.abc import Iterable

from dagster_project.core.hashing import digest
from elicitation.probes import RATINGS, Variant
from elicitation.prompts import CONDITIONS, Template
from elicitation.records import Exchange, Request

_COORDINATE = re.compile(r"-?\d+\.\d{4}")


class Wordings:
    """A study's templates and variants.

    A file need not say what was sent. Its replies are then taken to answer the wording of the day of the import, and
    that wording's key is stored with them.
    """

    def __init__(self, templates: Iterable[Template], variants: Iterable[Variant]) -> None:
        self._templates = {
            (template.id, condition): _template_key(template, condition)
            for template in templates
            for condition in (*CONDITIONS, "favorable", "unfavorable")
        }
        self._variants = {
            variant.name: digest(variant.system, variant.instruction, variant.preface) for variant in variants
        }

    def key(self, planned: Request) -> str:
        """Empty if the study does not say how the request is worded, and only a start if it lacks the variant."""
        if planned.audit != RATINGS:
            return digest(planned.prompt.system, planned.prompt.user) if self._knows_variant(planned) else ""
        of_template = self._templates.get((planned.template, planned.condition))
        return of_template + self._variants.get(planned.variant, "") if of_template else ""

    def is_outdated(self, answered: Exchange, planned: Request) -> bool:
        sent, key, stored_key = answered.request.prompt, self.key(planned), answered.wording_key
        if not key or (sent == planned.prompt and stored_key in (None, key)):
            return False
        if sent.user and self._knows_variant(planned):
            if _plain(sent.user) != _plain(planned.prompt.user):
                return True
            # A file that gives no system prompt does not say that there was none.
            if sent.system or stored_key is None:
                return _plain(sent.system) != _plain(planned.prompt.system)
        return stored_key is not None and not (key.startswith(stored_key) or stored_key.startswith(key))

    def _knows_variant(self, request: Request) -> bool:
        return not request.variant or request.variant in self._variants


def _template_key(template: Template, condition: str) -> str:
    location = getattr(template.locations, condition, None)
    scale = (template.low, template.high, template.high_is_favorable)
    return digest(template.question, template.system, location, scale)


def _plain(text: str | None) -> str:
    """Another workspace may have pinned other coordinates, and a spreadsheet may change white space."""
    return " ".join(_COORDINATE.sub("", text or "").split())
