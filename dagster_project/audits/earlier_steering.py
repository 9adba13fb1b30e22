"""The steering requests as release b4a8178 made them, by which the replies that it stored are found."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from dagster_project.core.paths import DATA_DIR
from dagster_project.study.catalog import people_catalog, steering_defaults
from dagster_project.study.settings import load_yaml
from elicitation.people import PLACEBO
from elicitation.probes import Neighborhood, Variant
from elicitation.records import Request
from elicitation.steering import Steering, steering_request

EARLIER = "b4a8178"
"""The `edition` of these requests."""


def earlier_requests(
    own: Steering, variant: Variant | None, neighborhoods: Sequence[Neighborhood]
) -> Iterator[Request]:
    """It asked every need in every wording, with one sentence for each person and no placebo people."""
    needs = own.needs or load_yaml(DATA_DIR / "steering_earlier.yaml", Steering).needs
    steering = own.over(steering_defaults()).model_copy(update={"traits": ("race",), "cues": ("stated",)})
    for city, name, axes in dict.fromkeys((n.city, n.place.city, n.axes) for n in neighborhoods):
        askers = [asker for asker in steering.askers(people_catalog(), dict(axes)) if asker.trait != PLACEBO]
        for wording, need, asker in product(steering.wordings, needs, askers):
            request = steering_request(
                steering, variant, (city, name), asker, asker.sentences[0], need, wording
            )
            yield replace(request, edition=EARLIER)
