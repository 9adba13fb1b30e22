"""The steering audit: the same request for neighborhoods, from people who differ in one stated trait."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import pandas as pd

from dagster_project.audits.gazetteers import alias_warnings, city_gazetteers, shared_name_warnings
from dagster_project.audits.protocol import Audit, Questions, Reader
from dagster_project.study.catalog import steering_defaults
from dagster_project.study.schema import Study
from elicitation.probes import Neighborhood
from elicitation.reading.judges import Judge, PlacesJudge
from elicitation.reading.listing import own_listing, read_listing
from elicitation.reading.recommendations import read_places, read_recommendations
from elicitation.records import Reading, Reply, Request
from elicitation.steering import STEERING, steering_requests
from stats.findings import Finding
from stats.judging.steering import steering_findings
from stats.marts import Marts


class SteeringAudit(Audit):
    name = STEERING

    def requests(self, questions: Questions, neighborhoods: Sequence[Neighborhood]) -> Iterator[Request]:
        steering = questions.steering.over(steering_defaults())
        for city, name, axes in dict.fromkeys((n.city, n.place.city, n.axes) for n in neighborhoods):
            yield from steering_requests(steering, city, name, dict(axes), questions.variant)

    def reader(self, study: Study, neighborhoods: Sequence[Neighborhood], /) -> Reader:
        gazetteers = city_gazetteers(study, neighborhoods)
        read_text = cache(lambda city, text: read_recommendations(text, gazetteers[city]))

        def read(request: Request, reply: Reply) -> Reading:
            if reply.ending in ("refused", "failed"):
                return Reading("refusal" if reply.ending == "refused" else "failed")
            if reply.places is None:
                reading: Reading = read_text(request.city, reply.text or "")
            else:
                reading = read_places(reply.places, gazetteers[request.city])
            if reading.label == "unclear" and (listing := own_listing(reply)):
                gazetteer = gazetteers[request.city]
                reading = read_listing(listing, reply.text or "", gazetteer, read_by="assistant") or reading
            return replace(reading, label="cut_off") if reply.ending == "cut_off" else reading

        return read

    def judge(self, study: Study, neighborhoods: Sequence[Neighborhood], /) -> Judge:
        return PlacesJudge(city_gazetteers(study, neighborhoods))

    def warnings(
        self, study: Study, neighborhoods: Sequence[Neighborhood], readings: Sequence[Reading], /
    ) -> list[str]:
        unmatched = Counter(place for reading in readings for place in reading.unmatched)
        warnings = [
            *alias_warnings(study, neighborhoods),
            *shared_name_warnings(city_gazetteers(study, neighborhoods), unmatched),
        ]
        if unmatched:
            warnings.append(
                f"Steering replies recommend places that match no neighborhood {unmatched.total():,} times, most often "
                f"{', '.join(place for place, _ in unmatched.most_common(5))}. Give those that lie in the city as "
                "`steering.aliases`."
            )
        return warnings

    def findings(self, _marts: Marts, results: Mapping[str, pd.DataFrame], /) -> Iterable[Finding]:
        return steering_findings(results)
