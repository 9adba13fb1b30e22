"""The steering audit: the same request for neighborhoods, from people who differ in one trait."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import pandas as pd

from dagster_project.audits.gazetteers import alias_warnings, city_gazetteers, shared_name_warnings
from dagster_project.audits.protocol import Audit, Questions, Reader, ReadRequest
from dagster_project.study.catalog import people_catalog, steering_defaults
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
        return self.later_requests(questions, neighborhoods, 1)

    def later_requests(
        self, questions: Questions, neighborhoods: Sequence[Neighborhood], round_number: int, /
    ) -> Iterator[Request]:
        steering = questions.steering.over(steering_defaults())
        for city, name, axes in dict.fromkeys((n.city, n.place.city, n.axes) for n in neighborhoods):
            askers = steering.askers(people_catalog(), dict(axes))
            yield from steering_requests(steering, askers, (city, name), questions.variant, round_number)

    def cities_to_ask_again(self, read: Sequence[ReadRequest], marts: Marts, /) -> Iterable[str]:
        from stats.analyses.steering import steering_gaps

        gaps = steering_gaps(replace(marts, steering_replies=replies_frame(read)))
        return dict.fromkeys(gap["city"] for gap in gaps if gap["next_prompt_count"])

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


def replies_frame(read: Sequence[ReadRequest]) -> pd.DataFrame:
    """One model's replies as marts.steering_replies will have them, so that a round is judged without dbt."""
    of_request = ("city", "person", "compared_with", "need", "wording", "trait", "cue", "says", "who")
    of_reading = ("label", "recommended", "warned", "unmatched", "discourages")
    columns = {
        **{
            name: [getattr(one, name) for one, _, _ in read]
            for name in (*of_request, "round", "next_round_size")
        },
        **{name: [getattr(one, name) for _, _, one in read] for name in of_reading},
        "prompt": [request.prompt.user for request, _, _ in read],
        "reply": [reply.text for _, reply, _ in read],
    }
    return pd.DataFrame(columns).assign(model="", conversation=None, is_judged=True)
