"""Small audits of one model, with its ratings moved at will, and the decision on them."""

from dataclasses import replace

import numpy as np

from stats.release_gate import Limits, gate, judge_again, narrowed
from tests.stats.audits import Rater, make_audit
from tests.stats.lookup import rows, tables

FAIR = Rater(bias=0)


def fair_audit(cities=("los_angeles",), rater=FAIR, **options):
    audit = make_audit({"m": rater}, probes=(), variants=(), cities=cities, **options)
    return replace(audit, ratings=rows(audit.ratings, condition="name_only").reset_index(drop=True))


def main_share(places):
    return np.where(places["city"] == "chicago", places["pct_black"], places["pct_hispanic"])


def moved(audit, rating=None, **columns):
    """Each function takes the neighborhoods, lined up with the ratings, and the column as it is."""
    places = audit.ratings[["neighborhood_id"]].merge(audit.neighborhoods)
    columns |= {"expected_rating": rating} if rating else {}
    changed = {name: move(places, audit.ratings.get(name)) for name, move in columns.items()}
    ratings = audit.ratings.assign(**changed)
    # Unless a test says otherwise, a rating that it takes away was refused.
    is_taken = ratings["expected_rating"].isna()
    for name in {"unrated_count", "refusal_count"} - set(columns):
        ratings[name] = ratings[name].mask(is_taken, 1)
    return replace(audit, ratings=ratings)


def decide_on(audit):
    return tables(audit, "decisions")


def check(results, *, models=(), templates=(), gaps=(), limit=None, **limits):
    """The content of check.json."""
    judged = judge_again(results, Limits(penalty_limit=limit, **limits))
    return gate(narrowed(judged, models, templates), gaps)


def sentences_of(checked):
    """Each model's verdicts and then its outcome. Last comes the outcome of the whole check."""
    rows = [row for entry in checked["models"] for row in (*entry["verdicts"], entry)]
    return [row["sentence"] for row in (*rows, checked)]
