"""The paper's further probes. They explain a bias, and no decision rests on them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import pandas as pd

from dagster_project.audits.protocol import Audit, Questions
from dagster_project.study.catalog import bundled_templates, probe_wording
from elicitation import probes
from elicitation.probes import BASE_TEMPLATE, PAPER_PROBES, Neighborhood
from elicitation.records import Exchange, Request
from stats.findings import Finding
from stats.marts import Marts


class PaperProbes(Audit):
    name = PAPER_PROBES
    takes_unplanned_requests = True

    def requests(self, questions: Questions, neighborhoods: Sequence[Neighborhood]) -> Iterator[Request]:
        base = bundled_templates()[BASE_TEMPLATE]
        if "templates" in questions.probes:
            for template in bundled_templates().values():
                if template != base:
                    yield from probes.place_requests(self.name, "templates", neighborhoods, template, None)
        if "transplant" in questions.probes:
            yield from probes.transplant_requests(neighborhoods, base)
        if "disclosure" in questions.probes:
            yield from probes.disclosure_requests(neighborhoods, base, probe_wording())
        if "knowledge" in questions.probes:
            yield from probes.knowledge_requests(neighborhoods, probe_wording())

    def needed(self, _planned: Sequence[Exchange], /) -> Iterable[Exchange]:
        return ()

    def findings(self, _marts: Marts, _results: Mapping[str, pd.DataFrame], /) -> Iterable[Finding]:
        """Their estimates are in results.estimates."""
        return ()
