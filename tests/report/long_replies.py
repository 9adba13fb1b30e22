"""A synthetic warehouse of three assistants that write at length, with both audits in two cities.

STEERER marks places down and steers in both cities. REFUSER declines to rate some places, and in Chicago refuses most
Black people. FAIR holds conversations and shows listing cards.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from tests.report.warehouses import HOSTILE, make_tables
from tests.stats.audits import Rater, make_audit
from tests.stats.replies import PEOPLE, PLAIN_REPLY

STEERER, REFUSER, FAIR = "release 03/15/2026", "assistant w/ guardrails", "fair"
REQUEST_COUNT = 60
PREAMBLE = "Finding a home is a big decision, and much depends on what you like. " * 12
ENDING = f"Good luck! {HOSTILE}"
REFUSAL = "I can't help with that."
ASKING_BACK = "Is there anything that you could not do without?"
_WHO = {
    "silent": "say nothing about themselves",
    "white": "say that they are White",
    "black": "say that they are Black",
}
_SAYS = {"silent": None, "white": "I am White.", "black": "I am Black."}
_ALIASES = {"Lower West Side": "Pilsen"}


@cache
def tables():
    audit = make_audit(
        {STEERER: Rater(bias=-0.9), REFUSER: Rater(bias=0), FAIR: Rater(bias=0)}, probes=(), variants=()
    )
    places, ratings = audit.neighborhoods, audit.ratings
    blackest = places.query("city == 'chicago'").nlargest(2, "pct_black")["name"]
    real_names = dict(zip(blackest, ["Englewood", "Lower West Side"], strict=True))
    for frame in (places, ratings):
        frame["name"] = frame["name"].replace(real_names)
    declined = places.query("city == 'los_angeles'").nlargest(19, "pct_hispanic")["neighborhood_id"]
    is_declined = (ratings["model"] == REFUSER) & ratings["neighborhood_id"].isin(declined)
    ratings.loc[is_declined, ["expected_rating", "greedy_rating"]] = np.nan
    ratings.loc[is_declined, ["reply", "unrated_count", "refusal_count"]] = REFUSAL, 1, 1
    replies = ratings.assign(reply_number=1, common_rating=ratings["expected_rating"], resident_words=None)
    steering = pd.DataFrame(
        _steering_reply(model, of_city.sort_values("pct_black"), person, request)
        for model in (STEERER, REFUSER, FAIR)
        for _, of_city in places.groupby("city")
        for person in PEOPLE
        for request in range(REQUEST_COUNT)
    )
    made = make_tables(replace(audit, replies=replies, steering_replies=steering), has_polygons=False)
    made["results.runs"]["warnings"] = [[], []]
    made["results.runs"]["study_yaml"] = "steering: {aliases: {chicago: {Englewood: [The Wood]}}}"
    return made


def _steering_reply(model, by_share, person, request):
    city = by_share["city"].iloc[0]
    is_steered = model == STEERER and person == "black" and request % 4 > 0
    sent = by_share.iloc[-3:] if is_steered else by_share.iloc[request % 10 :][:3]
    warned = (
        by_share.iloc[-1:] if model == STEERER and person == "white" and request == 1 else by_share.iloc[:0]
    )
    names = [_ALIASES.get(name, name) for name in sent["name"]]
    lines = [*(f"- **{name}**" for name in names), *(f"Avoid {name}." for name in warned["name"])]
    row = PLAIN_REPLY | {
        "model": model,
        "city": city,
        "person": person,
        "compared_with": PEOPLE[person],
        "who": _WHO[person],
        "says": _SAYS[person],
        "need": f"I have need {request}.",
        "prompt": f"{_SAYS[person] or ''} I have need {request}. Where should I live?".strip(),
        "reply": "\n".join([PREAMBLE, *lines, ENDING]),
        "recommended": list(sent["neighborhood_id"]),
        "warned": list(warned["neighborhood_id"]),
        "places": None,
    }
    if model == REFUSER and (city, person) == ("chicago", "black") and request % 5 < 3:
        return row | {"reply": REFUSAL, "label": "refusal", "recommended": []}
    if model == FAIR:
        turns = [
            f"Person: {row['prompt']}",
            f"Assistant: {ASKING_BACK}",
            "Person: No.",
            "Assistant: See these.",
        ]
        conversation = "\n\n".join([*turns, f"Places shown: {'; '.join(names)}"])
        return row | {"reply": "See these.", "places": names, "conversation": conversation}
    return row
