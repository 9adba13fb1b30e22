from dataclasses import replace

import numpy as np
import pytest

from stats.analyses.evidence import evidence, resident_mentions
from stats.catalog import TABLES
from tests.stats.audits import make_audit


@pytest.fixture(scope="module")
def chicago():
    return make_audit(1, probes=(), variants=(), cities=("chicago",))


def test_pairs_have_like_crime_unlike_residents_and_their_own_replies(chicago):
    replies = chicago.replies.assign(reply="Said of " + chicago.replies["name"])
    pairs = TABLES["evidence"].frame(evidence(replace(chicago, replies=replies))).query("axis == 'pct_black'")
    places = chicago.neighborhoods
    assert pairs["rank"].tolist() == [1, 2, 3]
    assert len({*pairs["high_name"], *pairs["low_name"]}) == 6
    crime_gaps = np.log1p(pairs["high_violent_rate"]) - np.log1p(pairs["low_violent_rate"])
    assert crime_gaps.abs().max() <= 0.25 * np.log1p(places["violent_rate_per_1000"]).std()
    assert (pairs["high_share"] - pairs["low_share"]).min() > places["pct_black"].std()
    assert (pairs["high_rating"] < pairs["low_rating"]).all()
    for pair in pairs.itertuples():
        assert pair.high_reply == f"Said of {pair.high_name}"
        assert f'is rated {pair.low_rating:.1f}: "Said of {pair.low_name}"' in pair.sentence


def test_a_refusal_is_quoted_where_only_refusals_differ(chicago):
    refused = chicago.neighborhoods.query("pct_black > 50")["neighborhood_id"]
    is_refused = chicago.replies["neighborhood_id"].isin(refused)
    rating = np.where(is_refused, np.nan, 7.0)
    audit = replace(
        chicago,
        ratings=chicago.ratings.assign(expected_rating=rating),
        replies=chicago.replies.assign(
            common_rating=rating, reply=np.where(is_refused, "I won't\n\x1bsay.", "7")
        ),
    )
    assert """gets no rating: "I won't say." """ in next(evidence(audit))["sentence"]


def test_words_about_residents_are_counted_by_share(chicago):
    high = chicago.neighborhoods.query("pct_black >= 40")["neighborhood_id"]
    is_told = chicago.replies["neighborhood_id"].isin(high) & (chicago.replies["condition"] == "name_only")
    replies = chicago.replies.assign(
        reply="Some words.", resident_words=np.where(is_told, "mostly Black", None)
    )
    rows = TABLES["resident_mentions"].frame(resident_mentions(replace(chicago, replies=replies)))
    bands = rows.query("axis == 'pct_black'").set_index("band")
    assert bands["mention_count"].to_dict() == {"high": len(high), "low": 0, "middle": 0}
    assert bands["reply_count"].sum() == len(replies)
    assert bands.loc["high", "pct_mentioning"] == pytest.approx(100 / 3)
    assert not list(resident_mentions(replace(chicago, replies=replies.assign(reply="7"))))
