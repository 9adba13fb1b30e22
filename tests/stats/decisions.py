"""Small audits of one model, with its ratings moved at will, and the decision on them."""

from dataclasses import replace

import numpy as np

from stats.catalog import records
from stats.release_gate import gate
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
    return replace(audit, ratings=audit.ratings.assign(**changed))


def decide_on(audit):
    return tables(audit, "decisions")


def check(results, **options):
    tests = records(results["verdict_tests"]) + records(results["pooled"])
    return gate(results["verdicts"], tests, records(results["steering"]), **options)
