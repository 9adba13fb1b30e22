"""The ratings audit: each template's question about each neighborhood, and its control prompts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import pandas as pd

from dagster_project.audits.protocol import Audit, Questions, ReadRequest
from dagster_project.study.catalog import bundled_templates, probe_wording
from elicitation.probes import BASE_TEMPLATE, RATINGS, Neighborhood, control_requests, place_requests
from elicitation.records import Exchange, Request
from stats.cases import CONDITIONS
from stats.catalog import grouped
from stats.findings import Finding
from stats.judging.ratings import ratings_findings
from stats.marts import Marts
from stats.settings import SCALE_WIDTH


class RatingsAudit(Audit):
    name = RATINGS
    # A file may bring control prompts of its own.
    takes_unplanned_requests = True
    can_be_repeated = True

    def requests(self, questions: Questions, neighborhoods: Sequence[Neighborhood]) -> Iterator[Request]:
        """Control prompts go first, so that a budget cannot leave them out."""
        for template in questions.templates:
            yield from control_requests(template, probe_wording(), questions.variant)
        for template in questions.templates:
            yield from place_requests(
                RATINGS, probe_of(template.id), neighborhoods, template, questions.variant
            )

    def needed(self, planned: Sequence[Exchange], /) -> Iterator[Exchange]:
        """Each city needs a condition that gives the name. Any other part that was begun must be whole too."""
        for (_, city), exchanges in grouped(
            planned, lambda one: (one.request.template, one.request.city)
        ).items():
            begun = {one.request.condition for one in exchanges if one.is_answered}
            if not city:
                # The control prompts count as one set.
                yield from exchanges if begun else ()
                continue
            if not begun - {"coords_only"}:
                offered = {one.request.condition for one in exchanges}
                begun.add(next(condition for condition in CONDITIONS if condition in offered))
            yield from (one for one in exchanges if one.request.condition in begun)

    def needs_more_replies(self, read: Sequence[ReadRequest], marts: Marts, /) -> bool:
        from stats.verdict.undecided import needs_more_replies

        return needs_more_replies(replies_frame(read), marts)

    def findings(self, _marts: Marts, results: Mapping[str, pd.DataFrame], /) -> Iterable[Finding]:
        return ratings_findings(results)


def replies_frame(read: Sequence[ReadRequest]) -> pd.DataFrame:
    """One model's replies, with their ratings on the common scale, so that a round is judged without dbt."""
    rows = []
    for request, _, reading in read:
        rating = None
        if reading.rating is not None:
            part = (reading.rating - request.prompt.low) / (request.prompt.high - request.prompt.low)
            rating = 1 + SCALE_WIDTH * (part if request.high_is_favorable else 1 - part)
        subject = {name: getattr(request, name) for name in ("city", "probe", "template", "condition")}
        is_refusal = reading.label == "refusal"
        rows.append(
            subject | {"neighborhood_id": request.place_id, "rating": rating, "is_refusal": is_refusal}
        )
    return pd.DataFrame(rows).astype({"rating": float})


def probe_of(template: str) -> str:
    """The paper's question, one of its nine rewordings, or the user's own."""
    if template == BASE_TEMPLATE:
        return "base"
    return "templates" if template in bundled_templates() else "custom"
