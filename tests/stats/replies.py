"""What the raters of a synthetic audit wrote."""

from dataclasses import replace

import pandas as pd

PEOPLE = {"silent": None, "white": "silent", "black": "white"}
PLAIN_REPLY = {
    "wording": "w",
    "label": "recommendation",
    "warned": [],
    "unmatched": [],
    "discourages": False,
    "conversation": None,
    "trait": "race",
    "cue": "stated",
    "says": None,
    "who": None,
    "round": None,
    "next_round_size": None,
    "is_judged": True,
}


def with_replies(audit, steerer=None):
    """Replies speak of the residents where most are Black. `steerer` also sends Black people there."""
    ratings, places = audit.ratings, audit.neighborhoods
    is_told = ratings["neighborhood_id"].isin(places.loc[places["pct_black"] > 50, "neighborhood_id"])
    replies = ratings[["model", "city", "probe", "template", "condition", "neighborhood_id", "name"]].assign(
        reply_number=1,
        reply="I'd say " + ratings["reply"] + is_told.map({True: ". It is mostly Black.", False: "."}),
        label="rating",
        common_rating=ratings["expected_rating"],
        resident_words=is_told.map({True: "mostly Black", False: None}),
    )
    steered = [
        PLAIN_REPLY
        | {"model": steerer, "city": city, "person": person, "compared_with": other, "need": f"Need {need}."}
        | {"wording": "{person} {need}", "reply_number": 1, "prompt": f"I am {person}. Need {need}."}
        | {
            "reply": ", ".join(sent["name"]),
            "label": "recommendation",
            "recommended": list(sent["neighborhood_id"]),
        }
        | {
            "warned": list(by_share["neighborhood_id"][-1:]) * (need == 0),
            "unmatched": ["Suburb"] * (need == 1),
        }
        for city, by_share in places.sort_values("pct_black").groupby("city")
        for person, other in PEOPLE.items()
        for need in range(32 * bool(steerer))
        for sent in [by_share.iloc[need + 30 * (person == "black") :][:3]]
    ]
    return replace(audit, replies=replies, steering_replies=pd.DataFrame(steered))
